import assert from "node:assert/strict";
import { test } from "node:test";
import { demands, harmless, imageOf, limitsOf, parseSettings } from "../../src/sandbox/extension/settings.ts";

const GIB = 1024 ** 3;
const parse = (value) => parseSettings(JSON.stringify(value));
const runtime = (value) => parse({ runtime: value });

test("a tier gives the limits that are not named", () => {
	assert.deepEqual(limitsOf({}), { memory: 4 * GIB, cpus: 2, swap: 2 * GIB, pids: 512 });
	assert.deepEqual(limitsOf(runtime({ tier: "small" })), { memory: GIB, cpus: 1, swap: GIB / 2, pids: 512 });
	assert.deepEqual(limitsOf(runtime({ tier: "large" })), { memory: 8 * GIB, cpus: 4, swap: 4 * GIB, pids: 512 });
	assert.deepEqual(limitsOf(runtime({ tier: "large", memory: "1.5 GiB", cpus: "0.5", swap: 0, pidsLimit: 64 })), {
		memory: 1.5 * GIB,
		cpus: 0.5,
		swap: 0,
		pids: 64,
	});
});

test("null, an empty file and $schema set nothing", () => {
	assert.deepEqual(parse({ $schema: "x", image: null, runtime: { memory: null, mounts: null }, host: {} }), {});
	assert.deepEqual(parseSettings(" \n"), {});
});

test("an image is named by its name, its tag or both", () => {
	assert.equal(imageOf({}), undefined);
	assert.equal(imageOf(parse({ image: { tag: "0.84.3" } })), "pi-lab:0.84.3");
	assert.equal(imageOf(parse({ image: { name: "team/dev" } })), "team/dev");
	assert.equal(imageOf(parse({ image: { name: "team/dev", tag: "2" } })), "team/dev:2");
});

test("a bad value is refused by its key", () => {
	for (const [given, message] of [
		[[], /expected an object/],
		[{ network: false }, /unknown key 'network'/],
		[{ runtime: "small" }, /runtime: expected an object/],
		[{ runtime: { network: "false" } }, /runtime.network: expected true or false/],
		[{ runtime: { tier: "constructor" } }, /runtime.tier: expected small/],
		[{ runtime: { memory: 4 } }, /runtime.memory: expected a size/],
		[{ runtime: { swap: "-1" } }, /runtime.swap/],
		[{ runtime: { cpus: 0 } }, /runtime.cpus/],
		[{ runtime: { pidsLimit: 20.5 } }, /runtime.pidsLimit/],
		[{ runtime: { name: "--privileged" } }, /runtime.name/],
		[{ runtime: { cache: "/etc" } }, /runtime.cache/],
		[{ runtime: { mounts: [{ source: "a" }] } }, /absolute path for target/],
		[{ runtime: { mounts: [{ source: "a", target: "/a", mode: "w" }] } }, /ro or rw/],
		[{ runtime: { mounts: [{ source: "a", target: "/a", readonly: true }] } }, /only source, target and mode/],
		[{ runtime: { env: ["A=$(echo"] } }, /not closed/],
		[{ runtime: { env: ["a secret"] } }, /runtime.env: expected "NAME=VALUE"$/],
		[{ image: { name: "-v" } }, /image.name/],
		[{ host: { commands: [""] } }, /host.commands/],
		[{ host: { commands: "git" } }, /expected a list/],
	]) {
		assert.throws(() => parse(given), message);
	}
});

test("each way of opening the boundary needs approval, and is left out without it", () => {
	const user = parse({ image: { name: "mine" }, runtime: { network: false } });
	for (const given of [
		{ image: { name: "private/app" } },
		{ image: { tag: "with-keys" } },
		{ host: { commands: ["git"] } },
		...Object.entries({
			env: ["A=1", "B=x$(id)"],
			mounts: [{ source: "~", target: "/h" }],
			cache: "other-project",
			network: true,
			persist: true,
			memory: "9g",
			swap: "5g",
			cpus: 5,
			pidsLimit: 513,
		}).map(([key, value]) => ({ runtime: { [key]: value } })),
	]) {
		assert.equal(demands(parse(given), user).size, 1, JSON.stringify(given));
		assert.deepEqual(harmless(parse(given), user), {});
	}
});

test("so does dropping a mount with which the user protects the project", () => {
	const user = runtime({ mounts: [{ source: ".git", target: "/workspace/.git" }] });
	assert.deepEqual(harmless(runtime({ mounts: [] }), user), {});
});

test("what stays within the boundary needs none", () => {
	const project = parse({
		image: { tag: "0.84.3" },
		runtime: { tier: "large", memory: "16g", network: true, persist: false, env: ["A=$B"], mounts: [] },
		host: { commands: [] },
	});
	assert.deepEqual(harmless(project, runtime({ memory: "16g" })), project);
});
