// What the wire APIs of the test server share.

export const event = (data) => `data: ${JSON.stringify(data)}\n\n`;
export const namedEvent = (data) => `event: ${data.type}\n${event(data)}`;

/** The step's tool call, if it has one. */
export function callOf(step) {
	return (step.bash ?? step.tool) ? { name: step.tool ?? "bash", args: step.args ?? { command: step.bash } } : undefined;
}

export const usageOf = (step, usual) => (step.usage === undefined ? usual : (step.usage ?? undefined));
export const isBroken = (step) => Boolean(step.cut ?? step.stream_error);
export const assistantMessages = (messages) => messages.filter((message) => message.role === "assistant").length;
