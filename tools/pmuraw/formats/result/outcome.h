/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The outcome of a result's entries. An entry is the JSON object for one check on one CPU.
 * Any of its keys may be missing, since a result may come from a file.
 */
#ifndef PMURAW_FORMATS_RESULT_OUTCOME_H
#define PMURAW_FORMATS_RESULT_OUTCOME_H

#include <jansson.h>

#include "base/common.h"

/* From the least to the most serious. */
enum outcome {
	OUTCOME_SKIP,
	OUTCOME_PASS,
	OUTCOME_KNOWN, /* a failure that a waiver or an erratum covers */
	OUTCOME_REQUIRED_SKIP, /* a skip that --require forbids, or that leaves a PMU untested */
	OUTCOME_FAIL,
	NR_OUTCOMES,
};

struct outcome_counts {
	size_t of[NR_OUTCOMES];
};

enum outcome entry_outcome(const json_t *entry);
/* Whether the check did not run, be it required or not. */
bool is_skip(enum outcome outcome);
enum outcome worst_outcome(const json_t *entries);
/* Also the outcome's class in the HTML page. */
const char *outcome_name(enum outcome outcome);
struct outcome_counts count_outcomes(const json_t *entries);
/* Whether anything passed or failed. */
bool anything_ran(const json_t *entries);
/* How many different checks there are among @entries. */
size_t count_checks(const json_t *entries);
/* A new array, which the caller releases. */
json_t *with_outcome(const json_t *entries, enum outcome outcome);

#endif /* PMURAW_FORMATS_RESULT_OUTCOME_H */
