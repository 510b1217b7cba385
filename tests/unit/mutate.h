/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Seeded random input for a parser: a good sample, with pieces of its grammar spliced in. */
#ifndef PMURAW_MUTATE_H
#define PMURAW_MUTATE_H

#include "fuzz/targets.h"
#include "support/test.h"

struct grammar {
	bool (*try)(const char *bytes, size_t size);
	const char *sample;
	const char *pieces[24];
};

void try_mutations(const struct grammar *grammar);

#endif /* PMURAW_MUTATE_H */
