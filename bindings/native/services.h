/* What the runtime does on a kernel's behalf. */
#ifndef SEARCHLAB_SERVICES_H
#define SEARCHLAB_SERVICES_H

#include "bindings/session/session.h"

enum { FULL_TANK = 1 << 14 };

void services_provide(Session *session);

/* Takes back the random numbers that the failed operation drew, so that its replay draws the same. */
void services_undo_draws(Session *session);

#endif
