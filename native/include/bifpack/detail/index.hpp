// The tables of a package's index, read in place. docs/formats.md describes their bytes.
#ifndef BIFPACK_DETAIL_INDEX_HPP
#define BIFPACK_DETAIL_INDEX_HPP

#include "error.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/IR/GlobalValue.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace bifpack::detail {

constexpr int None = -1;

enum class View { Narrow = 1, Wide = 2 };
enum class Kind { Function, Variable, Alias, IFunc };

/// These numbers need no alignment, so a package may lie at any address.
using Numbers = llvm::ArrayRef<llvm::support::little32_t>;

class Index {
public:
  llvm::StringRef id, facts;

  /// Checks every number against what it points into, so that no accessor need do so.
  static llvm::Expected<Index> read(llvm::StringRef bytes, int sectionCount) {
    std::array<llvm::StringRef, LeadingParts + TableCount> parts;
    uint64_t offset = 4 * (parts.size() + 1);
    if (bytes.size() < offset || llvm::support::endian::read32le(bytes.data()) != parts.size())
      return failure("the package's index has a damaged directory");
    for (size_t part = 0; part < parts.size(); ++part) {
      const uint64_t size = llvm::support::endian::read32le(bytes.data() + 4 * (part + 1));
      if (offset + size > bytes.size()) return failure("the package's index has a damaged directory");
      parts[part] = bytes.substr(offset, size);
      offset += llvm::alignTo(size, 4);
    }
    Index index;
    index.id = parts[0];
    index.facts = parts[1];
    index.checksums = numbersIn(parts[2]);
    index.text = parts[3];
    for (size_t table = 0; table < TableCount; ++table) index.tables[table] = numbersIn(parts[LeadingParts + table]);
    if (!index.isSound(sectionCount)) return failure("the package's index holds a number that is out of range");
    return index;
  }

  uint32_t checksum(int section) const { return uint32_t(int32_t(checksums[section])); }
  int entrySection(View view) const { return tables[EntrySections][view == View::Wide]; }
  bool hasAssembly(int section) const { return tables[SectionFlags][section] & 4; }
  /// Sections of one origin have the same module flags.
  int origin(int section) const { return tables[SectionFlags][section] >> 3; }
  /// For each global of the section: twice its symbol, plus one if it is defined there; or None.
  Numbers members(int section) const { return row(MemberOffsets, section); }
  /// What a link imports unasked: appending globals, and the members of `llvm.used`.
  Numbers roots() const { return tables[Roots]; }

  bool isIn(int symbol, View view) const { return flags(symbol) & int(view); }
  bool isDefined(int symbol) const { return flags(symbol) & 4; }
  bool isLocal(int symbol) const { return flags(symbol) & 8; }
  bool isCopied(int symbol) const { return flags(symbol) & 16; }
  Kind kind(int symbol) const { return Kind(flags(symbol) >> 8 & 3); }
  int home(int symbol) const { return tables[Homes][symbol]; }
  Numbers edges(int symbol) const { return row(EdgeOffsets, symbol); }
  /// The sections that hold what the symbol reaches, with or without its own.
  Numbers needs(int symbol, View view) const {
    return row(ListOffsets, tables[view == View::Wide ? WideNeeds : NarrowNeeds][symbol]);
  }

  /// The symbol or its twin, whichever the view has, or None.
  int inView(int symbol, View view) const { return isIn(symbol, view) ? symbol : int(tables[Twins][symbol]); }

  llvm::StringRef packagedName(int symbol) const {
    return text.slice(tables[NameOffsets][symbol], tables[NameOffsets][symbol + 1]);
  }
  llvm::StringRef originalName(int symbol) const {
    return packagedName(symbol).take_front(tables[OriginalLengths][symbol]);
  }

  llvm::GlobalValue::LinkageTypes linkage(int symbol) const {
    using llvm::GlobalValue;
    // clang-format off
    switch (flags(symbol) >> 10 & 31) {
    case 2:  return GlobalValue::AppendingLinkage;
    case 3:  return GlobalValue::InternalLinkage;
    case 7:  return GlobalValue::ExternalWeakLinkage;
    case 8:  return GlobalValue::CommonLinkage;
    case 9:  return GlobalValue::PrivateLinkage;
    case 12: return GlobalValue::AvailableExternallyLinkage;
    case 16: return GlobalValue::WeakAnyLinkage;
    case 17: return GlobalValue::WeakODRLinkage;
    case 18: return GlobalValue::LinkOnceAnyLinkage;
    case 19: return GlobalValue::LinkOnceODRLinkage;
    default: return GlobalValue::ExternalLinkage;
    }
    // clang-format on
  }

  /// The symbol that defines a name that is not local in a view, or None.
  int findDefinition(llvm::StringRef name, View view) const {
    const int symbol = find(name, view);
    return symbol != None && isDefined(symbol) ? symbol : None;
  }

  /// The symbol of a name that a view defines or uses, or None.
  int find(llvm::StringRef name, View view) const {
    uint64_t hash = 0xcbf29ce484222325;
    for (unsigned char byte : name.bytes()) hash = (hash ^ byte) * 0x100000001b3;
    const Numbers buckets = tables[Buckets];
    for (;; ++hash) {
      const int either = buckets[hash & (buckets.size() - 1)];
      if (either == None) return None;
      if (packagedName(either) == name) return inView(either, view);
    }
  }

private:
  static constexpr size_t LeadingParts = 4;
  // clang-format off
  enum Table {
    EntrySections, SectionFlags, MemberOffsets, Members, SymbolFlags, NameOffsets, OriginalLengths, Homes, Ordinals,
    Sizes, Twins, EdgeOffsets, Edges, Roots, Buckets, NarrowNeeds, WideNeeds, ListOffsets, Lists, TableCount
  };
  // clang-format on

  Numbers checksums;
  llvm::StringRef text;
  std::array<Numbers, TableCount> tables;

  static Numbers numbersIn(llvm::StringRef bytes) {
    return {reinterpret_cast<const llvm::support::little32_t *>(bytes.data()), bytes.size() / 4};
  }

  int flags(int symbol) const { return tables[SymbolFlags][symbol]; }

  /// A table of offsets comes just before the table that it cuts into rows.
  Numbers row(Table offsets, int at) const {
    const int start = tables[offsets][at];
    return tables[offsets + 1].slice(start, tables[offsets][at + 1] - start);
  }

  bool isWithin(Table table, int64_t lowest, int64_t end) const {
    return llvm::all_of(tables[table], [=](int32_t number) { return number >= lowest && number < end; });
  }

  bool cutsRows(Table table, size_t rows, size_t total) const {
    const Numbers offsets = tables[table];
    return offsets.size() == rows + 1 && offsets.front() >= 0 && size_t(offsets.back()) <= total &&
           std::is_sorted(offsets.begin(), offsets.end(), std::less<int32_t>());
  }

  bool isSound(size_t sections) const {
    const size_t symbols = tables[SymbolFlags].size();
    const size_t lists = std::max<size_t>(tables[ListOffsets].size(), 1) - 1;
    for (Table table : {OriginalLengths, Homes, Twins, NarrowNeeds, WideNeeds})
      if (tables[table].size() != symbols) return false;
    for (size_t symbol = 0; symbol < symbols; ++symbol)
      if (isDefined(int(symbol)) && home(int(symbol)) == None) return false;
    const bool hasShape =
        checksums.size() == sections && tables[SectionFlags].size() == sections && tables[EntrySections].size() == 2 &&
        cutsRows(MemberOffsets, sections, tables[Members].size()) && cutsRows(NameOffsets, symbols, text.size()) &&
        cutsRows(EdgeOffsets, symbols, tables[Edges].size()) && cutsRows(ListOffsets, lists, tables[Lists].size());
    // A search ends only at an empty bucket.
    const bool isSearchable = llvm::isPowerOf2_64(tables[Buckets].size()) &&
                              llvm::any_of(tables[Buckets], [](int32_t symbol) { return symbol == None; });
    return hasShape && isSearchable && isWithin(EntrySections, 0, sections) && isWithin(SectionFlags, 0, INT32_MAX) &&
           isWithin(Members, None, 2 * symbols) && isWithin(Homes, None, sections) && isWithin(Twins, None, symbols) &&
           isWithin(Edges, 0, symbols) && isWithin(Roots, 0, symbols) && isWithin(Buckets, None, symbols) &&
           isWithin(NarrowNeeds, 0, lists) && isWithin(WideNeeds, 0, lists) && isWithin(Lists, 0, sections);
  }
};

} // namespace bifpack::detail

#endif
