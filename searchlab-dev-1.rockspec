rockspec_format = "3.0"
package = "searchlab"
version = "dev-1"

-- `luarocks make` builds the folder that it is run in. `make rock` writes a copy with the checkout's own URL.
source = { url = "git+file://." }

description = {
  summary = "Solves search problems written in plain Lua, at the speed of C.",
  detailed = "Path search, games and optimization. A problem's Lua functions are compiled while it is searched.",
}

supported_platforms = { "linux" }
dependencies = { "lua >= 5.4, < 5.5", "dkjson", "lpeg", "luv" }
external_dependencies = { XXHASH = { header = "xxhash.h" } }

build = {
  type = "make",
  build_target = "build/rock/searchlab.so",
  install_target = "install-module",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS) -idirafter $(XXHASH_INCDIR)",
    LUA = "$(LUA)",
    LUA_CFLAGS = "-isystem $(LUA_INCDIR)",
    LUA_CMODDIR = "$(LIBDIR)",
  },
}
