/* The report as one HTML file. */

#include "pilab/report/render.h"

void render_html(const struct report *report, FILE *out)
{
	AUTO_SHEET struct sheet sheet = { 0 };
	AUTO_STR char *text = NULL;
	size_t size = 0;
	FILE *memory = open_memstream(&text, &size);

	if (!memory)
		return;
	overview_build(report, 500, &sheet);
	sheet_write_terminal(&sheet, false, memory);
	fclose(memory);
	fputs("<!doctype html>\n<meta charset=\"utf-8\">\n<title>pilab</title>\n<pre>", out);
	write_markup_text(text, out);
	fputs("</pre>\n", out);
}
