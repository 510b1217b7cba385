/* SPDX-License-Identifier: GPL-2.0-or-later */
/* decode needs only the lowest layer of the reader. */
#include "perfdata/walk.h"
