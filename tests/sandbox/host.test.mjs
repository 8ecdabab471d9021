import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { expandVariables, hostArguments, runOnHost, splitWords } from "../../src/sandbox/extension/host.ts";

test("words are split as the shell splits them", () => {
	for (const line of [
		"git  log\tHEAD~2..HEAD^ --format=%h",
		`git commit -m 'a; b $(c)' -m "it's \\"so\\" \\$5 \\n" ''`,
		'git commit -m "two\nlines"',
		"git add a\\ b é\"x\"'y'",
	]) {
		const theirs = execFileSync("sh", ["-c", `printf '%s\\0' ${line}`])
			.toString()
			.split("\0")
			.slice(0, -1);
		assert.deepEqual(splitWords(line), theirs);
	}
});

test("only a listed program, alone and with plain arguments, is a host command", () => {
	const allowed = ["git", "gh pr view"];
	assert.deepEqual(hostArguments(" git status\n", allowed), ["git", "status"]);
	assert.deepEqual(hostArguments("gh pr view 7", allowed), ["gh", "pr", "view", "7"]);
	const tails = ["; id", " && id", " | id", " & id", "\nid", " $(id)", " `id`", ' "$(id)"', ' "`id`"', " $HOME"];
	for (const command of [
		...[...tails, " >x", " <(id)", " *", " ~/x", " {a,b}", " #", " 'open", " \\\nid"].map(
			(tail) => `git log${tail}`,
		),
		...["", "gitk", "./git", "/tmp/git", "A=1 git", "env git", "(git)", "gh pr", "gh auth token", "gh 'pr view'"],
	]) {
		assert.equal(hostArguments(command, allowed), undefined, command);
	}
});

test("$(…) is replaced once, by what the command prints", async () => {
	const entries = ["A=x$(echo a)-$(echo \"$(echo ')')\")y", "B=$(printf %s '$(id)')", "C=$HOME `id`=", "D="];
	assert.deepEqual(await expandVariables(entries, "/"), { A: "xa-)y", B: "$(id)", C: "$HOME `id`=", D: "" });
	await assert.rejects(expandVariables(["T=$(echo no >&2; exit 4)"], "/"), /command for T exited with 4. no$/);
});

test("a host command gives its output and status, and an abort ends it", async () => {
	let output = "";
	const never = new AbortController().signal;
	assert.equal(await runOnHost(["sh", "-c", "pwd >&2; exit 3"], "/", never, (data) => (output += data)), 3);
	assert.equal(output, "/\n");
	await assert.rejects(runOnHost(["pilab-absent"], "/", never, assert.fail), /Cannot run pilab-absent on the host/);

	const escape = new AbortController();
	const sleeper = runOnHost(["sh", "-c", "echo started; sleep 600"], "/", escape.signal, () => escape.abort());
	await assert.rejects(sleeper, { name: "AbortError" });
});
