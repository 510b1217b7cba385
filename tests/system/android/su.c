// SPDX-License-Identifier: GPL-2.0-or-later
/* For the guest that stands in for a phone: "su UID COMMAND...", as on a userdebug build. */
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	char *end;
	uid_t user;

	if (argc < 3)
		return 1;
	user = (uid_t)strtoul(argv[1], &end, 10);
	if (*end || setgid(user) || setuid(user))
		return 1;
	execvp(argv[2], argv + 2);
	return 127;
}
