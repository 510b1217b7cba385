// SPDX-License-Identifier: GPL-2.0-or-later
/* pmuraw decode: its options. Each kind of hardware has one that names the file. */
#include "decode/decode.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli.h"

enum { OPTION_SPE = OPTION_OWN, OPTION_CSV, OPTION_PACKETS };

struct request {
	enum status (*decode)(struct input *input, const char *name, enum decode_style style,
			      FILE *stream);
	const char *path;
	enum decode_style style;
};

static void choose_style(struct request *request, enum decode_style style)
{
	if (request->style != DECODE_TEXT && request->style != style)
		die(STATUS_USAGE, "--json, --csv and --packets exclude each other; choose one");
	request->style = style;
}

static struct request parse_request(int argc, char **argv)
{
	static const struct option table[] = {
		BASIC_OPTIONS,
		{ "spe", required_argument, NULL, OPTION_SPE },
		{ "csv", no_argument, NULL, OPTION_CSV },
		{ "packets", no_argument, NULL, OPTION_PACKETS },
		{ 0 },
	};
	struct options options = { 0 };
	struct request request = { 0 };
	size_t nr_files = 0;
	int option;

	while ((option = next_option(&decode_command, table, argc, argv, &options)) != -1) {
		if (option == OPTION_SPE) {
			request.decode = decode_spe;
			request.path = optarg;
			nr_files++;
		} else {
			choose_style(&request, option == OPTION_CSV ? DECODE_CSV : DECODE_PACKETS);
		}
	}
	if (options.json)
		choose_style(&request, DECODE_JSON);
	if (nr_files != 1 || options.command)
		die(STATUS_USAGE, "decode takes one file, right after its kind: --spe FILE");
	return request;
}

static int open_file(const char *path)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		die(STATUS_USAGE, "cannot read %s: %s; check the name", path, strerror(errno));
	if (S_ISDIR(status.st_mode))
		die(STATUS_USAGE, "%s is a directory; name a file in it", path);
	return fd;
}

static int run_decode(int argc, char **argv)
{
	struct request request = parse_request(argc, argv);
	const char *name = strcmp(request.path, "-") != 0 ? request.path : "standard input";
	struct input input;
	enum status status;

	input_open(&input, open_file(request.path));
	status = request.decode(&input, name, request.style, stdout);
	input_close(&input);
	return (int)status;
}

const struct command decode_command = {
	.name = "decode",
	.summary = "print the records in a buffer of SPE data",
	.usage =
		"Usage: pmuraw decode --spe FILE [--json|--csv|--packets]\n"
		"\n"
		"Prints a line for each record. FILE is a raw buffer or a perf.data, gzipped or\n"
		"not; - is standard input. Damage is reported with its offset, decoding goes on\n"
		"at the next record, and the exit status is 1.\n"
		"\n"
		"      --spe FILE  data of Arm's Statistical Profiling Extension\n"
		"  -j, --json      print a JSON object for each record\n"
		"      --csv       print CSV with a heading\n"
		"      --packets   print each packet with its offset and bytes, as perf report -D does\n",
	.run = run_decode,
};
