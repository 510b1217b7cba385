// SPDX-License-Identifier: GPL-2.0-only
/*
 * Follows tasks through the scheduler's tracepoints, independently of perf.
 *
 * A session that follows tasks has a claim on every CPU, so each probe finds
 * the sessions on its own CPU's list, with interrupts off and no lock.
 */
#include <linux/mutex.h>
#include <linux/pid.h>
#include <linux/sched/signal.h>
#include <linux/sched/task.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "core/core.h"

struct followed {
	struct hlist_node node;
	struct task_struct *task;
	int last_cpu;
	bool awaits_exec;
	struct rcu_head rcu;
};

/* Under RCU or the table's lock. */
static struct followed *find(struct pmuraw_tasks *tasks, const struct task_struct *task)
{
	struct followed *entry;

	hash_for_each_possible_rcu(tasks->table, entry, node, (unsigned long)task)
		if (entry->task == task)
			return entry;
	return NULL;
}

/* Under RCU. */
static int follow(struct pmuraw_tasks *tasks, struct task_struct *task, bool awaits_exec)
{
	struct followed *entry = kmalloc(sizeof(*entry), GFP_NOWAIT | __GFP_NOWARN);
	unsigned long flags;

	if (!entry)
		return -ENOMEM;

	entry->task = task;
	entry->last_cpu = -1;
	entry->awaits_exec = awaits_exec;

	raw_spin_lock_irqsave(&tasks->lock, flags);
	if (!find(tasks, task)) {
		get_task_struct(task);
		hash_add_rcu(tasks->table, &entry->node, (unsigned long)task);
		tasks->seen++;
		entry = NULL;
	}
	raw_spin_unlock_irqrestore(&tasks->lock, flags);

	kfree(entry);
	return 0;
}

/* Whether @task, which is or is about to be on the claim's CPU, is to be counted. */
bool pmuraw_tasks_arrive(struct pmuraw_claim *claim, struct task_struct *task)
{
	struct pmuraw_tasks *tasks = claim->session->tasks;
	struct followed *entry;
	bool counted;

	rcu_read_lock();
	entry = find(tasks, task);
	counted = entry && !entry->awaits_exec;
	if (counted && entry->last_cpu != claim->cpu->id) {
		if (entry->last_cpu >= 0 && READ_ONCE(claim->session->started))
			atomic64_inc(&tasks->migrations);
		entry->last_cpu = claim->cpu->id;
	}
	rcu_read_unlock();
	return counted;
}

typedef void (*visitor_t)(struct pmuraw_session *session, struct followed *entry, void *argument);

/* Calls @visit for each session that follows the current task, then acts on the outcome. */
static void visit_followers(visitor_t visit, void *argument)
{
	struct pmuraw_claim *claim;
	struct followed *entry;
	struct pmuraw_cpu *cpu;
	unsigned long flags;
	bool any = false;

	local_irq_save(flags);
	rcu_read_lock();
	cpu = this_cpu_ptr(&pmuraw_cpus);
	list_for_each_entry(claim, &cpu->claims, node) {
		entry = claim->session->tasks ? find(claim->session->tasks, current) : NULL;
		if (entry) {
			visit(claim->session, entry, argument);
			any = true;
		}
	}
	if (any)
		pmuraw_claims_update(cpu);
	rcu_read_unlock();
	local_irq_restore(flags);
}

static void note_fork(struct pmuraw_session *session, struct followed *parent, void *child)
{
	if (session->flags & PMURAW_SF_INHERIT &&
	    follow(session->tasks, child, parent->awaits_exec))
		atomic_or(PMURAW_ST_TASK_LOST, &session->state);
}

static void note_exec(struct pmuraw_session *session, struct followed *entry, void *unused)
{
	entry->awaits_exec = false;
	session->reader_gone = true;
}

static void note_exit(struct pmuraw_session *session, struct followed *entry, void *unused)
{
	raw_spin_lock(&session->tasks->lock);
	hash_del_rcu(&entry->node);
	raw_spin_unlock(&session->tasks->lock);

	session->reader_gone = true;
	/* Never the last reference: the task is still running. */
	put_task_struct(entry->task);
	kfree_rcu(entry, rcu);
}

static void on_fork(void *unused, struct task_struct *parent, struct task_struct *child)
{
	visit_followers(note_fork, child);
}

/*
 * execve() renames the task right after it has enabled perf's events, whereas
 * sched_process_exec comes only when the new program has been mapped.
 */
static void on_rename(void *unused, struct task_struct *task, const char *name)
{
	if (task == current && task->in_execve)
		visit_followers(note_exec, NULL);
}

static void on_exit(void *unused, COMPAT_EXIT_ARGS)
{
	visit_followers(note_exit, NULL);
}

void pmuraw_tasks_deferred_switch(struct irq_work *work)
{
	unsigned long flags;

	local_irq_save(flags);
	pmuraw_claims_switch(container_of(work, struct pmuraw_cpu, deferred_switch), current);
	local_irq_restore(flags);
}

static void on_switch(void *unused, COMPAT_SWITCH_ARGS)
{
	struct pmuraw_cpu *cpu = this_cpu_ptr(&pmuraw_cpus);

	/* Tracing prints, and printing under the runqueue's lock can deadlock. */
	if (likely(!pmuraw_params.trace))
		pmuraw_claims_switch(cpu, next);
	else if (cpu->online)
		irq_work_queue(&cpu->deferred_switch);
}

/* Only some kernels export the tracepoints, so they are looked up by name. */
static struct probe {
	const char *name;
	void *function;
	struct tracepoint *tracepoint;
} probes[] = {
	{ "sched_switch", on_switch },
	{ "sched_process_exit", on_exit },
	{ "task_rename", on_rename },
	{ "sched_process_fork", on_fork },
};

static DEFINE_MUTEX(probes_lock);
static unsigned int probe_users;

#ifdef CONFIG_TRACEPOINTS
static void match_tracepoint(struct tracepoint *tracepoint, void *unused)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(probes); i++)
		if (!strcmp(tracepoint->name, probes[i].name))
			probes[i].tracepoint = tracepoint;
}

void pmuraw_tasks_init(void)
{
	/* A wrong prototype is fatal under CFI; have the compiler check them. */
	check_trace_callback_type_sched_switch(on_switch);
	check_trace_callback_type_sched_process_exit(on_exit);
	check_trace_callback_type_task_rename(on_rename);
	check_trace_callback_type_sched_process_fork(on_fork);

	if (COMPAT_HAS_TRACEPOINT_LIST)
		for_each_kernel_tracepoint(match_tracepoint, NULL);
}
#else
void pmuraw_tasks_init(void)
{
}
#endif

bool pmuraw_tasks_supported(void)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(probes); i++)
		if (!probes[i].tracepoint)
			return false;
	return true;
}

static void unregister_probes(size_t count)
{
	while (IS_ENABLED(CONFIG_TRACEPOINTS) && count--)
		tracepoint_probe_unregister(probes[count].tracepoint, probes[count].function, NULL);
}

static int register_probes(void)
{
	size_t i;
	int err;

	for (i = 0; IS_ENABLED(CONFIG_TRACEPOINTS) && i < ARRAY_SIZE(probes); i++) {
		err = tracepoint_probe_register(probes[i].tracepoint, probes[i].function, NULL);
		if (err) {
			unregister_probes(i);
			return err;
		}
	}
	return 0;
}

/* Not under pmuraw_lock_cpus(): switching a tracepoint takes the hotplug lock itself. */
int pmuraw_probes_get(struct pmuraw_ioc_error *error)
{
	int err;

	if (!pmuraw_tasks_supported())
		return pmuraw_fail(error, -EOPNOTSUPP, PMURAW_WHY_NO_TRACEPOINTS, 0);

	mutex_lock(&probes_lock);
	err = probe_users ? 0 : register_probes();
	if (!err)
		probe_users++;
	mutex_unlock(&probes_lock);
	return err;
}

void pmuraw_probes_put(void)
{
	mutex_lock(&probes_lock);
	if (!--probe_users)
		unregister_probes(ARRAY_SIZE(probes));
	mutex_unlock(&probes_lock);
}

int pmuraw_tasks_create(struct pmuraw_session *session, struct pmuraw_ioc_error *error)
{
	struct pmuraw_tasks *tasks = kzalloc(sizeof(*tasks), GFP_KERNEL_ACCOUNT);
	int err;

	if (!tasks)
		return -ENOMEM;
	raw_spin_lock_init(&tasks->lock);

	err = pmuraw_probes_get(error);
	if (err)
		kfree(tasks);
	else
		session->tasks = tasks;
	return err;
}

/* The claims are unlinked, so no probe can be looking at the table. */
void pmuraw_tasks_destroy(struct pmuraw_session *session)
{
	struct hlist_node *next;
	struct followed *entry;
	int bucket;

	hash_for_each_safe(session->tasks->table, bucket, next, entry, node) {
		put_task_struct(entry->task);
		kfree(entry);
	}
	kfree(session->tasks);
	pmuraw_probes_put();
}

/*
 * A thread that is born meanwhile is either met on the list, which grows at its
 * tail, or forked by one that is followed already.
 */
static int follow_threads(struct pmuraw_session *session, struct task_struct *task, bool all)
{
	struct task_struct *thread;
	int err = -ESRCH;

	for_each_thread(task, thread) {
		if ((!all && thread != task) || thread->flags & PF_EXITING)
			continue;
		err = follow(session->tasks, thread, session->flags & PMURAW_SF_ON_EXEC);
		if (err)
			break;
	}
	return err;
}

int pmuraw_tasks_attach(struct pmuraw_session *session, const struct pmuraw_ioc_task *request,
			struct pmuraw_ioc_error *error)
{
	struct task_struct *task;
	int err = -ESRCH;

	if (request->flags & ~PMURAW_TF_PROCESS)
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_FLAGS,
				   request->flags & ~PMURAW_TF_PROCESS);

	rcu_read_lock();
	task = request->pid ? pid_task(find_vpid(request->pid), PIDTYPE_PID) : current;
	if (task)
		err = follow_threads(session, task, request->flags & PMURAW_TF_PROCESS);
	rcu_read_unlock();

	if (err == -ESRCH)
		pmuraw_fail(error, err, PMURAW_WHY_NO_TASK, request->pid);
	return err;
}
