// Google's generateContent, for the Gemini API and for Vertex.
import { callOf, event, isBroken, usageOf } from "./events.mjs";

const USAGE = { promptTokenCount: 1000, cachedContentTokenCount: 400, candidatesTokenCount: 30, thoughtsTokenCount: 20, totalTokenCount: 1050 };

const candidates = (parts, finishReason) => [{ content: { role: "model", parts }, finishReason }];

export const google = {
	path: /\/models\/(.+):streamGenerateContent$/,
	model: (body, path) => google.path.exec(path)[1],
	answers: (body) => body.contents.filter((content) => content.role === "model").length,

	*events(step, number) {
		const call = callOf(step);
		if (step.say) yield event({ candidates: candidates([{ text: step.say }]) });
		if (call) yield event({ candidates: candidates([{ functionCall: { id: `call_${number}`, ...call } }]) });
		if (step.stream_error) yield event({ error: { code: 500, message: step.stream_error, status: "INTERNAL" } });
		if (!isBroken(step)) yield event({ candidates: candidates([], "STOP"), usageMetadata: usageOf(step, USAGE) });
	},
};
