# make setup    install the Debian packages that are missing
# make          build build/searchlab, and build/searchlab.so for a stock lua5.4
# make install  install under PREFIX and DESTDIR; `make uninstall` undoes it; `make dist` and `make rock` pack the source
# make demo     solve a hard 15-puzzle
# make test     run the tests; `make sanitize` runs them under ASan and UBSan, `make test-slurm` those that need Slurm,
#               and `make test-install` those that install
# make lint     run the formatters and linters, after `make setup-lint`; `make format` applies the formatters
# make bench    time the command against purpose-built C; `make korf` checks every published node count

BUILD ?= build
LUA ?= lua5.4
CFLAGS ?= -O2 -g
SEARCHLAB_DATA ?= ../shared/data
YARDSTICKS ?= ../shared/yardsticks
WITH_SLURM ?= ../shared/tools/with-slurm
TOOLS ?= .tools
export SEARCHLAB_DATA

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
DATADIR ?= $(PREFIX)/share
LUA_CMODDIR ?= $(PREFIX)/lib/lua/5.4

VERSION = $(shell sed -n 's/^local lab = { version = "\([^"]*\)".*/\1/p' scripts/searchlab/init.lua)
ROCKSPEC := searchlab-dev-1.rockspec

PACKAGES := gcc libc6-dev pkg-config lua5.4 liblua5.4-dev libxxhash-dev lua-argparse lua-dkjson lua-lpeg lua-luv \
  lua-unit lua-readline gnuplot-nox graphviz
SLURM_PACKAGES := slurmctld slurmd slurm-client munge iproute2
INSTALL_TEST_PACKAGES := git luarocks zip unzip man-db groff-base zsh fish
LINT_PACKAGES := clang-format clang-tidy lua-check

# Asked for only when a recipe runs, since `make setup` may have yet to install them.
LUA_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags lua5.4))
LUA_LIBS = $(shell pkg-config --libs lua5.4)
C_DIALECT = -std=c11 -D_GNU_SOURCE -I. -Wall -Wextra -Wshadow -Wstrict-prototypes

C_SOURCES := $(wildcard core/*/*.c bindings/*/*.c)
C_HEADERS := $(wildcard core/*/*.h bindings/*/*.h bindings/*/*/*.h)
KERNEL_PARTS := $(wildcard bindings/native/prelude/*.h bindings/native/kernel/*.inc)
EMBEDDED := $(sort $(filter-out %.d.lua,$(shell find scripts/searchlab problems -name '*.lua'))) $(KERNEL_PARTS) \
  $(wildcard scripts/templates/*.lua scripts/viewer/*) core/support/inline.h core/support/random.h core/optimize/genome.h core/patterns/table.h \
  core/space/state.h core/space/task.h core/space/operations.h \
  bindings/state/value.h bindings/state/slot.h bindings/native/machine.h
OBJECTS := $(C_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
HELP_FILES := $(addprefix $(BUILD)/searchlab.,1 bash zsh fish)

.PHONY: all setup setup-browser setup-lint install install-module uninstall dist rock demo test test-slurm test-install sanitize \
  lint format bench korf clean
.DELETE_ON_ERROR:

all: $(BUILD)/searchlab $(BUILD)/searchlab.so $(HELP_FILES)

$(BUILD)/searchlab: $(OBJECTS) $(BUILD)/bindings/main.o
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) -lm -ldl -pthread

# Lua's own symbols come from the program that loads the module.
$(BUILD)/searchlab.so: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ -lm -ldl -pthread

# `core` is not told where Lua's headers are, so it cannot include them.
COMPILE = $(CC) $(C_DIALECT) $(if $(filter bindings/%,$<),$(LUA_CFLAGS)) -ffp-contract=off -fno-tree-slp-vectorize -fPIC -fvisibility=hidden $(CFLAGS)
AFTER_SETUP := $(filter setup,$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | $(AFTER_SETUP)
	@mkdir -p $(@D)
	$(COMPILE) -MMD -MP -c -o $@ $<

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(COMPILE) -c -o $@ $<

$(BUILD)/embedded.c: scripts/build/embed.lua $(EMBEDDED) | $(AFTER_SETUP)
	@mkdir -p $(@D)
	@$(LUA) $< $(EMBEDDED) > $@

$(HELP_FILES): $(BUILD)/searchlab.%: scripts/build/help.lua $(BUILD)/searchlab
	$(BUILD)/searchlab exec $< $* > $@

-include $(OBJECTS:.o=.d) $(BUILD)/bindings/main.d

setup:
	@scripts/build/install-packages $(PACKAGES)

setup-browser:
	@scripts/build/install-packages chromium fonts-dejavu-core

setup-lint: setup
	@scripts/build/install-packages $(LINT_PACKAGES)
	@scripts/build/install-checkers $(TOOLS)

MAN_PAGE = $(DESTDIR)$(DATADIR)/man/man1/searchlab.1
BASH_COMPLETION = $(DESTDIR)$(DATADIR)/bash-completion/completions/searchlab
ZSH_COMPLETION = $(DESTDIR)$(DATADIR)/zsh/site-functions/_searchlab
FISH_COMPLETION = $(DESTDIR)$(DATADIR)/fish/vendor_completions.d/searchlab.fish
# The annotated sources are the definitions. They stay off Lua's path, where they would hide the module.
DEFINITIONS = $(DESTDIR)$(DATADIR)/searchlab/luals

install: all install-module
	install -D $(BUILD)/searchlab "$(DESTDIR)$(BINDIR)/searchlab"
	install -D -m 644 $(BUILD)/searchlab.1 "$(MAN_PAGE)"
	install -D -m 644 $(BUILD)/searchlab.bash "$(BASH_COMPLETION)"
	install -D -m 644 $(BUILD)/searchlab.zsh "$(ZSH_COMPLETION)"
	install -D -m 644 $(BUILD)/searchlab.fish "$(FISH_COMPLETION)"
	rm -rf "$(DEFINITIONS)"
	install -d "$(DEFINITIONS)"
	cp -R scripts/searchlab "$(DEFINITIONS)"
	chmod -R u=rwX,go=rX "$(DEFINITIONS)"

install-module: $(BUILD)/searchlab.so
	install -D -m 644 $< "$(DESTDIR)$(LUA_CMODDIR)/searchlab.so"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/searchlab" "$(DESTDIR)$(LUA_CMODDIR)/searchlab.so" "$(MAN_PAGE)" \
	  "$(BASH_COMPLETION)" "$(ZSH_COMPLETION)" "$(FISH_COMPLETION)"
	rm -rf "$(DEFINITIONS)"
	[ ! -d "$(DESTDIR)$(DATADIR)/searchlab" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(DATADIR)/searchlab"

DISTRIBUTED := Makefile README.md CHANGELOG.md $(ROCKSPEC) core bindings scripts problems spec docs \
  .ci .biome.json .clang-format .clang-tidy .gitignore .luacheckrc .luarc.json .stylua.toml

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/searchlab-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	  --exclude-backups --transform 's,^,searchlab-$(VERSION)/,S' $(DISTRIBUTED)

# A git URL must be absolute, so this checkout's goes into a copy of the rockspec.
rock:
	@mkdir -p $(BUILD)
	sed 's|"git+file://[^"]*"|"git+file://$(CURDIR)"|' $(ROCKSPEC) > $(BUILD)/$(ROCKSPEC)
	cd $(BUILD) && rm -f $(ROCKSPEC:.rockspec=.src.rock) && luarocks --lua-version 5.4 pack $(ROCKSPEC)

# Korf's first instance: 57 moves, and 276 million nodes with the Manhattan distance.
demo: all
	$(BUILD)/searchlab solve tiles start="14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" -a idastar --heuristic manhattan

test: all
	@rm -rf $(BUILD)/cache
	SEARCHLAB_BUILD=$(abspath $(BUILD)) SEARCHLAB_CACHE=$(abspath $(BUILD))/cache $(BUILD)/searchlab exec spec/run.lua $(TESTS)

# WITH_SLURM runs a command beside a throwaway cluster, which takes root. On a real one, set it to env.
test-slurm: all
ifneq ($(shell command -v $(WITH_SLURM)),)
	@scripts/build/install-packages $(SLURM_PACKAGES)
	SEARCHLAB_SLURM=1 $(WITH_SLURM) $(MAKE) --no-print-directory test TESTS=slurm
else
	@echo "Skipped: there is no $(WITH_SLURM)"
endif

test-install: all
	@scripts/build/install-packages $(INSTALL_TEST_PACKAGES)
	SEARCHLAB_INSTALL=1 SEARCHLAB_TOOLS=$(abspath $(TOOLS)) $(MAKE) --no-print-directory test TESTS=install

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize:
	SEARCHLAB_CC="$(CC) $(SANITIZERS)" SEARCHLAB_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
	  $(MAKE) BUILD=$(BUILD)/sanitize CFLAGS="-O1 -g -fno-omit-frame-pointer $(SANITIZERS)" test

C_FILES := $(C_SOURCES) bindings/main.c $(C_HEADERS) $(wildcard bindings/native/kernel/*.inc)
LUA_FOLDERS := scripts problems spec
VIEWER_FILES := $(wildcard scripts/viewer/*.js scripts/viewer/*.css)

lint:
	clang-format --dry-run --Werror $(C_FILES)
	$(MAKE) --no-print-directory BUILD=$(BUILD)/strict CFLAGS="-O2 -Werror" all
	printf '%s\n' $(C_SOURCES) bindings/main.c bindings/native/prelude/prelude.h \
	  | xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- -x c $(C_DIALECT) $(LUA_CFLAGS)
	$(TOOLS)/node_modules/.bin/stylua --check $(LUA_FOLDERS)
	luacheck --quiet $(LUA_FOLDERS) $(ROCKSPEC)
	$(if $(VIEWER_FILES),$(TOOLS)/node_modules/.bin/biome check --error-on-warnings $(VIEWER_FILES))
	$(TOOLS)/conda/bin/lua-language-server --check . --checklevel=Warning --logpath=$(abspath $(BUILD))/luals

format:
	clang-format -i $(C_FILES)
	$(TOOLS)/node_modules/.bin/stylua $(LUA_FOLDERS)
	$(if $(VIEWER_FILES),$(TOOLS)/node_modules/.bin/biome format --write $(VIEWER_FILES))

$(BUILD)/%: $(YARDSTICKS)/%.c
	$(CC) -O3 -march=native -o $@ $< -lm

bench: all $(BUILD)/connect4_minimax $(BUILD)/tiles_idastar $(BUILD)/grid_astar
	-$(YARDSTICKS)/measure.py idastar astar explore grid minimax genetic
	$(BUILD)/searchlab exec scripts/bench/games.lua $(BUILD)/connect4_minimax $(YARDSTICKS)/../workloads $(SEARCHLAB_DATA)
	SEARCHLAB_CACHE=$(abspath $(BUILD))/cache $(BUILD)/searchlab exec scripts/bench/latency.lua $(BUILD)
	$(BUILD)/searchlab exec scripts/bench/rates.lua
	$(BUILD)/searchlab exec scripts/bench/parts.lua
	$(BUILD)/searchlab exec scripts/bench/optimizers.lua $(SEARCHLAB_DATA)
	$(BUILD)/searchlab exec scripts/bench/suites.lua $(BUILD)
	rm -rf $(BUILD)/cache
	SEARCHLAB_CACHE=$(abspath $(BUILD))/cache $(BUILD)/searchlab exec scripts/bench/domains.lua \
	  $(BUILD)/tiles_idastar $(BUILD)/grid_astar $(SEARCHLAB_DATA)

korf: all
	$(BUILD)/searchlab exec scripts/bench/korf.lua $(SEARCHLAB_DATA)

clean:
	rm -rf $(BUILD)
