// SPDX-License-Identifier: GPL-2.0-only
/* Call chains by frame pointer. Neither stack is trusted, and no read may fault or sleep. */
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "core/arch.h"

struct frame {
	u64 previous, return_address;
};

/* XPACLRI, which is a NOP without pointer authentication. */
static u64 without_signature(u64 address)
{
	register u64 link asm("x30") = address;

	asm("hint #7" : "+r"(link));
	return link;
}

/* Assembly code may keep anything in x29, the address of a device included. */
static bool is_on_a_stack(u64 address, const struct pt_regs *regs)
{
	u64 last = THREAD_SIZE - sizeof(struct frame);

	return address - (u64)task_stack_page(current) <= last ||
	       (address >= regs->sp && address - round_down(regs->sp, THREAD_SIZE) <= last);
}

unsigned int pmuraw_arch_kernel_chain(struct pt_regs *regs, u64 *chain)
{
	struct frame frame = { .previous = regs->regs[29] };
	unsigned int count = 0;

	if (user_mode(regs))
		return 0;

	chain[count++] = regs->pc;
	while (count < PMURAW_MAX_CHAIN && IS_ALIGNED(frame.previous, 8) &&
	       is_on_a_stack(frame.previous, regs) &&
	       !compat_read_kernel(&frame, (void *)frame.previous, sizeof(frame))) {
		u64 address = without_signature(frame.return_address);

		/* Older kernels link the last frame to user space's. */
		if ((s64)address >= 0)
			break;
		chain[count++] = address;
	}
	return count;
}

/* A 32-bit task has no agreed frame layout, so its chain is its PC. */
unsigned int pmuraw_arch_user_chain(struct pt_regs *regs, u64 *chain)
{
	unsigned int count = 0;
	struct frame frame;
	u64 address;

	if (!user_mode(regs)) {
		if (!current->mm || current->flags & PF_KTHREAD)
			return 0;
		regs = task_pt_regs(current);
	}

	chain[count++] = regs->pc;
	address = compat_user_mode(regs) ? 0 : regs->regs[29];
	while (count < PMURAW_MAX_CHAIN && address && IS_ALIGNED(address, 8) &&
	       !compat_read_user(&frame, u64_to_user_ptr(address), sizeof(frame)) &&
	       frame.return_address) {
		chain[count++] = without_signature(frame.return_address);
		/* Frames ascend, which also ends a chain that loops. */
		address = frame.previous > address ? frame.previous : 0;
	}
	return count;
}
