// SPDX-License-Identifier: GPL-2.0-only
/* Call chains: the kernel's by its own unwinder, user space's by frame pointer. */
#include <asm/unwind.h>
#include <linux/sched/task_stack.h>
#include <linux/uaccess.h>

#include "core/arch.h"

struct frame {
	u64 previous, return_address;
};

unsigned int pmuraw_arch_kernel_chain(struct pt_regs *regs, u64 *chain)
{
	struct unwind_state state;
	unsigned int count = 0;
	u64 address;

	if (user_mode(regs))
		return 0;

	chain[count++] = regs->ip;
	/* The NMI was postponed, and its stack is gone. */
	if (!regs->sp)
		return count;

	for (unwind_start(&state, current, regs, NULL);
	     !unwind_done(&state) && count < PMURAW_MAX_CHAIN; unwind_next_frame(&state)) {
		address = unwind_get_return_address(&state);
		if (!address)
			break;
		/* Some unwinders begin with the PC itself. */
		if (count > 1 || address != regs->ip)
			chain[count++] = address;
	}
	return count;
}

/* This way of reading also knows when the NMI has come in the middle of a switch of page tables. */
static bool read_frame(struct pt_regs *regs, u64 address, struct frame *frame)
{
	u32 narrow[2];

	if (user_64bit_mode(regs))
		return !copy_from_user_nmi(frame, u64_to_user_ptr(address), sizeof(*frame));
	if (copy_from_user_nmi(narrow, u64_to_user_ptr(address & U32_MAX), sizeof(narrow)))
		return false;
	*frame = (struct frame){ narrow[0], narrow[1] };
	return true;
}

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

	chain[count++] = regs->ip;
	address = regs->bp;
	while (count < PMURAW_MAX_CHAIN && address && IS_ALIGNED(address, 4) &&
	       read_frame(regs, address, &frame) && frame.return_address) {
		chain[count++] = frame.return_address;
		/* Frames ascend, which also ends a chain that loops. */
		address = frame.previous > address ? frame.previous : 0;
	}
	return count;
}
