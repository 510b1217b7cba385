// SPDX-License-Identifier: GPL-2.0-or-later
/* validate's result as one page, which runs no script and fetches nothing. */
#include "base/json-input.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "formats/result/describe.h"
#include "formats/result/grid.h"
#include "formats/result/group.h"
#include "formats/result/outcome.h"
#include "formats/result/outliers.h"
#include "formats/result/page.h"
#include "formats/result/plot.h"
#include "formats/result/points.h"
#include "formats/result/render.h"
#include "formats/result/verdict.h"
#include "output/json.h"
#include "output/markup.h"

/* A failure shows this many groups of CPUs with identical evidence; the JSON has them all. */
#define MAX_VARIANTS 16

static void print_facts(FILE *out, json_t *facts, bool as_code)
{
	const char *label;
	json_t *text;

	fputs("<dl>", out);
	json_object_foreach(facts, label, text) {
		if (as_code)
			print_markup(out, "<dt>%s</dt><dd><code class=\"%s\">%s</code></dd>\n",
				     label, label, json_string_value(text));
		else
			print_markup(out, "<dt>%s</dt><dd>%s</dd>\n", label,
				     json_string_value(text));
	}
	fputs("</dl>\n", out);
	json_decref(facts);
}

static void print_variants(FILE *out, const json_t *entries)
{
	json_t *variants = group_identical(entries), *rest = ungroup(variants, MAX_VARIANTS);
	size_t count = json_array_size(variants);
	char *cpus;

	for (size_t i = 0; i < count && i < MAX_VARIANTS; i++) {
		json_t *variant = json_array_get(variants, i);

		if (i == 1)
			fprintf(out,
				"<details><summary>%zu more result%s, on other CPUs</summary>\n",
				count - 1, plural(count - 1));
		cpus = group_cpus(variant);
		print_markup(out, "<p>%s: %s</p>\n", cpus, group_text(variant, "detail"));
		print_facts(out, evidence_facts(json_array_get(variant, 0)), true);
		free(cpus);
	}
	cpus = group_cpus(rest);
	if (json_array_size(rest))
		print_markup(
			out,
			"<p>%s: the same outcome with other values, which the JSON result has.</p>\n",
			cpus);
	if (count > 1)
		fputs("</details>\n", out);
	free(cpus);
	json_decref(rest);
	json_decref(variants);
}

static void print_cause(FILE *out, const json_t *entries, json_t *anchors)
{
	json_t *checks = group_by(entries, KEYS("id")), *check;
	size_t i;

	fprintf(out, "<article class=\"%s\">", outcome_name(worst_outcome(entries)));
	if (*group_text(entries, "cause"))
		print_markup(out, "<h3>Cause: %s</h3>\n", group_text(entries, "cause"));
	json_array_foreach(checks, i, check) {
		const char *id = group_text(check, "id");
		char *cpus = group_cpus(check);

		if (json_object_get(anchors, id))
			fputs("<section>", out);
		else
			print_markup(out, "<section id=\"check-%s\">", id);
		json_put(anchors, id, json_true());
		print_markup(out,
			     "<p><b>%s</b> <span class=\"soft\">on %s</span></p>\n"
			     "<p class=\"soft\">Claim: %s. Rule: %s.</p>\n",
			     id, cpus, group_text(check, "claim"), group_text(check, "rule"));
		print_variants(out, check);
		fputs("</section>\n", out);
		free(cpus);
	}
	fputs("</article>\n", out);
	json_decref(checks);
}

static void print_findings(FILE *out, const json_t *entries)
{
	static const char *const headings[NR_OUTCOMES] = {
		[OUTCOME_KNOWN] = "Known failures",
		[OUTCOME_REQUIRED_SKIP] = "Required, but skipped",
		[OUTCOME_FAIL] = "Failures",
	};
	json_t *anchors = allocated(json_object()), *cause;
	size_t i;

	for (enum outcome outcome = OUTCOME_FAIL; outcome > OUTCOME_PASS; outcome--) {
		json_t *causes = failures_by_cause(entries, outcome);

		if (json_array_size(causes))
			fprintf(out, "<h2 id=\"%s\">%s</h2>\n", outcome_name(outcome),
				headings[outcome]);
		json_array_foreach(causes, i, cause)
			print_cause(out, cause, anchors);
		json_decref(causes);
	}
	json_decref(anchors);
}

static void print_skipped_row(FILE *out, const json_t *reason)
{
	json_t *checks = group_by(reason, KEYS("id")), *check;
	char *cpus = group_cpus(reason);
	size_t i;

	print_markup(out, "<tr><td>%s</td><td>", cpus);
	json_array_foreach(checks, i, check)
		print_markup(out, "%s<code>%s</code>", i ? ", " : "", group_text(check, "id"));
	print_markup(out, "</td><td>%s</td></tr>\n", group_text(reason, "detail"));
	free(cpus);
	json_decref(checks);
}

static void print_untested(FILE *out, const json_t *result)
{
	json_t *skips = with_outcome(json_object_get(result, "checks"), OUTCOME_SKIP), *item;
	json_t *reasons = group_by(skips, KEYS("detail"));
	json_t *untested = json_object_get(result, "untested");
	size_t i;

	fputs("<h2 id=\"untested\">Not tested</h2>\n", out);
	if (json_array_size(untested) + json_array_size(reasons))
		fputs("<table class=\"list\"><tr><th>Where</th><th style=\"width:50%\">What</th>"
		      "<th>Why</th></tr>\n",
		      out);
	json_array_foreach(untested, i, item)
		print_markup(out, "<tr><td>%s %s</td><td>Advertised: %s</td><td>%s</td></tr>\n",
			     cpu_noun(json_get_text(item, "cpus")), json_get_text(item, "cpus"),
			     json_get_text(item, "what"), json_get_text(item, "why"));
	json_array_foreach(reasons, i, item)
		print_skipped_row(out, item);
	if (json_array_size(untested) + json_array_size(reasons))
		fputs("</table>\n", out);
	else
		fputs("<p>None of the selected checks was skipped, except as listed above.</p>\n",
		      out);
	json_decref(reasons);
	json_decref(skips);
}

static void print_unused_waivers(FILE *out, const json_t *waivers)
{
	json_t *waiver;
	size_t i;

	if (!json_array_size(waivers))
		return;
	fputs("<h2>Waivers that cover no failure</h2>\n"
	      "<table class=\"list\"><tr><th>Where</th><th>Checks</th><th>Reason</th></tr>\n",
	      out);
	json_array_foreach(waivers, i, waiver)
		print_markup(out, "<tr><td>%s</td><td>%s</td><td>%s</td></tr>\n",
			     json_get_text(waiver, "source"), json_get_text(waiver, "pattern"),
			     json_get_text(waiver, "reason"));
	fputs("</table>\n", out);
}

static void print_odd_cores(FILE *out, json_t *result)
{
	json_t *outliers = find_outliers(result, DEFAULT_DRIFT_PERCENT);

	if (json_array_size(outliers)) {
		fputs("<h2 id=\"outliers\">Cores that differ from their like</h2>\n", out);
		print_outliers(out, outliers);
	}
	json_decref(outliers);
}

static void print_quantity(FILE *out, struct points quantity)
{
	struct measurement total = { 0 };
	char *range, *allowed;

	for (size_t i = 0; i < quantity.count; i++)
		measurement_add(&total, &quantity.items[i].measurement);
	range = bounds_text(total.min, total.max);
	allowed = bounds_text(total.lower_bound, total.upper_bound);
	print_markup(out, "<tr><td><code>%s</code></td><td>%s</td><td>%s</td><td>%s</td></tr>\n",
		     quantity.items->id, quantity.items->name, range, allowed);
	free(allowed);
	free(range);
}

static void print_measurements(FILE *out, json_t *result)
{
	struct points all = list_points(&result, 1), rest = all;
	bool any = false;

	while (rest.count) {
		struct points quantity = next_quantity(&rest);

		if (!*quantity.items->name)
			continue;
		if (!any)
			fputs("<h2 id=\"measured\">Measurements</h2>\n<table class=\"list\"><tr>"
			      "<th>Check</th><th>What</th><th>Over all runs and CPUs</th>"
			      "<th>Allowed, on average</th></tr>\n",
			      out);
		any = true;
		print_quantity(out, quantity);
	}
	if (any)
		fputs("</table>\n", out);
	free(all.items);
}

static char *headline(const json_t *entries, enum outcome outcome)
{
	json_t *worst = with_outcome(entries, outcome);
	size_t count = count_checks(worst);

	json_decref(worst);
	if (!anything_ran(entries))
		return format("nothing ran");
	if (outcome == OUTCOME_FAIL)
		return format("%zu check%s failed", count, plural(count));
	if (outcome == OUTCOME_REQUIRED_SKIP)
		return format("%zu required check%s did not run", count, plural(count));
	if (outcome == OUTCOME_KNOWN)
		return format("%zu known failure%s, and no new one", count, plural(count));
	return format("every check that ran passed");
}

static void print_verdict(FILE *out, const json_t *result)
{
	char *line = verdict_line(result);
	json_t *finding;
	size_t i;

	print_markup(out, "<p><b>%s</b></p>\n<ul>", line);
	free(line);
	json_array_foreach(json_object_get(result, "findings"), i, finding) {
		line = finding_line(finding);
		print_markup(out, "<li>%s</li>\n", line);
		free(line);
	}
	fputs("</ul>\n", out);
}

static void print_top(FILE *out, const json_t *result)
{
	json_t *entries = json_object_get(result, "checks");
	enum outcome outcome = anything_ran(entries) ? worst_outcome(entries) :
						       OUTCOME_REQUIRED_SKIP;
	char *title = headline(entries, outcome), *summary = summary_line(result);

	begin_page(out, "PMU validation", title, outcome_name(outcome), simulation_warning(result),
		   "");
	print_verdict(out, result);
	print_markup(out, "<p>%s</p>\n", summary);
	if (simulation_warning(result))
		print_markup(out, "<p class=\"warning\">%s</p>\n", simulation_warning(result));

	fputs("<nav>", out);
	if (outcome > OUTCOME_PASS && count_outcomes(entries).of[outcome])
		fprintf(out, "<a href=\"#%s\">Findings</a> ", outcome_name(outcome));
	if (has_plots(entries))
		fputs("<a href=\"#plots\">Plots</a> ", out);
	fputs("<a href=\"#grid\">Checks by core</a> <a href=\"#untested\">Not tested</a></nav>"
	      "</header>\n",
	      out);
	free(summary);
	free(title);
}

void render_html(FILE *out, json_t *result)
{
	json_t *entries = json_object_get(result, "checks");

	print_top(out, result);
	print_facts(out, provenance_facts(result), false);
	print_overview(out, entries);
	print_findings(out, entries);
	print_unused_waivers(out, json_object_get(result, "unused_waivers"));
	print_odd_cores(out, result);
	print_plots(out, entries);
	print_grid(out, entries);
	print_measurements(out, result);
	print_untested(out, result);
	fputs("</body></html>\n", out);
}
