// An imported variable that is local has no name by which a later import could find it, and a second copy would split
// its state. So `!bifpack.linked` notes each one with its package and symbol, as `bifpack link` does.
#ifndef BIFPACK_DETAIL_STATICS_HPP
#define BIFPACK_DETAIL_STATICS_HPP

#include "lists.hpp"
#include "selection.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/ValueHandle.h>

namespace bifpack::detail {

class Statics {
public:
  explicit Statics(llvm::Module &program) : program(program) {}

  /// Until `hide`, the variables of earlier imports have the names by which the sections refer to them.
  void expose(Libraries &libraries) {
    const llvm::NamedMDNode *notes = program.getNamedMetadata(LinkNoteList);
    if (!notes) return;
    for (const llvm::MDNode *note : notes->operands()) {
      const auto *key =
          note->getNumOperands() == 2 ? llvm::dyn_cast_or_null<llvm::MDString>(note->getOperand(0)) : nullptr;
      if (!key) continue;
      auto *noted = llvm::mdconst::dyn_extract_or_null<llvm::Constant>(note->getOperand(1));
      auto *variable = noted ? llvm::dyn_cast<llvm::GlobalVariable>(noted->stripPointerCasts()) : nullptr;
      if (!variable || variable->isDeclaration()) {
        lost.insert(key->getString());
        continue;
      }
      for (const Library &library : libraries.all)
        if (const int symbol = symbolIn(library, key->getString()); symbol != None)
          expose(*variable, library, symbol, libraries);
    }
  }

  /// The optimizer makes a variable constant if nothing writes it, which the new imports may.
  void allowWrites(const llvm::Module &excerpt) const {
    for (const Exposed &held : exposed) {
      const llvm::GlobalVariable *declared = held.variable ? excerpt.getNamedGlobal(held.variable->getName()) : nullptr;
      if (declared && !declared->isConstant()) llvm::cast<llvm::GlobalVariable>(held.variable)->setConstant(false);
    }
  }

  void hide() {
    for (const Exposed &held : exposed) {
      if (!held.variable) continue;
      held.variable->setName(held.name);
      llvm::cast<llvm::GlobalVariable>(held.variable)->setLinkage(held.linkage);
    }
  }

  void addImport(llvm::GlobalVariable &variable, const Library &library, int symbol) {
    imports.push_back({&variable, &library, symbol});
  }

  /// Comes after internalizing, which makes more of the imports local.
  llvm::Error noteImports() const {
    llvm::LLVMContext &context = program.getContext();
    for (const auto &[variable, library, symbol] : imports) {
      const bool mayBeCopied =
          variable->isConstant() && (variable->hasAtLeastLocalUnnamedAddr() || isOnlyRead(*variable));
      if (mayBeCopied || (!variable->hasLocalLinkage() && lost.empty())) continue;
      const std::string key = keyOf(*library, symbol);
      if (lost.contains(key) && !variable->isConstant() && hasConstructors(*library))
        return failure(library->package.name() + ": " + variable->getName() +
                       " was optimized away after an earlier import, and its constructors would not set up a new "
                       "copy; import everything before optimizing");
      if (!variable->hasLocalLinkage()) continue;
      llvm::Metadata *note[] = {llvm::MDString::get(context, key), llvm::ConstantAsMetadata::get(variable)};
      program.getOrInsertNamedMetadata(LinkNoteList)->addOperand(llvm::MDNode::get(context, note));
    }
    return llvm::Error::success();
  }

private:
  struct Exposed {
    /// The linker erases it if its comdat loses.
    llvm::WeakVH variable;
    std::string name;
    llvm::GlobalValue::LinkageTypes linkage;
  };

  struct Imported {
    llvm::GlobalVariable *variable;
    const Library *library;
    int symbol;
  };

  llvm::Module &program;
  std::vector<Exposed> exposed;
  std::vector<Imported> imports;
  /// The keys of the notes whose variable is gone.
  llvm::StringSet<> lost;

  /// Then nothing has seen its address, so nothing can tell it from a copy.
  static bool isOnlyRead(const llvm::Value &address) {
    llvm::SmallSetVector<const llvm::User *, 8> users(address.user_begin(), address.user_end());
    for (size_t at = 0; at < users.size(); ++at) {
      const llvm::User *user = users[at];
      if (llvm::isa<llvm::LoadInst>(user)) continue;
      if (!llvm::isa<llvm::GEPOperator, llvm::BitCastOperator, llvm::AddrSpaceCastOperator>(user)) return false;
      users.insert(user->user_begin(), user->user_end());
    }
    return true;
  }

  static std::string keyOf(const Library &library, int symbol) {
    const int twin = library.package.index().twin(symbol);
    return library.package.id() + " " + std::to_string(twin == None ? symbol : std::min(symbol, twin));
  }

  /// None unless the key is of one of the library's variables.
  static int symbolIn(const Library &library, llvm::StringRef key) {
    const Index &index = library.package.index();
    int symbol;
    if (!key.consume_front(library.package.id() + " ") || key.getAsInteger(10, symbol) || !index.has(symbol))
      return None;
    symbol = index.inView(symbol, library.view);
    return symbol != None && index.kind(symbol) == Kind::Variable ? symbol : None;
  }

  static bool hasConstructors(const Library &library) {
    const Index &index = library.package.index();
    return llvm::any_of(index.roots(), [&](int root) {
      return index.isIn(root, library.view) && index.originalName(root) == "llvm.global_ctors";
    });
  }

  void expose(llvm::GlobalVariable &variable, const Library &library, int symbol, Libraries &libraries) {
    const std::string name = library.travelName(symbol);
    llvm::GlobalValue *holder = program.getNamedValue(name);
    if (holder == &variable) holder = nullptr;
    const bool wasInternalized = !library.package.index().isLocal(symbol);
    if (wasInternalized ? definitionIn(program, name) || libraries.providerOf(name) != &library : holder != nullptr)
      return;
    exposed.push_back({&variable, variable.getName().str(), variable.getLinkage()});
    if (!holder) {
      variable.setName(name);
    } else if (holder->isDeclaration()) {
      variable.takeName(holder);
      holder->replaceAllUsesWith(llvm::ConstantExpr::getPointerBitCastOrAddrSpaceCast(&variable, holder->getType()));
      holder->eraseFromParent();
    } else {
      // Another local has the name, and gets a suffix.
      variable.takeName(holder);
      holder->setName(name);
    }
    if (wasInternalized) variable.setLinkage(llvm::GlobalValue::ExternalLinkage);
  }
};

} // namespace bifpack::detail

#endif
