/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sampler with all that it needs, and what it has delivered. */
#ifndef PMURAW_GUEST_SAMPLING_H
#define PMURAW_GUEST_SAMPLING_H

#include <pmuraw-sample.h>

#include "guest/guest.h"

#define PERIOD 100000
#define SAMPLING(...) ((struct pmuraw_sampling){ __VA_ARGS__ })

struct sampler_run {
	struct pmuraw_machine *machine;
	struct pmuraw_events *events;
	struct pmuraw_sampler *sampler;
	const struct pmuraw_sampled *first;
	uint64_t in_spin, of_others, periods, kinds[PMURAW_RECORD_OTHER + 1], on_cpu[4];
};

int try_sampling(struct sampler_run *run, const char *events, struct pmuraw_target target,
		 struct pmuraw_sampling sampling);
void start_sampling(struct sampler_run *run, const char *events, struct pmuraw_target target,
		    struct pmuraw_sampling sampling);
/* Stops the sampler, and reads what is left. */
void finish_sampling(struct sampler_run *run);
void end_sampling(struct sampler_run *run);

/*
 * @run has sampled two periods of 10 million instructions, for which some of its events had no
 * counter. This runs six more, and finishes it. Such an event goes on from the next poll.
 */
void assert_lost_events_sample_again(struct sampler_run *run);
/* Samples 40 million cycles of this thread, beside a busy neighbour. */
void assert_400_samples(struct pmuraw_target target);

#endif /* PMURAW_GUEST_SAMPLING_H */
