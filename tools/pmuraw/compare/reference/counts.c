// SPDX-License-Identifier: GPL-2.0-or-later
/* Tells a reference's format, and keeps its counts. */
#include <ctype.h>

#include "compare/reference/reference.h"

#define MAX_COUNTS 65536
#define MAX_NAME 255

static char *copy_of(const char *text)
{
	return text ? format("%s", text) : NULL;
}

static struct reference_count *place_of(struct reference *reference,
					const struct reference_count *count)
{
	char *key = format("%d %s", count->cpu, count->event);
	json_t *place = json_object_get(reference->places, key);
	size_t n = place ? (size_t)json_integer_value(place) : reference->nr_counts;

	if (!place) {
		/* It doubles at each power of two. */
		if (!(n & (n - 1)))
			reference->counts = allocated(realloc(
				reference->counts, (2 * n + 1) * sizeof(*reference->counts)));
		reference->counts[reference->nr_counts++] = (struct reference_count){
			.event = copy_of(count->event),
			.source = copy_of(count->source),
			.cpu = count->cpu,
		};
		json_object_set_new_nocheck(reference->places, key, json_integer((json_int_t)n));
	}
	free(key);
	return &reference->counts[n];
}

static bool is_repeat(struct reference *reference, const char *part,
		      const struct reference_count *count)
{
	char *key = format("%d %s\n%s", count->cpu, count->event, part);
	bool seen = json_object_get(reference->parts, key);

	json_object_set_new_nocheck(reference->parts, key, json_true());
	free(key);
	return seen;
}

bool add_count(struct reference *reference, const char *part, struct reference_count count)
{
	struct reference_count *sum;

	if (strlen(count.event) > MAX_NAME)
		return refuse("an event's name is longer than %d bytes; is it the right file?",
			      MAX_NAME);
	if (count.cpu < NO_CPU || count.cpu >= PMURAW_MAX_CPUS)
		return refuse("a CPU's number is not from 0 to %d", PMURAW_MAX_CPUS - 1);
	if (reference->nr_counts == MAX_COUNTS)
		return refuse("it has more than %d counts; keep those that matter", MAX_COUNTS);

	sum = place_of(reference, &count);
	if (is_repeat(reference, part, &count)) {
		count.doubt = "is in the file more than once; keep one run";
		count.value = 0;
	}
	if (count.value > MAX_REFERENCE_VALUE - sum->value)
		return refuse("the count of %s is above 2^60; is it the right file?", count.source);
	sum->value += count.value;
	if (!sum->doubt)
		sum->doubt = copy_of(count.doubt);
	return true;
}

bool parse_count(const char *text, uint64_t *value)
{
	if (!text[strspn(text, "0123456789")] && parse_u64(text, value) &&
	    *value <= MAX_REFERENCE_VALUE)
		return true;
	return refuse("'%.40s' is no count; write it in plain digits, below 2^60", text);
}

bool each_line(char *text, bool (*take)(void *context, char *line), void *context)
{
	size_t number = 0;

	for (char *line; (line = strsep(&text, "\n"));) {
		size_t length = strlen(line);

		while (length && isspace((unsigned char)line[length - 1]))
			line[--length] = '\0';
		number++;
		if (length && !take(context, line + strspn(line, " ")))
			return refuse("line %zu: %s", number, problem());
	}
	return true;
}

static bool has_line(const char *text, const char *start)
{
	for (; text; text = strchr(text, '\n')) {
		text += strspn(text, " \t\n\"");
		if (!strncmp(text, start, strlen(start)))
			return true;
	}
	return false;
}

static bool read_any(struct reference *reference, char *text)
{
	if (text[strspn(text, " \t\n")] == '{')
		return read_stored(reference, text);
	if (strstr(text, "Begin Simulation Statistics") || has_line(text, "simTicks") ||
	    has_line(text, "sim_ticks"))
		return read_gem5(reference, text);
	if (has_line(text, "events:"))
		return read_cachegrind(reference, text);
	if (has_line(text, "Performance counter statistics") || has_line(text, "Total test time"))
		return read_simpleperf_csv(reference, text);
	return read_perf_csv(reference, text);
}

bool parse_reference(struct reference *reference, char *text)
{
	reference->places = allocated(json_object());
	reference->parts = allocated(json_object());
	if (!read_any(reference, text))
		return false;
	if (!reference->nr_counts)
		return refuse(
			"it holds no counts; give the output of 'pmuraw stat --json', 'pmuraw compare --json', 'perf stat -x,' or 'simpleperf stat --csv', gem5's stats.txt, or a cachegrind.out");
	if (reference->dump && strcmp(reference->format, "gem5") != 0)
		return refuse("only gem5's statistics have dumps; leave out --dump");
	return true;
}

void free_reference(struct reference *reference)
{
	for (size_t i = 0; i < reference->nr_counts; i++) {
		free((char *)reference->counts[i].event);
		free((char *)reference->counts[i].source);
		free((char *)reference->counts[i].doubt);
	}
	free(reference->counts);
	free(reference->workload);
	json_decref(reference->places);
	json_decref(reference->parts);
}
