// SPDX-License-Identifier: GPL-2.0-or-later
/* An output file that replaces an earlier one only once it is whole. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

static const char *final_path;
static char *draft_path;

static void discard_draft(void)
{
	if (draft_path)
		unlink(draft_path);
}

static int open_draft(const char *path, const struct stat *earlier)
{
	int fd;

	if (earlier && access(path, W_OK))
		return -1;

	draft_path = format("%s.%d.tmp", path, getpid());
	fd = open(draft_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
		  earlier ? earlier->st_mode & 0777 : 0666);
	if (fd >= 0)
		atexit(discard_draft);
	return fd;
}

/* These may lead to a regular file that the shell has opened. */
static bool is_descriptor(const char *path)
{
	return !strncmp(path, "/dev/std", 8) || !strncmp(path, "/dev/fd/", 8) ||
	       !strncmp(path, "/proc/", 6);
}

/* "-" is standard output. A device or a pipe is written in place, and a link is followed. */
FILE *output_open(const char *path)
{
	struct stat earlier;
	bool exists = !stat(path, &earlier);
	char *target;
	int fd;

	if (!strcmp(path, "-"))
		return stdout;

	if (exists && (!S_ISREG(earlier.st_mode) || is_descriptor(path))) {
		final_path = path;
		fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
	} else {
		target = realpath(path, NULL);
		final_path = target ? target : path;
		fd = open_draft(final_path, exists ? &earlier : NULL);
	}
	if (fd < 0)
		die(STATUS_USAGE, "cannot write %s: %s; choose another file", path,
		    strerror(errno));
	return allocated(fdopen(fd, "w"));
}

void output_publish(void)
{
	if (draft_path && rename(draft_path, final_path))
		die(STATUS_CANNOT, "cannot replace %s: %s; choose another file", final_path,
		    strerror(errno));
	free(draft_path);
	draft_path = NULL;
}

void output_close(FILE *stream)
{
	bool standard = stream == stdout || stream == stderr;

	if (fflush(stream) || ferror(stream) || (!standard && fclose(stream)))
		die(STATUS_CANNOT, "cannot write %s: %s; make room, or write elsewhere",
		    standard ? "the output" : final_path, strerror(errno));
	output_publish();
}
