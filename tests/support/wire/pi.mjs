// Pi's own messages, which Radius speaks. The address is Anthropic's, and the body tells them apart.
import { assistantMessages, callOf, event, isBroken, usageOf } from "./events.mjs";

const USAGE = { input: 600, output: 50, cacheRead: 400, cacheWrite: 0, totalTokens: 1050, cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 } };

export const pi = {
	path: /\/messages$/,
	needs: "context",
	model: (body) => body.model,
	answers: (body) => assistantMessages(body.context.messages),

	*events(step, number) {
		const call = callOf(step);
		const usage = usageOf(step, USAGE);
		yield event({ type: "start" });
		yield event({ type: "text_start", contentIndex: 0 });
		yield event({ type: "text_delta", contentIndex: 0, delta: step.say ?? "" });
		yield event({ type: "text_end", contentIndex: 0, content: step.say ?? "" });
		if (call) {
			const toolCall = { type: "toolCall", id: `call_${number}`, name: call.name, arguments: call.args };
			yield event({ type: "toolcall_start", contentIndex: 1, id: toolCall.id, toolName: call.name });
			yield event({ type: "toolcall_end", contentIndex: 1, toolCall });
		}
		if (step.stream_error) yield event({ type: "error", reason: "error", usage, errorMessage: step.stream_error });
		if (!isBroken(step)) yield event({ type: "done", reason: call ? "toolUse" : "stop", usage });
	},
};
