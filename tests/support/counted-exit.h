/* SPDX-License-Identifier: GPL-2.0-or-later */
/* For "make coverage": validate's workers leave by _exit(), which would drop their counts. */
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the runtime's names */
void __gcov_dump(void);
#define _exit(status) (__gcov_dump(), _exit(status))
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
