/* The end of a search's kernel: SpaceOperations, made of the compiled callbacks. The compiler has defined
 *   WORDS and IDENTITY        the format of a state
 *   USES_SCRATCH, DESCENDS    whether the arena or the library is used, and whether `descend` is
 *   test_goal, estimate       (m, state, &answer)
 *   rank                      (m, g, h, depth, &answer)
 *   PLAYS, IS_RANDOM          whether `play` is, and for random turns
 *   find_player, find_bounds  (m, state, turn)
 *   follow_rules, follow_promising, follow_predecessors   (m, state, &brood)
 */

static int kernel_expand(void *context, const Word *state) {
  Machine *m = context;
  Brood brood = {.end = m->children};
  begin(m, USES_SCRATCH);
  return follow_rules(m, state, &brood) ? (int)count_children(m, &brood) : m->replay.expand(m, state);
}

static int kernel_precede(void *context, const Word *state) {
  Machine *m = context;
  Brood brood = {.end = m->children};
  begin(m, USES_SCRATCH);
  return follow_predecessors(m, state, &brood) ? (int)count_children(m, &brood) : m->replay.precede(m, state);
}

static int kernel_descend(void *context, const Word *state, Descent *descent) {
  Machine *m = context;
  Brood brood = {.end = m->children, .is_descending = true, .descent = *descent};
  bool is_goal;
  begin(m, USES_SCRATCH);
  if (!DESCENDS || !test_goal(m, state, &is_goal)) return m->replay.descend(m, state, descent);
  if (UNLIKELY(is_goal)) return SPACE_AT_GOAL;
  if (!follow_rules(m, state, &brood)) return m->replay.descend(m, state, descent);
  descent->generated = brood.descent.generated;
  descent->least_cut = brood.descent.least_cut;
  return (int)count_children(m, &brood);
}

static double kernel_estimate(void *context, const Word *state) {
  Machine *m = context;
  double h;
  begin(m, USES_SCRATCH);
  return estimate(m, state, &h) ? h : m->replay.estimate(m, state);
}

static int kernel_is_goal(void *context, const Word *state) {
  Machine *m = context;
  bool is_goal;
  begin(m, USES_SCRATCH);
  return test_goal(m, state, &is_goal) ? is_goal : m->replay.is_goal(m, state);
}

static double kernel_rank(void *context, double g, double h, uint32_t depth) {
  Machine *m = context;
  double f;
  begin(m, USES_SCRATCH);
  return rank(m, g, h, depth, &f) ? f : m->replay.rank(m, g, h, depth);
}

/* Each kind of turn gets code of its own, with the others' tests folded away. -1 to give up. */
ALWAYS_INLINE int take_turn(Machine *m, const Word *state, Turn *turn, bool is_selective, bool wants_estimates,
                            bool is_random) {
  Brood brood = {.end = m->children, .is_playing = true, .wants_estimates = wants_estimates, .is_random = is_random};
  if (is_selective && !find_bounds(m, state, turn)) return -1;
  if (is_selective && turn_is_settled(turn)) return 0;
  if (!find_player(m, state, turn)) return -1;
  if (is_random) {
    brood.to_skip = INT32_MAX;
    if (!follow_rules(m, state, &brood)) return -1;
    brood.to_skip = turn_pick(turn, INT32_MAX - brood.to_skip);
  }
  if (!(is_selective ? follow_promising(m, state, &brood) : follow_rules(m, state, &brood))) return -1;
  if (brood.end == m->children) note_fault(m, FAULT_HOST);
  return brood.end == m->children ? -1 : (int)count_children(m, &brood);
}

static int kernel_play(void *context, const Word *state, Turn *turn) {
  Machine *m = context;
  begin(m, USES_SCRATCH);
  int count = !PLAYS                         ? -1
              : IS_RANDOM && turn->is_random ? take_turn(m, state, turn, false, false, true)
              : !IS_RANDOM && turn->is_selective
                  ? take_turn(m, state, turn, true, false, false)
                  : take_turn(m, state, turn, false, !IS_RANDOM && turn->wants_estimates, false);
  return LIKELY(count >= 0) ? count : m->replay.play(m, state, turn);
}

const SpaceOperations searchlab_kernel = {
    kernel_expand, kernel_precede, kernel_descend, kernel_estimate, kernel_is_goal, kernel_rank, .play = kernel_play,
};
