// An instance of the translated core: its memory, and calls into and out of it. Nothing here knows of Node.
#ifndef BIFPACK_INSTANCE_H
#define BIFPACK_INSTANCE_H

#include "wasm-rt.h"

#define MOST_PARAMETERS 16

typedef struct w2c_core Instance;

/// By the letter of a signature: `i`, `I` or `d`. A result of `v` has none.
typedef union {
  uint32_t i;
  uint64_t I;
  double d;
} Value;

typedef struct {
  const char *name;
  const char *parameters;
  char result;
  /// Leaves the result in the first value.
  void (*run)(Instance *, Value *);
} Export;

typedef struct {
  const char *module;
  const char *name;
  const char *parameters;
  char result;
} Import;

/// What answers the imports during one call. `answer` returns false to abandon the call.
typedef struct Host {
  bool (*answer)(struct Host *, const Import *, Value *);
} Host;

// The build writes these. The first export sets up an instance, whatever its memory held before.
extern const Export EXPORTS[];
extern const int EXPORT_COUNT;

/// Returns null if the system gives no such range of addresses.
Instance *reserveInstance(void);
void freeInstance(Instance *instance);

/// Returns the trap that ended the call, or 0. Without a host, any import ends it.
wasm_rt_trap_t callExport(Instance *instance, const Export *function, Value *values, Host *host);
void callImport(const Import *function, Value *values);

/// Memory is faulted in and copied in parts, so that several threads can share the work.
#define PART_BYTES (1ull << 21)
/// Changes no byte, so the instance may be running. Returns false if the system cannot do it.
bool faultIn(Instance *instance, int part);
int partCountOf(const Instance *instance);
void startSnapshot(Instance *fresh, const Instance *original);
void copyPart(Instance *snapshot, const Instance *original, int part);

#endif
