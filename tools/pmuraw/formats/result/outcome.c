// SPDX-License-Identifier: GPL-2.0-or-later
/* The outcome of a result's entries. */
#include "base/json-input.h"
#include "base/memory.h"
#include "formats/result/outcome.h"

/* A "result" that this version does not know counts as a failure, never as a pass. */
enum outcome entry_outcome(const json_t *entry)
{
	const char *result = json_get_text(entry, "result");

	if (!strcmp(result, "skip"))
		return json_is_true(json_object_get(entry, "required")) ? OUTCOME_REQUIRED_SKIP :
									  OUTCOME_SKIP;
	if (!strcmp(result, "known"))
		return OUTCOME_KNOWN;
	return !strcmp(result, "pass") ? OUTCOME_PASS : OUTCOME_FAIL;
}

bool is_skip(enum outcome outcome)
{
	return outcome == OUTCOME_SKIP || outcome == OUTCOME_REQUIRED_SKIP;
}

enum outcome worst_outcome(const json_t *entries)
{
	enum outcome worst = OUTCOME_SKIP;
	json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (entry_outcome(entry) > worst)
			worst = entry_outcome(entry);
	return worst;
}

const char *outcome_name(enum outcome outcome)
{
	static const char *const names[] = { "skip", "pass", "known", "missed", "fail" };

	return names[outcome];
}

struct outcome_counts count_outcomes(const json_t *entries)
{
	struct outcome_counts counts = { 0 };
	json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		counts.of[entry_outcome(entry)]++;
	return counts;
}

bool anything_ran(const json_t *entries)
{
	json_t *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (!is_skip(entry_outcome(entry)))
			return true;
	return false;
}

size_t count_checks(const json_t *entries)
{
	json_t *ids = allocated(json_object()), *entry;
	size_t i, count;

	json_array_foreach(entries, i, entry)
		json_object_set_new_nocheck(ids, json_get_text(entry, "id"), json_null());
	count = json_object_size(ids);
	json_decref(ids);
	return count;
}

json_t *with_outcome(const json_t *entries, enum outcome outcome)
{
	json_t *chosen = allocated(json_array()), *entry;
	size_t i;

	json_array_foreach(entries, i, entry)
		if (entry_outcome(entry) == outcome)
			json_array_append(chosen, entry);
	return chosen;
}
