// SPDX-License-Identifier: GPL-2.0-only
/*
 * Adds to QEMU's PMU what it lacks: chaining, timely overflow and a second,
 * smaller kind of core. It also warns, which fails the run, at whatever silicon
 * would punish: a denied register, a reserved bit or a missing barrier.
 */
#include <linux/percpu.h>
#include <pmuraw-hw.h>

#include "compat/compat.h"
#include "model.h"

enum {
	MIDR = ENCODING(0, 0, 0, 0),
	DFR0 = ENCODING(0, 0, 5, 0),
	PMINTENSET = ENCODING(0, 9, 14, 1),
	PMMIR = ENCODING(0, 9, 14, 6),
	PMCR = ENCODING(3, 9, 12, 0),
	PMCNTENSET = ENCODING(3, 9, 12, 1),
	PMCNTENCLR = ENCODING(3, 9, 12, 2),
	PMOVSCLR = ENCODING(3, 9, 12, 3),
	PMSELR = ENCODING(3, 9, 12, 5),
	PMCEID0 = ENCODING(3, 9, 12, 6),
	PMCEID1 = ENCODING(3, 9, 12, 7),
	PMCCNTR = ENCODING(3, 9, 13, 0),
	PMXEVTYPER = ENCODING(3, 9, 13, 1),
	PMXEVCNTR = ENCODING(3, 9, 13, 2),
	PMUSERENR = ENCODING(3, 9, 14, 0),
	FIRST_COUNT = ENCODING(3, 14, 8, 0),
	FIRST_TYPE = ENCODING(3, 14, 12, 0),
};

#define CHAIN 0x1e
#define LITTLE_COUNTERS 4
#define LITTLE_PART 0xd05
/* A timer that is due sooner than its own cost would starve what it waits for. */
#define SHORTEST_WAIT_NS 2000

struct core {
	u32 enabled; /* by the driver */
	u32 lower_half[QEMU_COUNTERS];
	/* Writes that no barrier has followed yet: */
	bool selected;
	u32 programmed, disabled;
	struct hrtimer timer;
};

static DEFINE_PER_CPU(struct core, cores);

static unsigned int pmu_version(void)
{
	return (read_sysreg(id_aa64dfr0_el1) >> 8) & 15;
}

/* The upper half of the CPUs. */
static bool is_little(void)
{
	return smp_processor_id() >= (nr_cpu_ids + 1) / 2;
}

/* Perf does not pass through the model, and would use all of QEMU's. */
static unsigned int event_counters(void)
{
	return is_little() && !model_perf_is_live() ? LITTLE_COUNTERS : QEMU_COUNTERS;
}

/* Each overflow of an even counter is a CHAIN event for the odd one above it. */
static void carry(struct core *core)
{
	unsigned int n;
	u32 lower, upper;

	for (n = 0; n < QEMU_COUNTERS; n += 2) {
		if (!(core->enabled & BIT(n + 1)) || (u16)qemu_type(n + 1) != CHAIN)
			continue;

		lower = qemu_count(n);
		if (lower < core->lower_half[n] && model_fault != FAULT_LOST_CARRY) {
			upper = qemu_count(n + 1) + 1;
			qemu_set_count(n + 1, upper);
			if (!upper)
				write_sysreg(BIT(n + 1), pmovsset_el0);
		}
		core->lower_half[n] = lower;
	}
}

/* No event of QEMU's comes more often than once a nanosecond. */
static u64 ns_to_next_overflow(const struct core *core)
{
	u64 soonest = BIT(30);
	unsigned int n;

	for (n = 0; n < QEMU_COUNTERS; n++)
		if (core->enabled & BIT(n) && (u16)qemu_type(n) != CHAIN)
			soonest = min_t(u64, soonest, BIT_ULL(32) - (u32)qemu_count(n));
	return max_t(u64, soonest, SHORTEST_WAIT_NS);
}

/* Taking any exception makes QEMU notice an overflow; the timer only has to be there. */
static enum hrtimer_restart overflow_is_due(struct hrtimer *timer)
{
	struct core *core = container_of(timer, struct core, timer);

	if (core != this_cpu_ptr(&cores) || !(core->enabled & ~BIT(CYCLES)))
		return HRTIMER_NORESTART;

	carry(core);
	hrtimer_set_expires(timer, ktime_add_ns(ktime_get(), ns_to_next_overflow(core)));
	return HRTIMER_RESTART;
}

void model_power_lost(void)
{
	this_cpu_ptr(&cores)->enabled = 0;
}

/* Whether @reg is a count or type register, and if so of which counter. */
static bool names_counter(struct core *core, u32 reg, unsigned int *n, bool *type)
{
	*type = reg == PMXEVTYPER || reg >= FIRST_TYPE;
	if (reg == PMXEVTYPER || reg == PMXEVCNTR) {
		if (core->selected)
			violation("indirect access without an ISB after writing PMSELR_EL0");
		*n = read_sysreg(pmselr_el0);
	} else if (reg == PMCCNTR) {
		*n = CYCLES;
	} else if (reg >= FIRST_COUNT && reg < FIRST_TYPE + 32) {
		*n = reg % 32;
	} else {
		return false;
	}

	if (*n >= event_counters() && !(*n == CYCLES && (*type || reg == PMCCNTR)))
		violation("access to counter %u, which PMCR_EL0.N denies", *n);
	return true;
}

static void check_presence(u32 reg)
{
	unsigned int crn = (reg >> 7) & 15;

	if (crn >= 9 && !qemu_has_pmu())
		violation("access to register %#x, though ID_AA64DFR0_EL1 denies the PMU", reg);
	if (reg == PMMIR && pmu_version() < 5)
		violation("access to PMMIR_EL1 before PMUv3p4");
}

static u64 disguise(u32 reg, u64 value)
{
	switch (reg) {
	case MIDR:
		return is_little() ? (value & ~0xfff0ULL) | LITTLE_PART << 4 : value;
	case DFR0:
		return value | spe_version_here() << 32;
	case PMCR:
		return (value & ~0xf800ULL) | event_counters() << 11;
	case PMCEID0:
		return value | BIT(CHAIN);
	case PMCEID1:
		return is_little() ? 0 : value;
	default:
		return value;
	}
}

u64 pmuraw_hw_read(u32 reg)
{
	struct core *core;
	unsigned long flags;
	unsigned int n;
	u64 value = 0;
	bool type;

	if (spe_has_register(reg))
		return spe_read(reg);

	local_irq_save(flags);
	core = this_cpu_ptr(&cores);
	check_presence(reg);
	carry(core);

	if (!names_counter(core, reg, &n, &type)) {
		if (!qemu_read(reg, &value))
			violation("read of register %#x, which is UNDEFINED", reg);
		value = disguise(reg, value);
	} else if (type) {
		value = qemu_type(n);
	} else {
		if (core->disabled & BIT(n))
			violation("counter %u read without an ISB after disabling it", n);
		value = model_faulty_count(n, qemu_count(n));
	}
	local_irq_restore(flags);
	return value;
}

static void check_reserved(const char *name, u64 value, u64 defined)
{
	if (value & ~defined)
		violation("reserved bits %#llx written to %s", value & ~defined, name);
}

static void write_counter(struct core *core, unsigned int n, bool type, u64 value)
{
	u64 filters = read_sysreg(id_aa64pfr0_el1) & 0xf00 ? 0xc8000000 : 0xc0000000;
	u64 events = pmu_version() >= 4 ? 0xffff : 0x3ff;

	if (core->disabled & BIT(n))
		violation("counter %u programmed without an ISB after disabling it", n);
	core->programmed |= BIT(n);

	if (type) {
		/* Writing back what was read is always allowed. */
		check_reserved("a type register", value,
			       qemu_type(n) | filters | (n == CYCLES ? 0 : events) | BIT(27));
		qemu_set_type(n, value);
		return;
	}

	if (n != CYCLES && pmu_version() < 6)
		check_reserved("a 32-bit counter", value, U32_MAX);
	qemu_set_count(n, value);
	model_count_written(n, value);
	if (n < QEMU_COUNTERS)
		core->lower_half[n] = value;
}

static void enable_counters(struct core *core, u32 mask)
{
	if (mask & core->programmed)
		violation("counters %#x enabled without an ISB after programming them", mask);

	core->enabled |= mask;
	if (mask & ~BIT(CYCLES))
		hrtimer_start(&core->timer, ns_to_ktime(ns_to_next_overflow(core)),
			      COMPAT_TIMER_MODE);
}

static void write_control(struct core *core, u32 reg, u64 value)
{
	u32 present = GENMASK(event_counters() - 1, 0) | BIT(CYCLES);

	switch (reg) {
	case PMCR:
		/* IMP, IDCODE and N are read-only, and ignore writes. */
		check_reserved("PMCR_EL0", value, 0xfffff87f | (pmu_version() >= 6 ? 0x80 : 0));
		break;
	case PMSELR:
		check_reserved("PMSELR_EL0", value, 31);
		core->selected = true;
		break;
	case PMUSERENR:
		check_reserved("PMUSERENR_EL0", value, 15);
		break;
	case PMCNTENSET:
		value &= present;
		enable_counters(core, value);
		break;
	case PMCNTENCLR:
		core->disabled |= core->enabled & value;
		break;
	case PMINTENSET:
		value &= model_fault == FAULT_NO_INTERRUPT ? 0 : present;
		break;
	case PMOVSCLR:
		if (model_fault == FAULT_STUCK_OVERFLOW && core->enabled)
			value = 0;
		break;
	}

	if (!qemu_write(reg, value))
		violation("write to register %#x, which is UNDEFINED", reg);
	carry(core);
	if (reg == PMCNTENCLR)
		core->enabled &= ~value;
}

void pmuraw_hw_write(u32 reg, u64 value)
{
	struct core *core = this_cpu_ptr(&cores);
	unsigned int n;
	bool type;

	if (!irqs_disabled())
		violation("write to register %#x with interrupts on", reg);
	if (spe_has_register(reg)) {
		spe_write(reg, value);
		return;
	}
	check_presence(reg);

	if (names_counter(core, reg, &n, &type))
		write_counter(core, n, type, value);
	else
		write_control(core, reg, value);
}

void pmuraw_hw_isb(void)
{
	struct core *core = raw_cpu_ptr(&cores);

	isb();
	core->selected = false;
	core->programmed = 0;
	core->disabled = 0;
	spe_isb();
}

void pmuraw_hw_dsb(void)
{
	dsb(sy);
	spe_dsb();
}

int pmuraw_hw_init(void)
{
	unsigned int cpu;
	int err;

	for_each_possible_cpu(cpu)
		compat_timer_setup(&per_cpu(cores, cpu).timer, overflow_is_due);

	err = model_faults_init();
	if (err)
		return err;

	err = spe_init();
	if (err)
		goto exit_faults;

	err = model_idle_init();
	if (!err)
		return 0;

	spe_exit();
exit_faults:
	model_faults_exit();
	return err;
}

void pmuraw_hw_exit(void)
{
	unsigned int cpu;

	model_idle_exit();
	spe_exit();
	model_faults_exit();
	for_each_possible_cpu(cpu)
		hrtimer_cancel(&per_cpu(cores, cpu).timer);
}
