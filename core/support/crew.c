#include "core/support/crew.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "core/support/machine.h"

/* Waking a thread takes about as long as this, so one stays awake so long in case it is needed again. */
static const double ALERT_SECONDS = 200e-6;
static const struct timespec NAP = {.tv_nsec = 50000};

enum { SHARES_PER_HAND = 16 };

typedef struct {
  Crew *crew;
  pthread_t thread;
} Hand;

struct Crew {
  pthread_mutex_t lock; /* for joining a round, which is possible only while it is open */
  pthread_cond_t call;
  bool is_open, is_dismissed;
  atomic_size_t round, busy;

  CrewJob *job;
  void *context;
  Budget *budget;
  size_t share;            /* jobs taken at a time */
  atomic_size_t next, end; /* the end falls to the first job that fails */
  atomic_bool is_stopped;

  size_t size;
  Hand hands[];
};

bool crew_wants(Crew *crew, size_t hand, size_t index) {
  if (hand == 0 && !budget_poll(crew->budget)) crew->is_stopped = true;
  return !crew->is_stopped && index < crew->end;
}

static void work(Crew *crew, size_t hand) {
  for (size_t index = 0, share_end = 0;; index++) {
    if (index == share_end) {
      index = atomic_fetch_add(&crew->next, crew->share);
      share_end = index + crew->share;
    }
    if (index >= crew->end) return;
    if (hand == 0 && !budget_ticks(crew->budget)) crew->is_stopped = true;
    if (!crew->is_stopped && crew->job(crew->context, hand, index)) continue;
    for (size_t end = crew->end; index < end && !atomic_compare_exchange_weak(&crew->end, &end, index);) continue;
    return;
  }
}

static void *serve(void *argument) {
  Hand *hand = argument;
  Crew *crew = hand->crew;
  for (size_t seen = 0;;) {
    for (double until = machine_seconds() + ALERT_SECONDS; crew->round == seen && machine_seconds() < until;) {
      sched_yield();
    }
    pthread_mutex_lock(&crew->lock);
    while (crew->round == seen) pthread_cond_wait(&crew->call, &crew->lock);
    seen = crew->round;
    bool joins = crew->is_open, leaves = crew->is_dismissed;
    crew->busy += joins;
    pthread_mutex_unlock(&crew->lock);
    if (leaves) return NULL;
    if (!joins) continue;
    work(crew, (size_t)(hand - crew->hands));
    crew->busy--;
  }
}

static void set_flag(Crew *crew, bool *flag, bool value) {
  pthread_mutex_lock(&crew->lock);
  *flag = value;
  pthread_mutex_unlock(&crew->lock);
}

static void call_hands(Crew *crew, bool *reason) {
  pthread_mutex_lock(&crew->lock);
  *reason = true;
  crew->round++;
  pthread_mutex_unlock(&crew->lock);
  pthread_cond_broadcast(&crew->call);
}

size_t crew_run(Crew *crew, size_t count, CrewJob *job, void *context, Budget *budget) {
  crew->job = job, crew->context = context, crew->budget = budget;
  crew->share = count / (crew->size * SHARES_PER_HAND) + 1;
  crew->next = 0;
  crew->end = count;
  crew->is_stopped = false;
  call_hands(crew, &crew->is_open);
  work(crew, 0);
  set_flag(crew, &crew->is_open, false);
  for (double until = machine_seconds() + ALERT_SECONDS; crew->busy;) {
    machine_seconds() < until ? sched_yield() : nanosleep(&NAP, NULL);
    crew_wants(crew, 0, 0);
  }
  return crew->end;
}

/* Signals are left to the calling thread. */
Crew *crew_hire(size_t size) {
  Crew *crew = calloc(1, sizeof(Crew) + size * sizeof(Hand));
  if (!crew) return NULL;
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->call, NULL);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  for (crew->size = 1; crew->size < size; crew->size++) {
    Hand *hand = &crew->hands[crew->size];
    hand->crew = crew;
    if (pthread_create(&hand->thread, NULL, serve, hand) != 0) break;
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return crew;
}

void crew_dismiss(Crew *crew) {
  if (!crew) return;
  call_hands(crew, &crew->is_dismissed);
  for (size_t i = 1; i < crew->size; i++) pthread_join(crew->hands[i].thread, NULL);
  pthread_cond_destroy(&crew->call);
  pthread_mutex_destroy(&crew->lock);
  free(crew);
}
