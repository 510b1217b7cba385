// SPDX-License-Identifier: GPL-2.0-or-later
/* The callers of a row, for -g. */
#include "report/rows.h"

/* Text leaves out smaller branches, as perf does. */
#define LEAST_PERCENT 0.5
#define FIRST_INDENT 10

/* A caller that has all of its callee's share goes right under it. A fork indents. */
static void print_branches(FILE *stream, const struct tree *tree, const struct tree_node *node,
			   uint64_t whole, int indent)
{
	for (size_t i = 0; i < node->nr_children; i++) {
		const struct tree_node *caller = tree_child(tree, node, i);
		double percent = percent_of(caller->period, whole);
		bool forks = caller->period != node->period;
		char *name;

		if (percent < LEAST_PERCENT)
			break;
		name = tree_node_name(caller);
		if (forks)
			fprintf(stream, "%*s<- %s  %.2f%%\n", indent, "", name, percent);
		else
			fprintf(stream, "%*s%s\n", indent, "", name);
		free(name);
		print_branches(stream, tree, caller, whole, indent + (forks ? 3 : 0));
	}
}

void print_callers(FILE *stream, const struct tree *tree, size_t root, uint64_t whole)
{
	print_branches(stream, tree, tree_at(tree, root), whole, FIRST_INDENT);
}

json_t *json_callers(const struct tree *tree, const struct tree_node *node, uint64_t whole)
{
	json_t *callers = json_array();

	for (size_t i = 0; i < node->nr_children; i++) {
		const struct tree_node *caller = tree_child(tree, node, i);

		json_array_append_new(callers,
				      json_pack("{ss ss sf sI so}", "symbol",
						caller->name ?: UNKNOWN_NAME, "dso",
						dso_name(caller->dso), "percent",
						percent_of(caller->period, whole), "samples",
						(json_int_t)caller->samples, "callers",
						json_callers(tree, caller, whole)));
	}
	return callers;
}
