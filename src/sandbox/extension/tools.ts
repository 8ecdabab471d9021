// Puts Pi's built-in tools behind a boundary. They keep their descriptions, their schemas and their looks.

import { dirname, isAbsolute } from "node:path";
import {
	type BashOperations,
	createBashToolDefinition,
	createEditToolDefinition,
	createFindToolDefinition,
	createGrepToolDefinition,
	createLsToolDefinition,
	createReadToolDefinition,
	createWriteToolDefinition,
	type ExtensionAPI,
} from "@earendil-works/pi-coding-agent";
import { copyLog, type ExecOptions } from "./bash.ts";
import { fileOperations, lsOperations, type Place } from "./files.ts";
import { absolute, EXTENSION_FOLDER, type PathMap, resolved } from "./paths.ts";
import { findOperations, grep } from "./search.ts";

export interface Boundary {
	readonly workdir: string;
	paths(): Promise<PathMap>;
	/** Where a path that the model gave is in the container. */
	place(given: string, signal?: AbortSignal): Promise<Place>;
	/** As `place`, for the tools that only read. */
	reading<T>(given: string, signal: AbortSignal | undefined, use: (place: Place) => Promise<T>): Promise<T>;
	exec(command: string, options: ExecOptions): Promise<{ exitCode: number }>;
	/** What the model has to be told beyond Pi's own prompt. */
	advice?(): Promise<string | undefined>;
}

const BUILT_IN_TOOLS = ["bash", "read", "write", "edit", "grep", "find", "ls", "powershell"];

/** Pi prefers the context's directory to the tool's own. */
function inFolder<Context extends object>(context: Context, cwd: string): Context {
	return Object.create(context, { cwd: { value: cwd } }) as Context;
}

/** The model's own spelling where that names the place, since Pi repeats it in its answer and queues changes by it. */
function spelling(given: string, place: Place, workdir: string): string {
	return absolute(given, workdir, "/~") === place.path ? given : place.path;
}

function registerBash(pi: ExtensionAPI, boundary: Boundary): void {
	const operations: BashOperations = { exec: (command, _cwd, options) => boundary.exec(command, options) };
	const bash = createBashToolDefinition(boundary.workdir, { operations });
	pi.registerTool({
		...bash,
		async execute(id, input, signal, onUpdate, context) {
			// Only Pi's details may name the log: the text of the output is the agent's to choose.
			let log: string | undefined;
			const watch: typeof onUpdate = (update) => {
				log = update.details?.fullOutputPath ?? log;
				onUpdate?.(update);
			};
			const withLog = async (text: string): Promise<string> => {
				const source = log;
				if (source === undefined) return text;
				const copied = boundary.place("/tmp").then(({ shell }) => copyLog(shell, source));
				return text.replaceAll(source, await copied.catch(() => "(could not be saved)"));
			};
			const result = await bash.execute(id, input, signal, watch, context).catch(async (error: unknown) => {
				throw error instanceof Error ? new Error(await withLog(error.message)) : error;
			});
			log = result.details?.fullOutputPath ?? log;
			for (const part of result.content) if (part.type === "text") part.text = await withLog(part.text);
			return result;
		},
	});
}

function registerWriters(pi: ExtensionAPI, boundary: Boundary): void {
	const { workdir } = boundary;
	pi.registerTool({
		...createWriteToolDefinition(workdir),
		async execute(id, input, signal, onUpdate, context) {
			const place = await boundary.place(input.path, signal);
			const tool = createWriteToolDefinition(workdir, { operations: fileOperations(place) });
			const path = spelling(input.path, place, workdir);
			return tool.execute(id, { ...input, path }, signal, onUpdate, inFolder(context, workdir));
		},
	});

	const edit = createEditToolDefinition(workdir);
	const { renderCall } = edit;
	// Given complete arguments, Pi previews the edit by reading that path on the host.
	if (renderCall)
		edit.renderCall = (input, theme, view) => renderCall(input, theme, { ...view, argsComplete: false });
	pi.registerTool({
		...edit,
		async execute(id, input, signal, onUpdate, context) {
			const place = await boundary.place(input.path, signal);
			const tool = createEditToolDefinition(workdir, { operations: fileOperations(place) });
			const path = spelling(input.path, place, workdir);
			return tool.execute(id, { ...input, path }, signal, onUpdate, inFolder(context, workdir));
		},
	});
}

function registerReaders(pi: ExtensionAPI, boundary: Boundary): void {
	const { workdir } = boundary;
	pi.registerTool({
		...createReadToolDefinition(workdir),
		execute: (id, input, signal, onUpdate, context) =>
			boundary.reading(input.path, signal, (place) => {
				const tool = createReadToolDefinition(workdir, { operations: fileOperations(place) });
				return tool.execute(id, input, signal, onUpdate, inFolder(context, workdir));
			}),
	});
	pi.registerTool({
		...createLsToolDefinition(workdir),
		execute: (id, input, signal, onUpdate, context) =>
			boundary.reading(input.path ?? ".", signal, async (place) => {
				const tool = createLsToolDefinition(place.path, { operations: await lsOperations(place) });
				return tool.execute(id, { ...input, path: "." }, signal, onUpdate, inFolder(context, place.path));
			}),
	});
	pi.registerTool({
		...createFindToolDefinition(workdir),
		execute: (id, input, signal, onUpdate, context) =>
			boundary.reading(input.path ?? ".", signal, (place) => {
				const tool = createFindToolDefinition(place.path, { operations: findOperations(place) });
				return tool.execute(id, { ...input, path: "." }, signal, onUpdate, inFolder(context, place.path));
			}),
	});
	pi.registerTool({
		...createGrepToolDefinition(workdir),
		execute: (_id, input, signal) => boundary.reading(input.path ?? ".", signal, (place) => grep(place, input)),
	});
}

/** For `session_start`. Tools that are registered while an extension loads are all switched on. */
export function registerTools(pi: ExtensionAPI, boundary: Boundary): void {
	const active = pi.getActiveTools();
	registerBash(pi, boundary);
	registerWriters(pi, boundary);
	registerReaders(pi, boundary);
	pi.setActiveTools(active);
}

/** The tools that are not ours, each with where it comes from. */
export function foreignTools(pi: ExtensionAPI): Map<string, string> {
	const ours = (path: string): boolean => isAbsolute(path) && dirname(resolved(path) ?? path) === EXTENSION_FOLDER;
	const foreign = pi.getAllTools().filter((tool) => !ours(tool.sourceInfo.path));
	return new Map(foreign.map((tool) => [tool.name, tool.sourceInfo.path]));
}

/**
 * Sends `!` commands through the boundary, and refuses a built-in tool that would get past it. `boundary` gives
 * undefined only when the user has turned the container off.
 */
export function guardTools(pi: ExtensionAPI, boundary: () => Boundary | undefined): void {
	pi.on("tool_call", ({ toolName }) => {
		const owner = BUILT_IN_TOOLS.includes(toolName) && boundary() ? foreignTools(pi).get(toolName) : undefined;
		if (owner === undefined) return undefined;
		return {
			block: true,
			reason: `The ${toolName} tool of ${owner} would run outside the container, so it is refused`,
		};
	});
	// Older versions of Pi run the command on the host if this handler throws.
	pi.on("user_bash", ({ command }) => {
		try {
			const chosen = boundary();
			return chosen && { operations: { exec: (_prefixed, _cwd, options) => chosen.exec(command, options) } };
		} catch (error) {
			return { result: { output: String(error), exitCode: 1, cancelled: false, truncated: false } };
		}
	});
}
