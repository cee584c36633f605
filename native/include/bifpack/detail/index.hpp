// What a package's index says of its sections and symbols.
#ifndef BIFPACK_DETAIL_INDEX_HPP
#define BIFPACK_DETAIL_INDEX_HPP

#include "index-file.hpp"

#include <llvm/IR/GlobalValue.h>

namespace bifpack::detail {

using rules::View;
using Kind = rules::GlobalKind;

/// A question about a symbol costs its page, so ask none about symbols that the import does not need.
class Index : public IndexFile {
public:
  int entrySection(View view) const { return outline(EntrySections)[view == View::Wide]; }
  bool hasAssembly(int section) const { return outline(SectionFlags)[section] & rules::sectionFlag::HasAssembly; }
  /// Sections of one origin have the same module flags.
  int origin(int section) const { return outline(SectionFlags)[section] >> rules::sectionFlag::OriginShift; }
  /// For each global of the section: twice its symbol, plus one if it is defined there; or None.
  Numbers members(int section) const { return rowOf(MemberPart, section).items(MemberOffsets); }
  /// What a link imports unasked: appending globals, and the members of `llvm.used`.
  Numbers roots() const { return outline(Roots); }

  bool has(int symbol) const { return symbol >= 0 && symbol < shape.symbols; }
  bool isIn(int symbol, View view) const { return flags(symbol) & int(view); }
  bool isDefined(int symbol) const { return flags(symbol) & rules::symbolFlag::Defined; }
  bool isLocal(int symbol) const { return flags(symbol) & rules::symbolFlag::Local; }
  bool isCopied(int symbol) const { return flags(symbol) & rules::symbolFlag::Copied; }
  bool mayBeAliased(int symbol) const { return version == 1 || (flags(symbol) & rules::symbolFlag::Aliased); }
  Kind kind(int symbol) const { return Kind(flags(symbol) >> rules::symbolFlag::KindShift & 3); }
  int home(int symbol) const { return about(symbol)[Homes]; }
  /// The symbol that stands in its place in the other view, or None.
  int twin(int symbol) const { return about(symbol)[Twins]; }
  Numbers edges(int symbol) const { return about(symbol).items(EdgeOffsets); }
  /// The sections that hold what the symbol reaches, with or without its own.
  Numbers needs(int symbol, View view) const {
    return rowOf(ListPart, about(symbol)[view == View::Wide ? WideNeeds : NarrowNeeds]).items(ListOffsets);
  }

  /// The symbol or its twin, whichever the view has, or None.
  int inView(int symbol, View view) const { return isIn(symbol, view) ? symbol : twin(symbol); }

  llvm::StringRef packagedName(int symbol) const {
    const Row row = about(symbol);
    return row.page.names.slice(row[NameOffsets], row.end(NameOffsets));
  }
  llvm::StringRef originalName(int symbol) const {
    return packagedName(symbol).take_front(about(symbol)[OriginalLengths]);
  }

  llvm::GlobalValue::LinkageTypes linkage(int symbol) const {
    using llvm::GlobalValue, rules::Linkage;
    // clang-format off
    switch (Linkage(flags(symbol) >> rules::symbolFlag::LinkageShift & 31)) {
    case Linkage::Appending: return GlobalValue::AppendingLinkage;
    case Linkage::Internal: return GlobalValue::InternalLinkage;
    case Linkage::ExternWeak: return GlobalValue::ExternalWeakLinkage;
    case Linkage::Common: return GlobalValue::CommonLinkage;
    case Linkage::Private: return GlobalValue::PrivateLinkage;
    case Linkage::AvailableExternally: return GlobalValue::AvailableExternallyLinkage;
    case Linkage::Weak: return GlobalValue::WeakAnyLinkage;
    case Linkage::WeakOdr: return GlobalValue::WeakODRLinkage;
    case Linkage::LinkOnce: return GlobalValue::LinkOnceAnyLinkage;
    case Linkage::LinkOnceOdr: return GlobalValue::LinkOnceODRLinkage;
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
    for (int64_t step = 0; step < shape.buckets; ++step) {
      const Row bucket = rowOf(BucketPart, int((hash + step) & (shape.buckets - 1)));
      const int either = bucket[Buckets];
      if (either == None) break;
      if (!bucket.page.columns[Hints].empty() && bucket[Hints] != int(hash >> 32 & 63)) continue;
      if (packagedName(either) == name) return inView(either, view);
    }
    return None;
  }

private:
  Numbers outline(Table table) const { return rowOf(OutlinePart, 0).page.columns[table]; }
  Row about(int symbol) const { return rowOf(SymbolPart, symbol); }
  int flags(int symbol) const { return about(symbol)[SymbolFlags]; }
};

} // namespace bifpack::detail

#endif
