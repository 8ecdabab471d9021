// Run once in an image, with NODE_COMPILE_CACHE set: takes Pi and npm through a small job each, so that Node saves
// the compiled code of what every trial loads. Its arguments are Pi's command.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");

const call = { index: 0, id: "warm", type: "function", function: { name: "bash", arguments: '{"command":"npm test"}' } };
const answers = [
	{ delta: { tool_calls: [call] }, finish_reason: "tool_calls" },
	{ delta: { content: "Done." }, finish_reason: "stop" },
];

async function main() {
	const server = http.createServer((request, response) => {
		request.resume().on("end", () => {
			response.writeHead(200, { "content-type": "text/event-stream" });
			response.end(`data: ${JSON.stringify({ choices: [answers.shift()] })}\n\ndata: [DONE]\n\n`);
		});
	});
	await once(server.listen(0, "127.0.0.1"), "listening");
	const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
	const warm = { baseUrl: `http://127.0.0.1:${String(port)}`, api: "openai-completions", apiKey: "none", models: [{ id: "warm" }] };
	fs.writeFileSync("models.json", JSON.stringify({ providers: { warm } }));
	fs.writeFileSync("package.json", JSON.stringify({ scripts: { test: "true" } }));

	const [program = "", ...args] = process.argv.slice(2);
	const env = { ...process.env, PI_CODING_AGENT_DIR: process.cwd(), PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" };
	const pi = spawn(program, [...args, "--print", "--mode", "json", "--provider", "warm", "--model", "warm", "go"], { env, stdio: "ignore", timeout: 60_000 });
	await once(pi, "exit");
	process.exit(answers.length);
}

void main();
