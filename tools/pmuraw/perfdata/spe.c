// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * SPE's records as samples. A piece of its data is written to the file long after the mappings
 * and switches of the same time. So the pieces are listed first, and each CPU's are then read
 * as a stream of their own, in step with the other records.
 */
#include "perfdata/spe.h"

/* For all streams together, as far as the least for each allows. */
#define ALL_BATCHED_RECORDS (1 << 15)
#define LEAST_BATCH 32
#define MOST_BATCH 8192
#define BUFFER_BYTES_PER_RECORD 16
#define MAX_STREAMS 4096
#define FIRST_INFO_SIZE 16

/* Offsets in an AUXTRACE record. */
enum { TRACE_SIZE = 8, TRACE_OFFSET = 16, TRACE_QUEUE = 32, TRACE_THREAD = 36, TRACE_CPU = 40 };

struct spe_reader {
	struct sampled_event *event;
	struct hashtable streams;
	struct heap due;
	uint64_t bytes_read;
	struct prefetcher prefetcher;
};

void take_time_conversion(struct reader *reader, struct cursor *body)
{
	struct time_conversion *conversion = &reader->conversion;

	/* Killed, pmuraw record has not yet put in the counter's rate. */
	if (!reader->file || !reader->file->header.magic)
		return;
	conversion->shift = take_u64(body) % 64;
	conversion->multiplier = (uint32_t)take_u64(body);
	conversion->zero = take_u64(body);
	if (!body->left)
		return;
	conversion->cycles = take_u64(body);
	conversion->mask = take_u64(body);
	conversion->wraps = take_integer(body, 2) >> 8;
}

/* Returns false at the end of the stream. */
static bool next_batch(struct reader *reader, struct stream *stream)
{
	struct batch used = stream->current;

	await_batch(&reader->spe->prefetcher, stream);
	stream->current = stream->ahead;
	stream->ahead = used;
	stream->next = 0;
	if (stream->current.count)
		order_batch(&reader->spe->prefetcher, stream);

	if (!reader->damaged_spe.count)
		reader->damaged_spe.offset = stream->current.damaged.offset;
	reader->damaged_spe.count += stream->current.damaged.count;
	reader->spe->bytes_read += stream->current.bytes_read;
	show_progress(reader, reader->spe->bytes_read);
	return stream->current.count;
}

static uint64_t time_due(const struct stream *stream)
{
	return stream->current.records[stream->next].time;
}

/* Hands out one record, and more while they are before @limit. Returns whether any are left. */
static bool drain(struct reader *reader, struct stream *stream, uint64_t limit)
{
	const struct perf_event_attr *attr = &reader->spe->event->attr;
	struct task *running = running_on(reader, stream->cpu);
	struct sample sample = {
		.event = reader->spe->event,
		.cpu = stream->cpu,
		.period = attr->freq || !attr->sample_period ? 1 : attr->sample_period,
	};

	do {
		const struct decoded *record = &stream->current.records[stream->next];
		bool timeless = record->time == TIMELESS;

		if (record->has_tid)
			sample.task = task_of(reader, NOBODY, record->tid);
		else
			sample.task = running && !timeless ?
					      running :
					      task_of(reader, NOBODY, stream->thread);
		sample.time = timeless ? 0 : record->time;
		sample.ip = record->pc;
		sample.mode = record->in_kernel ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
		if (stream->current.accesses)
			sample.access = stream->current.accesses[stream->next];
		reader->timeless_spe += timeless;
		hand_out(reader, &sample);
		if (++stream->next == stream->current.count && !next_batch(reader, stream))
			return false;
	} while (time_due(stream) < limit);
	return true;
}

void release_spe(struct reader *reader, uint64_t time)
{
	struct heap *due = &reader->spe->due;

	while (due->count && due->items->time < time && !reader->stopped) {
		struct stream *stream = due->items->stream;

		if (drain(reader, stream, reader->options.in_order ? 0 : time)) {
			due->items->time = time_due(stream);
			heap_settle(due);
		} else {
			heap_drop_top(due);
		}
	}
}

static void list_piece(struct reader *reader, const struct perfdata *scout)
{
	const struct perfdata_record *record = &scout->record;
	uint64_t queue = perfdata_field(record, TRACE_QUEUE, 4);
	struct hashtable *streams = &reader->spe->streams;
	struct piece piece = {
		.position = scout->offset + record->size,
		.size = perfdata_field(record, TRACE_SIZE, 8),
		.offset = perfdata_field(record, TRACE_OFFSET, 8),
	};
	struct stream *stream;

	if (piece.position > reader->size ||
	    (streams->count == MAX_STREAMS && !hash_find(streams, &queue))) {
		count_at(&reader->malformed, scout->offset);
		return;
	}
	if (piece.size > reader->size - piece.position)
		piece.size = reader->size - piece.position;

	stream = hash_get(streams, &queue);
	stream->cpu = (int)perfdata_field(record, TRACE_CPU, 4);
	stream->thread = (pid_t)perfdata_field(record, TRACE_THREAD, 4);
	stream->pieces = with_room(stream->pieces, stream->nr_pieces, sizeof(piece));
	stream->pieces[stream->nr_pieces++] = piece;
}

/* Walks ahead on the same input. Damage is left for the real walk to find. */
static void list_pieces(struct reader *reader)
{
	struct perfdata *scout = allocate(1, sizeof(*scout));
	uint64_t position = reader->input.position;
	const struct perfdata_record *record;

	*scout = *reader->file;
	scout->unpacker = NULL;
	scout->stays_packed = true;
	while ((record = perfdata_next(scout))) {
		if (record->type == PERFDATA_AUXTRACE)
			list_piece(reader, scout);
		else if (record->type == RECORD_TIME_CONV)
			take_time_conversion(reader, &(struct cursor){ record->bytes + 8,
								       record->size - 8, false });
	}
	input_seek(&reader->input, position);
	free(scout);
}

static struct batch new_batch(const struct reader *reader, size_t size)
{
	return (struct batch){
		.records = allocate(size, sizeof(struct decoded)),
		.accesses = reader->options.accesses ? allocate(size, sizeof(struct access)) : NULL,
	};
}

static void start_streams(struct reader *reader)
{
	struct spe_reader *spe = reader->spe;
	size_t size = MOST_BATCH;

	while (size > LEAST_BATCH && size * spe->streams.count > ALL_BATCHED_RECORDS)
		size /= 2;
	spe->prefetcher.decoding = (struct decoding){
		.fd = reader->fd,
		.conversion = reader->conversion,
		.buffer_size = size * BUFFER_BYTES_PER_RECORD,
		.batch_size = size,
		.neoverse = has_neoverse_sources(reader->cpuid),
	};
	prefetcher_start(&spe->prefetcher);

	hash_for_each(struct stream, stream, &spe->streams) {
		check(pmuraw_spe_new(&stream->decoder));
		pmuraw_spe_restart(stream->decoder, stream->pieces->offset);
		stream->buffer = allocate(size, BUFFER_BYTES_PER_RECORD);
		stream->current = new_batch(reader, size);
		stream->ahead = new_batch(reader, size);
		stream->time = TIMELESS;
		order_batch(&spe->prefetcher, stream);
	}
	hash_for_each(struct stream, stream, &spe->streams)
		if (next_batch(reader, stream))
			heap_add(&spe->due, time_due(stream), stream);
}

/* The PMU's type comes first, or since perf 6.13, after a version and a size. */
static struct sampled_event *event_of_info(struct reader *reader, struct cursor *body)
{
	struct sampled_event *event = NULL;
	uint64_t type;

	if (body->left > FIRST_INFO_SIZE)
		take_items(body, 2, 8);
	type = take_u64(body);
	for (size_t i = 0; i < reader->nr_events && !event; i++)
		if (reader->events[i]->attr.type == type ||
		    strstr(reader->events[i]->name, "arm_spe"))
			event = reader->events[i];

	if (!event)
		event = reader_add_event(reader, &(struct perf_event_attr){ 0 },
					 PERF_ATTR_SIZE_VER0, NULL, 0);
	if (!event->named)
		reader_name_event(reader, event, "arm_spe");
	return event;
}

void take_trace_info(struct reader *reader, struct cursor *body)
{
	if ((uint32_t)take_u64(body) != AUXTRACE_ARM_SPE || reader->spe || !reader->file)
		return;
	if (!reader->input.seekable && !spool_input(reader)) {
		reader->file->broken = true;
		return;
	}

	reader->spe = allocate(1, sizeof(*reader->spe));
	reader->spe->event = event_of_info(reader, body);
	reader->spe->streams = HASHTABLE(struct stream, cpu);
	list_pieces(reader);
	start_streams(reader);
}

void free_spe(struct reader *reader)
{
	if (!reader->spe)
		return;
	prefetcher_stop(&reader->spe->prefetcher);
	hash_for_each(struct stream, stream, &reader->spe->streams) {
		pmuraw_spe_free(stream->decoder);
		free(stream->current.records);
		free(stream->current.accesses);
		free(stream->ahead.records);
		free(stream->ahead.accesses);
		free(stream->buffer);
		free(stream->pieces);
	}
	hash_clear(&reader->spe->streams);
	free(reader->spe->due.items);
	free(reader->spe);
}
