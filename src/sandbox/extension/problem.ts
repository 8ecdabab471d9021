// What goes wrong, and how text from elsewhere is shown.

/** A file or a flag of the user's is at fault, not the machine. */
export class SettingsError extends Error {}

export function reason(error: unknown): string {
	return error instanceof Error ? error.message : String(error);
}

export function isMissing(error: unknown): boolean {
	return error instanceof Error && "code" in error && (error.code === "ENOENT" || error.code === "ENOTDIR");
}

/** On one line and with nothing hidden, so that what a person approves is what they saw. */
export function visible(text: string): string {
	return text.replace(
		/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
		(character) => `\\u{${character.codePointAt(0)?.toString(16) ?? ""}}`,
	);
}

/** Without the characters that a terminal would act on. */
export function printable(text: string): string {
	return text.replace(/[^\n\t]+/g, visible);
}
