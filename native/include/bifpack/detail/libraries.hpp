// The packages of one import, and which of them provides a name.
#ifndef BIFPACK_DETAIL_LIBRARIES_HPP
#define BIFPACK_DETAIL_LIBRARIES_HPP

#include "library.hpp"
#include "peeks.hpp"

#include <llvm/IR/Constants.h>

namespace bifpack::detail {

inline uint64_t sizeOf(const llvm::GlobalVariable &variable) {
  return variable.getParent()->getDataLayout().getTypeAllocSize(variable.getValueType()).getKnownMinValue();
}

class Libraries {
public:
  struct Definition {
    const Library *library;
    int symbol;

    llvm::GlobalValue::LinkageTypes linkage() const { return library->package.index().linkage(symbol); }
  };

  std::vector<Library> all;
  Peeks peeks;
  /// The `_odr` constants that nothing provides, each with two packages that disagree on its value.
  std::map<std::string, std::pair<const Package *, const Package *>> rivals;

  /// A package that is given twice counts once.
  Libraries(llvm::ArrayRef<Package> packages, View view) {
    llvm::StringSet<> ids;
    for (const Package &package : packages)
      if (ids.insert(package.id()).second) all.push_back({package, view, int(all.size())});
  }

  llvm::SmallVector<Definition, 2> definitionsOf(llvm::StringRef name) const {
    llvm::SmallVector<Definition, 2> definitions;
    for (const Library &library : all)
      if (const int symbol = library.package.index().findDefinition(name, library.view); symbol != None)
        definitions.push_back({&library, symbol});
    return definitions;
  }

  /// The strongest definition wins, then the largest `common` one, then the first. A constant with rivals has no
  /// winner.
  std::optional<Definition> winnerOf(llvm::StringRef name) {
    const llvm::SmallVector<Definition, 2> definitions = definitionsOf(name);
    if (definitions.empty()) return std::nullopt;
    Definition winner = definitions.front();
    for (const Definition &other : llvm::drop_begin(definitions))
      if (beats(other, winner)) winner = other;
    for (const Definition &other : definitions) {
      if (other.library == winner.library || !areRivals(winner, other)) continue;
      rivals.try_emplace(name.str(), &winner.library->package, &other.library->package);
      return std::nullopt;
    }
    return winner;
  }

  /// Null if the name has no winner.
  const Library *providerOf(llvm::StringRef name) {
    const std::optional<Definition> winner = winnerOf(name);
    return winner ? winner->library : nullptr;
  }

  /// Null if it is no variable.
  const llvm::GlobalVariable *variableOf(const Definition &definition) {
    const Package &package = definition.library->package;
    if (package.index().kind(definition.symbol) != Kind::Variable) return nullptr;
    return llvm::dyn_cast_or_null<llvm::GlobalVariable>(
        peeks.find(package, package.index().home(definition.symbol), definition.symbol));
  }

  static int weaknessOf(llvm::GlobalValue::LinkageTypes linkage) {
    if (llvm::GlobalValue::isAvailableExternallyLinkage(linkage)) return 3;
    if (llvm::GlobalValue::isCommonLinkage(linkage)) return 1;
    return llvm::GlobalValue::isWeakForLinker(linkage) ? 2 : 0;
  }

private:
  bool beats(const Definition &later, const Definition &earlier) {
    if (later.linkage() != llvm::GlobalValue::CommonLinkage || earlier.linkage() != later.linkage())
      return weaknessOf(later.linkage()) < weaknessOf(earlier.linkage());
    const llvm::GlobalVariable *a = variableOf(later), *b = variableOf(earlier);
    return a && b && sizeOf(*a) > sizeOf(*b);
  }

  bool areRivals(const Definition &a, const Definition &b) {
    const auto valueOf = [&](const Definition &definition) -> const llvm::Constant * {
      const llvm::GlobalVariable *variable = variableOf(definition);
      const bool hasValue = variable && variable->isConstant() && variable->hasInitializer();
      return hasValue && isPlainData(*variable->getInitializer()) ? variable->getInitializer() : nullptr;
    };
    if (!isOdr(a.linkage()) || !isOdr(b.linkage())) return false;
    const llvm::Constant *first = valueOf(a), *second = valueOf(b);
    return first && second && !haveSameNumbers(*first, *second);
  }

  static bool isOdr(llvm::GlobalValue::LinkageTypes linkage) {
    return llvm::GlobalValue::isLinkOnceODRLinkage(linkage) || llvm::GlobalValue::isWeakODRLinkage(linkage);
  }

  static bool isPlainData(const llvm::Value &value) {
    const auto *aggregate = llvm::dyn_cast<llvm::ConstantAggregate>(&value);
    if (!aggregate) return llvm::isa<llvm::ConstantData>(value);
    return llvm::all_of(aggregate->operands(), [](const llvm::Use &element) { return isPlainData(*element); });
  }

  /// Each section has struct types of its own, so equal values need not be one object.
  static bool haveSameNumbers(const llvm::Constant &a, const llvm::Constant &b) {
    const auto isBlank = [](const llvm::Constant &value) {
      return value.isNullValue() || llvm::isa<llvm::UndefValue>(value);
    };
    if (&a == &b || (isBlank(a) && isBlank(b))) return true;
    if (llvm::isa<llvm::ConstantInt>(a) && llvm::isa<llvm::ConstantInt>(b))
      return llvm::APInt::isSameValue(a.getUniqueInteger(), b.getUniqueInteger());
    const auto haveSame = [](const llvm::Use &x, const llvm::Use &y) {
      return haveSameNumbers(*llvm::cast<llvm::Constant>(x), *llvm::cast<llvm::Constant>(y));
    };
    return a.getNumOperands() > 0 && std::equal(a.op_begin(), a.op_end(), b.op_begin(), b.op_end(), haveSame);
  }
};

} // namespace bifpack::detail

#endif
