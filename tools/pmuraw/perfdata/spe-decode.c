// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads the pieces of one stream, and boils each record down to what a sample needs. */
#include <unistd.h>

#include "perfdata/spe.h"

static inline uint64_t ticks_to_ns(const struct time_conversion *conversion, uint64_t ticks)
{
	if (conversion->wraps)
		ticks = conversion->cycles + ((ticks - conversion->cycles) & conversion->mask);
	return conversion->zero + (ticks >> conversion->shift) * conversion->multiplier +
	       ((ticks & (BIT(conversion->shift) - 1)) * conversion->multiplier >>
		conversion->shift);
}

/* Gives the decoder more, or tells it of a break. Returns false at the end of the stream. */
static bool refill(const struct decoding *decoding, struct stream *stream)
{
	const struct piece *piece = &stream->pieces[stream->piece];
	uint64_t size = piece->size - stream->done;
	ssize_t got;

	if (!size) {
		bool last = stream->piece + 1 == stream->nr_pieces;

		if (!stream->finished && (last || piece[1].offset != piece->offset + piece->size)) {
			pmuraw_spe_finish(stream->decoder);
			stream->finished = true;
			return true;
		}
		if (last)
			return false;
		if (stream->finished)
			pmuraw_spe_restart(stream->decoder, piece[1].offset);
		stream->finished = false;
		stream->piece++;
		stream->done = 0;
		return true;
	}

	size = size < decoding->buffer_size ? size : decoding->buffer_size;
	got = pread(decoding->fd, stream->buffer, size, (off_t)(piece->position + stream->done));
	if (got <= 0) {
		count_at(&stream->ahead.damaged, piece->position + stream->done);
		stream->done = piece->size;
		return true;
	}
	stream->done += (uint64_t)got;
	stream->ahead.bytes_read += (uint64_t)got;
	return !pmuraw_spe_feed(stream->decoder, stream->buffer, (size_t)got);
}

static void count_damage(struct stream *stream, const struct pmuraw_spe_record *record)
{
	const struct piece *piece = &stream->pieces[stream->piece];
	uint64_t offset = record->offset + record->damage_at;

	count_at(&stream->ahead.damaged,
		 piece->position + (offset > piece->offset ? offset - piece->offset : 0));
}

/* The kernel keeps the TID in the context register of the level that it runs at. */
static inline struct decoded boil_down(const struct decoding *decoding,
				       const struct pmuraw_spe_record *record, uint64_t time)
{
	if (record->has & PMURAW_SPE_HAS_TIMESTAMP && decoding->conversion.multiplier)
		time = ticks_to_ns(&decoding->conversion, record->timestamp);
	return (struct decoded){
		.time = time < TIMELESS ? time : TIMELESS,
		.pc = record->pc,
		.tid = (pid_t)(record->has & PMURAW_SPE_HAS_CONTEXT_EL2 ? record->context_el2 :
									  record->context_el1),
		.has_tid = record->has & (PMURAW_SPE_HAS_CONTEXT_EL1 | PMURAW_SPE_HAS_CONTEXT_EL2),
		.in_kernel = PMURAW_SPE_EL(record->pc_top),
	};
}

/* It works on copies, since the other thread reads the cache lines of the stream meanwhile. */
void decode_batch(const struct decoding *shared, struct stream *stream)
{
	const struct decoding decoding = *shared;
	struct pmuraw_spe_decoder *decoder = stream->decoder;
	struct decoded *records = stream->ahead.records;
	struct access *accesses = stream->ahead.accesses;
	uint64_t time = stream->time;
	size_t count = 0;

	stream->ahead = (struct batch){ .records = records, .accesses = accesses };
	while (count < decoding.batch_size) {
		const struct pmuraw_spe_record *record = pmuraw_spe_next_record(decoder);

		if (!record) {
			if (!refill(&decoding, stream))
				break;
		} else if (record->damage) {
			count_damage(stream, record);
		} else {
			if (accesses)
				access_from_spe(&accesses[count], record, decoding.neoverse);
			records[count] = boil_down(&decoding, record, time);
			time = records[count++].time;
		}
	}
	stream->ahead.count = count;
	stream->time = time;
}
