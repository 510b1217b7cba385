/* SPDX-License-Identifier: GPL-2.0-only */
/* What differs between kernels for the SPE driver alone. */
#ifndef PMURAW_COMPAT_SPE_H
#define PMURAW_COMPAT_SPE_H

/* Older headers end a MADT's GICC entry before this 16-bit field. */
#define COMPAT_GICC_SPE_INTERRUPT 78

#endif /* PMURAW_COMPAT_SPE_H */
