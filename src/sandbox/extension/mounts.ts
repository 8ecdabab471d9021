// What of the host a sandbox gets, and what it never does.

import { lchownSync, lstatSync, mkdirSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, posix, relative, resolve } from "node:path";
import { EXTENSION_FOLDER, resolved, within, WORKSPACE } from "./paths.ts";
import { reason, SettingsError } from "./problem.ts";
import type { Project } from "./project.ts";
import type { Mount } from "./settings.ts";

const MAX_LINKS = 40;

export interface Skill {
	name: string;
	file: string;
}

/** As `resolved`, but fails on a link that an agent could have made: one in a folder that it can write. */
export function resolveTrusted(path: string, writable: readonly string[], links = 0): string {
	if (path === "/") return path;
	const folder = resolveTrusted(dirname(path), writable, links);
	const entry = join(folder, basename(path));
	const status = lstatSync(entry, { throwIfNoEntry: false });
	if (!status) throw new SettingsError(`${entry} does not exist`);
	if (!status.isSymbolicLink()) return entry;
	if (writable.some((root) => within(folder, root))) {
		throw new SettingsError(`${entry} is a link that the agent could change; name the path that it leads to`);
	}
	if (links >= MAX_LINKS) throw new SettingsError(`${entry} is a loop of links`);
	return resolveTrusted(resolve(folder, readlinkSync(entry)), writable, links + 1);
}

export function writableSources(mounts: readonly Mount[]): string[] {
	return mounts.filter((mount) => mount.writable).map((mount) => mount.source);
}

function engineSockets(): string[] {
	const { DOCKER_HOST = "", CONTAINER_HOST = "", XDG_RUNTIME_DIR = "/run" } = process.env;
	return [
		...[DOCKER_HOST, CONTAINER_HOST].flatMap((address) => /^unix:\/\/(.+)/.exec(address)?.[1] ?? []),
		"/var/run/docker.sock",
		"/run/podman/podman.sock",
		"/run/containerd/containerd.sock",
		join(XDG_RUNTIME_DIR, "docker.sock"),
		join(XDG_RUNTIME_DIR, "podman/podman.sock"),
		...[".docker/run", ".docker/desktop", ".colima/default"].map((folder) =>
			join(homedir(), folder, "docker.sock"),
		),
	].flatMap((path) => resolved(path) ?? []);
}

/** With the links resolved in as much of it as exists. */
function resolvedSoFar(path: string): string {
	return resolved(path) ?? join(resolvedSoFar(dirname(path)), basename(path));
}

function refuseEscapes({ source, writable }: Mount, project: Project): void {
	// A socket can be used through a read-only mount too.
	const socket = engineSockets().find((path) => within(path, source));
	if (socket) {
		throw new SettingsError(`${source} cannot be mounted: ${socket} would give the agent the container engine`);
	}
	if (writable && source !== project.root && within(EXTENSION_FOLDER, source)) {
		throw new SettingsError(`${source} cannot be writable: it holds the sandbox's own code, ${EXTENSION_FOLDER}`);
	}
	const agentFolder = dirname(project.userFile);
	const own = [agentFolder, project.userFile, project.approvals.file].map(resolvedSoFar);
	const overlaps = own.some((path) => within(path, source)) || within(source, resolvedSoFar(agentFolder));
	if (writable && (overlaps || within(agentFolder, source))) {
		throw new SettingsError(
			`${source} cannot be writable in the sandbox: the agent could change Pi's own settings and approvals in ` +
				agentFolder +
				(source === project.root ? ". Start Pi in a project's folder" : ""),
		);
	}
}

function userMounts(project: Project, asked: readonly Mount[]): Mount[] {
	const mounts = asked.map((mount) => ({ ...mount, source: project.hostPath(mount.source) }));
	const writable = [project.root, ...writableSources(mounts).flatMap((source) => resolved(source) ?? [])];
	return mounts.map((mount) => {
		try {
			const target = posix.resolve(mount.target);
			if (target === "/" || target === WORKSPACE || within(target, `${WORKSPACE}/.pi`)) {
				throw new SettingsError(`${target} is the sandbox's own`);
			}
			return { source: resolveTrusted(mount.source, writable), target, writable: mount.writable };
		} catch (error) {
			throw new SettingsError(`cannot mount ${mount.source}: ${reason(error)}`, { cause: error });
		}
	});
}

/**
 * Pi runs the extensions in .pi/ on the host, and a /reload trusts those that have appeared since it started. The
 * folder is left in place afterwards: removing it would lift the protection from any other sandbox of the project.
 */
function protectPiFolder(project: Project, mounts: readonly Mount[]): Mount[] {
	if (mkdirSync(project.piFolder, { recursive: true }) !== undefined) {
		// git neither shows nor cleans a folder that holds only an ignored file.
		writeFileSync(join(project.piFolder, ".gitignore"), "/.gitignore\n", { flag: "wx" });
		const { uid, gid } = statSync(project.root);
		if (process.geteuid?.() === 0) lchownSync(project.piFolder, uid, gid);
	}
	return mounts
		.filter(
			(mount) => mount.writable && mount.source !== project.piFolder && within(project.piFolder, mount.source),
		)
		.map((mount) => ({
			source: project.piFolder,
			target: posix.join(mount.target, relative(mount.source, project.piFolder)),
			writable: false,
		}));
}

export interface Layout {
	mounts: Mount[];
	/** The same mounts under the names by which Pi and the user know them, where a link makes those differ. */
	aliases: Mount[];
}

/** A skill that the agent can write is reached where it is; were it mounted, a link could choose what is mounted. */
function skillMounts(project: Project, skills: readonly Skill[], writable: readonly string[]): Layout {
	const layout: Layout = { mounts: [], aliases: [] };
	for (const { name, file } of skills) {
		const folder = posix.join("/skills", name.replace(/^\.|[^\w.-]/g, "_"));
		const whole = basename(file) === "SKILL.md";
		const [given, target] = whole ? [dirname(file), folder] : [file, posix.join(folder, basename(file))];
		if (layout.mounts.some((mount) => within(mount.target, folder))) continue;
		try {
			const source = resolveTrusted(given, writable);
			if (!within(source, project.piFolder) && writable.some((root) => within(source, root))) continue;
			layout.mounts.push({ source, target, writable: false });
			layout.aliases.push({ source: given, target, writable: false });
		} catch (error) {
			// Reading it is then like reading anything else outside the project: it asks.
			if (!(error instanceof SettingsError)) throw error;
		}
	}
	return layout;
}

export function planMounts(project: Project, asked: readonly Mount[], skills: readonly Skill[]): Layout {
	const own = [{ source: project.root, target: WORKSPACE, writable: true }, ...userMounts(project, asked)];
	const ofSkills = skillMounts(project, skills, writableSources(own));
	for (const mount of [...own, ...ofSkills.mounts]) refuseEscapes(mount, project);
	return { mounts: [...own, ...protectPiFolder(project, own), ...ofSkills.mounts], aliases: ofSkills.aliases };
}
