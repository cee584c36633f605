// Decides what a program may need, and from which sections, from the packages' indexes alone.
// It errs on the side of too much: LLVM's linker has the last word on what is imported.
#ifndef BIFPACK_DETAIL_SELECTION_HPP
#define BIFPACK_DETAIL_SELECTION_HPP

#include "../package.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/Module.h>

#include <map>

namespace bifpack::detail {

/// A package's place in the list, and a symbol or section of that package.
using Key = std::pair<int, int>;

/// One definition to import.
struct Import {
  int package, symbol;
  /// Only there for an alias to point to, since its name means another definition.
  bool isShadow = false;
  int section = None;
};

class Selection {
public:
  const llvm::ArrayRef<Package> packages;
  const View view;
  std::vector<Import> imports;
  /// The sections to read, each with the positions in `imports` of what it gives.
  std::map<Key, std::vector<int>> sections;
  /// By package: whether its roots and module assembly come with this import.
  std::vector<bool> givesRoots;
  /// The names that are required or in `llvm.used`, and so never internalized.
  llvm::StringSet<> kept;
  /// The program's comdats that may have to give way to a package's, or conflict with it.
  llvm::SmallPtrSet<const llvm::Comdat *, 4> contested;

  Selection(const llvm::Module &program, llvm::ArrayRef<Package> packages, View view)
      : packages(packages), view(view), givesRoots(packages.size()), program(program) {}

  const Index &indexOf(int package) const { return packages[package].index(); }

  /// For errors.
  std::string placeOf(Key section) const {
    return (packages[section.first].name() + ": section " + llvm::Twine(section.second)).str();
  }

  /// Null if the program has no definition that a link could bind the name to.
  const llvm::GlobalValue *ownDefinition(llvm::StringRef name) const {
    const llvm::GlobalValue *own = program.getNamedValue(name);
    return own && !own->isDeclaration() && !own->hasLocalLinkage() ? own : nullptr;
  }

  /// Returns the import that the name means, or None if the program's definition stands or nothing defines it.
  int need(llvm::StringRef name) {
    const llvm::GlobalValue *own = ownDefinition(name);
    if (own && !own->hasAvailableExternallyLinkage() && !contested.contains(own->getComdat())) return None;
    const auto [entry, isNew] = importOfName.try_emplace(name, None);
    if (const Key found = isNew ? resolve(name) : Key{None, None}; found.first != None)
      entry->second = add(found.first, found.second);
    return entry->second;
  }

  /// The package and symbol that define a name. A strong definition beats a weak one, and otherwise the first wins.
  Key resolve(llvm::StringRef name) const {
    Key best{None, None};
    int bestWeakness = INT32_MAX;
    for (int package = 0; package < int(packages.size()) && bestWeakness > 0; ++package) {
      const int symbol = indexOf(package).findDefinition(name, view);
      if (symbol == None || weaknessOf(indexOf(package).linkage(symbol)) >= bestWeakness) continue;
      best = {package, symbol};
      bestWeakness = weaknessOf(indexOf(package).linkage(symbol));
    }
    return best;
  }

  void needRoots(int package) {
    const Index &index = indexOf(package);
    for (int root : index.roots()) {
      if (!index.isIn(root, view) || !index.isDefined(root)) continue;
      givesRoots[package] = true;
      follow(package, root);
      if (!index.isLocal(root)) kept.insert(index.originalName(root));
    }
    if (const int entry = index.entrySection(view); index.hasAssembly(entry)) {
      givesRoots[package] = true;
      sections.try_emplace({package, entry});
    }
  }

  /// Follows every reference, and chooses the sections.
  void finish() {
    for (size_t next = 0; next < imports.size(); ++next) expand(imports[next]);
    // Copies come last, since a section that is read anyway often has them.
    for (bool takesCopies : {false, true}) {
      for (size_t at = 0; at < imports.size(); ++at) {
        const Import &import = imports[at];
        const Index &index = indexOf(import.package);
        if (import.section != None || index.isCopied(import.symbol) != takesCopies) continue;
        const Key home{import.package, index.home(import.symbol)};
        const bool isNew = sections[home].empty();
        takeFrom(home, int(at));
        if (isNew) takeCopiesFrom(home);
      }
    }
  }

  /// The import that a reference to this symbol means, or None.
  int meaningOf(int package, int either) const {
    const Index &index = indexOf(package);
    const int symbol = index.inView(either, view);
    if (symbol == None) return None;
    if (index.isLocal(symbol)) return importOf(package, symbol);
    const auto found = importOfName.find(index.originalName(symbol));
    return found == importOfName.end() ? None : found->second;
  }

private:
  const llvm::Module &program;
  llvm::StringMap<int> importOfName;
  llvm::DenseMap<Key, int> importOfSymbol;

  static int weaknessOf(llvm::GlobalValue::LinkageTypes linkage) {
    if (llvm::GlobalValue::isAvailableExternallyLinkage(linkage)) return 2;
    return llvm::GlobalValue::isWeakForLinker(linkage) ? 1 : 0;
  }

  int importOf(int package, int symbol) const {
    const auto found = importOfSymbol.find({package, symbol});
    return found == importOfSymbol.end() ? None : found->second;
  }

  int add(int package, int symbol, bool isShadow = false) {
    const auto [entry, isNew] = importOfSymbol.try_emplace({package, symbol}, int(imports.size()));
    if (isNew) imports.push_back({package, symbol, isShadow});
    return entry->second;
  }

  void follow(int package, int symbol) {
    const Index &index = indexOf(package);
    const llvm::StringRef name = index.originalName(symbol);
    if (index.isLocal(symbol)) {
      if (index.isDefined(symbol)) add(package, symbol);
    } else if (index.isDefined(symbol) || !ownDefinition(name)) {
      // Only a library that has a body of its own replaces the program's `available_externally` one.
      need(name);
    }
  }

  /// Takes a copy of `user`, since `imports` grows meanwhile.
  void expand(Import user) {
    const Index &index = indexOf(user.package);
    bool lacksTarget = index.kind(user.symbol) == Kind::Alias || index.kind(user.symbol) == Kind::IFunc;
    for (int either : index.edges(user.symbol)) {
      const int symbol = index.inView(either, view);
      if (symbol == None) continue;
      follow(user.package, symbol);
      if (!lacksTarget || !index.isDefined(symbol)) continue;
      // This adds nothing if the name led to the same definition.
      add(user.package, symbol, /*isShadow=*/true);
      lacksTarget = false;
    }
  }

  void takeFrom(Key section, int import) {
    imports[import].section = section.second;
    sections[section].push_back(import);
  }

  void takeCopiesFrom(Key section) {
    const Index &index = indexOf(section.first);
    for (int member : index.members(section.second)) {
      if (member == None || (member & 1) == 0 || !index.isCopied(member >> 1)) continue;
      const int import = importOf(section.first, member >> 1);
      if (import != None && imports[import].section == None) takeFrom(section, import);
    }
  }
};

} // namespace bifpack::detail

#endif
