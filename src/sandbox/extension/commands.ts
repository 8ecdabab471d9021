// `/sandbox` and its subcommands. Each answers with the text to show.

import { type ExtensionAPI, type ExtensionContext, truncateTail } from "@earendil-works/pi-coding-agent";
import { matchesKey } from "@earendil-works/pi-tui";
import { runInContainer } from "./bash.ts";
import { doctor } from "./doctor.ts";
import { splitWords } from "./host.ts";
import { resolved, within, WORKSPACE } from "./paths.ts";
import { reason, visible } from "./problem.ts";
import type { Sandbox } from "./sandbox.ts";
import { imageOf, limitsOf, parseName, parseTier, type Settings, showLimits, showMount, TIERS } from "./settings.ts";
import { askApproval, lastingName, listDemands } from "./startup.ts";

export interface Call {
	pi: ExtensionAPI;
	sandbox: Sandbox;
	context: ExtensionContext;
	/** What follows the subcommand's name. */
	rest: string;
}

interface Subcommand {
	usage?: string;
	help: string;
	run: (call: Call) => string | Promise<string>;
}

const RESTART = "It applies to the next container: /sandbox stop, then /sandbox start.";
const KEPT_OUTPUT = 64 * 1024;

function table(rows: [string, string | undefined][]): string {
	const shown = rows.filter((row): row is [string, string] => Boolean(row[1]));
	const width = Math.max(...shown.map(([name]) => name.length));
	return shown.map(([name, value]) => `${name.padEnd(width)}  ${visible(value)}`).join("\n");
}

/** The names of variables only: their values may be secrets. */
function hostRows(settings: Settings): [string, string | undefined][] {
	return [
		["cache", settings["runtime.cache"] && `the volume ${settings["runtime.cache"]} at /cache`],
		["env", settings["runtime.env"]?.map((entry) => entry.slice(0, entry.indexOf("="))).join(", ")],
		["on the host", settings["host.commands"]?.join(", ")],
	];
}

async function status({ sandbox }: Call): Promise<string> {
	const running = await sandbox.running().catch(reason);
	if (typeof running === "string") return `The sandbox is not running, so tools are refused: ${running}`;
	const { container, request, settings } = running;
	const state = (await container.isRunning()) ? "running" : "ended";
	return table([
		["container", `${container.name}, ${state}, ${container.kept ? "kept" : "removed"} when Pi ends`],
		["image", request.image ?? "pilab's own"],
		["limits", showLimits(request.limits)],
		["network", request.network ? "on" : "off"],
		...request.mounts.map((mount): [string, string] => ["mount", showMount(mount)]),
		...hostRows(settings),
	]);
}

function config({ sandbox: { project } }: Call): string {
	const reading = project.read();
	const settings = project.settings(reading);
	const described = (file: string): string => (resolved(file) ? file : `${file} (absent)`);
	const text = table([
		["your file", described(project.userFile)],
		["project's file", described(project.file)],
		["approvals", described(project.approvals.file)],
		["image", imageOf(settings) ?? "pilab's own"],
		["name", settings["runtime.name"]],
		["tier", settings["runtime.tier"] ?? "medium"],
		["limits", showLimits(limitsOf(settings))],
		["network", settings["runtime.network"] === false ? "off" : "on"],
		["persist", settings["runtime.persist"] ? "yes" : "no"],
		...(settings["runtime.mounts"] ?? []).map((mount): [string, string] => ["mount", showMount(mount)]),
		...hostRows(settings),
	]);
	return reading.unapproved.length > 0
		? `${text}\nNot approved, so left out: ${listDemands(project, reading)}`
		: text;
}

async function start({ sandbox }: Call): Promise<string> {
	return `The sandbox ${(await sandbox.start()).container.name} is running.`;
}

async function stop({ sandbox }: Call): Promise<string> {
	const name = await sandbox.stop();
	return `${name ? `Removed ${name}.` : "No container was running."} Tools are refused until /sandbox start.`;
}

async function keep({ sandbox, rest }: Call): Promise<string> {
	const { container, settings } = await sandbox.required();
	const name = rest ? parseName(rest) : lastingName(sandbox.project, settings);
	const configured = settings["runtime.name"] ?? name;
	if (configured !== name) {
		throw new Error(`runtime.name is '${configured}', so the next session would not find '${name}'`);
	}
	await container.rename(name);
	sandbox.project.approvals.update({ container: name });
	await container.keep();
	await sandbox.showState();
	return `Keeping ${name}. The next session in this project uses it; /sandbox stop removes it.`;
}

async function exec({ sandbox, context, rest }: Call): Promise<string> {
	if (!rest) throw new Error("expected /sandbox exec COMMAND");
	const { shell } = await sandbox.required();
	const escape = new AbortController();
	const stopListening = context.ui.onTerminalInput((keys) => {
		if (matchesKey(keys, "escape")) escape.abort();
		return undefined;
	});
	let output = Buffer.alloc(0);
	const onData = (data: Buffer): void => {
		output = Buffer.concat([output, data]).subarray(-KEPT_OUTPUT);
	};
	const ending = await runInContainer(shell, WORKSPACE, rest, { onData, signal: escape.signal })
		.then(({ exitCode }) => (exitCode === 0 ? "" : `Exit code ${String(exitCode)}`), reason)
		.finally(stopListening);
	const { content, truncated } = truncateTail(output.toString());
	return [truncated ? "…" : "", content.trimEnd(), ending].filter(Boolean).join("\n") || "(no output)";
}

/** A path may be quoted, and need not be. */
function pathIn(text: string, sandbox: Sandbox): string {
	const words = splitWords(text);
	return sandbox.project.hostPath(words?.length === 1 ? (words[0] ?? text) : text);
}

function allow({ sandbox, rest }: Call): string {
	if (!rest) throw new Error("expected /sandbox allow PATH");
	const given = pathIn(rest, sandbox);
	const path = resolved(given);
	if (path === undefined) throw new Error(`${given} does not exist`);
	sandbox.project.approvals.allow(path);
	return `The agent may now read ${visible(path)}, and not write it.`;
}

function paths({ sandbox, rest }: Call): string {
	const { approvals, flags } = sandbox.project;
	const approved = approvals.read().paths;
	if (!rest) {
		const lines = [...approved, ...flags.allowPaths.map((path) => `${path} (this session)`)].map(visible);
		return lines.length > 0
			? `The agent may read:\n${lines.join("\n")}`
			: "No path outside the project is approved.";
	}
	const argument = /^revoke\s+(.+)$/s.exec(rest)?.[1];
	if (argument === undefined) throw new Error("expected /sandbox paths, or /sandbox paths revoke PATH");
	const given = pathIn(argument, sandbox);
	const path = approved.includes(given) ? given : (resolved(given) ?? given);
	const left = approved.filter((each) => !within(each, path));
	const wider = left.find((each) => within(path, each));
	if (wider !== undefined) throw new Error(`${path} is covered by the approval of ${wider}; revoke that`);
	if (left.length === approved.length) throw new Error(`${path} has no approval; /sandbox paths lists them`);
	approvals.update({ paths: left });
	return `Revoked ${visible(path)}.`;
}

function tiers({ sandbox: { project }, rest }: Call): string {
	if (!rest) {
		const chosen = project.settings(project.read())["runtime.tier"] ?? "medium";
		return table(
			Object.entries(TIERS).map(([name, tier]) => [`${name === chosen ? "*" : " "} ${name}`, showLimits(tier)]),
		);
	}
	const argument = /^set\s+(.+)$/s.exec(rest)?.[1];
	if (argument === undefined) throw new Error("expected /sandbox tiers, or /sandbox tiers set TIER");
	project.setTier(parseTier(argument));
	const limits = showLimits(limitsOf(project.settings(project.read())));
	return `The tier is ${argument} in ${project.file}. The limits come to ${limits}.\n${RESTART}`;
}

/** With nobody to ask, as in `pi -p`, giving this command is the approval. */
async function trust({ sandbox: { project, user }, rest }: Call): Promise<string> {
	if (rest === "revoke") {
		project.approvals.update({ settings: undefined });
		return `${project.file} is no longer approved. ${RESTART}`;
	}
	if (rest) throw new Error("expected /sandbox trust, or /sandbox trust revoke");
	const reading = project.read();
	if (reading.unapproved.length === 0) return `Nothing in ${project.file} is waiting for approval.`;
	const { unapproved } = user.choose ? await askApproval(project, reading, user) : project.approve(reading);
	return unapproved.length > 0 ? "Not approved." : `${listDemands(project, reading)}\nApproved. ${RESTART}`;
}

const SUBCOMMANDS = new Map<string, Subcommand>([
	["status", { help: "the container, its limits and its mounts", run: status }],
	["start", { help: "start the container", run: start }],
	["stop", { help: "remove the container, even a kept one", run: stop }],
	["keep", { usage: "[NAME]", help: "keep the container for the next session", run: keep }],
	["exec", { usage: "COMMAND", help: "run a command in the container", run: exec }],
	["doctor", { help: "check the set-up and the boundary", run: ({ pi, sandbox }) => doctor(pi, sandbox) }],
	["config", { help: "the settings, and the files that they come from", run: config }],
	["allow", { usage: "PATH", help: "let the agent read a path of the host", run: allow }],
	["paths", { usage: "[revoke PATH]", help: "list the approved paths, or take one back", run: paths }],
	["tiers", { usage: "[set TIER]", help: "list the sizes, or choose this project's", run: tiers }],
	["trust", { usage: "[revoke]", help: "approve the project's .pi/sandbox.json, or take that back", run: trust }],
]);

export function completions(prefix: string): { value: string; label: string; description: string }[] | null {
	const fitting = [...SUBCOMMANDS].filter(([name]) => name.startsWith(prefix));
	// An open list would take the Enter that is meant to run a complete command.
	if (fitting.length === 0 || SUBCOMMANDS.has(prefix)) return null;
	return fitting.map(([name, { help }]) => ({ value: name, label: name, description: help }));
}

export async function runCommand(line: string, call: Omit<Call, "rest">): Promise<string> {
	const [, name = "status", rest = ""] = /^(\S+)\s*(.*)$/s.exec(line.trim()) ?? [];
	const usage = table([...SUBCOMMANDS].map(([word, each]) => [`/sandbox ${word} ${each.usage ?? ""}`, each.help]));
	const subcommand = SUBCOMMANDS.get(name);
	if (name === "help") return usage;
	if (!subcommand) throw new Error(`there is no '/sandbox ${name}':\n${usage}`);
	if (rest && !subcommand.usage) throw new Error(`/sandbox ${name} takes nothing after it`);
	return subcommand.run({ ...call, rest });
}
