// SPDX-License-Identifier: GPL-2.0-or-later
/* The frame of a perf.data: a header, the events' IDs and attrs, the records, the features. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "record/record.h"

static bool can_be_rewritten(FILE *file)
{
	struct stat status;

	if (file == stdout || ftello(file) < 0 || fstat(fileno(file), &status))
		return false;
	return !S_ISREG(status.st_mode) || !(fcntl(fileno(file), F_GETFL) & O_APPEND);
}

void file_open(struct recording *rec)
{
	static char buffer[256 * 1024];

	rec->file = output_open_recording(rec->path);
	if (rec->file != stdout)
		setvbuf(rec->file, buffer, _IOFBF, sizeof(buffer));
	if (!can_be_rewritten(rec->file))
		die(STATUS_USAGE,
		    "%s is a stream, and a recording's header is written last; give -o a file",
		    rec->path);
	if (rec->raw_path)
		rec->raw = output_open_recording(rec->raw_path);
}

void file_write(struct recording *rec, const void *data, size_t size)
{
	if (size && fwrite_unlocked(data, size, 1, rec->file) != 1)
		output_flush(rec->file);
	rec->size += size;
}

static void seek(struct recording *rec, uint64_t offset)
{
	output_flush(rec->file);
	if (fseeko(rec->file, (off_t)offset, SEEK_SET))
		die(STATUS_CANNOT, "cannot seek in %s: %s; write elsewhere", rec->path,
		    strerror(errno));
}

void file_rewrite(struct recording *rec, uint64_t offset, const void *data, size_t size)
{
	seek(rec, offset);
	fwrite(data, size, 1, rec->file);
	seek(rec, rec->size);
}

struct bytes *begin_record(struct recording *rec, uint32_t type, uint16_t misc)
{
	struct perf_event_header header = { .type = type, .misc = misc };

	rec->record.size = 0;
	put_bytes(&rec->record, &header, sizeof(header));
	return &rec->record;
}

const struct bytes *seal_record(struct recording *rec)
{
	struct perf_event_header *header = (void *)rec->record.data;

	if (rec->record.size > UINT16_MAX)
		die(STATUS_CANNOT, "a record of %zu bytes does not fit perf's format; drop -g",
		    rec->record.size);
	header->size = (uint16_t)rec->record.size;
	return &rec->record;
}

void end_record(struct recording *rec)
{
	const struct bytes *record = seal_record(rec);

	file_write(rec, record->data, record->size);
}

static size_t size_of_ids(const struct recorded *event)
{
	return event->sampled->nr_ids * sizeof(uint64_t);
}

/* The header stays zero until the end, so that an unfinished file cannot pass for a whole one. */
void file_begin(struct recording *rec)
{
	struct file_header *header = &rec->header;
	struct file_section ids = { .offset = sizeof(*header) };

	file_write(rec, header, sizeof(*header));
	for (size_t i = 0; i < rec->nr_events; i++)
		file_write(rec, rec->events[i].sampled->ids, size_of_ids(&rec->events[i]));

	header->attrs.offset = rec->size;
	for (size_t i = 0; i < rec->nr_events; i++) {
		ids.offset += ids.size;
		ids.size = size_of_ids(&rec->events[i]);
		file_write(rec, &rec->events[i].attr, FILE_ATTR_SIZE);
		file_write(rec, &ids, sizeof(ids));
	}
	header->attrs.size = rec->size - header->attrs.offset;
	header->data.offset = rec->size;
}

static void write_features(struct recording *rec)
{
	struct file_section section = { .offset = rec->size };

	for (unsigned int i = 0; i < NR_FEATURES; i++)
		if (rec->features[i].size)
			section.offset += sizeof(section);

	for (unsigned int i = 0; i < NR_FEATURES; i++) {
		section.offset += section.size;
		section.size = rec->features[i].size;
		if (!section.size)
			continue;
		rec->header.features[0] |= BIT(i);
		file_write(rec, &section, sizeof(section));
	}
	for (unsigned int i = 0; i < NR_FEATURES; i++)
		file_write(rec, rec->features[i].data, rec->features[i].size);
}

/* Neither file is put in place unless both are whole. */
void file_finish(struct recording *rec)
{
	struct file_header *header = &rec->header;

	header->magic = FILE_MAGIC;
	header->size = sizeof(*header);
	header->attr_size = FILE_ATTR_SIZE + sizeof(struct file_section);
	header->data.size = rec->size - header->data.offset;
	write_features(rec);
	file_rewrite(rec, 0, header, sizeof(*header));

	if (rec->raw)
		output_close(rec->raw);
	output_close(rec->file);
}
