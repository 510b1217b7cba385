/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PMURAW_FIXTURE_H
#define PMURAW_FIXTURE_H

#include <pmuraw.h>

/*
 * An arm64 machine without the module, as sysfs and tracefs would show it: two
 * Cortex-A55 and two Cortex-A76, two DSUs and three tracepoints.
 */
const struct pmuraw_machine *fixture_machine(void);

/* A directory that is removed at exit. */
const char *scratch_directory(void);

#endif /* PMURAW_FIXTURE_H */
