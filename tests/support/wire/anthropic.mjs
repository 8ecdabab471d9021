// Anthropic's messages. A request that continues a thread holds only what is new, and names the answer before it.
import { assistantMessages, callOf, isBroken, namedEvent, usageOf } from "./events.mjs";

const USAGE = { input_tokens: 600, cache_read_input_tokens: 400, cache_creation_input_tokens: 200, output_tokens: 50 };

function* blocks(step, number) {
	const call = callOf(step);
	if (step.say) yield [{ type: "text", text: "" }, { type: "text_delta", text: step.say }];
	if (call) yield [{ type: "tool_use", id: `call_${number}`, name: call.name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.args) }];
}

export const anthropic = {
	path: /\/v1\/messages$/,
	model: (body) => body.model,
	answers: (body) => (body.thread?.type === "continue" ? Number(body.thread.previous_message_id.slice("msg_".length)) + 1 : assistantMessages(body.messages)),

	*events(step, number, model) {
		const { output_tokens, ...input } = usageOf(step, USAGE) ?? {};
		const message = { id: `msg_${number}`, type: "message", role: "assistant", model: step.answered_by ?? model, content: [], usage: input };
		yield namedEvent({ type: "message_start", message });
		for (const [index, [content_block, delta]] of [...blocks(step, number)].entries()) {
			yield namedEvent({ type: "content_block_start", index, content_block });
			yield namedEvent({ type: "content_block_delta", index, delta });
			yield namedEvent({ type: "content_block_stop", index });
		}
		if (step.stream_error) yield namedEvent({ type: "error", error: { type: "api_error", message: step.stream_error } });
		if (isBroken(step)) return;
		yield namedEvent({ type: "message_delta", delta: { stop_reason: callOf(step) ? "tool_use" : "end_turn" }, usage: { output_tokens } });
		yield namedEvent({ type: "message_stop" });
	},
};
