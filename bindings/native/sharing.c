#include "bindings/native/sharing.h"

#include "bindings/native/services.h"

enum { CACHE_LINE = 64, LONGEST_SOLITUDE = 1024 };

typedef struct {
  Machine machine; /* first, so that a service can find the rest */
  Random random;
  Crew *crew;
  size_t hand, index;
  char apart[CACHE_LINE]; /* from the next one's, which another thread writes */
} Helper;

typedef struct {
  Session *session;
  Task *tasks;
  size_t width;
} Batch;

static bool refuel(Machine *machine) {
  Helper *helper = (Helper *)machine;
  machine->fuel = FULL_TANK;
  return crew_wants(helper->crew, helper->hand, helper->index);
}

static int64_t intern_nothing(Machine *machine, const char *text, size_t length) {
  (void)machine, (void)text, (void)length;
  return NO_SYMBOL;
}

static bool call_nothing(Machine *machine, int function, Value *values, int argument_count, int result_count) {
  (void)machine, (void)function, (void)values, (void)argument_count, (void)result_count;
  return false;
}

static bool replay_nothing(void *context, Task *task) {
  (void)context, (void)task;
  return false;
}

/* Help that there is no memory for is done without, so that the number of threads changes no result. */
static bool equip_helpers(Session *session) {
  Sharing *sharing = &session->engine.sharing;
  size_t arena_size = (size_t)(session->machine.arena_end - session->machine.arena);
  size_t size = sharing->threads * (sizeof(Helper) + arena_size);
  if (size > sharing->memory.size && !budget_has_room(&session->budget, 4 * size)) return false;
  if (!buffer_reserve(&sharing->memory, size, &session->budget)) return false;
  if (!sharing->crew) sharing->crew = crew_hire(sharing->threads);

  Helper *helpers = sharing->memory.data;
  char *arena = (char *)&helpers[sharing->threads];
  for (size_t hand = 0; hand < sharing->threads; hand++, arena += arena_size) {
    helpers[hand] = (Helper){session->machine, .crew = sharing->crew, .hand = hand};
    Machine *machine = &helpers[hand].machine;
    machine->arena = arena, machine->arena_end = arena + arena_size;
    machine->random = &helpers[hand].random;
    machine->refuel = refuel, machine->intern = intern_nothing, machine->call_library = call_nothing;
    machine->replay.perform = replay_nothing;
  }
  return sharing->crew != NULL;
}

static bool perform_group(void *context, size_t hand, size_t index) {
  const Batch *batch = context;
  const Session *session = batch->session;
  Helper *helper = (Helper *)session->engine.sharing.memory.data + hand;
  helper->index = index;
  for (Task *task = &batch->tasks[index * batch->width], *end = task + batch->width; task < end; task++) {
    task->genomes = session->optimizer.genomes.buffer.data;
    if (!session->engine.kernel->perform(&helper->machine, task)) return false;
  }
  return true;
}

size_t sharing_perform(void *context, Task *tasks, size_t count, size_t width) {
  Session *session = context;
  Sharing *sharing = &session->engine.sharing;
  if (!session->engine.kernel || sharing->calls++ < sharing->solitude || !equip_helpers(session)) return 0;
  size_t done = crew_run(sharing->crew, count, perform_group, &(Batch){session, tasks, width}, &session->budget);
  sharing->solitude = done == count                          ? 0
                      : sharing->solitude < LONGEST_SOLITUDE ? 2 * sharing->solitude + 1
                                                             : LONGEST_SOLITUDE;
  sharing->calls = 0;
  return done;
}
