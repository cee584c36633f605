// An import as IGC's loader does it, which is what `compare` scores. bifpack's own loader does less: it reads the entry
// section only for its roots, and moves no variable that nothing uses.
#ifndef BIFPACK_ADDON_CONTRACT_HPP
#define BIFPACK_ADDON_CONTRACT_HPP

#include <bifpack/detail/error.hpp>

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>

namespace bifpack::addon {

class ContractImport {
public:
  ContractImport() { context.setDiagnosticHandler(std::make_unique<ErrorRecorder>(linkError)); }

  llvm::Error run(llvm::ArrayRef<llvm::MemoryBufferRef> sections, llvm::ArrayRef<std::string> builtins) {
    for (llvm::MemoryBufferRef bytes : sections)
      if (llvm::Error error = llvm::getLazyBitcodeModule(bytes, context).moveInto(opened.emplace_back())) return error;
    for (const std::string &name : builtins) want(definitionOf(name));
    if (llvm::Error error = readWanted()) return error;

    program = std::make_unique<llvm::Module>("program", context);
    program->setTargetTriple(opened.front()->getTargetTriple());
    program->setDataLayout(opened.front()->getDataLayout());
    llvm::Linker linker(*program);
    for (std::unique_ptr<llvm::Module> &section : opened) {
      if (llvm::Error error = eraseUnused(*section)) return error;
      if (llvm::Error error = section->materializeAll()) return error;
      section->setTargetTriple(program->getTargetTriple());
      section->setDataLayout(program->getDataLayout());
      if (linker.linkInModule(std::move(section), llvm::Linker::OverrideFromSrc)) return detail::failure(linkError);
    }
    return llvm::Error::success();
  }

private:
  /// LLVM's default handler prints warnings, and ends the process on an error.
  struct ErrorRecorder : llvm::DiagnosticHandler {
    std::string &message;
    explicit ErrorRecorder(std::string &message) : message(message) {}

    bool handleDiagnostics(const llvm::DiagnosticInfo &diagnostic) override {
      llvm::raw_string_ostream stream(message);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      if (diagnostic.getSeverity() == llvm::DS_Error) diagnostic.print(printer);
      return true;
    }
  };

  std::string linkError;
  llvm::LLVMContext context;
  std::vector<std::unique_ptr<llvm::Module>> opened;
  std::unique_ptr<llvm::Module> program;
  std::vector<llvm::Function *> wanted;

  llvm::GlobalValue *definitionOf(llvm::StringRef name) const {
    for (const std::unique_ptr<llvm::Module> &section : opened) {
      llvm::GlobalValue *candidate = section->getNamedValue(name);
      if (candidate && !candidate->isDeclaration()) return candidate;
    }
    return nullptr;
  }

  void want(llvm::GlobalValue *global) {
    auto *function = global ? llvm::dyn_cast_or_null<llvm::Function>(global->getAliaseeObject()) : nullptr;
    if (function && function->isMaterializable()) wanted.push_back(function);
  }

  void wantCalleesIn(llvm::BasicBlock &block) {
    for (llvm::Instruction &instruction : block) {
      for (llvm::Value *operand : instruction.operand_values()) {
        auto *target = llvm::dyn_cast<llvm::GlobalValue>(operand->stripPointerCasts());
        if (target && !llvm::isa<llvm::GlobalVariable>(target))
          want(target->isDeclaration() ? definitionOf(target->getName()) : target);
      }
    }
  }

  llvm::Error readWanted() {
    while (!wanted.empty()) {
      llvm::Function *next = wanted.back();
      wanted.pop_back();
      if (!next->isMaterializable()) continue;
      if (llvm::Error error = next->materialize()) return error;
      for (llvm::BasicBlock &block : *next) wantCalleesIn(block);
    }
    return llvm::Error::success();
  }

  /// A function that a table or an alias holds is read first: reading it after its callees are erased would crash.
  static llvm::Error eraseUnused(llvm::Module &section) {
    std::vector<llvm::Function *> unused;
    for (bool hasRead = true; std::exchange(hasRead, false);) {
      unused.clear();
      for (llvm::Function &function : section) {
        if (function.materialized_use_empty()) {
          if (function.empty() && !function.isIntrinsic()) unused.push_back(&function);
        } else if (function.isMaterializable()) {
          if (llvm::Error error = function.materialize()) return error;
          hasRead = true;
        }
      }
    }
    for (llvm::Function *function : unused) function->eraseFromParent();
    return llvm::Error::success();
  }
};

} // namespace bifpack::addon

#endif
