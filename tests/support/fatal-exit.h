/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * For builds with ASan: die() frees nothing, and the compiler may drop its callers' pointers.
 * Whether LeakSanitizer then finds a copy on the stack differs from run to run.
 */
#include <stdlib.h>

static int is_dying;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's name */
int __lsan_is_turned_off(void);

int __lsan_is_turned_off(void)
{
	return is_dying;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

#define exit(status) (is_dying = 1, exit(status))
