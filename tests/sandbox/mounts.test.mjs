import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { planMounts } from "../../src/sandbox/extension/mounts.ts";
import { EXTENSION_FOLDER, PathMap } from "../../src/sandbox/extension/paths.ts";
import { Project } from "../../src/sandbox/extension/project.ts";

const NO_FLAGS = { size: undefined, keep: false, allowPaths: [], mountPaths: [] };

function world(context) {
	const top = realpathSync(mkdtempSync(join(tmpdir(), "pilab-mounts-")));
	const at = (path) => join(top, path);
	context.after(() => rmSync(top, { recursive: true }));
	for (const folder of ["code/project/.pi", "home/agent", "data", "run"]) mkdirSync(at(folder), { recursive: true });
	const project = new Project(at("code/project"), at("home/agent"), NO_FLAGS);
	const plan = (source, writable = false, target = "/m") => planMounts(project, [{ source, target, writable }], []);
	return { at, project, plan };
}

test("no mount gives away the approvals, the sandbox's code or the engine", (context) => {
	const { at, plan } = world(context);
	writeFileSync(at("run/engine.sock"), "");
	process.env.DOCKER_HOST = `unix://${at("run/engine.sock")}`;
	mkdirSync(at("home/agent/extensions"));

	assert.throws(() => plan(at("run")), /container engine/);
	assert.throws(() => plan(at("home"), true), /settings and approvals/);
	assert.throws(() => plan(at("home/agent/extensions"), true), /settings and approvals/);
	assert.throws(() => plan(join(EXTENSION_FOLDER, ".."), true), /sandbox's own code/);
	assert.throws(() => planMounts(new Project(at("home"), at("home/agent"), NO_FLAGS), [], []), /project's folder/);
	assert.throws(() => plan(at("data"), true, "/workspace/.pi/"), /sandbox's own/);
	assert.throws(() => plan(at("absent")), /does not exist/);
});

test(".pi is read-only wherever it shows", (context) => {
	const { at, plan } = world(context);
	const locked = plan(at("code"), true).mounts.filter((mount) => !mount.writable);
	assert.deepEqual(
		locked.map((mount) => mount.target),
		["/workspace/.pi", "/m/project/.pi"],
	);
});

test("a link in the project chooses neither a mount, a skill nor the settings", (context) => {
	const { at, project, plan } = world(context);
	symlinkSync(at("data"), at("code/project/link"));
	symlinkSync(at("data"), at("own-link"));
	symlinkSync(at("code/project/link"), at("through"));

	assert.throws(() => plan("link"), /link that the agent could change/);
	assert.throws(() => plan(at("through")), /link that the agent could change/);
	assert.equal(plan(at("own-link")).mounts[1].source, at("data"));
	const skills = [
		{ name: "planted", file: at("code/project/link/SKILL.md") },
		{ name: "../own", file: at("own-link/SKILL.md") },
	];
	assert.deepEqual(planMounts(project, [], skills).mounts.slice(2), [
		{ source: at("data"), target: "/skills/_._own", writable: false },
	]);

	symlinkSync(at("data/settings.json"), project.file);
	assert.throws(() => project.read(), /plain file/);
	rmSync(project.piFolder, { recursive: true });
	symlinkSync(at("data"), project.piFolder);
	assert.throws(() => project.read(), /must be a folder/);
});

test("the question shows what a terminal would hide, and an approval is for one project", (context) => {
	const { at, project } = world(context);
	const other = new Project(at("data"), at("home/agent"), NO_FLAGS);
	mkdirSync(other.piFolder);
	for (const { file } of [project, other])
		writeFileSync(file, '{"runtime": {"env": ["A=$(id\\r\\u001b[2K\\u202els)"]}}');

	assert.deepEqual(project.read().unapproved, [String.raw`run on the host: id\u{d}\u{1b}[2K\u{202e}ls`]);
	project.approve(project.read());
	assert.deepEqual(project.read().unapproved, []);
	other.setTier("small");
	assert.equal(other.read().unapproved.length, 1);
});

test("paths are renamed by whole components", () => {
	const paths = new PathMap([
		{ source: "/work/runs/a", target: "/work" },
		{ source: "/home/u/s (1)", target: "/skills/s" },
	]);
	assert.equal(paths.toContainer("/work/runs/a/x"), "/work/x");
	assert.equal(paths.toContainer("/work/runs/ab"), "/work/runs/ab");
	assert.equal(paths.toHost("/skills/s/x"), "/home/u/s (1)/x");
	assert.equal(
		paths.rewrite("In /work/runs/a. Not /work/runs/a.b or /x/work/runs/a, but </home/u/s (1)/SKILL.md>"),
		"In /work. Not /work/runs/a.b or /x/work/runs/a, but </skills/s/SKILL.md>",
	);
});
