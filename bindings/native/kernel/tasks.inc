/* The end of an optimization's kernel. The compiler has defined
 *   USES_SCRATCH, DRAWS   whether the arena or the library is used, and whether math.random is
 *   perform               (m, task)
 */

static bool kernel_perform(void *context, Task *task) {
  Machine *m = context;
  begin(m, USES_SCRATCH);
  if (DRAWS) *m->random = random_from_seed(task->seed);
  if (UNLIKELY(!perform(m, task))) return m->replay.perform(m, task);
  task->has_drawn = DRAWS && m->has_drawn;
  return true;
}

const SpaceOperations searchlab_kernel = {.perform = kernel_perform};
