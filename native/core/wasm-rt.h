// The runtime that wasm2c's output expects, cut down to what the core uses. instance.c implements it.
#ifndef BIFPACK_WASM_RT_H
#define BIFPACK_WASM_RT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__ || UINTPTR_MAX != UINT64_MAX
#error "the native core needs a little-endian host with 64-bit addresses"
#endif

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define wasm_rt_memcpy __builtin_memcpy
#define wasm_rt_is_initialized() true

// Every address that the core can form is mapped, so loads and stores need no check.
#define WASM_RT_MEMCHECK_GUARD_PAGES 1

typedef enum {
  WASM_RT_TRAP_OOB = 1,
  WASM_RT_TRAP_INT_OVERFLOW,
  WASM_RT_TRAP_DIV_BY_ZERO,
  WASM_RT_TRAP_INVALID_CONVERSION,
  WASM_RT_TRAP_UNREACHABLE,
  WASM_RT_TRAP_CALL_INDIRECT,
  WASM_RT_TRAP_EXHAUSTION,
  /// The host has thrown, or is out of this thread's reach.
  WASM_RT_TRAP_HOST,
} wasm_rt_trap_t;

typedef enum { WASM_RT_I32, WASM_RT_I64, WASM_RT_F32, WASM_RT_F64 } wasm_rt_type_t;

typedef struct {
  uint64_t pages;
  uint64_t size;
  uint8_t data[];
} wasm_rt_memory_t;

// An instance lies at a fixed distance before its memory. So one register reaches both, and no store can seem to move
// the memory.
#define INSTANCE_BYTES (1 << 16)
#define MEMORY_OF(instance) ((wasm_rt_memory_t *)((char *)(instance) + INSTANCE_BYTES - sizeof(wasm_rt_memory_t)))

typedef const char *wasm_rt_func_type_t;
typedef void (*wasm_rt_function_ptr_t)(void);
typedef struct {
  wasm_rt_function_ptr_t fn;
} wasm_rt_tailcallee_t;

typedef struct {
  wasm_rt_func_type_t func_type;
  wasm_rt_function_ptr_t func;
  wasm_rt_tailcallee_t func_tailcallee;
  void *module_instance;
} wasm_rt_funcref_t;

// It is part of the instance, so that a copy of the instance's bytes is whole.
#define TABLE_ENTRIES 256
typedef struct {
  uint32_t size;
  wasm_rt_funcref_t data[TABLE_ENTRIES];
} wasm_rt_funcref_table_t;

typedef void *wasm_rt_externref_t;
typedef struct {
  uint32_t size;
  wasm_rt_externref_t *data;
} wasm_rt_externref_table_t;

#define wasm_rt_funcref_null_value ((wasm_rt_funcref_t){0})
#define wasm_rt_externref_null_value NULL
#define wasm_rt_free_funcref_table(table)
#define wasm_rt_allocate_funcref_table(table, entries, most)                                                           \
  _Static_assert((entries) <= TABLE_ENTRIES, "raise TABLE_ENTRIES");                                                   \
  (table)->size = (entries)

__attribute__((noreturn, cold)) void wasm_rt_trap(wasm_rt_trap_t trap);
/// Returns the pages that there were, or -1.
uint64_t wasm_rt_grow_memory(wasm_rt_memory_t *memory, uint64_t pages);
/// Only the functions that can reach themselves call it.
void wasm_rt_check_stack(void);

#endif
