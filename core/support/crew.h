/* A crew is some threads that help the calling one through a row of jobs. What comes of it never depends on their
 * number or their timing: only the jobs before the first that fails count as done. */
#ifndef SEARCHLAB_CREW_H
#define SEARCHLAB_CREW_H

#include "core/support/budget.h"

typedef struct Crew Crew;

/* `hand` is 0 on the calling thread, and below the crew's size on the others. */
typedef bool CrewJob(void *context, size_t hand, size_t index);

/* Of `size` hands, or as many as the system gives. NULL if there is no memory. */
Crew *crew_hire(size_t size);
void crew_dismiss(Crew *crew);

/* Returns the number of jobs that are done. Only the calling thread touches the budget. */
size_t crew_run(Crew *crew, size_t count, CrewJob *job, void *context, Budget *budget);

/* A long job asks this now and then, and fails once it is false. */
bool crew_wants(Crew *crew, size_t hand, size_t index);

#endif
