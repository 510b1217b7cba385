// SPDX-License-Identifier: GPL-2.0-or-later
/* Binary files, which may be gzipped or come through a pipe. */
#include <errno.h>
#include <unistd.h>
#include <zlib.h>

#include "doctor/gather/gather.h"

#define CHUNK ((size_t)64 << 10)

static bool read_chunks(gzFile file, size_t limit, char **bytes, size_t *size)
{
	size_t room = 0;
	int length, code;

	do {
		if (*size + CHUNK >= room) {
			room = 2 * (room + CHUNK);
			*bytes = allocated(realloc(*bytes, room));
		}
		length = gzread(file, *bytes + *size, CHUNK);
		*size += length > 0 ? (size_t)length : 0;
	} while (length > 0 && *size <= limit);
	(*bytes)[*size] = '\0';

	gzerror(file, &code);
	if (code == Z_ERRNO)
		return refuse("%s; name a readable file", strerror(errno));
	if (code != Z_OK)
		return refuse("its gzip data is damaged or cut short; copy it again");
	if (*size > limit)
		return refuse(
			"it is larger than %zu KiB, which is the limit; is it the right file?",
			limit >> 10);
	return true;
}

char *read_binary_file(const char *path, size_t limit, size_t *size)
{
	gzFile file = strcmp(path, "-") ? gzopen(path, "rbe") : gzdopen(dup(STDIN_FILENO), "rb");
	char *bytes = NULL;

	*size = 0;
	if (!file) {
		set_problem("%s; check the name", strerror(errno));
		return NULL;
	}
	if (!read_chunks(file, limit, &bytes, size)) {
		free(bytes);
		bytes = NULL;
	}
	gzclose(file);
	return bytes;
}
