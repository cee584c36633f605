// Puts a selection's definitions back together as one module: the libraries, less what the program cannot need.
//
// LLVM's mover binds references by name. So every import is external while it travels, and each local has a name of
// this import's own, the same in all sections. That also merges a local's copies. The originals come back at the end.
#ifndef BIFPACK_DETAIL_EXCERPT_HPP
#define BIFPACK_DETAIL_EXCERPT_HPP

#include "lists.hpp"
#include "section.hpp"
#include "selection.hpp"
#include "shared-nodes.hpp"
#include "target.hpp"

#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/TypeFinder.h>
#include <llvm/Linker/IRMover.h>

namespace bifpack::detail {

class Excerpt {
public:
  /// The excerpt has the program's target, and its module flags merged with the packages'.
  /// The selection gains the sections that debug information turns out to need.
  static llvm::Expected<std::unique_ptr<llvm::Module>> build(const llvm::Module &program, Selection &selection) {
    auto module = std::make_unique<llvm::Module>(program.getModuleIdentifier(), program.getContext());
    adoptTarget(*module, program);
    copyFlags(program, *module);
    if (llvm::Error error = Excerpt(*module, selection).gather()) return error;
    return module;
  }

private:
  Excerpt(llvm::Module &module, Selection &selection)
      : module(module), selection(selection), mover(module), travellers(selection.imports.size()),
        markKind(module.getContext().getMDKindID("igc_bif")) {}

  llvm::Error gather() {
    for (const auto &section : selection.sections) unread.push_back(section.first);
    for (size_t at = 0; at < unread.size(); ++at) {
      const Key key = unread[at];
      llvm::Expected<llvm::MemoryBufferRef> bytes = selection.packages[key.first].section(key.second);
      if (!bytes) return bytes.takeError();
      if (llvm::Error error = importSection(*bytes, key, selection.sections[key]))
        return failureIn(selection.placeOf(key), std::move(error));
    }
    sharedNodes.unite(module);
    for (const List &list : lists)
      if (llvm::Error error = appendTo(module, list.name, *module.getNamedGlobal(list.travelName))) return error;
    return restore();
  }

  using GlobalValue = llvm::GlobalValue;

  /// What an import needs back when it has arrived.
  struct Traveller {
    /// A declaration's promises limit those of the definition that takes its place.
    GlobalValue::VisibilityTypes visibility = GlobalValue::DefaultVisibility;
    GlobalValue::UnnamedAddr unnamedAddress = GlobalValue::UnnamedAddr::Global;
    /// The local import that its comdat is named after.
    int comdatLeader = None;
    llvm::Comdat::SelectionKind comdatKind = llvm::Comdat::Any;
    GlobalValue *arrived = nullptr;

    void limitBy(const GlobalValue &other) {
      if (visibility == GlobalValue::DefaultVisibility || other.hasHiddenVisibility())
        visibility = other.getVisibility();
      unnamedAddress = GlobalValue::getMinUnnamedAddr(unnamedAddress, other.getUnnamedAddr());
    }

    void giveTo(GlobalValue &global) const {
      global.setUnnamedAddr(unnamedAddress);
      global.setVisibility(visibility);
    }
  };

  /// An appending global, which travels as a plain variable.
  struct List {
    std::string name, travelName;
  };

  /// An import, and a section's global that stands for it.
  using Binding = std::pair<int, GlobalValue *>;

  llvm::Module &module;
  Selection &selection;
  llvm::IRMover mover;
  std::vector<Traveller> travellers;
  std::vector<Key> unread;
  std::vector<List> lists;
  SharedNodes sharedNodes;
  llvm::DenseSet<Key> mergedOrigins;
  const unsigned markKind;

  const Index &indexOf(int import) const { return selection.indexOf(selection.imports[import].package); }
  int symbolOf(int import) const { return selection.imports[import].symbol; }
  bool isLocal(int import) const { return indexOf(import).isLocal(symbolOf(import)); }
  bool isList(int import) const { return indexOf(import).linkage(symbolOf(import)) == GlobalValue::AppendingLinkage; }
  llvm::StringRef originalName(int import) const { return indexOf(import).originalName(symbolOf(import)); }

  std::string travelName(int import) const {
    return isLocal(import) ? "bifpack.local." + std::to_string(import) : originalName(import).str();
  }

  llvm::Error importSection(llvm::MemoryBufferRef bytes, Key key, llvm::ArrayRef<int> imports) {
    llvm::Expected<Section> section =
        Section::open(bytes, module.getContext(), selection.indexOf(key.first), key.second);
    if (!section) return section.takeError();
    llvm::Module &source = *section->module;
    if (llvm::Error error = source.materializeMetadata()) return error;

    std::vector<Binding> definitions;
    std::vector<GlobalValue *> moved;
    for (int import : imports) {
      GlobalValue *global = section->find(symbolOf(import));
      if (!global || global->isDeclaration() || kindOf(*global) != indexOf(import).kind(symbolOf(import)))
        return failure("it does not define " + originalName(import) + " as the index says");
      if (isList(import)) continue;
      if (llvm::Error error = global->materialize()) return error;
      definitions.emplace_back(import, global);
    }
    const std::vector<Binding> locals = bindReferences(*section, key);
    detachComdats(definitions);
    for (const auto &[import, global] : definitions) {
      if (auto *object = llvm::dyn_cast<llvm::GlobalObject>(global)) object->setMetadata(markKind, nullptr);
      // The mover makes an internal copy of a shadow by itself, on finding that an alias points to it.
      if (selection.imports[import].isShadow) continue;
      travellers[import].limitBy(*global);
      global->setLinkage(GlobalValue::ExternalLinkage);
      moved.push_back(global);
    }
    for (const auto &[import, global] : locals) {
      global->setName(travelName(import));
      global->setLinkage(GlobalValue::ExternalLinkage);
    }
    if (selection.givesRoots[key.first])
      addLists(source, moved);
    else
      source.setModuleInlineAsm("");
    llvm::Expected<std::vector<int>> homes = sharedNodes.take(source, key.first);
    if (!homes) return homes.takeError();
    for (int home : *homes)
      if (selection.sections.try_emplace({key.first, home}).second) unread.emplace_back(key.first, home);
    dropEntriesOfOthers(source, moved);
    adoptTarget(source, module);
    dropRepeatedFlags(source, key);

    const std::vector<llvm::StructType *> structs = source.getIdentifiedStructTypes();
    const auto addNothing = [](GlobalValue &, llvm::IRMover::ValueAdder) {};
    if (llvm::Error error = mover.move(std::move(section->module), moved, addNothing, /*IsPerformingImport=*/false))
      return error;
    freeUnusedNames(structs);
    return llvm::Error::success();
  }

  /// Notes what the declarations in use promise, and returns the section's globals that are imported locals.
  std::vector<Binding> bindReferences(const Section &section, Key key) {
    std::vector<Binding> locals;
    for (int member : selection.indexOf(key.first).members(key.second)) {
      if (member == None) continue;
      const bool isDeclaration = (member & 1) == 0;
      const int import = selection.meaningOf(key.first, member >> 1);
      const bool isLocalImport = import != None && isLocal(import);
      GlobalValue *global = isLocalImport || isDeclaration ? section.find(member >> 1) : nullptr;
      if (!global) continue;
      if (isLocalImport)
        locals.emplace_back(import, global);
      else if (global->materialized_use_empty())
        continue;
      else if (import != None)
        travellers[import].limitBy(*global);
      else if (GlobalValue *known = module.getNamedValue(global->getName()))
        mergeDeclaration(*known, *global);
    }
    return locals;
  }

  /// What two declarations of one name still promise together.
  static void mergeDeclaration(GlobalValue &known, const GlobalValue &other) {
    Traveller promises;
    promises.limitBy(known);
    promises.limitBy(other);
    promises.giveTo(known);
    auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&known);
    const auto *otherVariable = llvm::dyn_cast<llvm::GlobalVariable>(&other);
    if (variable && otherVariable && !otherVariable->isConstant()) variable->setConstant(false);
  }

  /// A comdat that is named after a local can be made only when that local has its final name.
  void detachComdats(llvm::ArrayRef<Binding> definitions) {
    llvm::DenseMap<const llvm::Comdat *, int> leaders;
    for (const auto &[import, global] : definitions)
      if (global->hasComdat() && isLocal(import) && global->getComdat()->getName() == global->getName())
        leaders[global->getComdat()] = import;
    for (const auto &[import, global] : definitions) {
      auto *object = llvm::dyn_cast<llvm::GlobalObject>(global);
      if (!object || !object->hasComdat()) continue;
      if (const auto leader = leaders.find(object->getComdat()); leader != leaders.end()) {
        travellers[import].comdatLeader = leader->second;
        travellers[import].comdatKind = object->getComdat()->getSelectionKind();
        object->setComdat(nullptr);
      } else if (selection.imports[import].isShadow)
        object->setComdat(nullptr);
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

  /// Flags are merged once for each origin, since some append.
  void dropRepeatedFlags(llvm::Module &source, Key key) {
    llvm::NamedMDNode *flags = source.getModuleFlagsMetadata();
    const Key origin{key.first, selection.indexOf(key.first).origin(key.second)};
    if (flags && !mergedOrigins.insert(origin).second) source.eraseNamedMetadata(flags);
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

  llvm::Error restore() {
    for (int import = 0; import < int(travellers.size()); ++import) {
      if (selection.imports[import].isShadow || isList(import)) continue;
      GlobalValue *global = travellers[import].arrived = module.getNamedValue(travelName(import));
      if (!global || global->isDeclaration())
        return failure(selection.packages[selection.imports[import].package].name() + ": the index misplaces " +
                       originalName(import));
      if (isLocal(import)) global->setName(originalName(import));
      travellers[import].giveTo(*global);
      global->setLinkage(indexOf(import).linkage(symbolOf(import)));
    }
    for (const Traveller &traveller : travellers)
      if (auto *object = llvm::dyn_cast_or_null<llvm::GlobalObject>(traveller.arrived))
        restoreComdat(traveller, *object);
    return llvm::Error::success();
  }

  void restoreComdat(const Traveller &traveller, llvm::GlobalObject &object) {
    if (object.hasAvailableExternallyLinkage())
      object.setComdat(nullptr);
    else if (traveller.comdatLeader != None && travellers[traveller.comdatLeader].arrived) {
      object.setComdat(module.getOrInsertComdat(travellers[traveller.comdatLeader].arrived->getName()));
      object.getComdat()->setSelectionKind(traveller.comdatKind);
    }
  }
};

} // namespace bifpack::detail

#endif
