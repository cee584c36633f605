// Lets the packages take turns, as `llvm-link --only-needed` does when it is repeated until nothing changes. In each
// turn LLVM's own linker gets an excerpt of the package, so its rules are those of the running release.
#ifndef BIFPACK_DETAIL_LINKER_HPP
#define BIFPACK_DETAIL_LINKER_HPP

#include "calls.hpp"
#include "commons.hpp"
#include "compilation.hpp"
#include "diagnostics.hpp"
#include "excerpt.hpp"
#include "statics.hpp"
#include "undefined.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/IPO/Internalize.h>

namespace bifpack::detail {

class Linker {
public:
  size_t sectionsRead = 0;

  /// With a compilation, the imports get its attributes.
  Linker(llvm::Module &program, llvm::ArrayRef<Package> packages, View view, const ImportOptions &options,
         const Compilation *compilation)
      : program(program), libraries(packages, view), options(options), compilation(compilation), linker(program),
        calls(program, options), statics(program) {}

  /// Returns the definitions that the program gained.
  llvm::Expected<std::vector<llvm::GlobalValue *>> run() {
    for (const std::string &name : options.required)
      if (!definitionIn(program, name) && libraries.definitionsOf(name).empty())
        return failure("no package defines " + name);
    requested = options.required;
    llvm::append_range(requested, options.optional);
    statics.expose(libraries);
    creditNewDefinitions(nullptr);
    dropNoCallback();
    RepeatedEntries repeats(program);
    if (llvm::Error error = takeTurns()) return error;
    alignCommons();
    if (llvm::Error error = libraries.peeks.error()) return error;
    statics.hide();
    sharedNodes.unite(program);
    repeats.remove();

    std::vector<llvm::GlobalValue *> gained;
    for (llvm::GlobalValue &global : program.global_values()) {
      const Library *giver = givers.lookup(&global);
      if (!giver || global.hasAppendingLinkage()) continue;
      gained.push_back(&global);
      // A declaration can make a definition hidden, and LLVM's verifier rejects the two together.
      if (global.hasHiddenVisibility() && global.hasDLLExportStorageClass())
        global.setDLLStorageClass(llvm::GlobalValue::DefaultStorageClass);
      const Index &index = giver->package.index();
      int symbol = Library::localSymbolOf(global);
      if (symbol != None) global.setName(index.originalName(symbol));
      auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
      if (variable && symbol == None && !global.hasLocalLinkage())
        symbol = index.findDefinition(global.getName(), giver->view);
      if (variable && symbol != None) statics.addImport(*variable, *giver, symbol);
    }
    return gained;
  }

  /// As in `llvm-link --internalize`, LLVM decides which of them must stay visible.
  void internalize(llvm::ArrayRef<llvm::GlobalValue *> imports) {
    llvm::DenseSet<const llvm::GlobalValue *> hidden(imports.begin(), imports.end());
    for (const llvm::GlobalVariable &list : program.globals())
      if (list.hasAppendingLinkage() && givers.lookup(&list)) hidden.insert(&list);
    for (const std::string &name : requested) hidden.erase(program.getNamedValue(name));
    for (const auto &entry : replaced) hidden.erase(program.getNamedValue(entry.first()));
    llvm::internalizeModule(
        program, [&](const llvm::GlobalValue &global) { return !global.hasName() || !hidden.contains(&global); });
    for (const llvm::GlobalValue *global : imports)
      if (const Library *giver = givers.lookup(global); giver && wasInternalized(global->getComdat()))
        libraries.all[giver->place].givesUnasked = true;
  }

  /// Comes when the imports have their final linkage, and the constants their values.
  llvm::Error finish(std::vector<std::string> &warnings) {
    for (const auto &[name, packages] : libraries.rivals) {
      const llvm::GlobalValue *global = program.getNamedValue(name);
      const bool isRequired = !global && llvm::is_contained(options.required, name);
      if (!isRequired && !(global && isUndefined(*global))) continue;
      const std::string text = (packages.first->name() + " and " + packages.second->name() + " give " + name +
                                " different values, so it stays undefined")
                                   .str();
      if (isRequired) return failure(text);
      warnings.push_back(text);
    }
    for (const Library &library : libraries.all)
      if (library.givesUnasked && !library.isLinkedAgain) addLinkNote(program, library.package.id());
    if (llvm::Error error = statics.noteImports()) return error;
    if (sectionsRead == 0) return llvm::Error::success();
    return calls.check([&](const llvm::GlobalValue &global) { return givers.lookup(&global); }, warnings);
  }

private:
  /// A definition that the linker replaces is forgotten.
  struct Unfollowed : llvm::ValueMapConfig<const llvm::Value *> {
    enum { FollowRAUW = false };
  };

  /// The linker takes every appending global, and with it all that it refers to.
  static constexpr const char *RequiredList = "bifpack.required";

  llvm::Module &program;
  Libraries libraries;
  const ImportOptions &options;
  const Compilation *const compilation;
  llvm::Linker linker;
  Calls calls;
  Statics statics;
  SharedNodes sharedNodes;
  /// Each definition's library, or null if the program had it before.
  llvm::ValueMap<const llvm::Value *, const Library *, Unfollowed> givers;
  /// The required names and the optional ones.
  std::vector<std::string> requested;
  /// The program's variables that gave way, with the alignment of those that were `common`.
  llvm::StringMap<llvm::MaybeAlign> replaced;
  bool hasLinkedAssembly = false;

  void creditNewDefinitions(const Library *giver) {
    for (const llvm::GlobalValue &global : program.global_values())
      if (!global.isDeclaration()) givers.insert({&global, giver});
  }

  /// A link may break this promise. LLVM takes it from what it moves, and in llvm-link that includes the program.
  void dropNoCallback() {
#if LLVM_VERSION_MAJOR >= 16
    for (llvm::Function &function : program) {
      if (!function.isIntrinsic()) function.removeFnAttr(llvm::Attribute::NoCallback);
      for (llvm::Instruction &instruction : llvm::instructions(function))
        if (auto *call = llvm::dyn_cast<llvm::CallBase>(&instruction)) call->removeFnAttr(llvm::Attribute::NoCallback);
    }
#endif
  }

  llvm::Error takeTurns() {
    for (bool isFirst = true, isDone = false; !isDone; isFirst = false) {
      isDone = true;
      for (Library &library : libraries.all) {
        Selection selection(program, libraries, library);
        for (const llvm::GlobalValue &global : program.global_values())
          if (isUndefined(global)) ask(selection, global.getName());
        if (!isFirst && selection.imports.empty()) continue;
        isDone = false;
        if (isFirst) {
          for (const std::string &name : requested) ask(selection, name);
          needUnasked(selection);
        }
        showDeclarations(library);
        if (llvm::Error error =
                link(selection, isFirst ? llvm::ArrayRef<std::string>(requested) : llvm::ArrayRef<std::string>()))
          return error;
        makeWayForCommons();
      }
    }
    return llvm::Error::success();
  }

  bool isUsedByImport(llvm::GlobalValue &global) const {
    return llvm::any_of(usersOf(global), [&](const llvm::GlobalValue *user) { return givers.lookup(user); });
  }

  /// A variable that gives way becomes a declaration, which a later turn is asked for.
  void makeWayForCommons() {
    for (llvm::GlobalVariable &own : program.globals()) {
      if (!mayGiveWay(own) || givers.lookup(&own) || !isUsedByImport(own) || !givesWay(own, libraries)) continue;
      replaced[own.getName()] = own.hasCommonLinkage() ? own.getAlign() : llvm::MaybeAlign();
      own.setInitializer(nullptr);
      own.setLinkage(llvm::GlobalValue::ExternalLinkage);
      givers.erase(&own);
    }
  }

  void alignCommons() {
    for (llvm::GlobalVariable &variable : program.globals()) {
      if (!variable.hasCommonLinkage() || (!givers.lookup(&variable) && !isUsedByImport(variable))) continue;
      alignAtLeast(variable, replaced.lookup(variable.getName()));
      alignForAll(variable, givers.lookup(&variable), libraries);
    }
  }

  void ask(Selection &selection, llvm::StringRef name) {
    Library &library = selection.library;
    if (!definitionIn(program, name) && libraries.providerOf(name) == &library && library.asked.insert(name).second)
      selection.need(selection.index.findDefinition(name, library.view));
  }

  void needUnasked(Selection &selection) {
    Library &library = selection.library;
    library.isLinkedAgain = hasLinkNote(program, library.package.id());
    needRivalComdats(selection);
    if (!library.isLinkedAgain) selection.needRoots();
  }

  /// LLVM's internalizer changes a comdat to this kind, which conflicts with the library's in a later import.
  static bool wasInternalized(const llvm::Comdat *comdat) {
    return comdat && comdat->getSelectionKind() == llvm::Comdat::NoDeduplicate;
  }

  void keepInternalizedKinds(llvm::Module &excerpt) const {
    for (auto &entry : excerpt.getComdatSymbolTable()) {
      const auto own = program.getComdatSymbolTable().find(entry.first());
      if (own != program.getComdatSymbolTable().end() && wasInternalized(&own->second))
        entry.second.setSelectionKind(llvm::Comdat::NoDeduplicate);
    }
  }

  /// The linker compares comdats of one name whether or not anything needs them, so it must be shown the package's.
  /// Two of the kind `any` need no comparison: the program's stays.
  void needRivalComdats(Selection &selection) {
    std::map<int, const llvm::Comdat *> byLeader;
    for (const auto &entry : program.getComdatSymbolTable())
      if (const int leader = selection.index.findDefinition(entry.first(), selection.library.view); leader != None)
        byLeader[leader] = &entry.second;
    for (const auto &[leader, own] : byLeader) {
      if (selection.library.isLinkedAgain && wasInternalized(own)) continue;
      const llvm::GlobalValue *other =
          libraries.peeks.find(selection.library.package, selection.index.home(leader), leader);
      if (!other) continue;
      const auto &comdats = other->getParent()->getComdatSymbolTable();
      const auto rival = comdats.find(own->getName());
      if (rival == comdats.end()) continue;
      if (own->getSelectionKind() == llvm::Comdat::Any && rival->second.getSelectionKind() == llvm::Comdat::Any)
        continue;
      selection.contested.insert(own);
      selection.need(leader);
    }
  }

  /// A library's global limits the promises of the program's declaration, even if nothing imported refers to it.
  void showDeclarations(const Library &library) {
    const Index &index = library.package.index();
    llvm::DenseMap<int, llvm::GlobalValue *> declarations;
    for (llvm::GlobalValue &global : program.global_values()) {
      if (!isUndefined(global) || isIntrinsic(global) || libraries.providerOf(global.getName()) == &library) continue;
      if (const int symbol = index.find(global.getName(), library.view); symbol != None) declarations[symbol] = &global;
    }
    for (const auto &[symbol, id] : library.sectionsWith(llvm::to_vector<8>(llvm::make_first_range(declarations))))
      if (const llvm::GlobalValue *other = libraries.peeks.find(library.package, id, symbol))
        limitPromises(*declarations[symbol], *other);
  }

  llvm::Error link(Selection &selection, llvm::ArrayRef<std::string> required) {
    selection.finish();
    std::unique_ptr<llvm::Module> excerpt;
    if (llvm::Error error = Excerpt::build(program, selection, sharedNodes).moveInto(excerpt)) return error;
    sectionsRead += selection.sections.size();
    if (compilation)
      for (llvm::Function &function : *excerpt) compilation->giveTo(function);
    copyFlags(*excerpt, program);
    if (llvm::NamedMDNode *flags = excerpt->getModuleFlagsMetadata()) flags->eraseFromParent();
    if (selection.library.isLinkedAgain) keepInternalizedKinds(*excerpt);
    calls.prepare(*excerpt);
    statics.allowWrites(*excerpt);
    listRequired(*excerpt, required);
    eraseIdleDeclarations(*excerpt);

    // The locals of an earlier turn are external for this one, so that it binds to them.
    std::vector<std::pair<llvm::WeakVH, llvm::GlobalValue::LinkageTypes>> held;
    for (const Import &import : selection.imports) {
      if (import.role != Import::Present) continue;
      llvm::GlobalValue *local = program.getNamedValue(selection.library.travelName(import.symbol));
      held.emplace_back(local, local->getLinkage());
      local->setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
    if (!excerpt->getModuleInlineAsm().empty() && !std::exchange(hasLinkedAssembly, true))
      if (llvm::Error error = linkIn(takeOwnAssembly())) return error;
    if (llvm::Error error = linkIn(std::move(excerpt)))
      return failureIn(selection.library.package.name(), std::move(error));
    for (const auto &[local, linkage] : held)
      if (local) llvm::cast<llvm::GlobalValue>(local)->setLinkage(linkage);
    if (llvm::GlobalVariable *list = program.getNamedGlobal(RequiredList)) list->eraseFromParent();
    creditNewDefinitions(&selection.library);
    return llvm::Error::success();
  }

  llvm::Error linkIn(std::unique_ptr<llvm::Module> module) {
    DiagnosticTrap errors(program.getContext(), llvm::DS_Error);
    const bool hasFailed = linker.linkInModule(std::move(module), llvm::Linker::LinkOnlyNeeded);
    return hasFailed || !errors.messages.empty() ? failure(llvm::join(errors.messages, "; ")) : llvm::Error::success();
  }

  /// Assembly for ARM and for Thumb may meet, so the linker marks each piece that it is given.
  std::unique_ptr<llvm::Module> takeOwnAssembly() {
    auto module = std::make_unique<llvm::Module>(program.getModuleIdentifier(), program.getContext());
    adoptTarget(*module, program);
    moveAssembly(program, *module);
    return module;
  }

  static void listRequired(llvm::Module &excerpt, llvm::ArrayRef<std::string> names) {
    std::vector<llvm::Constant *> required;
    for (const std::string &name : names)
      if (definitionIn(excerpt, name)) required.push_back(excerpt.getNamedValue(name));
    if (required.empty()) return;
    llvm::Constant *entry = llvm::ConstantStruct::getAnon(required);
    auto *type = llvm::ArrayType::get(entry->getType(), 1);
    new llvm::GlobalVariable(excerpt, type, true, llvm::GlobalValue::AppendingLinkage,
                             llvm::ConstantArray::get(type, entry), RequiredList);
  }

  /// To the linker, a declaration that nothing uses would be a request too.
  void eraseIdleDeclarations(const llvm::Module &excerpt) {
    for (const llvm::GlobalValue &offered : excerpt.global_values()) {
      if (offered.isDeclaration() || offered.hasLocalLinkage() || offered.hasAppendingLinkage()) continue;
      llvm::GlobalValue *own = program.getNamedValue(offered.getName());
      if (!own || !own->isDeclaration() || isUndefined(*own)) continue;
      own->removeDeadConstantUsers();
      own->eraseFromParent();
    }
  }
};

} // namespace bifpack::detail

#endif
