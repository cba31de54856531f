# make setup    install the Debian packages that are missing
# make          build build/searchlab, and build/searchlab.so for a stock lua5.4
# make demo     solve a hard 15-puzzle
# make test     run the tests; `make sanitize` runs them under ASan and UBSan, `make test-slurm` those that need Slurm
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

PACKAGES := gcc libc6-dev pkg-config lua5.4 liblua5.4-dev libxxhash-dev lua-argparse lua-dkjson lua-lpeg lua-luv \
  lua-unit lua-readline gnuplot-nox graphviz
SLURM_PACKAGES := slurmctld slurmd slurm-client munge iproute2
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

.PHONY: all setup setup-lint demo test test-slurm sanitize lint format bench korf clean
.DELETE_ON_ERROR:

all: $(BUILD)/searchlab $(BUILD)/searchlab.so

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

-include $(OBJECTS:.o=.d) $(BUILD)/bindings/main.d

setup:
	@scripts/build/install-packages $(PACKAGES)

setup-lint: setup
	@scripts/build/install-packages $(LINT_PACKAGES)
	@scripts/build/install-lua-tools $(TOOLS)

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

SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all
sanitize:
	SEARCHLAB_CC="$(CC) $(SANITIZERS)" SEARCHLAB_PRELOAD=$$($(CC) -print-file-name=libasan.so) \
	  $(MAKE) BUILD=$(BUILD)/sanitize CFLAGS="-O1 -g -fno-omit-frame-pointer $(SANITIZERS)" test

C_FILES := $(C_SOURCES) bindings/main.c $(C_HEADERS) $(wildcard bindings/native/kernel/*.inc)
LUA_FOLDERS := scripts problems spec

lint:
	clang-format --dry-run --Werror $(C_FILES)
	$(MAKE) --no-print-directory BUILD=$(BUILD)/strict CFLAGS="-O2 -Werror" all
	printf '%s\n' $(C_SOURCES) bindings/main.c bindings/native/prelude/prelude.h \
	  | xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- -x c $(C_DIALECT) $(LUA_CFLAGS)
	$(TOOLS)/node_modules/.bin/stylua --check $(LUA_FOLDERS)
	luacheck --quiet $(LUA_FOLDERS)
	$(TOOLS)/conda/bin/lua-language-server --check . --checklevel=Warning --logpath=$(abspath $(BUILD))/luals

format:
	clang-format -i $(C_FILES)
	$(TOOLS)/node_modules/.bin/stylua $(LUA_FOLDERS)

$(BUILD)/%: $(YARDSTICKS)/%.c
	$(CC) -O3 -march=native -o $@ $< -lm

bench: all $(BUILD)/connect4_minimax $(BUILD)/tiles_idastar $(BUILD)/grid_astar
	-$(YARDSTICKS)/measure.py idastar astar explore minimax genetic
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
