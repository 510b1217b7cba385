// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts a result's provenance, evidence and summary into words, the same for every format. */
#include "base/json-input.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/result/describe.h"
#include "formats/result/group.h"
#include "formats/result/outcome.h"
#include "machine/platform.h"
#include "machine/provenance.h"
#include "output/json.h"

/* Appends @text, unless it is empty, to the text under @label. */
static void add_fact(json_t *facts, const char *label, const char *separator, const char *text)
{
	const char *earlier = json_get_text(facts, label);
	char *whole;

	if (!*text)
		return;
	whole = format("%s%s%s", earlier, *earlier ? separator : "", text);
	json_put(facts, label, json_text(whole));
	free(whole);
}

static void add_owned_fact(json_t *facts, const char *label, const char *separator, char *text)
{
	add_fact(facts, label, separator, text);
	free(text);
}

static void add_core_types(json_t *facts, const json_t *types)
{
	json_t *type;
	size_t i;

	json_array_foreach(types, i, type) {
		const char *cpus = json_get_text(type, "cpus");
		char *label = format("%s %s", cpu_noun(cpus), cpus);

		add_fact(facts, label, "", json_get_text(type, "description"));
		if (*json_get_text(type, "identity"))
			add_owned_fact(facts, label, ", ",
				       format("ID %s", json_get_text(type, "identity")));
		if (*json_get_text(type, "mode"))
			add_owned_fact(facts, label, ", ",
				       format("%s mode", json_get_text(type, "mode")));
		free(label);
	}
}

static void add_module(json_t *facts, const json_t *module)
{
	add_fact(facts, "Module", "", json_get_text(module, "unavailable"));
	add_fact(facts, "Module", ", ", json_get_text(module, "version"));
	if (*json_get_text(module, "build"))
		add_owned_fact(facts, "Module", ", ",
			       format("build %s", json_get_text(module, "build")));
	if (json_is_true(json_object_get(module, "traced")))
		add_fact(facts, "Module", ", ", "logging each register access");
}

static void add_run(json_t *facts, const json_t *result)
{
	json_t *seed = json_object_get(result, "seed"), *soak = json_object_get(result, "soak");
	json_int_t rounds = json_integer_value(json_object_get(soak, "rounds"));
	json_int_t repeat = json_integer_value(json_object_get(result, "repeat"));
	double elapsed = json_number_value(json_object_get(result, "elapsed_ns"));

	if (*json_get_text(result, "backend"))
		add_owned_fact(facts, "Run", ", ",
			       format("%s back end", json_get_text(result, "backend")));
	if (json_is_integer(seed))
		add_owned_fact(facts, "Run", ", ", format("seed %llu", json_integer_value(seed)));
	else if (json_is_string(seed))
		add_owned_fact(facts, "Run", ", ", format("seed %s", json_string_value(seed)));
	if (json_is_true(json_object_get(result, "quick")))
		add_fact(facts, "Run", ", ", "quick");
	if (repeat > 1)
		add_owned_fact(facts, "Run", ", ", format("%lld repeats", repeat));
	if (soak)
		add_owned_fact(facts, "Run", ", ",
			       format("a soak of %g s in %lld whole round%s",
				      json_number_value(json_object_get(soak, "duration_ns")) / 1e9,
				      rounds, plural((uint64_t)rounds)));
	if (elapsed > 0)
		add_owned_fact(facts, "Run", ", ", format("%.1f s", elapsed / 1e9));
}

static void add_labels(json_t *facts, json_t *labels)
{
	const char *key;
	json_t *value;

	json_object_foreach(labels, key, value)
		add_owned_fact(facts, "Labels", ", ",
			       format("%s=%s", key, json_string_value(value) ?: ""));
}

json_t *provenance_facts(const json_t *result)
{
	json_t *facts = allocated(json_object()), *from = json_object_get(result, "provenance");
	json_t *firmware = json_object_get(from, "firmware"),
	       *kernel = json_object_get(from, "kernel");

	add_fact(facts, "Date", "", json_get_text(result, "date"));
	add_labels(facts, json_object_get(result, "labels"));
	add_core_types(facts, json_object_get(from, "core_types"));
	add_fact(facts, "Board", ", ", json_get_text(firmware, "model"));
	add_fact(facts, "Board", ", ", json_get_text(firmware, "product"));
	add_fact(facts, "Firmware", " ", json_get_text(firmware, "vendor"));
	add_fact(facts, "Firmware", " ", json_get_text(firmware, "version"));
	if (json_object_get(result, "platform"))
		add_owned_fact(facts, "Hypervisor", "",
			       describe_platform(json_object_get(result, "platform")));
	add_fact(facts, "Kernel", " ", json_get_text(kernel, "release"));
	add_fact(facts, "Kernel", " ", json_get_text(kernel, "version"));
	add_fact(facts, "Booted with", "", json_get_text(kernel, "command_line"));
	add_module(facts, json_object_get(from, "module"));
	add_fact(facts, "pmuraw", "", json_get_text(from, "pmuraw"));
	add_run(facts, result);
	add_fact(facts, "Stopped", "", json_get_text(json_object_get(result, "stopped"), "detail"));
	return facts;
}

static void add_attribution_facts(json_t *facts, const json_t *entry)
{
	add_fact(facts, "layer", "", json_get_text(entry, "layer"));
	add_fact(facts, "layer", ", because ", json_get_text(entry, "evidence"));
	add_fact(facts, "look at", "", json_get_text(entry, "control"));
	add_fact(facts, "ask", "", json_get_text(entry, "ask"));
}

static void add_rate(json_t *facts, const json_t *counts, const char *key, const char *what)
{
	json_int_t failures = json_integer_value(json_object_get(counts, "failures"));
	json_int_t of = json_integer_value(json_object_get(counts, key));

	if (failures > 0 && failures < of)
		add_owned_fact(facts, "rate", "; ",
			       format("%lld of %lld %s (%.3g%%)", failures, of, what,
				      100 * (double)failures / (double)of));
}

static void add_rate_facts(json_t *facts, const json_t *entry)
{
	json_t *seeds = json_object_get(entry, "failing_seeds"), *seed;
	json_int_t failures = json_integer_value(json_object_get(entry, "failures"));
	size_t i;

	add_rate(facts, entry, "runs", "runs");
	add_rate(facts, json_object_get(entry, "reproducer_rate"), "tries",
		 "tries of its sequence");
	if (failures >= json_integer_value(json_object_get(entry, "runs")))
		return;
	json_array_foreach(seeds, i, seed)
		add_owned_fact(facts, "seeds", ", ", format("%lld", json_integer_value(seed)));
	if (failures > (json_int_t)json_array_size(seeds))
		add_fact(facts, "seeds", " ", "and later ones");
}

json_t *evidence_facts(const json_t *entry)
{
	json_t *facts = allocated(json_object()), *waiver = json_object_get(entry, "waiver"),
	       *value;
	const char *name;

	add_fact(facts, "expected", "", json_get_text(entry, "expected"));
	add_fact(facts, "observed", "", json_get_text(entry, "observed"));
	json_object_foreach(json_object_get(entry, "registers"), name, value) {
		if (json_is_string(value))
			add_owned_fact(facts, "registers", " ",
				       format("%s=%s", name, json_string_value(value)));
	}
	add_rate_facts(facts, entry);
	add_attribution_facts(facts, entry);
	add_fact(facts, "reproduce", "", json_get_text(entry, "reproduce"));
	add_fact(facts, "raw data", "", json_get_text(entry, "artifact"));
	add_fact(facts, "waiver", "", json_get_text(waiver, "source"));
	add_fact(facts, "waiver", ": ", json_get_text(waiver, "reason"));
	return facts;
}

char *untested_line(const json_t *item)
{
	const char *cpus = json_get_text(item, "cpus");

	return format("%s %s: %s (%s)", cpu_noun(cpus), cpus, json_get_text(item, "what"),
		      json_get_text(item, "why"));
}

char *unused_waiver_line(const json_t *item)
{
	return format("%s: %s (%s)", json_get_text(item, "source"), json_get_text(item, "pattern"),
		      json_get_text(item, "reason"));
}

void for_each_remark(FILE *out, const json_t *result, remark_printer *print)
{
	static const struct {
		const char *key, *label;
		char *(*describe)(const json_t *item);
	} lists[] = {
		{ "untested", "Not tested", untested_line },
		{ "unused_waivers", "Waiver that covers no failure", unused_waiver_line },
	};
	json_t *item;
	size_t n;

	for (size_t i = 0; i < ARRAY_SIZE(lists); i++) {
		json_array_foreach(json_object_get(result, lists[i].key), n, item) {
			char *text = lists[i].describe(item);

			print(out, lists[i].label, text);
			free(text);
		}
	}
}

char *summary_line(const json_t *result)
{
	json_t *entries = json_object_get(result, "checks");
	struct pmuraw_cpuset cpus = group_cpuset(entries);
	struct outcome_counts counts = count_outcomes(entries);
	size_t checks = count_checks(entries), required_skips = counts.of[OUTCOME_REQUIRED_SKIP];
	char *required = required_skips ? format(" (%zu of them required)", required_skips) : NULL,
	     *line;
	size_t nr_cpus = 0;

	pmuraw_for_each_cpu(cpu, &cpus)
		nr_cpus++;
	line = format(
		"%zu check%s on %zu CPU%s: %zu passed, %zu failed, %zu known, %zu skipped%s.%s",
		checks, plural(checks), nr_cpus, plural(nr_cpus), counts.of[OUTCOME_PASS],
		counts.of[OUTCOME_FAIL], counts.of[OUTCOME_KNOWN],
		counts.of[OUTCOME_SKIP] + required_skips, required ? required : "",
		anything_ran(entries) ?
			"" :
			" No check ran, so this result says nothing about the PMU.");
	free(required);
	return line;
}

const char *simulation_warning(const json_t *result)
{
	json_t *module = json_object_get(json_object_get(result, "provenance"), "module");

	if (!json_is_true(json_object_get(result, "simulated")) &&
	    !json_is_true(json_object_get(module, "simulated")))
		return NULL;
	return SIMULATION_WARNING;
}
