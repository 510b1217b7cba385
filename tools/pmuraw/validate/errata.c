// SPDX-License-Identifier: GPL-2.0-or-later
/* Defects that their vendors have published, and the checks that meet them. */
#include "validate/waivers.h"

const char errata[] = "";
