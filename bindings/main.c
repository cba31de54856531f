/* The command: embeds Lua, looks after what belongs to the process, and hands over to scripts/searchlab/cli. */
#include <fcntl.h>
#include <lualib.h>
#include <stdio.h>
#include <unistd.h>

#include "bindings/api/module.h"
#include "bindings/session/guard.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

enum { EXIT_WRONG_CALL = 2 };

/* A signal handler can reach nothing but globals. */
static Interrupt interrupt;
static volatile double interrupted_at;
static lua_State *volatile interruptible; /* the prompt's, while it runs a line */
static volatile sig_atomic_t has_prompt;

static void raise_interrupted(lua_State *L, lua_Debug *event) {
  (void)event;
  lua_sethook(L, NULL, 0, 0);
  luaL_error(L, "interrupted");
}

/* Ctrl-C stops a search and keeps its result. Outside a search, or if the search will not stop, it ends the
 * program. Tools such as timeout send the signal twice at once, which counts as once. */
static void on_interrupt(int signal_number) {
  double now = machine_seconds();
  if (has_prompt && !interrupt.searching) {
    if (interruptible) lua_sethook(interruptible, raise_interrupted, LUA_MASKCOUNT, 1);
    return;
  }
  if (interrupt.is_requested && now - interrupted_at < 1) return;
  if (interrupt.is_requested || !interrupt.searching) {
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
  }
  interrupted_at = now;
  interrupt_request(&interrupt);
}

/* call_interruptibly(f, handler): as xpcall, and Ctrl-C is an error in f. From now on it never ends the program. */
static int call_interruptibly(lua_State *L) {
  lua_settop(L, 2);
  lua_pushvalue(L, 1);
  has_prompt = 1;
  interruptible = L;
  int status = lua_pcall(L, 0, 1, lua_isnil(L, 2) ? 0 : 2);
  interruptible = NULL;
  interrupt.is_requested = 0;
  lua_sethook(L, NULL, 0, 0);
  lua_pushboolean(L, status == LUA_OK);
  lua_insert(L, -2);
  return 2;
}

static int close_stream(lua_State *L) {
  luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

/* take_stdout(): a file for the real standard output. All else that is printed from now on goes to standard error. */
static int take_stdout(lua_State *L) {
  luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  *stream = (luaL_Stream){0};
  luaL_setmetatable(L, LUA_FILEHANDLE);
  stream->f = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
  if (!stream->f || dup2(STDERR_FILENO, STDOUT_FILENO) < 0) return luaL_error(L, "standard output is closed");
  stream->closef = close_stream;
  return 1;
}

static int run_command(lua_State *L) {
  char **arguments = lua_touserdata(L, 1);
  luaL_openlibs(L);
  lua_gc(L, LUA_GCGEN, 0, 0); /* as lua5.4 does: large maps are then not gone through at each collection */
  lua_pushlightuserdata(L, &interrupt);
  lua_setfield(L, LUA_REGISTRYINDEX, INTERRUPT_KEY);
  luaL_requiref(L, "searchlab", luaopen_searchlab, false);

  lua_getglobal(L, "require");
  lua_pushliteral(L, "searchlab.cli");
  lua_call(L, 1, 1);
  lua_newtable(L);
  for (int i = 0; arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_newtable(L);
  lua_pushcfunction(L, take_stdout);
  lua_setfield(L, -2, "take_stdout");
  lua_pushcfunction(L, call_interruptibly);
  lua_setfield(L, -2, "call_interruptibly");
  lua_pushboolean(L, isatty(STDERR_FILENO));
  lua_setfield(L, -2, "has_terminal");
  lua_call(L, 2, 1);
  return 1;
}

int main(int argc, char **argv) {
  (void)argc;
  lua_State *L = luaL_newstate();
  if (!L) return EXIT_WRONG_CALL;
  sigaction(SIGINT, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
  lua_pushcfunction(L, run_command);
  lua_pushlightuserdata(L, argv);
  int status = EXIT_WRONG_CALL;
  if (lua_pcall(L, 1, 1, 0) == LUA_OK) {
    status = (int)lua_tointeger(L, -1);
  } else {
    (void)fprintf(stderr, "searchlab: %s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "unknown error");
  }
  lua_close(L);
  return status;
}
