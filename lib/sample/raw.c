// SPDX-License-Identifier: LGPL-2.1-or-later
/* The module's rings and their records. */
#include <sys/epoll.h>
#include <sys/mman.h>

#include "sample/sampler.h"

/* These ids are far above those of perf, which count from 1. */
static uint64_t id_of(size_t event, int cpu)
{
	return (UINT64_C(1) << 48) + (uint64_t)event * PMURAW_MAX_CPUS + (uint64_t)cpu;
}

static size_t size_of_record(const void *record)
{
	return ((const struct pmuraw_ring_header *)record)->size;
}

static bool parse_sample(struct pmuraw_record *record, const struct pmuraw_ring_sample *sample,
			 size_t size)
{
	size_t chain_size;

	if (size < sizeof(*sample))
		return false;
	chain_size = ((size_t)sample->nr_kernel + sample->nr_user) * sizeof(uint64_t);
	if (chain_size > size - sizeof(*sample))
		return false;

	record->kind = PMURAW_RECORD_SAMPLE;
	record->pc = sample->pc;
	record->period = sample->period;
	record->level = sample->level == PMURAW_CF_USER ? PMURAW_LEVEL_USER : PMURAW_LEVEL_KERNEL;
	record->nr_kernel = sample->nr_kernel;
	record->nr_user = sample->nr_user;
	record->kernel_chain = (const void *)((const char *)sample + size - chain_size);
	record->user_chain = record->kernel_chain + sample->nr_kernel;
	return true;
}

/* Hardware bytes that cannot be decoded are still handed out, with the interrupt's PC. */
static bool parse_precise(struct pmuraw_sampler *sampler, const struct pmuraw_ring_precise *precise)
{
	const struct pmuraw_ring_header *header = &precise->sample.common.header;
	struct pmuraw_record *record = &sampler->record;
	struct source *source = &sampler->sources[record->event];
	const struct event *event = source->counted->event;
	const struct pmu_unit *unit = event->unit->standalone ? event->unit :
								event->machine->arch->precise;

	if (!unit || !unit->decode || header->type != unit->ring_type ||
	    header->size < sizeof(*precise) ||
	    (size_t)precise->offset + precise->bytes > header->size ||
	    !parse_sample(record, &precise->sample, header->size))
		return false;

	record->writer = unit->writer;
	record->capabilities = precise->capabilities;
	record->hardware = (const char *)precise + precise->offset;
	record->hardware_size = precise->bytes;
	sampler->access.size = sizeof(sampler->access);
	source->view.undecoded += !unit->decode(event, record, &sampler->access);
	return true;
}

static bool find_event(struct pmuraw_sampler *sampler, const struct raw_backend *raw, size_t index)
{
	for_each_source(source, sampler) {
		sampler->record.event = (size_t)(source - sampler->sources);
		if (index < raw->nr_events && source->counted == raw->events[index])
			return true;
	}
	return false;
}

static bool parse_record(struct pmuraw_sampler *sampler, struct ring *ring, const void *bytes)
{
	const struct pmuraw_ring_common *common = bytes;
	const struct pmuraw_ring_lost *lost = bytes;
	const struct pmuraw_ring_aux *aux = bytes;
	struct pmuraw_record *record = &sampler->record;
	size_t size = common->header.size;

	if (size < sizeof(*common) ||
	    !find_event(sampler, &ring->session->raw, common->header.event))
		return false;
	record->id = id_of(record->event, ring->cpu);
	record->pid = (pid_t)common->pid;
	record->tid = (pid_t)common->tid;
	record->time_ns = common->time;

	switch (common->header.type) {
	case PMURAW_RING_SAMPLE:
		return parse_sample(record, bytes, size);
	case PMURAW_RING_LOST:
		record->kind = PMURAW_RECORD_LOST;
		record->lost = size >= sizeof(*lost) ? lost->samples : 0;
		return true;
	case PMURAW_RING_THROTTLE:
		record->kind = PMURAW_RECORD_THROTTLE;
		return true;
	case PMURAW_RING_UNTHROTTLE:
		record->kind = PMURAW_RECORD_UNTHROTTLE;
		return true;
	case PMURAW_RING_AUX:
		return size >= sizeof(*aux) &&
		       pmr_take_aux(&sampler->record, ring, aux->offset, aux->bytes, aux->flags);
	default:
		return parse_precise(sampler, bytes);
	}
}

static int map_ring(struct pmuraw_sampler *sampler, const struct pmuraw_session *session, int cpu)
{
	const struct pmuraw_sampling *options = &sampler->sampling.options;
	struct ring *ring = pmr_ring_add(sampler, session, cpu);
	struct pmuraw_ring_page *page;
	int err;

	if (!ring)
		return pmr_no_memory();
	err = pmr_ring_map(ring, session->raw.fd, PMURAW_MAP_RING(cpu), options->ring_bytes);
	if (!err && session->unit->uses_aux)
		err = pmr_ring_map_aux(ring, session->raw.fd, PMURAW_MAP_AUX(cpu),
				       options->aux_bytes, PROT_READ);
	if (err)
		return err;

	page = ring->mapping;
	ring->head = (const uint64_t *)&page->head;
	ring->tail = (uint64_t *)&page->tail;
	ring->aux_tail = (uint64_t *)&page->aux_tail;
	ring->parse = parse_record;
	ring->size_of = size_of_record;
	return 0;
}

int pmr_raw_rings(struct pmuraw_sampler *sampler, struct pmuraw_session *session)
{
	const struct raw_backend *raw = &session->raw;
	int err;

	if (raw->fd < 0)
		return 0;

	/* The counts are in order of CPU. */
	err = pmr_sampler_watch(sampler, raw->fd, EPOLLIN);
	for (uint32_t i = 0; i < raw->nr_counts && !err; i++) {
		int cpu = (int)raw->counts[i].cpu;

		if (!i || raw->counts[i - 1].cpu != raw->counts[i].cpu)
			err = map_ring(sampler, session, cpu);
		if (!err && find_event(sampler, raw, raw->counts[i].event))
			err = pmr_source_add_id(&sampler->sources[sampler->record.event],
						id_of(sampler->record.event, cpu), cpu);
	}
	return err;
}

void pmr_raw_update_totals(struct source *source)
{
	const struct raw_backend *raw = &source->session->raw;

	source->view.taken = 0;
	source->view.throttles = 0;
	source->lost_in_kernel = 0;
	for (uint32_t i = 0; i < raw->nr_counts; i++) {
		if ((int)raw->counts[i].event != source->counted->raw_index)
			continue;
		source->view.taken += raw->counts[i].taken;
		source->view.throttles += raw->counts[i].throttles;
		source->lost_in_kernel += raw->counts[i].lost;
	}
}
