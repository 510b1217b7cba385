// SPDX-License-Identifier: LGPL-2.1-or-later
/* PMUv3's counters as a unit. */
#include "arch/arm64/pmuv3.h"

/* Bits of config1 in perf's syntax. */
#define TERM_LONG 1U
#define TERM_RDPMC 2U

#define EVENT_CHAIN 0x1e

#define DFR0_PMUVER_SHIFT 8
#define PMUVER_V3 1

/* A reset shows only if it takes the register below its last reading, so none starts at zero. */
#define DEFAULT_PRELOAD (1U << 28)

static const struct reason reasons[] = {
	{ PMURAW_WHY_FOREIGN_PMU, "foreign-pmu",
	  .text = "the CPU's PMU is the vendor's own design, not PMUv3", .perf_separator = "; " },
	{ PMURAW_WHY_PMU_UNDEFINED, "pmu-undefined",
	  .text = "the ID registers show a PMU, but a hypervisor or firmware makes its registers undefined; 'pmuraw doctor' says which" },
	{ PMURAW_WHY_PARTITION, "partition",
	  .text = "MDCR_EL2.HPMN must be from 1 to the number of event counters; write that field too" },
	{ PMURAW_WHY_GUEST_RUNNING, "guest-running",
	  .text = "the CPU is running a guest, whose MDCR_EL2 is loaded; choose another CPU" },
	{ PMURAW_WHY_NEEDS_OWNER, "needs-owner",
	  .text = "choosing the counter or its preload needs owner mode; boot with initcall_blacklist=armv8_pmu_driver_init" },
	{ PMURAW_WHY_NO_USER_ACCESS, "no-user-access",
	  .text = "direct reads in shared mode need a kernel from Linux 5.17 on that exports for_each_kernel_tracepoint; use owner mode" },
	{ PMURAW_WHY_COUNTER_LOST, "counter-lost",
	  .text = "perf has given one of the session's counters to another event; stop the PMU's other users, and open a new session" },
	{ PMURAW_WHY_NO_CHAIN, "no-chain",
	  .text = "the CPU cannot chain counters; drop 'long', as totals have 64 bits anyway" },
	{ PMURAW_WHY_SELECTOR, "selector",
	  .text = "indirect access needs a counter that exists; write its number to PMSELR_EL0 first" },
	{ 0 },
};

/* Owner mode has no sysfs to ask, and old kernels have no name for "long". */
static const struct term_format formats[] = {
	{ "event", .bits = "config:0-15" },
	{ "long", .bits = "config1:0" },
	{ 0 },
};

static int request_counter(const struct raw_request *request)
{
	const uint64_t *config = request->encoding->config;
	enum pmuraw_mode mode = request->event->machine->cpus[request->counter->cpu].view.mode;

	if (config[1] & ~(uint64_t)(TERM_LONG | TERM_RDPMC) || config[2])
		return pmr_needs_perf("raw counting lacks one of these terms");
	if (mode == PMURAW_MODE_SHARED && request->counter->config == EVENT_CHAIN)
		return pmr_fail(
			-EOPNOTSUPP,
			"perf never gives CHAIN a counter; it can be counted only in owner mode");
	if (config[1] & TERM_LONG && !request->counter->period)
		request->counter->flags |= PMURAW_CF_WIDE;
	if (mode == PMURAW_MODE_OWNER && !request->counter->preload && !request->counter->period &&
	    !request->direct)
		request->counter->preload = DEFAULT_PRELOAD;
	return 0;
}

/* Sysfs claims 16 bits for every PMU, but they have 10 before PMUv3p1. */
static uint64_t number_bits(const struct pmuraw_machine *machine, int cpu)
{
	uint64_t dfr0, version;

	if (!pmuraw_machine_id_register(machine, cpu, ID_AA64DFR0_EL1, &dfr0))
		return 0xffff;
	version = dfr0 >> DFR0_PMUVER_SHIFT & 0xf;
	return version == PMUVER_V3 ? 0x3ff : 0xffff;
}

const struct pmu_unit pmr_pmuv3 = {
	COUNTERS_UNIT,
	.reasons = reasons,
	.pmu = "cpu",
	.implied_pmu = "armv8_pmuv3",
	.formats = formats,
	.formats_override_sysfs = true,
	.request = request_counter,
	.number_bits = number_bits,
};
