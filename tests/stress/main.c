// SPDX-License-Identifier: GPL-2.0-or-later
/* Usage: stress COMMAND [NUMBER]. The seed is $SEED. */
#include <stdarg.h>

#include "stress/stress.h"
#ifdef __aarch64__
#include "support/spinning-vm.h"
#endif

static uint64_t seed = 1;
static __thread uint64_t state;

void give_up(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fprintf(stderr, "stress, seed %llu: ", (unsigned long long)seed);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	va_end(arguments);
	_exit(1);
}

void choose_stream(uint64_t stream)
{
	state = seed << 32 ^ stream;
	state = random_bits();
}

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t random_bits(void)
{
	uint64_t bits = state += UINT64_C(0x9e3779b97f4a7c15);

	bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
	return bits ^ bits >> 31;
}

uint32_t below(uint32_t limit)
{
	return (random_bits() >> 32) * limit >> 32;
}

bool one_in(uint32_t chances)
{
	return !below(chances);
}

static void check_no_access(unsigned long after_us)
{
	if (after_us)
		usleep((useconds_t)after_us);
	require_no_access("a new program");
}

/* A guest of KVM that runs until it is killed. */
static void run_vm(unsigned long unused)
{
	(void)unused;
#ifdef __aarch64__
	int vcpu = create_spinning_vm();

	require(vcpu >= 0);
	while (!run_spinning_vm(vcpu))
		continue;
#endif
	give_up("the KVM guest has stopped: %s", strerror(errno));
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(unsigned long number);
	} commands[] = {
		{ "basics", run_basics },	  { "calls", run_calls },
		{ "failures", run_failures },	  { "loads", run_loads },
		{ "sessions", run_sessions },	  { "registers", print_registers },
		{ "no-access", check_no_access }, { "vm", run_vm },
	};
	const char *given = getenv("SEED");

	setlinebuf(stdout);
	if (given)
		seed = strtoull(given, NULL, 0);
	choose_stream(0);

	for (size_t i = 0; argc > 1 && i < LENGTH(commands); i++) {
		if (!strcmp(argv[1], commands[i].name)) {
			commands[i].run(argc > 2 ? strtoul(argv[2], NULL, 0) : 0);
			return 0;
		}
	}
	give_up("unknown or missing command; %s lists them", __FILE__);
}
