/* SPDX-License-Identifier: GPL-2.0-only */
/* Where panic_notifier_list is declared. */
#ifndef PMURAW_COMPAT_PANIC_H
#define PMURAW_COMPAT_PANIC_H

#include <linux/kernel.h>
#include <linux/notifier.h>

#include "compat/have.h"

#ifdef PMURAW_HAVE_PANIC_NOTIFIER_HEADER
#include <linux/panic_notifier.h>
#endif

#endif /* PMURAW_COMPAT_PANIC_H */
