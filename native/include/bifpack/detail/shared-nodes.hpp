// Makes one node again of the copies that sections have of a distinct metadata node, such as a compile unit.
// Each section names its copies in a list, which docs/formats.md describes.
#ifndef BIFPACK_DETAIL_SHARED_NODES_HPP
#define BIFPACK_DETAIL_SHARED_NODES_HPP

#include "error.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <map>
#include <tuple>

namespace bifpack::detail {

class SharedNodes {
public:
  /// Takes a section's list, before it is moved. Returns the sections that have the rest of its compile units.
  llvm::Expected<std::vector<int>> take(llvm::Module &section, int package) {
    std::vector<int> homes;
    llvm::NamedMDNode *list = section.getNamedMetadata(ListName);
    if (!list) return homes;
    // A bare list of the nodes travels instead, since the mover may rebuild those that name a global.
    llvm::NamedMDNode *travelling = section.getOrInsertNamedMetadata(TravelName);
    for (llvm::MDNode *entry : list->operands()) {
      const auto *text =
          entry->getNumOperands() ? llvm::dyn_cast_or_null<llvm::MDString>(entry->getOperand(0)) : nullptr;
      llvm::SmallVector<llvm::StringRef, 16> words;
      if (text) text->getString().split(words, ' ');
      unsigned input;
      if (!text || words.size() != entry->getNumOperands() || words[0].getAsInteger(10, input)) return damaged();
      for (size_t at = 1; at < words.size(); ++at) {
        const auto [number, home] = words[at].rtrim('+').split(':');
        unsigned id;
        if (number.getAsInteger(10, id) || (!home.empty() && home.getAsInteger(10, homes.emplace_back())))
          return damaged();
        identities.emplace_back(package, input, id);
      }
      travelling->addOperand(llvm::MDTuple::getDistinct(
          section.getContext(), llvm::SmallVector<llvm::Metadata *, 16>(entry->op_begin() + 1, entry->op_end())));
    }
    list->eraseFromParent();
    return homes;
  }

  /// Takes the module that all those sections were moved into.
  void unite(llvm::Module &module) {
    llvm::NamedMDNode *list = module.getNamedMetadata(TravelName);
    if (!list) return;
    std::map<Identity, std::vector<llvm::MDNode *>> copies;
    auto identity = identities.begin();
    for (llvm::MDNode *entry : list->operands()) {
      for (const llvm::MDOperand &operand : entry->operands()) {
        if (auto *node = llvm::dyn_cast_or_null<llvm::MDNode>(operand)) {
          copies[*identity].push_back(node);
          ids.try_emplace(node, std::get<2>(*identity));
        }
        ++identity;
      }
    }
    list->eraseFromParent();

    llvm::ValueToValueMapTy map;
    for (const auto &[_, nodes] : copies) {
      for (llvm::MDNode *copy : nodes)
        if (copy != nodes.front() && copy->isDistinct()) map.MD()[copy].reset(nodes.front());
      if (nodes.size() > 1 && llvm::all_of(nodes, llvm::DICompileUnit::classof)) uniteLists(nodes);
    }
    if (map.hasMD()) remap(module, map);
  }

private:
  /// A package, one of its inputs, and a node of that input.
  using Identity = std::tuple<int, unsigned, unsigned>;
  static constexpr const char *ListName = "bifpack.shared", *TravelName = "bifpack.shared.nodes";

  /// Of each travelling node, in order.
  std::vector<Identity> identities;
  llvm::DenseMap<const llvm::Metadata *, unsigned> ids;

  static llvm::Error damaged() { return failure("its list of shared nodes is damaged"); }

  /// Gives the first copy of a unit the entries of all, each once.
  void uniteLists(llvm::ArrayRef<llvm::MDNode *> copies) {
    using Unit = llvm::DICompileUnit;
    const auto united = [&](llvm::Metadata *(Unit::*listOf)() const) -> llvm::MDTuple * {
      std::map<unsigned, llvm::Metadata *> byId;
      bool hasList = false;
      for (llvm::MDNode *copy : copies) {
        const auto *list = llvm::dyn_cast_or_null<llvm::MDTuple>((llvm::cast<Unit>(copy)->*listOf)());
        if (!list) continue;
        hasList = true;
        for (llvm::Metadata *entry : list->operands()) byId.emplace(ids.lookup(entry), entry);
      }
      const auto entries = llvm::to_vector<16>(llvm::make_second_range(byId));
      return hasList ? llvm::MDTuple::get(copies.front()->getContext(), entries) : nullptr;
    };
    auto &unit = *llvm::cast<Unit>(copies.front());
    unit.replaceEnumTypes(united(&Unit::getRawEnumTypes));
    unit.replaceRetainedTypes(united(&Unit::getRawRetainedTypes));
    unit.replaceGlobalVariables(united(&Unit::getRawGlobalVariables));
    unit.replaceImportedEntities(united(&Unit::getRawImportedEntities));
    unit.replaceMacros(united(&Unit::getRawMacros));
  }

  static void remap(llvm::Module &module, llvm::ValueToValueMapTy &map) {
    llvm::ValueMapper mapper(map, llvm::RF_ReuseAndMutateDistinctMDs | llvm::RF_IgnoreMissingLocals);
    for (llvm::Function &function : module) mapper.remapFunction(function);
    for (llvm::GlobalVariable &variable : module.globals()) {
      llvm::SmallVector<std::pair<unsigned, llvm::MDNode *>, 4> attachments;
      variable.getAllMetadata(attachments);
      variable.clearMetadata();
      for (const auto &[kind, node] : attachments) variable.addMetadata(kind, *mapper.mapMDNode(*node));
    }
    for (llvm::NamedMDNode &list : module.named_metadata()) {
      if (&list == module.getModuleFlagsMetadata()) continue;
      for (unsigned at = 0; at < list.getNumOperands(); ++at)
        list.setOperand(at, mapper.mapMDNode(*list.getOperand(at)));
    }
  }
};

} // namespace bifpack::detail

#endif
