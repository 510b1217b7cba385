// SPDX-License-Identifier: GPL-2.0-or-later
/* One hart: its ISA string, its SBI, and what the module found by trying. */
#include "arch/riscv/doctor/doctor.h"
#include "arch/riscv/registers.h"
#include "base/file.h"
#include "base/scratch.h"
#include "check/diagnosis/fixes.h"
#include "check/diagnosis/queries.h"
#include "machine/machine.h"
#include "output/json.h"

#define VERSION_LINE "SBI specification v"
#define FIRST_VERSION_WITH_PMU 3
/* The bits of cycles and instructions among the general events. */
#define FIXED_EVENTS 0x6
#define CHECK_NODE \
	"# Check the riscv,pmu node of the tree that the firmware is given:\npmuraw doctor --dtb board.dtb"
#define RUN_VALIDATE(checks) \
	"# For the calls that show it, and their layer:\npmuraw validate " checks

void riscv_gather_cpu(const struct pmuraw_cpu *cpu, json_t *entry)
{
	static const uint32_t registers[] = {
		PMURAW_RISCV_SBI_VERSION,      PMURAW_RISCV_SBI_IMPL_ID,
		PMURAW_RISCV_SBI_IMPL_VERSION, PMURAW_RISCV_SBI_COUNTERS,
		PMURAW_RISCV_FEATURES,	       PMURAW_RISCV_UNREADABLE,
		PMURAW_RISCV_GENERAL_EVENTS,   PMURAW_RISCV_CACHE_EVENTS,
		PMURAW_RISCV_DELEGATED,	       PMURAW_RISCV_UNASKED,
	};
	struct pmuraw_op op = { .code = PMURAW_OP_READ,
				.reg = PMURAW_RISCV_TRAPS(RISCV_SCOUNTOVF) };
	uint64_t value;

	/* The first such line has what all harts have, and the kernel uses no more than that. */
	json_put(entry, "isa", json_owning(read_system_field("isa", "/proc/cpuinfo")));
	for (size_t i = 0; i < ARRAY_SIZE(registers); i++)
		if (pmuraw_machine_id_register(machine(), cpu->id, registers[i], &value))
			json_put(entry, register_name(registers[i]).text, json_hex(value));
	if (cpu->mode &&
	    !pmuraw_sequence_run(machine(), cpu->id, PMURAW_SEQUENCE_LIVE, &op, 1, NULL))
		json_put(entry, "has_scountovf", json_boolean(!op.value));
}

static uint64_t register_of(const json_t *cpu, const char *name)
{
	uint64_t value;

	return fact_register(cpu, name, &value) ? value : 0;
}

static bool lacks_sscofpmf(const json_t *cpu)
{
	return *fact_text(cpu, "isa") && !isa_has(fact_text(cpu, "isa"), "sscofpmf");
}

static bool lacks_sbi_pmu(const json_t *cpu)
{
	return fact(cpu, "features") && !(register_of(cpu, "features") & PMURAW_RISCV_HAS_SBI_PMU);
}

bool riscv_lacks_filters(const json_t *cpu)
{
	return lacks_sscofpmf(cpu) || lacks_sbi_pmu(cpu);
}

static enum layer sbi_layer(const struct diagnosis *diagnosis)
{
	return guest_evidence(diagnosis) ? LAYER_HYPERVISOR : LAYER_FIRMWARE;
}

/* A vendor's own interrupt may serve where Sscofpmf's does not. */
static unsigned int failed_sampling(const struct diagnosis *diagnosis)
{
	return (attempt_was(diagnosis, "raw_sample", "worked") ? 0 : RAW_SAMPLE) |
	       (attempt_was(diagnosis, "perf_sample", "worked") ? 0 : PERF_SAMPLE);
}

bool judge_sbi_version(struct diagnosis *diagnosis, const json_t *cpu)
{
	const char *line = logged(diagnosis, VERSION_LINE);
	uint64_t version = register_of(cpu, "sbi_version");
	unsigned long major = SBI_VERSION_MAJOR(version), minor = SBI_VERSION_MINOR(version);
	char *rest;

	if (!version && !line)
		return false;
	if (!version) {
		major = strtoul(strstr(line, VERSION_LINE) + strlen(VERSION_LINE), &rest, 10);
		if (*rest != '.')
			return false;
		minor = strtoul(rest + 1, NULL, 10);
	}
	if (major || minor >= FIRST_VERSION_WITH_PMU)
		return false;
	found(diagnosis, "sbi-too-old", sbi_layer(diagnosis), SEVERITY_WARNING, ALL_SAMPLING,
	      scratch_format(
		      "the SBI has version 0.%lu, and its PMU extension is new in 0.3. Only cycle and instret can be read",
		      minor),
	      UPDATE_SBI);
	return true;
}

/* Returns whether there is no PMU extension to judge. */
static bool judge_extension(struct diagnosis *diagnosis)
{
	if (judge_sbi_version(diagnosis, diagnosis->cpu))
		return true;
	if (!lacks_sbi_pmu(diagnosis->cpu))
		return false;
	if (strstr(system_file(diagnosis, "/sys/module/pmuraw/parameters/units"), "free-running"))
		found(diagnosis, "module-limited", LAYER_DRIVER, SEVERITY_WARNING, RAW_SAMPLE,
		      "with units=free-running, the module only reads cycle and instret",
		      RELOAD_MODULE);
	else
		found(diagnosis, "sbi-pmu-absent", sbi_layer(diagnosis), SEVERITY_WARNING,
		      ALL_SAMPLING,
		      "the SBI has no PMU extension, so only cycle and instret can be read",
		      guest_evidence(diagnosis) ?
			      "# KVM offers the extension only if the host has Sscofpmf and its driver." :
			      UPDATE_SBI);
	return true;
}

static void judge_counter_access(struct diagnosis *diagnosis)
{
	uint64_t unreadable = register_of(diagnosis->cpu, "unreadable");

	if (raw_obstacle_is(diagnosis, "no-pmu"))
		found(diagnosis, "sbi-no-counters", sbi_layer(diagnosis), SEVERITY_ERROR,
		      ALL_COUNTERS, "the SBI has the PMU extension, and reports no counter",
		      UPDATE_SBI);
	if (unreadable)
		found(diagnosis, "counters-unreadable", sbi_layer(diagnosis), SEVERITY_ERROR, 0,
		      scratch_format(
			      "reading the counters %#" PRIx64
			      " traps, though the SBI reports them. The module leaves them out, but perf's driver would oops on one",
			      unreadable),
		      "# The firmware must set their bits in mcounteren, or not report them.");
}

static void judge_events(struct diagnosis *diagnosis)
{
	const json_t *cpu = diagnosis->cpu;

	if (fact(cpu, "general_events") && !(register_of(cpu, "general_events") & ~FIXED_EVENTS) &&
	    !register_of(cpu, "cache_events") &&
	    !(register_of(cpu, "unasked") & PMURAW_RISCV_HPM_COUNTERS) &&
	    register_of(cpu, "raw.implemented") & PMURAW_RISCV_HPM_COUNTERS)
		found(diagnosis, "sbi-no-events", sbi_layer(diagnosis), SEVERITY_WARNING, 0,
		      "the hart has hpmcounters, and the SBI has a counter for no standard event but cycles and instructions",
		      CHECK_NODE);
}

static void judge_sscofpmf(struct diagnosis *diagnosis)
{
	const json_t *has_csr = fact(diagnosis->cpu, "has_scountovf");

	if (lacks_sscofpmf(diagnosis->cpu) && json_is_true(has_csr))
		found(diagnosis, "sscofpmf-unlisted", sbi_layer(diagnosis), SEVERITY_ERROR,
		      failed_sampling(diagnosis),
		      "scountovf can be read, but the kernel's ISA string has no Sscofpmf, so it neither samples nor filters",
		      "# Add sscofpmf to every CPU's riscv,isa-extensions, or to its riscv,isa.");
	else if (lacks_sscofpmf(diagnosis->cpu))
		found(diagnosis, "sscofpmf-absent", LAYER_HARDWARE,
		      failed_sampling(diagnosis) ? SEVERITY_WARNING : SEVERITY_NOTE,
		      failed_sampling(diagnosis),
		      "the ISA string has no Sscofpmf, so there is no standard overflow interrupt, and counts include every mode",
		      LIST_SSCOFPMF);
	else if (json_is_false(has_csr) && *fact_text(diagnosis->cpu, "isa"))
		found(diagnosis, "sscofpmf-claimed", sbi_layer(diagnosis), SEVERITY_ERROR,
		      failed_sampling(diagnosis),
		      "the ISA string has Sscofpmf, but reading scountovf traps",
		      "# Remove sscofpmf from each CPU's riscv,isa-extensions and riscv,isa.");
}

/* Only validate's experiments can tell the hart from the firmware. */
static enum layer layer_of_misbehaviour(const struct diagnosis *diagnosis)
{
	return guest_evidence(diagnosis) ? LAYER_HYPERVISOR : LAYER_UNKNOWN;
}

static void judge_trials(struct diagnosis *diagnosis)
{
	uint64_t features = register_of(diagnosis->cpu, "features");
	bool emulated = fact_equals(diagnosis->facts, "platform.emulator", "QEMU");

	if (fact(diagnosis->cpu, "raw.mode") && features & PMURAW_RISCV_HAS_SSCOFPMF &&
	    !(features & PMURAW_RISCV_HAS_FILTERS))
		found(diagnosis, "filters-ignored", layer_of_misbehaviour(diagnosis),
		      SEVERITY_ERROR, 0,
		      "the ISA string has Sscofpmf, but a counter that leaves out supervisor mode still counts there. Counts with u or k include every mode",
		      scratch_format("%s" RUN_VALIDATE("riscv.filter"),
				     emulated ?
					     "# QEMU 7.2 has this defect, and QEMU 10 does not.\n" :
					     ""));
	if (features & PMURAW_RISCV_HAS_EXCLUSIVE_EVENTS)
		found(diagnosis, "second-counter-zero",
		      emulated ? LAYER_HARDWARE : layer_of_misbehaviour(diagnosis),
		      SEVERITY_WARNING, 0,
		      "of two hpmcounters with the same event, one reads 0. pmuraw counts them one after the other, but perf shows the 0",
		      RUN_VALIDATE("riscv.counter.same-event"));
	if (features & PMURAW_RISCV_HAS_EXCLUSIVE_FIRMWARE_EVENTS)
		found(diagnosis, "second-counter-zero", sbi_layer(diagnosis), SEVERITY_NOTE, 0,
		      "of two firmware counters with the same event, one reads 0",
		      RUN_VALIDATE("sbi.firmware.same-event"));
}

static void judge_perf_driver(struct diagnosis *diagnosis, bool has_extension)
{
	if (is_explained(diagnosis, PERF_COUNT))
		return;
	if (!fact(diagnosis->cpu, "perf_pmu"))
		found(diagnosis, "pmu-driver-missing", LAYER_KERNEL, SEVERITY_ERROR, PERF_COUNTERS,
		      "no driver of the kernel has the PMU, so perf has software events only",
		      has_extension ? ADD_TO_CONFIG "CONFIG_RISCV_PMU=y\nCONFIG_RISCV_PMU_SBI=y" :
				      ADD_TO_CONFIG
			      "CONFIG_RISCV_PMU=y\nCONFIG_RISCV_PMU_LEGACY=y");
	else if (has_extension && logged(diagnosis, LEGACY_DRIVER_LINE))
		found(diagnosis, "pmu-driver-legacy", LAYER_DRIVER, SEVERITY_WARNING,
		      attempt_was(diagnosis, "perf_count", "worked") ? PERF_SAMPLE : PERF_COUNTERS,
		      "perf has the legacy driver, which only reads cycle and instret, in every mode",
		      "# If the SBI has the PMU extension, which the module can tell:\n" ADD_TO_CONFIG
		      "CONFIG_RISCV_PMU_SBI=y");
}

static void judge_cycles_counter(struct diagnosis *diagnosis)
{
	if (!fact_equals(diagnosis->cpu, "tried.raw_sample.refusal", "unmapped-event"))
		return;
	found(diagnosis, "sbi-fixed-only", sbi_layer(diagnosis), SEVERITY_ERROR,
	      failed_sampling(diagnosis) |
		      (attempt_was(diagnosis, "raw_count", "worked") ? 0 : RAW_COUNT),
	      "the SBI gives cycles no hpmcounter, and cycle itself cannot overflow, nor filter by mode without Smcntrpmf",
	      CHECK_NODE);
}

static void judge_interrupt(struct diagnosis *diagnosis)
{
	unsigned int silent = silent_sampling(diagnosis);

	if (silent && !is_explained(diagnosis, silent & -silent))
		found(diagnosis, "overflow-no-interrupt", layer_of_misbehaviour(diagnosis),
		      SEVERITY_ERROR, silent,
		      "cycles count, but no overflow interrupt arrives. It cannot come from cycle itself, so the firmware must give the event an hpmcounter",
		      "# Check riscv,event-to-mhpmcounters, and then the hart:\n"
		      "pmuraw doctor --dtb board.dtb\npmuraw validate riscv.overflow riscv.interrupt");
}

void riscv_judge_cpu(struct diagnosis *diagnosis)
{
	bool has_extension = !judge_extension(diagnosis);

	if (has_extension) {
		judge_counter_access(diagnosis);
		judge_events(diagnosis);
		judge_sscofpmf(diagnosis);
		judge_cycles_counter(diagnosis);
		judge_trials(diagnosis);
	}
	judge_perf_driver(diagnosis, has_extension);
	judge_interrupt(diagnosis);
	report_no_precise_sampling(diagnosis);
}
