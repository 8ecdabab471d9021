// Usage: node puppet-model.mjs FOLDER
//
// A model on loopback that makes the tool calls which the latest prompt lists, as [[NAME, ARGUMENTS], ...], and then
// says "done". It appends each request to FOLDER/requests.jsonl, and makes itself Pi's default model in FOLDER,
// writing settings.json last.

import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";

const folder = process.argv[2];

function textOf({ content }) {
	return typeof content === "string" ? content : (content[0].text ?? "");
}

function nextChoice(messages) {
	// Pi sends the image that a tool has read as a user's message too.
	const start = messages.findLastIndex((message) => message.role === "user" && textOf(message).startsWith("["));
	const made = messages.slice(start).filter(({ role }) => role === "tool").length;
	const [name, input] = JSON.parse(textOf(messages[start]))[made] ?? [];
	if (!name) return { delta: { content: "done" }, finish_reason: "stop" };
	const call = { index: 0, id: `call${messages.length}`, function: { name, arguments: JSON.stringify(input) } };
	return { delta: { tool_calls: [call] }, finish_reason: "tool_calls" };
}

const server = createServer(async (request, response) => {
	const body = await json(request);
	appendFileSync(join(folder, "requests.jsonl"), `${JSON.stringify(body)}\n`);
	response.writeHead(200, { "content-type": "text/event-stream" });
	response.end(`data: ${JSON.stringify({ choices: [nextChoice(body.messages)] })}\n\ndata: [DONE]\n\n`);
});

server.listen(0, "127.0.0.1", () => {
	const test = {
		baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
		api: "openai-completions",
		apiKey: "fake",
		models: [{ id: "puppet", input: ["text", "image"] }],
	};
	writeFileSync(join(folder, "models.json"), JSON.stringify({ providers: { test } }));
	writeFileSync(join(folder, "settings.json"), JSON.stringify({ defaultProvider: "test", defaultModel: "puppet" }));
});
