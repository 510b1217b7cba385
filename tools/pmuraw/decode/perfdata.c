// SPDX-License-Identifier: GPL-2.0-or-later
#include "decode/perfdata.h"

#include <endian.h>

#define MAGIC "PERFILE2"
#define SWAPPED_MAGIC "2ELIFREP"
#define MAGIC_SIZE 8
#define PIPE_HEADER_SIZE 16
#define FILE_HEADER_SIZE 104
#define RECORD_HEADER_SIZE 8
#define AUXTRACE_SIZE 48
#define SECTION_SIZE 16
#define FEATURE_CPUDESC 8
#define NO_END UINT64_MAX

/* Offsets in the header of a file. */
enum { AT_HEADER_SIZE = 8, AT_DATA_OFFSET = 40, AT_DATA_SIZE = 48, AT_FEATURES = 72 };

static uint64_t integer(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return le64toh(value);
}

uint64_t perfdata_field(const struct perfdata_record *record, size_t offset, size_t size)
{
	return offset + size <= record->size ? integer(record->bytes + offset, size) : 0;
}

bool is_perfdata(struct input *input)
{
	char magic[MAGIC_SIZE];

	return input_peek(input, magic, MAGIC_SIZE) == MAGIC_SIZE &&
	       (!memcmp(magic, MAGIC, MAGIC_SIZE) || !memcmp(magic, SWAPPED_MAGIC, MAGIC_SIZE));
}

static bool ends_early(const struct perfdata *file)
{
	if (!file->input->failed)
		set_problem("the file ends early, by offset %#" PRIx64 "; copy or record it again",
			    file->input->position);
	return false;
}

static bool read_at(struct perfdata *file, uint64_t position, void *bytes, size_t size)
{
	return (input_seek(file->input, position) &&
		input_read(file->input, bytes, size) == size) ||
	       ends_early(file);
}

static void take_cpu_description(struct perfdata *file, const uint8_t *bytes, size_t size)
{
	static const char mark[] = "simulated";

	file->simulated |= memmem(bytes, size, mark, strlen(mark)) != NULL;
}

/* After the records comes a table with a section for each feature, and then their contents. */
static bool read_features(struct perfdata *file)
{
	uint64_t before =
		(uint64_t)__builtin_popcountll(file->features & (BIT(FEATURE_CPUDESC) - 1));
	uint8_t section[SECTION_SIZE], text[1024];
	uint64_t size;

	if (!(file->features & BIT(FEATURE_CPUDESC)))
		return true;
	if (!read_at(file, file->end + before * SECTION_SIZE, section, sizeof(section)))
		return false;

	size = integer(section + 8, 8);
	size = size < sizeof(text) ? size : sizeof(text);
	if (!read_at(file, integer(section, 8), text, size))
		return false;
	take_cpu_description(file, text, size);
	return true;
}

static bool take_file_header(struct perfdata *file, const uint8_t *header)
{
	uint64_t start = integer(header + AT_DATA_OFFSET, 8),
		 size = integer(header + AT_DATA_SIZE, 8);

	if (start < FILE_HEADER_SIZE || start > INT64_MAX || size > INT64_MAX - start)
		return refuse("its header puts the records where none can be; record it again");

	file->next = start;
	file->unfinished = !size;
	if (file->unfinished)
		return true;

	file->end = start + size;
	file->features = integer(header + AT_FEATURES, 8);
	/* A file that lacks its end still has records. The second try reports the failure. */
	if (file->input->seekable && read_features(file))
		file->features = 0;
	return true;
}

bool perfdata_open(struct perfdata *file, struct input *input)
{
	uint8_t header[FILE_HEADER_SIZE];
	uint64_t size;

	*file = (struct perfdata){ .input = input, .next = PIPE_HEADER_SIZE, .end = NO_END };
	if (!read_at(file, 0, header, PIPE_HEADER_SIZE))
		return false;
	if (memcmp(header, MAGIC, MAGIC_SIZE) != 0)
		return refuse("it is no little-endian perf.data; read it with perf");

	size = integer(header + AT_HEADER_SIZE, 8);
	if (size == PIPE_HEADER_SIZE)
		return true;
	if (size < FILE_HEADER_SIZE)
		return refuse("a header of %" PRIu64 " bytes is too short; record it again", size);
	return read_at(file, PIPE_HEADER_SIZE, header + PIPE_HEADER_SIZE,
		       FILE_HEADER_SIZE - PIPE_HEADER_SIZE) &&
	       take_file_header(file, header);
}

static uint64_t trailer_size(const struct perfdata_record *record)
{
	if (record->type == PERFDATA_AUXTRACE)
		return perfdata_field(record, 8, 8);
	return record->type == PERFDATA_TRACING_DATA ? perfdata_field(record, 8, 4) : 0;
}

static bool wrong_size(const struct perfdata *file)
{
	return refuse("the record at offset %#" PRIx64 " has an impossible size; record it again",
		      file->next);
}

static bool read_record(struct perfdata *file)
{
	struct perfdata_record *record = &file->record;
	uint64_t room = file->end - file->next;
	size_t least;

	if (!read_at(file, file->next, record->bytes, RECORD_HEADER_SIZE))
		return false;
	record->type = (uint32_t)integer(record->bytes, 4);
	record->size = integer(record->bytes + 6, 2);
	least = record->type == PERFDATA_AUXTRACE ? AUXTRACE_SIZE : RECORD_HEADER_SIZE;
	if (record->size < least || record->size > room)
		return wrong_size(file);

	if (!read_at(file, file->next + RECORD_HEADER_SIZE, record->bytes + RECORD_HEADER_SIZE,
		     record->size - RECORD_HEADER_SIZE))
		return false;
	if (trailer_size(record) > room - record->size)
		return wrong_size(file);
	file->next += record->size + trailer_size(record);

	if (record->type == PERFDATA_FEATURE && perfdata_field(record, 8, 8) == FEATURE_CPUDESC)
		take_cpu_description(file, record->bytes, record->size);
	return true;
}

/* Reading the last byte shows that a trailer which nobody wanted is all there. */
static bool skip_trailer(struct perfdata *file)
{
	uint8_t byte;

	return file->input->position == file->next || read_at(file, file->next - 1, &byte, 1);
}

static bool at_end(struct perfdata *file)
{
	uint8_t byte;

	if (file->end != NO_END)
		return file->next == file->end;
	return !input_peek(file->input, &byte, 1);
}

static bool ends_well(struct perfdata *file)
{
	if (file->input->failed)
		return false;
	if (file->unfinished)
		return refuse(
			"the recording was never finished, and may lack its end; record it again");
	return read_features(file);
}

const struct perfdata_record *perfdata_next(struct perfdata *file)
{
	file->broken = file->broken || !skip_trailer(file);
	if (file->broken)
		return NULL;
	if (at_end(file)) {
		file->broken = !ends_well(file);
		return NULL;
	}
	file->broken = !read_record(file);
	return file->broken ? NULL : &file->record;
}

size_t perfdata_read_trailer(struct perfdata *file, void *bytes, size_t size)
{
	uint64_t left = file->next - file->input->position;
	size_t got = input_read(file->input, bytes, left < size ? left : size);

	if (left && !got)
		file->broken = !ends_early(file);
	return got;
}
