// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/mutate.h"

#define ROUNDS 4000

static size_t below(uint64_t *seed, size_t limit)
{
	*seed = *seed * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(*seed >> 33) % limit;
}

static size_t mutate(const struct grammar *grammar, uint64_t *seed, char *text, size_t size)
{
	size_t nr_pieces = 0, place = below(seed, size + 1),
	       cut = below(seed, 2) * below(seed, size - place + 1);
	char byte[2] = { (char)(1 + below(seed, 255)) };
	const char *piece;

	while (grammar->pieces[nr_pieces])
		nr_pieces++;
	piece = below(seed, 8) && nr_pieces ? grammar->pieces[below(seed, nr_pieces)] : byte;

	memmove(text + place + strlen(piece), text + place + cut, size - place - cut + 1);
	for (size_t i = 0; piece[i]; i++)
		text[place + i] = piece[i];
	return size - cut + strlen(piece);
}

/* Both outcomes must be common, or the input has not been testing much. */
void try_mutations(const struct grammar *grammar)
{
	uint64_t seed = 1;
	size_t accepted = 0;

	assert_true(grammar->try(grammar->sample, strlen(grammar->sample)));
	for (int round = 0; round < ROUNDS; round++) {
		char text[4096];
		size_t size = (size_t)snprintf(text, sizeof(text), "%s", grammar->sample);

		for (size_t edits = 1 + below(&seed, 3); edits; edits--)
			size = mutate(grammar, &seed, text, size);
		accepted += grammar->try(text, size);
	}
	assert_in_range(accepted, ROUNDS / 100, ROUNDS - ROUNDS / 100);
}
