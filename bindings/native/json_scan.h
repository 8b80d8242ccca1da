/* The functions of the module "json" that find the parts of a text without parsing it. */
#pragma once

#include <lauxlib.h>

extern const luaL_Reg json_scan_functions[];
