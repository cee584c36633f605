#include "crew.h"

#include <pthread.h>
#include <stdlib.h>

/// How far the threads may run ahead of the results that have been taken.
#define TASKS_AHEAD_PER_THREAD 8
#define THREAD_STACK_BYTES (4 << 20)

typedef struct {
  Crew *crew;
  Instance *snapshot;
  pthread_t thread;
} Helper;

typedef struct {
  bool isDone;
  Result result;
} Task;

struct Crew {
  Instance *instance;
  const Export *function;
  uint32_t handle;
  int taskCount, partCount, helperCount;
  Helper *helpers;
  /// It guards all that follows.
  pthread_mutex_t lock;
  pthread_cond_t changed;
  int nextPart, copiedParts, nextTask, takenTasks;
  bool isStopped;
  Task tasks[];
};

// The next three expect the lock held, and let go of it while they work.

static void copySnapshots(Crew *crew) {
  while (crew->nextPart < crew->partCount) {
    int part = crew->nextPart++;
    pthread_mutex_unlock(&crew->lock);
    for (int at = 0; at < crew->helperCount; at++) copyPart(crew->helpers[at].snapshot, crew->instance, part);
    pthread_mutex_lock(&crew->lock);
    if (++crew->copiedParts == crew->partCount) pthread_cond_broadcast(&crew->changed);
  }
  while (crew->copiedParts < crew->partCount) pthread_cond_wait(&crew->changed, &crew->lock);
}

static void runNextTask(Crew *crew, Instance *instance) {
  int number = crew->nextTask++;
  pthread_mutex_unlock(&crew->lock);
  Value values[] = {{.i = crew->handle}, {.i = number}};
  Result result = {0};
  if (!callExport(instance, crew->function, values, NULL)) {
    result.size = (uint32_t)values[0].I;
    result.bytes = malloc(result.size + 1);
    if (result.bytes) memcpy(result.bytes, MEMORY_OF(instance)->data + (values[0].I >> 32), result.size);
  }
  pthread_mutex_lock(&crew->lock);
  crew->tasks[number] = (Task){true, result};
  pthread_cond_broadcast(&crew->changed);
}

static void workOrWait(Crew *crew, Instance *instance) {
  int end = crew->takenTasks + TASKS_AHEAD_PER_THREAD * (crew->helperCount + 1);
  if (crew->nextTask < crew->taskCount && crew->nextTask < end)
    runNextTask(crew, instance);
  else
    pthread_cond_wait(&crew->changed, &crew->lock);
}

static void *help(void *given) {
  Helper *helper = given;
  Crew *crew = helper->crew;
  pthread_mutex_lock(&crew->lock);
  copySnapshots(crew);
  while (!crew->isStopped && crew->nextTask < crew->taskCount) workOrWait(crew, helper->snapshot);
  pthread_mutex_unlock(&crew->lock);
  freeInstance(helper->snapshot);
  return NULL;
}

static bool startHelper(Crew *crew, Instance *fresh) {
  if (!fresh) return false;
  Helper *helper = &crew->helpers[crew->helperCount];
  *helper = (Helper){.crew = crew, .snapshot = fresh};
  startSnapshot(helper->snapshot, crew->instance);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, THREAD_STACK_BYTES);
  bool isStarted = pthread_create(&helper->thread, &attributes, help, helper) == 0;
  pthread_attr_destroy(&attributes);
  if (!isStarted) freeInstance(helper->snapshot);
  return isStarted;
}

Crew *startCrew(Instance *instance, const Export *task, uint32_t handle, int taskCount, int helperCount,
                Instance *spare) {
  Crew *crew = calloc(1, sizeof(Crew) + taskCount * sizeof(Task));
  Helper *helpers = calloc(helperCount, sizeof(Helper));
  if (!crew || !helpers) {
    free(crew);
    free(helpers);
    if (spare) freeInstance(spare);
    return NULL;
  }
  *crew = (Crew){instance, task, handle, taskCount, partCountOf(instance), .helpers = helpers};
  pthread_mutex_init(&crew->lock, NULL);
  pthread_cond_init(&crew->changed, NULL);
  pthread_mutex_lock(&crew->lock);
  for (; crew->helperCount < helperCount && startHelper(crew, spare ? spare : reserveInstance()); spare = NULL)
    crew->helperCount++;
  copySnapshots(crew);
  pthread_mutex_unlock(&crew->lock);
  return crew;
}

Result nextResult(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  Task *task = &crew->tasks[crew->takenTasks];
  while (!task->isDone) workOrWait(crew, crew->instance);
  Result result = task->result;
  crew->takenTasks++;
  pthread_cond_broadcast(&crew->changed);
  pthread_mutex_unlock(&crew->lock);
  return result;
}

void stopCrew(Crew *crew) {
  pthread_mutex_lock(&crew->lock);
  crew->isStopped = true;
  pthread_cond_broadcast(&crew->changed);
  pthread_mutex_unlock(&crew->lock);
  for (int at = 0; at < crew->helperCount; at++) pthread_join(crew->helpers[at].thread, NULL);
  for (int task = crew->takenTasks; task < crew->taskCount; task++) free(crew->tasks[task].result.bytes);
  pthread_cond_destroy(&crew->changed);
  pthread_mutex_destroy(&crew->lock);
  free(crew->helpers);
  free(crew);
}
