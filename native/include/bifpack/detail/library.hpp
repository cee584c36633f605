// A package's part in one import.
#ifndef BIFPACK_DETAIL_LIBRARY_HPP
#define BIFPACK_DETAIL_LIBRARY_HPP

#include "../package.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace bifpack::detail {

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
  /// The functions on whose type or convention its inputs disagree.
  llvm::StringSet<> disputed = {};

  /// LLVM binds references by name. So until the import ends, a local has a name of its own, the same in all sections.
  std::string travelName(int symbol) const {
    if (!package.index().isLocal(symbol)) return package.index().originalName(symbol).str();
    return (LocalPrefix + llvm::Twine(place) + "." + llvm::Twine(symbol)).str();
  }

  /// None unless the global has a local's travel name.
  static int localSymbolOf(const llvm::GlobalValue &global) {
    llvm::StringRef name = global.getName();
    int symbol;
    return name.consume_front(LocalPrefix) && !name.split('.').second.getAsInteger(10, symbol) ? symbol : None;
  }

  /// The first section that has a global and so the module flags, or else the entry section.
  int firstSection() const {
    const Index &index = package.index();
    const auto isInView = [&](int member) { return member != None && (member & 1) && index.isIn(member >> 1, view); };
    for (int section = 0; section < package.sectionCount(); ++section)
      if (llvm::any_of(index.members(section), isInView)) return section;
    return index.entrySection(view);
  }

  /// For each of the symbols, a section that defines or declares it.
  llvm::DenseMap<int, int> sectionsWith(llvm::ArrayRef<int> symbols) const {
    const Index &index = package.index();
    llvm::DenseMap<int, int> sections, sought;
    for (int symbol : symbols) {
      if (index.isDefined(symbol)) {
        sections[symbol] = index.home(symbol);
        continue;
      }
      sought[symbol] = symbol;
      if (const int twin = index.twin(symbol); twin != None) sought[twin] = symbol;
    }
    for (int section = 0; section < package.sectionCount() && sections.size() < symbols.size(); ++section)
      for (int member : index.members(section))
        if (const auto found = sought.find(member >> 1); member != None && found != sought.end())
          sections.try_emplace(found->second, section);
    return sections;
  }
};

} // namespace bifpack::detail

#endif
