// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw info: each CPU's PMU, decoded from its registers. */
#include <pmuraw-status.h>

#include "base/failure.h"
#include "base/json-input.h"
#include "base/printable.h"
#include "cli/options.h"
#include "machine/arch.h"
#include "machine/machine.h"
#include "machine/omissions.h"
#include "machine/platform.h"
#include "machine/provenance.h"
#include "machine/registers.h"
#include "output/json.h"
#include "output/names.h"
#include "output/wrap.h"

struct advertised {
	struct pmuraw_events *events;
	int cpu;
	json_t *names;
};

static int add_if_advertised(void *context, const char *name, const char *description)
{
	struct advertised *advertised = context;

	(void)description;
	pmuraw_events_clear(advertised->events);
	check(pmuraw_events_parse(advertised->events, name));
	if (pmuraw_event_support(pmuraw_events_array(advertised->events)[0], advertised->cpu,
				 NULL) == PMURAW_SUPPORT_YES)
		json_array_append_new(advertised->names, json_string(name));
	return 0;
}

static json_t *advertised_events(int cpu)
{
	struct advertised advertised = { .cpu = cpu, .names = json_array() };

	check(pmuraw_events_new(machine(), &advertised.events));
	pmuraw_events_each_name(advertised.events, host_arch()->event_names & ~PMURAW_NAMES_PMU,
				add_if_advertised, &advertised);
	pmuraw_events_free(advertised.events);
	return advertised.names;
}

static json_t *busy_counters(const struct pmuraw_cpu *cpu)
{
	struct pmuraw_cpuset here = only_cpu(cpu->id);
	uint64_t busy = cpu->held | cpu->foreign;
	struct pmuraw_status *status = NULL;
	json_t *counters = json_array();

	if (busy && pmuraw_status_read(&here, &status))
		status = NULL;

	for (unsigned int n = 0; n < MAX_COUNTERS; n++) {
		const struct pmuraw_holding *holding =
			status ? pmuraw_status_holding(status, cpu->id, n) : NULL;
		bool counts = holding && holding->has_event &&
			      (holding->started || holding->holder == PMURAW_HOLDER_FOREIGN);

		if (busy & BIT(n))
			json_array_append_new(
				counters,
				json_pack("{si ss so}", "counter", n, "holder",
					  cpu->held & BIT(n) ? "pmuraw" : "other", "event",
					  counts ? json_hex(holding->event) : json_null()));
	}
	pmuraw_status_free(status);
	return counters;
}

static json_t *id_registers(const struct pmuraw_cpu *cpu)
{
	json_t *values = json_object();

	for (size_t i = 0; i < cpu->nr_id_registers; i++)
		json_put(values, register_name(cpu->id_registers[i].reg).text,
			 json_hex(cpu->id_registers[i].value));
	return values;
}

/* It is empty without the module, and with one that is too old to keep them. */
static json_t *initial_registers(int cpu)
{
	struct pmuraw_id_register *registers = NULL;
	int count = pmuraw_machine_initial_registers(machine(), cpu, &registers);
	json_t *values = json_object();

	for (int i = 0; i < count; i++)
		json_put(values, register_name(registers[i].reg).text,
			 json_hex(registers[i].value));
	free(registers);
	return values;
}

/* Every key is there on every architecture. Each fills in those that it has a value for. */
static json_t *json_cpu(const struct pmuraw_cpu *cpu)
{
	uint64_t identity = host_arch()->identity(cpu);
	json_t *spe = json_pack("{sn so si}", "version", "unavailable",
				json_text(cpu->spe_unavailable), "interrupt", cpu->spe_interrupt);
	json_t *entry = json_pack(
		"{si sb si so sn so so so sb si si so so so so so so so}", "cpu", cpu->id, "online",
		cpu->online, "core_type", cpu->core_type, "identity",
		identity ? json_hex(identity) : json_null(), "pmu", "perf_pmu",
		json_text(cpu->perf_pmu), "mode", json_text(mode_name(cpu->mode)), "unavailable",
		json_text(cpu->unavailable), "kernel_at_el2", cpu->hyp_kernel, "counter_bits",
		cpu->counter_bits, "interrupt", cpu->interrupt, "implemented",
		json_hex(cpu->implemented), "usable", json_hex(cpu->usable), "free",
		json_hex(cpu->usable & ~(cpu->held | cpu->foreign)), "busy", busy_counters(cpu),
		"registers", id_registers(cpu), "events", advertised_events(cpu->id), "spe", spe);

	json_put(entry, "initial_registers", initial_registers(cpu->id));
	if (host_arch()->add_pmu)
		host_arch()->add_pmu(cpu, entry);
	return entry;
}

static void print_json(const struct pmuraw_cpuset *cpus, const struct strings *labels)
{
	json_t *result = json_result("info"), *list = json_array();

	pmuraw_for_each_cpu(id, cpus)
		json_array_append_new(list, json_cpu(machine_cpu(id)));
	add_date_and_labels(result, labels);
	json_put(result, "platform", json_platform());
	json_put(result, "left_out", json_left_out());
	json_put(result, "unchecked", json_boolean(pmuraw_machine_module(machine())->unchecked));
	json_put(result, "cpus", list);
	json_print(stdout, result, false);
}

static void print_mode(const struct pmuraw_cpu *cpu)
{
	if (cpu->mode == PMURAW_MODE_SHARED)
		puts("  Raw:        shared mode; counters are reserved from perf");
	else if (cpu->mode == PMURAW_MODE_OWNER && cpu->nmi)
		puts("  Raw:        owner mode, with NMIs and perf locked out; shared mode if perf comes first");
	else if (cpu->mode == PMURAW_MODE_OWNER && cpu->interrupt)
		printf("  Raw:        owner mode, with interrupt %u\n", cpu->interrupt);
	else if (cpu->mode == PMURAW_MODE_OWNER)
		puts("  Raw:        owner mode, without an interrupt");
	else if (!pmuraw_machine_module(machine())->unavailable)
		printf("  Raw:        unavailable: %s\n", cpu->unavailable);
}

static void print_busy(const struct pmuraw_cpu *cpu)
{
	json_t *counters = busy_counters(cpu), *counter;
	size_t i;

	json_array_foreach(counters, i, counter) {
		const char *event = json_get_string(counter, "event");

		if (!i)
			printf("  Busy:       cpu%d, with %d free:", cpu->id,
			       __builtin_popcountll(cpu->usable & ~(cpu->held | cpu->foreign)));
		printf("%s counter %d (%s, %s%s)", i ? "," : "",
		       (int)json_integer_value(json_object_get(counter, "counter")),
		       json_get_string(counter, "holder"), event ? "event " : "stopped",
		       event ? event : "");
	}
	if (json_array_size(counters))
		putchar('\n');
	json_decref(counters);
}

static void print_initial_registers(int cpu)
{
	json_t *values = initial_registers(cpu), *words = json_array(), *value;
	const char *name;

	if (json_object_size(values))
		json_array_append_new(words, json_sprintf("by the module, on cpu%d:", cpu));
	json_object_foreach(values, name, value)
		json_array_append_new(words, json_sprintf("%s=%s", name, json_string_value(value)));
	print_words("As found:", words);
	json_decref(values);
}

static void print_core_type(const struct pmuraw_cpu *cpu, const struct pmuraw_cpuset *like)
{
	const struct arch *arch = host_arch();
	char *list = cpu_list(like),
	     *identity = arch->identity(cpu) ? arch->describe_cpu(cpu) : NULL;

	printf("\nCPU %s%s%s\n", list, identity ? ": " : "", identity ? identity : "");
	if (arch->print_pmu)
		arch->print_pmu(cpu);
	print_mode(cpu);
	printf("  Perf:       %s\n", cpu->perf_pmu ? cpu->perf_pmu : "no driver for the PMU");
	print_words("Events:", advertised_events(cpu->id));
	print_initial_registers(cpu->id);
	pmuraw_for_each_cpu(id, like)
		print_busy(machine_cpu(id));
	free(identity);
	free(list);
}

static void print_hypervisor(void)
{
	json_t *found = json_platform();
	char *text = describe_platform(found);

	fputs("Hypervisor: ", stdout);
	print_text(stdout, 0, text);
	putchar('\n');
	free(text);
	json_decref(found);
}

static void print_summary(const struct pmuraw_cpuset *cpus)
{
	const struct pmuraw_module *module = pmuraw_machine_module(machine());
	struct pmuraw_cpuset firsts = one_of_each_type(cpus);
	bool counts = false, lacks = false;

	if (module->unavailable)
		printf("Module: %s\n", module->unavailable);
	else
		printf("Module: %s%s%s%s\n", module->version, *module->build ? ", build " : "",
		       module->build,
		       module->follows_tasks || module->left_out & PMURAW_WITHOUT_TASKS ?
			       "" :
			       "; it cannot follow tasks without CONFIG_TRACEPOINTS");
	if (module->unchecked)
		puts("Sequences: may be unchecked, as the module was loaded with unchecked=1");
	print_left_out();
	print_hypervisor();
	print_module_caveats(stdout);

	pmuraw_for_each_cpu(id, &firsts) {
		struct pmuraw_cpuset like = cpus_like(cpus, id);

		print_core_type(machine_cpu(id), &like);
		counts |= machine_cpu(id)->mode != PMURAW_MODE_NONE;
		lacks |= machine_cpu(id)->mode == PMURAW_MODE_NONE;
	}
	if (counts && lacks)
		puts("\nOnly some CPUs can count. A task that runs on the others gets a partial count.");
}

static int run_info(int argc, char **argv)
{
	static const struct option table[] = { BASIC_OPTIONS, CPU_OPTIONS, LABEL_OPTION, { 0 } };
	struct options options = { 0 };

	next_option(&info_command, table, argc, argv, &options);
	refuse_arguments(&info_command, &options);
	if (options.labels.count && !options.json)
		die(STATUS_USAGE, "a label is kept in a snapshot; add --json");

	if (options.json)
		print_json(chosen_cpus(&options), &options.labels);
	else
		print_summary(chosen_cpus(&options));
	free(options.labels.items);
	return STATUS_OK;
}

const struct command info_command = {
	.name = "info",
	.summary = "describe each CPU's PMU",
	.usage = "Usage: pmuraw info [OPTION...]\n"
		 "\n"
		 "Describes the PMU of each type of core, the counters that are in use, and\n"
		 "the registers as the module first found them.\n"
		 "\n"
		 "  -C, --cpu LIST         only these CPUs (default: all that are online)\n"
		 "  -j, --json             print a snapshot of every CPU\n"
		 "      --label KEY=VALUE  keep this in the snapshot, such as stepping=B0\n",
	.run = run_info,
};
