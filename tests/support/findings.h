/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reading the JSON of pmuraw doctor, on the host and in guests. */
#ifndef PMURAW_FINDINGS_H
#define PMURAW_FINDINGS_H

#include "support/test.h"

/* Every finding of that severity or worse, as "error firmware some-id, warning ...". */
static inline const char *findings_down_to(json_t *result, const char *least)
{
	static const char order[] = "error warning note";
	static char list[2048];
	size_t i, length = 0;
	json_t *entry;

	*list = '\0';
	json_array_foreach(at(result, "findings"), i, entry) {
		if (strstr(order, string_at(entry, "severity")) > strstr(order, least))
			continue;
		length += (size_t)snprintf(list + length, sizeof(list) - length, "%s%s %s %s",
					   length ? ", " : "", string_at(entry, "severity"),
					   string_at(entry, "layer"), string_at(entry, "id"));
		assert_true(length < sizeof(list));
	}
	return list;
}

/* The errors and warnings are exactly these. */
#define assert_problems(result, wanted) \
	assert_string_equal(findings_down_to(result, "warning"), wanted)

static inline const char *finding_says(json_t *result, const char *id, const char *key)
{
	json_t *entry;
	size_t i;

	json_array_foreach(at(result, "findings"), i, entry)
		if (!strcmp(string_at(entry, "id"), id))
			return string_at(entry, key);
	fail_msg("%s is not among: %s", id, findings_down_to(result, "note"));
	return NULL;
}

/* Raw and perf, for counting, sampling and precise sampling. */
static inline const char *answers_of(json_t *result)
{
	static char list[128];
	json_t *answers = at(result, "answers");

	snprintf(list, sizeof(list), "%s %s, %s %s, %s %s",
		 string_at(answers, "counting.raw.answer"),
		 string_at(answers, "counting.perf.answer"),
		 string_at(answers, "sampling.raw.answer"),
		 string_at(answers, "sampling.perf.answer"),
		 string_at(answers, "precise.raw.answer"),
		 string_at(answers, "precise.perf.answer"));
	return list;
}

#define assert_answers(result, wanted) assert_string_equal(answers_of(result), wanted)

#endif /* PMURAW_FINDINGS_H */
