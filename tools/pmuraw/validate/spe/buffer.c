// SPDX-License-Identifier: GPL-2.0-or-later
/* What becomes of samples: the buffer and its interrupt, collisions, and the PMU's count of them. */
#include <unistd.h>

#include "validate/spe/spe.h"

#define FEWEST_PAGES 4
/* A load's record has at least its two addresses, two counters, its events and its type. */
#define SHORTEST_LOAD_RECORD 28
#define CALM_PERIOD 4096
#define FIRST_SAMPLE_EVENT 0x4000

enum sample_event { SAMPLE_POP, SAMPLE_FEED, SAMPLE_FILTRATE, SAMPLE_COLLISION };

static const char *const event_names[] = { "SAMPLE_POP", "SAMPLE_FEED", "SAMPLE_FILTRATE",
					   "SAMPLE_COLLISION" };

static uint64_t samples_in_pages(size_t pages)
{
	return pages * (size_t)getpagesize() / SHORTEST_LOAD_RECORD;
}

static struct capture overfill(struct trial *trial)
{
	return spe_capture(trial,
			   (struct request){ .job = ruler_job,
					     .aux_pages = FEWEST_PAGES,
					     .samples = samples_in_pages(2 * FEWEST_PAGES) });
}

static void check_full(struct trial *trial)
{
	struct capture ruler = overfill(trial);
	int64_t size = FEWEST_PAGES * (int64_t)getpagesize();

	expect_between(trial, (int64_t)ruler.bytes, size / 2, size,
		       "bytes in a buffer that nobody emptied");
	if (!(ruler.flags & PMURAW_AUX_TRUNCATED))
		trial_fail(trial, "the buffer overflowed, and no loss was reported");
}

static void check_whole(struct trial *trial)
{
	struct capture ruler = overfill(trial);

	expect_sampled(trial, &ruler, ruler.count, "any operation");
	if (ruler.flags & PMURAW_AUX_PARTIAL)
		trial_fail(trial,
			   "PMBSR_EL1.DL was set, so the record that filled the buffer was cut");
	expect_equal(trial, ruler.damaged, 0,
		     "records that do not parse, the first at offset %#" PRIx64,
		     ruler.first_damage);
}

/* The records outgrow any part of the buffer that a driver hands the unit at once, but not all of it. */
static void check_interrupt(struct trial *trial)
{
	size_t pages = FEWEST_PAGES * trial_size(trial, 4, 1), size = pages * (size_t)getpagesize();
	struct capture trial_run =
		spe_capture(trial, (struct request){ .job = ruler_job, .samples = 32 });
	struct capture ruler;
	uint64_t samples;

	expect_sampled(trial, &trial_run, trial_run.count, "any operation");
	samples = size * 5 / 8 * trial_run.count / trial_run.bytes;
	ruler = spe_capture(trial, (struct request){ .job = ruler_job,
						     .aux_pages = pages,
						     .samples = samples });
	if (ruler.state & PMURAW_NO_INTERRUPT)
		trial_fail(trial, "the unit asked for service, and its interrupt never came");
	expect_between(trial, (int64_t)ruler.count, (int64_t)samples * 3 / 4, INT64_MAX,
		       "records of %" PRIu64 " periods, in a buffer that has room for all",
		       samples);
}

/* An addition is done in a few cycles, and the next sample is a thousand away. */
static void check_no_collision(struct trial *trial)
{
	struct capture flat =
		spe_capture(trial, (struct request){ .job = flat_job, .period = CALM_PERIOD });

	expect_sampled(trial, &flat, flat.count, "any operation");
	if (flat.flags & PMURAW_AUX_COLLISION)
		trial_fail(trial, "PMBSR_EL1.COLL was set, with samples %d operations apart",
			   CALM_PERIOD);
}

static void close_session(void *session)
{
	pmuraw_session_close(session);
}

/* Counts around the whole of a capture. By number: SPE requires the events, advertised or not. */
static int64_t count_around(struct trial *trial, enum sample_event number, struct request request,
			    struct capture *result)
{
	struct pmuraw_cpuset here = only_cpu(trial->cpu);
	struct pmuraw_target target = { .size = sizeof(target),
					.backend = trial->backend,
					.cpus = &here,
					.threads = &(pid_t){ gettid() },
					.nr_threads = 1 };
	const char *event = event_names[number];
	const struct pmuraw_count *count;
	struct pmuraw_session *session;
	int64_t value;

	require_spe(trial);
	trial_need(trial, pmuraw_session_open(pmuraw_events_array(trial_events(
						      trial, "r%x:u", FIRST_SAMPLE_EVENT + number)),
					      1, &target, &session));
	trial_defer(trial, close_session, session);
	trial_need(trial, pmuraw_session_start(session));
	*result = spe_capture(trial, request);
	trial_need(trial, pmuraw_session_stop(session));
	trial_need(trial, pmuraw_session_read(session));

	count = pmuraw_session_count(session, 0, PMURAW_ALL_CPUS);
	if (count->state & PMURAW_INEXACT)
		trial_skip(trial, "the count of %s is marked '%s'", event,
			   state_name(count->state));
	if (result->flags & PMURAW_AUX_TRUNCATED)
		trial_skip(trial, "records were lost, so they cannot be set against %s", event);
	value = (int64_t)count->value;
	trial_release(trial, session);
	return value;
}

/* A sample that is in flight when sampling stops may be on one side only. */
static void expect_one_per_record(struct trial *trial, enum sample_event event,
				  struct request request)
{
	struct capture loop;
	int64_t counted = count_around(trial, event, request, &loop), records = (int64_t)loop.count;

	expect_sampled(trial, &loop, loop.count, "any operation");
	expect_between(trial, counted, records - records / 50 - 2, records + records / 50 + 2,
		       "%s, beside %" PRId64 " records", event_names[event], records);
}

static void check_feed(struct trial *trial)
{
	expect_one_per_record(trial, SAMPLE_FEED,
			      (struct request){ .job = flat_job, .period = CALM_PERIOD });
}

static void check_filtrate(struct trial *trial)
{
	expect_one_per_record(trial, SAMPLE_FILTRATE,
			      (struct request){ .job = mixed_job, .terms = "branch_filter=1" });
}

static void check_population(struct trial *trial)
{
	struct request request = { .job = flat_job, .period = CALM_PERIOD };
	struct capture flat;
	int64_t counted = count_around(trial, SAMPLE_POP, request, &flat);
	int64_t ran = (int64_t)flat.instructions;

	expect_between(trial, counted, ran - ran / 10, ran + ran / 10,
		       "SAMPLE_POP, beside %s instructions", grouped(flat.instructions).text);
}

/* Misses at the shortest period collide on most cores. Whether or not they do, the two must agree. */
static void check_collision_count(struct trial *trial)
{
	struct request request = { .job = missing_job, .period = 1 };
	struct capture loop;
	int64_t counted = count_around(trial, SAMPLE_COLLISION, request, &loop);
	bool flagged = loop.flags & PMURAW_AUX_COLLISION;

	expect_between(trial, counted, flagged, flagged ? INT64_MAX : 0,
		       "SAMPLE_COLLISION, where PMBSR_EL1.COLL was %s",
		       flagged ? "set" : "never set");
	if (!flagged)
		trial_detail(trial, "no sample collided, and none was counted");
}

const struct check spe_buffer_checks[] = {
	{ "spe.buffer.full", "The unit fills its buffer, stops at the limit, and says so",
	  "Arm ARM, PMBLIMITR_EL1 and PMBSR_EL1.BSC", RUNS_ALONE, check_full, NULL },
	{ "spe.buffer.whole", "The record that fills the buffer is whole", "Arm ARM, PMBSR_EL1.DL",
	  RUNS_ALONE, check_whole, NULL },
	{ "spe.buffer.interrupt",
	  "A full buffer raises the interrupt, and sampling goes on after it",
	  RULE("Profiling Buffer management"), RUNS_ALONE, check_interrupt, NULL },
	{ "spe.collision.none", "Short operations far apart do not collide",
	  "Arm ARM, PMBSR_EL1.COLL", RUNS_ALONE, check_no_collision, NULL },
	{ "spe.count.population", "SAMPLE_POP counts the operations that could be sampled",
	  "Arm ARM, PMU event 0x4000", NEEDS_COUNTERS | RUNS_ALONE, check_population, NULL },
	{ "spe.count.feed", "SAMPLE_FEED counts the samples that are taken",
	  "Arm ARM, PMU event 0x4001", NEEDS_COUNTERS | RUNS_ALONE, check_feed, NULL },
	{ "spe.count.filtrate", "SAMPLE_FILTRATE counts the records that pass the filters",
	  "Arm ARM, PMU event 0x4002", NEEDS_COUNTERS | RUNS_ALONE, check_filtrate, NULL },
	{ "spe.count.collision", "SAMPLE_COLLISION counts just when a collision is flagged",
	  "Arm ARM, PMU event 0x4003", NEEDS_COUNTERS | RUNS_ALONE, check_collision_count, NULL },
	{ 0 },
};
