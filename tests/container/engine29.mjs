// Usage: node engine29.mjs ENGINE_SOCKET OWN_SOCKET
// Relays questions to an engine, and like Docker 29 leaves the empty fields out of its answers.

import { createServer, get } from "node:http";
import { text } from "node:stream/consumers";

const [socketPath, own] = process.argv.slice(2);

createServer((request, response) => {
	get({ socketPath, path: request.url }, async (answer) => {
		const body = await text(answer);
		const isJson = answer.headers["content-type"] === "application/json";
		delete answer.headers["content-length"];
		response.writeHead(answer.statusCode, answer.headers);
		response.end(isJson ? JSON.stringify(JSON.parse(body), (_, value) => value ?? undefined) : body);
	});
}).listen(own);
