/* runtime PROGRAM.bc PACKAGE OUT.bc OPTIONAL...: imports through the C interface, as an OpenCL runtime would.
 * Prints each declaration that it repairs, and each undefined name with its user. */
#include <bifpack.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <stdio.h>

static const char *name_of(LLVMValueRef value) {
  size_t length;
  return LLVMGetValueName2(value, &length);
}

static void adopt_convention(void *out, LLVMValueRef declaration, LLVMTypeRef type, unsigned convention) {
  fprintf(out, "repaired %s %u\n", name_of(declaration), LLVMCountParamTypes(type));
  for (LLVMUseRef use = LLVMGetFirstUse(declaration); use; use = LLVMGetNextUse(use))
    LLVMSetInstructionCallConv(LLVMGetUser(use), convention);
}

static void print_undefined(void *out, const char *name, LLVMValueRef user, LLVMBool is_imported) {
  fprintf(out, "%s %s %s\n", is_imported ? "library" : "program", name, name_of(user));
}

int main(int argc, char **argv) {
  LLVMMemoryBufferRef file;
  LLVMModuleRef program;
  char *cause;
  if (argc < 4 || LLVMCreateMemoryBufferWithContentsOfFile(argv[1], &file, &cause)) return 2;
  if (LLVMParseBitcodeInContext2(LLVMContextCreate(), file, &program)) return 2;

  BifpackImportOptions options = {0};
  options.flags = BIFPACK_INTERNALIZE;
  options.optional = (const char *const *)argv + 4;
  options.repair = adopt_convention;
  options.undefined = print_undefined;
  options.data = stdout;
  BifpackPackage *package;
  BifpackError *error = bifpack_open_file(argv[2], &package);
  if (!error) error = bifpack_import_with(program, &package, 1, &options);
  bifpack_close(package);
  fputs(bifpack_error_text(error), stderr);
  return error || LLVMWriteBitcodeToFile(program, argv[3]);
}
