// Compiles its arguments, a program in reverse Polish notation, to LLVM IR. Every word that is not a number is a
// builtin.
#include "builtins_package.h"

#include <bifpack/loader.hpp>
#include <llvm/IR/IRBuilder.h>

static llvm::ExitOnError check("rpn: ");

static void fail(const llvm::Twine &message) {
  check(llvm::createStringError(llvm::inconvertibleErrorCode(), message));
}

int main(int argc, char **argv) {
  const llvm::StringRef bytes(builtins_package, builtins_package_size);
  const bifpack::Package builtins = check(bifpack::Package::open({bytes, "builtins"}, bifpack::Checksums::Skip));
  llvm::LLVMContext context;
  llvm::Module program("rpn", context);

  // The builtins come first, since their types say how many operands each takes.
  const std::vector<llvm::StringRef> words(argv + 1, argv + argc);
  bifpack::ImportOptions options;
  uint64_t number;
  for (llvm::StringRef word : words)
    if (!llvm::to_integer(word, number)) options.required.push_back(word.str());
  check(bifpack::importBuiltins(program, builtins, options));

  llvm::IRBuilder<> builder(context);
  auto *entry = llvm::cast<llvm::Function>(program.getOrInsertFunction("main", builder.getInt32Ty()).getCallee());
  builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", entry));
  std::vector<llvm::Value *> stack;
  for (llvm::StringRef word : words) {
    if (llvm::to_integer(word, number)) {
      stack.push_back(builder.getInt64(number));
      continue;
    }
    llvm::Function *builtin = program.getFunction(word);
    if (stack.size() < builtin->arg_size()) fail(word + " lacks an operand");
    const std::vector<llvm::Value *> operands(stack.end() - builtin->arg_size(), stack.end());
    stack.resize(stack.size() - operands.size());
    llvm::Value *result = builder.CreateCall(builtin, operands);
    if (!result->getType()->isVoidTy()) stack.push_back(result);
  }
  builder.CreateRet(builder.getInt32(0));
  program.print(llvm::outs(), nullptr);
}
