/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * All that doctor knows of a machine is one JSON object, which is also what a
 * bundle holds. It may come from anywhere, so any fact may be missing or of
 * another type, and is then unknown.
 */
#ifndef PMURAW_DOCTOR_FACTS_H
#define PMURAW_DOCTOR_FACTS_H

#include "cli.h"

#define MAX_BUNDLE_BYTES ((size_t)32 << 20)

/* facts.c: paths are as in "tried.raw_count.errno". */
json_t *fact(const json_t *from, const char *path);
/* These give an empty string for what is unknown. */
const char *fact_string(const json_t *value);
const char *fact_text(const json_t *from, const char *path);
int64_t fact_number(const json_t *from, const char *path, int64_t unknown);
bool fact_true(const json_t *from, const char *path);
bool fact_equals(const json_t *from, const char *path, const char *text);
/* Registers are hexadecimal strings. */
bool fact_register(const json_t *from, const char *path, uint64_t *value);
bool list_has(const json_t *list, const char *text);
bool has_prefix(const char *text, const char *prefix);

/* Text that lasts until drop_phrases(). */
const char *phrase(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));
/* Someone else's text, made safe as one word of a command that the user will paste. */
const char *shell_word(const char *text);
/* The first few strings of @list, and how many more there are. */
const char *some_of(const json_t *list);
void drop_phrases(void);

/* bundle.c */
json_t *new_facts(void);
/* NULL, with problem() set, if it is no bundle that this version can read. */
json_t *parse_bundle(const char *text);
void save_bundle(const json_t *facts, const char *path);

#endif /* PMURAW_DOCTOR_FACTS_H */
