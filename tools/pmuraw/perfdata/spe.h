/* SPDX-License-Identifier: GPL-2.0-or-later */
/* SPE's streams: spe.c hands out their samples, while a second thread decodes the next. */
#ifndef PMURAW_PERFDATA_SPE_H
#define PMURAW_PERFDATA_SPE_H

#include <pthread.h>

#include "perfdata/internal.h"

/* Records without a time wait for the last mappings. */
#define TIMELESS (UINT64_MAX - 1)

struct piece {
	uint64_t position, size; /* in the file */
	uint64_t offset; /* in its stream */
};

struct decoded {
	uint64_t time, pc;
	pid_t tid;
	bool has_tid, in_kernel;
};

struct batch {
	struct decoded *records;
	struct access *accesses; /* NULL if they are not wanted */
	size_t count; /* 0 at the end of the stream */
	uint64_t bytes_read;
	struct tally damaged;
};

/* Of one CPU, or one thread. */
struct stream {
	uint64_t queue;
	int cpu;
	pid_t thread; /* to assume when nothing else tells */
	struct batch current;
	size_t next; /* in that */

	/* Under the lock: */
	bool ordered;
	struct stream *next_ordered;

	/* While a batch is ordered, these are the second thread's. */
	struct batch ahead;
	struct piece *pieces;
	size_t nr_pieces, piece;
	uint64_t done; /* of that piece */
	bool finished; /* the decoder knows that nothing follows directly */
	struct pmuraw_spe_decoder *decoder;
	uint64_t time;
	uint8_t *buffer;
};

/* What does not change once decoding has begun. */
struct decoding {
	int fd;
	struct time_conversion conversion;
	size_t buffer_size, batch_size;
	bool neoverse;
};

struct prefetcher {
	struct decoding decoding;
	bool has_thread, quitting;
	pthread_t thread;
	pthread_mutex_t lock;
	pthread_cond_t changed;
	struct stream *first_ordered, *last_ordered;
};

/* spe-decode.c: fills stream->ahead. */
void decode_batch(const struct decoding *decoding, struct stream *stream);

/* spe-prefetch.c */
void prefetcher_start(struct prefetcher *prefetcher);
void order_batch(struct prefetcher *prefetcher, struct stream *stream);
void await_batch(struct prefetcher *prefetcher, struct stream *stream);
void prefetcher_stop(struct prefetcher *prefetcher);

#endif /* PMURAW_PERFDATA_SPE_H */
