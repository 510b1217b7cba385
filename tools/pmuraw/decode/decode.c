// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli.h"

const struct command decode_command = { .name = "decode", .summary = "", .usage = "" };
