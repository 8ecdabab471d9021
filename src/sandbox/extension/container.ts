// A container's life. pilab starts it, so that it is hardened by the same code as a trial's; see sandbox/keeper.h.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { runProgram } from "./host.ts";
import { isMissing, reason } from "./problem.ts";
import type { Limits, Mount } from "./settings.ts";
import { engine } from "./shell.ts";

/** KEEPER_PROTOCOL of sandbox/keeper.h. */
const PROTOCOL = 1;
const ENGINE_TIMEOUT_MS = 60_000;
const GONE = /no such (container|object)|already in progress/i;

export interface Request {
	name: string;
	/** When Pi runs as root, the container runs as this folder's owner. */
	project: string;
	workdir: string;
	/** Undefined: pilab's own, built if need be. */
	image: string | undefined;
	network: boolean;
	limits: Limits;
	/** A volume for /cache. */
	cache: string | undefined;
	mounts: Mount[];
	labels: Record<string, string>;
}

export interface Found {
	id: string;
	running: boolean;
	labels: Record<string, string>;
}

export function pilab(): string {
	return process.env.PILAB_PROGRAM ?? "pilab";
}

export function freshName(): string {
	return `pilab-sandbox-${randomBytes(5).toString("hex")}`;
}

export async function callEngine(...args: string[]): Promise<string> {
	try {
		return (await runProgram(engine(), args, { timeout: ENGINE_TIMEOUT_MS })).stdout.trim();
	} catch (error) {
		const said = (error as { stderr?: string }).stderr?.trim() ?? "";
		throw new Error(said === "" ? reason(error) : said, { cause: error });
	}
}

/** Undefined if the engine has no such container. Any other error of the engine's is thrown. */
export async function findContainer(name: string): Promise<Found | undefined> {
	// No template: Docker and Podman name the fields alike only in their JSON.
	const answer = await callEngine("container", "inspect", name).catch((error: unknown) => {
		if (!GONE.test(reason(error))) throw error;
		return undefined;
	});
	if (answer === undefined) return undefined;
	const [found] = JSON.parse(answer) as { Id: string; State: { Running: boolean }; Config: { Labels: Found["labels"] | null } }[];
	return found && { id: found.Id, running: found.State.Running, labels: found.Config.Labels ?? {} };
}

function awaitReady(keeper: ChildProcessWithoutNullStreams, note: (text: string) => void): Promise<string> {
	let complaint = "";
	keeper.stderr.setEncoding("utf8").on("data", (text: string) => (complaint += text));
	return new Promise((resolve, reject) => {
		keeper.on("error", (error) => {
			const missing = `cannot find '${pilab()}'; put pilab on PATH, or start Pi with 'pilab sandbox'`;
			reject(new Error(isMissing(error) ? missing : `cannot run '${pilab()}': ${error.message}`));
		});
		keeper.on("close", () => {
			reject(new Error(complaint.trim() || `${pilab()} ended without starting a container`));
		});
		createInterface({ input: keeper.stdout }).on("line", (line) => {
			try {
				const reply = JSON.parse(line) as { note?: string; ready?: string; error?: string };
				if (reply.note !== undefined) note(reply.note);
				if (reply.ready !== undefined) resolve(reply.ready);
				complaint = reply.error ?? complaint;
			} catch {
				complaint += line;
			}
		});
	});
}

export class Container {
	readonly id: string;
	name: string;
	/** Undefined once the container is kept, and for one that another session started. */
	private keeper: ChildProcessWithoutNullStreams | undefined;
	private keeperGone: Promise<unknown> = Promise.resolve();

	constructor(id: string, name: string) {
		this.id = id;
		this.name = name;
	}

	static async start(request: Request, note: (text: string) => void): Promise<Container> {
		// Detached, so that whatever ends Pi's process group or its terminal leaves the keeper to clean up.
		const keeper = spawn(pilab(), ["sandbox-keeper"], { detached: true });
		const gone = new Promise((resolve) => keeper.on("close", resolve));
		keeper.stdin.on("error", () => undefined);
		keeper.stdin.write(`${JSON.stringify({ protocol: PROTOCOL, ...request })}\n`);
		const container = new Container(await awaitReady(keeper, note), request.name);
		container.keeper = keeper;
		container.keeperGone = gone;
		// Pi must be free to end; that is what the keeper waits for.
		keeper.unref();
		for (const pipe of [keeper.stdin, keeper.stdout, keeper.stderr]) (pipe as Socket).unref();
		return container;
	}

	get kept(): boolean {
		return this.keeper === undefined;
	}

	async isRunning(): Promise<boolean> {
		return (await findContainer(this.id))?.running === true;
	}

	async rename(name: string): Promise<void> {
		if (name !== this.name) await callEngine("rename", this.id, name);
		this.name = name;
	}

	async keep(): Promise<void> {
		await this.dismissKeeper("keep\n");
		if (!(await this.isRunning())) {
			throw new Error(`the container ${this.name} has ended, so there is nothing to keep`);
		}
	}

	async remove(): Promise<void> {
		if (!this.kept) await this.dismissKeeper("");
		else {
			await callEngine("rm", "--force", this.id).catch((error: unknown) => {
				if (!GONE.test(reason(error))) throw error;
			});
		}
		// An engine that is removing it already refuses to do so twice.
		const deadline = Date.now() + ENGINE_TIMEOUT_MS;
		while (await findContainer(this.id)) {
			if (Date.now() > deadline) throw new Error(`the engine did not remove the container ${this.name}`);
		}
	}

	private async dismissKeeper(lastWords: string): Promise<void> {
		const { keeper } = this;
		this.keeper = undefined;
		keeper?.ref();
		for (const pipe of [keeper?.stdout, keeper?.stderr]) (pipe as Socket | undefined)?.ref();
		keeper?.stdin.end(lastWords);
		await this.keeperGone;
	}
}
