/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A model of the Statistical Profiling Extension. Addresses and the kinds of
 * operation are the guest's own; latencies, cache events and sources are made up.
 */
#ifndef PMURAW_MODEL_SPE_H
#define PMURAW_MODEL_SPE_H

#include <asm/ptrace.h>

#include "model.h"

/* The part that the module parameters describe. */
struct spe_part {
	unsigned int version, align, max_size, interval, filters;
	unsigned long cpus;
	bool kpti, owned_above, driver, madt;
};

extern struct spe_part spe_part;

/* The registers that decide what a record holds, and whether it is kept. */
struct spe_settings {
	u64 control, filter, events, inverted_events, latency;
};

enum operation_kind { KIND_OTHER, KIND_LOAD, KIND_STORE, KIND_ATOMIC, KIND_BRANCH };

struct operation {
	enum operation_kind kind;
	u8 subclass; /* as in the operation-type packet */
	u64 address; /* of the data, or the branch's target */
	unsigned int size; /* of one element of the data */
	bool taken;
};

#define LONGEST_RECORD 64

/* spe.c */
bool spe_level_is_enabled(const struct pt_regs *regs);
void spe_sample_is_due(struct pt_regs *regs);
u32 spe_next_interval(void);
bool spe_wants_service(void);
bool spe_buffer_is_enabled(unsigned int cpu);

/* spe-clock.c */
void spe_clock_init(void);
void spe_clock_exit(void);
void spe_clock_start(u32 operations);
u32 spe_clock_stop(void);
u32 spe_random(void);

/* spe-decode.c */
bool spe_decode(struct pt_regs *regs, struct operation *operation);

/* spe-record.c */
size_t spe_record(const struct spe_settings *settings, struct pt_regs *regs, u8 *record);

/* spe-system.c */
void spe_raise_interrupt(void);
int spe_system_init(void);
void spe_system_exit(void);

#endif /* PMURAW_MODEL_SPE_H */
