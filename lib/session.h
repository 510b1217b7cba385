/* SPDX-License-Identifier: LGPL-2.1-or-later */
#ifndef PMURAW_SESSION_H
#define PMURAW_SESSION_H

#include "events/events.h"
#include "pmuraw-inline.h"

/* One event of a session. */
struct tally {
	const struct event *event;
	int raw_index; /* among the module's totals, or -1 */
	struct pmuraw_count total;
	/* By CPU; those that it does not count separately have no back end. */
	struct pmuraw_count *cpus;
};

struct raw_side {
	int fd;
	uint32_t nr_events, nr_counts;
	struct tally *tallies[PMURAW_MAX_EVENTS];
	struct pmuraw_ioc_count *counts;
	const struct pmuraw_user_page *page;
};

struct perf_side {
	size_t nr_counters;
	struct perf_counter *counters;
	bool stopped_once;
};

struct pmuraw_session {
	const struct pmuraw_machine *machine;
	enum pmuraw_backend backend;
	unsigned int flags;
	bool cpu_wide; /* there are no tasks */
	bool chosen_cpus; /* or else @cpus is all of them */
	struct pmuraw_cpuset cpus;
	struct raw_side raw;
	struct perf_side perf;
	size_t nr_tallies;
	struct tally tallies[];
};

#define for_each_tally(tally, session)                 \
	for (struct tally *tally = (session)->tallies; \
	     tally < (session)->tallies + (session)->nr_tallies; tally++)

/* session.c */
struct pmuraw_count *pmr_tally_cpu(struct tally *tally, int cpu);

/* raw.c */
int pmr_raw_open(struct pmuraw_session *session, const struct pmuraw_target *target);
void pmr_raw_close(struct pmuraw_session *session);
int pmr_raw_enable(struct pmuraw_session *session, bool enable);
int pmr_raw_read(struct pmuraw_session *session);
uint64_t pmr_raw_value(struct pmuraw_session *session, const struct tally *tally);

/* perf.c */
int pmr_perf_open(struct pmuraw_session *session, const struct pmuraw_target *target);
void pmr_perf_close(struct pmuraw_session *session);
int pmr_perf_enable(struct pmuraw_session *session, bool enable);
void pmr_perf_read(struct pmuraw_session *session);
uint64_t pmr_perf_value(struct pmuraw_session *session, const struct tally *tally);

#endif /* PMURAW_SESSION_H */
