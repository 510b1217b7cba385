/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A sampler. It owns its sessions, its sources and its rings; pmuraw_sampler_close() frees them. */
#ifndef PMURAW_SAMPLER_H
#define PMURAW_SAMPLER_H

#include "pmuraw-x86.h"
#include "sample/ring.h"
#include "session/state.h"

/* One event of a sampler. */
struct source {
	struct pmuraw_sampled view;
	struct pmuraw_session *session;
	struct counted_event *counted;
	union perf_attr attr;
	enum pmuraw_writer writer; /* of the hardware's bytes that perf passes on in its samples */
	uint64_t *ids;
	uint64_t lost_in_kernel; /* as of the last stop */
	uint64_t throttle_records; /* fewer than the pauses, if a ring was full */
};

struct pmuraw_sampler {
	struct sampling sampling;
	struct pmuraw_events *tracker;
	size_t nr_sessions, nr_sources, nr_rings;
	struct pmuraw_session **sessions;
	struct source *sources;
	struct ring *rings;
	int epoll;
	uint64_t cpus_checked_ns;

	size_t current; /* the ring that is being read */
	bool in_round, stopped;
	struct pmuraw_record record;
	struct pmuraw_access access; /* of that record */
	uint64_t
		whole[(UINT16_MAX + 1) / sizeof(uint64_t)]; /* a copy of a perf record that wraps */
};

#define for_each_source(each, sampler)                 \
	for (struct source *each = (sampler)->sources; \
	     each < (sampler)->sources + (sampler)->nr_sources; each++)

/* sources.c */
uint64_t pmr_sample_clock_ns(void);
/* NULL if there is no memory. Earlier rings may move. */
struct ring *pmr_ring_add(struct pmuraw_sampler *sampler, const struct pmuraw_session *session,
			  int cpu);
int pmr_sampler_watch(struct pmuraw_sampler *sampler, int fd, uint32_t events);
int pmr_source_add_id(struct source *source, uint64_t id, int cpu);

/* raw.c and perf.c: map the rings of one of a session's back ends, and give its events ids. */
int pmr_raw_rings(struct pmuraw_sampler *sampler, struct pmuraw_session *session);
/* Only for the counters from index @first on. */
int pmr_perf_rings(struct pmuraw_sampler *sampler, struct pmuraw_session *session, size_t first);
/* After a stop, fetch how many samples the kernel took and lost. */
void pmr_raw_update_totals(struct source *source);
void pmr_perf_update_totals(struct source *source);
/* Sets up a perf ring that is mapped already. */
void pmr_perf_init_ring(struct ring *ring);

/* reopen.c: gives the perf back end events and rings on the CPUs that have come online. */
void pmr_follow_cpus(struct pmuraw_sampler *sampler);

#endif /* PMURAW_SAMPLER_H */
