// A section opened lazily, and its globals by symbol.
#ifndef BIFPACK_DETAIL_SECTION_HPP
#define BIFPACK_DETAIL_SECTION_HPP

#include "../package.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>

namespace bifpack::detail {

inline Kind kindOf(const llvm::GlobalValue &global) {
  if (llvm::isa<llvm::Function>(global)) return Kind::Function;
  if (llvm::isa<llvm::GlobalVariable>(global)) return Kind::Variable;
  return llvm::isa<llvm::GlobalAlias>(global) ? Kind::Alias : Kind::IFunc;
}

/// For errors.
inline std::string placeOf(const Package &package, int section) {
  return (package.name() + ": section " + llvm::Twine(section)).str();
}

class Section {
public:
  std::unique_ptr<llvm::Module> module;
  llvm::StringRef bitcode;

  static llvm::Expected<Section> open(const Package &package, int id, llvm::LLVMContext &context) {
    llvm::Expected<llvm::MemoryBufferRef> bytes = package.section(id);
    if (!bytes) return bytes.takeError();
    Section section(package.index());
    if (llvm::Error error = llvm::getLazyBitcodeModule(*bytes, context).moveInto(section.module))
      return failureIn(placeOf(package, id), std::move(error));
    section.bitcode = bytes->getBuffer();
    section.findUnnamed(id);
    return section;
  }

  /// Null if the section lacks the symbol. Works only until the global is renamed.
  llvm::GlobalValue *find(int symbol) const {
    const llvm::StringRef name = index.packagedName(symbol);
    return name.empty() ? unnamed.lookup(symbol) : module->getNamedValue(name);
  }

private:
  const Index &index;
  llvm::DenseMap<int, llvm::GlobalValue *> unnamed;

  explicit Section(const Index &index) : index(index) {}

  /// LLVM keeps one list for each kind of global, each in the order of the file.
  void findUnnamed(int id) {
    if (llvm::all_of(module->global_values(), [](const llvm::GlobalValue &global) { return global.hasName(); })) return;
    std::array<llvm::SmallVector<int, 4>, 4> symbolsOfKind;
    for (int member : llvm::reverse(index.members(id))) {
      if (member == None || (member & 1) == 0 || !index.packagedName(member >> 1).empty()) continue;
      symbolsOfKind[int(index.kind(member >> 1))].push_back(member >> 1);
    }
    for (llvm::GlobalValue &global : module->global_values()) {
      auto &symbols = symbolsOfKind[int(kindOf(global))];
      if (!global.hasName() && !global.isDeclaration() && !symbols.empty()) unnamed[symbols.pop_back_val()] = &global;
    }
  }
};

} // namespace bifpack::detail

#endif
