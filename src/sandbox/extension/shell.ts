// Runs scripts in a container, one `docker exec` each. Nothing of ours stays running there, so there is nothing for an
// agent's `pkill` to break, and the image needs only a POSIX shell.

import { spawn } from "node:child_process";
import { Relay } from "./relay.ts";

export type Variables = Record<string, string>;

export interface Job {
	script: string;
	/** Becomes the script's stdin. A script that has input cannot be interrupted. */
	input?: Buffer;
	signal?: AbortSignal | undefined;
	/** Takes stdout as it comes, instead of the outcome. */
	onData?: (data: Buffer) => void;
}

export interface Outcome {
	status: number;
	stdout: Buffer;
	stderr: string;
}

export const MAX_OUTPUT = 128 * 1024 * 1024;
const MAX_STDERR = 16 * 1024;
const PATIENCE_MS = 5000;
// As long as Pi waits for what a command's children still write.
const LAST_OUTPUT_MS = 100;
const STARTED = "pilab-started\n";

// The script comes as one line of stdin. So no secret is in an argument list, and `pgrep -f` cannot match our wrapper.
const LOADER = `n='\n'; IFS= read -r line && eval "eval $line"`;

// Killing `docker exec` does not kill what it started, but it does close this stdin. Programs such as `timeout` move
// to a process group of their own, so every group of the session is ended. A line on stdin ends only the relay.
// After a process's name, its stat file has its state, parent, group and session.
const WATCHER = `exec 3<&0 </dev/null
{
	read -r finished <&3
	trap '' TERM
	for file in /proc/[0-9]*/stat; do
		read -r line <"$file" || continue
		set -- \${line##*) }
		if [ "$finished" ]; then [ "$2" = $$ ] && kill "\${line%% *}"
		else [ "$4" = $$ ] && [ "$3" != $$ ] && kill -s KILL -- "-$3"
		fi
	done
	[ "$finished" ] || kill -s KILL 0
} >/dev/null 2>&1 &
exec 3<&-
trap "kill $! 2>/dev/null" EXIT`;

/** The container engine's program. */
export function engine(): string {
	const chosen = process.env.PILAB_ENGINE?.trim() ?? "";
	return chosen === "" ? "docker" : chosen;
}

/** One shell word that stands for `text`. */
export function quote(text: string): string {
	if (text.includes("\0")) throw new Error("A command or a path cannot hold a NUL character");
	return `'${text.replaceAll("'", `'\\''`)}'`;
}

export function exportLines(variables: Variables): string {
	return Object.entries(variables)
		.map(([name, value]) => `export ${name}=${quote(value)}\n`)
		.join("");
}

function asLine(job: Job): string {
	const script = [`printf %s ${quote(STARTED)} >&2`, job.input ? "" : WATCHER, job.script].join("\n");
	return `${quote(script).replaceAll("\n", `'"$n"'`)}\n`;
}

export class Shell {
	readonly container: string;
	/** Set for the agent's commands, not for the file tools. */
	readonly variables: Variables;
	/** Gives the shell of a new container when this one turns out to be gone. */
	revive: (() => Promise<Shell>) | undefined;

	constructor(container: string, variables: Variables = {}) {
		this.container = container;
		this.variables = variables;
	}

	/** Rejects if the script could not be started or was aborted; whatever status it ends with is an outcome. */
	async run(job: Job): Promise<Outcome> {
		let outcome = await this.exec(job);
		if (!outcome.stderr.includes(STARTED) && this.revive && !job.signal?.aborted) {
			outcome = await (await this.revive()).exec(job);
		}
		if (job.signal?.aborted) throw new Error("Operation aborted");
		const { status, stdout, stderr } = outcome;
		const start = stderr.indexOf(STARTED);
		if (start < 0) {
			const reason = `${stderr}${stdout.toString()}`.trim() || `${engine()} exited with ${String(status)}`;
			throw new Error(`Nothing was run: cannot enter the container: ${reason}`);
		}
		return { status, stdout, stderr: stderr.slice(start + STARTED.length) };
	}

	/** The stdout of a script that must succeed. */
	async output(job: Job): Promise<Buffer> {
		const { status, stdout, stderr } = await this.run(job);
		if (status === 0) return stdout;
		throw new Error(stderr.trim().replace(/^sh: (\d+: )?(eval: )?/, "") || `Exit code ${String(status)}`);
	}

	private exec(job: Job): Promise<Outcome> {
		if (job.signal?.aborted) throw new Error("Operation aborted");
		const relay = job.onData && new Relay(job.onData);
		const line = asLine(relay ? { ...job, script: relay.wrap(job.script) } : job);
		// Detached, so that the terminal's signals reach Pi alone.
		const child = spawn(engine(), ["exec", "--interactive", this.container, "sh", "-c", LOADER], {
			detached: true,
		});
		const chunks: Buffer[] = [];
		let size = 0;
		let stderr = "";
		const interrupt = (): void => {
			child.stdin.end();
			setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS).unref();
		};
		const pass = (through: Relay, data: Buffer): void => {
			const running = through.status === undefined;
			through.take(data);
			if (running && through.status !== undefined) {
				setTimeout(() => child.stdin.write("finished\n"), LAST_OUTPUT_MS).unref();
			}
		};

		child.stdout.on("data", (data: Buffer) => {
			if (relay) pass(relay, data);
			else if ((size += data.length) <= MAX_OUTPUT) chunks.push(data);
			else child.kill("SIGKILL");
		});
		child.stderr.setEncoding("utf8").on("data", (text: string) => {
			if (stderr.length < MAX_STDERR) stderr += text;
		});
		// A script may end without reading its input; its status tells why.
		child.stdin.on("error", () => undefined);
		child.stdin.write(line);
		if (job.input) child.stdin.end(job.input);
		else job.signal?.addEventListener("abort", interrupt, { once: true });

		return new Promise((resolve, reject) => {
			child.on("error", (error) => {
				reject(new Error(`Nothing was run: cannot start ${engine()}: ${error.message}`));
			});
			child.on("close", (status) => {
				job.signal?.removeEventListener("abort", interrupt);
				// The shell itself failed, as when the container has no process to spare.
				if (relay && relay.status === undefined) job.onData?.(Buffer.from(stderr.split(STARTED)[1] ?? ""));
				if (size > MAX_OUTPUT) reject(new Error("Too large for this tool; use bash to look at a part of it"));
				else resolve({ status: relay?.status ?? status ?? 137, stdout: Buffer.concat(chunks), stderr });
			});
		});
	}
}
