/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Walks the records of a perf.data, in the format of files or of pipes. */
#ifndef PMURAW_PERFDATA_READER_H
#define PMURAW_PERFDATA_READER_H

#include "decode/input.h"

/* The types that perf adds to the kernel's. */
enum {
	PERFDATA_TRACING_DATA = 66,
	PERFDATA_AUXTRACE_INFO = 70,
	PERFDATA_AUXTRACE = 71,
	PERFDATA_FEATURE = 80,
};

struct perfdata_record {
	uint32_t type;
	size_t size; /* with the header */
	uint8_t bytes[UINT16_MAX];
};

struct perfdata {
	struct input *input;
	/* Known from the start, except in the format of files when the input cannot seek. */
	bool simulated;
	bool broken; /* the walk did not end as it should; problem() says why */
	struct perfdata_record record;

	bool unfinished; /* its writer never filled in the header */
	uint64_t features; /* the first 64, as bits */
	uint64_t next, end; /* of the records; the end is UINT64_MAX if unknown */
};

bool is_perfdata(struct input *input);
bool perfdata_open(struct perfdata *file, struct input *input);
/* NULL at the end, or if the file is broken. */
const struct perfdata_record *perfdata_next(struct perfdata *file);
/* Reads on in the data that follows some records, such as AUXTRACE. 0 is its end. */
size_t perfdata_read_trailer(struct perfdata *file, void *bytes, size_t size);
/* The integer of @size bytes at @offset from the header, or 0 if the record is too short. */
uint64_t perfdata_field(const struct perfdata_record *record, size_t offset, size_t size);

#endif /* PMURAW_PERFDATA_READER_H */
