// What the user has agreed to for one project. It is stored in Pi's own folder, which no sandbox may mount writable.

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isMissing, reason, SettingsError } from "./problem.ts";

export interface Agreed {
	/** The digest of the .pi/sandbox.json that was approved. */
	settings?: string | undefined;
	/** Resolved paths of the host that may be read, with all below them. */
	paths: string[];
	/** The name of the container that was kept. */
	container?: string | undefined;
}

export function digest(text: string): string {
	return createHash("sha256").update(text).digest("hex");
}

/** In one step, and never through a link. */
export function replaceFile(path: string, text: string, mode: number): void {
	const draft = `${path}.${randomUUID()}.tmp`;
	mkdirSync(dirname(path), { recursive: true });
	writeFileSync(draft, text, { flag: "wx", mode });
	renameSync(draft, path);
}

/** Read afresh each time, so that a revocation in one session holds in the others. */
export class Approvals {
	readonly file: string;
	private readonly project: string;

	constructor(agentFolder: string, project: string) {
		this.file = join(agentFolder, "sandbox-approvals", `${digest(project).slice(0, 32)}.json`);
		this.project = project;
	}

	read(): Agreed {
		try {
			const stored = JSON.parse(readFileSync(this.file, "utf8")) as Agreed;
			if (!stored.paths.every((path) => path.startsWith("/"))) throw new Error("a path is not absolute");
			return stored;
		} catch (error) {
			if (isMissing(error)) return { paths: [] };
			throw new SettingsError(`${this.file} is damaged (${reason(error)}); remove it to be asked again`, {
				cause: error,
			});
		}
	}

	update(change: Partial<Agreed>): void {
		replaceFile(
			this.file,
			`${JSON.stringify({ project: this.project, ...this.read(), ...change }, null, 2)}\n`,
			0o600,
		);
	}

	allow(path: string): void {
		this.update({ paths: [...new Set([...this.read().paths, path])].sort() });
	}
}
