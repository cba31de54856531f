/* scripts/searchlab/optimize/tasks.lua describes each kind of task, and checks all that it returns but genomes. */
#include "bindings/interpreted/tasks.h"

#include "bindings/session/states.h"
#include "bindings/state/genes.h"
#include "bindings/support/helpers.h"

void tasks_push_genome(const Session *session, lua_State *L, uint32_t slot) {
  const Optimizer *optimizer = &session->optimizer;
  const Genome *genome = &optimizer->breeder.genome;
  const Word *genes = optimizer_genes(optimizer, slot);
  genome->kind == GENES_OWN ? states_push(session, L, genes) : genes_push(L, genome, genes);
}

/* Packs the value as the record after the last of the children. */
static const Word *pack_genome(Session *session, lua_State *L, int index, int source) {
  const Genome *genome = &session->optimizer.breeder.genome;
  StateList *children = &session->space.children;
  if (genome->kind == GENES_OWN) return states_pack(session, L, index, children, source);
  if (!state_list_reserve(children, 2, &session->budget)) session_check(session, L);
  Word *genes = state_list_state(children, 0);
  lua_Integer fault = genes_read(L, index, genome, genes, state_list_record(children, 1));
  if (!fault) return genes;
  session_push_method(session, L, "complain_of_genome");
  lua_pushvalue(L, index);
  lua_pushinteger(L, fault);
  lua_pushinteger(L, source);
  lua_call(L, 4, 0);
  return genes;
}

void tasks_add_genome(Session *session, lua_State *L, int index) {
  const Word *genes = pack_genome(session, L, lua_absindex(L, index), FROM_USER);
  Word *place = state_list_add(&session->optimizer.genomes, &session->space);
  place ? state_copy(place, genes, session->space.format.words) : session_check(session, L);
}

static void push_arguments(Session *session, lua_State *L, const Task *task, const char *takes) {
  const uint32_t *slot = task->from;
  const double *number = task->numbers;
  for (; *takes; takes++) {
    if (*takes == 'g') tasks_push_genome(session, L, *slot++);
    if (*takes == 'i') lua_pushinteger(L, (lua_Integer)*number++);
    if (*takes == 'n') lua_pushnumber(L, *number++);
    if (*takes == 'f') {
      genes_push(L, &(Genome){GENES_REALS, .length = session->optimizer.options.population}, task->fitnesses);
    }
  }
}

static void read_picks(const Session *session, lua_State *L, int list, int64_t *picks) {
  for (size_t i = 0; i < session->optimizer.options.population; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    picks[i] = lua_tointeger(L, -1);
  }
}

static void perform(Session *session, lua_State *L, void *data) {
  enum { ANSWER = 4, FIRST_GENOME };
  Task *task = data;
  int source = (int)task->kind + 1;
  states_tidy_symbols(session, L);
  session_push(session, L, REF_TASKS);
  lua_rawgeti(L, 1, source);
  lua_getfield(L, 2, "takes");
  lua_getfield(L, 2, "run");
  push_arguments(session, L, task, lua_tostring(L, 3));
  Random before = *session->guard.random = random_from_seed(task->seed);
  lua_call(L, lua_gettop(L) - ANSWER, 3);
  task->has_drawn = memcmp(&before, session->guard.random, sizeof before) != 0;
  task->answer = lua_tonumber(L, ANSWER);

  if (task->kind == TASK_SELECT) {
    read_picks(session, L, FIRST_GENOME, task->picks);
    return;
  }
  for (task->made = 0; task->made < 2 && !lua_isnil(L, FIRST_GENOME + task->made); task->made++) {
    const Word *genes = pack_genome(session, L, FIRST_GENOME + task->made, source);
    state_copy(optimizer_genes(&session->optimizer, task->to[task->made]), genes, session->space.format.words);
  }
}

bool tasks_perform(Session *session, Task *task) { return session_protect(session, perform, task); }
