// The same files under their two names: the host's and the container's.

import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { fileURLToPath } from "node:url";

export const WORKSPACE = "/workspace";
/** CONTAINER_HOME of container/arguments.h. */
export const CONTAINER_HOME = "/home/agent";
export const EXTENSION_FOLDER = realpathSync(posix.dirname(fileURLToPath(import.meta.url)));

export interface PathPair {
	source: string;
	target: string;
}

/** Whether `path` is `folder` or lies below it, by whole components. */
export function within(path: string, folder: string): boolean {
	return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}

/** A path of the host with links resolved, or undefined if there is no such file. */
export function resolved(path: string): string | undefined {
	try {
		return realpathSync.native(path);
	} catch {
		return undefined;
	}
}

/** A path as a model or a person writes it, made absolute. */
export function absolute(given: string, cwd: string, home: string): string {
	const path = given.replace(/^@/, "");
	if (path.startsWith("file://")) return fileURLToPath(path);
	return within(path, "~") ? posix.resolve(home, `.${path.slice(1)}`) : posix.resolve(cwd, path);
}

function closest(pairs: readonly PathPair[], side: keyof PathPair, path: string): PathPair | undefined {
	return pairs.filter((pair) => within(path, pair[side])).sort((a, b) => b[side].length - a[side].length)[0];
}

export class PathMap {
	private readonly pairs: readonly PathPair[];

	constructor(pairs: readonly PathPair[]) {
		this.pairs = pairs;
	}

	/** Whether the container has this path of the host. */
	covers(path: string): boolean {
		return closest(this.pairs, "source", path) !== undefined;
	}

	/** A path that may be either side's, as the container knows it. The closer match decides whose it is. */
	toContainer(path: string): string {
		const pair = closest(this.pairs, "source", path);
		if (!pair || (closest(this.pairs, "target", path)?.target.length ?? 0) >= pair.source.length) return path;
		return posix.join(pair.target, path.slice(pair.source.length));
	}

	toHost(path: string): string {
		const pair = closest(this.pairs, "target", path);
		return pair ? posix.join(pair.source, path.slice(pair.target.length)) : path;
	}

	/** Renames the host's paths in prose. */
	rewrite(text: string): string {
		const sources = this.pairs.map(({ source }) => source).sort((a, b) => b.length - a.length);
		const choices = sources.map((source) => source.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
		const whole = new RegExp(`(?<![\\w./-])(?:${choices})(?![\\w-]|\\.\\w)`, "g");
		return text.replace(whole, (source) => closest(this.pairs, "source", source)?.target ?? source);
	}
}
