// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds the file behind a mapping. Its path is no proof: the process may have another root,
 * and the file may have been replaced. So a candidate must have the mapping's inode, and must
 * not have changed since.
 *
 * Linux 5.12 can report build IDs itself, but is not asked to. It then also sets the flag for
 * one in the records of other recorders, which take their inode for an ID.
 */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "profile/record/files.h"

/* How a candidate was found, which decides how far it can be trusted. */
enum route {
	BY_MAPPING, /* the process holds the inode, so its number was not used again */
	BY_LIVE_PATH, /* the process has not ended */
	BY_OTHER_PATH,
};

/* The start of a PERF_RECORD_MMAP2. */
struct mmap_report {
	struct perf_event_header header;
	uint32_t pid, tid;
	uint64_t start, size, offset;
	struct inode inode;
};

static bool is_elf(int fd)
{
	char magic[SELFMAG];

	return pread(fd, magic, SELFMAG, 0) == SELFMAG && !memcmp(magic, ELFMAG, SELFMAG);
}

/* Devices can be mapped too, and opening one may do something. */
static int open_regular(const char *path, const struct stat *status)
{
	return S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY) :
					  -1;
}

int open_elf_file(const char *path)
{
	struct stat status;
	int fd = stat(path, &status) ? -1 : open_regular(path, &status);

	if (fd < 0 || is_elf(fd))
		return fd;
	close(fd);
	return -1;
}

/* An event that reports this thread's own mappings while it is enabled. NULL if there is none. */
static struct perf_event_mmap_page *own_reports(int *event)
{
	static struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.size = sizeof(attr),
		.config = PERF_COUNT_SW_DUMMY,
		.disabled = 1,
		.exclude_kernel = 1,
		.mmap_data = 1,
		.mmap2 = 1,
	};
	static void *ring;
	static int fd;

	if (!ring) {
		fd = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
		ring = mmap(NULL, 3 * (size_t)getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd,
			    0);
	}
	*event = fd;
	return ring == MAP_FAILED ? NULL : ring;
}

/*
 * On overlayfs and btrfs, stat() has other numbers for a file than perf_event has, in ways
 * that differ between kernels. Mapping the file shows what perf_event calls it.
 */
static struct inode inode_as_reported(int fd)
{
	size_t page = (size_t)getpagesize();
	struct mmap_report report = { 0 };
	int event;
	struct perf_event_mmap_page *ring = own_reports(&event);
	void *mapping;

	if (!ring || ioctl(event, PERF_EVENT_IOC_ENABLE, 0))
		return report.inode;
	mapping = mmap(NULL, 1, PROT_READ, MAP_PRIVATE, fd, 0);
	ioctl(event, PERF_EVENT_IOC_DISABLE, 0);
	if (mapping != MAP_FAILED)
		munmap(mapping, 1);

	for (size_t i = 0; ring->data_head != ring->data_tail && i < sizeof(report); i++)
		((char *)&report)[i] = ((char *)ring)[page + (ring->data_tail + i) % (2 * page)];
	ring->data_tail = ring->data_head;
	return report.inode;
}

static bool same_inode(struct inode a, struct inode b)
{
	return a.major == b.major && a.minor == b.minor && a.number == b.number;
}

static bool has_inode(const struct mapping *map, enum route route, int fd,
		      const struct stat *status)
{
	struct inode stated = { major(status->st_dev), minor(status->st_dev), status->st_ino, 0 };

	if (same_inode(stated, map->inode))
		return true;
	if (stated.major)
		return false;
	/* /proc has device numbers of a third kind, but what it shows is there now. */
	if (!map->age_ns && route != BY_OTHER_PATH && stated.number == map->inode.number)
		return true;
	return fd >= 0 && same_inode(inode_as_reported(fd), map->inode);
}

static int64_t ns_between(struct timespec earlier, struct timespec later)
{
	return (int64_t)(later.tv_sec - earlier.tv_sec) * (int64_t)NS_PER_S + later.tv_nsec -
	       earlier.tv_nsec;
}

/*
 * A file's times lag by up to a tick, in which a short process can end and its program be
 * overwritten. A time in the future only shows that the board's clock was never set.
 */
static bool changed_since(const struct mapping *map, enum route route, const struct stat *status)
{
	struct timespec now, tick = { 0 };
	int64_t age_ns;

	if (!map->age_ns)
		return false;
	if (route == BY_OTHER_PATH)
		clock_getres(CLOCK_REALTIME_COARSE, &tick);
	clock_gettime(CLOCK_REALTIME, &now);
	age_ns = ns_between(route == BY_MAPPING ? status->st_mtim : status->st_ctim, now);
	return age_ns >= 0 && age_ns < (int64_t)map->age_ns + tick.tv_nsec;
}

static int check_candidate(const struct mapping *map, enum route route, int fd,
			   const struct stat *status)
{
	bool is_binary = fd >= 0 && is_elf(fd);

	if (!has_inode(map, route, fd, status))
		return FILE_NOT_FOUND;
	/* Data may well be written while it is mapped. */
	if ((is_binary || (fd >= 0 && map->protection & PROT_EXEC)) &&
	    changed_since(map, route, status))
		return FILE_NOT_FOUND;
	return is_binary ? fd : FILE_NOT_ELF;
}

/*
 * A file that is not opened keeps its name. That is safe only if the name leads a reader to it,
 * and if open() did not fail because the file, or the process that led to it, had just gone.
 */
static bool is_only_unreadable(const struct mapping *map, const char *path)
{
	return errno == EACCES && !strcmp(path, map->name);
}

static int open_candidate(const struct mapping *map, enum route route, const char *path)
{
	struct stat status;
	int fd, result;

	if (stat(path, &status))
		return FILE_NOT_FOUND;
	fd = open_regular(path, &status);
	if (fd < 0 && S_ISREG(status.st_mode) && !is_only_unreadable(map, path))
		return FILE_NOT_FOUND;
	if (fd < 0)
		return check_candidate(map, route, fd, &status);

	result = fstat(fd, &status) ? FILE_NOT_FOUND : check_candidate(map, route, fd, &status);
	if (result != fd)
		close(fd);
	return result;
}

/* Frees @path. */
static int try_candidate(const struct mapping *map, enum route route, char *path)
{
	int result = open_candidate(map, route, path);

	free(path);
	return result;
}

/*
 * Only an administrator may open map_files. A process that has ended mostly had its parent's root.
 */
int open_mapped(const struct mapping *map, const char *other_root)
{
	int fd = try_candidate(map, BY_MAPPING,
			       format("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, map->pid,
				      map->start, map->start + map->size));

	if (fd == FILE_NOT_FOUND)
		fd = try_candidate(map, BY_MAPPING, format("/proc/%d/exe", map->pid));
	if (fd == FILE_NOT_FOUND)
		fd = try_candidate(map, BY_LIVE_PATH,
				   format("/proc/%d/root%s", map->pid, map->name));
	if (fd == FILE_NOT_FOUND && map->parent)
		fd = try_candidate(map, BY_OTHER_PATH,
				   format("/proc/%d/root%s", map->parent, map->name));
	if (fd == FILE_NOT_FOUND)
		fd = try_candidate(map, BY_OTHER_PATH, format("%s", map->name));
	if (fd == FILE_NOT_FOUND && other_root)
		fd = try_candidate(map, BY_OTHER_PATH, format("%s%s", other_root, map->name));
	return fd;
}
