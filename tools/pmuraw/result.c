// SPDX-License-Identifier: GPL-2.0-or-later
/* What every result says of itself: its provenance, and the state of its counts. */
#include <sys/utsname.h>

#include "cli.h"
#include "regs/x86.h"

#define SCHEMA 1

/* The worst first. */
static const struct {
	unsigned int state;
	const char *name;
} states[] = {
	{ PMURAW_UNSUPPORTED, "not supported" },
	{ PMURAW_NOT_COUNTED, "not counted" },
	{ PMURAW_FAULT, "hardware fault" },
	{ PMURAW_KVM, "stopped for KVM" },
	{ PMURAW_NO_INTERRUPT, "no interrupt" },
	{ PMURAW_DISTURBED, "disturbed" },
	{ PMURAW_LOST, "counter lost" },
	{ PMURAW_LATE, "wrap possibly missed" },
	{ PMURAW_TASK_LOST, "task lost" },
	{ PMURAW_PARTIAL, "partial" },
	{ PMURAW_THROTTLED, "throttled" },
	{ PMURAW_GAP, "gaps" },
	{ PMURAW_PAUSED, "paused" },
	{ PMURAW_OFFLINE, "cpu offline" },
	{ PMURAW_SIMULATED, "simulated" },
	{ PMURAW_UNADVERTISED, "not advertised" },
};

const char *state_name(unsigned int state)
{
	for (size_t i = 0; i < ARRAY_SIZE(states); i++)
		if (state & states[i].state)
			return states[i].name;
	return "counted";
}

json_t *json_states(unsigned int state)
{
	json_t *names = json_array();

	for (size_t i = 0; i < ARRAY_SIZE(states); i++)
		if (state & states[i].state)
			json_array_append_new(names, json_string(states[i].name));
	return names;
}

void print_states(FILE *stream, unsigned int state)
{
	for (size_t i = 0; i < ARRAY_SIZE(states); i++)
		if (state & states[i].state)
			fprintf(stream, " [%s]", states[i].name);
}

void print_module_caveats(FILE *stream)
{
	const struct pmuraw_module *module = pmuraw_machine_module(machine());

	if (module->simulated)
		fputs("Simulated: a model stands in for the PMU. These are not measurements.\n",
		      stream);
	if (module->traced)
		fputs("The module logs each register access, which adds to counts of the kernel.\n",
		      stream);
}

const char *mode_name(enum pmuraw_mode mode)
{
	return mode == PMURAW_MODE_OWNER ? "owner" : mode == PMURAW_MODE_SHARED ? "shared" : NULL;
}

const char *backend_name(enum pmuraw_backend backend)
{
	return backend == PMURAW_BACKEND_RAW  ? "raw" :
	       backend == PMURAW_BACKEND_PERF ? "perf" :
						"auto";
}

static json_t *json_owning(char *text)
{
	json_t *string = json_string(text);

	free(text);
	return allocated(string);
}

/* NULL becomes null. */
json_t *json_text(const char *text)
{
	json_t *string = text ? json_string(text) : json_null();

	return string ? string : json_owning(printable(text));
}

/* Registers are strings, since many readers of JSON hold only 53 bits. */
json_t *json_hex(uint64_t value)
{
	return json_owning(format("0x%" PRIx64, value));
}

json_t *json_cpus(const struct pmuraw_cpuset *cpus)
{
	return json_owning(cpu_list(cpus));
}

void json_put(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, allocated(value));
}

/* Null if the file cannot be read. */
static json_t *json_first_line(const char *path)
{
	FILE *file = fopen(path, "re");
	char line[4096];
	bool found = file && fgets(line, sizeof(line), file);

	if (file)
		fclose(file);
	if (found)
		line[strcspn(line, "\n")] = '\0';
	return json_text(found ? line : NULL);
}

static json_t *json_firmware(void)
{
	return json_pack("{so so so so}", "model",
			 json_first_line("/sys/firmware/devicetree/base/model"), "product",
			 json_first_line("/sys/class/dmi/id/product_name"), "vendor",
			 json_first_line("/sys/class/dmi/id/bios_vendor"), "version",
			 json_first_line("/sys/class/dmi/id/bios_version"));
}

static json_t *json_kernel(void)
{
	struct utsname system = { 0 };

	uname(&system);
	return json_pack("{so so so so}", "release", json_text(system.release), "version",
			 json_text(system.version), "machine", json_text(system.machine),
			 "command_line", json_first_line("/proc/cmdline"));
}

static json_t *json_module(void)
{
	const struct pmuraw_module *module = pmuraw_machine_module(machine());

	return json_pack("{so so so sb sb}", "unavailable", json_text(module->unavailable),
			 "version", json_text(module->version), "build", json_text(module->build),
			 "simulated", module->simulated, "traced", module->traced);
}

static json_t *json_core_type(const struct pmuraw_cpu *cpu, const struct pmuraw_cpuset *like)
{
	json_t *type = json_pack("{so sn sn so so}", "cpus", json_cpus(like), "identity",
				 "description", "mode", json_text(mode_name(cpu->mode)), "perf_pmu",
				 json_text(cpu->perf_pmu));

	if (cpu->identity) {
		json_put(type, "identity", json_hex(cpu->identity));
		json_put(type, "description", json_owning(describe_midr(cpu->identity)));
	} else if (cpu->x86) {
		json_put(type, "identity", json_hex(cpu->x86->signature));
		json_put(type, "description", json_owning(describe_x86(cpu->x86)));
		json_put(type, "microcode",
			 cpu->x86->microcode ? json_hex(cpu->x86->microcode) : json_null());
	}
	return type;
}

static json_t *json_core_types(void)
{
	const struct pmuraw_cpuset *online = pmuraw_machine_online(machine());
	struct pmuraw_cpuset firsts = one_of_each_type(online);
	json_t *types = json_array();

	pmuraw_for_each_cpu(id, &firsts) {
		struct pmuraw_cpuset like = cpus_like(online, id);

		json_array_append_new(types, json_core_type(machine_cpu(id), &like));
	}
	return types;
}

json_t *json_result(const char *command)
{
	return allocated(json_pack("{si ss s{ss so so so so}}", "schema", SCHEMA, "command",
				   command, "provenance", "pmuraw", pmuraw_version(), "core_types",
				   json_core_types(), "firmware", json_firmware(), "kernel",
				   json_kernel(), "module", json_module()));
}

/* Consumes @result. Being ASCII, it cannot steer a terminal. */
void json_print(FILE *stream, json_t *result, bool one_line)
{
	char *text =
		allocated(json_dumps(result, (one_line ? JSON_COMPACT : JSON_INDENT(2)) |
						     JSON_ENSURE_ASCII | JSON_REAL_PRECISION(9)));

	fprintf(stream, "%s\n", text);
	free(text);
	json_decref(result);
}
