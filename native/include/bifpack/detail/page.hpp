// A few rows of an index's tables, decoded and checked. docs/formats.md describes their bytes.
#ifndef BIFPACK_DETAIL_PAGE_HPP
#define BIFPACK_DETAIL_PAGE_HPP

#include "rules.hpp"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/MathExtras.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace bifpack::detail {

constexpr int None = -1;

/// These numbers need no alignment, so a package may lie at any address.
using Numbers = llvm::ArrayRef<llvm::support::little32_t>;

inline Numbers numbersIn(llvm::StringRef bytes) {
  return {reinterpret_cast<const llvm::support::little32_t *>(bytes.data()), bytes.size() / 4};
}

struct Layout : rules::IndexTables {
  /// A table of offsets comes just before the table that it cuts into rows.
  static llvm::ArrayRef<Table> columnsOf(Part part) {
    return {Columns + ColumnStarts[part], Columns + ColumnStarts[part + 1]};
  }
};

/// What the numbers of an index may point to.
struct Shape : Layout {
  int64_t sections = 0, symbols = 0, lists = 0, buckets = 0;

  bool isSound() const {
    return symbols >= 0 && symbols < 1 << 30 && lists > 0 && buckets > 0 && llvm::isPowerOf2_64(buckets);
  }

  int64_t rowsOf(Part part) const { return std::array{int64_t(1), sections, symbols, lists, buckets}[part]; }
};

/// Its offsets count from its own first item. An index of format 1 is one page, which holds every part.
class Page : public Layout {
public:
  std::array<Numbers, TableCount> columns;
  llvm::StringRef names;
  /// What a deflated page was decoded from.
  std::optional<std::string> inflated;

  /// Stands in for a damaged page, with rows that are empty and numbers that point to what exists.
  static const Page &blank() {
    static const char zeros[4 * (MostRows + 1)] = {};
    static const Page page = [] {
      Page empty;
      empty.columns.fill(numbersIn({zeros, sizeof zeros}));
      return empty;
    }();
    return page;
  }

  /// Returns false if a column is cut short.
  bool decode(Part part, llvm::StringRef bytes) {
    // A number takes a byte at least.
    storage.reset(new llvm::support::little32_t[bytes.size()]);
    llvm::support::little32_t *number = storage.get();
    const uint8_t *next = bytes.bytes_begin(), *const end = bytes.bytes_end();
    const auto read = [&](uint32_t &value) {
      if (next < end && *next < 128) return value = *next++, true;
      value = 0;
      for (unsigned shift = 0; shift < 32 && next < end; shift += 7) {
        value |= uint32_t(*next & 127) << shift;
        if (*next++ < 128) return true;
      }
      return false;
    };
    for (Table table : columnsOf(part)) {
      uint32_t count, step, sum = 0;
      if (!read(count)) return false;
      uint32_t at = 0;
      // Offsets count from the page's own first item.
      if (count > 0 && holdsOffsets(table)) {
        if (!read(step)) return false;
        *number++ = 0;
        ++at;
      }
      for (; at < count; ++at) {
        if (!read(step)) return false;
        sum += (step >> 1) ^ (0 - (step & 1));
        *number++ = int32_t(sum);
      }
      columns[table] = {number - count, count};
    }
    names = bytes.take_back(end - next);
    return true;
  }

  /// Checks every number of a part against what it points into, so that no reader need do so.
  bool isSound(Part part, size_t rows, const Shape &shape) const {
    switch (part) {
    case OutlinePart:
      return holds(EntrySections, 2, 0, shape.sections) && holds(SectionFlags, shape.sections, 0, INT32_MAX) &&
             isWithin(Roots, 0, shape.symbols);
    case MemberPart:
      return cutsRows(MemberOffsets, rows, columns[Members].size()) && isWithin(Members, None, 2 * shape.symbols);
    case ListPart:
      return cutsRows(ListOffsets, rows, columns[Lists].size()) && isWithin(Lists, 0, shape.sections);
    case BucketPart:
      return holds(Buckets, rows, None, shape.symbols) && (columns[Hints].empty() || columns[Hints].size() == rows);
    default:
      return columns[SymbolFlags].size() == rows && columns[OriginalLengths].size() == rows &&
             holds(Homes, rows, None, shape.sections) && holds(Twins, rows, None, shape.symbols) &&
             holds(NarrowNeeds, rows, 0, shape.lists) && holds(WideNeeds, rows, 0, shape.lists) &&
             cutsRows(NameOffsets, rows, names.size()) && cutsRows(EdgeOffsets, rows, columns[Edges].size()) &&
             isWithin(Edges, 0, shape.symbols) && housesDefinitions();
    }
  }

private:
  std::unique_ptr<llvm::support::little32_t[]> storage;

  static bool holdsOffsets(Table table) {
    return table == MemberOffsets || table == NameOffsets || table == EdgeOffsets || table == ListOffsets;
  }

  bool isWithin(Table table, int64_t lowest, int64_t end) const {
    return llvm::all_of(columns[table], [=](int32_t number) { return number >= lowest && number < end; });
  }

  bool holds(Table table, size_t rows, int64_t lowest, int64_t end) const {
    return columns[table].size() == rows && isWithin(table, lowest, end);
  }

  bool cutsRows(Table table, size_t rows, size_t total) const {
    const Numbers offsets = columns[table];
    return offsets.size() == rows + 1 && offsets.front() >= 0 && size_t(offsets.back()) <= total &&
           std::is_sorted(offsets.begin(), offsets.end(), std::less<int32_t>());
  }

  bool housesDefinitions() const {
    for (size_t row = 0; row < columns[Homes].size(); ++row)
      if ((columns[SymbolFlags][row] & rules::symbolFlag::Defined) && columns[Homes][row] == None) return false;
    return true;
  }
};

} // namespace bifpack::detail

#endif
