// SPDX-License-Identifier: GPL-2.0-or-later
/* A recording from start to end: moves records from the rings into the file, in rounds. */
#include <signal.h>
#include <time.h>

#include "base/clock.h"
#include "base/failure.h"
#include "profile/record/describe.h"
#include "profile/record/output.h"
#include "profile/record/spe.h"
#include "profile/record/tasks.h"

#define ROUND_NS (100 * NS_PER_MS)
/* /proc must be read while the tasks exist, and there may be no event to announce them. */
#define PROC_ROUND_NS (10 * NS_PER_MS)
/* Longer than any record takes from getting its time to showing in its ring. */
#define MARK_INTERVAL_NS (10 * NS_PER_MS)
#define INTERRUPT_GRACE_NS NS_PER_S

static struct watch *running;

static void note_sample_time(struct recording *rec, uint64_t ns)
{
	if (!rec->first_sample_ns || ns < rec->first_sample_ns)
		rec->first_sample_ns = ns;
	if (ns > rec->last_sample_ns)
		rec->last_sample_ns = ns;
}

/* Readers release a record at the second mark after it. */
static void mark_round(struct recording *rec, uint64_t began_ns)
{
	bool has_records = rec->writer.size != rec->marked_size;

	if (began_ns < rec->marked_ns + MARK_INTERVAL_NS || !(has_records || rec->marked_records))
		return;
	write_finished_round(&rec->writer);
	rec->marked_records = has_records;
	rec->marked_size = rec->writer.size;
	rec->marked_ns = sample_clock_ns();
}

/*
 * At the end of a round, perf sorts and releases all that is no later than the
 * round before. What is found in /proc is dated to the start of that round, at
 * @previous_ns: before the samples that need it, and after all that is released.
 * Returns when this round began.
 */
uint64_t take_round(struct recording *rec, uint64_t previous_ns)
{
	uint64_t began_ns = sample_clock_ns();
	const struct pmuraw_record *record;
	int result;

	while ((result = pmuraw_sampler_next(rec->sampler, &record)) > 0) {
		if (record->kind == PMURAW_RECORD_SAMPLE)
			note_sample_time(rec, record->time_ns);
		output_record(rec, record);
		notice_tasks(rec, record);
	}
	check(result);
	describe_noticed(rec, previous_ns);
	describe_new_modules(rec, previous_ns);
	/*
	 * From a pipe or an unfinished file, perf decodes a CPU's SPE data only until it first runs
	 * out. Without marks, it has read all of that data before it decodes any.
	 */
	if (!rec->spe)
		mark_round(rec, began_ns);
	return began_ns;
}

/* If the recording fails, its command is not left behind. */
static void end_command(void)
{
	running->wake = -1;
	watch_finish(running);
}

static uint64_t round_length(const struct recording *rec)
{
	return relies_on_proc(rec) || rec->set_id_detached ||
			       !(rec->sampling.flags & PMURAW_SAMPLE_PROMPTLY) ?
		       PROC_ROUND_NS :
		       ROUND_NS;
}

static void sample(struct recording *rec)
{
	uint64_t round_ns = sample_clock_ns();
	struct watch *watch = &rec->watch;

	check(pmuraw_sampler_start(rec->sampler));
	watch_start(watch);
	running = watch;
	atexit(end_command);

	watch->wake = pmuraw_sampler_fd(rec->sampler);
	while (!watch_wait(watch, now_ns() + round_length(rec)) && !watch->interrupted) {
		round_ns = take_round(rec, round_ns);
		writer_flush(&rec->writer);
	}
	watch->wake = -1;

	check(pmuraw_sampler_stop(rec->sampler));
	take_round(rec, round_ns);
}

void capture(struct recording *rec)
{
	open_outputs(rec);
	watch_prepare(&rec->watch, &rec->options);
	rec->command = rec->watch.child;
	/* After the fork, so that only here these are errors like a full disk. */
	signal(SIGXFSZ, SIG_IGN);
	signal(SIGPIPE, SIG_IGN);
	open_sampler(rec);
	describe_setup(rec);

	writer_begin(&rec->writer);
	write_id_index(&rec->writer);
	if (rec->spe)
		spe_begin(rec);
	describe_kernel(rec);
	describe_targets(rec);
	writer_flush(&rec->writer);

	sample(rec);

	output_lost_totals(rec);
	if (rec->spe)
		spe_finish(rec);
	files_finish(&rec->files);
	describe_outcome(rec);
	close_outputs(rec);

	if (rec->watch.interrupted)
		watch_wait(&rec->watch, now_ns() + INTERRUPT_GRACE_NS);
	watch_finish(&rec->watch);
}
