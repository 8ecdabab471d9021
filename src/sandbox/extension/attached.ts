// The entry point for `isolation: tools` of `pilab run`: every built-in tool runs in a container that is already there.
// It reads no settings, asks nothing and has no way to the host.
//
//   PILAB_TOOLS_CONTAINER  the container's name
//   PILAB_TOOLS_WORKDIR    where Pi's own directory is mounted in it
//   PILAB_TOOLS_PATHS      optional: a JSON object of more host paths, each with its path in the container
//   PILAB_ENGINE           optional: the engine's program

import { type ExtensionAPI, getAgentDir, getPackageDir } from "@earendil-works/pi-coding-agent";
import { runInContainer } from "./bash.ts";
import type { Place } from "./files.ts";
import { absolute, CONTAINER_HOME, PathMap, type PathPair, within } from "./paths.ts";
import { describeContainer } from "./prompt.ts";
import { Shell } from "./shell.ts";
import { type Boundary, guardTools, registerTools } from "./tools.ts";

// The system prompt points to Pi's documentation, and pilab's image has it here.
const PI_IN_IMAGE = "/usr/local/lib/node_modules/@earendil-works/pi-coding-agent";

function required(name: string): string {
	const value = process.env[name];
	if (!value) throw new Error(`${name} is not set`);
	return value;
}

function extraPaths(): PathPair[] {
	const given: unknown = JSON.parse(process.env.PILAB_TOOLS_PATHS ?? "{}");
	const problem = new Error("PILAB_TOOLS_PATHS must be a JSON object of absolute paths");
	if (typeof given !== "object" || given === null) throw problem;
	return Object.entries(given).map(([source, target]: [string, unknown]) => {
		if (!source.startsWith("/") || typeof target !== "string" || !target.startsWith("/")) throw problem;
		return { source, target };
	});
}

/** Throws when a variable is missing or wrong, and Pi then exits before it calls the model. */
export default function attach(pi: ExtensionAPI): void {
	const shell = new Shell(required("PILAB_TOOLS_CONTAINER"));
	const workdir = required("PILAB_TOOLS_WORKDIR");
	if (!workdir.startsWith("/")) throw new Error("PILAB_TOOLS_WORKDIR must be an absolute path");
	const paths = new PathMap([
		{ source: process.cwd(), target: workdir },
		...extraPaths(),
		{ source: getPackageDir(), target: PI_IN_IMAGE },
	]);
	const place = (given: string, signal?: AbortSignal): Place => ({
		shell,
		signal,
		path: paths.toContainer(absolute(given, workdir, CONTAINER_HOME)),
	});
	const boundary: Boundary = {
		workdir,
		paths: () => Promise.resolve(paths),
		place: (given, signal) => Promise.resolve(place(given, signal)),
		reading: (given, signal, use) => use(place(given, signal)),
		exec: (command, options) => runInContainer(shell, workdir, command, options),
	};

	guardTools(pi, () => boundary);
	// A Pi in the container would not find the AGENTS.md of a folder above the work tree.
	describeContainer(
		pi,
		() => boundary,
		(path) => paths.covers(path) || within(path, getAgentDir()),
	);
	pi.on("session_start", () => {
		registerTools(pi, boundary);
	});
}
