// Whether a call passes and expects values as a definition takes and returns them. `bifpack link` has the same rule.
#ifndef BIFPACK_DETAIL_SIGNATURE_HPP
#define BIFPACK_DETAIL_SIGNATURE_HPP

#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

#include <optional>
#include <string>

namespace bifpack::detail {

/// Neither a struct's name nor what a pointer points to changes how a value is passed.
inline bool arePassedAlike(llvm::Type *a, llvm::Type *b) {
  if (a == b) return true;
  if (a->getTypeID() != b->getTypeID()) return false;
  if (a->isPointerTy()) return a->getPointerAddressSpace() == b->getPointerAddressSpace();
  if (auto *vector = llvm::dyn_cast<llvm::VectorType>(a)) {
    if (vector->getElementCount() != llvm::cast<llvm::VectorType>(b)->getElementCount()) return false;
  } else if (a->isArrayTy()) {
    if (a->getArrayNumElements() != b->getArrayNumElements()) return false;
  } else if (auto *record = llvm::dyn_cast<llvm::StructType>(a)) {
    if (record->isPacked() != llvm::cast<llvm::StructType>(b)->isPacked()) return false;
  } else if (a->isFunctionTy()) {
    if (a->isFunctionVarArg() != b->isFunctionVarArg()) return false;
  } else {
    return false;
  }
  return std::equal(a->subtype_begin(), a->subtype_end(), b->subtype_begin(), b->subtype_end(), arePassedAlike);
}

inline bool areCalledAlike(const llvm::GlobalValue &a, const llvm::GlobalValue &b) {
  const auto *first = llvm::dyn_cast<llvm::Function>(&a), *second = llvm::dyn_cast<llvm::Function>(&b);
  if (!first && !second) return true;
  if (first && second && first->getCallingConv() != second->getCallingConv()) return false;
  return arePassedAlike(a.getValueType(), b.getValueType());
}

/// Words that complete "calls it ..., but the library defines it ...".
struct Difference {
  std::string ofCall, ofDefinition;
};

class Signature {
public:
  /// Null for a variable.
  llvm::FunctionType *type;
  /// Null for an ifunc too, whose function is only known at run time.
  const llvm::Function *function;

  explicit Signature(const llvm::GlobalValue &definition) {
    const auto *alias = llvm::dyn_cast<llvm::GlobalAlias>(&definition);
    const llvm::GlobalValue *object = alias ? alias->getAliaseeObject() : &definition;
    function = llvm::dyn_cast_or_null<llvm::Function>(object);
    type = llvm::dyn_cast<llvm::FunctionType>((object ? *object : definition).getValueType());
  }

  /// The first one. `declared` has the attributes of the declaration that the call was written against.
  std::optional<Difference> differenceOf(const llvm::CallBase &call, llvm::AttributeList declared) const {
    using std::to_string;
    if (!type) return Difference{"as a function", "as a variable"};
    if (function && call.getCallingConv() != function->getCallingConv())
      return Difference{"with calling convention " + to_string(call.getCallingConv()),
                        "with " + to_string(function->getCallingConv())};
    if (!arePassedAlike(call.getType(), type->getReturnType()))
      return Difference{"to get " + textOf(call.getType()), "to return " + textOf(type->getReturnType())};
    // `int f();` makes a variadic call of any function, which is harmless. The reverse is not.
    if (type->isVarArg() && !call.getFunctionType()->isVarArg()) return Difference{"as not variadic", "as variadic"};
    const unsigned count = type->getNumParams();
    // A thunk hands on its own variadic arguments without naming them.
    const bool isForwarding = call.isMustTailCall() && call.getFunctionType()->isVarArg();
    if (call.arg_size() < count ? !isForwarding : call.arg_size() > count && !type->isVarArg())
      return Difference{"with " + to_string(call.arg_size()) + (call.arg_size() == 1 ? " argument" : " arguments"),
                        "with " + to_string(count) + (type->isVarArg() ? " or more" : "")};
    const llvm::DataLayout &layout = call.getModule()->getDataLayout();
    for (unsigned at = 0; at < count && at < call.arg_size(); ++at) {
      llvm::Type *given = call.getArgOperand(at)->getType();
      const std::string passed = placement(layout, call.getAttributes().getParamAttrs(at), declared.getParamAttrs(at));
      const std::string taken = function ? placement(layout, function->getAttributes().getParamAttrs(at), {}) : passed;
      if (!arePassedAlike(given, type->getParamType(at)) || passed != taken)
        return Difference{"with " + textOf(given) + passed + " as argument " + to_string(at + 1),
                          "to take " + textOf(type->getParamType(at)) + taken};
    }
    return std::nullopt;
  }

private:
  static std::string textOf(llvm::Type *type) {
    std::string text;
    llvm::raw_string_ostream out(text);
    type->print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
    return out.str();
  }

  /// The attributes that move an argument to another register or to the stack.
  static std::string placement(const llvm::DataLayout &layout, llvm::AttributeSet own, llvm::AttributeSet inherited) {
    const auto has = [&](auto kind) { return own.hasAttribute(kind) || inherited.hasAttribute(kind); };
    std::string text = has(llvm::Attribute::InReg) ? " inreg" : "";
    if (has(llvm::Attribute::StructRet)) text += " sret";
    if (llvm::Type *copied = own.getByValType() ? own.getByValType() : inherited.getByValType())
      text += " byval of " + std::to_string(layout.getTypeAllocSize(copied).getKnownMinValue()) + " bytes";
    return text;
  }
};

} // namespace bifpack::detail

#endif
