// SPDX-License-Identifier: GPL-2.0-or-later
/* Counts events that every core has, to learn how far the other counts can be believed. */
#include "base/failure.h"
#include "base/memory.h"
#include "check/arch.h"
#include "cmd/survey/survey.h"
#include "formats/events/match.h"
#include "machine/machine.h"

static const struct pmuraw_event *parse_control(const char *name, unsigned int levels)
{
	char text[64];

	snprintf(text, sizeof(text), "%s:%s%s%s", name, levels & PMURAW_LEVEL_USER ? "u" : "",
		 levels & PMURAW_LEVEL_KERNEL ? "k" : "", levels & PMURAW_LEVEL_HYP ? "h" : "");
	return machine_event(text);
}

/*
 * A raw session can keep perf_event from counting, so every pass uses one back end. The module
 * waits for an RCU grace period whenever it starts to follow tasks again, so a session that holds
 * no counter stays open.
 */
void choose_backend(struct core *core)
{
	const struct pmuraw_event *cycles = parse_control("cycles", PMURAW_LEVEL_USER);
	struct pmuraw_cpuset here = only_cpu(core->cpu);
	struct pmuraw_target target = this_thread_on(&here, core->survey->options.backend);
	const char *fallback;

	target.flags = PMURAW_YIELD;
	check(pmuraw_session_open(&cycles, 1, &target, &core->idle_session));
	core->backend = pmuraw_session_backend(core->idle_session);
	fallback = pmuraw_session_count(core->idle_session, 0, PMURAW_ALL_CPUS)->fallback;
	core->fallback = fallback ? format("%s", fallback) : NULL;
	if (core->backend == PMURAW_BACKEND_RAW)
		return;

	pmuraw_session_close(core->idle_session);
	core->idle_session = NULL;
	if (!machine_cpu(core->cpu)->perf_pmu)
		die(STATUS_CANNOT, "perf_event has no PMU on CPU %d%s%s; 'pmuraw doctor' says why",
		    core->cpu, core->fallback ? ", and " : "", core->fallback ?: "");
}

uint64_t instructions_in(const struct core *core, const struct workload *workload)
{
	uint64_t known = workload->per_round[Q_INSTRUCTIONS], counted = 0;
	bool with_kernel = false;
	struct pass *pass;

	for_each_finding(finding, core)
		with_kernel |= finding->state == EVENT_ALIVE &&
			       finding->event->levels & PMURAW_LEVEL_KERNEL;
	if (!with_kernel || !workload->per_round[Q_SYSTEM_CALLS])
		return known;

	pass = new_pass(core);
	if (admit(pass, parse_control("instructions", PMURAW_LEVEL_USER | PMURAW_LEVEL_KERNEL)) ==
	    ADMITTED) {
		struct rate rate;

		run_workload(pass, workload);
		rate = rate_of(&pass->runs[0]);
		counted = (uint64_t)per_iteration(&rate);
	}
	free_pass(pass);
	return counted > known ? counted : workload_cost(workload);
}

uint64_t code_on_core(const struct core *core, const struct pmuraw_event *event)
{
	uint64_t code = UINT64_MAX;

	if (event)
		pmuraw_event_support(event, core->cpu, &code);
	return code;
}

/* Whether the number of cycles still counts cycles when @bit is added to it. */
static bool ignores_bit(const struct core *core, uint64_t bit)
{
	const struct pmuraw_event *cycles = parse_control("cycles", PMURAW_LEVEL_USER), *wide;
	struct pass *pass = new_pass(core);
	bool ignored = false;
	char name[24];

	snprintf(name, sizeof(name), "r%" PRIx64, code_on_core(core, cycles) | bit);
	wide = parse_control(name, PMURAW_LEVEL_USER);
	if (admit(pass, cycles) == ADMITTED && admit(pass, wide) == ADMITTED) {
		run_workload(pass, &straight_workload);
		ignored = pass_count(pass, 0)->value &&
			  counted_the_same(&pass->runs[0], &pass->runs[1]);
	}
	free_pass(pass);
	return ignored;
}

/* The bits of an event's number that reach the PMU. Only the module can read that in a register. */
static uint64_t effective_bits(const struct core *core)
{
	uint64_t narrowest = host_arch()->checks->narrowest_event_field;
	bool needed = false;

	for_each_finding(finding, core)
		needed |= finding->state == EVENT_PENDING &&
			  code_on_core(core, finding->event) > narrowest;
	if (narrowest && needed && core->backend == PMURAW_BACKEND_PERF &&
	    ignores_bit(core, narrowest + 1))
		return narrowest;
	return UINT64_MAX;
}

/* As perf does, the library drops the bits above an event's number that only set up a counter. */
static bool has_lost_bits(const char *name, uint64_t code)
{
	uint64_t number;

	return after_event_number(name, &number) && number > UINT16_MAX && number != code;
}

/* The library refuses most numbers that are too wide. These are the ones that it lets pass. */
void rule_out_aliases(struct core *core)
{
	uint64_t bits = effective_bits(core);

	for_each_finding(finding, core) {
		uint64_t code = code_on_core(core, finding->event);

		if (code != UINT64_MAX && (code & ~bits || has_lost_bits(finding->name, code)))
			conclude(
				finding, EVENT_NOT_SUPPORTED,
				"its number has bits outside this PMU's event field, so another event would be counted");
	}
}

/* Perf does not say which counter it uses, so one dead counter puts all in doubt. */
static uint64_t counter_bit(int counter)
{
	return BIT(counter < 0 ? 0 : counter % MAX_COUNTERS);
}

/* Counts @name on every counter that takes it. Returns those that are not seen to count. */
static uint64_t counters_without(const struct core *core, const char *name, unsigned int levels)
{
	struct pass *pass = new_pass(core);
	uint64_t counting = 0, dead = 0;

	while (admit(pass, parse_control(name, levels)) == ADMITTED)
		continue;
	if (pass->count)
		run_workload(pass, &syscall_workload);
	for (size_t i = 0; i < pass->count; i++) {
		const struct pmuraw_count *count = pass_count(pass, i);

		*(count->value ? &counting : &dead) |= counter_bit(count->counter);
	}
	free_pass(pass);
	return counting ? dead : UINT64_MAX;
}

static uint64_t dead_counters(const struct core *core, unsigned int levels)
{
	uint64_t dead = counters_without(core, "cycles", levels);

	return dead ? dead & counters_without(core, "instructions", levels) : 0;
}

static bool is_silent_on(const struct finding *finding, unsigned int levels, uint64_t counters)
{
	return finding->state == EVENT_SILENT && finding->event->levels == levels &&
	       counters & counter_bit(finding->counter);
}

static void check_silence_at(struct core *core, unsigned int levels)
{
	uint64_t dead = dead_counters(core, levels);

	/* On its own, an event may be given a better counter. */
	for_each_finding(finding, core)
		if (is_silent_on(finding, levels, dead) && finding->counter >= 0 && ~dead)
			finding->state = EVENT_PENDING;
	measure_events(core, 1, "counting again");

	for_each_finding(finding, core)
		if (is_silent_on(finding, levels, dead))
			conclude(
				finding, EVENT_NOT_COUNTED,
				"it read 0 where cycles and instructions read 0 too; run 'pmuraw validate'");
}

void check_silence(struct core *core)
{
	uint64_t checked = 0;

	for_each_finding(finding, core) {
		if (finding->state != EVENT_SILENT || checked & BIT(finding->event->levels))
			continue;
		checked |= BIT(finding->event->levels);
		check_silence_at(core, finding->event->levels);
	}
}
