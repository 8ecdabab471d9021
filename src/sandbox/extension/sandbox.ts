// One project's sandbox, for as long as Pi runs in it. With no container a tool fails; none runs on the host.

import { type ExecOptions, interruptible, runInContainer } from "./bash.ts";
import type { Place } from "./files.ts";
import { hostArguments, runOnHost } from "./host.ts";
import type { Skill } from "./mounts.ts";
import { Outside } from "./outside.ts";
import { absolute, CONTAINER_HOME, PathMap, within, WORKSPACE } from "./paths.ts";
import { reason } from "./problem.ts";
import type { Project } from "./project.ts";
import { findKept, type Running, startUp, type User } from "./startup.ts";
import type { Boundary } from "./tools.ts";

export class Sandbox implements Boundary {
	readonly workdir = WORKSPACE;
	readonly project: Project;
	/** Both change with Pi's session. */
	user: User;
	skills: readonly Skill[] = [];
	private readonly outside: Outside;
	private attempt: Promise<Running> | undefined;

	constructor(project: Project, user: User) {
		this.project = project;
		this.user = user;
		this.outside = new Outside(project);
	}

	/** Waits for a start that is under way. Rejects with the reason why there is no container. */
	running(): Promise<Running> {
		return this.attempt ?? Promise.reject(new Error("it was stopped"));
	}

	/** Leaves a container that is running as it is. */
	start(): Promise<Running> {
		const before = this.running().catch(() => undefined);
		this.attempt = before.then((running) => this.replaceUnlessSound(running));
		void this.showState();
		return this.attempt;
	}

	/** Removes the container, kept or not, and returns its name. */
	async stop(): Promise<string | undefined> {
		const running = await this.running().catch(() => undefined);
		const container = running?.container ?? (await findKept(this.project));
		this.attempt = undefined;
		await container?.remove();
		if (this.project.approvals.read().container !== undefined) {
			this.project.approvals.update({ container: undefined });
		}
		await this.showState();
		return container?.name;
	}

	/** For Pi's end. A start that is still under way is left to the keeper, as a build can take minutes. */
	async close(): Promise<void> {
		const running = await Promise.race([this.running(), Promise.resolve(undefined)]).catch(() => undefined);
		if (running && !running.container.kept) await running.container.remove();
	}

	async showState(): Promise<void> {
		const running = await this.running().catch(() => undefined);
		this.user.showState(running ? running.container.name : "not running, tools refused");
	}

	paths(): Promise<PathMap> {
		const projectAlone = new PathMap([{ source: this.project.root, target: WORKSPACE }]);
		return this.running().then(
			({ paths }) => paths,
			() => projectAlone,
		);
	}

	place(given: string, signal?: AbortSignal): Promise<Place> {
		return this.required().then((running) => placeIn(running, given, signal));
	}

	async reading<T>(given: string, signal: AbortSignal | undefined, use: (place: Place) => Promise<T>): Promise<T> {
		const running = await this.required();
		const inside = placeIn(running, given, signal);
		const onHost = await this.outside.locate(given, inside, running, this.user);
		return onHost === undefined ? use(inside) : this.outside.visit(onHost, inside, running, use);
	}

	async exec(command: string, options: ExecOptions): Promise<{ exitCode: number }> {
		const { settings, paths, shell } = await this.required();
		const words = hostArguments(command, settings["host.commands"] ?? []);
		if (!words) return runInContainer(shell, WORKSPACE, command, options);
		const argv = words.map((word, index) => (index > 0 && within(word, WORKSPACE) ? paths.toHost(word) : word));
		return interruptible(options, (signal) => runOnHost(argv, this.project.root, signal, options.onData));
	}

	async advice(): Promise<string | undefined> {
		const commands = (await this.running().catch(() => undefined))?.settings["host.commands"] ?? [];
		if (commands.length === 0) return undefined;
		return (
			`Commands run in a container, except these, which run on the user's machine: ${commands.join(", ")}. ` +
			"Such a command must stand alone with plain arguments: no cd, &&, ;, |, redirection, $ or glob."
		);
	}

	private async replaceUnlessSound(old: Running | undefined): Promise<Running> {
		if (old) {
			const exposed = this.isExposed(old);
			if (!exposed && (await old.container.isRunning())) return old;
			const cause = exposed ? `${this.project.piFolder} was replaced and is no longer read-only` : "it has ended";
			this.user.tell(
				`Starting a new container, because ${cause}. Only the mounted folders keep their files.`,
				"warning",
			);
			await old.container.remove();
		}
		this.user.showState("starting");
		const running = await startUp(this.project, this.skills, this.user);
		running.shell.revive = async () => (await this.required(true)).shell;
		return running;
	}

	/** A mount ends when its folder is removed on the host, as by `git clean -x`. */
	private isExposed(running: Running): boolean {
		return running.piFolderIdentity !== this.project.piFolderIdentity();
	}

	async required(suspect = false): Promise<Running> {
		try {
			const running = await this.running();
			return suspect || this.isExposed(running) ? await this.start() : running;
		} catch (error) {
			const advice = "The user can start it with /sandbox start.";
			throw new Error(`Nothing was run, because there is no sandbox: ${reason(error)}. ${advice}`, {
				cause: error,
			});
		}
	}
}

function placeIn({ shell, paths }: Running, given: string, signal: AbortSignal | undefined): Place {
	return { shell, signal, path: paths.toContainer(absolute(given, WORKSPACE, CONTAINER_HOME)) };
}
