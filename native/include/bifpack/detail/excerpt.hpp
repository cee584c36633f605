// Puts a selection's definitions back together as one module: the library, less what the program cannot need.
//
// LLVM's mover binds references by name, so every import is external while it travels. That also merges a local's
// copies. The original linkage comes back at the end.
#ifndef BIFPACK_DETAIL_EXCERPT_HPP
#define BIFPACK_DETAIL_EXCERPT_HPP

#include "assembly.hpp"
#include "order.hpp"
#include "section.hpp"
#include "selection.hpp"
#include "shared-nodes.hpp"
#include "signature.hpp"
#include "structs.hpp"
#include "target.hpp"

#include <llvm/Linker/IRMover.h>

namespace bifpack::detail {

/// Two globals of one name promise only what both do.
inline void limitPromises(llvm::GlobalValue &global, const llvm::GlobalValue &other) {
  if (global.hasDefaultVisibility() || other.hasHiddenVisibility()) global.setVisibility(other.getVisibility());
  global.setUnnamedAddr(llvm::GlobalValue::getMinUnnamedAddr(global.getUnnamedAddr(), other.getUnnamedAddr()));
  auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
  const auto *otherVariable = llvm::dyn_cast<llvm::GlobalVariable>(&other);
  if (variable && otherVariable && global.isDeclaration() && other.isDeclaration() && !otherVariable->isConstant())
    variable->setConstant(false);
}

class Excerpt {
public:
  /// The excerpt has the program's target, and its module flags merged with the package's.
  /// The selection gains the sections that debug information turns out to need.
  static llvm::Expected<std::unique_ptr<llvm::Module>> build(const llvm::Module &program, Selection &selection,
                                                             SharedNodes &sharedNodes) {
    auto module = std::make_unique<llvm::Module>(program.getModuleIdentifier(), program.getContext());
    adoptTarget(*module, program);
    // The linker must see a triple that it has rules for, such as Thumb beside ARM, or a later macOS.
    const llvm::StringRef own = selection.library.package.triple(pointerSizeOf(program));
    if (llvm::Triple(own).isCompatibleWith(tripleOf(program))) setTriple(*module, own);
    copyFlags(program, *module);
    if (llvm::Error error = Excerpt(*module, selection, sharedNodes).gather()) return error;
    return module;
  }

private:
  using GlobalValue = llvm::GlobalValue;

  /// An import, and a section's global that stands for it.
  using Binding = std::pair<const Import *, GlobalValue *>;
  /// A section's globals that stand for imported locals.
  using Locals = llvm::MapVector<GlobalValue *, const Import *>;

  llvm::Module &module;
  Selection &selection;
  Library &library;
  const Index &index;
  SharedNodes &sharedNodes;
  llvm::IRMover mover;
  std::vector<int> unread;
  Structs structs;
  /// The pieces of each appending global travel as plain variables. These are their names, by section.
  std::map<std::string, std::map<int, std::string>> lists;

  Excerpt(llvm::Module &module, Selection &selection, SharedNodes &sharedNodes)
      : module(module), selection(selection), library(selection.library), index(selection.index),
        sharedNodes(sharedNodes), mover(module) {}

  bool isList(const Import &import) const { return index.linkage(import.symbol) == GlobalValue::AppendingLinkage; }

  llvm::Error gather() {
    orderSections();
    // LLVM merges a library's module flags, named metadata and target, even if it takes nothing else.
    const bool lacksFlags = llvm::all_of(unread, [&](int id) { return index.members(id).empty(); });
    if (const int first = lacksFlags ? library.firstSection() : None; lacksFlags && !selection.sections.count(first))
      unread.push_back(first);
    for (size_t at = 0; at < unread.size(); ++at) {
      const int id = unread[at];
      llvm::Expected<Section> section = Section::open(library.package, id, module.getContext());
      if (!section) return section.takeError();
      if (llvm::Error error = take(*section, id)) return failureIn(placeOf(library.package, id), std::move(error));
    }
    for (const auto &[name, travelNames] : lists) {
      std::vector<llvm::GlobalVariable *> pieces;
      for (const auto &[id, travelName] : travelNames) pieces.push_back(module.getNamedGlobal(travelName));
      if (llvm::Error error = joinPieces(module, name, pieces)) return error;
    }
    orderKeepLists();
    Ranks ranks;
    if (llvm::Error error = restoreLinkage(ranks)) return error;
    sortGlobals(module, ranks);
    sortNamedMetadata(module, ranks);
    structs.name(module);
    return llvm::Error::success();
  }

  /// Origins keep the order of the inputs. Within each, long tables come last: LLVM rebuilds a table whenever one of
  /// the declarations in it gives way to a definition.
  void orderSections() {
    std::vector<std::tuple<int, size_t, int>> order;
    for (const auto &[id, given] : selection.sections) {
      size_t longestTable = 0;
      for (int at : given)
        if (const int symbol = selection.imports[at].symbol; index.kind(symbol) == Kind::Variable)
          longestTable = std::max(longestTable, index.edges(symbol).size());
      order.emplace_back(index.origin(id), longestTable, id);
    }
    llvm::sort(order);
    for (const auto &[origin, longestTable, id] : order) unread.push_back(id);
  }

  llvm::Error take(Section &section, int id) {
    llvm::Module &source = *section.module;
    if (llvm::Error error = source.materializeMetadata()) return error;
    std::vector<Binding> definitions;
    for (int at : selection.importsFrom(id)) {
      const Import &import = selection.imports[at];
      GlobalValue *global = section.find(import.symbol);
      if (!global || global->isDeclaration() || kindOf(*global) != index.kind(import.symbol))
        return failure("it does not define " + index.originalName(import.symbol) + " as the index says");
      if (isList(import)) continue;
      if (llvm::Error error = global->materialize()) return error;
      definitions.emplace_back(&import, global);
    }
    const Locals locals = bindReferences(section, id, definitions);
    dropAttachmentsOfOthers(source, definitions);
    std::vector<GlobalValue *> moved;
    for (const auto &[import, global] : definitions) {
      if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(global)) {
        object->setMetadata("igc_bif", nullptr);
        restoreComdat(*object, locals);
      }
      // The mover makes an alias copy by itself, on finding that an alias points to it.
      if (import->role == Import::AliasCopy) continue;
      global->setLinkage(GlobalValue::ExternalLinkage);
      moved.push_back(global);
    }
    for (const auto &[global, import] : locals) {
      global->setName(library.travelName(import->symbol));
      global->setLinkage(GlobalValue::ExternalLinkage);
    }
    if (selection.takesUnasked) {
      addLists(source, id, moved);
      library.givesUnasked |= !source.getModuleInlineAsm().empty();
      moveAssembly(source, module);
    }
    filterNamedMetadata(source, moved);
    llvm::Expected<std::vector<int>> homes = sharedNodes.take(source, library.place);
    if (!homes) return homes.takeError();
    for (int home : *homes)
      if (selection.sections.try_emplace(home).second && home != id) unread.push_back(home);
    return move(section, id, moved);
  }

  llvm::Error move(Section &section, int id, llvm::ArrayRef<GlobalValue *> moved) {
    adoptTarget(*section.module, module);
    // The mover would put directives before ARM's assembly, and the linker does so again.
    dropAssembly(*section.module);
    dropRepeatedFlags(*section.module, id);
    if (llvm::Error error = structs.take(*section.module, section.bitcode, moved)) return error;
    const auto addNothing = [](GlobalValue &, llvm::IRMover::ValueAdder) {};
    return mover.move(std::move(section.module), moved, addNothing, /*IsPerformingImport=*/false);
  }

  /// The mover would leave them on the declaration that it makes of a variable that stays behind.
  static void dropAttachmentsOfOthers(llvm::Module &source, llvm::ArrayRef<Binding> definitions) {
    llvm::SmallPtrSet<const GlobalValue *, 16> isTaken;
    for (const auto &[import, global] : definitions) isTaken.insert(global);
    for (llvm::GlobalVariable &variable : source.globals())
      if (!variable.isDeclaration() && !variable.hasLocalLinkage() && !variable.hasAppendingLinkage() &&
          !isTaken.contains(&variable))
        variable.clearMetadata();
  }

  /// An entry that names a definition goes only with that. Any other comes each time, and its repeats are removed
  /// later. But a distinct node is never a repeat, so it comes only in the first import.
  void filterNamedMetadata(llvm::Module &source, llvm::ArrayRef<GlobalValue *> moved) {
    const llvm::SmallPtrSet<GlobalValue *, 16> isMoved(moved.begin(), moved.end());
    for (llvm::NamedMDNode &list : llvm::make_early_inc_range(source.named_metadata())) {
      if (list.getNumOperands() == 0 || &list == source.getModuleFlagsMetadata() || list.getName() == UnitList ||
          list.getName() == SharedNodes::ListName)
        continue;
      filterEntries(list, [&](llvm::MDNode *entry) {
        if (GlobalValue *named = definitionNamedBy(*entry)) return isMoved.contains(named);
        if (!reachesDistinctNode(*entry)) return true;
        library.givesUnasked = true;
        return !library.isLinkedAgain;
      });
      if (list.getNumOperands() == 0) list.eraseFromParent();
    }
  }

  void meet(GlobalValue &global, const GlobalValue &declaration) {
    limitPromises(global, declaration);
    if (!areCalledAlike(global, declaration)) library.disputed.insert(global.getName());
  }

  /// The inputs of one package are linked to one another here, so each declaration in use limits the promises of its
  /// name.
  Locals bindReferences(const Section &section, int id, llvm::ArrayRef<Binding> definitions) {
    for (const auto &[import, global] : definitions) {
      const GlobalValue *declared = index.isLocal(import->symbol) ? nullptr : module.getNamedValue(global->getName());
      if (declared && declared->isDeclaration()) meet(*global, *declared);
    }
    Locals locals;
    for (int member : index.members(id)) {
      const int import = member == None ? None : selection.importOf(member >> 1);
      GlobalValue *local = import != None && index.isLocal(member >> 1) ? section.find(member >> 1) : nullptr;
      if (local) locals.insert({local, &selection.imports[import]});
    }
    for (GlobalValue &global : section.module->global_values()) {
      if (!global.isDeclaration() || global.materialized_use_empty()) continue;
      GlobalValue *known = module.getNamedValue(global.getName());
      if (known && !known->hasLocalLinkage()) meet(*known, global);
    }
    return locals;
  }

  /// A comdat that is named after a local was promoted together with it.
  void restoreComdat(llvm::GlobalObject &object, const Locals &locals) {
    const llvm::Comdat *promoted = object.getComdat();
    const Import *local = promoted ? locals.lookup(object.getParent()->getNamedValue(promoted->getName())) : nullptr;
    if (!local) return;
    llvm::Comdat *original = object.getParent()->getOrInsertComdat(index.originalName(local->symbol));
    original->setSelectionKind(promoted->getSelectionKind());
    object.setComdat(original);
  }

  void addLists(llvm::Module &source, int id, std::vector<GlobalValue *> &moved) {
    for (llvm::GlobalVariable &variable : llvm::make_early_inc_range(source.globals())) {
      if (!variable.hasAppendingLinkage() || !variable.hasInitializer()) continue;
      const std::string name = variable.getName().str();
      std::map<int, std::string> &travelNames = lists[name];
      // The first piece keeps its type, which the whole takes.
      const bool isFirst = travelNames.empty() || id < travelNames.begin()->first;
      llvm::GlobalVariable &piece = isFirst ? variable : asStruct(variable);
      piece.setName(travelNames[id] = "bifpack.list." + std::to_string(id) + "." + name);
      piece.setLinkage(GlobalValue::ExternalLinkage);
      moved.push_back(&piece);
    }
  }

  /// Each section had a piece of these. The index has the order of the whole.
  void orderKeepLists() {
    llvm::StringMap<size_t> ranks;
    for (int root : selection.roots) ranks.try_emplace(library.travelName(root), ranks.size());
    for (llvm::StringRef name : {"llvm.used", "llvm.compiler.used"}) {
      llvm::GlobalVariable *list = module.getNamedGlobal(name);
      auto *array =
          list && list->hasInitializer() ? llvm::dyn_cast<llvm::ConstantArray>(list->getInitializer()) : nullptr;
      if (!array) continue;
      std::vector<llvm::Constant *> members;
      for (llvm::Value *member : array->operands()) members.push_back(llvm::cast<llvm::Constant>(member));
      llvm::sort(members, [&](llvm::Constant *a, llvm::Constant *b) {
        return ranks.lookup(a->stripPointerCasts()->getName()) < ranks.lookup(b->stripPointerCasts()->getName());
      });
      list->setInitializer(llvm::ConstantArray::get(array->getType(), members));
    }
  }

  /// Flags are merged once for each origin, and those that append only once for a program.
  void dropRepeatedFlags(llvm::Module &source, int id) {
    llvm::NamedMDNode *flags = source.getModuleFlagsMetadata();
    if (!flags) return;
    if (!library.origins.insert(index.origin(id)).second) return flags->eraseFromParent();
    filterEntries(*flags, [&](llvm::MDNode *flag) {
      llvm::Module::ModFlagBehavior rule;
      const bool appends = flag->getNumOperands() > 0 &&
                           llvm::Module::isValidModFlagBehavior(flag->getOperand(0), rule) &&
                           rule == llvm::Module::Append;
      library.givesUnasked |= appends;
      return !appends || !library.isLinkedAgain;
    });
  }

  llvm::Error restoreLinkage(Ranks &ranks) {
    for (const Import &import : selection.imports) {
      if (import.role != Import::Definition || isList(import)) continue;
      GlobalValue *global = module.getNamedValue(library.travelName(import.symbol));
      if (!global || global->isDeclaration())
        return failure(library.package.name() + ": the index misplaces " + index.originalName(import.symbol));
      ranks[global] = import.symbol;
      global->setLinkage(index.linkage(import.symbol));
      auto *object = llvm::dyn_cast<llvm::GlobalObject>(global);
      if (object && object->hasAvailableExternallyLinkage()) object->setComdat(nullptr);
    }
    return llvm::Error::success();
  }
};

} // namespace bifpack::detail

#endif
