// SPDX-License-Identifier: GPL-2.0-or-later
/* stat's metrics, on one CPU, where user space runs exactly one instruction a cycle. */
#include "guest/common/metrics.h"

void write_metrics(const char *format, ...)
{
	FILE *file = fopen(METRICS_FILE, "we");
	va_list arguments;
	char *text;

	va_start(arguments, format);
	assert_true(vasprintf(&text, format, arguments) > 0);
	va_end(arguments);
	assert_non_null(file);
	for (const char *letter = text; *letter; letter++)
		fputc(*letter == '\'' ? '"' : *letter, file);
	assert_int_equal(fclose(file), 0);
	free(text);
}

void assert_metric(json_t *result, size_t index, const char *state, double least, double most)
{
	json_t *metric = json_array_get(at(result, "metrics"), index);
	double value = json_number_value(at(metric, "value"));

	assert_string_equal(string_at(metric, "state"), state);
	assert_true(json_is_number(at(metric, "value")));
	if (value < least || value > most)
		fail_msg("%s is %f, and not from %f to %f", string_at(metric, "name"), value, least,
			 most);
}

void assert_no_value(json_t *result, size_t index, const char *state, const char *reason)
{
	json_t *metric = json_array_get(at(result, "metrics"), index);

	assert_true(json_is_null(at(metric, "value")));
	assert_string_equal(string_at(metric, "state"), state);
	assert_contains(string_at(metric, "reason"), reason);
}

TEST(tool, metrics_have_their_known_values)
{
	json_t *result;

	write_metrics(
		"[{'MetricName': 'rounds', 'MetricExpr': 'instructions:u / 2', 'ScaleUnit': '1e-6M'},"
		" {'MetricName': 'retiring', 'MetricExpr': 'instructions:u / (4 * cycles:u)', 'ScaleUnit': '100%%', 'MetricGroup': 'TopdownL1'},"
		" {'MetricName': 'lost', 'MetricExpr': '1 - retiring', 'ScaleUnit': '100%%', 'MetricGroup': 'TopdownL1'}]");
	result = shell_json(0, STAT_METRICS "--topdown -M ROUNDS,lost -r 2 guest spin 10000000");
	assert_int_equal(json_array_size(at(result, "counts")), 2);
	assert_int_equal(json_array_size(at(result, "metrics")), 3);
	assert_metric(result, 0, clean_state(), 24.99, 25.01);
	assert_metric(result, 1, clean_state(), 74.99, 75.01);
	/* Starting the program takes under a million instructions. */
	assert_metric(result, 2, clean_state(), 10, 10.5);
	assert_string_equal(string_at(result, "metrics.2.name"), "rounds");

	assert_contains(
		shell(0, "pmuraw stat --events-file " METRICS_FILE
			 " -M lost -I 10 -x, guest spin 20000000 2>&1 | grep metric | sed -n 2p"),
		",%  lost,metric,,");
}

TEST(tool, a_metric_without_its_counts_has_no_value)
{
	json_t *result;

	write_metrics("[{'MetricName': 'lacking', 'MetricExpr': '1 - %s:u / cycles:u'},"
		      " {'MetricName': 'unknown', 'MetricExpr': 'NO_SUCH_EVENT'},"
		      " {'MetricName': 'by_zero', 'MetricExpr': '1 / (cycles:u - cycles:u)'}]",
		      arch.unsupported_event);
	result = shell_json(0, STAT_METRICS "-M lacking,unknown,by_zero true");
	assert_no_value(result, 0, "not supported", arch.unsupported_event);
	assert_no_value(result, 1, "not supported", "unknown event 'NO_SUCH_EVENT'");
	assert_no_value(result, 2, "undefined", "divides by zero");
	shell(3, STAT_METRICS "-M unknown true");
}

/* The sum of @count events that all count instructions, and differ in their leading zeros. */
static char *sum_of_instructions(int count)
{
	char *sum;
	size_t size;
	FILE *stream = open_memstream(&sum, &size);

	for (int i = 0; i < count; i++)
		fprintf(stream, "%sr%0*x:u", i ? " + " : "", 2 + i, arch.instructions.number);
	fclose(stream);
	return sum;
}

TWIN_TEST(tool, the_events_of_a_metric_share_a_pass_if_they_fit)
{
	const int counters = INSTRUCTION_COUNTERS;
	const unsigned int number = arch.instructions.number;
	char *fitting = sum_of_instructions(counters), *more = sum_of_instructions(counters + 1);
	json_t *result;

	write_metrics(
		"[{'MetricName': 'full', 'MetricExpr': '(%s) / r%02x:u'},"
		" {'MetricName': 'pair', 'MetricExpr': 'r%02x:u / r%012x:u + (duration_time > 0)'},"
		" {'MetricName': 'too_many', 'MetricExpr': '(%s) / r%02x:u'}]",
		fitting, number, number, number, more, number);
	free(fitting);
	free(more);

	/* The second run is three times as long, which would show in a ratio across the two. */
	shell(0, "echo 'guest spin $(cat /tmp/rounds); echo 3000000 >/tmp/rounds' >/tmp/growing;"
		 "echo 1000000 >/tmp/rounds");
	result = shell_json(0, STAT_METRICS "-M full,pair sh /tmp/growing");
	assert_int_equal(integer_at(result, "passes"), 2);
	assert_metric(result, 0, clean_state(), counters, counters);
	assert_metric(result, 1, clean_state(), 2, 2);
	assert_int_equal(integer_at(result, "metrics.1.pass"), 2);

	result = shell_json(0, STAT_METRICS "-M too_many guest spin 1000000");
	assert_metric(result, 0, "different runs", counters + 1, counters + 1);
	assert_true(json_is_null(at(result, "metrics.0.pass")));
	result = shell_json(0, STAT_METRICS "-M full,pair --scale guest spin 100000000");
	assert_in_range(integer_at(result, "counts.0.enabled_ns"), 200 * MILLION,
			integer_at(result, "elapsed_ns"));
	assert_metric(result, 1, "scaled", 1.99, 2.01);
}
