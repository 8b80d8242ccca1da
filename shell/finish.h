/* Ends the program, whether the script returned, failed, called os.exit or got a signal: writes the
 * result files, and chooses the exit status. */
#pragma once

#include <lua.h>

typedef enum Status {
  STATUS_OK = 0,
  STATUS_FAILED = 1,
  STATUS_BAD_USAGE = 2,
  STATUS_SIGNALLED = 128, /* Plus the signal's number, as a shell reports it. */
  STATUS_INTERRUPTED = 130,
} Status;

/* Reserves standard output for a result file. Everything else that is printed goes to stderr. */
void finish_reserve_stdout(void);

/* Makes os.exit write the result files first. Call this once the settings have been accepted. */
void finish_prepare(lua_State *L);

/* Writes the result files. Returns the exit status, given how the script itself ended. */
Status finish_run(lua_State *L, Status status);

/* Closes the Lua state. If a side stream is still busy, also ends the process. */
void finish_close(lua_State *L, Status status);
