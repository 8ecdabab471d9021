// Makes the system prompt describe the container. Pi builds it from the host's paths and the host's view of the files.

import type { BeforeAgentStartEvent, ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { readFile } from "./files.ts";
import { type PathMap, within } from "./paths.ts";
import type { Boundary } from "./tools.ts";

interface ContextFile {
	path: string;
	content: string;
}

/** What stands in the prompt for each context file that Pi loaded; undefined leaves it out. */
type Revision = Map<ContextFile, string | undefined>;

function reviseOptions(event: BeforeAgentStartEvent, paths: PathMap, revision: Revision): void {
	const options = event.systemPromptOptions;
	const docs = /^<docs>\n(.*?)\n<\/docs>$/ms.exec(event.systemPrompt)?.[1];
	if (docs !== undefined && !options.customPrompt) options.sections.docs = paths.rewrite(docs);
	options.cwd = paths.rewrite(options.cwd);
	options.contextFiles = [...revision].flatMap(([file, content]) =>
		content === undefined ? [] : [{ path: paths.rewrite(file.path), content }],
	);
	for (const skill of options.skills) skill.filePath = paths.rewrite(skill.filePath);
}

function reviseText(prompt: string, paths: PathMap, revision: Revision): string {
	const block = (path: string, content: string): string =>
		`<project_instructions path="${path}">\n${content}\n</project_instructions>`;
	let text = prompt;
	for (const [file, content] of revision) {
		const loaded = block(file.path, file.content);
		if (content === undefined) text = text.replace(`${loaded}\n\n`, "").replace(loaded, "");
		else text = text.replace(loaded, () => block(file.path, content));
	}
	return paths.rewrite(text.replace(/\n\n<project_context>\n\n[^\n]*\n\n<\/project_context>\n/, ""));
}

/** `keepsOutside` chooses among the context files that are not the project's. */
export function describeContainer(
	pi: ExtensionAPI,
	current: () => Boundary | undefined,
	keepsOutside: (path: string) => boolean,
): void {
	// Read once, as Pi does: a prompt that changes loses its cache.
	const seen = new Map<string, string>();

	// An agent can make AGENTS.md a link to any file of the host, so the project's own is read again from inside.
	async function contentOf(file: ContextFile, boundary: Boundary, project: string): Promise<string | undefined> {
		if (!within(file.path, project)) return keepsOutside(file.path) ? file.content : undefined;
		try {
			const content =
				seen.get(file.path) ?? new TextDecoder().decode(await readFile(await boundary.place(file.path)));
			seen.set(file.path, content);
			return content;
		} catch {
			return undefined;
		}
	}

	pi.on("before_agent_start", async (event, context) => {
		const boundary = current();
		if (!boundary) return undefined;
		const paths = await boundary.paths();
		const options: Partial<BeforeAgentStartEvent["systemPromptOptions"]> = event.systemPromptOptions;
		const revision: Revision = new Map();
		for (const file of options.contextFiles ?? []) revision.set(file, await contentOf(file, boundary, context.cwd));
		const advice = await boundary.advice?.();
		// Older versions have no sections, and ignore changes to the options.
		if (!options.sections || options.forceSystemPrompt !== undefined) {
			const text = reviseText(event.systemPrompt, paths, revision);
			return { systemPrompt: advice ? `${text}\n\n${advice}` : text };
		}
		if (advice) options.sections.sandbox = advice;
		reviseOptions(event, paths, revision);
		return undefined;
	});

	// `/skill:NAME` tells the model where the skill's files are.
	pi.on("context", async ({ messages }) => {
		const paths = await current()?.paths();
		if (!paths) return undefined;
		for (const message of messages) {
			if (message.role !== "user" || typeof message.content === "string") continue;
			for (const part of message.content) {
				if (part.type === "text") {
					part.text = part.text.replace(/^<skill name=.*\n.*/, (head) => paths.rewrite(head));
				}
			}
		}
		return { messages };
	});
}
