/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Tests that run in the lab. The scenarios in each architecture's folder say which suites
 * go with which guest. With one CPU, QEMU counts every instruction exactly, and these tests
 * allow no tolerance in user-space counts.
 *
 * A suite in common/ runs on every architecture, unless its name has the word "shared":
 * those need perf to drive the PMU.
 */
#ifndef PMURAW_GUEST_H
#define PMURAW_GUEST_H

#include <pmuraw-inline.h>

#include "guest/arch.h"
#include "support/test.h"

/* A test that has two counters count one event at the same time. */
#define TWIN_TEST(suite, name)                                                \
	static void name##_with_twins(void);                                  \
	TEST(suite, name)                                                     \
	{                                                                     \
		require_feature("twin-counters", !arch.has_exclusive_events); \
		name##_with_twins();                                          \
	}                                                                     \
	static void name##_with_twins(void)

/* Perf takes billions of instructions to read the kernel's symbols, which few tests need. */
#define PERF_QUICKLY "-q --no-buildid --no-buildid-cache --no-bpf-event"
#define PERF_NO_KALLSYMS "--kallsyms /dev/null"

#define MILLION UINT64_C(1000000)

#define FAMILY_SIZE 4

#define MODEL_PARAMETERS "/sys/module/pmuraw_model/parameters/"

/* This program doubles as a command to count. Returns whether there is such a workload. */
bool run_workload(const char *name, char **arguments);

/* What the workload "load" reads. */
extern volatile uint64_t table[512];

bool is_in_spin(uint64_t address);
/* The caller, a thread, a child and a grandchild each spin. */
void spin_as_family(uint64_t rounds);
void pin(int cpu);
void unpin(void);
uint64_t thread_ns(void);
void set_online(int cpu, bool online);
/* False under lockdep, where ticks take a tenth of all time and system calls ten times as long. */
bool kernel_is_fast(void);
/* The least difference that compare must see. On a slow kernel every run has a few interrupts. */
#define LEAST_MISMATCH (arch.counts_interrupts && !kernel_is_fast() ? 10 : 1)
/* Skips where x86's model is inside a slow kernel, and its own work keeps overflows far apart. */
void require_rapid_overflows(void);
/*
 * Where interrupts are slow, perf lowers its maximum rate for good, and shared mode obeys it.
 * This keeps the rate at its default until the test ends.
 */
void hold_perfs_max_rate(void);
bool kernel_is_real_time(void);
/* Before Linux 5.8 there is no CAP_PERFMON, and keep_only_capability() keeps CAP_SYS_ADMIN. */
bool has_cap_perfmon(void);
void keep_only_capability(int capability);
/* A child that spins until it is stopped. */
pid_t start_neighbour(void);
void stop_child(pid_t child);
void wait_for_success(pid_t child);

/* A session with all that it needs. The back end is raw unless the target names another. */
struct counting {
	struct pmuraw_machine *machine;
	struct pmuraw_events *events;
	struct pmuraw_session *session;
};

int try_counting(struct counting *counting, const char *events, struct pmuraw_target target);
struct counting start_counting(const char *events, struct pmuraw_target target);
void end_counting(struct counting *counting);
const struct pmuraw_count *count_on(struct counting *counting, size_t event, int cpu);
const struct pmuraw_count *total(struct counting *counting, size_t event);

/* How many counters can count instructions at once. */
#define INSTRUCTION_COUNTERS __builtin_popcountll(arch.instructions.counters)
#define NR_COUNTERS __builtin_popcountll(arch.counters)

/* A list such as "r8:u,r8:u" of the event that counts instructions. Eight stay valid at once. */
const char *raw_instructions(int count, const char *modifiers);

/* Instructions:u between the two silent events. */
const char *silent_and_instructions(void);

#define THIS_THREAD ((struct pmuraw_target){ 0 })
#define THROUGH_PERF ((struct pmuraw_target){ .backend = PMURAW_BACKEND_PERF })
#define WITH_FLAGS(chosen) ((struct pmuraw_target){ .flags = (chosen) })
struct pmuraw_target on_cpus(const char *list);

/* How much more @work counts when given @rounds more. The cost of reading cancels out. */
uint64_t count_extra(struct counting *counting, size_t event, void (*work)(uint64_t),
		     uint64_t rounds);
/* The event must count exactly two for each round of spin(), and have no inexact state. */
void assert_exact(struct counting *counting, size_t event);

/* Whether the kernel's command line has @word in it. */
bool booted_with(const char *word);

/* False only on the kernel that is built without it. */
static inline bool has_perf_event(void)
{
	return !access("/proc/sys/kernel/perf_event_paranoid", F_OK);
}

/* What the tool calls a raw count that nothing is wrong with. */
static inline const char *clean_state(void)
{
	struct pmuraw_machine *machine;
	bool simulated;

	assert_ok(pmuraw_machine_open(&machine));
	simulated = pmuraw_machine_module(machine)->simulated;
	pmuraw_machine_close(machine);
	return simulated ? "simulated" : "counted";
}

static inline bool watchdog_runs(void)
{
	return arch.has_watchdog && booted_mode() == PMURAW_MODE_SHARED;
}

static inline bool reads_can_be_direct(void)
{
	return arch.shares_direct_reads || booted_mode() == PMURAW_MODE_OWNER;
}

/* With @parameters alone. */
void reload_module(const char *parameters);
/* With the scenario's parameters, such as its model, and then @parameters. */
void reload_module_adding(const char *parameters);
/* Writes to a parameter of the model. It starts no shell, whose instructions would be counted. */
void set_model(const char *parameter, const char *value);
/* Loading must fail, and the kernel's log must name @parameter. */
void assert_parameter_is_refused(const char *parameter);

#endif /* PMURAW_GUEST_H */
