// Runs numbered tasks on several threads, and hands their results over in order. Each helper thread works in a snapshot
// of the caller's instance, so the core needs no locks, and a task's result must not depend on those before it.
#ifndef BIFPACK_CREW_H
#define BIFPACK_CREW_H

#include "instance.h"

typedef struct Crew Crew;

/// From malloc. Without bytes, the task has failed.
typedef struct {
  uint8_t *bytes;
  size_t size;
} Result;

/// `task` takes the handle and a task's number, and returns a span. Starts as many of the helpers as the system allows.
/// It takes over `spare`, a fresh instance or null.
Crew *startCrew(Instance *instance, const Export *task, uint32_t handle, int taskCount, int helperCount,
                Instance *spare);
/// Until the next result is ready, the caller runs tasks too, in its own instance. Ask at most once for each task.
Result nextResult(Crew *crew);
void stopCrew(Crew *crew);

#endif
