/* Runs a kernel's tasks on several threads. Each has a machine of its own, which cannot reach Lua: a task that would
 * need to is left undone, with all those after it, for the session's own machine. */
#ifndef SEARCHLAB_SHARING_H
#define SEARCHLAB_SHARING_H

#include "bindings/session/session.h"

/* An Optimizer's `share`, whose context is a session. */
size_t sharing_perform(void *context, Task *tasks, size_t count, size_t width);

#endif
