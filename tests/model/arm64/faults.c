// SPDX-License-Identifier: GPL-2.0-only
/* Chooses the seeded fault, and implements those that miscount. */
#define pr_fmt(fmt) "pmuraw model: " fmt

#include <linux/moduleparam.h>
#include <linux/perf/arm_pmu.h>

#include "compat/compat.h"
#include "model.h"

#define ONE_IN 64
/* Perf's reloads move a counter by multiples of this, and are not events. */
#define RELOAD_STEP BIT(30)

enum model_fault model_fault;

static char *fault;
module_param(fault, charp, 0);
MODULE_PARM_DESC(fault, "The fault to seed");

static const char *const names[] = {
	"none",
#define FAULT(id, name) name,
#include "faults.def"
#include "spe-faults.def"
#undef FAULT
};

struct miscount {
	u64 last, events;
};

static DEFINE_PER_CPU(struct miscount[CYCLES + 1], miscounts);
static struct arm_pmu *perf_driver;
static u64 (*perf_read_counter)(struct perf_event *event);

bool model_perf_is_live(void)
{
	return perf_driver;
}

u64 model_faulty_count(unsigned int n, u64 value)
{
	struct miscount *miscount = this_cpu_ptr(&miscounts[n]);

	if (model_fault != FAULT_RAW_OVERCOUNT && (model_fault != FAULT_COUNTER0_OVERCOUNT || n))
		return value;

	miscount->events += (value - miscount->last) % RELOAD_STEP;
	miscount->last = value;
	return value + miscount->events / ONE_IN;
}

void model_count_written(unsigned int n, u64 value)
{
	*this_cpu_ptr(&miscounts[n]) = (struct miscount){ .last = value };
}

static u64 perf_read_too_much(struct perf_event *event)
{
	u64 value = perf_read_counter(event);
	u32 events = value - local64_read(&event->hw.prev_count);

	if (model_fault == FAULT_PERF_OVERCOUNT || compat_perf_counter(event) == 0)
		local64_add(events / ONE_IN, &event->count);
	return value;
}

static void find_perf_driver(void)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_HARDWARE, .size = sizeof(attr) };
	struct perf_event *event;

	attr.disabled = 1;
	event = compat_perf_create(&attr, cpumask_first(cpu_online_mask), NULL, NULL);
	if (IS_ERR(event))
		return;
	perf_driver = to_arm_pmu(event->pmu);
	compat_perf_release(event);
}

int model_faults_init(void)
{
	int index = fault ? match_string(names, ARRAY_SIZE(names), fault) : FAULT_NONE;

	if (index < 0) {
		pr_err("no fault is named %s\n", fault);
		return -EINVAL;
	}
	model_fault = index;

	find_perf_driver();
	if (perf_driver && (index == FAULT_PERF_OVERCOUNT || index == FAULT_COUNTER0_OVERCOUNT)) {
		perf_read_counter = perf_driver->read_counter;
		WRITE_ONCE(perf_driver->read_counter, perf_read_too_much);
	}
	return 0;
}

void model_faults_exit(void)
{
	if (!perf_read_counter)
		return;
	WRITE_ONCE(perf_driver->read_counter, perf_read_counter);
	kick_all_cpus_sync();
}
