// SPDX-License-Identifier: GPL-2.0-or-later
/* The thread that decodes ahead. If there can be none, a batch is decoded when it is ordered. */
#include <sched.h>

#include "perfdata/spe.h"

static void *serve(void *context)
{
	struct prefetcher *prefetcher = context;

	pthread_mutex_lock(&prefetcher->lock);
	while (!prefetcher->quitting) {
		struct stream *stream = prefetcher->first_ordered;

		if (!stream) {
			pthread_cond_wait(&prefetcher->changed, &prefetcher->lock);
			continue;
		}
		prefetcher->first_ordered = stream->next_ordered;
		pthread_mutex_unlock(&prefetcher->lock);
		decode_batch(&prefetcher->decoding, stream);
		pthread_mutex_lock(&prefetcher->lock);
		stream->ordered = false;
		pthread_cond_signal(&prefetcher->changed);
	}
	pthread_mutex_unlock(&prefetcher->lock);
	return NULL;
}

/* Two threads that wake each other can share one CPU for long before the scheduler parts them. */
static void move_off_this_cpu(pthread_t thread)
{
	int here = sched_getcpu();
	cpu_set_t others;

	if (here < 0 || sched_getaffinity(0, sizeof(others), &others) || CPU_COUNT(&others) < 2)
		return;
	CPU_CLR(here, &others);
	pthread_setaffinity_np(thread, sizeof(others), &others);
}

void prefetcher_start(struct prefetcher *prefetcher)
{
	pthread_mutex_init(&prefetcher->lock, NULL);
	pthread_cond_init(&prefetcher->changed, NULL);
	prefetcher->has_thread = !pthread_create(&prefetcher->thread, NULL, serve, prefetcher);
	if (prefetcher->has_thread)
		move_off_this_cpu(prefetcher->thread);
}

void order_batch(struct prefetcher *prefetcher, struct stream *stream)
{
	if (!prefetcher->has_thread) {
		decode_batch(&prefetcher->decoding, stream);
		return;
	}

	pthread_mutex_lock(&prefetcher->lock);
	stream->ordered = true;
	stream->next_ordered = NULL;
	if (prefetcher->first_ordered)
		prefetcher->last_ordered->next_ordered = stream;
	else
		prefetcher->first_ordered = stream;
	prefetcher->last_ordered = stream;
	pthread_mutex_unlock(&prefetcher->lock);
	pthread_cond_signal(&prefetcher->changed);
}

void await_batch(struct prefetcher *prefetcher, struct stream *stream)
{
	pthread_mutex_lock(&prefetcher->lock);
	while (stream->ordered)
		pthread_cond_wait(&prefetcher->changed, &prefetcher->lock);
	pthread_mutex_unlock(&prefetcher->lock);
}

void prefetcher_stop(struct prefetcher *prefetcher)
{
	pthread_mutex_lock(&prefetcher->lock);
	prefetcher->quitting = true;
	pthread_cond_signal(&prefetcher->changed);
	pthread_mutex_unlock(&prefetcher->lock);
	if (prefetcher->has_thread)
		pthread_join(prefetcher->thread, NULL);
	pthread_cond_destroy(&prefetcher->changed);
	pthread_mutex_destroy(&prefetcher->lock);
}
