/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Tests of the x86 driver through its bare ioctls, on the models. Each loads the one that it needs. */
#ifndef PMURAW_GUEST_X86_DRIVER_H
#define PMURAW_GUEST_X86_DRIVER_H

#include <sys/ioctl.h>

#include "guest/guest.h"
#include "uapi/pmuraw.h"

#define INSTRUCTIONS 0xc0
#define FIXED_BIT(n) (UINT64_C(1) << PMURAW_X86_FIXED(n))
#define MOST_EVENTS 12
#define MOST_CPUS 4

/* The events go on every CPU, and follow this thread unless @whole_cpus. */
struct plan {
	enum pmuraw_ioc_unit unit;
	uint32_t flags;
	bool whole_cpus;
	uint32_t ring_bytes; /* 1 MiB unless given, if the first event has a period */
	struct pmuraw_ioc_counter events[MOST_EVENTS]; /* up to the first without flags */
};

#define PLAN(...) (&(struct plan){ __VA_ARGS__ })
#define COUNT(...)                                   \
	{                                            \
		.flags = PMURAW_CF_USER, __VA_ARGS__ \
	}
#define ON_COUNTER(n, ...)                                                           \
	{                                                                            \
		.flags = PMURAW_CF_USER | PMURAW_CF_INDEX, .index = (n), __VA_ARGS__ \
	}
#define PRECISE(more, ...)                                                     \
	{                                                                      \
		.flags = PMURAW_CF_USER | PMURAW_CF_PEBS | (more), __VA_ARGS__ \
	}

struct run {
	int fd;
	uint32_t nr_events, nr_cpus, ring_bytes;
	struct pmuraw_ring_page *rings[MOST_CPUS];
};

void load_model(const char *parameters);
void poke(uint32_t msr, uint64_t value);
uint64_t peek(uint32_t msr);
void assert_left_as_found(void);
struct pmuraw_ioc_cpu describe_cpu(int cpu);

struct run start_run(const struct plan *plan);
void stop_run(const struct run *run);
void end_run(struct run *run);
/* Over all CPUs; the index and the registers are those of the first. */
struct pmuraw_ioc_count count_of(const struct run *run, unsigned int event);
/* The count's PMURAW_ST_* bits, without PMURAW_ST_SIMULATED. */
uint32_t flags_of(const struct run *run, unsigned int event);
/* Takes the next record of @type from any ring, skipping others; NULL at the end. */
const void *next_record(const struct run *run, enum pmuraw_ring_type type);
const uint64_t *words_of(const struct pmuraw_ring_precise *record);

/* Returns the value that PMURAW_IOC_ERROR gives with the refusal. */
uint64_t assert_refused(const struct plan *plan, int err, enum pmuraw_why why);
/* Returns the reason, which is PMURAW_WHY_NONE on success. */
enum pmuraw_why run_sequence(struct pmuraw_ioc_op *ops, uint32_t count);

#define READ_OP(number)                                     \
	{                                                   \
		.code = PMURAW_IOC_OP_READ, .reg = (number) \
	}
#define WRITE_OP(number, bits)                                                \
	{                                                                     \
		.code = PMURAW_IOC_OP_WRITE, .reg = (number), .value = (bits) \
	}
#define RUN_OPS(...)                                                   \
	run_sequence((struct pmuraw_ioc_op[]){ __VA_ARGS__ },          \
		     sizeof((struct pmuraw_ioc_op[]){ __VA_ARGS__ }) / \
			     sizeof(struct pmuraw_ioc_op))

#endif /* PMURAW_GUEST_X86_DRIVER_H */
