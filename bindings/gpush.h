/* gpush for C hosts of Lua 5.4. */
#ifndef GPUSH_H
#define GPUSH_H

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Pushes the module's table. Sets no globals and touches no device. */
__attribute__((visibility("default"))) int luaopen_gpush(struct lua_State *L);

#ifdef __cplusplus
}
#endif

#endif
