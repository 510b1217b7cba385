/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Writes a perf.data whose every sample is known, for tests and benchmarks. It shares no code
 * or numbers with the recorder or the reader, and perf reads what it writes.
 */
#ifndef PMURAW_FORGE_H
#define PMURAW_FORGE_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define FORGE_FIELDS                                                                    \
	(PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | \
	 PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD)
#define FORGE_MEMORY_FIELDS (PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC)
#define FORGE_PMU_TYPE 8
#define FORGE_SPE_BYTES 64
#define FORGE_NEOVERSE_N1 "0x00000000413fd0c1"

struct forged_bytes {
	uint8_t data[4096];
	size_t size;
};

struct forge {
	/* Set before forge_begin(). */
	bool pipe;
	uint64_t fields; /* beside FORGE_FIELDS */
	const char *pmu, *cpuid, *description; /* all optional; the PMU gives the event its name */

	FILE *file;
	uint64_t data_start;
	struct forged_bytes record, *features[256];
	uint64_t aux_offsets[64];
};

/* Who, when and what: all that any record needs. */
struct forged {
	int pid, tid, cpu; /* a TID of 0 is the PID */
	uint64_t time, ip, period;
	bool kernel;
	uint64_t callers[8]; /* until the first 0 */
	uint64_t address, latency, source; /* the source is perf's, or SPE's code */
	const void *raw;
	uint32_t raw_size;

	/* Of SPE only. Without a time or with @anonymous, it lacks that packet. */
	enum { FORGE_OTHER, FORGE_LOAD, FORGE_STORE } op;
	uint16_t events;
	bool anonymous;
};

void forge_put(struct forged_bytes *bytes, const void *data, size_t size);
void forge_integer(struct forged_bytes *bytes, uint64_t value, size_t size);
struct forged_bytes *forge_feature(struct forge *forge, unsigned int feature);
/* Writes forge->record as the body of a record, and empties it. */
void forge_record(struct forge *forge, uint32_t type, uint16_t misc);
/* The same for one of the kernel's, which ends with its origin. */
void forge_record_from(struct forge *forge, uint32_t type, uint16_t misc,
		       const struct forged *origin);

void forge_begin(struct forge *forge, const char *path);
void forge_comm(struct forge *forge, const struct forged *origin, const char *name);
void forge_fork(struct forge *forge, const struct forged *child, int parent);
void forge_mmap(struct forge *forge, const struct forged *origin, uint64_t start, uint64_t size,
		uint64_t offset, const char *path);
/* Gives a process the mappings that this one has of its own program. */
void forge_own_program(struct forge *forge, const struct forged *origin);
void forge_build_id(struct forge *forge, const char *path, const uint8_t id[20]);
void forge_sample(struct forge *forge, const struct forged *sample);
void forge_round(struct forge *forge);
/* One tick of SPE's counter is ten nanoseconds. */
void forge_spe_record(uint8_t record[FORGE_SPE_BYTES], const struct forged *sample);
void forge_aux(struct forge *forge, int cpu, const void *bytes, size_t size);
void forge_end(struct forge *forge);

#endif /* PMURAW_FORGE_H */
