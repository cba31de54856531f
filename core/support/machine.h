/* What the operating system says about time, processors and memory. */
#ifndef SEARCHLAB_MACHINE_H
#define SEARCHLAB_MACHINE_H

#include <stddef.h>

/* Seconds on a clock that never goes back. */
double machine_seconds(void);

/* The processors that this process may run on. */
size_t machine_cores(void);

/* The bytes that this process can still take: the least that the machine, its cgroups and its ulimits leave. */
size_t machine_free_memory(void);

#endif
