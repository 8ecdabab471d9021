// From a project's settings to a running container: a new one, or the one that an earlier session kept.

import { dirname } from "node:path";
import { digest } from "./approvals.ts";
import { Container, findContainer, freshName, type Request } from "./container.ts";
import { cleanSearchPath, expandVariables, runProgram } from "./host.ts";
import { planMounts, resolveTrusted, type Skill, writableSources } from "./mounts.ts";
import { PathMap, WORKSPACE } from "./paths.ts";
import { SettingsError } from "./problem.ts";
import type { Project, Reading } from "./project.ts";
import { checked, imageOf, limitsOf, type Settings } from "./settings.ts";
import { quote, Shell } from "./shell.ts";

const PROJECT_LABEL = "pilab.sandbox.project";
const BOUNDARY_LABEL = "pilab.sandbox.boundary";

/** The person at the terminal. With nobody there, `choose` is undefined. */
export interface User {
	tell: (text: string, level?: "info" | "warning" | "error") => void;
	showState: (text: string) => void;
	choose: ((question: string, options: string[], signal?: AbortSignal) => Promise<string | undefined>) | undefined;
}

export interface Running {
	container: Container;
	shell: Shell;
	request: Request;
	settings: Settings;
	paths: PathMap;
	/** From --container-allow-paths, resolved. */
	allowed: string[];
	piFolderIdentity: string;
}

export function listDemands(project: Project, reading: Reading): string {
	return [`${project.file} asks to:`, ...reading.unapproved.map((line) => `  - ${line}`)].join("\n");
}

/** "No" comes first, so that an Enter typed ahead approves nothing. */
export async function askApproval(project: Project, reading: Reading, user: User): Promise<Reading> {
	const yes = "Approve this file as it is now";
	const answer = await user.choose?.(listDemands(project, reading), ["Go on without these", yes]);
	return answer === yes ? project.approve(reading) : reading;
}

async function readApproved(project: Project, user: User): Promise<Reading> {
	let reading = project.read();
	if (reading.unapproved.length > 0) reading = await askApproval(project, reading, user);
	if (reading.unapproved.length > 0) {
		user.tell(
			`${listDemands(project, reading)}\nThese are left out until you approve them with /sandbox trust.`,
			"warning",
		);
	}
	return reading;
}

/** The container of this name, if it is this project's and has the boundary that is asked for now. */
async function adopt(request: Request, user: User): Promise<Container | undefined> {
	// If the engine fails, starting a container says so, and with the fix.
	const found = await findContainer(request.name).catch(() => undefined);
	if (!found) return undefined;
	if (found.labels[PROJECT_LABEL] !== request.project) {
		throw new SettingsError(
			`the container ${request.name} is not this project's sandbox; choose another runtime.name`,
		);
	}
	const container = new Container(found.id, request.name);
	if (found.running && found.labels[BOUNDARY_LABEL] === request.labels[BOUNDARY_LABEL]) return container;
	if (found.running) {
		const problem = `the kept container ${request.name} was started with other settings or skills`;
		const replace = "Replace it, ending what runs in it";
		if ((await user.choose?.(`Sandbox: ${problem}.`, ["Leave it, and start nothing", replace])) !== replace) {
			throw new SettingsError(`${problem}; remove it with /sandbox stop`);
		}
	}
	await container.remove();
	return undefined;
}

/** Commits need an author, and the rest of the user's git settings may hold credentials. */
async function lendGitIdentity(shell: Shell): Promise<void> {
	const wanted = String.raw`^user\.(name|email)$`;
	const asked = runProgram("git", ["config", "--global", "--includes", "--get-regexp", wanted], { cwd: "/" });
	const { stdout } = await asked.catch(() => ({ stdout: "" }));
	const lines = [...stdout.matchAll(/^(\S+) (.+)$/gm)].map(([, key = "", value = ""]) => `${key} ${quote(value)}`);
	if (lines.length > 0) await shell.run({ script: lines.map((line) => `git config --global ${line}`).join("\n") });
}

/** The name that the project's container has if it is there to be found again. */
export function lastingName(project: Project, settings: Settings): string {
	const byProject = `pilab-sandbox-${digest(project.root).slice(0, 12)}`;
	return settings["runtime.name"] ?? project.approvals.read().container ?? byProject;
}

/** What an earlier session left running for this project. */
export async function findKept(project: Project): Promise<Container | undefined> {
	const name = lastingName(project, project.settings(project.read()));
	const found = await findContainer(name);
	return found?.labels[PROJECT_LABEL] === project.root ? new Container(found.id, name) : undefined;
}

export async function startUp(project: Project, skills: readonly Skill[], user: User): Promise<Running> {
	const reading = await readApproved(project, user);
	const settings = project.settings(reading);
	const { mounts, aliases } = planMounts(project, settings["runtime.mounts"] ?? [], skills);
	const writable = writableSources(mounts);
	const allowed = project.flags.allowPaths.map((path) =>
		checked("--container-allow-paths", () => resolveTrusted(project.hostPath(path), writable)),
	);
	cleanSearchPath(writable);
	// In the project, the user's own `$(python3 …)` or `$(npx …)` would run files that nobody approved.
	const cwd = settings["runtime.env"] === reading.user["runtime.env"] ? dirname(project.userFile) : project.root;
	const variables = await expandVariables(settings["runtime.env"] ?? [], cwd);
	const boundary = {
		project: project.root,
		workdir: WORKSPACE,
		image: imageOf(settings),
		network: settings["runtime.network"] ?? true,
		limits: limitsOf(settings),
		cache: settings["runtime.cache"],
		mounts,
	};
	const piFolderIdentity = project.piFolderIdentity();
	const fingerprint = digest(JSON.stringify([boundary, piFolderIdentity]));
	const labels = { [PROJECT_LABEL]: project.root, [BOUNDARY_LABEL]: fingerprint };
	const request = { ...boundary, labels, name: lastingName(project, settings) };

	const adopted = await adopt(request, user);
	const persist = settings["runtime.persist"] === true;
	if (!adopted && !persist) request.name = settings["runtime.name"] ?? freshName();
	const container = adopted ?? (await Container.start(request, user.tell));
	if (persist) await container.keep();

	const shell = new Shell(container.id, variables);
	if (!adopted) await lendGitIdentity(shell);
	const paths = new PathMap([...mounts, ...aliases]);
	return { container, shell, request, settings, paths, allowed, piFolderIdentity };
}
