// SPDX-License-Identifier: GPL-2.0-only
/* Writes records into a claim's ring, and wakes the reader. */
#include <linux/pid_namespace.h>
#include <linux/sched.h>

#include "core/ring.h"

/* Only the distance to the head is ever used, and one that is impossible counts as full. */
static u64 unread_bytes(const struct pmuraw_ring *ring, u64 head)
{
	/* Pairs with the reader's release: it has finished with what lies before. */
	return min_t(u64, head - smp_load_acquire(&ring->page->tail), ring->size);
}

static void *place_of(const struct pmuraw_ring *ring, u64 position)
{
	return ring->data + (position & (ring->size - 1));
}

/* Waking directly could deadlock, in an NMI or under the runqueue's lock. */
void pmuraw_ring_wake(struct pmuraw_ring *ring)
{
	if (ring->urgent_head == ring->head)
		return;
	WRITE_ONCE(ring->urgent_head, ring->head);
	irq_work_queue(&ring->wakeup);
}

static void publish(struct pmuraw_ring *ring, u32 size)
{
	WRITE_ONCE(ring->head, ring->head + size);
	/* Pairs with the reader's acquire: the record is whole before it shows. */
	smp_store_release(&ring->page->head, ring->head);
}

static bool make_room(struct pmuraw_ring *ring, u32 size)
{
	u32 to_end = ring->size - (ring->head & (ring->size - 1));
	u32 room = ring->size - unread_bytes(ring, ring->head);

	if (unlikely(to_end < size && to_end <= room)) {
		*(struct pmuraw_ring_header *)place_of(ring, ring->head) =
			(struct pmuraw_ring_header){ .type = PMURAW_RING_PAD, .size = to_end };
		publish(ring, to_end);
		room -= to_end;
	}
	return size <= room;
}

void *pmuraw_ring_begin(struct pmuraw_claim *claim, enum pmuraw_ring_type type, u16 event, u32 size)
{
	struct pid_namespace *namespace = claim->session->namespace;
	struct pmuraw_ring *ring = claim->ring;
	struct pmuraw_ring_common *record;

	if (unlikely(ring->writing))
		return NULL;
	WRITE_ONCE(ring->writing, true);
	barrier();

	if (unlikely(!make_room(ring, size))) {
		pmuraw_ring_wake(ring);
		WRITE_ONCE(ring->writing, false);
		return NULL;
	}

	record = place_of(ring, ring->head);
	record->header = (struct pmuraw_ring_header){ .type = type, .event = event, .size = size };
	record->pid = namespace ? task_tgid_nr_ns(current, namespace) : current->tgid;
	record->tid = namespace ? task_pid_nr_ns(current, namespace) : current->pid;
	record->time = ktime_get_raw_fast_ns();
	return record;
}

void pmuraw_ring_commit(struct pmuraw_ring *ring, u32 size)
{
	u64 tail = READ_ONCE(ring->page->tail);

	publish(ring, size);
	/* A reader that has not moved since it was last woken has no need to be again. */
	if (unlikely(ring->head - tail >= ring->watermark) && tail != ring->woken_at) {
		ring->woken_at = tail;
		irq_work_queue(&ring->wakeup);
	}
	barrier();
	WRITE_ONCE(ring->writing, false);
}

static bool is_readable(const struct pmuraw_ring *ring)
{
	u64 head = READ_ONCE(ring->head), unread = unread_bytes(ring, head);

	return unread >= ring->watermark || unread > head - READ_ONCE(ring->urgent_head);
}

bool pmuraw_rings_readable(struct pmuraw_session *session)
{
	struct pmuraw_claim *claim;
	unsigned int id;

	for_each_claim(claim, id, session)
		if (claim->ring && is_readable(claim->ring))
			return true;
	return false;
}
