// The two things that settings can run on the host: `host.commands`, and `$(…)` in `runtime.env`.

import { execFile, spawn } from "node:child_process";
import { constants } from "node:os";
import { promisify } from "node:util";
import { resolved, within } from "./paths.ts";
import { SettingsError } from "./problem.ts";
import type { Variables } from "./shell.ts";

export const runProgram = promisify(execFile);

const EXPANSION_TIMEOUT_MS = 120_000;
const LAST_OUTPUT_MS = 1000;

// Plain characters, 'anything', "anything but an expansion", or an escaped character. `~` is plain except at the start.
const PIECE = /[^\s'"\\;&|<>()$`*?[\]{}#]+|'([^']*)'|"((?:[^"\\$`]|\\[^\n])*)"|\\([^\n])/y;

/** The words of one simple command, or undefined if a shell would do anything more with it than split and unquote. */
export function splitWords(command: string): string[] | undefined {
	const text = command.trim();
	const words: string[] = [];
	let word: string | undefined;
	for (let at = 0; at < text.length;) {
		if (text[at] === " " || text[at] === "\t") {
			if (word !== undefined) words.push(word);
			word = undefined;
			at++;
			continue;
		}
		PIECE.lastIndex = at;
		const [piece, single, double, escaped] = PIECE.exec(text) ?? [];
		if (piece === undefined || (word === undefined && piece.startsWith("~"))) return undefined;
		word = (word ?? "") + (single ?? double?.replace(/\\(["\\$`])/g, "$1") ?? escaped ?? piece);
		at += piece.length;
	}
	return word === undefined ? words : [...words, word];
}

/** The argument vector, if `command` is one simple command that starts with the words of an entry of `allowed`. */
export function hostArguments(command: string, allowed: readonly string[]): string[] | undefined {
	const words = splitWords(command);
	return allowed.some((entry) => splitWords(entry)?.every((word, index) => word === words?.[index]))
		? words
		: undefined;
}

/**
 * Takes out of Pi's PATH the folders in which an agent could put a program. With the project's .venv active, a file
 * .venv/bin/docker would otherwise run on the host at the next tool call.
 */
export function cleanSearchPath(writable: readonly string[]): void {
	const safe = (folder: string): boolean => {
		const names = [folder, resolved(folder) ?? folder];
		return folder.startsWith("/") && !writable.some((root) => names.some((name) => within(name, root)));
	};
	process.env.PATH = (process.env.PATH ?? "").split(":").filter(safe).join(":") || "/usr/bin:/bin";
}

/** Without a shell. An abort kills its process group. */
export async function runOnHost(
	[program = "", ...args]: string[],
	cwd: string,
	signal: AbortSignal,
	onData: (data: Buffer) => void,
): Promise<number> {
	signal.throwIfAborted();
	const child = spawn(program, args, { cwd, detached: true, stdio: ["ignore", "pipe", "pipe"] });
	const kill = (): void => {
		if (child.pid !== undefined) process.kill(-child.pid, "SIGKILL");
	};
	signal.addEventListener("abort", kill, { once: true });
	for (const stream of [child.stdout, child.stderr]) stream.on("data", onData);
	const status = await new Promise<number>((resolve, reject) => {
		child.on("error", (error) => {
			reject(new Error(`Cannot run ${program} on the host: ${error.message}`));
		});
		child.on("exit", () => {
			signal.removeEventListener("abort", kill);
			// A daemon that it started may hold the pipes for ever.
			for (const stream of [child.stdout, child.stderr]) {
				setTimeout(() => stream.destroy(), LAST_OUTPUT_MS).unref();
			}
		});
		child.on("close", (code, name) => {
			resolve(code ?? 128 + (name ? constants.signals[name] : 0));
		});
	});
	signal.throwIfAborted();
	return status;
}

function closingBracket(text: string, start: number): number {
	let depth = 1;
	for (const token of text.slice(start).matchAll(/\\.|'[^']*'|"(?:[^"\\]|\\.)*"|[()]/gs)) {
		if (token[0] === "(") depth++;
		if (token[0] === ")" && --depth === 0) return start + token.index;
	}
	throw new SettingsError("a '$(' is not closed");
}

/** The `$(…)` commands of a value, and the literal text around them: one piece more than there are commands. */
export function splitCommands(text: string): { literals: string[]; commands: string[] } {
	const literals: string[] = [];
	const commands: string[] = [];
	let at = 0;
	for (let start = text.indexOf("$("); start >= 0; start = text.indexOf("$(", at)) {
		const end = closingBracket(text, start + 2);
		literals.push(text.slice(at, start));
		commands.push(text.slice(start + 2, end));
		at = end + 1;
	}
	return { literals: [...literals, text.slice(at)], commands };
}

async function substitute(name: string, command: string, cwd: string): Promise<string> {
	const running = runProgram("/bin/sh", ["-c", command], { cwd, timeout: EXPANSION_TIMEOUT_MS });
	running.child.stdin?.end();
	try {
		return (await running).stdout.replace(/\n+$/, "");
	} catch (error) {
		const { code, stderr } = error as { code?: number | null; stderr?: string };
		const outcome = typeof code === "number" ? `exited with ${String(code)}` : "did not finish";
		throw new SettingsError(`runtime.env: the command for ${name} ${outcome}. ${stderr ?? ""}`.trim(), {
			cause: error,
		});
	}
}

/** Turns "NAME=VALUE" entries into variables. What a command prints is never expanded again. */
export async function expandVariables(entries: readonly string[], cwd: string): Promise<Variables> {
	const variables = new Map<string, string>();
	for (const entry of entries) {
		const name = entry.slice(0, entry.indexOf("="));
		const { literals, commands } = splitCommands(entry.slice(name.length + 1));
		let value = literals.shift() ?? "";
		for (const command of commands) value += (await substitute(name, command, cwd)) + (literals.shift() ?? "");
		variables.set(name, value);
	}
	return Object.fromEntries(variables);
}
