#include "bindings/native/toolchain.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bindings/native/machine.h"
#include "bindings/session/guard.h"
#include "bindings/support/helpers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define WORKSHOP_TYPE "searchlab.workshop"
#define LIBRARY_TYPE "searchlab.library"

enum { MOST_ARGUMENTS = 64, POLL_MILLISECONDS = 10, OUTPUT_KEPT = 2048 };

typedef struct {
  void *handle;
  const SpaceOperations *kernel;
} Library;

/* digest(text): 32 hexadecimal digits. */
static int digest(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  XXH128_hash_t hash = XXH3_128bits(text, length);
  char digits[33];
  (void)snprintf(digits, sizeof digits, "%016llx%016llx", (unsigned long long)hash.high64,
                 (unsigned long long)hash.low64);
  lua_pushstring(L, digits);
  return 1;
}

/* private_folder(path): makes it if need be, and says whether nobody else can write to it. */
static int private_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  struct stat status;
  mkdir(path, S_IRWXU);
  lua_pushboolean(L, stat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
                         !(status.st_mode & (S_IWGRP | S_IWOTH)));
  return 1;
}

static int remove_workshop(lua_State *L) {
  char *path = luaL_checkudata(L, 1, WORKSHOP_TYPE);
  DIR *folder = *path ? opendir(path) : NULL;
  if (!folder) return 0;
  for (const struct dirent *file = readdir(folder); file; file = readdir(folder))
    unlinkat(dirfd(folder), file->d_name, 0);
  closedir(folder);
  rmdir(path);
  *path = '\0';
  return 0;
}

/* workshop(parent): a value to be closed, and the path of a new private folder that closing it removes; or nil and
 * a message. It is closed from C, since no Lua runs once a search has stopped. */
static int workshop(lua_State *L) {
  static const luaL_Reg methods[] = {{"__close", remove_workshop}, {"__gc", remove_workshop}, {0}};
  const char *pattern = lua_pushfstring(L, "%s/searchlab-XXXXXX", luaL_checkstring(L, 1));
  size_t size = strlen(pattern) + 1;
  char *path = memcpy(lua_newuserdatauv(L, size, 0), pattern, size);
  userdata_set_class(L, WORKSHOP_TYPE, methods);
  if (!mkdtemp(path)) {
    *path = '\0';
    return luaL_fileresult(L, 0, lua_tostring(L, 1));
  }
  lua_pushstring(L, path);
  return 2;
}

/* In a process group of its own it can be killed whole; in ours, Ctrl-C kills it with us. Returns an errno. */
static int spawn(pid_t *child, char *const *arguments, int output, bool has_own_group) {
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, has_own_group ? POSIX_SPAWN_SETPGROUP : 0);
  int error = posix_spawnp(child, arguments[0], &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/* Reads until the child closes its output, or kills it when the search stops. Returns the length kept. */
static size_t collect_output(pid_t child, int from, Budget *budget, char *kept) {
  size_t length = 0;
  while (!budget || budget_poll(budget)) {
    if (poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1, POLL_MILLISECONDS) <= 0) continue;
    char piece[OUTPUT_KEPT];
    ssize_t got = read(from, piece, sizeof piece);
    if (got <= 0) return length;
    size_t taken = (size_t)got < OUTPUT_KEPT - length ? (size_t)got : OUTPUT_KEPT - length;
    memcpy(kept + length, piece, taken);
    length += taken;
  }
  kill(-child, SIGTERM);
  return length;
}

/* run(program, arguments...): whether it succeeded and the start of its output; or nil and why it did not start. */
static int run(lua_State *L) {
  int count = lua_gettop(L), ends[2], status = 1;
  char *arguments[MOST_ARGUMENTS + 1] = {0}, output[OUTPUT_KEPT];
  luaL_argcheck(L, count > 0 && count <= MOST_ARGUMENTS, 1, "wrong number of arguments");
  for (int i = 0; i < count; i++) arguments[i] = (char *)luaL_checkstring(L, i + 1);
  Budget *budget = guard_current_budget(L);
  if (!arguments[0] || pipe2(ends, O_CLOEXEC) != 0) return luaL_fileresult(L, 0, arguments[0]);

  pid_t child = 0;
  int error = spawn(&child, arguments, ends[1], budget != NULL);
  close(ends[1]);
  size_t length = error ? 0 : collect_output(child, ends[0], budget, output);
  close(ends[0]);
  errno = error;
  if (error) return luaL_fileresult(L, 0, arguments[0]);
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  lua_pushboolean(L, status == 0);
  lua_pushlstring(L, output, length);
  return 2;
}

/* cpu_flags(wants_widest): the compiler flags for the instruction sets that this processor has and kernels gain from.
 */
static int cpu_flags(lua_State *L) {
  bool is_modern = false, is_wide = false;
#ifdef __x86_64__
  is_modern = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
  is_wide =
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#endif
  lua_pushfstring(L, "%s%s", is_modern ? "-mavx2 -mbmi -mbmi2" : "",
                  is_wide && lua_toboolean(L, 1) ? " -mavx512bw -mavx512dq -mavx512vl" : "");
  return 1;
}

static int unload(lua_State *L) {
  Library *library = luaL_checkudata(L, 1, LIBRARY_TYPE);
  if (library->handle) dlclose(library->handle);
  *library = (Library){0};
  return 0;
}

/* load_kernel(path): a library, which is unloaded when it is collected; or nil and a message. */
static int load_kernel(lua_State *L) {
  static const luaL_Reg methods[] = {{"__gc", unload}, {0}};
  const char *path = luaL_checkstring(L, 1);
  Library *library = lua_newuserdatauv(L, sizeof(Library), 0);
  *library = (Library){0};
  userdata_set_class(L, LIBRARY_TYPE, methods);
  library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  library->kernel = library->handle ? dlsym(library->handle, KERNEL_SYMBOL) : NULL;
  if (library->kernel) return 1;
  lua_pushnil(L);
  lua_pushstring(L, dlerror());
  return 2;
}

const SpaceOperations *toolchain_check_kernel(lua_State *L, int index) {
  const Library *library = luaL_checkudata(L, index, LIBRARY_TYPE);
  return library->kernel;
}

void toolchain_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"digest", digest},
      {"private_folder", private_folder},
      {"workshop", workshop},
      {"run", run},
      {"cpu_flags", cpu_flags},
      {"load_kernel", load_kernel},
      {0},
  };
  luaL_setfuncs(L, functions, 0);
}
