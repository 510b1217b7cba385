// SPDX-License-Identifier: GPL-2.0-or-later
/* Random requests that are well formed, and ways to corrupt them. */
#include <sys/mman.h>

#include "stress/stress.h"

#define ALL_CPUS ((1U << NR_CPUS) - 1)
#define SPE_OPTIONS UINT64_C(0x700010007)
#define IBS_OP_COUNTS_OPS (1 << 19)
#define INTEL_LOAD_LATENCY 0x1cd
#define MSR_PEBS_LD_LAT 0x3f6

struct request *new_request(void)
{
	size_t size = (sizeof(struct request) + PAGE - 1) / PAGE * PAGE;
	char *memory = mmap(NULL, size + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(memory != MAP_FAILED && !mprotect(memory, size, PROT_READ | PROT_WRITE));
	return (struct request *)(memory + size) - 1;
}

static uint32_t sometimes(uint32_t chances, uint32_t flag)
{
	return one_in(chances) ? flag : 0;
}

static void choose_period(struct pmuraw_ioc_counter *counter, enum pmuraw_ioc_unit unit)
{
	/* A short one floods the CPU with interrupts, until the module throttles it. */
	counter->period = one_in(32) ? 16 << below(10) : (1 + below(15)) << 20;
	if (unit == PMURAW_IOC_UNIT_SPE)
		return;
	if (unit == PMURAW_IOC_UNIT_IBS_FETCH)
		counter->period = counter->period / 256 * 16;

	counter->flags |= sometimes(4, PMURAW_CF_USER_CHAIN) | sometimes(4, PMURAW_CF_KERNEL_CHAIN);
	if (one_in(8)) {
		counter->flags |= PMURAW_CF_FREQUENCY;
		counter->period = 1 + below(1000);
	}
}

static void choose_pebs(struct pmuraw_ioc_counter *counter)
{
	counter->flags |= PMURAW_CF_PEBS | sometimes(2, PMURAW_CF_PEBS_MEMORY) |
			  sometimes(4, PMURAW_CF_PEBS_GPRS) | sometimes(8, PMURAW_CF_PEBS_XMM);
	counter->pebs_records = sometimes(3, below(PMURAW_MAX_PEBS_RECORDS + 1));
	if (one_in(4)) {
		counter->config = INTEL_LOAD_LATENCY;
		counter->extra_reg = MSR_PEBS_LD_LAT;
		counter->config1 = 3 + below(2);
	}
}

static void choose_counter(struct pmuraw_ioc_counter *counter, bool samples)
{
	static const uint16_t arm64_events[] = { 0x11, 0x11, 0x11, 0x08, 0x08, 0x00, 0x21 };
	static const uint16_t x86_events[] = { 0xc0, 0xc0, 0xc0, 0x3c, 0x76, 0xc4, 0x100, 0x200 };
	static const uint64_t riscv_events[] = { PMURAW_RISCV_CYCLES, PMURAW_RISCV_INSTRUCTIONS,
						 PMURAW_RISCV_FIRMWARE_EVENT | 4,
						 PMURAW_RISCV_FIRMWARE_EVENT | 7, 0x21 };
	static const uint64_t riscv_tlb_events[] = { PMURAW_RISCV_CACHE_EVENT(0x19),
						     PMURAW_RISCV_CACHE_EVENT(0x1b) };

	counter->config = machine.riscv ? PICK(riscv_events) :
			  machine.x86	? PICK(x86_events) :
					  PICK(arm64_events);
	/* QEMU aborts if one of these overflows, so they are only counted. */
	if (machine.riscv && !samples && one_in(3))
		counter->config = PICK(riscv_tlb_events);
	counter->flags |= sometimes(8, PMURAW_CF_INDIRECT) | sometimes(16, PMURAW_CF_INDEX);
	if (counter->flags & PMURAW_CF_INDEX)
		counter->index = one_in(2) ? below(8) : 30 + below(6);
	if (!samples) {
		counter->flags |= sometimes(12, PMURAW_CF_WIDE);
		counter->preload = sometimes(12, UINT32_MAX - below(100000));
	} else if (machine.cpu.pebs_why == PMURAW_WHY_NONE && one_in(2)) {
		choose_pebs(counter);
	}
}

static struct pmuraw_ioc_counter make_event(const struct pmuraw_ioc_configure *config)
{
	struct pmuraw_ioc_counter counter = { .flags = 1 + below(3) };

	if (config->unit == PMURAW_IOC_UNIT_PMU)
		choose_counter(&counter, config->ring_bytes);
	if (config->unit == PMURAW_IOC_UNIT_SPE)
		counter.config = random_bits() & SPE_OPTIONS;
	if (config->unit == PMURAW_IOC_UNIT_IBS_OP)
		counter.config = sometimes(2, IBS_OP_COUNTS_OPS);
	if (config->ring_bytes)
		choose_period(&counter, config->unit);
	return counter;
}

static void make_counters(struct request *request, unsigned int cpus)
{
	struct pmuraw_ioc_configure *config = &request->configure;
	struct pmuraw_ioc_counter events[LENGTH(request->counters) / NR_CPUS];

	for (uint32_t event = 0; event < config->nr_events; event++)
		events[event] = make_event(config);
	for (uint32_t cpu = 0; cpu < NR_CPUS; cpu++) {
		for (uint32_t event = 0; cpus >> cpu & 1 && event < config->nr_events; event++) {
			events[event].cpu = cpu;
			events[event].event = event;
			request->counters[config->nr_counters++] = events[event];
		}
	}
}

static void make_tasks(struct request *request)
{
	struct pmuraw_ioc_configure *config = &request->configure;

	config->nr_tasks = 1 + below(2);
	config->flags |= sometimes(2, PMURAW_SF_INHERIT) | sometimes(8, PMURAW_SF_ON_EXEC);
	request->tasks[0] = (struct pmuraw_ioc_task){ 0, sometimes(2, PMURAW_TF_PROCESS) };
	request->tasks[1] = (struct pmuraw_ioc_task){ getppid(), sometimes(2, PMURAW_TF_PROCESS) };
}

/* The range holds no code, so the module never sends a thread back to its start. */
static void read_in_shared_mode(struct request *request)
{
	request->configure.read_start = (uintptr_t)request;
	request->configure.read_end = (uintptr_t)request + PMURAW_MAX_READ_BYTES;
}

void make_session(struct request *request)
{
	struct pmuraw_ioc_configure *config = &request->configure;
	unsigned int cpus = one_in(4) ? ALL_CPUS : 1U << below(NR_CPUS);

	*config = (struct pmuraw_ioc_configure){
		.size = sizeof(*config),
		.flags = sometimes(3, PMURAW_SF_YIELD),
		.nr_events = 1,
		.unit = machine.units[below(machine.nr_units)],
		.counter_size = sizeof(request->counters[0]),
		.counters = (uintptr_t)request->counters,
		.task_size = sizeof(request->tasks[0]),
		.tasks = (uintptr_t)request->tasks,
	};
	if (config->unit == PMURAW_IOC_UNIT_PMU)
		config->nr_events += below(one_in(16) ? 8 : 2);
	if (config->unit == PMURAW_IOC_UNIT_SPE)
		config->aux_bytes = PAGE << below(3);
	if (config->unit != PMURAW_IOC_UNIT_PMU || one_in(2)) {
		config->ring_bytes = PAGE << below(2);
		config->watermark = sometimes(4, below(config->ring_bytes));
	}

	if (!config->ring_bytes && one_in(3)) {
		config->flags = PMURAW_SF_USER_READ;
		config->nr_tasks = 1;
		request->tasks[0] = (struct pmuraw_ioc_task){ 0 };
		cpus = ALL_CPUS;
		if (!machine.riscv && one_in(2))
			read_in_shared_mode(request);
	} else if (one_in(2)) {
		make_tasks(request);
	}
	make_counters(request, cpus);
}

/* Whether the session's first event is sampled by SPE, PEBS or IBS. */
bool is_precise(const struct request *request)
{
	return request->configure.unit != PMURAW_IOC_UNIT_PMU ||
	       request->counters[0].flags & PMURAW_CF_PEBS;
}

static struct pmuraw_ioc_op make_op(bool may_write)
{
	const struct known_register *known = &machine.registers[below(machine.nr_registers)];

	if (may_write && known->writable && !one_in(3))
		return (struct pmuraw_ioc_op){ PMURAW_IOC_OP_WRITE, 0, known->number,
					       known->write_mask &
						       (one_in(4) ? UINT64_MAX : random_bits()) };
	if (known->readable && !one_in(4))
		return (struct pmuraw_ioc_op){ PMURAW_IOC_OP_READ, 0, known->number, 0 };
	return (struct pmuraw_ioc_op){ .code = one_in(2) ? PMURAW_IOC_OP_ISB : PMURAW_IOC_OP_DSB };
}

/* The module leaves a sequence's barriers to its author, but the model of PMUv3 wants them. */
bool needs_barriers(const struct request *request)
{
	return machine.model && !machine.x86 && !(request->sequence.flags & PMURAW_QF_LIVE);
}

void make_sequence(struct request *request)
{
	uint32_t count = 1 + below(one_in(64) ? PMURAW_MAX_OPS : 8), loop = below(count);

	request->sequence = (struct pmuraw_ioc_sequence){
		.size = sizeof(request->sequence),
		.flags = sometimes(3, PMURAW_QF_LIVE),
		.cpu = below(NR_CPUS),
		.nr_ops = count,
		.op_size = sizeof(request->ops[0]),
		.ops = (uintptr_t)request->ops,
	};
	for (uint32_t i = 0; i < count; i++)
		request->ops[i] = make_op(!request->sequence.flags);
	if (needs_barriers(request)) {
		for (uint32_t i = 1; i < count; i += 2)
			request->ops[i] = (struct pmuraw_ioc_op){ .code = PMURAW_IOC_OP_ISB };
		loop &= ~1U;
	}
	if (one_in(8))
		request->ops[loop] = (struct pmuraw_ioc_op){ PMURAW_IOC_OP_LOOP,
							     below(count - loop), 0,
							     1 + below(16) };
}

void make_status(struct request *request, uint32_t nr_counters)
{
	request->status = (struct pmuraw_ioc_status){
		.size = sizeof(request->status),
		.nr_counts = nr_counters,
		.count_size = sizeof(request->counts[0]),
		.counts = (uintptr_t)request->counts,
	};
}

void corrupt(void *bytes, size_t size)
{
	static const uint32_t edges[] = { 0,	    1,	       7,	 8,	    63,
					  64,	    65,	       4095,	 4096,	    4097,
					  1U << 29, INT32_MAX, 1U << 31, UINT32_MAX };
	char *place = (char *)bytes + below(size / sizeof(uint32_t)) * sizeof(uint32_t);
	uint32_t word;

	memcpy(&word, place, sizeof(word));
	if (one_in(2))
		word ^= 1U << below(one_in(2) ? 8 : 32);
	else
		word = one_in(4) ? random_bits() : PICK(edges);
	memcpy(place, &word, sizeof(word));
}

uint64_t bad_address(const struct request *request)
{
	const uint64_t addresses[] = {
		0,
		(uintptr_t)(request + 1),
		(uintptr_t)(request + 1) - 4,
		(uintptr_t)bad_address,
		UINT64_C(0xffff800080010000), /* the kernel's text, on arm64 and on x86 */
		UINT64_C(0xffffffff81000000),
		UINT64_MAX - 7,
	};

	return PICK(addresses);
}
