// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds out which events fit on the counters together, and counts them over a workload. */
#include <errno.h>
#include <sys/param.h>

#include "base/failure.h"
#include "base/memory.h"
#include "cmd/survey/survey.h"
#include "machine/arch.h"
#include "machine/perf-flaws.h"
#include "machine/machine.h"
#include "output/progress.h"

#define LONGER_RUN_FACTOR 3

struct pmuraw_target this_thread_on(const struct pmuraw_cpuset *here, enum pmuraw_backend backend)
{
	static const pid_t caller;

	return (struct pmuraw_target){ .size = sizeof(struct pmuraw_target),
				       .backend = backend,
				       .cpus = here,
				       .threads = &caller,
				       .nr_threads = 1 };
}

static void check_after_progress(int err)
{
	if (err)
		hide_progress_bar();
	check(err);
}

struct pass *new_pass(const struct core *core)
{
	struct pass *pass = allocate(1, sizeof(*pass));

	pass->core = core;
	return pass;
}

static void close_session(struct pass *pass)
{
	pmuraw_session_close(pass->session);
	pass->session = NULL;
}

void free_pass(struct pass *pass)
{
	close_session(pass);
	free(pass);
}

static int open_session(struct pass *pass)
{
	struct pmuraw_cpuset here = only_cpu(pass->core->cpu);
	struct pmuraw_target target = this_thread_on(&here, pass->core->backend);
	struct pmuraw_session *session;
	int err = pmuraw_session_open(pass->events, pass->count, &target, &session);

	pass->session = err ? NULL : session;
	return err;
}

const struct pmuraw_count *pass_count(const struct pass *pass, size_t event)
{
	return pmuraw_session_count(pass->session, event, PMURAW_ALL_CPUS);
}

/* perf_event accepts any number of events. Too many show only when some are not scheduled. */
static bool all_are_scheduled(struct pass *pass)
{
	for (size_t i = 0; i < pass->count; i++)
		if (pass_count(pass, i)->state &
		    (PMURAW_NOT_COUNTED | PMURAW_PARTIAL | PMURAW_LOST))
			return refuse(
				"it was never given a counter; 'pmuraw status' shows who holds them");
	return true;
}

static void explain_unsupported(const struct pass *pass, const struct pmuraw_event *event)
{
	uint64_t code;

	if (pmuraw_event_support(event, pass->core->cpu, &code) != PMURAW_SUPPORT_NO)
		set_problem("the kernel's driver does not count it");
	else if (code == UINT64_MAX)
		set_problem("the name has no number on this type of core");
	else
		set_problem(
			"the CPU does not advertise it; give its number as rNN to count it all the same");
}

static enum admission try_session(struct pass *pass)
{
	int err = open_session(pass);

	if (err == -EACCES || err == -ENOMEM || err == -EMFILE)
		check_after_progress(err);
	if (err) {
		set_problem("%s", pmuraw_error());
		return err == -EBUSY ? NO_ROOM : REFUSED;
	}

	check_after_progress(pmuraw_session_start(pass->session));
	check_after_progress(pmuraw_session_stop(pass->session));
	check_after_progress(pmuraw_session_read(pass->session));
	if (!(pass_count(pass, pass->count - 1)->state & PMURAW_UNSUPPORTED))
		return all_are_scheduled(pass) ? ADMITTED : NO_ROOM;
	explain_unsupported(pass, pass->events[pass->count - 1]);
	return REFUSED;
}

static bool counts_alone(const struct pmuraw_event *event, int cpu)
{
	const char *reason = NULL;
	uint64_t code = UINT64_MAX;

	pmuraw_event_support(event, cpu, &code);
	if (host_arch()->why_not_alone)
		reason = host_arch()->why_not_alone(code);
	return !reason || refuse("%s", reason);
}

enum admission admit(struct pass *pass, const struct pmuraw_event *event)
{
	enum admission admission;

	if (pass->count == MAX_COUNTERS)
		return NO_ROOM;
	if (!counts_alone(event, pass->core->cpu))
		return REFUSED;
	pass->events[pass->count++] = event;
	if (pass->core->backend == PMURAW_BACKEND_PERF &&
	    clash_in_perf((struct event_set){ pass->events, pass->count }))
		admission = NO_ROOM;
	else
		admission = try_session(pass);
	close_session(pass);
	pass->count -= admission != ADMITTED;
	return admission;
}

/* Not inlined, so that runs of both lengths execute the same instructions around the workload. */
static __attribute__((noinline)) void count_run(struct pass *pass, workload_loop *loop,
						void *memory, enum length length, size_t run)
{
	check_after_progress(pmuraw_session_read(pass->session));
	for (size_t i = 0; i < pass->count; i++)
		pass->runs[i].events[length][run] = -(int64_t)pass_count(pass, i)->value;
	loop((uint64_t)pass->runs[0].iterations[length], memory);
	check_after_progress(pmuraw_session_read(pass->session));
	for (size_t i = 0; i < pass->count; i++)
		pass->runs[i].events[length][run] += (int64_t)pass_count(pass, i)->value;
}

void run_workload(struct pass *pass, const struct workload *workload)
{
	const struct survey *survey = pass->core->survey;
	int64_t iterations = (int64_t)MAX(survey->length / workload_cost(workload), 1);
	void *memory = workload_memory(workload);

	for (size_t i = 0; i < pass->count; i++) {
		pass->runs[i].with_kernel = pass->events[i]->levels != PMURAW_LEVEL_USER;
		pass->runs[i].count = survey->options.repeats;
		pass->runs[i].iterations[SHORTER] = iterations;
		pass->runs[i].iterations[LONGER] = LONGER_RUN_FACTOR * iterations;
	}
	if (!pass->session)
		check_after_progress(open_session(pass));

	warm_workload(workload);
	check_after_progress(pmuraw_session_start(pass->session));
	/* The first run trains the predictors, and the next writes over its counts. */
	count_run(pass, workload->run, memory, LONGER, 0);
	for (size_t run = 0; run < survey->options.repeats; run++)
		for (enum length length = SHORTER; length < NR_LENGTHS; length++)
			count_run(pass, workload->run, memory, length, run);
	check_after_progress(pmuraw_session_stop(pass->session));
	check_after_progress(pmuraw_session_read(pass->session));
}
