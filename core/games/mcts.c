/* Monte Carlo tree search with UCT. Each simulation follows the tree down, adds the children of a node that has been
 * visited before, and plays on at random.
 *
 * Means are scaled by the range of the outcomes seen so far, so no scale is assumed. Below the root, a move that wins
 * with the best outcome ever seen is always taken, in the tree as in life. */
#include <math.h>

#include "core/games/game.h"
#include "core/support/random.h"

/* A random game that lasts this long may never end, and counts as 0. */
enum { LONGEST_PLAYOUT = 10000 };

typedef struct {
  double total;         /* of the finite outcomes of the simulations through it */
  int64_t infinities;   /* those above 0, less those below */
  float mean, wariness; /* the second is 1 / sqrt(visits); both are read far more often than set */
  uint32_t visits, parent, first_child, child_count;
  uint32_t finisher; /* the child that ends the game best for the player to move, if any does */
  uint8_t player;
  bool is_over;
} Node;

typedef struct {
  Game *game;
  StateList states, playout;
  Buffer nodes; /* a node that is over keeps its outcome in `total` */
  uint64_t dice;
  double least, greatest; /* outcomes */
  double magnitude;       /* of the largest that is finite */
} Mcts;

static inline Node *node_at(const Mcts *self, uint32_t index) { return (Node *)self->nodes.data + index; }

static inline double note_outcome(Mcts *self, double outcome) {
  if (UNLIKELY(fabs(outcome) > self->magnitude) && !isinf(outcome)) self->magnitude = fabs(outcome);
  self->least = outcome < self->least ? outcome : self->least;
  self->greatest = outcome > self->greatest ? outcome : self->greatest;
  return outcome;
}

/* What stands for an infinite outcome in a mean. */
static inline double huge(const Mcts *self) { return self->magnitude > 0 ? 2 * self->magnitude : 1; }

static inline double finite_form(const Mcts *self, double outcome) {
  return isinf(outcome) ? copysign(huge(self), outcome) : outcome;
}

static inline double mean_of(const Mcts *self, const Node *node) {
  return node->is_over ? finite_form(self, node->total)
                       : (node->total + (double)node->infinities * huge(self)) / node->visits;
}

static bool expand(Mcts *self, uint32_t index) {
  Game *game = self->game;
  Space *space = game->space;
  Turn turn = {0};
  int count = game_play(game, state_list_state(&self->states, index), node_at(self, index)->player, &turn);
  if (count == SPACE_STOPPED) return false;
  size_t first = self->states.count, end = first + (size_t)count;
  if (end >= UINT32_MAX) return budget_stop(space->budget, STOP_MEMORY);
  if (!state_list_reserve(&self->states, end, space->budget) ||
      !buffer_reserve(&self->nodes, end * sizeof(Node), space->budget))
    return false;

  Node *node = node_at(self, index);
  node->player = (uint8_t)turn.player;
  node->first_child = (uint32_t)first;
  node->child_count = (uint32_t)count;
  for (uint32_t i = (uint32_t)first; i < end; i++) {
    const Child *child = space_child(space, i - first, space->format.words);
    state_copy(state_list_state(&self->states, i), child->state, space->format.words);
    Node *made = node_at(self, i);
    *made = (Node){.parent = index, .player = (uint8_t)next_due(game, turn.player), .is_over = is_over(child)};
    if (!made->is_over) continue;
    made->total = note_outcome(self, child->h);
    if (!node->finisher ||
        player_sign(turn.player) * made->total > player_sign(turn.player) * node_at(self, node->finisher)->total)
      node->finisher = i;
  }
  self->states.count = end;
  game->counters->expanded++;
  game->counters->generated += (size_t)count;
  game->counters->stored = end;
  return true;
}

static inline bool has_winning_move(const Mcts *self, const Node *node) {
  if (!node->finisher || node == node_at(self, 0)) return false;
  double outcome = node_at(self, node->finisher)->total;
  return outcome == (node->player == 1 ? self->greatest : self->least) && player_sign(node->player) * outcome > 0;
}

static inline uint32_t select_child(const Mcts *self, const Node *node) {
  if (has_winning_move(self, node)) return node->finisher;
  float sign = (float)player_sign(node->player), best_score = -INFINITY;
  double range = self->greatest > self->least ? finite_form(self, self->greatest) - finite_form(self, self->least) : 1;
  float curiosity = (float)(self->game->options.exploration * range) * sqrtf(logf((float)node->visits + 1));
  uint32_t best = node->first_child;
  for (uint32_t i = node->first_child; i < node->first_child + node->child_count; i++) {
    const Node *child = node_at(self, i);
    if (UNLIKELY(!child->visits)) return i;
    float score = sign * child->mean + curiosity * child->wariness;
    best = score > best_score ? i : best;
    best_score = score > best_score ? score : best_score;
  }
  return best;
}

/* NaN when stopped. */
static inline double play_out(Mcts *self, uint32_t index) {
  Game *game = self->game;
  Space *space = game->space;
  int due = node_at(self, index)->player;
  const Word *state = state_list_state(&self->states, index);
  for (int moves = 0; moves < LONGEST_PLAYOUT; moves++) {
    Turn turn = {.is_random = true, .dice = (uint32_t)random_split(&self->dice)};
    if (game_play(game, state, due, &turn) == SPACE_STOPPED) return NAN;
    const Child *child = space_child(space, 0, 0);
    game->counters->expanded++;
    game->counters->generated++;
    if (is_over(child)) return note_outcome(self, child->h);
    state_copy(state_list_state(&self->playout, 0), child->state, space->format.words);
    state = state_list_state(&self->playout, 0);
    due = next_due(game, turn.player);
  }
  return note_outcome(self, 0);
}

/* A simulation that ends within the tree counts as one move, or no limit would stop a small game. NaN when stopped. */
static inline double revisit(Mcts *self, uint32_t index) {
  Game *game = self->game;
  if (!budget_allows(game->space->budget, game->work, game->counters->generated)) return NAN;
  game->work++;
  game->counters->expanded++;
  game->counters->generated++;
  return node_at(self, index)->total;
}

static bool simulate(Mcts *self) {
  uint32_t index = 0;
  while (node_at(self, index)->child_count) index = select_child(self, node_at(self, index));
  if (!node_at(self, index)->is_over && (node_at(self, index)->visits || index == 0)) {
    if (!expand(self, index)) return false;
    index = select_child(self, node_at(self, index));
  }
  double outcome = node_at(self, index)->is_over ? revisit(self, index) : play_out(self, index);
  if (isnan(outcome)) return false;
  for (Node *node = node_at(self, index);; node = node_at(self, node->parent)) {
    node->visits++;
    if (UNLIKELY(isinf(outcome))) {
      node->infinities += outcome > 0 ? 1 : -1;
    } else if (!node->is_over) {
      node->total += outcome;
    }
    node->mean = (float)mean_of(self, node);
    node->wariness = 1 / sqrtf((float)node->visits);
    if (node == node_at(self, 0)) return true;
  }
}

static uint32_t most_visited(const Mcts *self, const Node *node) {
  uint32_t best = node->first_child;
  for (uint32_t i = best + 1; i < node->first_child + node->child_count; i++) {
    const Node *child = node_at(self, i), *leader = node_at(self, best);
    bool is_better = player_sign(node->player) * (child->mean - leader->mean) > 0;
    if (child->visits > leader->visits || (child->visits == leader->visits && is_better)) best = i;
  }
  if (!node->finisher) return best;
  const Node *leader = node_at(self, best);
  bool is_outdone =
      leader->visits &&
      player_sign(node->player) * (mean_of(self, leader) - mean_of(self, node_at(self, node->finisher))) > 0;
  return is_outdone ? best : node->finisher;
}

/* The budget may have stopped, but a line that fits in what it has is still written. */
static void write_line(Mcts *self) {
  Game *game = self->game;
  for (uint32_t index = 0, length = 2; node_at(self, index)->child_count; length++) {
    uint32_t best = most_visited(self, node_at(self, index));
    const Node *chosen = node_at(self, best);
    if (!chosen->visits && !chosen->is_over) return;
    if (!game_extend_line(game, game->line, length, state_list_state(&self->states, best),
                          best - node_at(self, index)->first_child + 1))
      return;
    if (index == 0) game->value = chosen->is_over ? chosen->total : mean_of(self, chosen);
    game->has_value = true;
    game->depth = length - 1;
    index = best;
  }
}

bool game_mcts(Game *game) {
  Space *space = game->space;
  Mcts self = {.game = game, .dice = game->options.seed, .least = INFINITY, .greatest = -INFINITY};
  state_list_open(&self.states, space, 0);
  state_list_open(&self.playout, space, 0);
  bool is_well = state_list_add(&self.states, space) && state_list_add(&self.playout, space) &&
                 buffer_grow(&self.nodes, sizeof(Node), space->budget) &&
                 state_list_reserve(game->line, 2, space->budget);
  if (is_well) {
    state_copy(state_list_state(&self.states, 0), state_list_state(game->line, 0), space->format.words);
    state_copy(state_list_state(&self.playout, 0), state_list_state(game->line, 0), space->format.words);
    node_at(&self, 0)->player = (uint8_t)game->options.first_player;
  }
  while (is_well && game->simulations < game->options.simulations && game->simulations < UINT32_MAX) {
    is_well = simulate(&self);
    game->simulations += is_well;
  }
  if (self.nodes.data && !space->is_spoilt) write_line(&self);
  buffer_free(&self.nodes, space->budget);
  state_list_close(&self.playout, space);
  state_list_close(&self.states, space);
  return is_well;
}
