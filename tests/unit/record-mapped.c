// SPDX-License-Identifier: GPL-2.0-or-later
/* The search for the file behind a mapping, when a file that is there cannot be opened. */
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "profile/record/files.h"
#include "support/test.h"

static struct mapping own_program_as(const char *name)
{
	struct stat status;

	assert_int_equal(stat("/proc/self/exe", &status), 0);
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
	struct mapping in_chroot = own_program_as("/bin/sh");
	struct mapping at_its_path = own_program_as("/proc/self/exe");
	int fd = open_mapped(&in_chroot, NULL);

	assert_true(fd >= 0);
	close(fd);
	assert_int_equal(search_without_descriptors(&in_chroot), FILE_NOT_FOUND);
	assert_int_equal(search_without_descriptors(&at_its_path), FILE_NOT_FOUND);
}
