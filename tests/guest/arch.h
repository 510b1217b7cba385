/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * What the tests in common/ need to know of an architecture. Its folder defines these
 * in arch.c, for the PMU that its scenarios boot.
 *
 * With one CPU, that PMU must count user space's instructions and cycles exactly, at one
 * cycle and one nanosecond an instruction, and its cycle counter must overflow on time.
 */
#ifndef PMURAW_GUEST_ARCH_H
#define PMURAW_GUEST_ARCH_H

#include <pmuraw.h>

#include "uapi/pmuraw.h"

struct guest_event {
	unsigned int number;
	const char *name; /* as "pmuraw status" prints it */
	unsigned int counter; /* the one that it gets on an idle PMU */
	uint64_t counters; /* all that can count it */
};

struct guest_arch {
	struct guest_event instructions, cycles;
	uint64_t named_event_bits; /* what the number of an event has besides, if it was named */
	unsigned int silent_events[2]; /* the numbers of events that never occur */
	bool has_exclusive_events; /* a second counter of one event reads 0 */
	bool has_firmware_between; /* it programs the counters, whose state cannot be saved */
	bool perf_cannot_unwind; /* stock perf cannot use a copy of the stack */
	bool leaves_have_frames; /* so that frame pointers lead to the caller of a leaf */
	uint64_t user_instructions_type; /* the event-type register for instructions:u */
	const char *cycle_counter_name; /* as "pmuraw status" prints it */
	const char *unsupported_event; /* a name that pmuraw knows and this PMU lacks */
	uint64_t invalid_config;
	enum pmuraw_why invalid_config_why; /* the reason with which the module refuses it */
	uint64_t counters; /* all that the PMU has */
	bool has_watchdog; /* in shared mode, the NMI watchdog holds the cycle counter */
	bool counts_interrupts; /* compare allows an instruction for each, as real cores count one */
	bool shares_direct_reads; /* a thread reads directly in shared mode too */
	uint32_t control_register; /* a sequence may read it, and write 0 to it */
	const char *control_register_name;
	size_t spin_bytes; /* of the code of spin() */
};

extern const struct guest_arch arch;

/* Runs two instructions a round, and a constant number more. It calls nothing. */
void spin(uint64_t rounds);
/* From how the guest was booted, so that pmuraw cannot pass in the wrong mode. */
enum pmuraw_mode booted_mode(void);

#endif /* PMURAW_GUEST_ARCH_H */
