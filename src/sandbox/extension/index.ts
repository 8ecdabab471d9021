// The entry point of `pilab sandbox` and of `pi install`: Pi stays on the host, and its tools run in a container.

import { realpathSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { type ExtensionAPI, type ExtensionContext, getAgentDir } from "@earendil-works/pi-coding-agent";
import { completions, runCommand } from "./commands.ts";
import { exposedPrograms } from "./doctor.ts";
import { cleanSearchPath } from "./host.ts";
import type { Skill } from "./mounts.ts";
import { EXTENSION_FOLDER, resolved } from "./paths.ts";
import { printable, reason, SettingsError } from "./problem.ts";
import { type Flags, Project } from "./project.ts";
import { describeContainer } from "./prompt.ts";
import { Sandbox } from "./sandbox.ts";
import type { User } from "./startup.ts";
import { guardTools, registerTools } from "./tools.ts";

const FLAGS: [string, "boolean" | "string", string][] = [
	["container", "boolean", "Run the tools in a container (the default)"],
	["no-container", "boolean", "Run the tools on this machine"],
	["noc", "boolean", "The same as --no-container"],
	["container-size", "string", "small, medium (the default) or large"],
	["container-keep", "boolean", "Keep the container for the next session"],
	["sandbox-persist", "boolean", "The same as --container-keep"],
	["container-allow-paths", "string", "Paths that may be read, separated by commas"],
	["container-mount-paths", "string", "Paths to mount, each PATH[:TARGET][:rw], separated by commas"],
];

// pilab's own exit codes.
const EXIT_USAGE = 2;
const EXIT_INCOMPLETE = 3;

/** Pi loads its extensions anew for /new, /resume and /reload; the container lives through those. */
const shared = globalThis as { pilabSandbox?: Sandbox };

/** With `pilab sandbox`, a copy that was installed with `pi install` gives way to the one on the command line. */
function isSecondCopy(): boolean {
	const entry = process.env.PILAB_SANDBOX_ENTRY;
	// A Pi that this one starts inherits the variable, and has no other copy.
	if (entry === undefined || !process.argv.includes(entry)) return false;
	const first = resolved(dirname(entry));
	return first !== undefined && first !== EXTENSION_FOLDER;
}

function readFlags(pi: ExtensionAPI): Flags {
	const text = (name: string): string | undefined => pi.getFlag(name)?.toString();
	const list = (name: string): string[] => (text(name) ?? "").split(",").flatMap((item) => item.trim() || []);
	return {
		size: text("container-size"),
		keep: Boolean(pi.getFlag("container-keep")) || Boolean(pi.getFlag("sandbox-persist")),
		allowPaths: list("container-allow-paths"),
		mountPaths: list("container-mount-paths"),
	};
}

/** Given both, the safer one holds. */
function isOff(pi: ExtensionAPI): boolean {
	return (Boolean(pi.getFlag("no-container")) || Boolean(pi.getFlag("noc"))) && !pi.getFlag("container");
}

function skillsOf(pi: ExtensionAPI): Skill[] {
	const commands = pi.getCommands().filter(({ source }) => source === "skill");
	return commands.map(({ name, sourceInfo }) => ({ name: name.replace(/^skill:/, ""), file: sourceInfo.path }));
}

function userOf({ hasUI, ui }: ExtensionContext): User {
	if (!hasUI) {
		const tell = (text: string): void => void process.stderr.write(`pilab sandbox: ${printable(text)}\n`);
		return { tell, showState: () => undefined, choose: undefined };
	}
	return {
		tell: (text, level) => ui.notify(printable(text), level),
		showState: (text) => ui.setStatus("sandbox", `sandbox: ${text}`),
		choose: (question, options, signal) => ui.select(printable(question), options, { signal }),
	};
}

/** Headless, Pi ends at its first prompt instead of at once: `/sandbox doctor` is of most use with no container. */
function refuseWithoutSandbox(pi: ExtensionAPI, current: () => Sandbox | undefined): void {
	pi.on("input", async (_event, context) => {
		const sandbox = current();
		if (!sandbox || context.hasUI) return undefined;
		try {
			await sandbox.running();
			return undefined;
		} catch (error) {
			writeSync(2, `pilab sandbox: no sandbox, so the model was not called: ${printable(reason(error))}\n`);
			return process.exit(error instanceof SettingsError ? EXIT_USAGE : EXIT_INCOMPLETE);
		}
	});
}

async function start(sandbox: Sandbox, { hasUI }: ExtensionContext): Promise<void> {
	try {
		for (const warning of exposedPrograms(await sandbox.start())) sandbox.user.tell(warning, "warning");
	} catch (error) {
		const advice = "Mend that and use /sandbox start, or start Pi with --no-container to run them on this machine.";
		if (hasUI) sandbox.user.tell(`No sandbox: ${reason(error)}\nTools are refused. ${advice}`, "error");
	}
}

async function openSandbox(pi: ExtensionAPI, context: ExtensionContext): Promise<Sandbox> {
	const root = realpathSync(context.cwd);
	const user = userOf(context);
	const earlier = shared.pilabSandbox;
	if (earlier?.project.root === root) {
		earlier.user = user;
		earlier.skills = skillsOf(pi);
		void earlier.showState();
		return earlier;
	}
	cleanSearchPath([root]);
	const sandbox = new Sandbox(new Project(root, getAgentDir(), readFlags(pi)), user);
	sandbox.skills = skillsOf(pi);
	shared.pilabSandbox = sandbox;
	// Not awaited: the editor is ready while the container starts, and whatever needs it waits.
	void start(sandbox, context);
	await earlier?.close();
	return sandbox;
}

function registerCommand(pi: ExtensionAPI, current: () => Sandbox | undefined): void {
	pi.registerCommand("sandbox", {
		description: "Show and control the container that the tools run in",
		getArgumentCompletions: completions,
		async handler(line, context) {
			const { tell } = userOf(context);
			try {
				const sandbox = current();
				if (!sandbox) throw new Error("Pi was started with --no-container, so its tools run on this machine");
				const answer = await runCommand(line, { pi, sandbox, context });
				if (context.mode === "print") writeSync(1, `${printable(answer)}\n`);
				else tell(answer);
			} catch (error) {
				tell(reason(error), "error");
				if (!context.hasUI) process.exitCode = EXIT_USAGE;
			}
		},
	});
}

export default function sandboxExtension(pi: ExtensionAPI): void {
	if (isSecondCopy()) return;
	let sandbox: Sandbox | undefined;
	const current = (): Sandbox | undefined => {
		if (!sandbox && !isOff(pi)) throw new Error("Nothing was run, because the sandbox has not been set up");
		return sandbox;
	};

	for (const [name, type, description] of FLAGS) pi.registerFlag(name, { type, description });
	registerCommand(pi, current);
	guardTools(pi, current);
	describeContainer(pi, current, () => true);
	refuseWithoutSandbox(pi, current);
	pi.on("session_start", async (_event, context) => {
		if (isOff(pi)) {
			userOf(context).showState("off, tools run on this machine");
			return;
		}
		sandbox = await openSandbox(pi, context);
		registerTools(pi, sandbox);
	});
	pi.on("session_shutdown", async (event) => {
		if (event.reason === "quit") await sandbox?.close();
	});
}
