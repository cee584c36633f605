// Fresh pages cost up to a third of a pack. While the inputs are scanned another processor is idle, so a thread there
// asks for the pages that the instance is about to use, and then for those of its first snapshot.
#ifndef BIFPACK_WARMER_H
#define BIFPACK_WARMER_H

#include "instance.h"

typedef struct Warmer Warmer;

/// Returns null where that cannot be done.
Warmer *startWarming(Instance *instance, size_t bytes);
/// Returns a fresh instance, or null.
Instance *stopWarming(Warmer *warmer);

#endif
