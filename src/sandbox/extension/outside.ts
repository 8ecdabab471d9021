// Reading outside the project. An approved path is shown, read-only, to a container that exists for that one call. So
// no tool runs on the host, no link leads on from there, and bash never sees the path.

import { statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, posix } from "node:path";
import { getDocsPath, getExamplesPath, getReadmePath } from "@earendil-works/pi-coding-agent";
import { Container, freshName } from "./container.ts";
import { exists, type Place } from "./files.ts";
import { resolved, within } from "./paths.ts";
import { visible } from "./problem.ts";
import type { Project } from "./project.ts";
import { Shell } from "./shell.ts";
import type { Running, User } from "./startup.ts";

const VISITED = "/host";
const TERMS = "An approval is remembered, and never covers writing.";

/** The system prompt sends the model to these. */
function piDocuments(): string[] {
	return [getReadmePath(), getDocsPath(), getExamplesPath()].flatMap((path) => resolved(path) ?? []);
}

export class Outside {
	private readonly project: Project;
	/** Calls run side by side, and Pi shows one dialog at a time. */
	private asking: Promise<unknown> = Promise.resolve();

	constructor(project: Project) {
		this.project = project;
	}

	/**
	 * The host's file that a read of `given` means, or undefined if it means the container's. Without an approval the
	 * container's own /etc/hosts or /tmp/x comes first, as it does for bash.
	 */
	async locate(given: string, inside: Place, running: Running, user: User): Promise<string | undefined> {
		const named = running.paths.toHost(this.project.hostPath(given));
		const path = resolved(named);
		if (path !== undefined && running.paths.covers(path)) {
			if (!running.paths.covers(named) && !(await exists(inside))) inside.path = running.paths.toContainer(path);
			return undefined;
		}
		if (path !== undefined && this.isApproved(path, running)) return path;
		if ((path === undefined && running.paths.covers(named)) || (await exists(inside))) return undefined;
		// The same words whether or not the host has such a file.
		const refusal = `${given} is not in the sandbox. If it is on the host, the user must allow it: /sandbox allow PATH`;
		if (path === undefined) throw new Error(refusal);
		const asked = this.asking.then(() => this.isApproved(path, running) || this.ask(path, user, inside.signal));
		this.asking = asked.catch(() => undefined);
		if (!(await asked)) throw new Error(refusal);
		return path;
	}

	async visit<T>(path: string, inside: Place, running: Running, use: (place: Place) => Promise<T>): Promise<T> {
		const status = statSync(path);
		if (!status.isFile() && !status.isDirectory()) throw new Error(`${path} is neither a file nor a folder`);
		const target = posix.join(VISITED, path);
		const mounts = [{ source: path, target, writable: false }];
		const closed = { network: false, cache: undefined, labels: {}, workdir: "/" };
		const visitor = await Container.start(
			{ ...running.request, ...closed, name: freshName(), mounts },
			() => undefined,
		);
		try {
			return await use({ shell: new Shell(visitor.id), path: target, signal: inside.signal });
		} finally {
			await visitor.remove();
		}
	}

	private isApproved(path: string, running: Running): boolean {
		const approved = [...this.project.approvals.read().paths, ...running.allowed, ...piDocuments()];
		return approved.some((folder) => within(path, folder));
	}

	private async ask(path: string, user: User, signal: AbortSignal | undefined): Promise<boolean> {
		const wider = dirname(path);
		const offers = new Map([[`Allow ${visible(path)}`, path]]);
		if (statSync(path).isFile() && !within(homedir(), wider)) offers.set(`Allow all of ${visible(wider)}`, wider);
		const question = `The agent wants to read outside the project:\n  ${visible(path)}\n${TERMS}`;
		const chosen = offers.get((await user.choose?.(question, ["Refuse", ...offers.keys()], signal)) ?? "");
		if (chosen !== undefined) this.project.approvals.allow(chosen);
		return chosen !== undefined;
	}
}
