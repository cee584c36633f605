// Checks each call against the definition that a link binds it to. LLVM binds any two globals of one name in silence.
#ifndef BIFPACK_DETAIL_CALLS_HPP
#define BIFPACK_DETAIL_CALLS_HPP

#include "../options.hpp"
#include "library.hpp"
#include "signature.hpp"

#include <llvm/IR/InstIterator.h>

namespace bifpack::detail {

class Calls {
public:
  /// Gives a definition's library, or null if the program had it before the import.
  using GiverOf = llvm::function_ref<const Library *(const llvm::GlobalValue &)>;

  Calls(llvm::Module &program, const ImportOptions &options) : program(program), options(options) {}

  /// Comes just before the library is linked in, while the program still has its declarations.
  void prepare(const llvm::Module &library) {
    for (const llvm::GlobalValue &global : library.global_values()) {
      if (global.hasLocalLinkage()) continue;
      if (options.repair && !global.isDeclaration()) offerRepair(global);
      remember(llvm::dyn_cast<llvm::Function>(&global));
      remember(program.getFunction(global.getName()));
    }
  }

  /// A mismatch between inputs of one package is only a warning, since the program cannot mend it. Each callee draws
  /// one at most.
  llvm::Error check(GiverOf giverOf, std::vector<std::string> &warnings) const {
    llvm::DenseSet<const llvm::GlobalValue *> reported;
    for (const llvm::Function &caller : program) {
      const Library *from = giverOf(caller);
      for (const llvm::Instruction &instruction : llvm::instructions(caller)) {
        const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction);
        const auto *callee =
            call ? llvm::dyn_cast<llvm::GlobalValue>(call->getCalledOperand()->stripPointerCasts()) : nullptr;
        if (!callee || callee->isDeclaration()) continue;
        const Library *to = giverOf(*callee);
        if (!from && !to) continue;
        const auto describe = [&](const Difference &difference) {
          return ((caller.hasName() ? caller.getName() : "an unnamed function") + " calls " + callee->getName() + " " +
                  difference.ofCall + ", but " + (to ? to->package.name() : program.getName()) + " defines it " +
                  difference.ofDefinition)
              .str();
        };
        if (lacksLocation(*call))
          return failure(describe({"without a !dbg location", "with debug information, so the call must have one"}));
        // A call inside one input is that input's own affair, and ROCm has one with too few arguments.
        if (from == to && !to->disputed.contains(callee->getName())) continue;
        const Signature signature(*callee);
        const std::optional<Difference> difference =
            signature.differenceOf(*call, from == to && signature.function ? signature.function->getAttributes()
                                                                           : declared.lookup(callee->getName()));
        if (!difference) continue;
        if (!options.allowMismatch && from != to) return failure(describe(*difference));
        if (reported.insert(callee).second) warnings.push_back(describe(*difference));
      }
    }
    return llvm::Error::success();
  }

private:
  llvm::Module &program;
  const ImportOptions &options;
  /// The attributes of the declarations that the link may replace. A call has those too.
  llvm::StringMap<llvm::AttributeList> declared;

  void remember(const llvm::Function *function) {
    if (function && function->isDeclaration()) declared[function->getName()] = function->getAttributes();
  }

  void offerRepair(const llvm::GlobalValue &definition) const {
    llvm::Function *declaration = program.getFunction(definition.getName());
    const Signature signature(definition);
    if (!declaration || !declaration->isDeclaration() || !signature.type) return;
    if (!hasMismatch(*declaration, *declaration, signature)) return;
    options.repair(*declaration, signature.type,
                   (signature.function ? signature.function : declaration)->getCallingConv());
  }

  /// `callee` is the declaration, or a cast of it.
  static bool hasMismatch(const llvm::Value &callee, const llvm::Function &declaration, const Signature &signature) {
    return llvm::any_of(callee.uses(), [&](const llvm::Use &use) {
      if (const auto *call = llvm::dyn_cast<llvm::CallBase>(use.getUser()))
        return call->isCallee(&use) && signature.differenceOf(*call, declaration.getAttributes());
      return use.getUser()->stripPointerCasts() == &declaration && hasMismatch(*use.getUser(), declaration, signature);
    });
  }

  /// LLVM's verifier rejects such a call, and its reader then drops all debug information.
  static bool lacksLocation(const llvm::CallBase &call) {
    const llvm::Function *callee = call.getCalledFunction();
    return !call.getDebugLoc() && call.getFunction()->getSubprogram() && callee && callee->getSubprogram() &&
           (LLVM_VERSION_MAJOR < 16 || !callee->isInterposable());
  }
};

} // namespace bifpack::detail

#endif
