// SPDX-License-Identifier: GPL-2.0-only
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "core/argument.h"

static int copy_in(void *to, struct pmuraw_sizes sizes, const void __user *from, size_t size,
		   struct pmuraw_ioc_error *error)
{
	const u8 __user *bytes = from;
	size_t known = sizes.known;
	u8 excess;

	/* A structure only ever grows by whole 64-bit words. */
	if (size < sizes.first || (size < known && size % sizeof(u64)))
		return pmuraw_fail(error, -EINVAL, PMURAW_WHY_SIZE, known);
	if (size > PAGE_SIZE)
		return pmuraw_fail(error, -E2BIG, PMURAW_WHY_SIZE, known);

	while (size > known) {
		if (get_user(excess, bytes + --size))
			return -EFAULT;
		if (excess)
			return pmuraw_fail(error, -E2BIG, PMURAW_WHY_SIZE, known);
	}
	memset(to + size, 0, known - size);
	return copy_from_user(to, from, size) ? -EFAULT : 0;
}

int pmuraw_get_argument(void *to, struct pmuraw_sizes sizes, const void __user *from,
			struct pmuraw_ioc_error *error)
{
	u32 size;

	if (get_user(size, (const u32 __user *)from))
		return -EFAULT;
	return copy_in(to, sizes, from, size, error);
}

void *pmuraw_get_array(u64 address, u32 count, u32 size, struct pmuraw_sizes sizes,
		       struct pmuraw_ioc_error *error)
{
	void *array = kvmalloc_array(count, sizes.known, GFP_KERNEL_ACCOUNT);
	int err = 0;
	u32 i;

	if (!array)
		return ERR_PTR(-ENOMEM);

	for (i = 0; i < count && !err; i++)
		err = copy_in(array + i * sizes.known, sizes,
			      u64_to_user_ptr(address) + (size_t)i * size, size, error);
	if (err) {
		kvfree(array);
		return ERR_PTR(err);
	}
	return array;
}

/* Fields that are newer than the module read as zero, and those newer than the caller are left out. */
int pmuraw_put_element(u64 address, u32 index, u32 size, const void *from, size_t known)
{
	void __user *to = u64_to_user_ptr(address) + (size_t)index * size;
	size_t common = min_t(size_t, size, known);

	if (copy_to_user(to, from, common) || clear_user(to + common, size - common))
		return -EFAULT;
	return 0;
}
