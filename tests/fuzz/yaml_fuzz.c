/* The YAML tree: a text gives a problem or a tree that keeps the promises of its header. */

#include "fuzz.h"
#include "pilab/format/yaml.h"

static void check_node(const struct node *node)
{
	REQUIRE(node->text && node->line && node->column);
	REQUIRE(utf8_valid(node->text, strlen(node->text)));
	for (size_t i = 0; i < node->count; i++) {
		const struct node_entry *entry = &node->entries[i];

		REQUIRE(entry->value && entry->value != node);
		REQUIRE(node->kind == NODE_LIST ? !entry->key : node_get(node, entry->key->text) == entry->value);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	AUTO_BUF struct buf text = { 0 };
	AUTO_PROBLEMS struct problems problems = { 0 };
	AUTO_DOCUMENT struct document document = { 0 };

	if (!fuzz_text(data, size, &text))
		return 0;
	document_parse(&document, buf_str(&text), text.size, "fuzz.yaml", &problems);
	REQUIRE(document.root || problems.count);
	for (size_t i = 0; document.root && i < document.count; i++)
		check_node(document.nodes[i]);
	return 0;
}
