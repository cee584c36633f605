// Names an excerpt's struct types the same way however the library was split.
//
// Each section has structs of its own, whose names live in the context. LLVM's mover merges those that are equal, and
// keeps the name that it met first, even of a struct that no import uses. So the structs travel under other names, and
// at the end each merged one gets the first in the alphabet of those that the imports use.
#ifndef BIFPACK_DETAIL_STRUCTS_HPP
#define BIFPACK_DETAIL_STRUCTS_HPP

#include "error.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/TypeFinder.h>

namespace bifpack::detail {

/// The struct types that some definitions use. LLVM's TypeFinder takes only whole modules.
class StructsInUse {
public:
  explicit StructsInUse(llvm::ArrayRef<llvm::GlobalValue *> definitions) {
    for (const llvm::GlobalValue *global : definitions) {
      addValue(global);
      for (const llvm::Value *operand : global->operand_values()) addValue(operand);
      if (const auto *function = llvm::dyn_cast<llvm::Function>(global))
        for (const llvm::Instruction &instruction : llvm::instructions(*function)) addInstruction(instruction);
    }
  }

  bool contains(const llvm::StructType *type) const { return seen.contains(type); }

private:
  /// Types and constants.
  llvm::DenseSet<const void *> seen;

  void addType(llvm::Type *type) {
    if ((type->getNumContainedTypes() == 0 && !type->isStructTy()) || !seen.insert(type).second) return;
    llvm::SmallVector<llvm::Type *, 16> pending{type};
    while (!pending.empty())
      for (llvm::Type *part : pending.pop_back_val()->subtypes())
        if (seen.insert(part).second) pending.push_back(part);
  }

  void addAttributes(llvm::AttributeList list) {
    for (llvm::AttributeSet set : list)
      for (llvm::Attribute attribute : set)
        if (attribute.isTypeAttribute() && attribute.getValueAsType()) addType(attribute.getValueAsType());
  }

  void addValue(const llvm::Value *value) {
    const auto *constant = llvm::dyn_cast_or_null<llvm::Constant>(value);
    if (!constant) return;
    addType(constant->getType());
    if (llvm::isa<llvm::ConstantData>(constant) || !seen.insert(constant).second) return;
    if (const auto *function = llvm::dyn_cast<llvm::Function>(constant)) addAttributes(function->getAttributes());
    if (const auto *global = llvm::dyn_cast<llvm::GlobalValue>(constant)) return addType(global->getValueType());
    if (const auto *address = llvm::dyn_cast<llvm::GEPOperator>(constant)) addType(address->getSourceElementType());
    for (const llvm::Value *operand : constant->operand_values()) addValue(operand);
  }

  void addInstruction(const llvm::Instruction &instruction) {
    addType(instruction.getType());
    for (const llvm::Value *operand : instruction.operand_values()) addValue(operand);
    if (const auto *address = llvm::dyn_cast<llvm::GEPOperator>(&instruction)) addType(address->getSourceElementType());
    if (const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction)) addType(slot->getAllocatedType());
    if (const auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) addAttributes(call->getAttributes());
  }
};

/// The struct names as a section spells them. LLVM's reader adds a number to one that the context has already.
inline llvm::Error readStructNames(llvm::StringRef bitcode, llvm::StringSet<> &names) {
  llvm::BitstreamCursor cursor(bitcode.drop_front(4));
  llvm::SmallVector<uint64_t, 64> operands;
  for (bool isInTypes = false;;) {
    llvm::BitstreamEntry entry;
    if (llvm::Error error = cursor.advance().moveInto(entry)) return error;
    if (entry.Kind == llvm::BitstreamEntry::SubBlock) {
      isInTypes = entry.ID == llvm::bitc::TYPE_BLOCK_ID_NEW;
      const bool enters = isInTypes || entry.ID == llvm::bitc::MODULE_BLOCK_ID;
      if (llvm::Error error = enters ? cursor.EnterSubBlock(entry.ID) : cursor.SkipBlock()) return error;
    } else if (entry.Kind == llvm::BitstreamEntry::Record) {
      unsigned code;
      operands.clear();
      if (llvm::Error error = cursor.readRecord(entry.ID, operands).moveInto(code)) return error;
      if (isInTypes && code == llvm::bitc::TYPE_CODE_STRUCT_NAME)
        names.insert(std::string(operands.begin(), operands.end()));
    } else {
      return llvm::Error::success();
    }
  }
}

class Structs {
public:
  /// Comes just before the section is moved.
  llvm::Error take(llvm::Module &section, llvm::StringRef bitcode, llvm::ArrayRef<llvm::GlobalValue *> moved) {
    std::vector<llvm::StructType *> types = section.getIdentifiedStructTypes();
    llvm::erase_if(types, [](llvm::StructType *type) { return !type->hasName(); });
    if (types.empty()) return llvm::Error::success();
    llvm::StringSet<> spelled;
    if (llvm::any_of(types, [](llvm::StructType *type) { return llvm::isDigit(type->getName().back()); }))
      if (llvm::Error error = readStructNames(bitcode, spelled)) return error;
    const StructsInUse used(moved);
    llvm::SmallVector<llvm::Metadata *, 16> samples;
    for (llvm::StructType *type : types) {
      llvm::StringRef name = type->getName();
      if (llvm::isDigit(name.back()) && !spelled.contains(name)) name = name.rsplit('.').first;
      candidates.emplace_back(!used.contains(type), name);
      // The mover would take a number at the end for one that the reader added.
      type->setName("bifpack." + candidates.back().second + ".");
      samples.push_back(llvm::ConstantAsMetadata::get(llvm::UndefValue::get(type)));
    }
    section.getOrInsertNamedMetadata(TravelName)->addOperand(llvm::MDTuple::getDistinct(section.getContext(), samples));
    return llvm::Error::success();
  }

  /// Takes the module that all those sections were moved into, with its globals in their final order.
  void name(llvm::Module &module) {
    llvm::NamedMDNode *list = module.getNamedMetadata(TravelName);
    if (!list) return;
    llvm::DenseMap<llvm::Type *, const Candidate *> chosen;
    const Candidate *candidate = candidates.data();
    for (const llvm::MDNode *entry : list->operands()) {
      for (const llvm::MDOperand &sample : entry->operands()) {
        auto *type = llvm::cast<llvm::StructType>(llvm::mdconst::extract<llvm::Constant>(sample)->getType());
        type->setName("");
        const Candidate *&best = chosen[type];
        if (!best || *candidate < *best) best = candidate;
        ++candidate;
      }
    }
    list->eraseFromParent();

    llvm::TypeFinder finder;
    finder.run(module, /*onlyNamed=*/false);
    const auto tryName = [&](llvm::StructType *type, const std::string &name) {
      if (!llvm::StructType::getTypeByName(module.getContext(), name)) type->setName(name);
    };
    for (llvm::StructType *type : finder)
      if (const Candidate *best = chosen.lookup(type)) tryName(type, best->second);
    // LLVM's own numbers count every clash that the context has seen.
    llvm::StringMap<unsigned> numbers;
    for (llvm::StructType *type : finder)
      for (const Candidate *best = chosen.lookup(type); best && !type->hasName();)
        tryName(type, best->second + "." + std::to_string(numbers[best->second]++));
  }

private:
  /// Whether no import uses the struct, and its name in the library.
  using Candidate = std::pair<bool, std::string>;
  /// Has a value of each struct, whose type after the move shows what the struct became.
  static constexpr const char *TravelName = "bifpack.structs";

  std::vector<Candidate> candidates;
};

} // namespace bifpack::detail

#endif
