// SPDX-License-Identifier: GPL-2.0-or-later
/* validate's result for a terminal: the verdict, an overview, what went wrong, what did not run, the summary. */
#include <stdarg.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/printable.h"
#include "formats/result/describe.h"
#include "formats/result/group.h"
#include "formats/result/outcome.h"
#include "formats/result/render.h"
#include "formats/result/text.h"
#include "formats/result/verdict.h"

#define PAGE_WIDTH 96

/* Prints exactly one line: control characters in the arguments are escaped. */
static PRINTF_LIKE(2, 3) void print_line(FILE *out, const char *pattern, ...)
{
	va_list arguments;
	char *line;

	va_start(arguments, pattern);
	line = format_list(pattern, arguments);
	va_end(arguments);
	print_text(out, 0, line);
	fputc('\n', out);
	free(line);
}

static void print_outcome(FILE *out, enum outcome outcome)
{
	static const char *const words[] = { "skip", "pass", "known", "SKIP", "FAIL" };
	static const char *const colours[] = { "2", "32", "33", "1;35", "1;31" };

	if (isatty(fileno(out)) && !getenv("NO_COLOR"))
		fprintf(out, "\033[%sm%-6s\033[m", colours[outcome], words[outcome]);
	else
		fprintf(out, "%-6s", words[outcome]);
}

static void print_facts(FILE *out, const char *indent, int width, json_t *facts)
{
	const char *label;
	json_t *text;

	json_object_foreach(facts, label, text)
		print_line(out, "%s%-*s %s", indent, width, label, json_string_value(text));
	json_decref(facts);
}

void print_evidence(FILE *out, const char *indent, const json_t *entries, size_t max_variants)
{
	json_t *variants = group_identical(entries), *rest = ungroup(variants, max_variants);
	char *deeper = format("%s  ", indent), *cpus;

	for (size_t i = 0; i < json_array_size(variants) && i < max_variants; i++) {
		json_t *variant = json_array_get(variants, i);
		const char *detail = group_text(variant, "detail");

		cpus = group_cpus(variant);
		print_line(out, "%s%s: %s", indent, cpus,
			   *detail ? detail : group_text(variant, "result"));
		print_facts(out, deeper, 10, evidence_facts(json_array_get(variant, 0)));
		free(cpus);
	}
	cpus = group_cpus(rest);
	if (json_array_size(rest))
		print_line(
			out,
			"%s%s: the same outcome with other values, which --verbose and --json show",
			indent, cpus);
	free(cpus);
	free(deeper);
	json_decref(rest);
	json_decref(variants);
}

static void print_areas(FILE *out, const json_t *entries)
{
	json_t *areas = group_by_area(entries), *area;
	size_t i;

	json_array_foreach(areas, i, area) {
		struct outcome_counts counts = count_outcomes(area);
		const char *separator = " ";
		char *name = group_area(area);

		print_outcome(out, worst_outcome(area));
		print_text(out, 22, name);
		for (enum outcome outcome = NR_OUTCOMES; outcome--;) {
			if (!counts.of[outcome])
				continue;
			fprintf(out, "%s%zu %s", separator, counts.of[outcome],
				outcome == OUTCOME_REQUIRED_SKIP ? "required" :
								   outcome_name(outcome));
			separator = ", ";
		}
		fputc('\n', out);
		free(name);
	}
	json_decref(areas);
}

static void print_check_lines(FILE *out, const json_t *entries)
{
	json_t *groups = group_by(entries, KEYS("id", "result", "required", "detail")), *group;
	size_t i;

	json_array_foreach(groups, i, group) {
		const char *detail = group_text(group, "detail");
		char *cpus = group_cpus(group);

		print_outcome(out, worst_outcome(group));
		print_line(out, "%-36s %s: %s", group_text(group, "id"), cpus,
			   *detail ? detail : group_text(group, "claim"));
		free(cpus);
	}
	json_decref(groups);
}

static void print_cause(FILE *out, const json_t *entries, bool verbose)
{
	json_t *checks = group_by(entries, KEYS("id")), *check;
	size_t i, count = json_array_size(checks);

	if (*group_text(entries, "cause") && count > 1)
		print_line(out, "%zu checks with one cause: %s", count,
			   group_text(entries, "cause"));
	json_array_foreach(checks, i, check) {
		print_outcome(out, worst_outcome(check));
		print_line(out, "%s: %s", group_text(check, "id"), group_text(check, "claim"));
		if (*group_text(check, "cause") && count == 1)
			print_line(out, "      Cause: %s", group_text(check, "cause"));
		if (*group_text(check, "rule"))
			print_line(out, "      Rule: %s", group_text(check, "rule"));
		print_evidence(out, "      ", check,
			       verbose ? SIZE_MAX :
			       i       ? 1 :
					 DEFAULT_MAX_VARIANTS);
	}
	json_decref(checks);
}

static void print_failures(FILE *out, const json_t *entries, enum outcome outcome, bool verbose)
{
	json_t *causes = failures_by_cause(entries, outcome), *cause;
	size_t i;

	json_array_foreach(causes, i, cause) {
		fputc('\n', out);
		print_cause(out, cause, verbose);
	}
	json_decref(causes);
}

static void print_ids(FILE *out, const json_t *entries, size_t limit)
{
	json_t *checks = group_by(entries, KEYS("id"));
	size_t count = json_array_size(checks), column = 0;

	for (size_t i = 0; i < count && i < limit; i++) {
		const char *id = group_text(json_array_get(checks, i), "id");

		if (!i || column + strlen(id) > PAGE_WIDTH)
			column = (size_t)fprintf(out, i ? "\n   " : "   ");
		fputc(' ', out);
		print_text(out, 0, id);
		column += strlen(id) + 1;
	}
	if (count > limit)
		fprintf(out, " and %zu more", count - limit);
	fputc('\n', out);
	json_decref(checks);
}

static void print_skips(FILE *out, const json_t *entries, enum outcome outcome, size_t limit)
{
	json_t *chosen = with_outcome(entries, outcome),
	       *reasons = group_by(chosen, KEYS("detail"));
	json_t *reason;
	size_t i;

	json_array_foreach(reasons, i, reason) {
		char *cpus = group_cpus(reason);

		if (!i)
			fputs(outcome == OUTCOME_SKIP ? "\nSkipped:\n" :
							"\nRequired, but skipped:\n",
			      out);
		print_line(out, "  %s: %s", cpus, group_text(reason, "detail"));
		print_facts(out, "    ", 10, evidence_facts(json_array_get(reason, 0)));
		print_ids(out, reason, limit);
		free(cpus);
	}
	json_decref(reasons);
	json_decref(chosen);
}

static void print_list(FILE *out, const char *heading, const json_t *items,
		       char *(*describe)(const json_t *item))
{
	json_t *item;
	size_t i;

	json_array_foreach(items, i, item) {
		char *line = describe(item);

		if (!i)
			fprintf(out, "\n%s:\n", heading);
		print_line(out, "  %s", line);
		free(line);
	}
}

static void print_verdict(FILE *out, const json_t *result)
{
	char *line = verdict_line(result);
	json_t *finding;
	size_t i;

	print_line(out, "%s%s", simulation_warning(result) ? "Simulated. " : "", line);
	free(line);
	json_array_foreach(json_object_get(result, "findings"), i, finding) {
		line = finding_line(finding);
		print_line(out, "  %s", line);
		free(line);
	}
	fputc('\n', out);
}

void render_text(FILE *out, json_t *result, bool verbose)
{
	json_t *entries = json_object_get(result, "checks");
	char *summary = summary_line(result);

	print_verdict(out, result);
	print_facts(out, "", 12, provenance_facts(result));
	fputc('\n', out);
	if (verbose)
		print_check_lines(out, entries);
	else
		print_areas(out, entries);

	if (!verbose)
		print_skips(out, entries, OUTCOME_SKIP, 4);
	print_skips(out, entries, OUTCOME_REQUIRED_SKIP, SIZE_MAX);
	print_failures(out, entries, OUTCOME_KNOWN, verbose);
	print_failures(out, entries, OUTCOME_FAIL, verbose);
	print_list(out, "Advertised, but not tested", json_object_get(result, "untested"),
		   untested_line);
	print_list(out, "Waivers that cover no failure", json_object_get(result, "unused_waivers"),
		   unused_waiver_line);

	fputc('\n', out);
	if (simulation_warning(result))
		print_line(out, "%s", simulation_warning(result));
	print_line(out, "%s", summary);
	free(summary);
}
