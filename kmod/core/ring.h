/* SPDX-License-Identifier: GPL-2.0-only */
/* A claim's ring of records, and the AUX area that they may point into. */
#ifndef PMURAW_RING_H
#define PMURAW_RING_H

#include "core/core.h"

/* Zeroed pages, contiguous and writable at @base, that user space can map. */
struct pmuraw_buffer {
	void *base;
	size_t size;
	struct page **pages;
};

/* User space can write to all of @memory, so nothing is read from it but the tails. */
struct pmuraw_ring {
	struct pmuraw_buffer memory; /* the control page, then the records */
	struct pmuraw_ring_page *page;
	void *data;
	u32 size, watermark;
	u64 head;
	bool writing; /* an NMI may arrive in the middle of a record */
	u64 woken_at; /* the tail when the watermark last woke the reader */
	u64 urgent_head; /* poll() reports what is unread up to here, whatever the watermark */
	struct irq_work wakeup;
	wait_queue_head_t *readers;

	struct pmuraw_buffer aux; /* empty unless the session drives SPE */
	u64 chain[2 * PMURAW_MAX_CHAIN]; /* of the sample that is being taken */
};

/* buffer.c */
int pmuraw_rings_charge(struct pmuraw_session *session, const struct pmuraw_ioc_configure *config,
			unsigned int nr_rings, struct pmuraw_ioc_error *error);
void pmuraw_rings_uncharge(struct pmuraw_session *session);
int pmuraw_ring_create(struct pmuraw_claim *claim, const struct pmuraw_ioc_configure *config);
void pmuraw_ring_destroy(struct pmuraw_claim *claim);
int pmuraw_session_map(struct pmuraw_session *session, struct vm_area_struct *vma);

/* ring.c */
bool pmuraw_rings_readable(struct pmuraw_session *session);

/*
 * These run on the claim's CPU with interrupts off, also under the runqueue's
 * lock. pmuraw_ring_begin() returns a record of @size bytes with its common part
 * filled in for the current task, or NULL if there is no room. Each record that
 * it returns must be followed by pmuraw_ring_commit().
 */
void *pmuraw_ring_begin(struct pmuraw_claim *claim, enum pmuraw_ring_type type, u16 event,
			u32 size);
void pmuraw_ring_commit(struct pmuraw_ring *ring, u32 size);
/* Wakes the reader for the records so far, though they are below the watermark. */
void pmuraw_ring_wake(struct pmuraw_ring *ring);

/* sample.c */
void pmuraw_sample(struct pmuraw_claim *claim, struct pmuraw_counter *counter, struct pt_regs *regs,
		   u64 period);
void pmuraw_sample_throttle(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
			    u64 pause_ns);
bool pmuraw_sample_may_resume(struct pmuraw_claim *claim, struct pmuraw_counter *counter);
void pmuraw_sample_check_answered(struct pmuraw_claim *claim, struct pmuraw_counter *counter,
				  bool pending);

#endif /* PMURAW_RING_H */
