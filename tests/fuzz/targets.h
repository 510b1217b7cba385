/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Each gives any bytes to a parser, aborts if what holds for all input does not,
 * and returns whether they were accepted. libFuzzer and the property tests share them.
 */
#ifndef PMURAW_TARGETS_H
#define PMURAW_TARGETS_H

#include "util.h"

bool try_cpuset(const char *bytes, size_t size);
bool try_events(const char *bytes, size_t size);
bool try_eventsfile(const char *bytes, size_t size);
bool try_perfdata(const char *bytes, size_t size);
bool try_sequence(const char *bytes, size_t size);
bool try_spe(const char *bytes, size_t size);
bool try_pebs(const char *bytes, size_t size);
bool try_ibs(const char *bytes, size_t size);
bool try_waivers(const char *bytes, size_t size);
bool try_resume(const char *bytes, size_t size);
bool try_result(const char *bytes, size_t size);
bool try_reference(const char *bytes, size_t size);
bool try_kconfig(const char *bytes, size_t size);
bool try_dtb(const char *bytes, size_t size);
bool try_module(const char *bytes, size_t size);
bool try_symvers(const char *bytes, size_t size);
bool try_bundle(const char *bytes, size_t size);
bool try_recording(const char *bytes, size_t size);

#define holds(condition)                                                                         \
	do {                                                                                     \
		if (!(condition)) {                                                              \
			fprintf(stderr, "%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
			abort();                                                                 \
		}                                                                                \
	} while (0)

#endif /* PMURAW_TARGETS_H */
