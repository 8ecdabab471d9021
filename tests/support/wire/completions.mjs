// OpenAI's chat completions, which Mistral speaks too.
import { assistantMessages, event } from "./events.mjs";

const USAGE = { prompt_tokens: 1000, completion_tokens: 50, prompt_tokens_details: { cached_tokens: 400 } };

export const completions = {
	path: /\/chat\/completions$/,
	model: (body) => body.model,
	answers: (body) => assistantMessages(body.messages),

	*events(step, number) {
		const calls = step.bash ?? step.tool;
		const head = { id: "test", object: "chat.completion.chunk", ...(step.ollama && { system_fingerprint: "fp_ollama" }) };
		const chunk = (delta, finish = null) => event({ ...head, choices: [{ index: 0, delta, finish_reason: finish }] });
		if (step.think) yield chunk({ reasoning: step.think });
		yield chunk({ role: "assistant", content: step.say ?? "" });
		for (let part = 0; part < (step.flood ?? 0) * 32; part++) yield chunk({ content: "x".repeat(32 * 1024) });
		if (calls) {
			const call = { name: step.tool ?? "bash", arguments: JSON.stringify(step.args ?? { command: step.bash }) };
			yield chunk({ tool_calls: [{ index: 0, id: `call_${number}`, type: "function", function: call }] });
		}
		if (step.stream_error) yield event({ error: { message: step.stream_error } });
		if (step.cut && step.ollama) yield chunk({ role: "assistant", content: "" });
		if (step.cut || step.stream_error) return;
		yield chunk({}, step.finish ?? (calls ? "tool_calls" : "stop"));
		if (step.usage !== null) yield event({ id: "test", choices: [], usage: step.usage ?? USAGE });
		yield "data: [DONE]\n\n";
	},
};
