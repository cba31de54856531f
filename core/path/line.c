#include "core/path/line.h"

#include <math.h>

enum {
  SWEEP_EARLY_SHARE = 16, /* the sweep makes one expansion for this many of the search's, */
  SWEEP_EARLY_EXPANSIONS = 200000,
  SWEEP_LATE_SHARE = 2048, /* and for this many once it has made those */
  SWEEP_FIRST_TURN = 64,
  SWEEP_MOST_BYTES = 64 << 20,
};

void line_open(Line *line, Search *search) {
  *line = (Line){
      .search = search,
      .space = search->space,
      .descent = {.weight = search->options.weight, .limit = INFINITY, .least_cut = INFINITY},
      .max_depth = search->options.max_depth,
      .shows_f = true,
      .least_h = search->options.has_heuristic ? INFINITY : -INFINITY,
      .next_sweep = SWEEP_FIRST_TURN,
  };
  state_list_open(&line->nodes, line->space, sizeof(Node));
}

static void stop_sweeping(Line *line) {
  if (line->is_sweeping) sweep_close(&line->sweep);
  line->is_sweeping = false;
  line->next_sweep = UINT64_MAX;
}

void line_close(Line *line) {
  stop_sweeping(line);
  state_list_close(&line->nodes, line->space);
}

/* The sweep is only a help: it gives up before it could be what exhausts the memory. */
static bool can_afford_sweep(const Line *line) {
  const Store *store = &line->sweep.store;
  Budget *budget = line->space->budget;
  return store->states.buffer.size + store->index.size < SWEEP_MOST_BYTES &&
         budget_has_room(budget, 3 * budget->memory_used + (1 << 16));
}

SearchStatus line_sweep(Line *line) {
  uint64_t effort = line->search->counters->expanded;
  if (effort < line->next_sweep) return SEARCH_RUNNING;
  line->next_sweep = effort + effort / 2;
  if (!line->is_sweeping) {
    SweepOptions options = {.max_depth = UINT64_MAX, .is_proof = true};
    sweep_open(&line->sweep, line->space, search_start(line->search), options, &line->sweep_counters);
    line->is_sweeping = true;
  }

  uint64_t early = effort / SWEEP_EARLY_SHARE, late = SWEEP_EARLY_EXPANSIONS + effort / SWEEP_LATE_SHARE;
  while (line->is_sweeping && line->sweep_counters.expanded < (early < late ? early : late)) {
    SweepStatus status = sweep_run(&line->sweep, line->sweep_counters.expanded + 1);
    if (status == SWEEP_EXHAUSTED) return SEARCH_UNSOLVABLE;
    if (status == SWEEP_STOPPED) return SEARCH_STOPPED;
    if (status == SWEEP_AT_GOAL || !can_afford_sweep(line)) stop_sweeping(line);
    if (line->sweep_counters.expanded % 64 == 0 && !budget_poll(line->space->budget)) return SEARCH_STOPPED;
  }
  return SEARCH_RUNNING;
}

static const Node *last_node(const Line *line) { return state_list_record(&line->nodes, line->nodes.count - 1); }

/* Copies only what has changed, lest a long line that keeps coming closer be copied over and over. */
static bool save_as_path(Line *line, Found found) {
  Search *search = line->search;
  StateList *path = &search->path;
  if (!state_list_reserve(path, line->nodes.count, line->space->budget)) return false;
  for (; line->saved < line->nodes.count; line->saved++) {
    *(Step *)state_list_record(path, line->saved) = (Step){0};
    state_copy(state_list_state(path, line->saved), state_list_state(&line->nodes, line->saved),
               line->space->format.words);
  }
  path->count = line->nodes.count;
  search->found = found;
  search->cost = last_node(line)->g;
  return true;
}

static bool closes_free_loop(const Line *line, const Node *node) {
  const StateFormat *format = &line->space->format;
  for (size_t depth = node->depth; depth-- > 0;) {
    const Node *ancestor = state_list_record(&line->nodes, depth);
    if (ancestor->g != node->g) return false;
    if (state_equal(ancestor->state, node->state, format->identity, format->words)) return true;
  }
  return false;
}

/* All that is rare about a visit. */
Visit line_inspect(Line *line) {
  const Node *node = last_node(line);
  Counters *counters = line->search->counters;
  Budget *budget = line->space->budget;
  if (closes_free_loop(line, node)) return VISIT_LEAF;
  if (node->h < line->least_h) {
    line->least_h = node->h;
    if (!save_as_path(line, FOUND_CLOSEST)) return VISIT_STOPPED;
  }
  bool is_leaf = node->depth == line->max_depth;
  if (!is_leaf && counters->expanded < budget->next_review) return VISIT_EXPAND;

  int is_goal = space_is_goal(line->space, node->state); /* a node that may not be expanded may still be the goal */
  if (is_goal) return is_goal == SPACE_STOPPED ? VISIT_STOPPED : VISIT_GOAL;
  line->was_cut |= is_leaf;
  if (is_leaf) return VISIT_LEAF;
  counters->generated = line->descent.generated;
  if (!budget_review(budget, counters->expanded, counters->generated)) return VISIT_STOPPED;
  if (line->next_sweep > counters->expanded && line->next_sweep < budget->next_review)
    budget->next_review = line->next_sweep;
  return VISIT_EXPAND;
}

SearchStatus line_conclude(Line *line, Visit visit) {
  return visit == VISIT_GOAL && save_as_path(line, FOUND_PATH) ? SEARCH_SOLVED : SEARCH_STOPPED;
}

Node *line_add_root(Line *line, StateList *list) {
  double h = space_estimate(line->space, search_start(line->search));
  Word *state = isnan(h) ? NULL : state_list_add(list, line->space);
  if (!state) return NULL;
  state_copy(state, search_start(line->search), line->space->format.words);
  Node *root = state_list_record(list, list->count - 1);
  root->h = h;
  return root;
}

static NodeView view_of(const Line *line, const Word *state, double g, double h, uint32_t depth) {
  return (NodeView){
      .state = state,
      .parent = depth ? state_list_state(&line->nodes, depth - 1) : NULL,
      .g = g,
      .h = line->search->options.has_heuristic ? h : NAN,
      .f = line->shows_f ? g + line->descent.weight * h : NAN,
      .depth = depth,
  };
}

NodeView line_view(const Line *line, const Node *node) {
  return view_of(line, node->state, node->g, node->h, node->depth);
}

void line_show_expansion(const Line *line, size_t count, double limit) {
  Watcher watcher = line->search->watcher;
  const Node *node = last_node(line);
  NodeView view = line_view(line, node);
  watcher.see(watcher.context, &view);
  for (size_t i = 0; i < count; i++) {
    const Child *child = space_child(line->space, i, line->space->format.words);
    view = view_of(line, child->state, node->g + child->cost, child->h, node->depth + 1);
    view.is_pruned = view.f > limit || child->h == INFINITY;
    watcher.see(watcher.context, &view);
  }
}

void line_list(const Line *line, Watcher watcher) {
  for (size_t depth = 0; depth < line->nodes.count; depth++) {
    NodeView view = line_view(line, state_list_record(&line->nodes, depth));
    watcher.see(watcher.context, &view);
  }
}
