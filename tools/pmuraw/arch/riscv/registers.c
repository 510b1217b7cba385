// SPDX-License-Identifier: GPL-2.0-or-later
#include <ctype.h>

#include "arch/riscv/dependence.h"
#include "arch/riscv/registers.h"
#include "machine/machine.h"

#define NR_SBI_NUMBERS 64

/* A name with "%u" stands for the registers @reg + @first to @reg + @last. */
struct register_info {
	const char *name;
	uint32_t reg;
	const struct field *fields; /* up to one without a name; or NULL */
	uint32_t first, last;
};

/* clang-format off */
#define CSR(name) #name, PMURAW_RISCV_CSR(RISCV_##name)
#define COUNTER(n) PMURAW_RISCV_CSR(RISCV_COUNTER0 + (n))
#define NAMED(name) #name, PMURAW_RISCV_##name
#define TRAPS(name, number) { "TRAPS_" #name, PMURAW_RISCV_TRAPS(number), NULL, 0, 0 },
#define ONE(...) { __VA_ARGS__, 0, 0 }

static const struct field counter_bits[] = {
	{ "HPM", 31, 3 }, FLAG("IR", 2), FLAG("TM", 1), FLAG("CY", 0), { 0 }
};

static const struct register_info registers[] = {
	ONE(NAMED(MVENDORID), FIELDS({ "Bank", 31, 7 }, { "Offset", 6, 0 })),
	ONE(NAMED(MARCHID), NULL),
	ONE(NAMED(MIMPID), NULL),
	ONE(NAMED(SBI_VERSION), FIELDS({ "Major", 30, 24 }, { "Minor", 23, 0 })),
	ONE(NAMED(SBI_IMPL_ID), NULL),
	ONE(NAMED(SBI_IMPL_VERSION), NULL),
	ONE(NAMED(SBI_COUNTERS), NULL),
	ONE(NAMED(FEATURES),
	    FIELDS(FLAG("ExclusiveFirmwareEvents", 11), FLAG("ExclusiveEvents", 10),
		   FLAG("FixedFilters", 9), FLAG("Filters", 8), FLAG("Sscofpmf", 1), FLAG("PMU", 0))),
	ONE(NAMED(GENERAL_EVENTS), NULL),
	ONE(NAMED(CACHE_EVENTS), NULL),
	ONE(NAMED(FIRMWARE_EVENTS), NULL),
	ONE(NAMED(UNREADABLE), counter_bits),
	ONE(NAMED(DELEGATED), counter_bits),
	ONE(NAMED(UNASKED), counter_bits),

	ONE(CSR(SCOUNTEREN), counter_bits),
	ONE(CSR(SCOUNTINHIBIT), counter_bits),
	ONE(CSR(SCOUNTOVF), FIELDS({ "HPM", 31, 3 })),
	ONE(CSR(SIE), FIELDS(FLAG("LCOFIE", 13), FLAG("SEIE", 9), FLAG("STIE", 5), FLAG("SSIE", 1))),
	ONE(CSR(SIP), FIELDS(FLAG("LCOFIP", 13), FLAG("SEIP", 9), FLAG("STIP", 5), FLAG("SSIP", 1))),
	ONE("CYCLE", COUNTER(PMURAW_RISCV_CYCLE), NULL),
	ONE("TIME", COUNTER(RISCV_TIME_COUNTER), NULL),
	ONE("INSTRET", COUNTER(PMURAW_RISCV_INSTRET), NULL),
	{ "HPMCOUNTER%u", COUNTER(0), NULL, 3, 31 },
	{ "DELEGATED_COUNT%u", PMURAW_RISCV_DELEGATED_COUNT(0), NULL, 3, 31 },
	{ "DELEGATED_EVENT%u", PMURAW_RISCV_DELEGATED_EVENT(0),
	  FIELDS(FLAG("OF", 63), FLAG("SINH", 61), FLAG("UINH", 60), FLAG("VSINH", 59),
		 FLAG("VUINH", 58), { "Event", 55, 0 }), 3, 31 },

	{ "COUNTER_INFO%u", PMURAW_RISCV_COUNTER_INFO(0),
	  FIELDS(FLAG("Firmware", 63), { "Width", 17, 12 }, { "CSR", 11, 0 }), 0, NR_SBI_NUMBERS - 1 },
	{ "SBI_A%u", PMURAW_RISCV_SBI_ARGUMENT(0), NULL, 0, PMURAW_RISCV_NR_SBI_ARGUMENTS - 1 },
	ONE(NAMED(SBI_CALL), NULL),
	ONE(NAMED(SBI_ERROR), NULL),
	ONE(NAMED(SBI_VALUE), NULL),

	RISCV_SUPERVISOR_CSRS(TRAPS)
	RISCV_MACHINE_CSRS(TRAPS)
	TRAPS(CYCLE, RISCV_COUNTER0)
	TRAPS(TIME, RISCV_COUNTER0 + RISCV_TIME_COUNTER)
	TRAPS(INSTRET, RISCV_COUNTER0 + PMURAW_RISCV_INSTRET)
	{ "TRAPS_HPMCOUNTER%u", PMURAW_RISCV_TRAPS(RISCV_COUNTER0), NULL, 3, 31 },
	{ 0 },
};
/* clang-format on */

static const struct register_info *find_register(uint32_t reg)
{
	for (const struct register_info *info = registers; info->name; info++)
		if (reg >= info->reg + info->first && reg <= info->reg + info->last)
			return info;
	return NULL;
}

static bool is_riscv_register(uint32_t reg)
{
	return find_register(reg);
}

/* The specifications write the names in lower case. */
static struct register_name name_of(uint32_t reg)
{
	const struct register_info *info = find_register(reg);
	int length = (int)strcspn(info->name, "%");
	struct register_name name;

	snprintf(name.text, sizeof(name.text), "%.*s%u", length, info->name, reg - info->reg);
	if (!info->last)
		name.text[length] = '\0';
	for (char *letter = name.text; *letter; letter++)
		*letter = (char)tolower(*letter);
	return name;
}

static bool parse_name(const char *name, uint32_t *reg)
{
	for (const struct register_info *info = registers; info->name; info++) {
		if (strncasecmp(name, info->name, strcspn(info->name, "%")) != 0)
			continue;
		for (*reg = info->reg + info->first; *reg <= info->reg + info->last; ++*reg)
			if (!strcasecmp(name, name_of(*reg).text))
				return true;
	}
	return false;
}

static const struct field *fields_of(uint32_t reg)
{
	const struct register_info *info = find_register(reg);

	return info ? info->fields : NULL;
}

static void add_if_readable(const struct pmuraw_cpu *cpu, struct register_list *list, uint32_t reg)
{
	struct pmuraw_op op = { .code = PMURAW_OP_READ, .reg = reg };

	if (!pmuraw_sequence_run(machine(), cpu->id, PMURAW_SEQUENCE_LIVE, &op, 1, NULL) &&
	    op.value != UINT64_MAX)
		register_list_add(list, reg);
}

static void list_readable(const struct pmuraw_cpu *cpu, struct register_list *list)
{
	static const uint32_t controls[] = { RISCV_SCOUNTEREN, RISCV_SCOUNTINHIBIT, RISCV_SCOUNTOVF,
					     RISCV_SIE, RISCV_SIP };
	uint64_t delegated = id_register(cpu->id, PMURAW_RISCV_DELEGATED);
	uint64_t nr_numbers = id_register(cpu->id, PMURAW_RISCV_SBI_COUNTERS);

	for (size_t i = 0; i < cpu->nr_id_registers; i++)
		add_if_readable(cpu, list, cpu->id_registers[i].reg);
	for (size_t i = 0; i < ARRAY_SIZE(controls); i++)
		add_if_readable(cpu, list, PMURAW_RISCV_CSR(controls[i]));
	for (uint32_t n = 0; n < RISCV_NR_CSR_COUNTERS; n++) {
		if (delegated & BIT(n))
			register_list_add(list, PMURAW_RISCV_DELEGATED_EVENT(n));
		if (cpu->usable & BIT(n))
			register_list_add(list, COUNTER(n));
	}
	for (uint32_t n = 0; n < nr_numbers && n < NR_SBI_NUMBERS; n++)
		add_if_readable(cpu, list, PMURAW_RISCV_COUNTER_INFO(n));
}

bool riscv_has(int cpu, uint64_t features)
{
	return (id_register(cpu, PMURAW_RISCV_FEATURES) & features) == features;
}

const char *sbi_implementation(int cpu)
{
	static const char *const names[] = { "BBL",	"OpenSBI",  "Xvisor",  "KVM",
					     "RustSBI", "Diosix",   "Coffer",  "Xen",
					     "HSS",	"coreboot", "oreboot", "bhyve" };
	uint64_t id;

	return pmuraw_machine_id_register(machine(), cpu, PMURAW_RISCV_SBI_IMPL_ID, &id) &&
			       id < ARRAY_SIZE(names) ?
		       names[id] :
		       NULL;
}

const struct register_set riscv_registers = {
	.name_width = 18,
	.has = is_riscv_register,
	.name = name_of,
	.fields = fields_of,
	.parse = parse_name,
	.list_readable = list_readable,
	.dependence = &riscv_dependence,
};
