/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PMURAW_BENCH_REQUIRE_H
#define PMURAW_BENCH_REQUIRE_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static inline void require(bool condition, const char *what)
{
	if (!condition) {
		fprintf(stderr, "bench: %s\n", what);
		exit(EXIT_FAILURE);
	}
}

#endif /* PMURAW_BENCH_REQUIRE_H */
