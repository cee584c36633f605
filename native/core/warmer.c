#include "warmer.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct Warmer {
  pthread_t thread;
  Instance *instance, *spare;
  size_t bytes;
  atomic_bool isStopped;
};

static bool warm(Warmer *warmer, Instance *instance) {
  for (int part = 0; part * PART_BYTES < warmer->bytes; part++)
    if (warmer->isStopped || !faultIn(instance, part)) return false;
  return true;
}

static void *run(void *given) {
  Warmer *warmer = given;
  if (warm(warmer, warmer->instance) && (warmer->spare = reserveInstance())) warm(warmer, warmer->spare);
  return NULL;
}

Warmer *startWarming(Instance *instance, size_t bytes) {
  Warmer *warmer = malloc(sizeof(Warmer));
  if (!warmer) return NULL;
  *warmer = (Warmer){.instance = instance, .bytes = bytes};
  if (pthread_create(&warmer->thread, NULL, run, warmer) == 0) return warmer;
  free(warmer);
  return NULL;
}

Instance *stopWarming(Warmer *warmer) {
  if (!warmer) return NULL;
  warmer->isStopped = true;
  pthread_join(warmer->thread, NULL);
  Instance *spare = warmer->spare;
  free(warmer);
  return spare;
}
