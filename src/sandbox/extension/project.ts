// A project's settings as they apply: the user's file, the project's file as far as it is approved, then Pi's flags.

import { lstatSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { Approvals, digest, replaceFile } from "./approvals.ts";
import { absolute } from "./paths.ts";
import { isMissing, SettingsError, visible } from "./problem.ts";
import {
	checked,
	demands,
	harmless,
	type Mount,
	parseSettings,
	parseTier,
	type Settings,
	type Tier,
	TIERS,
} from "./settings.ts";

export interface Flags {
	size: string | undefined;
	keep: boolean;
	allowPaths: string[];
	mountPaths: string[];
}

/** One reading of both files, so that what is shown, approved and used is the same text. */
export interface Reading {
	user: Settings;
	project: Settings;
	text: string;
	/** What the project's file asks for and has not been given, in words. */
	unapproved: string[];
}

function readText(path: string): string {
	try {
		return new TextDecoder().decode(readFileSync(path));
	} catch (error) {
		if (isMissing(error)) return "";
		throw error;
	}
}

export class Project {
	readonly root: string;
	readonly piFolder: string;
	readonly file: string;
	readonly userFile: string;
	readonly approvals: Approvals;
	readonly flags: Flags;

	/** `root` is a resolved path. */
	constructor(root: string, agentFolder: string, flags: Flags) {
		this.root = root;
		this.piFolder = join(root, ".pi");
		this.file = join(this.piFolder, "sandbox.json");
		this.userFile = join(agentFolder, "sandbox.json");
		this.approvals = new Approvals(agentFolder, root);
		this.flags = flags;
	}

	/** A path as the user or a settings file writes it. */
	hostPath(given: string): string {
		return absolute(given, this.root, homedir());
	}

	/** Changes when the folder is removed or replaced. */
	piFolderIdentity(): string {
		const status = lstatSync(this.piFolder, { throwIfNoEntry: false });
		return status ? [status.dev, status.ino, status.birthtimeMs].join(":") : "";
	}

	read(): Reading {
		// A read-only mount can protect a folder, but not a link to one, nor what a link leads to.
		if (lstatSync(this.piFolder, { throwIfNoEntry: false })?.isDirectory() === false) {
			throw new SettingsError(`${this.piFolder} must be a folder, not a link or a file`);
		}
		if (lstatSync(this.file, { throwIfNoEntry: false })?.isFile() === false) {
			throw new SettingsError(`${this.file} must be a plain file, not a link`);
		}
		const user = checked(this.userFile, () => parseSettings(readText(this.userFile)));
		const text = checked(this.file, () => readText(this.file));
		const project = checked(this.file, () => parseSettings(text));
		const approved = this.approvals.read().settings === digest(text);
		const asked = new Set([...demands(project, user).values()].flat());
		return { user, project, text, unapproved: approved ? [] : [...asked].map(visible) };
	}

	approve(reading: Reading): Reading {
		this.approvals.update({ settings: digest(reading.text) });
		return { ...reading, unapproved: [] };
	}

	settings({ user, project, unapproved }: Reading): Settings {
		const settings = { ...user, ...(unapproved.length > 0 ? harmless(project, user) : project) };
		const { size, keep, mountPaths } = this.flags;
		if (size !== undefined) {
			const tier = checked("--container-size", () => parseTier(size));
			settings["runtime.tier"] = tier;
			settings["runtime.memory"] = TIERS[tier].memory;
			settings["runtime.cpus"] = TIERS[tier].cpus;
			settings["runtime.swap"] = TIERS[tier].swap;
		}
		if (keep) settings["runtime.persist"] = true;
		settings["runtime.mounts"] = [
			...(settings["runtime.mounts"] ?? []),
			...mountPaths.map((each) => this.mount(each)),
		];
		return settings;
	}

	/** The user makes this change, so an approval of the file holds for the new text too. */
	setTier(tier: Tier): void {
		const { text } = this.read();
		const content = (text.trim() ? JSON.parse(text) : {}) as { runtime?: object | null };
		const changed = `${JSON.stringify({ ...content, runtime: { ...content.runtime, tier } }, null, 2)}\n`;
		replaceFile(this.file, changed, 0o644);
		if (this.approvals.read().settings === digest(text)) this.approvals.update({ settings: digest(changed) });
	}

	/** PATH[:TARGET][:ro|:rw] */
	private mount(given: string): Mount {
		const [, path = given, target, mode] = /^(.+?)(?::(\/.*?))?(?::(r[ow]))?$/s.exec(given) ?? [];
		const source = this.hostPath(path);
		return { source, target: target ?? source, writable: mode === "rw" };
	}
}
