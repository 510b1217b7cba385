// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The CSV of perf and of simpleperf. Neither has a header, and options put columns in front,
 * so a line is read from where its count and its event stand:
 *
 *	perf:       [time] [CPUn | core, CPUs | thread] count, unit, event, [spread], ns, percent
 *	simpleperf: [thread, pid, tid] [cpu] count, event, comment, unit, [(percent)]
 */
#include <ctype.h>

#include "compare/reference/reference.h"

#define MAX_FIELDS 32
#define SEPARATORS ",;\t|"

struct record {
	char *fields[MAX_FIELDS + 8]; /* "" past the last, so that looking ahead is safe */
	size_t count;
};

struct csv {
	struct reference *reference;
	bool has_intervals;
};

/* The most frequent, since a decimal comma may stand among semicolons. */
static char separator_of(const char *line)
{
	size_t most = 0;
	char best = ',';

	for (const char *candidate = SEPARATORS; *candidate; candidate++) {
		size_t count = 0;

		for (const char *letter = line; *letter; letter++)
			count += *letter == *candidate;
		if (count > most) {
			most = count;
			best = *candidate;
		}
	}
	return best;
}

/* Ends the field at *@rest. perf does not quote the commas of cpu/event=1,umask=2/. */
static char *take_field(char **rest, char separator)
{
	char *field = *rest + strspn(*rest, " "), *in = field, *out = field;
	bool quoted = false, in_terms = false;

	for (; *in && (*in != separator || quoted || in_terms); in++) {
		if (*in == '/')
			in_terms = !in_terms && strchr(in + 1, '/') && strchr(in + 1, '=');
		if (*in == '"')
			quoted = !quoted;
		else
			*out++ = *in;
	}
	*rest = *in ? in + 1 : NULL;
	while (out > field && out[-1] == ' ')
		out--;
	*out = '\0';
	return field;
}

static struct record split(char *line)
{
	static char nothing[] = "";
	char separator = separator_of(line);
	struct record record = { .count = 0 };

	while (line && record.count < MAX_FIELDS)
		record.fields[record.count++] = take_field(&line, separator);
	for (size_t i = record.count; i < ARRAY_SIZE(record.fields); i++)
		record.fields[i] = nothing;
	return record;
}

static bool is_number(const char *field)
{
	return isdigit((unsigned char)field[*field == '-' || *field == '+']);
}

static bool is_value(const char *field)
{
	return is_number(field) || !strncmp(field, "<not ", 5);
}

static bool is_name(const char *field)
{
	return isalpha((unsigned char)*field);
}

/* Anything out of range is left for add_count() to refuse. */
static int cpu_number(const char *text)
{
	uint64_t cpu;

	return parse_u64(text, &cpu) && cpu < PMURAW_MAX_CPUS ? (int)cpu : PMURAW_MAX_CPUS;
}

static bool add_record(struct csv *csv, const struct record *record, size_t value,
		       struct reference_count count)
{
	char part[256] = "";

	if (*record->fields[value] == '<')
		count.doubt = csv->has_intervals && strstr(record->fields[value], "counted") ?
				      count.doubt :
				      "was not counted";
	else if (!parse_count(record->fields[value], &count.value))
		return false;

	for (size_t i = 0; i < value; i++)
		snprintf(part + strlen(part), sizeof(part) - strlen(part), "%s,",
			 record->fields[i]);
	return add_count(csv->reference, part, count);
}

/* Notes what the columns after the event say. pmuraw's own -x adds a back end, a mode and a state. */
static bool weigh_perf_count(struct csv *csv, char *const *after, struct reference_count *count)
{
	const char *state;

	after += strchr(after[0], '%') != NULL;
	if (!is_number(after[0]) || !is_number(after[1]))
		return refuse(
			"the running time and its percentage do not follow %.64s; copy the whole line, and count without -G",
			count->event);
	if (strtod(after[1], NULL) < 100)
		count->doubt =
			"was multiplexed, so it is an estimate; count fewer events at a time";

	state = !strcmp(after[4], "raw") || !strcmp(after[4], "perf") ? after[6] : "counted";
	if (!strcmp(state, state_name(PMURAW_SIMULATED)))
		csv->reference->simulated = true;
	else if (!count->doubt && strcmp(state, "counted") != 0)
		count->doubt = "is not marked as plainly counted";
	return true;
}

/* An event, with its running time after it and no unit before; but something else than a count. */
static bool lacks_only_count(const struct record *record)
{
	for (size_t i = 2; i < record->count; i++)
		if (!*record->fields[i - 1] && is_name(record->fields[i]) &&
		    is_number(record->fields[i + 1]))
			return true;
	return false;
}

static bool take_perf_line(void *context, char *line)
{
	struct reference_count count = { .cpu = NO_CPU };
	struct record record = split(line);
	char **fields = record.fields;
	struct csv *csv = context;
	size_t value = 0;
	bool timed;

	while (value < record.count && !(is_value(fields[value]) && !is_value(fields[value + 1]) &&
					 is_name(fields[value + 2])))
		value++;
	if (*fields[0] != '#' && value == record.count && lacks_only_count(&record))
		return refuse("it has an event without a count; copy the line as perf wrote it");
	/* Comments, metrics, the command's own output, and quantities such as milliseconds. */
	if (*fields[0] == '#' || value == record.count || *fields[value + 1])
		return true;

	/* --summary repeats the sum of the intervals. */
	timed = value && is_number(fields[0]) && strpbrk(fields[0], ".,");
	if (csv->has_intervals && !timed)
		return true;
	csv->has_intervals = timed;

	/* A number just before the count is a time or a number of CPUs, or else the count is split. */
	if (value && is_number(fields[value - 1]) && !(timed && value == 1) &&
	    !(value > 1 && is_name(fields[value - 2])))
		return refuse("the count of %.64s is split in two; write it in plain digits",
			      fields[value + 2]);
	if (value && !strncmp(fields[value - 1], "CPU", 3) && is_number(fields[value - 1] + 3))
		count.cpu = cpu_number(fields[value - 1] + 3);
	count.event = count.source = fields[value + 2];
	return weigh_perf_count(csv, fields + value + 3, &count) &&
	       add_record(csv, &record, value, count);
}

bool read_perf_csv(struct reference *reference, char *text)
{
	reference->format = "perf stat";
	return each_line(text, take_perf_line, &(struct csv){ .reference = reference });
}

/* simpleperf writes L1D_CACHE_REFILL as raw-l1d-cache-refill. */
static char *simpleperf_event(const char *name)
{
	bool raw = !strncmp(name, "raw-", 4);
	char *event = format("%s", name + (raw ? 4 : 0));

	for (char *letter = event; raw && *letter && *letter != ':'; letter++)
		*letter = (char)(*letter == '-' ? '_' : toupper((unsigned char)*letter));
	return event;
}

static bool take_simpleperf_line(void *context, char *line)
{
	struct reference_count count = { .cpu = NO_CPU };
	struct record record = split(line);
	char **fields = record.fields, *event;
	size_t value = 0;
	bool added;

	while (value < record.count && !(is_number(fields[value]) && is_name(fields[value + 1])))
		value++;
	if (value == record.count || !strcmp(fields[0], "Total test time") ||
	    strstr(fields[value], "(ms)"))
		return true;
	if (value == 2 || value > 4 || (value == 3 && is_number(fields[0])) ||
	    strchr(fields[value], ' '))
		return refuse(
			"its columns are not simpleperf's; count with 'simpleperf stat --csv'");
	if (value == 1 || value == 4)
		count.cpu = cpu_number(fields[value - 1]);

	for (size_t i = value + 2; i < record.count; i++)
		if (*fields[i] == '(' && is_number(fields[i] + 1) &&
		    strtod(fields[i] + 1, NULL) < 100)
			count.doubt =
				"was multiplexed, so it is of part of the run; count fewer events at a time";
	count.source = fields[value + 1];
	count.event = event = simpleperf_event(count.source);
	added = add_record(context, &record, value, count);
	free(event);
	return added;
}

bool read_simpleperf_csv(struct reference *reference, char *text)
{
	reference->format = "simpleperf";
	if (strstr(text, "Performance counter statistics:") || strstr(text, "Total test time:"))
		return refuse("it is simpleperf's table; count with 'simpleperf stat --csv'");
	return each_line(text, take_simpleperf_line, &(struct csv){ .reference = reference });
}
