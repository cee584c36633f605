// Decides what a program may need of one package, and from which sections, from the indexes alone.
// It errs on the side of too much: LLVM's linker has the last word on what is imported.
#ifndef BIFPACK_DETAIL_SELECTION_HPP
#define BIFPACK_DETAIL_SELECTION_HPP

#include "libraries.hpp"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Module.h>

#include <map>

namespace bifpack::detail {

/// Null if the program has no definition that a link could bind the name to.
inline const llvm::GlobalValue *definitionIn(const llvm::Module &program, llvm::StringRef name) {
  const llvm::GlobalValue *own = program.getNamedValue(name);
  return own && !own->isDeclaration() && !own->hasLocalLinkage() ? own : nullptr;
}

struct Import {
  enum Role {
    Definition,
    /// Only there for an alias to point to, since its name means another definition.
    AliasCopy,
    /// A local that the program has from an earlier turn or import.
    Present,
  };

  int symbol;
  Role role;
  int section = None;
};

class Selection {
public:
  Library &library;
  const Index &index;
  std::vector<Import> imports;
  /// The sections to read, each with the positions in `imports` of what it gives.
  std::map<int, std::vector<int>> sections;
  /// The appending globals and the members of `llvm.used`, if this turn brings them and the module assembly.
  std::vector<int> roots;
  bool takesUnasked = false;
  /// The program's comdats that may have to give way to the package's, or conflict with it.
  llvm::SmallPtrSet<const llvm::Comdat *, 4> contested;

  Selection(const llvm::Module &program, Libraries &libraries, Library &library)
      : library(library), index(library.package.index()), program(program), libraries(libraries) {}

  void need(int symbol, Import::Role role = Import::Definition) {
    if (!importOfSymbol.try_emplace(symbol, int(imports.size())).second) return;
    if (const int twin = index.twin(symbol); twin != None) importOfSymbol.try_emplace(twin, int(imports.size()));
    imports.push_back({symbol, role});
  }

  void needRoots() {
    for (int root : index.roots()) {
      if (!index.isIn(root, library.view) || !index.isDefined(root)) continue;
      roots.push_back(root);
      // Its `llvm.used` comes even if the program's definition stands.
      sections.try_emplace(index.home(root));
      follow(root);
    }
    if (const int entry = index.entrySection(library.view); index.hasAssembly(entry)) sections.try_emplace(entry);
    takesUnasked = true;
    library.givesUnasked = !roots.empty();
  }

  /// Follows every reference, and chooses the sections.
  void finish() {
    for (size_t next = 0; next < imports.size(); ++next)
      if (imports[next].role != Import::Present) expand(imports[next].symbol);
    // Copies come last, since a section that is read anyway often has them.
    for (bool takesCopies : {false, true}) {
      for (size_t at = 0; at < imports.size(); ++at) {
        const Import &import = imports[at];
        if (!lacksSection(import) || index.isCopied(import.symbol) != takesCopies) continue;
        const int home = index.home(import.symbol);
        const bool isNew = sections[home].empty();
        takeFrom(home, int(at));
        if (isNew) takeCopiesFrom(home);
      }
    }
  }

  llvm::ArrayRef<int> importsFrom(int section) const {
    const auto found = sections.find(section);
    return found == sections.end() ? llvm::ArrayRef<int>() : llvm::ArrayRef<int>(found->second);
  }

  /// The position in `imports` of the symbol or its twin, or None.
  int importOf(int either) const {
    const auto found = importOfSymbol.find(either);
    return found == importOfSymbol.end() ? None : found->second;
  }

private:
  const llvm::Module &program;
  Libraries &libraries;
  llvm::DenseMap<int, int> importOfSymbol;
  /// By target, for the sections that were searched.
  std::multimap<int, int> linkOnceAliases;
  llvm::DenseSet<int> searched;

  void follow(int symbol) {
    if (!index.isDefined(symbol)) return;
    if (index.isLocal(symbol))
      return need(symbol, program.getNamedValue(library.travelName(symbol)) ? Import::Present : Import::Definition);
    const llvm::StringRef name = index.originalName(symbol);
    const llvm::GlobalValue *own = definitionIn(program, name);
    const bool mayGiveWay = !own || own->hasAvailableExternallyLinkage() || contested.contains(own->getComdat());
    if (mayGiveWay && libraries.providerOf(name) == &library) need(symbol);
  }

  void expand(int user) {
    bool lacksTarget = index.kind(user) == Kind::Alias || index.kind(user) == Kind::IFunc;
    for (int either : index.edges(user)) {
      const int symbol = index.inView(either, library.view);
      if (symbol == None) continue;
      follow(symbol);
      if (!lacksTarget || !index.isDefined(symbol)) continue;
      // This adds nothing if the name led to the same definition.
      need(symbol, Import::AliasCopy);
      lacksTarget = false;
    }
    if (index.mayBeAliased(user)) followLinkOnceAliasesOf(user);
  }

  /// If the target is in a comdat, these are its members too. An alias shares a section with its target.
  void followLinkOnceAliasesOf(int target) {
    if (searched.insert(index.home(target)).second) findLinkOnceAliasesIn(index.home(target));
    for (const auto &entry : llvm::make_range(linkOnceAliases.equal_range(target))) follow(entry.second);
  }

  void findLinkOnceAliasesIn(int section) {
    for (int member : index.members(section)) {
      const int alias = member >> 1;
      if (member == None || (member & 1) == 0 || index.kind(alias) != Kind::Alias) continue;
      if (llvm::GlobalValue::isLinkOnceLinkage(index.linkage(alias)) && index.isIn(alias, library.view))
        for (int target : index.edges(alias)) linkOnceAliases.emplace(target, alias);
    }
  }

  static bool lacksSection(const Import &import) { return import.section == None && import.role != Import::Present; }

  void takeFrom(int section, int import) {
    imports[import].section = section;
    sections[section].push_back(import);
  }

  void takeCopiesFrom(int section) {
    for (int member : index.members(section)) {
      if (member == None || (member & 1) == 0) continue;
      const int import = importOf(member >> 1);
      if (import != None && lacksSection(imports[import]) && index.isCopied(member >> 1)) takeFrom(section, import);
    }
  }
};

} // namespace bifpack::detail

#endif
