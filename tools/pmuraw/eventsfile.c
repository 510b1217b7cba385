// SPDX-License-Identifier: GPL-2.0-or-later
/* Event lists in JSON: Arm's {"events": [{"name", "code"}]} and perf's [{"EventName", "EventCode"}]. */
#include "eventsfile.h"

#include <jansson.h>

#include "regs/registers.h"
#include "util.h"

/* The keys that say how to count, and the term of perf's syntax for each. */
static const struct {
	const char *key, *term;
	bool is_code; /* one of these is needed, and zero is a value like any other */
} fields[] = {
	{ "code", "event", true },	   { "EventCode", "event", true },
	{ "ConfigCode", "config", true },  { "UMask", "umask", false },
	{ "CounterMask", "cmask", false }, { "Invert", "inv", false },
	{ "EdgeDetect", "edge", false },   { "AnyThread", "any", false },
	{ "MSRValue", "config1", false },
};

/* Where a list gives alternatives, as in "0xB7, 0xBB", the first will do. */
static bool number_of(const json_t *value, uint64_t *number)
{
	const char *text = json_string_value(value);
	char first[32];

	if (json_is_integer(value)) {
		*number = (uint64_t)json_integer_value(value);
		return json_integer_value(value) >= 0;
	}
	if (!text)
		return false;
	text += strspn(text, " ");
	snprintf(first, sizeof(first), "%.*s", (int)strcspn(text, ", "), text);
	return strcspn(text, ", ") < sizeof(first) && parse_u64(first, number);
}

static const char *string_of(const json_t *entry, const char *key, const char *other_key)
{
	const char *text = json_string_value(json_object_get(entry, key));

	return text ? text : json_string_value(json_object_get(entry, other_key));
}

/* Leaves @terms empty if the entry has no event number. */
static bool make_terms(const json_t *entry, char *terms, size_t size)
{
	bool has_code = false;
	size_t length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		const json_t *value = json_object_get(entry, fields[i].key);
		uint64_t number;

		if (!value || json_is_null(value))
			continue;
		if (!number_of(value, &number))
			return refuse("\"%s\" is not a whole number; write it like 17 or \"0x11\"",
				      fields[i].key);

		has_code |= fields[i].is_code;
		if (number || fields[i].is_code)
			length += (size_t)snprintf(terms + length, size - length, "%s%s=0x%" PRIx64,
						   length ? "," : "", fields[i].term, number);
	}
	if (!has_code)
		*terms = '\0';
	return true;
}

/* Metrics, and entries that only point to an architectural event, define nothing. */
static bool define_entry(struct pmuraw_events *events, const json_t *entry,
			 const struct pmuraw_cpuset *cpus, size_t *understood)
{
	char terms[ARRAY_SIZE(fields) * 32];
	struct pmuraw_definition definition = {
		.size = sizeof(definition),
		.name = string_of(entry, "name", "EventName"),
		.terms = terms,
		.description = string_of(entry, "description", "BriefDescription"),
		.pmu = json_string_value(json_object_get(entry, "Unit")),
		.cpus = cpus,
	};

	if (!json_is_object(entry))
		return refuse("it is not an object; give each event a name and a code");
	if (!make_terms(entry, terms, sizeof(terms)))
		return false;

	*understood += !!json_object_get(entry, "ArchStdEvent");
	if (!definition.name || !*terms)
		return true;
	++*understood;
	return !pmuraw_events_define(events, &definition) || refuse("%s", pmuraw_error());
}

/* Arm's "cpuid" is the implementer and the part number, run together. */
static bool find_cpus(const struct pmuraw_machine *machine, uint64_t cpuid,
		      struct pmuraw_cpuset *cpus)
{
	pmuraw_for_each_cpu(cpu, pmuraw_machine_online(machine)) {
		uint64_t midr = pmuraw_machine_cpu(machine, cpu)->identity;

		if ((MIDR_IMPLEMENTER(midr) << 12 | MIDR_PART(midr)) == cpuid)
			pmuraw_cpuset_add(cpus, cpu);
	}
	return pmuraw_cpuset_next(cpus, -1) >= 0;
}

static bool define_all(const struct pmuraw_machine *machine, struct pmuraw_events *events,
		       json_t *root, bool *foreign)
{
	json_t *list = json_is_array(root) ? root : json_object_get(root, "events");
	struct pmuraw_cpuset cpus = { 0 };
	size_t understood = 0;
	uint64_t cpuid;
	bool for_one_core = number_of(json_object_get(root, "cpuid"), &cpuid);

	*foreign = for_one_core && !find_cpus(machine, cpuid, &cpus);
	list = list ? list : json_object_get(root, "Events");

	for (size_t i = 0; i < json_array_size(list); i++)
		if (!define_entry(events, json_array_get(list, i),
				  for_one_core && !*foreign ? &cpus : NULL, &understood))
			return refuse("entry %zu: %s", i + 1, problem());

	return understood ||
	       refuse("it defines no event; give Arm's {\"events\": [{\"name\", \"code\"}]} or perf's [{\"EventName\", \"EventCode\"}]");
}

bool define_listed_events(const struct pmuraw_machine *machine, struct pmuraw_events *events,
			  const char *text, bool *foreign)
{
	json_error_t error;
	json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &error);
	bool defined;

	if (!root)
		return refuse("line %d, column %d: %s; mend the JSON there", error.line,
			      error.column, error.text);
	defined = define_all(machine, events, root, foreign);
	json_decref(root);
	return defined;
}
