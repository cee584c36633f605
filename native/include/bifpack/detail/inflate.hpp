// Raw deflate (RFC 1951) against a preset dictionary. LLVM's zlib wrapper takes none, and LLVM may be built without it.
#ifndef BIFPACK_DETAIL_INFLATE_HPP
#define BIFPACK_DETAIL_INFLATE_HPP

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Endian.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>

namespace bifpack::detail {

class Inflater {
public:
  /// Returns nothing unless the stream is sound and gives exactly `size` bytes.
  static std::optional<std::string> inflate(llvm::StringRef stream, size_t size, llvm::StringRef preset) {
    if (size > LargestModule) return std::nullopt;
    // The size is only a claim, so memory is taken as the stream proves to need it. Real ones fit at the first try.
    for (uint64_t room = UsualGrowth * uint64_t(stream.size()) + SmallestRoom;; room *= 4) {
      room = std::min<uint64_t>(room, size);
      std::string bytes(room + CopyStep, '\0');
      Inflater inflater(stream, preset, bytes.data(), room);
      const bool isSound = inflater.readBlocks();
      if (inflater.isFull && room < size) continue;
      if (!isSound || inflater.done != size) return std::nullopt;
      bytes.resize(size);
      return bytes;
    }
  }

private:
  static constexpr size_t LargestModule = 1000000000, UsualGrowth = 16, SmallestRoom = 1 << 18;
  /// A match is copied in steps that may pass its end.
  static constexpr size_t CopyStep = 16;
  static constexpr unsigned LongestCode = 15, EndOfBlock = 256, MostLiterals = 288, MostDistances = 32, Invalid = 511;

  struct Bits {
    const uint8_t *next, *end;
    uint64_t bits = 0;
    /// Negative once more is taken than the stream has.
    int held = 0;

    /// Gives 56 bits, which is enough for a whole match.
    void fill() {
      if (end - next >= 8) {
        bits |= llvm::support::endian::read64le(next) << held;
        next += (63 - held) >> 3;
        held |= 56;
      } else {
        for (; held < 56 && next < end; held += 8) bits |= uint64_t(*next++) << held;
      }
    }

    unsigned take(unsigned count) {
      const unsigned value = unsigned(bits) & ((1u << count) - 1);
      bits >>= count;
      held -= int(count);
      return value;
    }
  };

  /// A canonical Huffman code. Its short words are looked up, and the rare long ones are counted out.
  template <unsigned TableBits> class Code {
  public:
    /// Returns false if there are more words than their lengths leave room for.
    bool build(const uint8_t *lengths, unsigned count) {
      std::fill_n(counts, LongestCode + 1, uint16_t(0));
      for (unsigned symbol = 0; symbol < count; ++symbol) ++counts[lengths[symbol]];
      unsigned starts[LongestCode + 2] = {0, counts[0]};
      int room = 1;
      for (unsigned length = 1; length <= LongestCode; ++length) {
        if ((room = 2 * room - counts[length]) < 0) return false;
        starts[length + 1] = starts[length] + counts[length];
      }
      for (unsigned symbol = 0; symbol < count; ++symbol) sorted[starts[lengths[symbol]]++] = uint16_t(symbol);
      // Each length doubles the table, which repeats the shorter words under both values of the new bit.
      table[0] = 0;
      for (unsigned length = 1, at = counts[0], word = 0; length <= TableBits; ++length) {
        const unsigned top = 1u << (length - 1);
        std::memcpy(table + top, table, top * sizeof *table);
        for (; at < starts[length]; ++at) {
          table[word] = uint16_t(sorted[at] << 4 | length);
          // Adds one to a word whose bits are reversed.
          unsigned bit = top;
          for (; word & bit; bit >>= 1) word ^= bit;
          word |= bit;
        }
      }
      return true;
    }

    unsigned read(Bits &input) const {
      const unsigned entry = table[input.bits & ((1u << TableBits) - 1)];
      if (entry != 0) return input.take(entry & 15), entry >> 4;
      for (unsigned length = 1, word = 0, at = counts[0]; length <= LongestCode; ++length) {
        word = 2 * word + input.take(1);
        if (word < counts[length]) return sorted[at + word];
        word -= counts[length];
        at += counts[length];
      }
      return Invalid;
    }

  private:
    uint16_t table[1u << TableBits], counts[LongestCode + 1], sorted[MostLiterals];
  };

  Bits input;
  const llvm::StringRef preset;
  char *const output;
  const size_t size;
  size_t done = 0;
  bool isFull = false;
  Code<11> literals;
  Code<8> distances;

  Inflater(llvm::StringRef stream, llvm::StringRef preset, char *output, size_t size)
      : input{stream.bytes_begin(), stream.bytes_end()}, preset(preset), output(output), size(size) {}

  bool overflow() {
    isFull = true;
    return false;
  }

  bool readBlocks() {
    for (bool isLast = false; !isLast;) {
      input.fill();
      isLast = input.take(1);
      if (!readBlock() || input.held < 0) return false;
    }
    return true;
  }

  bool readBlock() {
    const unsigned kind = input.take(2);
    if (kind == 0) return readStored();
    return kind != 3 && (kind == 1 ? useFixedCodes() : readCodes()) && readSymbols();
  }

  bool readStored() {
    input.take(input.held & 7);
    const unsigned length = input.take(16), complement = input.take(16);
    if (input.held < 0 || (length ^ complement) != 0xffff) return false;
    const uint8_t *start = input.next - input.held / 8;
    if (length > size_t(input.end - start)) return false;
    if (length > size - done) return overflow();
    std::memcpy(output + done, start, length);
    done += length;
    input = {start + length, input.end};
    return true;
  }

  bool useFixedCodes() {
    uint8_t lengths[MostLiterals + MostDistances];
    for (unsigned at = 0; at < std::size(lengths); ++at)
      lengths[at] = at < 144 ? 8 : at < 256 ? 9 : at < 280 ? 7 : at < MostLiterals ? 8 : 5;
    return literals.build(lengths, MostLiterals) && distances.build(lengths + MostLiterals, MostDistances);
  }

  bool readCodes() {
    static constexpr uint8_t Order[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    const unsigned literalCount = 257 + input.take(5), count = literalCount + 1 + input.take(5);
    uint8_t lengths[MostLiterals + MostDistances] = {};
    for (unsigned at = 0, given = 4 + input.take(4); at < given; ++at) {
      input.fill();
      lengths[Order[at]] = uint8_t(input.take(3));
    }
    Code<7> code;
    if (!code.build(lengths, std::size(Order))) return false;
    for (unsigned at = 0; at < count;) {
      input.fill();
      const unsigned symbol = code.read(input);
      if (symbol < 16) {
        lengths[at++] = uint8_t(symbol);
        continue;
      }
      const unsigned run = symbol == 16 ? 3 + input.take(2) : symbol == 17 ? 3 + input.take(3) : 11 + input.take(7);
      if (symbol == Invalid || (symbol == 16 && at == 0) || run > count - at) return false;
      std::memset(lengths + at, symbol == 16 ? lengths[at - 1] : 0, run);
      at += run;
    }
    return literals.build(lengths, literalCount) && distances.build(lengths + literalCount, count - literalCount);
  }

  /// Lengths and distances come in groups of `1 << groupBits`, of which each but the first two has one more extra bit.
  static unsigned readAmount(Bits &bits, unsigned symbol, unsigned groupBits) {
    const unsigned group = 1u << groupBits, extra = std::max(symbol >> groupBits, 1u) - 1;
    return ((symbol - extra * group) << extra) + bits.take(extra);
  }

  bool readSymbols() {
    // Copies, which the compiler can keep in registers although bytes are stored.
    Bits bits = input;
    char *const start = output, *const end = output + size, *at = output + done;
    for (;;) {
      bits.fill();
      const unsigned symbol = literals.read(bits);
      if (symbol < EndOfBlock) {
        if (at == end) return bits.held >= 0 && overflow();
        *at++ = char(symbol);
        continue;
      }
      if (symbol == EndOfBlock) break;
      if (symbol > 285) return false;
      size_t length = symbol == 285 ? 258 : 3 + readAmount(bits, symbol - 257, 2);
      const unsigned distanceSymbol = distances.read(bits);
      if (distanceSymbol >= 30) return false;
      if (length > size_t(end - at)) return bits.held >= 0 && overflow();
      const size_t distance = 1 + readAmount(bits, distanceSymbol, 1);
      if (distance > size_t(at - start)) {
        const size_t reach = distance - size_t(at - start), share = std::min(reach, length);
        if (reach > preset.size()) return false;
        std::memcpy(at, preset.end() - reach, share);
        at += share;
        length -= share;
      }
      char *const stop = at + length;
      if (distance >= CopyStep)
        for (; at < stop; at += CopyStep) std::memcpy(at, at - distance, CopyStep);
      else
        for (; at < stop; ++at) *at = *(at - distance);
      at = stop;
    }
    input = bits;
    done = size_t(at - start);
    return true;
  }
};

} // namespace bifpack::detail

#endif
