// SPDX-License-Identifier: GPL-2.0-or-later
/* For the guest that stands in for a phone: "app NAME" spins with NAME as its command line. */
#include <unistd.h>

int main(int argc, char **argv)
{
	volatile unsigned long rounds = 0;

	if (argc > 1)
		return execl("/proc/self/exe", argv[1], NULL);
	for (;;)
		rounds++;
}
