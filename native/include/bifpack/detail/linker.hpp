// Lets the packages take turns, as `llvm-link --only-needed` does when it is repeated until nothing changes. In each
// turn LLVM's own linker gets an excerpt of the package, so its rules are those of the running release.
#ifndef BIFPACK_DETAIL_LINKER_HPP
#define BIFPACK_DETAIL_LINKER_HPP

#include "calls.hpp"
#include "compilation.hpp"
#include "diagnostics.hpp"
#include "excerpt.hpp"
#include "undefined.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/ValueMap.h>
#include <llvm/Linker/Linker.h>

namespace bifpack::detail {

class Linker {
public:
  size_t sectionsRead = 0;

  /// With a compilation, the imports get its attributes.
  Linker(llvm::Module &program, llvm::ArrayRef<Package> packages, View view, const ImportOptions &options,
         const Compilation *compilation)
      : program(program), libraries(packages, view), options(options), compilation(compilation), linker(program),
        calls(program, options) {}

  /// Returns the definitions that the program gained.
  llvm::Expected<std::vector<llvm::GlobalValue *>> run() {
    for (const std::string &name : options.required)
      if (!definitionIn(program, name) && !libraries.providerOf(name)) return failure("no package defines " + name);
    std::vector<std::string> requested = options.required;
    llvm::append_range(requested, options.optional);
    creditNewDefinitions(nullptr);
    dropNoCallback();
    RepeatedEntries repeats(program);
    if (llvm::Error error = takeTurns(requested)) return error;
    sharedNodes.unite(program);
    repeats.remove();
    for (const Library &library : libraries.all)
      if (library.givesUnasked && !library.isLinkedAgain) addLinkNote(program, library.package.id());

    std::vector<llvm::GlobalValue *> gained;
    for (llvm::GlobalValue &global : program.global_values()) {
      if (global.isDeclaration() || global.hasAppendingLinkage() || !givers.lookup(&global)) continue;
      libraries.restoreName(global);
      gained.push_back(&global);
    }
    return gained;
  }

  llvm::Error checkCalls(std::vector<std::string> &warnings) const {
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
  SharedNodes sharedNodes;
  /// Each definition's package, or null if the program had it before.
  llvm::ValueMap<const llvm::Value *, const Package *, Unfollowed> givers;
  bool hasLinkedAssembly = false;

  void creditNewDefinitions(const Package *giver) {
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

  llvm::Error takeTurns(llvm::ArrayRef<std::string> required) {
    for (bool isFirst = true, isDone = false; !isDone; isFirst = false) {
      isDone = true;
      for (Library &library : libraries.all) {
        Selection selection(program, libraries, library);
        for (const llvm::GlobalValue &global : program.global_values())
          if (isUndefined(global)) ask(selection, global.getName());
        if (!isFirst && selection.imports.empty()) continue;
        isDone = false;
        if (isFirst) {
          for (const std::string &name : required) ask(selection, name);
          if (llvm::Error error = needUnasked(selection)) return error;
        }
        if (llvm::Error error = showDeclarations(library)) return error;
        if (llvm::Error error = link(selection, isFirst ? required : llvm::ArrayRef<std::string>())) return error;
      }
    }
    return llvm::Error::success();
  }

  void ask(Selection &selection, llvm::StringRef name) {
    Library &library = selection.library;
    if (!definitionIn(program, name) && libraries.providerOf(name) == &library && library.asked.insert(name).second)
      selection.need(selection.index.findDefinition(name, library.view));
  }

  llvm::Error needUnasked(Selection &selection) {
    Library &library = selection.library;
    if (llvm::Error error = needRivalComdats(selection)) return error;
    library.isLinkedAgain = hasLinkNote(program, library.package.id());
    if (!library.isLinkedAgain) selection.needRoots();
    library.givesUnasked = selection.givesUnasked;
    return llvm::Error::success();
  }

  /// Opens a section in a context of its own, so that its struct names are not taken in the program's.
  static llvm::Error peek(const Library &library, int id, llvm::function_ref<void(const Section &)> look) {
    llvm::LLVMContext context;
    llvm::Expected<Section> section = Section::open(library.package, id, context);
    if (!section) return section.takeError();
    look(*section);
    return llvm::Error::success();
  }

  /// The linker compares comdats of one name whether or not anything needs them, so it must be shown the package's.
  /// Two of the kind `any` need no comparison: the program's stays.
  llvm::Error needRivalComdats(Selection &selection) {
    std::map<int, const llvm::Comdat *> byLeader;
    for (const auto &entry : program.getComdatSymbolTable())
      if (const int leader = selection.index.findDefinition(entry.first(), selection.library.view); leader != None)
        byLeader[leader] = &entry.second;
    for (const auto &entry : byLeader) {
      const llvm::Comdat &own = *entry.second;
      const auto compare = [&](const Section &section) {
        const auto &comdats = section.module->getComdatSymbolTable();
        const auto rival = comdats.find(own.getName());
        if (rival == comdats.end()) return;
        if (own.getSelectionKind() == llvm::Comdat::Any && rival->second.getSelectionKind() == llvm::Comdat::Any)
          return;
        selection.contested.insert(&own);
        selection.need(entry.first);
      };
      if (llvm::Error error = peek(selection.library, selection.index.home(entry.first), compare)) return error;
    }
    return llvm::Error::success();
  }

  /// A library's global limits the promises of the program's declaration, even if nothing imported refers to it.
  llvm::Error showDeclarations(const Library &library) {
    for (llvm::GlobalValue &global : program.global_values()) {
      if (!isUndefined(global) || isIntrinsic(global) || libraries.providerOf(global.getName()) == &library) continue;
      const int symbol = library.package.index().find(global.getName(), library.view);
      const int id = symbol == None ? None : library.sectionWith(symbol);
      const auto limit = [&](const Section &section) {
        if (const llvm::GlobalValue *other = section.find(symbol)) limitPromises(global, *other);
      };
      if (id == None) continue;
      if (llvm::Error error = peek(library, id, limit)) return error;
    }
    return llvm::Error::success();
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
    calls.prepare(*excerpt);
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
    creditNewDefinitions(&selection.library.package);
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
