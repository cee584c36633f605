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
  /* Runs LLVM's internalizer on the imports, except those that were asked for by name. */
  BIFPACK_INTERNALIZE = 1,
  /* Also gives them the module's attributes, and defines ROCm's constants, as clang does. */
  BIFPACK_AS_BUILTINS = 2,
  /* Makes a call that does not fit its callee a warning instead of an error. */
  BIFPACK_ALLOW_MISMATCH = 4
};

/* Start from all zeros. Each list is NULL, or ends with NULL. */
typedef struct BifpackImportOptions {
  unsigned flags;
  /* Names to import although nothing uses them. One that nothing defines is an error. */
  const char *const *required;
  /* The same, but a name that nothing defines is skipped. */
  const char *const *optional;
  /* Values for the library's constants, each as NAME=VALUE. */
  const char *const *set;
  /* Gets each declaration whose calls do not fit the library's definition, before the two are linked. It may rewrite
   * those calls, and rename, replace or erase the declaration. */
  void (*repair)(void *data, LLVMValueRef declaration, LLVMTypeRef library_type, unsigned library_convention);
  /* After a successful import, gets each name that nothing defines, once for each definition that refers to it, and
   * whether that was imported. The user is NULL if only metadata refers to the name. It must not erase globals. */
  void (*undefined)(void *data, const char *name, LLVMValueRef user, LLVMBool is_imported);
  /* The callbacks' first argument. */
  void *data;
} BifpackImportOptions;

/* Maps a file. On an error, *package is NULL. */
BifpackError *bifpack_open_file(const char *path, BifpackPackage **package);

/* The bytes are not copied, and must outlive the package. Errors quote the name, which may be NULL. */
BifpackError *bifpack_open_memory(const void *bytes, size_t size, const char *name, BifpackPackage **package);

/* Gives the module every definition that it reaches in the packages. After an error it must be discarded.
 * The options may be NULL. Warnings and notes go to the diagnostic handler of the context. */
BifpackError *bifpack_import_with(LLVMModuleRef module, BifpackPackage *const *packages, size_t package_count,
                                  const BifpackImportOptions *options);

/* The same, with only these three options. */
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
