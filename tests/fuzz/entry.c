// SPDX-License-Identifier: GPL-2.0-or-later
#include "fuzz/targets.h"

#ifndef TARGET
#define TARGET try_events
#endif

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	TARGET((const char *)bytes, size);
	return 0;
}
