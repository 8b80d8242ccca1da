#include "bindings/python/bridge.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <time.h>

#define OBJECT_NAME "Python object"

/* The registry's field for an exception that must end the whole call, such as KeyboardInterrupt. */
#define INTERRUPT_FIELD "gpush.python.interrupt"

enum { POLL_MILLISECONDS = 20, POLL_INSTRUCTIONS = 1000 };

PyObject **bridge_push_slot(lua_State *L) {
  PyObject **slot = lua_newuserdatauv(L, sizeof(PyObject *), 0);
  *slot = NULL;
  luaL_setmetatable(L, OBJECT_NAME);
  return slot;
}

void bridge_push_object(lua_State *L, PyObject *object) {
  *bridge_push_slot(L) = object;
  Py_IncRef(object);
}

PyObject *bridge_to_object(lua_State *L, int index) {
  PyObject **slot = luaL_testudata(L, index, OBJECT_NAME);
  return slot ? *slot : NULL;
}

static PyObject *check_object(lua_State *L, int index) {
  PyObject *object = bridge_to_object(L, index);
  luaL_argexpected(L, object, index, OBJECT_NAME);
  return object;
}

static int release_object(lua_State *L) {
  PyObject **slot = luaL_checkudata(L, 1, OBJECT_NAME), *object = *slot;
  *slot = NULL;
  int gil = PyGILState_Ensure();
  Py_DecRef(object);
  PyGILState_Release(gil);
  return 0;
}

/* Releases the GIL, and raises Python's pending exception as a Lua error. A sweep goes on after an
 * Exception. Anything else is raised as Ctrl-C is in Lua, which gpush never catches. */
static int raise_exception(lua_State *L, int gil) {
  bool is_interrupt = !PyErr_ExceptionMatches(PyExc_Exception);
  PyObject *type = NULL, *exception = NULL, *traceback = NULL;
  PyErr_Fetch(&type, &exception, &traceback);
  PyErr_NormalizeException(&type, &exception, &traceback);
  if (traceback) PyException_SetTraceback(exception, traceback);
  Py_DecRef(type);
  Py_DecRef(traceback);
  PyGILState_Release(gil);
  luaL_checkstack(L, 3, NULL);
  *bridge_push_slot(L) = exception;
  if (is_interrupt) {
    lua_setfield(L, LUA_REGISTRYINDEX, INTERRUPT_FIELD);
    lua_pushliteral(L, "interrupted!");
  }
  return lua_error(L);
}

/* A debug hook. Python's signal handlers run only when they are asked to. */
static void poll_signals(lua_State *L, lua_Debug *frame) {
  static long long last_poll;
  struct timespec time;
  (void)frame;
  clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
  long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000;
  if (now - last_poll < POLL_MILLISECONDS) return;
  last_poll = now;
  int gil = PyGILState_Ensure();
  if (PyErr_CheckSignals() == 0)
    PyGILState_Release(gil);
  else
    raise_exception(L, gil);
}

/* call(object, ...): calls the object with the address of this Lua thread. Like a lua_CFunction, it
 * finds its arguments on the stack, and returns how many results it has pushed. */
static int call(lua_State *L) {
  PyObject *object = check_object(L, 1);
  int gil = PyGILState_Ensure();
  PyObject *address = PyLong_FromVoidPtr(L);
  PyObject *count = address ? PyObject_CallFunctionObjArgs(object, address, NULL) : NULL;
  Py_DecRef(address);
  if (!count) return raise_exception(L, gil);
  int results = (int)PyLong_AsLong(count);
  Py_DecRef(count);
  PyGILState_Release(gil);
  return results;
}

/* run(object, keeps): calls the object as work, with no arguments. Gives its result if `keeps`.
 * Asking for the device tells the timer that the work may queue something. */
static int run(lua_State *L) {
  PyObject *object = check_object(L, 1);
  PyObject **slot = lua_toboolean(L, 2) ? bridge_push_slot(L) : NULL;
  if (gpush_get_device(L, NULL, NULL) != LUA_OK) return lua_error(L);
  int gil = PyGILState_Ensure();
  PyObject *result = PyObject_CallObject(object, NULL);
  if (!result) return raise_exception(L, gil);
  if (slot)
    *slot = result;
  else
    Py_DecRef(result);
  PyGILState_Release(gil);
  return slot != NULL;
}

/* device(): gives the GPU's number and gpush's stream; -1 and 0 on the host back end. */
static int device(lua_State *L) {
  int gpu = -1;
  void *stream = NULL;
  if (gpush_get_device(L, &gpu, &stream) != LUA_OK) return lua_error(L);
  lua_pushinteger(L, gpu);
  lua_pushinteger(L, (lua_Integer)(intptr_t)stream);
  return 2;
}

/* Unlike gpu.sync, this also lets go of the buffers whose tensors have been deleted. */
static int sync_all(lua_State *L) { return gpush_sync(L) == LUA_OK ? 0 : lua_error(L); }

int bridge_open(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"call", call}, {"run", run}, {"device", device}, {"sync", sync_all}, {NULL, NULL}};
  luaL_newlib(L, functions);
  luaL_newmetatable(L, OBJECT_NAME);
  luaL_setfuncs(L, (luaL_Reg[]){{"__close", release_object}, {"__gc", release_object}, {0}}, 0);
  lua_setfield(L, -2, "object_metatable");
  lua_sethook(L, poll_signals, LUA_MASKCALL | LUA_MASKCOUNT, POLL_INSTRUCTIONS);
  return 1;
}
