// Puts a selection's definitions back together as one module: the library, less what the program cannot need.
//
// LLVM's mover binds references by name, so every import is external while it travels. That also merges a local's
// copies. The original linkage comes back at the end.
#ifndef BIFPACK_DETAIL_EXCERPT_HPP
#define BIFPACK_DETAIL_EXCERPT_HPP

#include "assembly.hpp"
#include "lists.hpp"
#include "section.hpp"
#include "selection.hpp"
#include "shared-nodes.hpp"
#include "target.hpp"

#include <llvm/IR/TypeFinder.h>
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

  /// An appending global, which travels as a plain variable.
  struct List {
    std::string name, travelName;
  };

  /// An import, and a section's global that stands for it.
  using Binding = std::pair<const Import *, GlobalValue *>;

  llvm::Module &module;
  Selection &selection;
  Library &library;
  const Index &index;
  SharedNodes &sharedNodes;
  llvm::IRMover mover;
  std::vector<int> unread;
  std::vector<List> lists;

  Excerpt(llvm::Module &module, Selection &selection, SharedNodes &sharedNodes)
      : module(module), selection(selection), library(selection.library), index(selection.index),
        sharedNodes(sharedNodes), mover(module) {}

  bool isList(const Import &import) const { return index.linkage(import.symbol) == GlobalValue::AppendingLinkage; }

  llvm::Error gather() {
    for (const auto &section : selection.sections) unread.push_back(section.first);
    // LLVM merges a library's module flags and takes its target, even if it takes nothing else.
    const bool lacksFlags = llvm::all_of(unread, [&](int id) { return index.members(id).empty(); });
    if (lacksFlags) unread.push_back(library.firstSection());
    for (size_t at = 0; at < unread.size(); ++at) {
      const int id = unread[at];
      llvm::Expected<Section> section = Section::open(library.package, id, module.getContext());
      if (!section) return section.takeError();
      const bool givesOnlyFlags = lacksFlags && at + 1 == unread.size();
      if (llvm::Error error = givesOnlyFlags ? takeFlags(*section, id) : take(*section, id))
        return failureIn(placeOf(library.package, id), std::move(error));
    }
    for (const List &list : lists)
      if (llvm::Error error = appendTo(module, list.name, *module.getNamedGlobal(list.travelName))) return error;
    orderKeepLists();
    return restoreLinkage();
  }

  llvm::Error takeFlags(Section &section, int id) {
    llvm::Module &source = *section.module;
    if (llvm::Error error = source.materializeMetadata()) return error;
    for (llvm::NamedMDNode &list : llvm::make_early_inc_range(source.named_metadata()))
      if (&list != source.getModuleFlagsMetadata()) list.eraseFromParent();
    return move(section, id, {});
  }

  llvm::Error take(Section &section, int id) {
    llvm::Module &source = *section.module;
    if (llvm::Error error = source.materializeMetadata()) return error;
    std::vector<Binding> definitions;
    for (int at : selection.sections[id]) {
      const Import &import = selection.imports[at];
      GlobalValue *global = section.find(import.symbol);
      if (!global || global->isDeclaration() || kindOf(*global) != index.kind(import.symbol))
        return failure("it does not define " + index.originalName(import.symbol) + " as the index says");
      if (isList(import)) continue;
      if (llvm::Error error = global->materialize()) return error;
      definitions.emplace_back(&import, global);
    }
    const std::vector<Binding> locals = bindReferences(section, id, definitions);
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
    for (const auto &[import, global] : locals) {
      global->setName(library.travelName(import->symbol));
      global->setLinkage(GlobalValue::ExternalLinkage);
    }
    if (selection.givesUnasked) {
      addLists(source, moved);
      moveAssembly(source, module);
    }
    llvm::Expected<std::vector<int>> homes = sharedNodes.take(source, library.place);
    if (!homes) return homes.takeError();
    for (int home : *homes)
      if (selection.sections.try_emplace(home).second) unread.push_back(home);
    dropEntriesOfOthers(source, moved);
    return move(section, id, moved);
  }

  llvm::Error move(Section &section, int id, llvm::ArrayRef<GlobalValue *> moved) {
    adoptTarget(*section.module, module);
    // The mover would put directives before ARM's assembly, and the linker does so again.
    dropAssembly(*section.module);
    dropRepeatedFlags(*section.module, id);
    const std::vector<llvm::StructType *> structs = section.module->getIdentifiedStructTypes();
    const auto addNothing = [](GlobalValue &, llvm::IRMover::ValueAdder) {};
    if (llvm::Error error = mover.move(std::move(section.module), moved, addNothing, /*IsPerformingImport=*/false))
      return error;
    freeUnusedNames(structs);
    return llvm::Error::success();
  }

  /// Returns the section's globals that are imported locals. The inputs of one package are linked to one another here,
  /// so each declaration in use limits the promises of its name.
  std::vector<Binding> bindReferences(const Section &section, int id, llvm::ArrayRef<Binding> definitions) {
    for (const auto &[import, global] : definitions) {
      const GlobalValue *declared = index.isLocal(import->symbol) ? nullptr : module.getNamedValue(global->getName());
      if (declared && declared->isDeclaration()) limitPromises(*global, *declared);
    }
    std::vector<Binding> locals;
    for (int member : index.members(id)) {
      const int import = member == None ? None : selection.importOf(member >> 1);
      GlobalValue *local = import != None && index.isLocal(member >> 1) ? section.find(member >> 1) : nullptr;
      if (local) locals.emplace_back(&selection.imports[import], local);
    }
    for (GlobalValue &global : section.module->global_values()) {
      if (!global.isDeclaration() || global.materialized_use_empty()) continue;
      GlobalValue *known = module.getNamedValue(global.getName());
      if (known && !known->hasLocalLinkage()) limitPromises(*known, global);
    }
    return locals;
  }

  /// A comdat that is named after a local was promoted together with it.
  void restoreComdat(llvm::GlobalObject &object, llvm::ArrayRef<Binding> locals) {
    const llvm::Comdat *promoted = object.getComdat();
    if (!promoted) return;
    for (const auto &[import, local] : locals) {
      if (local->getName() != promoted->getName()) continue;
      llvm::Comdat *original = object.getParent()->getOrInsertComdat(index.originalName(import->symbol));
      original->setSelectionKind(promoted->getSelectionKind());
      return object.setComdat(original);
    }
  }

  void addLists(llvm::Module &source, std::vector<GlobalValue *> &moved) {
    for (llvm::GlobalVariable &variable : source.globals()) {
      if (!variable.hasAppendingLinkage()) continue;
      lists.push_back({variable.getName().str(), "bifpack.list." + std::to_string(lists.size())});
      variable.setName(lists.back().travelName);
      variable.setLinkage(GlobalValue::ExternalLinkage);
      moved.push_back(&variable);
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

  /// A struct that stayed behind would keep its name in the context, and a later section's would become `name.1`.
  void freeUnusedNames(llvm::ArrayRef<llvm::StructType *> structs) {
    if (llvm::none_of(structs, [](llvm::StructType *type) { return type->hasName(); })) return;
    llvm::TypeFinder finder;
    finder.run(module, /*onlyNamed=*/true);
    const llvm::DenseSet<llvm::StructType *> used(finder.begin(), finder.end());
    for (llvm::StructType *type : structs)
      if (!used.contains(type)) type->setName("");
  }

  llvm::Error restoreLinkage() {
    for (const Import &import : selection.imports) {
      if (import.role != Import::Definition || isList(import)) continue;
      GlobalValue *global = module.getNamedValue(library.travelName(import.symbol));
      if (!global || global->isDeclaration())
        return failure(library.package.name() + ": the index misplaces " + index.originalName(import.symbol));
      global->setLinkage(index.linkage(import.symbol));
      auto *object = llvm::dyn_cast<llvm::GlobalObject>(global);
      if (object && object->hasAvailableExternallyLinkage()) object->setComdat(nullptr);
    }
    return llvm::Error::success();
  }
};

} // namespace bifpack::detail

#endif
