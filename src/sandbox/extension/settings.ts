// sandbox.json: its keys, their checks, and which of them a project may not set without the user's approval.

import { posix } from "node:path";
import { splitCommands, splitWords } from "./host.ts";
import { within, WORKSPACE } from "./paths.ts";
import { reason, SettingsError, visible } from "./problem.ts";

const OWN_IMAGE = "pi-lab";
const MIB = 1024 ** 2;
const GIB = 1024 ** 3;

export const TIERS = {
	small: { memory: GIB, cpus: 1, swap: 512 * MIB, pids: 512 },
	medium: { memory: 4 * GIB, cpus: 2, swap: 2 * GIB, pids: 512 },
	large: { memory: 8 * GIB, cpus: 4, swap: 4 * GIB, pids: 512 },
};

export type Tier = keyof typeof TIERS;
export type Limits = (typeof TIERS)[Tier];

export interface Mount {
	source: string;
	target: string;
	writable: boolean;
}

function expected(what: string, value: unknown): SettingsError {
	return new SettingsError(`expected ${what}, got ${visible(JSON.stringify(value ?? null))}`);
}

function matching(pattern: RegExp, what: string): (value: unknown) => string {
	return (value) => {
		if (typeof value !== "string" || !pattern.test(value)) throw expected(what, value);
		return value;
	};
}

function listOf<Item>(item: (value: unknown) => Item): (value: unknown) => Item[] {
	return (value) => {
		if (!Array.isArray(value)) throw expected("a list", value);
		return value.map(item);
	};
}

function members(value: unknown): [string, unknown][] {
	if (typeof value !== "object" || value === null || Array.isArray(value)) throw expected("an object", value);
	return Object.entries(value).filter(([, member]) => member !== null);
}

function truth(value: unknown): boolean {
	if (typeof value !== "boolean") throw expected("true or false", value);
	return value;
}

function amount(least: number, what: string, whole = false): (value: unknown) => number {
	return (value) => {
		const number = typeof value === "string" || typeof value === "number" ? Number(value) : NaN;
		if (!(number >= least && number < 2 ** 31) || (whole && !Number.isInteger(number))) throw expected(what, value);
		return number;
	};
}

function bytes(least: number, what: string): (value: unknown) => number {
	return (value) => {
		const text = typeof value === "string" || typeof value === "number" ? String(value) : "";
		const [, digits, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:([kmgt])i?)?b?$/.exec(text.toLowerCase()) ?? [];
		const size = Math.round(Number(digits) * 1024 ** ["", "k", "m", "g", "t"].indexOf(unit));
		if (!(size >= least && Number.isSafeInteger(size))) throw expected(what, value);
		return size;
	};
}

export function parseTier(value: unknown): Tier {
	if (typeof value !== "string" || !Object.hasOwn(TIERS, value)) throw expected("small, medium or large", value);
	return value as Tier;
}

export const parseName = matching(/^[a-z\d][\w.-]+$/i, "a name of two or more letters, digits, '_', '.' or '-'");

function mount(value: unknown): Mount {
	const { source, target, mode = "ro", ...others } = Object.fromEntries(members(value));
	if (Object.keys(others).length > 0) throw expected("only source, target and mode", value);
	return {
		source: matching(/^[^\0]+$/, "a path for source")(source),
		target: matching(/^\/[^\0]*$/, "an absolute path for target")(target),
		writable: matching(/^r[ow]$/, "ro or rw for mode")(mode) === "rw",
	};
}

// Never quotes the entry, which may be a secret.
function variable(value: unknown): string {
	if (typeof value !== "string" || !/^[a-z_]\w*=[^\0]*$/i.test(value)) {
		throw new SettingsError('expected "NAME=VALUE"');
	}
	splitCommands(value);
	return value;
}

function hostCommand(value: unknown): string {
	if (typeof value !== "string" || !splitWords(value)?.length) throw expected("a program's name", value);
	return value;
}

const FIELDS = {
	"image.name": matching(/^[a-z\d][\w./:@-]*$/i, "an image's name"),
	"image.tag": matching(/^\w[\w.-]*$/, "an image's tag"),
	"runtime.name": parseName,
	"runtime.tier": parseTier,
	"runtime.network": truth,
	"runtime.persist": truth,
	"runtime.memory": bytes(6 * MIB, 'a size of at least 6m, such as "4g"'),
	"runtime.cpus": amount(0.01, "a number of processors"),
	"runtime.swap": bytes(0, 'a size such as "2g"'),
	"runtime.pidsLimit": amount(16, "a whole number of at least 16", true),
	"runtime.cache": parseName,
	"runtime.mounts": listOf(mount),
	"runtime.env": listOf(variable),
	"host.commands": listOf(hostCommand),
};

type Key = keyof typeof FIELDS;
export type Settings = { [Name in Key]?: ReturnType<(typeof FIELDS)[Name]> };

/** Runs `parse`, and says where a failure is. */
export function checked<Value>(where: string, parse: () => Value): Value {
	try {
		return parse();
	} catch (error) {
		throw new SettingsError(`${where}: ${reason(error)}`, { cause: error });
	}
}

/** An unknown key is an error: a slip in "network" would otherwise leave the network on. */
export function parseSettings(text: string): Settings {
	const settings: Record<string, unknown> = {};
	for (const [section, body] of members(text.trim() ? JSON.parse(text) : {})) {
		if (section === "$schema") continue;
		const known = Object.keys(FIELDS).filter((key) => key.startsWith(`${section}.`));
		if (known.length === 0) {
			throw new SettingsError(`unknown key '${visible(section)}'; there are image, runtime and host`);
		}
		for (const [name, value] of checked(section, () => members(body))) {
			const key = `${section}.${name}`;
			if (!known.includes(key)) {
				throw new SettingsError(`unknown key '${visible(key)}'; there are ${known.join(", ")}`);
			}
			settings[key] = checked(key, () => FIELDS[key as Key](value));
		}
	}
	return settings;
}

export function limitsOf(settings: Settings): Limits {
	const tier = TIERS[settings["runtime.tier"] ?? "medium"];
	return {
		memory: settings["runtime.memory"] ?? tier.memory,
		cpus: settings["runtime.cpus"] ?? tier.cpus,
		swap: settings["runtime.swap"] ?? tier.swap,
		pids: settings["runtime.pidsLimit"] ?? tier.pids,
	};
}

/** Undefined stands for pilab's own image. */
export function imageOf(settings: Settings): string | undefined {
	const { "image.name": name = OWN_IMAGE, "image.tag": tag } = settings;
	if (tag !== undefined) return `${name}:${tag}`;
	return name === OWN_IMAGE ? undefined : name;
}

export function showBytes(size: number): string {
	return size > 0 && size % GIB === 0 ? `${String(size / GIB)}g` : `${String(Math.round(size / MIB))}m`;
}

export function showLimits({ memory, cpus, swap, pids }: Limits): string {
	const processors = `${String(cpus)} CPU${cpus === 1 ? "" : "s"}`;
	return `${showBytes(memory)} memory, ${processors}, ${showBytes(swap)} swap, ${String(pids)} pids`;
}

export function showMount({ source, target, writable }: Mount): string {
	return `${source} at ${target}, ${writable ? "writable" : "read-only"}`;
}

/** A list takes the place of the user's, in which a read-only mount may be there to protect a part of the project. */
function mountDemands(project: Mount[] | undefined, user: Mount[] = []): string[] {
	if (!project) return [];
	const guards = user.filter(({ target }) => within(posix.normalize(target), WORKSPACE));
	return [
		...project.map((each) => `mount ${showMount(each)}`),
		...guards.map((each) => `leave out your mount of ${showMount(each)}`),
	];
}

/** What a project's settings ask for beyond the user's own, in words, by key. */
export function demands(project: Settings, user: Settings): Map<Key, string[]> {
	const [own, large] = [limitsOf(user), TIERS.large];
	const { "runtime.cache": cache, "runtime.env": env = [] } = project;
	const when = (condition: boolean | undefined, text: string): string[] => (condition ? [text] : []);
	const above = (value: number | undefined, limit: keyof Limits, show: (value: number) => string): string[] =>
		when((value ?? 0) > Math.max(own[limit], large[limit]), `raise the limit on ${limit} to ${show(value ?? 0)}`);
	// Another image of this machine may hold code or keys that are not the project's to read.
	const image = imageOf({ ...user, ...project }) ?? OWN_IMAGE;
	const foreign = image !== imageOf(user) && image.split(":")[0] !== OWN_IMAGE;
	const asked: [Key, string[]][] = [
		["image.name", when(foreign && "image.name" in project, `use the image ${image}`)],
		["image.tag", when(foreign && "image.tag" in project, `use the image ${image}`)],
		[
			"runtime.env",
			env.flatMap((entry) => splitCommands(entry).commands).map((text) => `run on the host: ${text}`),
		],
		["host.commands", (project["host.commands"] ?? []).map((name) => `let the agent run on the host: ${name}`)],
		["runtime.mounts", mountDemands(project["runtime.mounts"], user["runtime.mounts"])],
		[
			"runtime.cache",
			when(cache !== undefined && cache !== user["runtime.cache"], `mount the volume ${cache ?? ""}`),
		],
		[
			"runtime.network",
			when(project["runtime.network"] && user["runtime.network"] === false, "turn the network on"),
		],
		["runtime.persist", when(project["runtime.persist"] && !user["runtime.persist"], "keep running after Pi ends")],
		["runtime.memory", above(project["runtime.memory"], "memory", showBytes)],
		["runtime.swap", above(project["runtime.swap"], "swap", showBytes)],
		["runtime.cpus", above(project["runtime.cpus"], "cpus", String)],
		["runtime.pidsLimit", above(project["runtime.pidsLimit"], "pids", String)],
	];
	return new Map(asked.filter(([, lines]) => lines.length > 0));
}

/** The part of a project's settings that needs nobody's approval. */
export function harmless(project: Settings, user: Settings): Settings {
	const asked = demands(project, user);
	return Object.fromEntries(Object.entries(project).filter(([key]) => !asked.has(key as Key)));
}
