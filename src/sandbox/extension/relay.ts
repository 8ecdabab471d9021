// A command's output, passed through a `cat` that can be ended once the command has. A server that the command leaves
// running would otherwise hold the engine's own pipe, for which Docker waits four seconds.

import { randomBytes } from "node:crypto";

const STATUS_DIGITS = 3;

export class Relay {
	/** Set once the script has ended. */
	status: number | undefined;
	private readonly mark = Buffer.from(`\x01${randomBytes(8).toString("hex")}`);
	private held: Buffer = Buffer.alloc(0);
	private readonly onData: (data: Buffer) => void;

	constructor(onData: (data: Buffer) => void) {
		this.onData = onData;
	}

	/** The status follows the output through the same pipe, so all that came before it has arrived when it does. */
	wrap(script: string): string {
		return `{ (${script}\n); printf '${this.mark.toString()}%0${String(STATUS_DIGITS)}d' $?; } | cat`;
	}

	/** Passes on all but the status, which can come in pieces. */
	take(chunk: Buffer): void {
		const data = Buffer.concat([this.held, chunk]);
		const at = data.indexOf(this.mark);
		const end = at + this.mark.length + STATUS_DIGITS;
		if (at >= 0 && end <= data.length) {
			this.status = Number(data.toString("latin1", end - STATUS_DIGITS, end));
			this.pass(Buffer.concat([data.subarray(0, at), data.subarray(end)]), Infinity);
			return;
		}
		const last = data.lastIndexOf(1);
		const begun = last >= 0 && data.subarray(last).equals(this.mark.subarray(0, data.length - last));
		this.pass(data, at >= 0 ? at : begun ? last : Infinity);
	}

	private pass(data: Buffer, count: number): void {
		this.held = data.subarray(count);
		if (data.length > this.held.length) this.onData(data.subarray(0, count));
	}
}
