// Lists the imported compile units, and in each what the imports use. A section's copy of a unit also lists what the
// rest of that section uses.
#ifndef BIFPACK_DETAIL_UNITS_HPP
#define BIFPACK_DETAIL_UNITS_HPP

#include "lists.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#if LLVM_VERSION_MAJOR >= 19
#include <llvm/IR/DebugProgramInstruction.h>
#endif

#include <array>
#include <map>

namespace bifpack::detail {

constexpr const char *UnitList = "llvm.dbg.cu";

class Units {
public:
  using Unit = llvm::DICompileUnit;
  static constexpr size_t ListCount = 5;

  static std::array<const llvm::MDTuple *, ListCount> listsOf(const Unit &unit) {
    const auto tuple = [](const llvm::Metadata *list) { return llvm::dyn_cast_or_null<llvm::MDTuple>(list); };
    return {tuple(unit.getRawEnumTypes()), tuple(unit.getRawRetainedTypes()), tuple(unit.getRawGlobalVariables()),
            tuple(unit.getRawImportedEntities()), tuple(unit.getRawMacros())};
  }

  struct Entry {
    llvm::MDNode *node;
    /// Whether it comes with its unit although nothing uses it, as a macro does.
    bool isUnused;
  };
  /// Each by the numbers of its entries in the library.
  using Lists = std::array<std::map<unsigned, Entry>, ListCount>;

  /// In the order in which they are to be listed.
  llvm::MapVector<Unit *, Lists> imported;

  void list(llvm::Module &module) {
    if (imported.empty()) return;
    for (const auto &[unit, lists] : imported) addDependants(*unit, lists);
    addRoots(module);
    walk();
    llvm::NamedMDNode &listed = *module.getOrInsertNamedMetadata(UnitList);
    filterEntries(listed, [&](llvm::MDNode *unit) { return !imported.count(llvm::dyn_cast<Unit>(unit)); });
    for (const auto &[unit, lists] : imported) {
      if (!reached.contains(unit)) continue;
      listed.addOperand(unit);
      unit->replaceEnumTypes(reachedOf(lists[0]));
      unit->replaceRetainedTypes(reachedOf(lists[1]));
      unit->replaceGlobalVariables(reachedOf(lists[2]));
      unit->replaceImportedEntities(reachedOf(lists[3]));
      unit->replaceMacros(reachedOf(lists[4]));
    }
    if (listed.getNumOperands() == 0) listed.eraseFromParent();
  }

private:
  llvm::DenseSet<const llvm::MDNode *> reached;
  std::vector<const llvm::MDNode *> pending;
  /// What comes with a node although the node does not refer to it.
  llvm::DenseMap<const llvm::MDNode *, llvm::SmallVector<const llvm::MDNode *, 1>> dependants;

  static const llvm::MDNode *scopeOf(const llvm::MDNode &node) {
    if (const auto *global = llvm::dyn_cast<llvm::DIGlobalVariableExpression>(&node))
      return global->getVariable() ? global->getVariable()->getScope() : nullptr;
    if (const auto *entity = llvm::dyn_cast<llvm::DIImportedEntity>(&node)) return entity->getScope();
    const auto *scope = llvm::dyn_cast<llvm::DIScope>(&node);
    return scope ? scope->getScope() : nullptr;
  }

  static const llvm::MDNode *functionAround(const llvm::MDNode &entry) {
    llvm::SmallPtrSet<const llvm::MDNode *, 8> passed;
    for (const llvm::MDNode *scope = scopeOf(entry); scope && passed.insert(scope).second; scope = scopeOf(*scope))
      if (llvm::isa<llvm::DISubprogram>(scope)) return scope->isDistinct() ? scope : nullptr;
    return nullptr;
  }

  void addDependants(const Unit &unit, const Lists &lists) {
    for (const auto &list : lists) {
      for (const auto &[number, entry] : list) {
        const llvm::MDNode *function = functionAround(*entry.node);
        if (entry.isUnused) dependants[&unit].push_back(entry.node);
        if (function) dependants[function].push_back(entry.node);
        if (function || llvm::isa<llvm::DIGlobalVariableExpression>(entry.node))
          dependants[entry.node].push_back(&unit);
      }
    }
  }

  void add(const llvm::Metadata *metadata) {
    const auto *node = llvm::dyn_cast_or_null<llvm::MDNode>(metadata);
    if (node && reached.insert(node).second) pending.push_back(node);
  }

  template <class Holder> void addAttachments(const Holder &holder) {
    llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 4> attachments;
    holder.getAllMetadata(attachments);
    for (const auto &[kind, node] : attachments) add(node);
  }

  void addRoots(const llvm::Module &module) {
    for (const llvm::GlobalObject &object : module.global_objects()) addAttachments(object);
    for (const llvm::Function &function : module)
      for (const llvm::Instruction &instruction : llvm::instructions(function)) addInstruction(instruction);
    for (const llvm::NamedMDNode &list : module.named_metadata())
      if (list.getName() != UnitList)
        for (const llvm::MDNode *entry : list.operands()) add(entry);
  }

  void addInstruction(const llvm::Instruction &instruction) {
    addAttachments(instruction);
    for (const llvm::Value *operand : instruction.operand_values())
      if (const auto *wrapper = llvm::dyn_cast<llvm::MetadataAsValue>(operand)) add(wrapper->getMetadata());
#if LLVM_VERSION_MAJOR >= 19
    for (const llvm::DbgRecord &record : instruction.getDbgRecordRange()) {
      add(record.getDebugLoc().get());
      if (const auto *variable = llvm::dyn_cast<llvm::DbgVariableRecord>(&record)) add(variable->getRawVariable());
      if (const auto *label = llvm::dyn_cast<llvm::DbgLabelRecord>(&record)) add(label->getRawLabel());
    }
#endif
  }

  void walk() {
    while (!pending.empty()) {
      const llvm::MDNode *node = pending.back();
      pending.pop_back();
      if (const auto found = dependants.find(node); found != dependants.end())
        for (const llvm::MDNode *dependant : found->second) add(dependant);
      if (!llvm::isa<Unit>(node))
        for (const llvm::MDOperand &operand : node->operands()) add(operand);
    }
  }

  llvm::MDTuple *reachedOf(const std::map<unsigned, Entry> &list) const {
    llvm::SmallVector<llvm::Metadata *, 16> nodes;
    for (const auto &[number, entry] : list)
      if (reached.contains(entry.node)) nodes.push_back(entry.node);
    return nodes.empty() ? nullptr : llvm::MDTuple::get(list.begin()->second.node->getContext(), nodes);
  }
};

} // namespace bifpack::detail

#endif
