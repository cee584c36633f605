#include "instance.h"

#include <setjmp.h>
#include <sys/mman.h>

#define PAGE_BYTES (1ull << 16)
#define MOST_PAGES (1ull << 16)
/// Enough for a small module. Each growth costs the host a new buffer.
#define FIRST_PAGES 4
#define PAGES_OF_LARGE_CORE 256
/// Any 32-bit address, plus an offset that the build has found to be less than 2 MiB.
#define REACHABLE_BYTES (MOST_PAGES * PAGE_BYTES + (1 << 21))
/// As much as V8 allows WASM.
#define STACK_BYTES (984 << 10)

typedef struct Call {
  sigjmp_buf exit;
  volatile wasm_rt_trap_t trap;
  Host *host;
  uintptr_t stackLimit;
} Call;

static _Thread_local Call *current;

Instance *reserveInstance(void) {
  size_t size = INSTANCE_BYTES + REACHABLE_BYTES;
  void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return NULL;
#ifdef MADV_DONTDUMP
  // A host's core dump would otherwise hold all 4 GiB.
  madvise(start, size, MADV_DONTDUMP);
#endif
  wasm_rt_grow_memory(MEMORY_OF(start), FIRST_PAGES);
  return start;
}

void freeInstance(Instance *instance) { munmap(instance, INSTANCE_BYTES + REACHABLE_BYTES); }

/// They are several times cheaper to fault in, but a link touches a little of each table and would waste them.
static void preferHugePages(wasm_rt_memory_t *memory) {
#ifdef MADV_HUGEPAGE
  madvise(memory->data, REACHABLE_BYTES, MADV_HUGEPAGE);
#endif
}

uint64_t wasm_rt_grow_memory(wasm_rt_memory_t *memory, uint64_t pages) {
  uint64_t before = memory->pages;
  if (pages > MOST_PAGES - before) return (uint64_t)-1;
  memory->pages += pages;
  memory->size = memory->pages * PAGE_BYTES;
  if (before < PAGES_OF_LARGE_CORE && memory->pages >= PAGES_OF_LARGE_CORE) preferHugePages(memory);
  return before;
}

void wasm_rt_trap(wasm_rt_trap_t trap) {
  current->trap = trap;
  siglongjmp(current->exit, 1);
}

void wasm_rt_check_stack(void) {
  if ((uintptr_t)__builtin_frame_address(0) < current->stackLimit) wasm_rt_trap(WASM_RT_TRAP_EXHAUSTION);
}

wasm_rt_trap_t callExport(Instance *instance, const Export *function, Value *values, Host *host) {
  Call call, *outer = current;
  call.trap = 0;
  call.host = host;
  call.stackLimit = outer ? outer->stackLimit : (uintptr_t)__builtin_frame_address(0) - STACK_BYTES;
  current = &call;
  if (sigsetjmp(call.exit, 0) == 0) function->run(instance, values);
  current = outer;
  return call.trap;
}

void callImport(const Import *function, Value *values) {
  Host *host = current->host;
  if (!host || !host->answer(host, function, values)) wasm_rt_trap(WASM_RT_TRAP_HOST);
}

bool faultIn(Instance *instance, int part) {
#ifdef MADV_POPULATE_WRITE
  if (part == 0) preferHugePages(MEMORY_OF(instance));
  return madvise(MEMORY_OF(instance)->data + part * PART_BYTES, PART_BYTES, MADV_POPULATE_WRITE) == 0;
#else
  return false;
#endif
}

int partCountOf(const Instance *instance) { return (MEMORY_OF(instance)->size + PART_BYTES - 1) / PART_BYTES; }

void startSnapshot(Instance *fresh, const Instance *original) {
  wasm_rt_grow_memory(MEMORY_OF(fresh), MEMORY_OF(original)->pages - MEMORY_OF(fresh)->pages);
  memcpy(fresh, original, INSTANCE_BYTES);
}

void copyPart(Instance *snapshot, const Instance *original, int part) {
  static uint8_t zeros[PAGE_BYTES];
  const wasm_rt_memory_t *from = MEMORY_OF(original);
  // The allocator doubles its memory, so up to half of it has never been touched, and must stay so.
  for (uint64_t at = part * PART_BYTES; at < (part + 1) * PART_BYTES && at < from->size; at += PAGE_BYTES)
    if (memcmp(from->data + at, zeros, PAGE_BYTES)) memcpy(MEMORY_OF(snapshot)->data + at, from->data + at, PAGE_BYTES);
}
