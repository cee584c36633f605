/* The C interface of bifpack's loader. Compile bifpack.cpp against the LLVM that owns the modules. */
#ifndef BIFPACK_H
#define BIFPACK_H

#include <llvm-c/Types.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A package never changes, so threads and contexts may share it. */
typedef struct BifpackPackage BifpackPackage;

/* A function that can fail returns an error, or NULL on success. The caller frees it. */
typedef struct BifpackError BifpackError;

enum BifpackImportFlag {
  /* Makes the imports internal, except those that are required or in llvm.used. */
  BIFPACK_INTERNALIZE = 1,
  /* Also gives them the module's attributes, and defines ROCm's constants, as clang does. */
  BIFPACK_AS_BUILTINS = 2
};

/* Maps a file. On an error, *package is NULL. */
BifpackError *bifpack_open_file(const char *path, BifpackPackage **package);

/* The bytes are not copied, and must outlive the package. Errors quote the name, which may be NULL. */
BifpackError *bifpack_open_memory(const void *bytes, size_t size, const char *name, BifpackPackage **package);

/* Gives the module every definition that it reaches in the packages. After an error it must be discarded.
 * `required` names what to import although nothing uses it, and `set` gives constants their values, as NAME=VALUE.
 * Each is NULL, or a list that ends with NULL. Warnings and notes go to the diagnostic handler of the context. */
BifpackError *bifpack_import(LLVMModuleRef module, BifpackPackage *const *packages, size_t package_count,
                             unsigned flags, const char *const *required, const char *const *set);

/* Imported definitions do not need the package any more. Takes NULL too. */
void bifpack_close(BifpackPackage *package);

/* Valid until the error is freed. */
const char *bifpack_error_text(const BifpackError *error);

/* Takes NULL too. */
void bifpack_free_error(BifpackError *error);

#ifdef __cplusplus
}
#endif

#endif
