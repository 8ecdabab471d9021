// grep and find in the container: with rg and fd as Pi uses them, or with grep and find in an image that lacks those.

import { posix } from "node:path";
import {
	DEFAULT_MAX_BYTES,
	type FindOperations,
	formatSize,
	type GrepToolDetails,
	type GrepToolInput,
	truncateHead,
	truncateLine,
} from "@earendil-works/pi-coding-agent";
import type { Place } from "./files.ts";
import { quote } from "./shell.ts";

interface GrepResult {
	content: { type: "text"; text: string }[];
	details: GrepToolDetails | undefined;
}

interface Hit {
	file: string;
	line: number;
	matches: boolean;
	text: string;
}

const GREP_LIMIT = 100;
const MOST = 1_000_000;

function count(given: number | undefined, fallback: number, least: number): number {
	return Math.min(MOST, Math.max(least, Math.floor(given ?? fallback)));
}

/** The first `lines` of what `script` prints. Its complaints are an error only when it found nothing. */
async function search(place: Place, script: string, lines: number): Promise<string[]> {
	const { stdout, stderr } = await place.shell.run({
		signal: place.signal,
		script: `path=${quote(place.path)}
[ -e "$path" ] || { echo "Path not found: $path" >&2; exit; }
{ ${script}; } | head -n ${String(lines)}`,
	});
	if (stdout.length === 0 && stderr.trim()) throw new Error(stderr.trim());
	return stdout.toString().split("\n").filter(Boolean);
}

function grepScript(input: GrepToolInput, context: number): string {
	const glob = input.glob?.replace(/^(!?)(\.\/)+/, "$1");
	const shared = ["--null", "-H", "-n", ...(input.ignoreCase ? ["-i"] : []), "-C", String(context)];
	const rg = ["rg", "--no-config", "--no-heading", "--color=never", "--hidden", "-M2000", "--max-columns-preview"];
	const grep = ["grep", "-rI", "--exclude-dir=.git", input.literal ? "-F" : "-P"];
	if (input.literal) rg.push("-F");
	if (glob) {
		rg.push(`--glob=${glob}`);
		grep.push(`--${glob.startsWith("!") ? "exclude" : "include"}=${posix.basename(glob.replace(/^!/, ""))}`);
	}
	const command = (words: string[]): string => [...words, ...shared, "--", input.pattern].map(quote).join(" ");
	return `if [ -d "$path" ]; then cd "$path" || exit; path=.; fi
if command -v rg >/dev/null; then ${command(rg)} "$path"; else ${command(grep)} "$path"; fi`;
}

function parseHit(line: string): Hit[] {
	const [, file, number, mark, text] = /^([^\0]*)\0(\d+)([:-])(.*?)\r?$/s.exec(line) ?? [];
	if (file === undefined || text === undefined) return [];
	const name = file.startsWith("./") ? file.slice(2) : posix.basename(file);
	return [{ file: name, line: Number(number), matches: mark === ":", text }];
}

/** Up to the last permitted match and the context after it. */
function firstHits(hits: Hit[], last: Hit, context: number): Hit[] {
	const end = hits.indexOf(last) + 1;
	const after = hits.slice(end).filter((hit) => hit.file === last.file && hit.line <= last.line + context);
	return [...hits.slice(0, end), ...after.map((hit) => ({ ...hit, matches: false }))];
}

/** Pi's own grep always runs the host's rg, so this takes its place, and answers in its words. */
export async function grep(place: Place, input: GrepToolInput): Promise<GrepResult> {
	const limit = count(input.limit, GREP_LIMIT, 1);
	const context = count(input.context, 0, 0);
	const hits = (await search(place, grepScript(input, context), (limit + 1) * (2 * context + 2))).flatMap(parseHit);
	const matches = hits.filter((hit) => hit.matches);
	const last = matches.slice(0, limit).at(-1);
	if (!last) return { content: [{ type: "text", text: "No matches found" }], details: undefined };

	const lines = firstHits(hits, last, context).map((hit) => {
		const mark = hit.matches ? ":" : "-";
		const { text, wasTruncated } = truncateLine(hit.text);
		return { text: `${hit.file}${mark}${String(hit.line)}${mark} ${text}`, wasTruncated };
	});
	const truncation = truncateHead(lines.map(({ text }) => text).join("\n"), { maxLines: Number.MAX_SAFE_INTEGER });
	const details: GrepToolDetails = {};
	const notices: string[] = [];
	if (matches.length > limit) {
		details.matchLimitReached = limit;
		notices.push(
			`${String(limit)} matches limit reached. Use limit=${String(limit * 2)} for more, or refine pattern`,
		);
	}
	if (truncation.truncated) {
		details.truncation = truncation;
		notices.push(`${formatSize(DEFAULT_MAX_BYTES)} limit reached`);
	}
	if (lines.some(({ wasTruncated }) => wasTruncated)) {
		details.linesTruncated = true;
		notices.push("Some lines truncated to 500 chars. Use read tool to see full lines");
	}
	const text = notices.length > 0 ? `${truncation.content}\n\n[${notices.join(". ")}]` : truncation.content;
	return { content: [{ type: "text", text }], details: notices.length > 0 ? details : undefined };
}

function findScript(root: string, given: string): string {
	const pattern = given.replace(/^(\.\/)+/, "");
	const byPath = pattern.includes("/");
	const anchor = byPath && !pattern.startsWith("/") ? posix.join(root.replace(/[\\*?[\]{}]/g, "\\$&"), "/") : "";
	const glob = anchor + pattern;
	const casing = pattern === pattern.toLowerCase() ? "--ignore-case" : "--case-sensitive";
	const test = `${byPath ? "-path" : "-name"} ${quote(glob.replaceAll("**/", "*"))}`;
	return `if command -v fd >/dev/null
then fd --color=never --hidden --glob ${casing} ${byPath ? "--full-path" : ""} -- ${quote(glob)} "$path"
else find -H "$path" -mindepth 1 -name .git -prune -o ${test} -print
fi`;
}

export function findOperations(place: Place): FindOperations {
	return {
		exists: () => true,
		glob: async (pattern, _cwd, { limit }) =>
			(await search(place, findScript(place.path, pattern), count(limit, MOST, 1))).sort(),
	};
}
