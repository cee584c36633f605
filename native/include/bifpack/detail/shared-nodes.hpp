// Makes one node again of the copies that sections have of a distinct metadata node, such as a compile unit.
// Each section names its copies in a list, which docs/formats.md describes.
#ifndef BIFPACK_DETAIL_SHARED_NODES_HPP
#define BIFPACK_DETAIL_SHARED_NODES_HPP

#include "units.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include <map>
#include <tuple>

namespace bifpack::detail {

class SharedNodes {
public:
  static constexpr const char *ListName = "bifpack.shared";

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
        copies.push_back({{package, input, id}, words[at].back() == '+'});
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
    llvm::ValueToValueMapTy map;
    llvm::ValueMapper mapper(map, llvm::RF_ReuseAndMutateDistinctMDs | llvm::RF_IgnoreMissingLocals);
    std::map<Identity, llvm::MDNode *> firsts;
    llvm::MutableArrayRef<Copy> rest = copies;
    for (llvm::MDNode *entry : list->operands()) {
      const llvm::MutableArrayRef<Copy> own = rest.take_front(entry->getNumOperands());
      rest = rest.drop_front(own.size());
      for (size_t at = 0; at < own.size(); ++at) {
        llvm::MDNode *node = own[at].node = llvm::dyn_cast_or_null<llvm::MDNode>(entry->getOperand(at));
        if (const auto *unit = llvm::dyn_cast_or_null<llvm::DICompileUnit>(node)) own[at].lists = Units::listsOf(*unit);
        if (const auto first = firsts.find(own[at].identity); node && first != firsts.end())
          map.MD()[node].reset(first->second);
      }
      // A first copy is mapped too, since it may refer to a later copy of another node.
      for (const Copy &copy : own)
        if (copy.node && !firsts.count(copy.identity)) firsts[copy.identity] = mapper.mapMDNode(*copy.node);
    }
    list->eraseFromParent();
    if (firsts.size() < copies.size()) remap(module, mapper);
    unitsOf(firsts).list(module);
  }

private:
  /// A package, one of its inputs, and a node of that input.
  using Identity = std::tuple<int, unsigned, unsigned>;
  static constexpr const char *TravelName = "bifpack.shared.nodes";

  struct Copy {
    Identity identity;
    bool isUnused;
    llvm::MDNode *node = nullptr;
    /// A unit's, as they arrived.
    std::array<const llvm::MDTuple *, Units::ListCount> lists = {};
  };

  /// Of each travelling node, in order.
  std::vector<Copy> copies;

  static llvm::Error damaged() { return failure("its list of shared nodes is damaged"); }

  /// Gives each unit the entries of all its copies.
  Units unitsOf(const std::map<Identity, llvm::MDNode *> &firsts) const {
    Units units;
    for (const auto &[identity, node] : firsts)
      if (auto *unit = llvm::dyn_cast<llvm::DICompileUnit>(node)) units.imported[unit];
    // Two inputs may have equal nodes, which are then one object with two numbers.
    std::map<std::tuple<int, unsigned, const llvm::Metadata *>, Copy> known;
    for (const Copy &copy : copies) {
      const auto &[package, input, number] = copy.identity;
      known.try_emplace({package, input, copy.node}, copy).first->second.isUnused |= copy.isUnused;
    }
    for (const Copy &copy : copies) {
      auto *unit = copy.node ? llvm::dyn_cast<llvm::DICompileUnit>(firsts.at(copy.identity)) : nullptr;
      for (size_t list = 0; unit && list < Units::ListCount; ++list) {
        if (!copy.lists[list]) continue;
        for (const llvm::Metadata *node : copy.lists[list]->operands()) {
          const auto found = known.find({std::get<0>(copy.identity), std::get<1>(copy.identity), node});
          if (!node || found == known.end()) continue;
          const Copy &entry = found->second;
          Units::Entry &united = units.imported[unit][list][std::get<2>(entry.identity)];
          united = {firsts.at(entry.identity), united.isUnused || entry.isUnused};
        }
      }
    }
    return units;
  }

  static void remap(llvm::Module &module, llvm::ValueMapper &mapper) {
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
