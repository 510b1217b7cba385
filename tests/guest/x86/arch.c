// SPDX-License-Identifier: GPL-2.0-or-later
/* The model of Skylake: eight general counters, and fixed ones that start at number 32. */
#include "guest/guest.h"

#define GENERAL UINT64_C(0xff)
#define FIXED(n) (UINT64_C(1) << (32 + (n)))

const struct guest_arch arch = {
	.instructions = { 0xc0, "instructions", 32, GENERAL | FIXED(0) },
	.cycles = { 0x3c, "cycles", 33, GENERAL | FIXED(1) },
	.user_instructions_type = 0x2,
	.cycle_counter_name = "fixed1",
	.unsupported_event = "LLC-prefetches",
	.invalid_config = UINT64_C(1) << 63,
	.invalid_config_why = PMURAW_WHY_EVENT_BITS,
	.counters = GENERAL | FIXED(0) | FIXED(1) | FIXED(2),
	.has_watchdog = true,
	.counts_interrupts = true,
	.shares_direct_reads = true,
	.control_register = 0x186,
	.control_register_name = "PERFEVTSEL0",
	.spin_bytes = 16,
};

__attribute__((noinline)) void spin(uint64_t rounds)
{
	__asm__ __volatile__("1: dec %0\n\tjnz 1b" : "+r"(rounds) : : "cc");
}

/* The watchdog runs wherever the kernel has a driver for the PMU. */
enum pmuraw_mode booted_mode(void)
{
	FILE *file = fopen("/proc/sys/kernel/nmi_watchdog", "r");
	bool on = file && fgetc(file) == '1';

	if (file)
		fclose(file);
	return on ? PMURAW_MODE_SHARED : PMURAW_MODE_OWNER;
}
