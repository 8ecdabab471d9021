// Usage: node ping.cjs BASE_URL
//
// Sends 2 KB requests one after another on one connection, and prints the median time of one in milliseconds.
"use strict";

const http = require("node:http");

const body = JSON.stringify({ model: "ping", stream: true, messages: [{ role: "user", content: "x".repeat(1980) }] });
const agent = new http.Agent({ keepAlive: true });

function ping() {
	return new Promise((resolve, reject) => {
		const began = performance.now();
		const request = http.request(`${process.argv[2]}/chat/completions`, { method: "POST", agent }, (response) => {
			if (response.statusCode !== 200) reject(new Error(`status ${response.statusCode}`));
			response.resume().on("end", () => resolve(performance.now() - began));
		});
		request.on("error", reject).end(body);
	});
}

async function main() {
	const times = [];
	while (times.length < 1500) times.push(await ping());
	// The first third lets the compilers settle.
	console.log(times.slice(500).sort((a, b) => a - b)[500]);
	agent.destroy();
}

void main();
