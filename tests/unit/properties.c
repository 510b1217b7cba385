// SPDX-License-Identifier: GPL-2.0-or-later
/* Seeded random input for every parser: good samples, with pieces of the grammar spliced in. */
#include "fuzz/targets.h"
#include "support/test.h"

#define ROUNDS 4000

struct grammar {
	bool (*try)(const char *bytes, size_t size);
	const char *sample;
	const char *pieces[24];
};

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
	piece = below(seed, 8) ? grammar->pieces[below(seed, nr_pieces + !nr_pieces)] : byte;

	memmove(text + place + strlen(piece), text + place + cut, size - place - cut + 1);
	for (size_t i = 0; piece[i]; i++)
		text[place + i] = piece[i];
	return size - cut + strlen(piece);
}

/* Both outcomes must be common, or the input has not been testing much. */
static void try_mutations(const struct grammar *grammar)
{
	uint64_t seed = 1;
	size_t accepted = 0;

	assert_true(grammar->try(grammar->sample, strlen(grammar->sample)));
	for (int round = 0; round < ROUNDS; round++) {
		char text[1024];
		size_t size = (size_t)snprintf(text, sizeof(text), "%s", grammar->sample);

		for (size_t edits = 1 + below(&seed, 3); edits; edits--)
			size = mutate(grammar, &seed, text, size);
		accepted += grammar->try(text, size);
	}
	assert_in_range(accepted, ROUNDS / 100, ROUNDS - ROUNDS / 100);
}

TEST(properties, cpu_lists)
{
	try_mutations(&(struct grammar){
		try_cpuset, "0-3,6,63-65", { "", ",", "-", "1", "4095", "99999999999999999999" } });
}

TEST(properties, event_lists)
{
	try_mutations(&(struct grammar){
		try_events,
		"{cycles:u,r11}:k,armv8_pmuv3/event=0x8,long/u,sched:sched_*,arm_dsu/traffic/",
		{ "", ",", "{", "}", ":", "/", "=", "u", " ", "*", "1", "name=x,", "counter=2,",
		  ",INST_RETIRED", "..", "0xfffffffffffffffff" } });
}

TEST(properties, event_files)
{
	try_mutations(&(struct grammar){
		try_eventsfile,
		"{\"cpuid\": \"0x41d0b\", \"events\": [{\"name\": \"A\", \"code\": 1}, {\"EventName\": \"B\", \"EventCode\": \"0x2\"}]}",
		{ "", "[", "]", "{", "}", ",", "\"", "1", "-", " ", "\r\n", "\\u001b", "\\u0000",
		  "null", "\"Unit\": \"arm_dsu\", ", "\xef\xbb\xbf", "\xff\xfe" } });
}

TEST(properties, sequences)
{
	try_mutations(&(struct grammar){
		try_sequence,
		"PMEVTYPER0=U,evtCount=0x11; isb\nloop 5 { PMSWINC=1 } # five\nread pmcr_el0",
		{ "", ";", "\n", "{", "}", "=", ",", "#", " ", "1", " dsb ", " loop 2 ", " write ",
		  " PMCCNTR ", "_", "0b" } });
}
