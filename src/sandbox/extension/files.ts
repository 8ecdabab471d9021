// The operations behind read, write, edit and ls. Each set serves one call on one path, which the container resolves:
// a link that leads out of the project finds nothing of the host there.

import { posix } from "node:path";
import type { EditOperations, LsOperations, ReadOperations, WriteOperations } from "@earendil-works/pi-coding-agent";
import { quote, type Shell } from "./shell.ts";

export interface Place {
	shell: Shell;
	path: string;
	signal?: AbortSignal | undefined;
}

const IMAGE_SIGNATURES: [string, RegExp][] = [
	["image/jpeg", /^ffd8ff(?!f7)/],
	["image/png", /^89504e470d0a1a0a/],
	["image/gif", /^474946383[79]61/],
	["image/webp", /^52494646.{8}57454250/],
	["image/bmp", /^424d.{8}00000000.{8}(0c|28|34|38|40|6c|7c)000000/],
];

// The shell's statuses for the failures that models know by Node's words.
const FAILURES = new Map<number, [string, string]>([
	[70, ["ENOENT", "no such file or directory"]],
	[71, ["EISDIR", "illegal operation on a directory"]],
	[72, ["EINVAL", "not a regular file"]],
	[73, ["EACCES", "permission denied"]],
]);
const REGULAR = `[ ! -d "$path" ] || exit 71; [ -f "$path" ] || exit 72`;

async function operate(place: Place, verb: string, script: string, input?: Buffer): Promise<Buffer> {
	const job = { script: `path=${quote(place.path)}\n${script}`, signal: place.signal, ...(input && { input }) };
	const { status, stdout, stderr } = await place.shell.run(job);
	if (status === 0) return stdout;
	const known = FAILURES.get(status);
	if (known) throw Object.assign(new Error(`${known.join(": ")}, ${verb} '${place.path}'`), { code: known[0] });
	const cause = stderr.trim().split(": ").at(-1) ?? "";
	throw new Error(`Cannot ${verb} '${place.path}': ${cause || `exit code ${String(status)}`}`);
}

export async function exists(place: Place): Promise<boolean> {
	return (await place.shell.run({ script: `[ -e ${quote(place.path)} ]`, signal: place.signal })).status === 0;
}

export function readFile(place: Place): Promise<Buffer> {
	return operate(place, "access", `[ -e "$path" ] || exit 70; ${REGULAR}; [ -r "$path" ] || exit 73; cat "$path"`);
}

/** Makes the missing folders too. */
export async function writeFile(place: Place, content: Buffer): Promise<void> {
	const script = `if [ -e "$path" ]; then ${REGULAR}; fi; mkdir -p ${quote(posix.dirname(place.path))} && cat >"$path"`;
	await operate(place, "write", script, content);
}

export function fileOperations(place: Place): ReadOperations & WriteOperations & EditOperations {
	let content: Promise<Buffer> | undefined;
	const load = (): Promise<Buffer> => (content ??= readFile(place));
	return {
		readFile: load,
		access: async () => void (await load()),
		detectImageMimeType: async () => {
			const head = (await load()).toString("hex", 0, 32);
			return IMAGE_SIGNATURES.find(([, signature]) => signature.test(head))?.[0];
		},
		mkdir: () => Promise.resolve(),
		writeFile: (_path, text) => writeFile(place, Buffer.from(text)),
	};
}

const LISTING = `[ -e "$path" ] || { echo "Path not found: $path" >&2; exit 1; }
[ -d "$path" ] || { echo "Not a directory: $path" >&2; exit 1; }
[ -r "$path" ] && cd "$path" || { echo "Cannot read directory: $path" >&2; exit 1; }
for name in * .[!.]* ..?*; do
	if [ -d "$name" ]; then printf '%s/\\0' "$name"; elif [ -e "$name" ]; then printf '%s\\0' "$name"; fi
done`;

/** Lists the folder once; Pi then asks about each entry. */
export async function lsOperations(place: Place): Promise<LsOperations> {
	const listing = await place.shell.output({ script: `path=${quote(place.path)}\n${LISTING}`, signal: place.signal });
	const entries = listing.toString().split("\0").slice(0, -1);
	const files = new Set(entries.filter((name) => !name.endsWith("/")).map((name) => posix.join(place.path, name)));
	return {
		exists: () => true,
		stat: (path) => ({ isDirectory: () => !files.has(path) }),
		readdir: () => entries.map((name) => name.replace(/\/$/, "")),
	};
}
