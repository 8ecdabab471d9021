// `/sandbox doctor`: the set-up, and the boundary as it is seen from inside.

import { type ExtensionAPI, getPackageDir } from "@earendil-works/pi-coding-agent";
import { callEngine, pilab } from "./container.ts";
import { runProgram } from "./host.ts";
import { writableSources } from "./mounts.ts";
import { EXTENSION_FOLDER, resolved, within } from "./paths.ts";
import { reason } from "./problem.ts";
import type { Sandbox } from "./sandbox.ts";
import { engine } from "./shell.ts";
import type { Running } from "./startup.ts";
import { foreignTools } from "./tools.ts";

const readOnly = (folder: string): string => `grep -q '^[^ ]* ${folder} [^ ]* ro[, ]' /proc/mounts`;
const has = (program: string): string => `command -v ${program}`;

/** What should hold, the script that tests it, and the word for when it does not. */
const PROBES: [string, string, "FAIL" | "note"][] = [
	["/workspace is writable", "[ -w /workspace ]", "FAIL"],
	["/workspace/.pi is read-only", readOnly("/workspace/.pi"), "FAIL"],
	["the root file system is read-only", readOnly("/"), "FAIL"],
	["no capabilities", String.raw`grep -q '^CapBnd:.0*$' /proc/self/status`, "FAIL"],
	["no new privileges", "grep -q '^NoNewPrivs:.1' /proc/self/status", "FAIL"],
	["no Docker socket", "[ ! -e /var/run/docker.sock ]", "FAIL"],
	["the user is not root", '[ "$(id -u)" != 0 ]', "note"],
	...["bash", "git", "rg", "fd"].map((name): [string, string, "note"] => [
		`the image has ${name}`,
		has(name),
		"note",
	]),
];

async function finding(name: string, check: Promise<string>): Promise<string> {
	return check.then(
		(text) => `ok    ${name}: ${text}`,
		(error: unknown) => `FAIL  ${name}: ${reason(error)}`,
	);
}

async function probe({ shell, request }: Running): Promise<string[]> {
	const script = PROBES.map(([, test]) => `${test} >/dev/null 2>&1; echo $?`).join("\n");
	const statuses = (await shell.output({ script })).toString().split("\n");
	const lines = PROBES.map(([claim, , word], at) =>
		statuses[at] === "0" ? `ok    ${claim}` : `${word}  not so: ${claim}`,
	);
	const routed = (await shell.run({ script: '[ "$(wc -l </proc/net/route)" -gt 1 ]' })).status === 0;
	if (routed === request.network) return [...lines, `ok    the network is ${routed ? "on" : "off"}`];
	return [...lines, routed ? "FAIL  the network is on" : "note  the network is on, but the engine has none to give"];
}

/** The programs of the host that the sandbox relies on, where the agent can change them. */
export function exposedPrograms({ request }: Running): string[] {
	const writable = writableSources(request.mounts);
	return [
		EXTENSION_FOLDER,
		getPackageDir(),
		process.execPath,
		...[pilab(), engine()].filter((name) => name.includes("/")),
	]
		.flatMap((path) => resolved(path) ?? [])
		.filter((path) => writable.some((root) => within(path, root)) && !within(path, `${request.project}/.pi`))
		.map((path) => `${path} runs on the host, and the agent can change it; install it outside the project`);
}

export async function doctor(pi: ExtensionAPI, sandbox: Sandbox): Promise<string> {
	const version = runProgram(pilab(), ["--version"]).then(({ stdout }) => stdout.trim());
	const lines = await Promise.all([
		finding("program", version),
		finding("engine", callEngine("version", "--format", "{{.Server.Version}}")),
		finding(
			"container",
			sandbox.running().then(({ container }) => container.name),
		),
	]);
	const running = await sandbox.running().catch(() => undefined);
	if (running) lines.push(...(await probe(running)), ...exposedPrograms(running).map((text) => `FAIL  ${text}`));
	const foreign = foreignTools(pi);
	const onHost = [
		...pi.getActiveTools().filter((name) => foreign.has(name)),
		...(running?.settings["host.commands"] ?? []),
	];
	if (onHost.length > 0) lines.push(`note  outside the container: ${onHost.join(", ")}`);
	return lines.join("\n");
}
