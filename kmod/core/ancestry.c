// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds who created a task, when it is first put on a CPU.
 *
 * Its parent, or for a thread its process, usually shows that. But the creator may have exited
 * since and left an orphan, or have used CLONE_PARENT, or be the one followed thread among
 * many. What always holds is that the creator was on a CPU at the task's start_time, so each
 * CPU remembers its last time slices, and each claim which of those it followed.
 */
#include <linux/mm.h>
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "core/ancestry.h"

#define HISTORY_SLICES 256
#define STILL_RUNNING U64_MAX

struct slice {
	u64 began_ns, ended_ns;
	u64 first_exec_id, last_exec_id; /* the task's self_exec_id at those times */
	pid_t pid, tgid, parent_tgid;
};

/* Slices are numbered from 1, and each takes the place of the one HISTORY_SLICES before it. */
struct pmuraw_history {
	raw_spinlock_t lock; /* also for the marks of the CPU's claims */
	unsigned int nr_claims; /* under pmuraw_lock_cpus() */
	u64 newest;
	u64 forgotten_ns; /* the end of the last slice that was overwritten */
	struct slice slices[HISTORY_SLICES];
};

/* A mark stays after its slice is gone, until another takes its place. */
struct mark {
	u64 slice, ended_ns;
	struct pmuraw_lineage lineage;
};

struct pmuraw_marks {
	u64 forgotten_ns; /* the latest end of a mark that was overwritten */
	struct mark at[HISTORY_SLICES];
};

/* How well a time slice explains a new task. */
enum fit {
	FIT_NONE,
	FIT_SIBLING, /* only if CLONE_PARENT was used, of which there is no sign */
	FIT_GOOD,
};

struct search {
	struct task_struct *task, *parent;
	bool forgotten, forgotten_followed; /* a slice from the time of its birth may be gone */

	/* Of the slices that fit best: */
	enum fit fit;
	bool followed, other;
	enum pmuraw_creator on_fork_cpu;
	struct pmuraw_lineage lineage;
};

/* A task that has been reaped can still run, and nothing then keeps its parent from being freed. */
static pid_t parent_tgid_of(const struct task_struct *task)
{
	pid_t tgid = 0;

	rcu_read_lock();
	if (pid_alive(task))
		tgid = rcu_dereference(task->real_parent)->tgid;
	rcu_read_unlock();
	return tgid;
}

static void begin_slice(struct pmuraw_history *history, struct task_struct *task, u64 now)
{
	struct slice *slice = &history->slices[++history->newest % HISTORY_SLICES];

	history->forgotten_ns = slice->ended_ns;
	slice->began_ns = now;
	slice->ended_ns = STILL_RUNNING;
	slice->first_exec_id = task->self_exec_id;
	slice->last_exec_id = U64_MAX;
	slice->pid = task->pid;
	slice->tgid = task->tgid;
	slice->parent_tgid = parent_tgid_of(task);
}

static void end_slice(struct pmuraw_cpu *cpu, u64 now)
{
	unsigned int place = cpu->history->newest % HISTORY_SLICES;
	struct slice *slice = &cpu->history->slices[place];
	struct pmuraw_claim *claim;

	if (slice->ended_ns != STILL_RUNNING)
		return;
	slice->ended_ns = now;
	slice->last_exec_id = current->self_exec_id;
	hlist_for_each_entry(claim, &cpu->switched, switched_node)
		if (claim->followed && claim->marks)
			claim->marks->at[place].ended_ns = now;
}

void pmuraw_history_switch(struct pmuraw_cpu *cpu, struct task_struct *next)
{
	struct pmuraw_history *history = cpu->history;
	u64 now = ktime_get_mono_fast_ns();

	pmuraw_assert_on_cpu(cpu);
	raw_spin_lock(&history->lock);
	end_slice(cpu, now);
	if (next->pid)
		begin_slice(history, next, now);
	raw_spin_unlock(&history->lock);
}

void pmuraw_history_mark(struct pmuraw_claim *claim)
{
	struct pmuraw_history *history = claim->cpu->history;
	struct mark *mark = &claim->marks->at[history->newest % HISTORY_SLICES];

	pmuraw_assert_on_cpu(claim->cpu);
	raw_spin_lock(&history->lock);
	claim->marks->forgotten_ns = max(claim->marks->forgotten_ns, mark->ended_ns);
	mark->slice = history->newest;
	mark->lineage = claim->followed->lineage;
	raw_spin_unlock(&history->lock);
}

struct change {
	struct pmuraw_cpu *cpu;
	struct pmuraw_history *history;
};

static void set_history_here(void *argument)
{
	struct change *change = argument;

	change->cpu->history = change->history;
	if (change->history && change->cpu->id == smp_processor_id())
		pmuraw_history_switch(change->cpu, current);
}

static void set_history(struct pmuraw_cpu *cpu, struct pmuraw_history *history)
{
	struct change change = { cpu, history };

	pmuraw_on_cpu(cpu, set_history_here, &change);
}

int pmuraw_history_join(struct pmuraw_claim *claim)
{
	struct pmuraw_history *history = claim->cpu->history;
	int node = cpu_to_node(claim->cpu->id);
	struct pmuraw_marks *marks = kvzalloc_node(sizeof(*marks), GFP_KERNEL_ACCOUNT, node);

	pmuraw_assert_cpus_locked();
	if (!marks)
		return -ENOMEM;
	if (!history) {
		history = kvzalloc_node(sizeof(*history), GFP_KERNEL_ACCOUNT, node);
		if (!history) {
			kvfree(marks);
			return -ENOMEM;
		}
		raw_spin_lock_init(&history->lock);
		set_history(claim->cpu, history);
	}
	history->nr_claims++;
	claim->marks = marks;
	return 0;
}

void pmuraw_history_leave(struct pmuraw_claim *claim)
{
	struct pmuraw_history *history = claim->cpu->history;

	pmuraw_assert_cpus_locked();
	if (claim->marks && !--history->nr_claims) {
		set_history(claim->cpu, NULL);
		kvfree(history);
	}
	kvfree(claim->marks);
}

static bool adopts_orphans(struct task_struct *task)
{
	/* It has none if another CPU has just reaped it. */
	struct pid_namespace *namespace = task_active_pid_ns(task);

	return task->signal->is_child_subreaper ||
	       (namespace && task_tgid_nr_ns(task, namespace) == 1);
}

/* A plain fork sets both from the creator's self_exec_id. */
static bool shows_clone_parent(const struct task_struct *task)
{
	return task->parent_exec_id != task->self_exec_id;
}

static bool has_exited(pid_t pid)
{
	struct task_struct *task = pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID);

	return !task || task->flags & PF_EXITING;
}

static enum fit fit_of(const struct search *search, const struct slice *slice)
{
	struct task_struct *task = search->task, *parent = search->parent;

	/* A new task starts with its creator's count of execs. */
	if (task->self_exec_id < slice->first_exec_id || task->self_exec_id > slice->last_exec_id)
		return FIT_NONE;
	if (!thread_group_leader(task))
		return slice->tgid == task->tgid ? FIT_GOOD : FIT_NONE;
	if (slice->pid == parent->pid)
		return !shows_clone_parent(task) && task->self_exec_id <= parent->self_exec_id ?
			       FIT_GOOD :
			       FIT_NONE;
	/* An orphan goes to another thread of the same process, or else to a reaper. */
	if ((slice->tgid == parent->tgid || adopts_orphans(parent)) && has_exited(slice->pid))
		return FIT_GOOD;
	if (slice->parent_tgid == parent->tgid)
		return shows_clone_parent(task) ? FIT_GOOD : FIT_SIBLING;
	return FIT_NONE;
}

/* @mark is NULL unless the session followed the slice's task. */
static void consider(struct search *search, const struct slice *slice, const struct mark *mark,
		     unsigned int cpu)
{
	enum fit fit = fit_of(search, slice);

	if (fit == FIT_NONE || fit < search->fit)
		return;
	if (fit > search->fit) {
		search->fit = fit;
		search->followed = false;
		search->other = false;
		search->on_fork_cpu = PMURAW_CREATOR_UNKNOWN;
	}

	search->followed |= !!mark;
	search->other |= !mark;
	if (mark)
		search->lineage = mark->lineage;
	if (cpu == compat_fork_cpu(search->task))
		search->on_fork_cpu = mark ? PMURAW_CREATOR_FOLLOWED : PMURAW_CREATOR_OTHER;
}

/* Whether a slice that the claim followed, and that lasted until @since_ns or later, is gone. */
static bool has_forgotten_followed(const struct pmuraw_claim *claim, u64 since_ns)
{
	const struct pmuraw_marks *marks = claim->marks;
	const struct mark *mark;

	for (mark = marks->at; mark < marks->at + HISTORY_SLICES; mark++)
		if (mark->slice + HISTORY_SLICES <= claim->cpu->history->newest &&
		    mark->ended_ns >= since_ns)
			return true;
	return marks->forgotten_ns >= since_ns;
}

static void search_history(struct search *search, const struct pmuraw_claim *claim)
{
	struct pmuraw_history *history = claim->cpu->history;
	u64 number, born_ns = search->task->start_time;

	raw_spin_lock(&history->lock);
	for (number = history->newest; history->newest - number < HISTORY_SLICES; number--) {
		const struct slice *slice = &history->slices[number % HISTORY_SLICES];
		const struct mark *mark = &claim->marks->at[number % HISTORY_SLICES];

		if (slice->ended_ns < born_ns)
			break;
		if (slice->began_ns <= born_ns)
			consider(search, slice, mark->slice == number ? mark : NULL,
				 claim->cpu->id);
	}
	if (history->forgotten_ns >= born_ns) {
		search->forgotten = true;
		search->forgotten_followed |= has_forgotten_followed(claim, born_ns);
	}
	raw_spin_unlock(&history->lock);
}

/* Whether the creator is surely in the process of the task's parent, or of its leader. */
static bool family_identifies_creator(const struct search *search)
{
	if (!thread_group_leader(search->task))
		return !(search->task->group_leader->flags & PF_EXITING);
	return !shows_clone_parent(search->task) && !adopts_orphans(search->parent);
}

static bool family_is_followed(const struct pmuraw_session *session, struct search *search)
{
	struct task_struct *task = search->task;
	struct task_struct *relative = thread_group_leader(task) ? search->parent :
								   task->group_leader;

	return pmuraw_task_table_lineage(session, relative, &search->lineage) &&
	       search->lineage.whole_process;
}

static enum pmuraw_creator identify(struct pmuraw_session *session, struct search *search)
{
	bool by_family = family_identifies_creator(search);
	struct pmuraw_claim *claim;
	unsigned int id;

	if (by_family && family_is_followed(session, search))
		return PMURAW_CREATOR_FOLLOWED;

	for_each_claim(claim, id, session)
		search_history(search, claim);

	if (search->fit == FIT_GOOD || (search->fit == FIT_SIBLING && !search->forgotten)) {
		if (search->followed && search->other)
			return search->on_fork_cpu;
		return search->followed ? PMURAW_CREATOR_FOLLOWED : PMURAW_CREATOR_OTHER;
	}
	if (search->forgotten_followed && (!by_family || session->tasks->has_lone_threads))
		return PMURAW_CREATOR_UNKNOWN;
	return PMURAW_CREATOR_OTHER;
}

enum pmuraw_creator pmuraw_find_creator(struct pmuraw_session *session, struct task_struct *task,
					struct pmuraw_lineage *lineage)
{
	struct search search = { .task = task, .parent = rcu_dereference(task->real_parent) };
	enum pmuraw_creator creator = identify(session, &search);

	*lineage = search.lineage;
	return creator;
}
