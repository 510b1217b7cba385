// SPDX-License-Identifier: GPL-2.0-or-later
/* Draws the findings and the verdict from a result's entries. */
#include "base/json-input.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/result/group.h"
#include "formats/result/verdict.h"
#include "machine/layer.h"
#include "machine/machine.h"
#include "output/json.h"

static json_t *ids_of(const json_t *entries)
{
	json_t *checks = group_by(entries, KEYS("id")), *ids = allocated(json_array()), *check;
	size_t i;

	json_array_foreach(checks, i, check)
		json_array_append_new(ids, json_text(group_text(check, "id")));
	json_decref(checks);
	return ids;
}

/* Where failures depend on each other, the one that depends on none speaks for all. */
static const json_t *root_of(const json_t *failures)
{
	json_t *entry;
	size_t i;

	json_array_foreach(failures, i, entry)
		if (!json_object_get(entry, "depends_on"))
			return entry;
	return json_array_get(failures, 0);
}

static json_t *new_finding(const json_t *failures)
{
	const json_t *root = root_of(failures);
	struct pmuraw_cpuset cpus = group_cpuset(failures);
	json_t *finding = json_pack("{so so so}", "cause",
				    json_text(json_get_string(root, "cause") ?:
						      json_get_text(root, "detail")),
				    "checks", ids_of(failures), "cpus", json_cpus(&cpus));

	copy_attribution(finding, root);
	if (!json_get_string(finding, "layer"))
		json_put(finding, "layer", json_string(layer_name(LAYER_UNKNOWN)));
	return finding;
}

json_t *failures_by_cause(const json_t *entries, enum outcome outcome)
{
	json_t *failures = with_outcome(entries, outcome), *causes = group_by_cause(failures);
	json_t *needed = allocated(json_object()), *sorted = allocated(json_array()), *item;
	size_t i, basic = 0;

	for (i = 0; json_array_size(causes) > 1 && i < json_array_size(entries); i++)
		json_object_set_nocheck(needed,
					json_get_text(json_array_get(entries, i), "depends_on"),
					json_true());
	json_array_foreach(causes, i, item) {
		if (json_object_get(needed, json_get_text(root_of(item), "id")))
			json_array_insert(sorted, basic++, item);
		else
			json_array_append(sorted, item);
	}
	json_decref(needed);
	json_decref(causes);
	json_decref(failures);
	return sorted;
}

/* A PMU that could not be tested is a finding too, where the layer that withholds it is known. */
static void add_unreachable(json_t *findings, const json_t *entries)
{
	json_t *skips = allocated(json_array()), *groups, *item;
	size_t i;

	json_array_foreach(entries, i, item)
		if (json_get_string(item, "layer") &&
		    !strcmp(json_get_text(item, "result"), "skip"))
			json_array_append(skips, item);
	groups = group_by(skips, KEYS("layer", "detail"));
	json_array_foreach(groups, i, item)
		json_array_append_new(findings, new_finding(item));
	json_decref(groups);
	json_decref(skips);
}

static json_t *new_findings(const json_t *entries)
{
	json_t *causes = failures_by_cause(entries, OUTCOME_FAIL),
	       *findings = allocated(json_array()), *cause;
	size_t i;

	add_unreachable(findings, entries);
	json_array_foreach(causes, i, cause)
		json_array_append_new(findings, new_finding(cause));
	json_decref(causes);
	return findings;
}

static json_t *new_verdict(const json_t *entries, const json_t *findings)
{
	json_t *ran = allocated(json_array()), *entry, *verdict;
	enum outcome worst = worst_outcome(entries);
	size_t i;

	json_array_foreach(entries, i, entry)
		if (!is_skip(entry_outcome(entry)))
			json_array_append(ran, entry);
	verdict = json_pack("{so so sI sI}", "sound",
			    is_skip(worst) ? json_null() : json_boolean(worst != OUTCOME_FAIL),
			    "layer",
			    json_text(json_get_string(json_array_get(findings, 0), "layer")),
			    "tested", (json_int_t)count_checks(ran), "selected",
			    (json_int_t)count_checks(entries));
	json_decref(ran);
	return allocated(verdict);
}

void add_verdict(json_t *result, const json_t *entries)
{
	json_t *findings = new_findings(entries);

	json_put(result, "verdict", new_verdict(entries, findings));
	json_put(result, "findings", findings);
}

/* " Layer at fault: firmware.", or nothing without a finding. */
static void print_layers(FILE *out, const json_t *findings)
{
	json_t *layers = group_by(findings, KEYS("layer")), *layer;
	size_t i;

	json_array_foreach(layers, i, layer) {
		if (!i)
			fprintf(out, " Layer%s at fault:", plural(json_array_size(layers)));
		fprintf(out, " %s%s", group_text(layer, "layer"),
			i + 1 < json_array_size(layers) ? "," : ".");
	}
	json_decref(layers);
}

char *verdict_line(const json_t *result)
{
	json_t *known = with_outcome(json_object_get(result, "checks"), OUTCOME_KNOWN);
	json_t *verdict = json_object_get(result, "verdict");
	size_t nr_known = count_checks(known), size;
	char *line = NULL;
	FILE *out = allocated(open_memstream(&line, &size));

	if (json_is_false(json_object_get(verdict, "sound")))
		fputs("Not sound.", out);
	else if (!json_is_true(json_object_get(verdict, "sound")))
		fputs("No verdict, since checks that it needs did not run.", out);
	else if (nr_known)
		fprintf(out, "Sound as far as tested, apart from %zu known failure%s.", nr_known,
			plural(nr_known));
	else
		fputs("Sound as far as tested.", out);
	print_layers(out, json_object_get(result, "findings"));
	fprintf(out, " Checks that ran: %lld of %lld.",
		json_integer_value(json_object_get(verdict, "tested")),
		json_integer_value(json_object_get(verdict, "selected")));
	fclose(out);
	json_decref(known);
	return allocated(line);
}

char *finding_line(const json_t *finding)
{
	const char *cpus = json_get_text(finding, "cpus");

	return format("%s, on %s %s: %s", json_get_text(finding, "layer"), cpu_noun(cpus), cpus,
		      json_get_text(finding, "cause"));
}
