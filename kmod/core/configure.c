// SPDX-License-Identifier: GPL-2.0-only
/* Checks a PMURAW_IOC_CONFIGURE request, and builds the session from it. */
#include <linux/sched.h>
#include <linux/slab.h>

#include "core/arch.h"
#include "core/ring.h"

#define TASK_FLAGS (PMURAW_SF_INHERIT | PMURAW_SF_ON_EXEC | PMURAW_SF_USER_READ)
#define SESSION_FLAGS (TASK_FLAGS | PMURAW_SF_YIELD)
#define COUNTER_FLAGS                                                                              \
	(PMURAW_CF_USER | PMURAW_CF_KERNEL | PMURAW_CF_HYP | PMURAW_CF_INDIRECT | PMURAW_CF_WIDE | \
	 PMURAW_CF_INDEX)

#define SAMPLE_FLAGS (PMURAW_CF_FREQUENCY | PMURAW_CF_USER_CHAIN | PMURAW_CF_KERNEL_CHAIN)

#define LONGEST_PERIOD BIT_ULL(62)
#define HIGHEST_FREQUENCY 40000
/* Short, so that the first sample comes soon even of a rare event. */
#define FIRST_ADAPTED_PERIOD 4096

static int check_unit(const struct pmuraw_ioc_configure *config, struct pmuraw_ioc_error *error)
{
	bool spe = config->unit == PMURAW_IOC_UNIT_SPE;

	if (config->unit > PMURAW_IOC_UNIT_SPE)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, PMURAW_IOC_UNIT_SPE);
	if (spe && config->nr_events != 1)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, 1);
	if (spe && !config->ring_bytes)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_BUFFER_SIZE, PAGE_SIZE);
	if ((!spe && config->aux_bytes) || (!config->ring_bytes && config->watermark))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RESERVED, 0);
	if (config->ring_bytes && config->flags & PMURAW_SF_USER_READ)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_FLAGS, PMURAW_SF_USER_READ);
	return 0;
}

static int check_header(const struct pmuraw_ioc_configure *config, struct pmuraw_ioc_error *error)
{
	u32 allowed = config->nr_tasks ? SESSION_FLAGS : SESSION_FLAGS & ~TASK_FLAGS;

	if (config->flags & PMURAW_SF_USER_READ)
		allowed &= PMURAW_SF_USER_READ;
	if (config->flags & ~allowed)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_FLAGS, config->flags & ~allowed);
	if (config->reserved)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RESERVED, 0);
	if (!config->nr_events || config->nr_events > PMURAW_MAX_EVENTS)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, PMURAW_MAX_EVENTS);
	if (!config->nr_counters || config->nr_counters > config->nr_events * nr_cpu_ids)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE,
				   config->nr_events * nr_cpu_ids);
	if (config->nr_tasks > PMURAW_MAX_TASKS)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, PMURAW_MAX_TASKS);
	return check_unit(config, error);
}

static const struct pmuraw_mode *mode_for(const struct pmuraw_session *session,
					  const struct pmuraw_cpu *cpu)
{
	if (session->unit == PMURAW_IOC_UNIT_SPE)
		return cpu->spe;
	if (session->samples && cpu->mode && cpu->mode->sampling)
		return cpu->mode->sampling;
	return cpu->mode;
}

static u32 allowed_flags(const struct pmuraw_session *session)
{
	if (session->unit == PMURAW_IOC_UNIT_SPE)
		return PMURAW_CF_USER | PMURAW_CF_KERNEL | PMURAW_CF_HYP;
	return session->samples ? (COUNTER_FLAGS | SAMPLE_FLAGS) & ~PMURAW_CF_WIDE : COUNTER_FLAGS;
}

/* Either every event of a session is sampled, or none. */
static int check_period(const struct pmuraw_session *session,
			const struct pmuraw_ioc_counter *request, struct pmuraw_ioc_error *error)
{
	u64 most = request->flags & PMURAW_CF_FREQUENCY ? HIGHEST_FREQUENCY : LONGEST_PERIOD;

	if (session->samples ? request->preload : request->period)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RESERVED, 0);
	if (session->unit == PMURAW_IOC_UNIT_PMU &&
	    (request->config1 | request->config2 | request->config3))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RESERVED, 0);
	if (session->samples && (!request->period || request->period > most))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, most);
	return 0;
}

static int check_request(const struct pmuraw_session *session,
			 const struct pmuraw_ioc_counter *request,
			 const struct pmuraw_ioc_counter *previous, struct pmuraw_ioc_error *error)
{
	struct pmuraw_cpu *cpu = pmuraw_find_cpu(request->cpu, error);

	if (IS_ERR(cpu))
		return PTR_ERR(cpu);
	if (request->event >= session->nr_events)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RANGE, session->nr_events - 1);

	error->item = request->event;
	if (request->flags & ~allowed_flags(session))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_FLAGS,
				   request->flags & ~allowed_flags(session));
	if (request->index && !(request->flags & PMURAW_CF_INDEX))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_RESERVED, 0);
	if (previous && (request->cpu < previous->cpu ||
			 (request->cpu == previous->cpu && request->event <= previous->event)))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_ORDER, 0);
	if (!mode_for(session, cpu))
		return pmuraw_fail(error, -ENODEV,
				   session->unit ? cpu->info.spe_why : cpu->info.why, 0);
	return check_period(session, request, error);
}

static int add_claim(struct pmuraw_session *session, const struct pmuraw_ioc_configure *config,
		     struct pmuraw_cpu *cpu, const struct pmuraw_ioc_counter *request,
		     unsigned int count, struct pmuraw_ioc_error *error)
{
	size_t size = sizeof(struct pmuraw_claim) + count * sizeof(struct pmuraw_counter);
	struct pmuraw_counter *counter;
	struct pmuraw_claim *claim;
	int err;

	claim = compat_kzalloc_node(size, GFP_KERNEL_ACCOUNT, cpu_to_node(cpu->id));
	if (!claim)
		return -ENOMEM;

	claim->session = session;
	claim->cpu = cpu;
	claim->mode = count ? mode_for(session, cpu) : NULL;
	claim->nr_counters = count;
	session->claims[cpu->id] = claim;
	pmuraw_claim_link(claim);

	err = count && session->samples ? pmuraw_ring_create(claim, config) : 0;
	if (err)
		return err;

	for_each_counter(counter, claim) {
		counter->request = *request++;
		counter->count.cpu = cpu->id;
		counter->count.event = counter->request.event;
		counter->count.mode = claim->mode->id;
		counter->count.index = -1;
		counter->pace.period = counter->request.flags & PMURAW_CF_FREQUENCY ?
					       FIRST_ADAPTED_PERIOD :
					       counter->request.period;
		counter->pace.due = counter->pace.period;

		error->cpu = cpu->id;
		error->item = counter->request.event;
		err = claim->mode->encode(claim, counter, error);
		if (err)
			return err;
	}
	if (pmuraw_arch_simulated)
		pmuraw_claim_mark(claim, PMURAW_ST_SIMULATED);
	return 0;
}

/* Tasks get a claim on every CPU, to see them fork, exit and run uncounted there. */
static int add_claims(struct pmuraw_session *session, const struct pmuraw_ioc_configure *config,
		      const struct pmuraw_ioc_counter *requests, struct pmuraw_ioc_error *error)
{
	unsigned int id, i, first, nr_cpus = 0;
	int err = 0;

	for (i = 0; i < session->nr_counters && !err; i++) {
		err = check_request(session, &requests[i], i ? &requests[i - 1] : NULL, error);
		nr_cpus += !i || requests[i].cpu != requests[i - 1].cpu;
	}
	if (!err && session->samples) {
		*error = (struct pmuraw_ioc_error){ .cpu = -1, .item = -1 };
		err = pmuraw_rings_charge(session, config, nr_cpus, error);
	}
	if (err)
		return err;

	i = 0;
	for_each_possible_cpu(id) {
		first = i;
		while (i < session->nr_counters && requests[i].cpu == id)
			i++;
		if (i == first && !session->tasks)
			continue;

		err = add_claim(session, config, per_cpu_ptr(&pmuraw_cpus, id), &requests[first],
				i - first, error);
		if (err)
			return err;
	}
	return 0;
}

static bool fit_for_reader(const struct pmuraw_claim *claim)
{
	const struct pmuraw_counter *counter;

	if (claim->nr_counters != claim->session->nr_events || !claim->mode->grant)
		return false;

	for_each_counter(counter, claim)
		if (counter->request.preload ||
		    counter->request.flags & (PMURAW_CF_INDEX | PMURAW_CF_WIDE))
			return false;
	return true;
}

/*
 * The thread can be moved between its check for access and its read, so the
 * read must be good on every CPU. Traced switches come too late to ensure that.
 */
static int set_up_reader(struct pmuraw_session *session, const struct pmuraw_ioc_task *tasks,
			 unsigned int nr_tasks, struct pmuraw_ioc_error *error)
{
	unsigned int id;

	error->item = -1;
	if (nr_tasks != 1 || tasks->pid || tasks->flags)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_FLAGS, PMURAW_SF_USER_READ);

	for_each_present_cpu(id) {
		error->cpu = id;
		if (pmuraw_params.trace || !fit_for_reader(session->claims[id]))
			return pmuraw_fail(error, -EOPNOTSUPP, PMURAW_WHY_NO_USER_READ, 0);
	}

	BUILD_BUG_ON(sizeof(*session->page) > PAGE_SIZE);
	session->page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!session->page)
		return -ENOMEM;

	session->page->size = sizeof(*session->page);
	session->page->nr_events = session->nr_events;
	session->reader = current;
	return 0;
}

static int populate(struct pmuraw_session *session, const struct pmuraw_ioc_configure *config,
		    const struct pmuraw_ioc_counter *requests, const struct pmuraw_ioc_task *tasks,
		    struct pmuraw_ioc_error *error)
{
	unsigned int i;
	int err;

	err = add_claims(session, config, requests, error);
	if (!err && session->flags & PMURAW_SF_USER_READ)
		err = set_up_reader(session, tasks, config->nr_tasks, error);

	for (i = 0; i < config->nr_tasks && !err; i++) {
		error->cpu = -1;
		error->item = i;
		err = pmuraw_tasks_attach(session, &tasks[i], error);
	}

	if (err || session->flags & PMURAW_SF_YIELD)
		return err;
	return pmuraw_session_reserve(session, error);
}

static int build(struct pmuraw_session *session, const struct pmuraw_ioc_configure *config,
		 struct pmuraw_ioc_error *error)
{
	struct pmuraw_ioc_counter *requests;
	struct pmuraw_ioc_task *tasks;
	int err;

	requests = pmuraw_get_array(config->counters, config->nr_counters, config->counter_size,
				    GROWN_FROM(PMURAW_IOC_COUNTER_SIZE_0, *requests), error);
	if (IS_ERR(requests))
		return PTR_ERR(requests);

	tasks = pmuraw_get_array(config->tasks, config->nr_tasks, config->task_size,
				 UNGROWN(*tasks), error);
	if (IS_ERR(tasks)) {
		kvfree(requests);
		return PTR_ERR(tasks);
	}

	err = config->nr_tasks ? pmuraw_tasks_create(session, error) : 0;
	if (!err) {
		pmuraw_lock_cpus();
		err = populate(session, config, requests, tasks, error);
		pmuraw_unlock_cpus();
	}

	kvfree(tasks);
	kvfree(requests);
	return err;
}

struct pmuraw_session *pmuraw_session_create(const struct pmuraw_ioc_configure *config,
					     struct pmuraw_ioc_error *error)
{
	size_t size = sizeof(struct pmuraw_session) + nr_cpu_ids * sizeof(struct pmuraw_claim *);
	struct pmuraw_session *session;
	int err;

	err = check_header(config, error);
	if (err)
		return ERR_PTR(err);

	session = kzalloc(size, GFP_KERNEL_ACCOUNT);
	if (!session)
		return ERR_PTR(-ENOMEM);

	session->flags = config->flags;
	session->unit = config->unit;
	session->samples = config->ring_bytes;
	init_waitqueue_head(&session->readers);
	session->owner = get_pid(task_tgid(current));
	session->nr_events = config->nr_events;
	session->nr_counters = config->nr_counters;

	err = build(session, config, error);
	if (err) {
		pmuraw_session_destroy(session);
		return ERR_PTR(err);
	}
	return session;
}

void pmuraw_session_destroy(struct pmuraw_session *session)
{
	struct pmuraw_claim *claim;
	unsigned int id;

	pmuraw_lock_cpus();
	pmuraw_session_release(session);
	for_each_claim(claim, id, session) {
		pmuraw_claim_unlink(claim);
		pmuraw_ring_destroy(claim);
		kfree(claim);
	}
	pmuraw_unlock_cpus();

	if (session->tasks)
		pmuraw_tasks_destroy(session);
	pmuraw_rings_uncharge(session);
	free_page((unsigned long)session->page);
	put_pid(session->owner);
	kfree(session);
}
