/* The gate's findings as a table, Markdown or JSON. */

#include "pilab/base/str.h"
#include "pilab/report/escape.h"
#include "pilab/report/gate.h"
#include "pilab/report/render.h"
#include "pilab/report/wording.h"

#define MOST_SETBACKS 50
#define MOST_NAMES 30

static const char *const outcome_names[] = {
	[GATE_HOLDS] = "holds",           [GATE_DROPPED] = "dropped",   [GATE_UNPROVEN] = "unproven",
	[GATE_INCOMPLETE] = "incomplete", [GATE_NO_MATCH] = "no_match",
};

static bool is_scripted(const struct comparison *comparison)
{
	return comparison->base->scripted || comparison->other->scripted;
}

char *gate_sentence(const struct gate *gate)
{
	AUTO_STRV struct strv names = { 0 };
	AUTO_STR char *drop = gate->max_drop > 0 ? str_format("a drop of more than %g points", gate->max_drop * 100)
	                                         : str_copy("a drop");

	for (size_t i = 0; i < gate->arm_count; i++)
		if (gate->arms[i].outcome == gate->outcome)
			strv_add(&names, gate->arms[i].comparison.other->name);

	AUTO_STR char *arms = strv_summary(&names, MOST_NAMES);

	switch (gate->outcome) {
	case GATE_DROPPED:
		return str_format("The gate fails: the results show %s for %s.", drop, arms);
	case GATE_UNPROVEN:
		return str_format(
		        "The gate fails: with --strict, %s must be ruled out, and for %s it is not. Run more trials, or allow more with --max-drop.",
		        drop, arms);
	case GATE_INCOMPLETE:
		return str_copy(
		        "No decision: NEW is incomplete. Finish it with 'pilab run --out DIR', and compare again.");
	case GATE_NO_MATCH:
		return str_copy(
		        "Nothing matches: no task has a PASS or FAIL for the same model and condition in both BASE and NEW.");
	default:
		return str_format(gate->strict ? "The gate holds: the results rule out %s."
		                               : "The gate holds: the results do not show %s.",
		                  drop);
	}
}

static void add_arms(const struct gate *gate, struct sheet *sheet)
{
	sheet_table(sheet, "Model");
	for (const char *const *title = WORDS("Tasks", "BASE", "NEW", "Change, in points", "Gate"); *title; title++)
		sheet_figure_column(sheet, "%s", *title);
	for (const struct gate_arm *arm = gate->arms; arm < gate->arms + gate->arm_count; arm++) {
		const struct comparison *comparison = &arm->comparison;

		sheet_entry(sheet, TONE_PLAIN, "%s%s", comparison->other->name,
		            is_scripted(comparison) ? " (scripted)" : "");
		sheet_entry(sheet, TONE_PLAIN, "%zu", comparison->tasks);
		sheet_entry_owned(sheet, TONE_PLAIN, say_percent(comparison->base_rate));
		sheet_entry_owned(sheet, TONE_STRONG, say_percent(comparison->other_rate));
		sheet_entry_owned(sheet, conclusion_tone(comparison->conclusion),
		                  say_difference(comparison->difference));
		if (comparison->tasks || arm->outcome != GATE_HOLDS)
			sheet_entry(sheet, arm->outcome == GATE_HOLDS ? TONE_GOOD : TONE_BAD, "%s",
			            outcome_names[arm->outcome]);
		else
			sheet_entry(sheet, TONE_QUIET, "-");
	}
	sheet_paragraph(sheet, TONE_QUIET, "Rates are about the tasks that both sides have. Intervals are 95%%.");
	for (const struct gate_arm *arm = gate->arms; arm < gate->arms + gate->arm_count; arm++) {
		AUTO_STR char *finding = say_comparison(&arm->comparison, "NEW", "BASE");

		sheet_paragraph(sheet, conclusion_tone(arm->comparison.conclusion), "%s: %s",
		                arm->comparison.other->name, finding);
	}
}

static void add_setbacks(const struct gate *gate, struct sheet *sheet)
{
	sheet_heading(sheet, "Tasks that got worse");
	sheet_table(sheet, "Task");
	sheet_text_column(sheet, "Model");
	sheet_figure_column(sheet, "BASE");
	sheet_figure_column(sheet, "NEW");
	for (size_t i = 0; i < gate->setback_count && i < MOST_SETBACKS; i++) {
		const struct setback *setback = &gate->setbacks[i];

		sheet_entry(sheet, TONE_PLAIN, "%s", report_task(gate->new, setback->after->task));
		sheet_entry(sheet, TONE_PLAIN, "%s", setback->arm->name);
		sheet_entry_owned(sheet, TONE_PLAIN, say_counts(&setback->before->counts));
		sheet_entry_owned(sheet, TONE_BAD, say_counts(&setback->after->counts));
	}
	if (gate->setback_count > MOST_SETBACKS)
		sheet_paragraph(sheet, TONE_QUIET, "And %zu more; --format json has all.",
		                gate->setback_count - MOST_SETBACKS);
	sheet_paragraph(sheet, TONE_QUIET, "A single task's drop may be chance: look at its trials first.");
}

static void add_unmatched(const struct unmatched *only, const char *side, struct sheet *sheet)
{
	AUTO_STRV struct strv names = { 0 };

	for (size_t i = 0; i < only->arm_count; i++)
		strv_format(&names, "%s / %s", only->arms[i]->model, only->arms[i]->condition);

	AUTO_STR char *arms = strv_summary(&names, MOST_NAMES);
	AUTO_STR char *tasks = strv_summary(&only->tasks.list, MOST_NAMES);

	if (*arms)
		sheet_paragraph(sheet, TONE_WARNING, "Arms only in %s, not compared: %s.", side, arms);
	if (*tasks)
		sheet_paragraph(sheet, TONE_WARNING, "Tasks only in %s, not compared: %s.", side, tasks);
}

static void build_sheet(const struct gate *gate, struct sheet *sheet)
{
	AUTO_STR char *title = overview_title(gate->new);
	AUTO_STR char *sentence = gate_sentence(gate);

	sheet_title(sheet, "%s: NEW against BASE", title);
	if (gate->arm_count)
		add_arms(gate, sheet);
	if (gate->setback_count)
		add_setbacks(gate, sheet);
	add_unmatched(&gate->only_base, "BASE", sheet);
	add_unmatched(&gate->only_new, "NEW", sheet);
	STRV_EACH(warning, &gate->warnings)
		sheet_paragraph(sheet, TONE_WARNING, "Warning: %s", warning);
	sheet_paragraph(sheet, gate->outcome == GATE_HOLDS ? TONE_GOOD : TONE_BAD, "%s", sentence);
}

static void set_unmatched(cJSON *object, const struct unmatched *only)
{
	cJSON *arms = json_set_array(object, "arms");

	for (size_t i = 0; i < only->arm_count; i++)
		arm_name_to_json(json_push(arms, cJSON_CreateObject()), only->arms[i]);
	json_set_strings(object, "tasks", &only->tasks.list);
}

static cJSON *gate_to_json(const struct gate *gate)
{
	AUTO_STR char *sentence = gate_sentence(gate);
	cJSON *json = cJSON_CreateObject();

	json_set_size(json, "format", REPORT_FORMAT);
	json_set_str(json, "outcome", outcome_names[gate->outcome]);
	json_set_str(json, "finding", sentence);
	json_set_num(json, "max_drop", gate->max_drop);
	json_set_bool(json, "strict", gate->strict);

	cJSON *comparisons = json_set_array(json, "comparisons"), *setbacks = json_set_array(json, "worse_tasks");

	for (size_t i = 0; i < gate->arm_count; i++) {
		cJSON *item = json_push(comparisons, comparison_to_json(&gate->arms[i].comparison, "NEW", "BASE"));

		json_set_bool(item, "scripted", is_scripted(&gate->arms[i].comparison));
		json_set_str(item, "outcome", outcome_names[gate->arms[i].outcome]);
	}
	for (size_t i = 0; i < gate->setback_count; i++) {
		const struct setback *setback = &gate->setbacks[i];
		cJSON *item = json_push(setbacks, cJSON_CreateObject());

		json_set_str(item, "task", report_task(gate->new, setback->after->task));
		arm_name_to_json(item, setback->arm);
		counts_to_json(json_set_object(item, "base"), &setback->before->counts);
		counts_to_json(json_set_object(item, "new"), &setback->after->counts);
	}
	set_unmatched(json_set_object(json, "only_in_base"), &gate->only_base);
	set_unmatched(json_set_object(json, "only_in_new"), &gate->only_new);
	json_set_strings(json, "warnings", &gate->warnings);
	return json;
}

void gate_render(const struct gate *gate, const char *format, bool colour, FILE *out)
{
	if (str_equal(format, "json")) {
		AUTO_JSON cJSON *json = gate_to_json(gate);

		write_json_document(json, out);
		return;
	}

	AUTO_SHEET struct sheet sheet = { 0 };

	build_sheet(gate, &sheet);
	if (str_equal(format, "md"))
		sheet_write_markdown(&sheet, out);
	else
		sheet_write_terminal(&sheet, colour, out);
}
