// Holds the JSON report on stdin to the published schema, and fails if an arm or comparison has a field that it omits.
import { readFileSync } from "node:fs";
import Ajv from "ajv";

const schema = JSON.parse(readFileSync(new URL("../../docs/report.schema.json", import.meta.url), "utf8"));
for (const part of [schema, schema.definitions.arm, schema.definitions.comparison]) part.additionalProperties = false;

const validate = new Ajv({ allErrors: true, allowUnionTypes: true }).compile(schema);
if (!validate(JSON.parse(readFileSync(0, "utf8")))) {
	console.error(validate.errors);
	process.exit(1);
}
