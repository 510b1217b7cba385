// SPDX-License-Identifier: LGPL-2.1-or-later
/* Walks the rings in place, and accounts for what was lost. */
#include <string.h>
#include <sys/epoll.h>

#include "sample/sampler.h"

#define HEADER_SIZE 8

/* The store-release tells the kernel that everything before the tail has been read. */
static void release_space(struct ring *ring)
{
	__atomic_store_n(ring->tail, ring->position, __ATOMIC_RELEASE);
	if (ring->aux)
		__atomic_store_n(ring->aux_tail, ring->aux_position, __ATOMIC_RELEASE);
}

/* Only perf's records can wrap, and only those are copied. */
static const void *whole_record(struct pmuraw_sampler *sampler, const struct ring *ring,
				size_t start, size_t size)
{
	size_t first = ring->size - start;

	if (size <= first)
		return ring->data + start;
	if (size > sizeof(sampler->whole))
		return NULL;
	memcpy(sampler->whole, ring->data + start, first);
	memcpy((char *)sampler->whole + first, ring->data, size - first);
	return sampler->whole;
}

static int next_in_ring(struct pmuraw_sampler *sampler, struct ring *ring)
{
	release_space(ring);
	if (ring->aux_wrapped) {
		sampler->record.perf_record = NULL;
		return pmr_take_aux(&sampler->record, ring, ring->aux_position, ring->aux_wrapped,
				    ring->aux_wrapped_flags);
	}

	while (ring->position != ring->end) {
		size_t start = ring->position & (ring->size - 1),
		       size = ring->size_of(ring->data + start);
		bool valid = size >= HEADER_SIZE && !(size % HEADER_SIZE) && size <= ring->size &&
			     size <= ring->end - ring->position;
		const void *record = valid ? whole_record(sampler, ring, start, size) : NULL;

		if (!record)
			return pmr_fail(
				-EIO,
				"cpu%d: the ring is damaged at byte %zu; did this program write to it?",
				ring->cpu, start);
		ring->position += size;
		ring->largest = size > ring->largest ? size : ring->largest;
		sampler->record = (struct pmuraw_record){ .cpu = ring->cpu };
		if (ring->parse(sampler, ring, record))
			return 1;
	}
	release_space(ring);
	return 0;
}

/* A round ends at the heads that it began with, however fast samples come. */
static void begin_round(struct pmuraw_sampler *sampler)
{
	struct epoll_event wakeups[64];

	pmr_follow_cpus(sampler);
	/* Perf's wakeups are edges, which stay pending until they are collected. */
	epoll_wait(sampler->epoll, wakeups, ARRAY_SIZE(wakeups), 0);
	for (size_t i = 0; i < sampler->nr_rings; i++) {
		struct ring *ring = &sampler->rings[i];

		ring->end = __atomic_load_n(ring->head, __ATOMIC_ACQUIRE);
		if (ring->end != ring->position)
			ring->backlog = ring->end - ring->position;
	}
	sampler->current = 0;
	sampler->in_round = true;
}

/* Events that share one of perf's rings may have had each other's losses reported. */
static uint64_t unreported_losses(const struct pmuraw_sampler *sampler, const struct source *source)
{
	int64_t own = (int64_t)(source->lost_in_kernel - source->view.lost), shared = 0;

	for_each_source(other, sampler)
		if (other->session == source->session &&
		    other->view.backend == source->view.backend)
			shared += (int64_t)(other->lost_in_kernel - other->view.lost);
	own = shared < own ? shared : own;
	return own > 0 ? (uint64_t)own : 0;
}

/* Before Linux 6.0 nothing counts what perf dropped after its last record. A full ring shows it. */
static void mark_uncounted_losses(struct pmuraw_sampler *sampler, const struct ring *ring)
{
	if (sampler->sampling.reads_lost || ring->fd < 0 ||
	    ring->backlog + ring->largest < ring->size)
		return;
	for_each_source(source, sampler)
		if (source->session == ring->session && source->view.backend == PMURAW_BACKEND_PERF)
			source->view.state |= PMURAW_GAP;
}

/* The kernel reports a loss with the next record that fits, so the last loss needs one from us. */
static bool report_last_loss(struct pmuraw_sampler *sampler)
{
	for (size_t i = 0; i < sampler->nr_rings; i++)
		if (sampler->rings[i].position !=
		    __atomic_load_n(sampler->rings[i].head, __ATOMIC_ACQUIRE))
			return false;
	for (size_t i = 0; i < sampler->nr_rings; i++)
		mark_uncounted_losses(sampler, &sampler->rings[i]);

	for_each_source(source, sampler) {
		if (!unreported_losses(sampler, source))
			continue;
		sampler->record = (struct pmuraw_record){
			.kind = PMURAW_RECORD_LOST,
			.event = (size_t)(source - sampler->sources),
			.id = source->ids[0],
			.cpu = pmuraw_cpuset_next(&source->view.cpus, -1),
			.time_ns = pmr_sample_clock_ns(),
			.lost = unreported_losses(sampler, source),
		};
		return true;
	}
	return false;
}

static void account(struct source *source, const struct pmuraw_record *record)
{
	struct pmuraw_sampled *sampled = &source->view;

	sampled->delivered += record->kind == PMURAW_RECORD_SAMPLE;
	source->throttle_records += record->kind == PMURAW_RECORD_THROTTLE;
	if (sampled->throttles < source->throttle_records)
		sampled->throttles = source->throttle_records;
	sampled->lost += record->lost;
	sampled->aux_bytes += record->aux_size;
	sampled->state |= (record->kind == PMURAW_RECORD_THROTTLE ? PMURAW_THROTTLED : 0) |
			  (record->aux_flags ? PMURAW_GAP : 0);
	if (sampled->backend == PMURAW_BACKEND_PERF)
		sampled->taken = sampled->delivered + sampled->lost;
}

int pmuraw_sampler_next(struct pmuraw_sampler *sampler, const struct pmuraw_record **record)
{
	int found = 0;

	if (!sampler->in_round)
		begin_round(sampler);

	while (sampler->current < sampler->nr_rings &&
	       !(found = next_in_ring(sampler, &sampler->rings[sampler->current])))
		sampler->current++;
	if (!found && sampler->stopped)
		found = report_last_loss(sampler);

	sampler->in_round = found > 0;
	if (found > 0) {
		account(&sampler->sources[sampler->record.event], &sampler->record);
		*record = &sampler->record;
	}
	return found;
}
