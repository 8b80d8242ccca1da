/* gpush for C and C++ hosts of Lua 5.4. The manual's page "Embedding" has examples.
 *
 * The functions that take a lua_State never raise a Lua error. Like lua_pcall, they return LUA_OK,
 * or another status with a message pushed. They need three free slots on the stack, and open the
 * module if the Lua state has not done so. A pointer for a result may be NULL, and after a failure
 * what it points to is unchanged. */
#ifndef GPUSH_H
#define GPUSH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lua.h>

#if LUA_VERSION_NUM != 504
#error "gpush needs the headers of Lua 5.4"
#endif

#define GPUSH_VERSION "0.2.0"

#define GPUSH_API __attribute__((visibility("default")))

/* The version of the library that is running, which may be later than this header's. */
GPUSH_API const char *gpush_version(void);

/* For luaL_requiref. Pushes the module's table, sets no globals and touches no device. Being a
 * lua_CFunction, this one does raise its errors. */
GPUSH_API int luaopen_gpush(lua_State *L);

/* Opens the Lua state's device, and makes its primary context current on this thread. `gpu` gets
 * its CUDA number and `stream` the cudaStream_t on which gpush queues its work. On the host back
 * end they get -1 and NULL, and "device memory" is plain memory. Timed work that queues on that
 * stream must call this each time. */
GPUSH_API int gpush_get_device(lua_State *L, int *gpu, void **stream);

/* Runs on the thread that is using the lua_State, and must not use that Lua state itself. */
typedef void (*gpush_Release)(void *context);

/* Pushes a buffer of `length` items of `type`, such as "f32", that lie in the host's memory on that
 * device. `release`, unless NULL, is called once, when the buffer has been ended, freed or
 * collected and no queued work can touch the memory. After a failure it is never called; nor is it
 * if the Lua state closes while a kernel on a side stream may be using the buffer. */
GPUSH_API int gpush_push_buffer(lua_State *L, void *address, const char *type, int64_t length,
                                gpush_Release release, void *context);

/* Describes the buffer at `index`. The address is valid while the buffer lives, and the type's name
 * while the Lua state is open. Waits only for a length that is still on the device, so work that
 * writes the items may still be queued: see gpush_sync. */
GPUSH_API int gpush_get_buffer(lua_State *L, int index, void **address, const char **type,
                               int64_t *length);

/* Takes back the memory of a buffer from gpush_push_buffer: waits for queued work, and makes any
 * later use of the buffer, or of a view or iterator over it, an error. May be repeated. Fails, and
 * changes nothing, while a kernel on a side stream or a tensor from gpush_get_dlpack may be using
 * the buffer. */
GPUSH_API int gpush_end_buffer(lua_State *L, int index);

/* DLPack 1's, from <dlpack/dlpack.h>. */
struct DLManagedTensorVersioned;

/* Pushes a flat buffer over a contiguous tensor on gpush's device, and takes the tensor over: its
 * deleter is called as gpush_push_buffer calls `release`, and so never after a failure. */
GPUSH_API int gpush_push_dlpack(lua_State *L, struct DLManagedTensorVersioned *tensor);

/* Gives a tensor over the buffer at `index`. Its memory is valid until its deleter is called or the
 * Lua state closes, even if Lua frees the buffer. The deleter must be called once, on any thread,
 * also after lua_close. Waits only as gpush_get_buffer does. */
GPUSH_API int gpush_get_dlpack(lua_State *L, int index, struct DLManagedTensorVersioned **tensor);

/* gpu.sync(): waits for queued work, and fails with the first fault of that work. */
GPUSH_API int gpush_sync(lua_State *L);

#undef GPUSH_API

#ifdef __cplusplus
}
#endif

#endif
