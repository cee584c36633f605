// The native core as Node sees it. src/core/addon.ts describes the functions, which all take the core as `this`.
#include "crew.h"
#include "warmer.h"

#include <node_api.h>
#include <stdlib.h>

/// What a core's object wraps.
typedef struct Owner {
  Instance *instance;
  Crew *crew;
  Warmer *warmer;
  /// The size of the object's `buffer`.
  uint64_t shownBytes;
  /// Weak.
  napi_ref object;
  struct Owner *next, **previous;
} Owner;

typedef struct {
  Host host;
  napi_env env;
  napi_value self;
  Owner *owner;
  void *data;
  napi_value arguments[MOST_PARAMETERS];
} Entry;

static Instance *takeSpare(Owner *owner) {
  Instance *spare = stopWarming(owner->warmer);
  owner->warmer = NULL;
  return spare;
}

static void stopThreads(Owner *owner) {
  Instance *spare = takeSpare(owner);
  if (spare) freeInstance(spare);
  if (owner->crew) stopCrew(owner->crew);
  owner->crew = NULL;
}

static void release(Owner *owner) {
  if (!owner->instance) return;
  stopThreads(owner);
  freeInstance(owner->instance);
  owner->instance = NULL;
  if ((*owner->previous = owner->next)) owner->next->previous = owner->previous;
}

static void finalize(napi_env env, void *data, void *hint) {
  Owner *owner = data;
  release(owner);
  napi_delete_reference(env, owner->object);
  free(owner);
}

/// The instances of one thread of JavaScript.
static _Thread_local Owner *owners;
static _Thread_local uint64_t bytesSinceSweep;
#define BYTES_PER_SWEEP (8 << 20)

/// Node runs finalizers only when the program waits, and some programs never do.
static void releaseCollected(napi_env env) {
  bytesSinceSweep = 0;
  for (Owner *owner = owners, *next; owner; owner = next) {
    napi_value object;
    next = owner->next;
    if (napi_get_reference_value(env, owner->object, &object) == napi_ok && !object) release(owner);
  }
}

/// Returns false with an exception pending, like the functions below.
static bool callMethod(Entry *entry, const char *name, size_t count, napi_value *arguments, napi_value *result) {
  napi_value method;
  return napi_get_named_property(entry->env, entry->self, name, &method) == napi_ok &&
         napi_call_function(entry->env, entry->self, method, count, arguments, result) == napi_ok;
}

static bool showMemory(Entry *entry) {
  Owner *owner = entry->owner;
  wasm_rt_memory_t *memory = MEMORY_OF(owner->instance);
  if (memory->size == owner->shownBytes) return true;
  napi_value buffer, old, ignored;
  if (owner->shownBytes && napi_get_named_property(entry->env, entry->self, "buffer", &old) == napi_ok)
    napi_detach_arraybuffer(entry->env, old);
  if (napi_create_external_arraybuffer(entry->env, memory->data, memory->size, NULL, NULL, &buffer) != napi_ok) {
    napi_throw_range_error(entry->env, NULL, "Out of memory: this runtime cannot share the core's memory");
    return false;
  }
  owner->shownBytes = memory->size;
  // V8 collects when buffers add up, so look for what it has found at about the same pace.
  if ((bytesSinceSweep += memory->size) >= BYTES_PER_SWEEP) releaseCollected(entry->env);
  return callMethod(entry, "show", 1, &buffer, &ignored);
}

static napi_value toJavaScript(napi_env env, char type, Value value) {
  napi_value result = NULL;
  if (type == 'i')
    napi_create_int32(env, value.i, &result);
  else if (type == 'I')
    napi_create_bigint_int64(env, value.I, &result);
  else if (type == 'd')
    napi_create_double(env, value.d, &result);
  return result;
}

/// Converts as WASM does.
static bool fromJavaScript(napi_env env, char type, napi_value given, Value *value) {
  bool isLossless;
  if (type == 'v' || (type == 'i' && napi_get_value_uint32(env, given, &value->i) == napi_ok)) return true;
  if (type == 'I') {
    if (napi_get_value_bigint_uint64(env, given, &value->I, &isLossless) == napi_ok) return true;
    napi_throw_type_error(env, NULL, "Cannot convert the value to a BigInt");
    return false;
  }
  if (napi_coerce_to_number(env, given, &given) != napi_ok) return false;
  return (type == 'd' ? napi_get_value_double(env, given, &value->d) : napi_get_value_uint32(env, given, &value->i)) ==
         napi_ok;
}

static bool answer(Host *host, const Import *import, Value *values) {
  Entry *entry = (Entry *)host;
  napi_env env = entry->env;
  napi_handle_scope scope;
  napi_value arguments[MOST_PARAMETERS], imports, module, function, result;
  size_t count = strlen(import->parameters);
  napi_open_handle_scope(env, &scope);
  for (size_t at = 0; at < count; at++) arguments[at] = toJavaScript(env, import->parameters[at], values[at]);
  bool isAnswered = showMemory(entry) && napi_get_named_property(env, entry->self, "imports", &imports) == napi_ok &&
                    napi_get_named_property(env, imports, import->module, &module) == napi_ok &&
                    napi_get_named_property(env, module, import->name, &function) == napi_ok &&
                    napi_call_function(env, module, function, count, arguments, &result) == napi_ok &&
                    fromJavaScript(env, import->result, result, values);
  napi_close_handle_scope(env, scope);
  return isAnswered;
}

static bool enter(Entry *entry, napi_env env, napi_callback_info info, size_t count) {
  entry->host.answer = answer;
  entry->env = env;
  napi_get_cb_info(env, info, &count, entry->arguments, &entry->self, &entry->data);
  if (napi_unwrap(env, entry->self, (void **)&entry->owner) == napi_ok) return true;
  napi_throw_type_error(env, NULL, "this is no native core");
  return false;
}

static uint32_t numberAt(Entry *entry, int at) {
  uint32_t number = 0;
  napi_get_value_uint32(entry->env, entry->arguments[at], &number);
  return number;
}

static napi_value callCore(napi_env env, napi_callback_info info) {
  Entry entry;
  Value values[MOST_PARAMETERS];
  if (!enter(&entry, env, info, MOST_PARAMETERS)) return NULL;
  const Export *function = entry.data;
  for (int at = 0; function->parameters[at]; at++)
    if (!fromJavaScript(env, function->parameters[at], entry.arguments[at], &values[at])) return NULL;
  wasm_rt_trap_t trap = callExport(entry.owner->instance, function, values, &entry.host);
  if (trap == WASM_RT_TRAP_HOST || !showMemory(&entry)) return NULL;
  if (!trap) return toJavaScript(env, function->result, values[0]);
  napi_value code = toJavaScript(env, 'i', (Value){.i = trap}), ignored;
  callMethod(&entry, "trap", 1, &code, &ignored);
  return NULL;
}

/// V8 collects at once when told of this much memory outside its heap.
static void provokeCollection(napi_env env) {
  int64_t total, much = 1ll << 34;
  napi_adjust_external_memory(env, much, &total);
  napi_adjust_external_memory(env, -much, &total);
  releaseCollected(env);
}

static napi_value reserve(napi_env env, napi_callback_info info) {
  napi_value self, isReserved;
  napi_get_cb_info(env, info, NULL, NULL, &self, NULL);
  Instance *instance = reserveInstance();
  if (!instance && owners) {
    provokeCollection(env);
    instance = reserveInstance();
  }
  Owner *owner = instance ? calloc(1, sizeof(Owner)) : NULL;
  if (owner && napi_wrap(env, self, owner, finalize, NULL, &owner->object) == napi_ok) {
    owner->instance = instance;
    if ((owner->next = owners)) owners->previous = &owner->next;
    *(owner->previous = &owners) = owner;
  } else if (instance) {
    freeInstance(instance);
    free(owner);
    instance = NULL;
  }
  napi_get_boolean(env, instance != NULL, &isReserved);
  return isReserved;
}

static napi_value grow(napi_env env, napi_callback_info info) {
  Entry entry;
  if (!enter(&entry, env, info, 1)) return NULL;
  Value before = {.i = wasm_rt_grow_memory(MEMORY_OF(entry.owner->instance), numberAt(&entry, 0))};
  return showMemory(&entry) ? toJavaScript(env, 'i', before) : NULL;
}

static napi_value startTasks(napi_env env, napi_callback_info info) {
  Entry entry;
  char name[64] = "";
  if (!enter(&entry, env, info, 4)) return NULL;
  napi_get_value_string_utf8(env, entry.arguments[0], name, sizeof name, NULL);
  for (const Export *task = EXPORTS; task < EXPORTS + EXPORT_COUNT && !entry.owner->crew; task++) {
    if (strcmp(task->name, name) || strcmp(task->parameters, "ii") || task->result != 'I') continue;
    entry.owner->crew = startCrew(entry.owner->instance, task, numberAt(&entry, 1), numberAt(&entry, 2),
                                  numberAt(&entry, 3), takeSpare(entry.owner));
    return NULL;
  }
  napi_throw_type_error(env, NULL, "no such task can start now");
  return NULL;
}

static napi_value takeResult(napi_env env, napi_callback_info info) {
  Entry entry;
  napi_value buffer = NULL;
  if (!enter(&entry, env, info, 0) || !entry.owner->crew) return NULL;
  Result result = nextResult(entry.owner->crew);
  if (showMemory(&entry) && result.bytes) napi_create_buffer_copy(env, result.size, result.bytes, NULL, &buffer);
  free(result.bytes);
  return buffer;
}

static napi_value warm(napi_env env, napi_callback_info info) {
  Entry entry;
  if (enter(&entry, env, info, 1) && !entry.owner->warmer)
    entry.owner->warmer = startWarming(entry.owner->instance, numberAt(&entry, 0));
  return NULL;
}

static napi_value stop(napi_env env, napi_callback_info info) {
  Entry entry;
  if (enter(&entry, env, info, 0)) stopThreads(entry.owner);
  return NULL;
}

static void define(napi_env env, napi_value exports, const char *name, napi_callback body, const void *data) {
  napi_value function;
  napi_create_function(env, name, NAPI_AUTO_LENGTH, body, (void *)data, &function);
  napi_set_named_property(env, exports, name, function);
}

NAPI_MODULE_INIT() {
#ifdef __x86_64__
  // The translated core is compiled with these instructions, and this file without.
  if (!__builtin_cpu_supports("bmi2")) {
    napi_throw_error(env, NULL, "the processor lacks BMI2");
    return NULL;
  }
#endif
  for (int at = 0; at < EXPORT_COUNT; at++) define(env, exports, EXPORTS[at].name, callCore, &EXPORTS[at]);
  define(env, exports, "reserve", reserve, NULL);
  define(env, exports, "grow", grow, NULL);
  define(env, exports, "startTasks", startTasks, NULL);
  define(env, exports, "takeResult", takeResult, NULL);
  define(env, exports, "warm", warm, NULL);
  define(env, exports, "stopThreads", stop, NULL);
  return exports;
}
