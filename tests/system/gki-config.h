/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Where GKI's configuration differs from Debian's in a way that changes what a
 * module imports. gki.test includes this after the kernel's own configuration.
 */
#include <linux/version.h>

#undef CONFIG_ACPI
#undef CONFIG_ACPI_NUMA
#undef CONFIG_KEXEC_CORE
#undef CONFIG_PID_NS
#undef CONFIG_SECURITY_LOCKDOWN_LSM
#undef CONFIG_USER_NS

#undef CONFIG_NUMA
#undef CONFIG_NUMA_BALANCING
#undef CONFIG_NEED_MULTIPLE_NODES
#undef CONFIG_USE_PERCPU_NUMA_NODE_ID
#undef CONFIG_NODES_SHIFT

#undef CONFIG_NR_CPUS
#define CONFIG_NR_CPUS 32

/* A preemptible kernel inlines no spinlock. */
#define CONFIG_PREEMPT 1
#define CONFIG_PREEMPTION 1
#define CONFIG_PREEMPT_COUNT 1
#define CONFIG_PREEMPT_RCU 1
#define CONFIG_UNINLINE_SPIN_UNLOCK 1
#undef CONFIG_PREEMPT_VOLUNTARY
#undef CONFIG_INLINE_SPIN_LOCK
#undef CONFIG_INLINE_SPIN_LOCK_IRQSAVE
#undef CONFIG_INLINE_SPIN_UNLOCK_IRQRESTORE

/* Older kernels do not offer it to clang. */
#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 0, 0)
#undef CONFIG_FORTIFY_SOURCE
#endif
