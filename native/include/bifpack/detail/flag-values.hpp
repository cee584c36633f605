// Which globals are flags, and which values each takes. src/passes/known-flags.ts does the same for `link`.
#ifndef BIFPACK_DETAIL_FLAG_VALUES_HPP
#define BIFPACK_DETAIL_FLAG_VALUES_HPP

#include "error.hpp"
#include "implied-options.hpp"

#include <llvm/ADT/bit.h>
#include <llvm/Support/Regex.h>

#include <cmath>

namespace bifpack::detail {

inline const rules::Flag *flagOfGlobal(llvm::StringRef name) {
  const auto *found = llvm::find_if(rules::Flags, [&](const rules::Flag &flag) {
    return name == flag.global || (name == flag.oldGlobal && !name.empty());
  });
  return found == std::end(rules::Flags) ? nullptr : found;
}

/// Takes a flag's own name, or that of one of its globals.
inline const rules::Flag *flagCalled(llvm::StringRef name) {
  const auto *found = llvm::find_if(rules::Flags, [&](const rules::Flag &flag) { return name == flag.name; });
  return found == std::end(rules::Flags) ? flagOfGlobal(name) : found;
}

inline const rules::Vendor *vendorOf(llvm::StringRef global) {
  for (const rules::Vendor &vendor : rules::Vendors)
    if (global.take_front(vendor.prefix.size()) == vendor.prefix) return &vendor;
  return nullptr;
}

/// A value as it was typed.
class FlagValue {
public:
  FlagValue(llvm::StringRef name, llvm::StringRef text) : name(name), text(text.trim().lower()) {}

  /// The number that it is for a listed flag, unless that is a float or does not accept it.
  std::optional<int64_t> numberFor(const rules::Kind &kind) const {
    std::optional<int64_t> number = kind.form == rules::Form::Processor ? processorNumberOf(text) : std::nullopt;
    if (const auto whole = asWhole(kind.form == rules::Form::Boolean); whole && whole->isSignedIntN(64))
      number = whole->getSExtValue();
    return number && *number >= kind.least && *number <= kind.most && *number % kind.step == 0 ? number : std::nullopt;
  }

  /// Without a flag, it is for a constant whose type is not known yet.
  llvm::Error check(const rules::Flag *flag) const {
    if (!flag) return asWhole(true) || asDouble() ? llvm::Error::success() : mustBe("a number, true or false");
    const bool isAccepted = flag->kind.form == rules::Form::Float ? bool(asFloat()) : bool(numberFor(flag->kind));
    return isAccepted ? llvm::Error::success() : mustBe(flag->kind.accepts);
  }

  /// The constant is made for the variable's own type, whatever type the flag has in C. The value has been checked.
  llvm::Expected<llvm::Constant *> constantFor(const llvm::GlobalVariable &variable, const rules::Flag *flag) const {
    llvm::Type *type = variable.getValueType();
    const bool isFloat = flag ? flag->kind.form == rules::Form::Float : type->isFloatingPointTy();
    const std::optional<double> real = flag || !type->isDoubleTy() ? asFloat() : asDouble();
    if (isFloat && !real) return mustBe(rules::kinds::Float.accepts);
    if (isFloat && type->isFloatingPointTy()) return llvm::ConstantFP::get(type, *real);
    if (isFloat && flag->wasInteger && variable.getName() == flag->oldGlobal && type->isIntegerTy(32))
      return llvm::ConstantInt::get(type, llvm::bit_cast<uint32_t>(float(*real)));
    if (isFloat || !type->isIntegerTy())
      return failure("the type of " + variable.getName() + " cannot hold " + (isFloat ? "a float" : "an integer"));
    const unsigned width = type->getIntegerBitWidth(), held = std::min(width, 64u);
    if (flag) return llvm::ConstantInt::get(type, llvm::APInt(32, uint32_t(*numberFor(flag->kind))).zextOrTrunc(width));
    const std::optional<llvm::APInt> whole = asWhole(true);
    if (!whole || !(whole->isSignedIntN(held) || whole->isIntN(held)))
      return mustBe("a whole number from " + llvm::Twine(llvm::minIntN(held)) + " to " +
                    llvm::Twine(llvm::maxUIntN(held)));
    return llvm::ConstantInt::get(type, whole->sextOrTrunc(width));
  }

private:
  std::string name, text;

  llvm::Error mustBe(const llvm::Twine &accepted) const {
    return failure(name + " is \"" + text + "\"; it must be " + accepted);
  }

  /// Wide enough for any number of 64 bits, signed or not.
  std::optional<llvm::APInt> asWhole(bool takesWords) const {
    if (takesWords && (text == "true" || text == "false")) return llvm::APInt(65, text == "true");
    llvm::StringRef digits = text;
    const bool isHexadecimal = digits.consume_front("0x"), isNegative = !isHexadecimal && digits.consume_front("-");
    if (!isHexadecimal && !isNegative) digits.consume_front("+");
    uint64_t size;
    if (digits.getAsInteger(isHexadecimal ? 16 : 10, size)) return std::nullopt;
    return isNegative ? -llvm::APInt(65, size) : llvm::APInt(65, size);
  }

  std::optional<double> asDouble() const {
    double number;
    const bool isDecimal = llvm::Regex("^[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)(e[-+]?[0-9]+)?$").match(text);
    if (!isDecimal || llvm::StringRef(text).getAsDouble(number) || !std::isfinite(number)) return std::nullopt;
    return number;
  }

  std::optional<double> asFloat() const {
    const std::optional<double> number = asDouble();
    return number && std::isfinite(float(*number)) ? std::optional<double>(float(*number)) : std::nullopt;
  }
};

} // namespace bifpack::detail

#endif
