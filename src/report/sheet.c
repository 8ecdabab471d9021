#include "pilab/report/sheet.h"

#include <stdint.h>
#include <stdlib.h>

#include "pilab/base/str.h"
#include "pilab/base/utf8.h"

static void add_block(struct sheet *sheet, enum block_kind kind)
{
	sheet->blocks = mem_grow(sheet->blocks, sheet->count, sizeof(*sheet->blocks));
	sheet->blocks[sheet->count++].kind = kind;
}

static struct entry *add_entry(struct sheet *sheet, enum tone tone, const char *text)
{
	struct block *block = &sheet->blocks[sheet->count - 1];

	block->entries = mem_grow(block->entries, block->count, sizeof(*block->entries));
	block->entries[block->count] = (struct entry){ .text = utf8_line(text, SIZE_MAX), .tone = tone };
	return &block->entries[block->count++];
}

static PRINTF(3, 0) struct entry *add_formatted(struct sheet *sheet, enum tone tone, const char *fmt, va_list args)
{
	AUTO_STR char *text = str_vformat(fmt, args);

	return add_entry(sheet, tone, text);
}

void sheet_title(struct sheet *sheet, const char *fmt, ...)
{
	va_list args;

	add_block(sheet, BLOCK_TITLE);
	va_start(args, fmt);
	add_formatted(sheet, TONE_STRONG, fmt, args);
	va_end(args);
}

void sheet_heading(struct sheet *sheet, const char *fmt, ...)
{
	va_list args;

	add_block(sheet, BLOCK_HEADING);
	va_start(args, fmt);
	add_formatted(sheet, TONE_STRONG, fmt, args);
	va_end(args);
}

void sheet_paragraph(struct sheet *sheet, enum tone tone, const char *fmt, ...)
{
	va_list args;

	add_block(sheet, BLOCK_PARAGRAPH);
	va_start(args, fmt);
	add_formatted(sheet, tone, fmt, args);
	va_end(args);
}

void sheet_table(struct sheet *sheet, const char *title)
{
	add_block(sheet, BLOCK_TABLE);
	sheet_text_column(sheet, title);
}

void sheet_grid(struct sheet *sheet, const char *title)
{
	sheet_table(sheet, title);
	sheet->blocks[sheet->count - 1].is_grid = true;
}

void sheet_text_column(struct sheet *sheet, const char *title)
{
	add_entry(sheet, TONE_QUIET, title);
	sheet->blocks[sheet->count - 1].columns++;
}

void sheet_figure_column(struct sheet *sheet, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	add_formatted(sheet, TONE_QUIET, fmt, args)->is_figure = true;
	va_end(args);
	sheet->blocks[sheet->count - 1].columns++;
}

void sheet_entry(struct sheet *sheet, enum tone tone, const char *fmt, ...)
{
	va_list args;

	va_start(args, fmt);
	add_formatted(sheet, tone, fmt, args);
	va_end(args);
}

void sheet_entry_owned(struct sheet *sheet, enum tone tone, char *owned)
{
	add_entry(sheet, tone, owned);
	free(owned);
}

void sheet_free(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->count; i++) {
		for (size_t j = 0; j < sheet->blocks[i].count; j++)
			free(sheet->blocks[i].entries[j].text);
		free(sheet->blocks[i].entries);
	}
	free(sheet->blocks);
	*sheet = (struct sheet){ 0 };
}
