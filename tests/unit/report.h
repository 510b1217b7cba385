/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Shared by the tests of report and script. */
#ifndef PMURAW_TEST_REPORT_H
#define PMURAW_TEST_REPORT_H

#include "base/common.h"
#include "support/fixture.h"
#include "support/synth.h"
#include "support/test.h"

#define PID 100
#define REPORT(status, ...) shell_json(status, "pmuraw report --json 2>/dev/null " __VA_ARGS__)

/* Functions and a variable of this program, for samples to fall into. */
int report_leaf(int value);
int report_middle(int value);
int report_root(int value);
extern volatile uint64_t report_counters[16];
#define IN(function) ((uint64_t)(uintptr_t)(function) + 1)

/* Where the recording goes. */
const char *recording(void);
/* Starts it, with a process PID called "prog" that runs this program. */
void begin_recording(struct synth_file *synth);
/* By period: root > middle > leaf 60, root > middle > middle 30, and root 10 in a thread. */
void make_chains(bool pipe);
/* The row of @table whose @key is @value; fails the test if there is none. */
json_t *row_with(json_t *result, const char *table, const char *key, const char *value);
void assert_percent(json_t *row, const char *key, double percent);

#endif /* PMURAW_TEST_REPORT_H */
