// The packages of one import, and which of them provides a name.
#ifndef BIFPACK_DETAIL_LIBRARIES_HPP
#define BIFPACK_DETAIL_LIBRARIES_HPP

#include "../package.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace bifpack::detail {

/// A package's part in one import.
struct Library {
  static constexpr llvm::StringLiteral LocalPrefix = "bifpack.local.";

  const Package &package;
  const View view;
  const int place;
  /// Whether an earlier import has given the program all that comes unasked, and whether this one does.
  bool isLinkedAgain = false, givesUnasked = false;
  /// The names that its turns were asked for, and the origins whose module flags they merged.
  llvm::StringSet<> asked = {};
  llvm::DenseSet<int> origins = llvm::DenseSet<int>();

  /// LLVM binds references by name. So until the import ends, a local has a name of its own, the same in all sections.
  std::string travelName(int symbol) const {
    if (!package.index().isLocal(symbol)) return package.index().originalName(symbol).str();
    return (LocalPrefix + llvm::Twine(place) + "." + llvm::Twine(symbol)).str();
  }

  /// The first section that has a global and so the module flags, or else the entry section.
  int firstSection() const {
    const Index &index = package.index();
    const auto isInView = [&](int member) { return member != None && (member & 1) && index.isIn(member >> 1, view); };
    for (int section = 0; section < package.sectionCount(); ++section)
      if (llvm::any_of(index.members(section), isInView)) return section;
    return index.entrySection(view);
  }

  /// A section that defines or declares the symbol, or None.
  int sectionWith(int symbol) const {
    const Index &index = package.index();
    if (index.isDefined(symbol)) return index.home(symbol);
    const int twin = index.twin(symbol);
    const auto isIt = [&](int member) { return member != None && (member >> 1 == symbol || member >> 1 == twin); };
    for (int section = 0; section < package.sectionCount(); ++section)
      if (llvm::any_of(index.members(section), isIt)) return section;
    return None;
  }
};

class Libraries {
public:
  std::vector<Library> all;

  /// A package that is given twice counts once.
  Libraries(llvm::ArrayRef<Package> packages, View view) {
    llvm::StringSet<> ids;
    for (const Package &package : packages)
      if (ids.insert(package.id()).second) all.push_back({package, view, int(all.size())});
  }

  /// A strong definition beats a weak one, and otherwise the first package wins. Null if none defines the name.
  const Library *providerOf(llvm::StringRef name) const {
    const Library *best = nullptr;
    int bestWeakness = INT32_MAX;
    for (const Library &library : all) {
      const Index &index = library.package.index();
      const int symbol = index.findDefinition(name, library.view);
      if (symbol == None || weaknessOf(index.linkage(symbol)) >= bestWeakness) continue;
      best = &library;
      bestWeakness = weaknessOf(index.linkage(symbol));
    }
    return best;
  }

  /// Gives a local that has a travel name its own again.
  void restoreName(llvm::GlobalValue &global) const {
    llvm::StringRef rest = global.getName();
    unsigned place, symbol;
    if (rest.consume_front(Library::LocalPrefix) && !rest.consumeInteger(10, place) && rest.consume_front(".") &&
        !rest.consumeInteger(10, symbol))
      global.setName(all[place].package.index().originalName(int(symbol)));
  }

private:
  static int weaknessOf(llvm::GlobalValue::LinkageTypes linkage) {
    if (llvm::GlobalValue::isAvailableExternallyLinkage(linkage)) return 2;
    return llvm::GlobalValue::isWeakForLinker(linkage) ? 1 : 0;
  }
};

} // namespace bifpack::detail

#endif
