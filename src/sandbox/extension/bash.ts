// Commands in the container: the bash tool and the user's `!`.

import { createReadStream } from "node:fs";
import { posix } from "node:path";
import { buffer } from "node:stream/consumers";
import type { BashOperations } from "@earendil-works/pi-coding-agent";
import { writeFile } from "./files.ts";
import { exportLines, quote, type Shell, type Variables } from "./shell.ts";

export type ExecOptions = Parameters<BashOperations["exec"]>[2];

// Pi hands over the host's whole environment. These are what it promises to the model; the rest stays out.
const SESSION_VARIABLES = ["PI_SESSION_ID", "PI_PROVIDER", "PI_MODEL", "PI_REASONING_LEVEL"];
const MAX_TIMEOUT_SECONDS = 2_147_483;
// The container's /tmp counts towards its memory.
const MAX_LOG = 64 * 1024 * 1024;

function sessionVariables(env: NodeJS.ProcessEnv = {}): Variables {
	return Object.fromEntries(SESSION_VARIABLES.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

/** Gives `run` one signal for Esc and the timeout, and fails with the two messages that Pi looks for. */
export async function interruptible(
	{ signal, timeout }: ExecOptions,
	run: (signal: AbortSignal) => Promise<number>,
): Promise<{ exitCode: number }> {
	if (timeout !== undefined && !(timeout > 0 && timeout <= MAX_TIMEOUT_SECONDS)) {
		throw new Error(`Invalid timeout: must be more than 0 and at most ${String(MAX_TIMEOUT_SECONDS)} seconds`);
	}
	const deadline = timeout === undefined ? undefined : AbortSignal.timeout(Math.ceil(timeout * 1000));
	try {
		return { exitCode: await run(AbortSignal.any([signal, deadline].filter((each) => each !== undefined))) };
	} catch (error) {
		if (signal?.aborted) throw new Error("aborted", { cause: error });
		if (deadline?.aborted) throw new Error(`timeout:${String(timeout)}`, { cause: error });
		throw error;
	}
}

export function runInContainer(
	shell: Shell,
	workdir: string,
	command: string,
	options: ExecOptions,
): Promise<{ exitCode: number }> {
	const script = `cd ${quote(workdir)} 2>&1 || exit
set -- "$(command -v bash || command -v sh)"
${exportLines({ ...sessionVariables(options.env), ...shell.variables })}exec "$1" -c ${quote(command)} 2>&1`;
	return interruptible(
		options,
		async (signal) => (await shell.run({ script, signal, onData: options.onData })).status,
	);
}

/** Pi saves a long output on the host and tells the model where. Returns the path of a copy in the container. */
export async function copyLog(shell: Shell, hostPath: string): Promise<string> {
	const path = posix.join("/tmp", posix.basename(hostPath));
	await writeFile({ shell, path }, await buffer(createReadStream(hostPath, { end: MAX_LOG - 1 })));
	return path;
}
