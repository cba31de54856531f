#include "bindings/api/processes.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bindings/session/guard.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

#define CHANNEL_TYPE "searchlab.channel"
#define LOCK_TYPE "searchlab.lock"

enum { LOCK_POLL_MILLISECONDS = 20, LONGEST_ALARM = 100000000 };

/* One end of the link between a worker and its parent. */
typedef struct {
  int socket;
  pid_t worker; /* 0 at the worker's own end */
  pid_t owner;  /* later workers inherit the channel, and must leave it alone */
} Channel;

static bool send_all(int socket, const void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    if (sent > 0) done += (size_t)sent;
  }
  return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t got = recv(socket, (char *)bytes + done, size - done, 0);
    if (got == 0 || (got < 0 && errno != EINTR)) return false;
    if (got > 0) done += (size_t)got;
  }
  return true;
}

/* channel:send(text). That the other end has gone shows at the next `receive`. */
static int channel_send(lua_State *L) {
  const Channel *channel = luaL_checkudata(L, 1, CHANNEL_TYPE);
  size_t size = 0;
  const char *text = luaL_checklstring(L, 2, &size);
  if (!channel->worker) (void)fflush(NULL); /* it may be killed as soon as it has answered */
  if (send_all(channel->socket, &size, sizeof size)) send_all(channel->socket, text, size);
  return 0;
}

/* channel:receive(): the next text, or nothing once the other end has gone. */
static int channel_receive(lua_State *L) {
  const Channel *channel = luaL_checkudata(L, 1, CHANNEL_TYPE);
  size_t size = 0;
  luaL_Buffer text;
  if (!receive_all(channel->socket, &size, sizeof size)) return 0;
  if (!receive_all(channel->socket, luaL_buffinitsize(L, &text, size), size)) return 0;
  luaL_pushresultsize(&text, size);
  return 1;
}

static const char *kind_of_ending(int status) {
  if (!WIFSIGNALED(status)) return "crash";
  if (WTERMSIG(status) == SIGALRM) return "alarm";
  int number = WTERMSIG(status);
  return number == SIGKILL || number == SIGTERM || number == SIGINT || number == SIGHUP ? "killed" : "crash";
}

/* channel:close(): ends the worker and all that it has started. Returns "alarm", "killed" or "crash", and the details.
 * At the worker's own end it does not return. */
static int channel_close(lua_State *L) {
  Channel *channel = luaL_checkudata(L, 1, CHANNEL_TYPE);
  if (channel->socket < 0 || channel->owner != getpid()) return 0;
  if (!channel->worker) _exit(0);
  int status = 0;
  kill(-channel->worker, SIGKILL);
  while (waitpid(channel->worker, &status, 0) < 0 && errno == EINTR) continue;
  close(channel->socket);
  channel->socket = -1;
  lua_pushstring(L, kind_of_ending(status));
  if (WIFSIGNALED(status)) {
    lua_pushfstring(L, "was ended by signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else {
    lua_pushfstring(L, "exited with status %d", WEXITSTATUS(status));
  }
  return 2;
}

static void become_worker(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(0);
  (void)signal(SIGALRM, SIG_DFL);
  (void)signal(SIGINT, SIG_DFL); /* or a search that was cut short would become a row */
  int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
  if (nothing >= 0) dup2(nothing, STDIN_FILENO);
}

/* fork(): a channel, and whether this is the worker. A worker has a process group of its own, so that Ctrl-C reaches
 * the parent alone, and it dies with the parent. */
static int fork_worker(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"send", channel_send}, {"receive", channel_receive}, {"close", channel_close}, {"__close", channel_close}, {0}};
  Channel *channel = lua_newuserdatauv(L, sizeof *channel, 0);
  channel->socket = -1;
  userdata_set_class(L, CHANNEL_TYPE, methods);
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return luaL_fileresult(L, 0, NULL);
  (void)fflush(NULL);
  pid_t parent = getpid(), worker = fork();
  if (worker < 0) {
    int results = luaL_fileresult(L, 0, NULL);
    close(ends[0]);
    close(ends[1]);
    return results;
  }
  setpgid(worker, worker); /* in both, since either may run first */
  if (!worker) become_worker(parent);
  close(ends[worker ? 1 : 0]);
  *channel = (Channel){.socket = ends[worker ? 0 : 1], .worker = worker, .owner = getpid()};
  lua_pushboolean(L, !worker);
  return 2;
}

/* await(channels, seconds): the positions of those that have something to receive. */
static int await(lua_State *L) {
  size_t count = (size_t)luaL_len(L, 1);
  int milliseconds = (int)(luaL_checknumber(L, 2) * 1000);
  struct pollfd *waits = lua_newuserdatauv(L, count * sizeof *waits, 0);
  for (size_t i = 0; i < count; i++) {
    lua_geti(L, 1, (lua_Integer)i + 1);
    waits[i] = (struct pollfd){.fd = ((Channel *)luaL_checkudata(L, -1, CHANNEL_TYPE))->socket, .events = POLLIN};
    lua_pop(L, 1);
  }
  poll(waits, count, milliseconds);
  lua_newtable(L);
  lua_Integer ready = 0;
  for (size_t i = 0; i < count; i++) {
    if (!waits[i].revents) continue;
    lua_pushinteger(L, (lua_Integer)i + 1);
    lua_rawseti(L, -2, ++ready);
  }
  return 1;
}

/* set_alarm(seconds): a worker dies when they have passed, whatever it is doing. 0 calls that off. Returns
 * the seconds that the last alarm had left. */
static int set_alarm(lua_State *L) {
  double seconds = fmin(luaL_checknumber(L, 1), LONGEST_ALARM);
  struct timeval delay = {.tv_sec = (time_t)seconds, .tv_usec = (suseconds_t)(fmod(seconds, 1) * 1e6)};
  struct itimerval last = {0};
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, &last);
  lua_pushnumber(L, (double)last.it_value.tv_sec + (double)last.it_value.tv_usec / 1e6);
  return 1;
}

/* hold_clock(is_held): stops or restarts the clock of the searches under way. */
static int hold_clock(lua_State *L) {
  budget_hold_clock(guard_current_budget(L), lua_toboolean(L, 1));
  return 0;
}

static int unlock(lua_State *L) {
  int *file = luaL_checkudata(L, 1, LOCK_TYPE);
  if (*file >= 0) close(*file);
  *file = -1;
  return 0;
}

/* lock(path, seconds, byte): a value to be closed; false if another process holds that byte of the file for so long,
 * or until the search stops; or nil and a message.
 * This kind of lock works over NFS, is not inherited, and goes with its process however that ends. */
static int lock(lua_State *L) {
  static const luaL_Reg methods[] = {{"__close", unlock}, {"__gc", unlock}, {0}};
  const char *path = luaL_checkstring(L, 1);
  double deadline = machine_seconds() + luaL_checknumber(L, 2);
  struct flock range = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = luaL_optinteger(L, 3, 0), .l_len = 1};
  Budget *budget = guard_current_budget(L);
  int *file = lua_newuserdatauv(L, sizeof *file, 0);
  *file = -1;
  userdata_set_class(L, LOCK_TYPE, methods);
  *file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
  if (*file < 0) return luaL_fileresult(L, 0, path);
  while (fcntl(*file, F_SETLK, &range) != 0) {
    bool is_held = errno == EACCES || errno == EAGAIN;
    if (is_held && machine_seconds() < deadline && (!budget || budget_poll(budget))) {
      poll(NULL, 0, LOCK_POLL_MILLISECONDS);
      continue;
    }
    int results = is_held ? (lua_pushboolean(L, false), 1) : luaL_fileresult(L, 0, path);
    close(*file);
    *file = -1;
    return results;
  }
  return 1;
}

/* resources(): the cores and the MiB of memory that this process may use. */
static int resources(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)machine_cores());
  lua_pushinteger(L, (lua_Integer)(machine_free_memory() >> 20));
  return 2;
}

void processes_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"fork", fork_worker},
      {"await", await},
      {"set_alarm", set_alarm},
      {"hold_clock", hold_clock},
      {"lock", lock},
      {"resources", resources},
      {0},
  };
  luaL_setfuncs(L, functions, 0);
}
