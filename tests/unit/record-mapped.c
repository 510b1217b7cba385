// SPDX-License-Identifier: GPL-2.0-or-later
/* The search for the file behind a mapping, when a file that is there cannot be opened. */
#include <sys/fsuid.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "profile/record/files.h"
#include "support/test.h"

#define UNPRIVILEGED_USER 65534

static struct mapping mapping_of(const char *path, const char *name)
{
	struct stat status;

	assert_int_equal(stat(path, &status), 0);
	return (struct mapping){
		.pid = getpid(),
		.inode = { major(status.st_dev), minor(status.st_dev), status.st_ino, 0 },
		.protection = PROT_READ | PROT_EXEC,
		.name = name,
	};
}

/* Makes open() fail after stat() has succeeded, as a process does by ending between the two. */
static int search_without_descriptors(const struct mapping *map)
{
	struct rlimit usual;
	int result;

	assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 0, usual.rlim_max }), 0);
	result = open_mapped(map, NULL);
	assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
	return result;
}

/* A file that is not ELF keeps its name, which outside a chroot leads to another program. */
TEST(record_mapped, a_program_that_cannot_be_opened_is_not_taken_for_data)
{
	struct mapping in_chroot = mapping_of("/proc/self/exe", "/bin/sh");
	struct mapping at_its_path = mapping_of("/proc/self/exe", "/proc/self/exe");
	int fd = open_mapped(&in_chroot, NULL);

	assert_true(fd >= 0);
	close(fd);
	assert_int_equal(search_without_descriptors(&in_chroot), FILE_NOT_FOUND);
	assert_int_equal(search_without_descriptors(&at_its_path), FILE_NOT_FOUND);
}

/* Root could read any file. For others this changes nothing. */
static int search_as_nobody(const struct mapping *map, const char *other_root)
{
	int usual = setfsuid(UNPRIVILEGED_USER), result = open_mapped(map, other_root);

	setfsuid((uid_t)usual);
	return result;
}

TEST(record_mapped, an_unreadable_file_keeps_its_name_only_at_that_path)
{
	char path[] = "/tmp/pmuraw-unreadable-XXXXXX";
	int fd = mkstemp(path);
	struct mapping at_its_path = mapping_of(path, path);
	struct mapping in_chroot = mapping_of(path, path + strlen("/tmp"));

	assert_int_equal(fchmod(fd, 0), 0);
	assert_int_equal(search_as_nobody(&at_its_path, NULL), FILE_NOT_ELF);
	assert_int_equal(search_as_nobody(&in_chroot, "/tmp"), FILE_NOT_FOUND);
	unlink(path);
	close(fd);
}
