// SPDX-License-Identifier: GPL-2.0-or-later
/* Call chains of 32-bit code, whose frames are half as wide. */
#include <sys/mman.h>

#include "guest/common/sampling.h"

#define LOW_BYTES 65536

/*
 * A function that takes the end of a stack, and runs 10 million instructions two calls deep. It
 * and the stack must lie below 4 GiB. Linux's code segments are 0x23, of 32 bits, and 0x33.
 */
extern const char narrow_start[], after_outer_call[], after_inner_call[], narrow_end[];
__asm__(".pushsection .rodata\n"
	"narrow_start:\n"
	"	push %rbp\n"
	"	xchg %rdi, %rsp\n"
	"	push %rdi\n"
	"	xor %ebp, %ebp\n"
	"	lea 1f(%rip), %rax\n"
	"	lea 5f(%rip), %rsi\n"
	"	push $0x23\n"
	"	push %rax\n"
	"	lretq\n"
	".code32\n"
	"1:	call 2f\n"
	"after_outer_call:\n"
	"	push $0x33\n"
	"	push %esi\n"
	"	lret\n"
	"2:	enter $0, $0\n"
	"	call 3f\n"
	"after_inner_call:\n"
	"	leave\n"
	"	ret\n"
	"3:	enter $0, $0\n"
	"	mov $5000000, %ecx\n"
	"4:	dec %ecx\n"
	"	jnz 4b\n"
	"	leave\n"
	"	ret\n"
	".code64\n"
	"5:	pop %rsp\n"
	"	pop %rbp\n"
	"	ret\n"
	"narrow_end:\n"
	".popsection");

static uintptr_t offset_of(const char *label)
{
	return (uintptr_t)label - (uintptr_t)narrow_start;
}

TEST(x86_sharing, frames_of_32_bits_are_followed)
{
	char *low = mmap(NULL, LOW_BYTES, PROT_READ | PROT_WRITE | PROT_EXEC,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
	const struct pmuraw_record *record;
	struct sampler_run run;
	size_t whole = 0;

	memcpy(low, narrow_start, offset_of(narrow_end));
	start_sampling(&run, "instructions:u", THIS_THREAD,
		       SAMPLING(.period = MILLION - 1000, .flags = PMURAW_SAMPLE_CHAINS));
	((void (*)(char *))low)(low + LOW_BYTES);
	assert_ok(pmuraw_sampler_stop(run.sampler));
	while (pmuraw_sampler_next(run.sampler, &record) > 0)
		whole += record->nr_user == 3 &&
			 record->user_chain[1] == (uintptr_t)low + offset_of(after_inner_call) &&
			 record->user_chain[2] == (uintptr_t)low + offset_of(after_outer_call);
	assert_int_equal(whole, 10);
	end_sampling(&run);
	munmap(low, LOW_BYTES);
}
