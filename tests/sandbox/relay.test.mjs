import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { Relay } from "../../src/sandbox/extension/relay.ts";

test("the status is taken out of the output, wherever that is cut", () => {
	for (let size = 1; size < 40; size++) {
		let output = "";
		const relay = new Relay((data) => (output += data));
		const sent = execFileSync("sh", ["-c", `${relay.wrap(String.raw`printf 'a\001b\001'; exit 7`)}; echo late`]);
		for (let at = 0; at < sent.length; at += size) relay.take(sent.subarray(at, at + size));
		assert.deepEqual([output, relay.status], ["a\x01b\x01late\n", 7]);
	}
});
