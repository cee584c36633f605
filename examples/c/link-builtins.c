/* link-builtins KERNEL.bc PACKAGE.bifbc: prints the kernel with the builtins that it needs. */
#include <bifpack.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <stdio.h>

static int fail(const char *text) {
  fprintf(stderr, "link-builtins: %s\n", text);
  return 1;
}

int main(int argc, char **argv) {
  LLVMMemoryBufferRef file;
  LLVMModuleRef kernel;
  char *text;
  if (argc != 3) return fail("give a kernel and a package");
  if (LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &file, &text)) return fail(text);
  if (LLVMParseBitcodeInContext2(LLVMContextCreate(), file, &kernel)) return fail("the kernel is not bitcode");

  BifpackPackage *package;
  BifpackError *error = bifpack_open_file(argv[2], &package);
  if (!error) error = bifpack_import(kernel, &package, 1, BIFPACK_AS_BUILTINS, NULL, NULL);
  bifpack_close(package);
  int status = error ? fail(bifpack_error_text(error)) : 0;
  bifpack_free_error(error);

  if (status == 0) fputs(LLVMPrintModuleToString(kernel), stdout);
  return status;
}
