// SPDX-License-Identifier: GPL-2.0-or-later
#include "support/forge.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HEADER_SIZE 104
#define ATTR_SIZE 112
#define EVENT_ID 1
#define NS_PER_TICK 10

enum { ATTR = 64, ROUND = 68, TRACE_INFO = 70, TRACE = 71, TIME_CONV = 79, FEATURE = 80 };
enum {
	BUILD_IDS = 2,
	NR_CPUS = 7,
	CPUDESC = 8,
	CPUID = 9,
	EVENT_DESC = 12,
	PMUS = 16,
	TRACE_INDEX = 18
};

void forge_put(struct forged_bytes *bytes, const void *data, size_t size)
{
	if (size > sizeof(bytes->data) - bytes->size)
		abort();
	memcpy(bytes->data + bytes->size, data, size);
	bytes->size += size;
}

void forge_integer(struct forged_bytes *bytes, uint64_t value, size_t size)
{
	forge_put(bytes, &value, size);
}

#define WORDS(...) (const uint64_t[]){ __VA_ARGS__ }, sizeof((const uint64_t[]){ __VA_ARGS__ })

static void put_padded(struct forged_bytes *bytes, const char *text)
{
	forge_put(bytes, text, strlen(text));
	forge_integer(bytes, 0, 8 - strlen(text) % 8);
}

static void put_sized(struct forged_bytes *bytes, const char *text)
{
	forge_integer(bytes, strlen(text) / 8 * 8 + 8, 4);
	put_padded(bytes, text);
}

static uint64_t pair(int low, int high)
{
	return (uint32_t)low | (uint64_t)(uint32_t)high << 32;
}

static uint64_t task_word(const struct forged *origin)
{
	return pair(origin->pid, origin->tid ? origin->tid : origin->pid);
}

struct forged_bytes *forge_feature(struct forge *forge, unsigned int feature)
{
	if (!forge->features[feature])
		forge->features[feature] = calloc(1, sizeof(struct forged_bytes));
	return forge->features[feature];
}

void forge_record(struct forge *forge, uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { type, misc, (uint16_t)(8 + forge->record.size) };

	fwrite(&header, sizeof(header), 1, forge->file);
	fwrite(forge->record.data, 1, forge->record.size, forge->file);
	forge->record.size = 0;
}

void forge_record_from(struct forge *forge, uint32_t type, uint16_t misc,
		       const struct forged *origin)
{
	forge_put(&forge->record,
		  WORDS(task_word(origin), origin->time, (uint64_t)origin->cpu, EVENT_ID));
	forge_record(forge, type, misc);
}

static uint16_t mode_of(const struct forged *origin)
{
	return origin->kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
}

static bool is_spe(const struct forge *forge)
{
	return forge->pmu && !strcmp(forge->pmu, "arm_spe_0");
}

static void describe(struct forge *forge, const struct perf_event_attr *attr)
{
	struct forged_bytes *events = forge_feature(forge, EVENT_DESC);
	char name[64];

	snprintf(name, sizeof(name), forge->pmu ? "%s//" : "%s",
		 forge->pmu ? forge->pmu : "cycles");
	forge_integer(events, pair(1, ATTR_SIZE), 8);
	forge_put(events, attr, ATTR_SIZE);
	forge_integer(events, 1, 4);
	put_sized(events, name);
	forge_integer(events, EVENT_ID, 8);

	forge_integer(forge_feature(forge, NR_CPUS), pair(64, 64), 8);
	put_sized(forge_feature(forge, CPUDESC),
		  forge->description ? forge->description : "forged");
	if (forge->cpuid)
		put_sized(forge_feature(forge, CPUID), forge->cpuid);
	if (forge->pmu) {
		forge_integer(forge_feature(forge, PMUS), pair(1, FORGE_PMU_TYPE), 8);
		put_sized(forge_feature(forge, PMUS), forge->pmu);
	}
}

static void begin_pipe(struct forge *forge, const struct perf_event_attr *attr)
{
	fwrite("PERFILE2\20\0\0\0\0\0\0\0", 16, 1, forge->file);
	forge_put(&forge->record, attr, ATTR_SIZE);
	forge_integer(&forge->record, EVENT_ID, 8);
	forge_record(forge, ATTR, 0);
	for (unsigned int i = 0; i < 256; i++) {
		if (!forge->features[i])
			continue;
		forge_integer(&forge->record, i, 8);
		forge_put(&forge->record, forge->features[i]->data, forge->features[i]->size);
		forge_record(forge, FEATURE, 0);
	}
}

/* The header is zeros until the end, as in pmuraw's own recordings. */
static void begin_file(struct forge *forge, const struct perf_event_attr *attr)
{
	struct forged_bytes start = { .size = HEADER_SIZE };

	forge_integer(&start, EVENT_ID, 8);
	forge_put(&start, attr, ATTR_SIZE);
	forge_put(&start, WORDS(HEADER_SIZE, 8));
	fwrite(start.data, start.size, 1, forge->file);
	forge->data_start = start.size;
}

void forge_begin(struct forge *forge, const char *path)
{
	struct perf_event_attr attr = {
		.type = forge->pmu ? FORGE_PMU_TYPE : PERF_TYPE_HARDWARE,
		.size = ATTR_SIZE,
		.sample_period = 1,
		.sample_type = FORGE_FIELDS | forge->fields,
		.sample_id_all = 1,
	};

	forge->file = fopen(path, "we");
	if (!forge->file)
		abort();
	describe(forge, &attr);
	(forge->pipe ? begin_pipe : begin_file)(forge, &attr);
	if (!is_spe(forge))
		return;

	forge_put(&forge->record, WORDS(4, NS_PER_TICK << 4, 0, 0, 0, 1));
	forge_record(forge, TIME_CONV, 0);
	forge_put(&forge->record, WORDS(4, FORGE_PMU_TYPE, 1));
	forge_record(forge, TRACE_INFO, 0);
}

void forge_comm(struct forge *forge, const struct forged *origin, const char *name)
{
	forge_integer(&forge->record, task_word(origin), 8);
	put_padded(&forge->record, name);
	forge_record_from(forge, PERF_RECORD_COMM, 0, origin);
}

void forge_fork(struct forge *forge, const struct forged *child, int parent)
{
	forge_put(&forge->record,
		  WORDS(pair(child->pid, parent),
			pair(child->tid ? child->tid : child->pid, parent), child->time));
	forge_record_from(forge, PERF_RECORD_FORK, 0, child);
}

void forge_mmap(struct forge *forge, const struct forged *origin, uint64_t start, uint64_t size,
		uint64_t offset, const char *path)
{
	forge_put(&forge->record, WORDS(task_word(origin), start, size, offset));
	put_padded(&forge->record, path);
	forge_record_from(forge, PERF_RECORD_MMAP, mode_of(origin), origin);
}

void forge_own_program(struct forge *forge, const struct forged *origin)
{
	char program[PATH_MAX] = "", line[PATH_MAX + 100];
	FILE *maps = fopen("/proc/self/maps", "re");
	uint64_t start, end, offset;

	if (!maps || readlink("/proc/self/exe", program, sizeof(program) - 1) < 0)
		abort();
	while (fgets(line, sizeof(line), maps))
		if (strstr(line, program) && sscanf(line, "%" SCNx64 "-%" SCNx64 " %*s %" SCNx64,
						    &start, &end, &offset) == 3)
			forge_mmap(forge, origin, start, end - start, offset, program);
	fclose(maps);
}

void forge_build_id(struct forge *forge, const char *path, const uint8_t id[20])
{
	struct forged_bytes *ids = forge_feature(forge, BUILD_IDS);
	struct perf_event_header header = { 0, PERF_RECORD_MISC_USER,
					    (uint16_t)(44 + strlen(path) / 8 * 8) };

	forge_put(ids, &header, sizeof(header));
	forge_integer(ids, UINT32_MAX, 4);
	forge_put(ids, id, 20);
	forge_integer(ids, 0, 4);
	put_padded(ids, path);
}

void forge_sample(struct forge *forge, const struct forged *sample)
{
	struct forged_bytes *body = &forge->record;
	size_t depth = 0;

	forge_put(body, WORDS(EVENT_ID, sample->ip, task_word(sample), sample->time));
	if (forge->fields & PERF_SAMPLE_ADDR)
		forge_integer(body, sample->address, 8);
	forge_put(body, WORDS((uint64_t)sample->cpu, sample->period ? sample->period : 1));
	if (forge->fields & PERF_SAMPLE_CALLCHAIN) {
		while (depth < 8 && sample->callers[depth])
			depth++;
		forge_put(body,
			  WORDS(depth + 2, sample->kernel ? PERF_CONTEXT_KERNEL : PERF_CONTEXT_USER,
				sample->ip));
		forge_put(body, sample->callers, 8 * depth);
	}
	if (forge->fields & PERF_SAMPLE_RAW) {
		forge_integer(body, sample->raw_size, 4);
		forge_put(body, sample->raw, sample->raw_size);
	}
	if (forge->fields & PERF_SAMPLE_WEIGHT)
		forge_put(body, WORDS(sample->latency, sample->source));
	forge_record(forge, PERF_RECORD_SAMPLE, mode_of(sample));
}

void forge_round(struct forge *forge)
{
	forge_record(forge, ROUND, 0);
}

static uint8_t *put_packet(uint8_t *at, uint8_t header, uint64_t payload)
{
	size_t size = (size_t)1 << (header >> 4 & 3);

	*at = header;
	memcpy(at + 1, &payload, size);
	return at + 1 + size;
}

void forge_spe_record(uint8_t record[FORGE_SPE_BYTES], const struct forged *sample)
{
	uint8_t *at = memset(record, 0, FORGE_SPE_BYTES);

	at = put_packet(at, 0xb0,
			(sample->ip & UINT64_MAX >> 8) | (sample->kernel ? 0xa0ULL : 0x80) << 56);
	if (!sample->anonymous)
		at = put_packet(at, 0x64, task_word(sample) >> 32);
	at = put_packet(at, sample->op ? 0x49 : 0x48, sample->op == FORGE_STORE);
	at = put_packet(at, 0x52, sample->events | 2);
	at = put_packet(at, 0x99, sample->latency / 2);
	at = put_packet(at, 0x98, sample->latency);
	if (sample->op)
		at = put_packet(put_packet(at, 0xb2, sample->address), 0x9a, 1);
	if (sample->op == FORGE_LOAD)
		at = put_packet(at, 0x43, sample->source);

	if (sample->time)
		put_packet(record + FORGE_SPE_BYTES - 9, 0x71, sample->time / NS_PER_TICK);
	else
		*at = 0x01;
}

void forge_aux(struct forge *forge, int cpu, const void *bytes, size_t size)
{
	struct forged_bytes *index = forge_feature(forge, TRACE_INDEX);

	/* Perf lists the pieces from this index. A file with more has no use for perf. */
	if (index->size + 24 <= sizeof(index->data)) {
		index->size += index->size ? 0 : 8;
		forge_put(index, WORDS((uint64_t)ftello(forge->file), 48));
		index->data[0]++;
	}
	forge_put(&forge->record,
		  WORDS(size, forge->aux_offsets[cpu], 0, pair(cpu, -1), (uint64_t)cpu));
	forge_record(forge, TRACE, 0);
	fwrite(bytes, 1, size, forge->file);
	forge->aux_offsets[cpu] += size;
}

static void end_file(struct forge *forge)
{
	uint64_t end = (uint64_t)ftello(forge->file), position = end, bits[4] = { 0 };
	struct forged_bytes header = { "PERFILE2", 8 };

	for (unsigned int i = 0; i < 256; i++)
		position += forge->features[i] ? 16 : 0;
	for (unsigned int i = 0; i < 256; i++) {
		if (!forge->features[i])
			continue;
		bits[i / 64] |= UINT64_C(1) << i % 64;
		fwrite((uint64_t[]){ position, forge->features[i]->size }, 16, 1, forge->file);
		position += forge->features[i]->size;
	}
	for (unsigned int i = 0; i < 256; i++)
		if (forge->features[i])
			fwrite(forge->features[i]->data, 1, forge->features[i]->size, forge->file);

	forge_put(&header, WORDS(HEADER_SIZE, ATTR_SIZE + 16, HEADER_SIZE + 8, ATTR_SIZE + 16,
				 forge->data_start, end - forge->data_start, 0, 0));
	forge_put(&header, bits, sizeof(bits));
	rewind(forge->file);
	fwrite(header.data, header.size, 1, forge->file);
}

void forge_end(struct forge *forge)
{
	if (!forge->pipe)
		end_file(forge);
	if (ferror(forge->file) || fclose(forge->file))
		abort();
	for (unsigned int i = 0; i < 256; i++)
		free(forge->features[i]);
}
