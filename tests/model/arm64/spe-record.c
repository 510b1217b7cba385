// SPDX-License-Identifier: GPL-2.0-only
/* Makes up an operation's fate, applies the filters, and writes the packets. */
#include <asm/virt.h>
#include <linux/sched.h>

#include "spe.h"

/* Packet headers; the payload's size is in bits 5:4. */
#define END 0x01
#define TIMESTAMP 0x71
#define EVENTS 0x52
#define DATA_SOURCE 0x53
#define CONTEXT 0x64
#define OPERATION_TYPE 0x48
#define COUNTER 0x98
#define ADDRESS 0xb0

enum { CLASS_OTHER, CLASS_MEMORY, CLASS_BRANCH };
enum { ADDRESS_PC, ADDRESS_TARGET, ADDRESS_VIRTUAL, ADDRESS_PHYSICAL };
enum { LATENCY_TOTAL, LATENCY_ISSUE, LATENCY_TRANSLATION };

#define RETIRED BIT(1)
#define L1_ACCESS BIT(2)
#define L1_REFILL BIT(3)
#define TLB_ACCESS BIT(4)
#define TLB_WALK BIT(5)
#define NOT_TAKEN BIT(6)
#define MISPREDICTED BIT(7)
#define LLC_ACCESS BIT(8)
#define LLC_MISS BIT(9)
#define MISALIGNED BIT(11)

#define NON_SECURE BIT_ULL(63)

struct fate {
	u16 events, source;
	u16 total, issue, translation;
};

/* Of 16 accesses, 12 hit. The sources have the numbers that Neoverse cores give them. */
static void access_memory(const struct operation *operation, struct fate *fate)
{
	static const struct fate levels[16] = {
		{ L1_REFILL | LLC_ACCESS | LLC_MISS, 0xe, 200 },
		{ L1_REFILL | LLC_ACCESS, 0xb, 40 },
		{ L1_REFILL, 0x8, 10 },
		{ L1_REFILL, 0x8, 10 },
	};
	const struct fate *level = &levels[spe_random() % ARRAY_SIZE(levels)];
	bool walk = spe_random() % 32 == 0;

	fate->events |= L1_ACCESS | TLB_ACCESS | level->events | (walk ? TLB_WALK : 0);
	if (spe_part.version >= 2 && operation->address & (operation->size - 1))
		fate->events |= MISALIGNED;
	fate->source = level->source;
	fate->translation = walk ? 30 : 1;
	fate->total += 3 + level->total + fate->translation;
}

static bool has_data(const struct operation *operation)
{
	return operation->kind != KIND_OTHER && operation->kind != KIND_BRANCH;
}

static struct fate make_up_fate(const struct operation *operation)
{
	struct fate fate = { .events = RETIRED, .issue = 1 + spe_random() % 4 };

	fate.total = fate.issue + 1;
	if (has_data(operation))
		access_memory(operation, &fate);
	if (operation->kind == KIND_BRANCH && !operation->taken)
		fate.events |= NOT_TAKEN;
	if (operation->kind == KIND_BRANCH && operation->subclass && spe_random() % 16 == 0) {
		fate.events |= MISPREDICTED;
		fate.total += 11;
	}
	return fate;
}

static bool passes(const struct spe_settings *settings, const struct operation *operation,
		   const struct fate *fate)
{
	static const u32 type_bits[] = {
		[KIND_BRANCH] = BIT(16),
		[KIND_LOAD] = BIT(17),
		[KIND_STORE] = BIT(18),
		[KIND_ATOMIC] = BIT(17) | BIT(18),
	};

	if (settings->filter & BIT(0) && settings->events & ~(u64)fate->events)
		return false;
	if (settings->filter & BIT(1) && !(settings->filter & type_bits[operation->kind]))
		return false;
	if (settings->filter & BIT(2) && fate->total < settings->latency)
		return false;
	return !(settings->filter & BIT(3) && settings->inverted_events & fate->events);
}

static void put(u8 **cursor, u8 header, u64 payload)
{
	unsigned int size = 1U << (header >> 4 & 3);

	*(*cursor)++ = header;
	for (; size; size--, payload >>= 8)
		*(*cursor)++ = payload;
}

static u64 code_address(const struct pt_regs *regs, u64 address)
{
	u64 level = user_mode(regs) ? 0 : 1 + is_kernel_in_hyp_mode();

	return NON_SECURE | level << 61 | (address & GENMASK_ULL(55, 0));
}

/* An access that is about to fault has no physical address. */
static void put_physical(u8 **cursor, u64 address)
{
	u64 interrupted = read_sysreg(par_el1), result;

	asm volatile("at s1e1r, %0\n\tisb" : : "r"(address));
	result = read_sysreg(par_el1);
	write_sysreg(interrupted, par_el1);
	if (!(result & 1))
		put(cursor, ADDRESS | ADDRESS_PHYSICAL,
		    NON_SECURE | (result & GENMASK_ULL(51, 12)) | (address & 0xfff));
}

static void put_data(u8 **cursor, const struct spe_settings *settings,
		     const struct operation *operation, const struct fate *fate)
{
	put(cursor, OPERATION_TYPE | CLASS_MEMORY, operation->subclass);
	put(cursor, ADDRESS | ADDRESS_VIRTUAL, operation->address);
	put(cursor, COUNTER | LATENCY_TRANSLATION, fate->translation);
	if (settings->control & BIT(4))
		put_physical(cursor, operation->address);
	if (operation->kind == KIND_LOAD)
		put(cursor, DATA_SOURCE, fate->source);
}

static void put_end(u8 **cursor, const struct spe_settings *settings)
{
	if (!(settings->control & BIT(5)))
		*(*cursor)++ = END;
	else if (settings->control & BIT(6))
		put(cursor, TIMESTAMP, read_sysreg(cntpct_el0));
	else
		put(cursor, TIMESTAMP, read_sysreg(cntvct_el0));
}

/* Returns the record's length, or 0 if a filter drops it. */
size_t spe_record(const struct spe_settings *settings, struct pt_regs *regs, u8 *record)
{
	struct operation operation;
	u8 *cursor = record;
	struct fate fate;

	if (!spe_decode(regs, &operation))
		return 0;
	fate = make_up_fate(&operation);
	if (!passes(settings, &operation, &fate))
		return 0;

	put(&cursor, ADDRESS | ADDRESS_PC, code_address(regs, regs->pc));
	if (settings->control & BIT(3))
		put(&cursor, CONTEXT | is_kernel_in_hyp_mode(), current->pid);
	put(&cursor, EVENTS, fate.events);
	put(&cursor, COUNTER | LATENCY_ISSUE, fate.issue);
	put(&cursor, COUNTER | LATENCY_TOTAL, fate.total);

	if (has_data(&operation))
		put_data(&cursor, settings, &operation, &fate);
	else
		put(&cursor, OPERATION_TYPE | (operation.kind ? CLASS_BRANCH : CLASS_OTHER),
		    operation.subclass);
	if (operation.taken)
		put(&cursor, ADDRESS | ADDRESS_TARGET, code_address(regs, operation.address));
	put_end(&cursor, settings);
	return cursor - record;
}
