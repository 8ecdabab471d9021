#ifndef PILAB_REPORT_SHEET_H
#define PILAB_REPORT_SHEET_H

/* Headings, paragraphs and tables of plain text, for any format. Each writer escapes what it must. */

#include <stdio.h>

#include "pilab/base/strv.h"

#define SHEET_WIDTH 80
#define AUTO_SHEET AUTO(sheet_free)

enum tone {
	TONE_PLAIN,
	TONE_QUIET,
	TONE_STRONG,
	TONE_GOOD,
	TONE_BAD,
	TONE_WARNING,
};

enum block_kind {
	BLOCK_TITLE,
	BLOCK_HEADING,
	BLOCK_PARAGRAPH,
	BLOCK_TABLE,
};

struct entry {
	char *text; /* one printable line */
	enum tone tone;
	bool is_figure; /* of a column's title: the column is set flush right, and never wrapped */
};

/* A table's entries are its titles, then its rows. Any other block has one entry. */
struct block {
	enum block_kind kind;
	struct entry *entries;
	size_t count, columns;
	bool is_grid; /* its columns are all of a kind, so letters may stand for their titles */
};

/* Start from { 0 }. */
struct sheet {
	struct block *blocks;
	size_t count;
};

PRINTF(2, 3) void sheet_title(struct sheet *sheet, const char *fmt, ...);
PRINTF(2, 3) void sheet_heading(struct sheet *sheet, const char *fmt, ...);
PRINTF(3, 4) void sheet_paragraph(struct sheet *sheet, enum tone tone, const char *fmt, ...);
/* Starts a table with its first column, which names the rows. Add the other columns, then the entries row by row. */
void sheet_table(struct sheet *sheet, const char *title);
void sheet_grid(struct sheet *sheet, const char *title);
void sheet_text_column(struct sheet *sheet, const char *title);
PRINTF(2, 3) void sheet_figure_column(struct sheet *sheet, const char *fmt, ...);
PRINTF(3, 4) void sheet_entry(struct sheet *sheet, enum tone tone, const char *fmt, ...);
/* As sheet_entry, and frees `owned`. */
void sheet_entry_owned(struct sheet *sheet, enum tone tone, char *owned);
void sheet_free(struct sheet *sheet);

/* No line is wider than SHEET_WIDTH. */
void sheet_write_terminal(const struct sheet *sheet, bool colour, FILE *out);
void sheet_write_html(const struct sheet *sheet, FILE *out);
void sheet_write_markdown(const struct sheet *sheet, FILE *out);

#endif
