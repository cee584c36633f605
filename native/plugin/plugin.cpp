// A pass plugin for clang and opt that imports builtins from packages. docs/plugin.md is its manual.
#include <bifpack/detail/mapped.hpp>
#include <bifpack/loader.hpp>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/WithColor.h>

#include <cstdio>
#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

// Variables are bound when the plugin is loaded, so one that another release lacks would fail before `hostRelease`
// could name the cause.
#if LLVM_VERSION_MAJOR >= 19 && defined(__ELF__)
asm(".weak _ZN4llvm9DbgMarker14EmptyDbgMarkerE");
#endif

namespace {

using bifpack::detail::Diagnostic;
using bifpack::detail::failure;
using bifpack::detail::MappedPackage;

void addItems(std::vector<std::string> &items, llvm::StringRef list, char separator) {
  for (llvm::StringRef item : llvm::split(list, separator))
    if (!item.trim().empty()) items.push_back(item.trim().str());
}

/// The folder that `bifpack dropin` made, if the plugin was loaded from one.
std::optional<std::string> dropinFolder() {
#if __has_include(<dlfcn.h>)
  if (Dl_info own; dladdr(reinterpret_cast<void *>(&dropinFolder), &own) &&
                   llvm::sys::path::filename(own.dli_fname) == bifpack::detail::rules::names::DropinPlugin)
    return llvm::sys::path::parent_path(own.dli_fname).str();
#endif
  return std::nullopt;
}

struct Request {
  std::vector<std::string> libraries, settings;
  /// Whether clang chose the libraries, by linking their stubs.
  bool followsStubs = false;

  /// Takes `library=PATHS;set=NAME=VALUE`. The stubs, or else the environment, give what that leaves out.
  static llvm::Expected<Request> parse(llvm::StringRef parameters, const llvm::Module &program) {
    Request request;
    const std::optional<std::string> folder = dropinFolder();
    if (const char *settings = std::getenv("BIFPACK_SET"); settings && !folder)
      addItems(request.settings, settings, ',');
    for (llvm::StringRef parameter : llvm::split(parameters, ';')) {
      if (parameter.consume_front("library="))
        addItems(request.libraries, parameter, llvm::sys::EnvPathSeparator);
      else if (parameter.consume_front("set="))
        request.settings.push_back(parameter.str());
      else if (!parameter.empty())
        return failure("there is no parameter \"" + parameter + "\"; there are library=PATHS and set=NAME=VALUE");
    }
    if ((request.followsStubs = folder && request.libraries.empty())) {
      for (const llvm::Function &function : program)
        if (const llvm::StringRef file = bifpack::detail::packageOfProbe(function); !file.empty())
          request.libraries.push_back((*folder + "/" + llvm::sys::path::filename(file)).str());
      return request;
    }
    if (const char *paths = std::getenv("BIFPACK_LIBRARY"); paths && request.libraries.empty())
      addItems(request.libraries, paths, llvm::sys::EnvPathSeparator);
    if (request.libraries.empty())
      return failure("no package is named; set BIFPACK_LIBRARY, or run the pass as bifpack<library=PATH>");
    return request;
  }
};

bool isGpu(const llvm::Triple &triple) { return triple.isNVPTX() || triple.isAMDGPU(); }

/// clang loads a plugin for the host's half of a CUDA or HIP compilation too, and one list may serve several GPUs.
bool isLeftOut(const bifpack::Package &package, const llvm::Module &program) {
  return isGpu(llvm::Triple(package.triple(64))) && bifpack::detail::isForeign(package.triple(64), program);
}

llvm::Expected<bifpack::ImportResult> import(llvm::Module &program, llvm::StringRef parameters) {
  llvm::Expected<Request> request = Request::parse(parameters, program);
  if (!request) return request.takeError();
  // As in the host's half of a compilation, or under -nogpulib.
  if (request->libraries.empty()) return bifpack::ImportResult();
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  std::vector<bifpack::Package> packages;
  for (const std::string &path : request->libraries) {
    llvm::Expected<MappedPackage> mapped = MappedPackage::open(path);
    if (!mapped) return mapped.takeError();
    if (!request->followsStubs && isLeftOut(mapped->package, program)) continue;
    files.push_back(std::move(mapped->file));
    packages.push_back(std::move(mapped->package));
  }
  if (packages.empty()) {
    bifpack::ImportResult nothing;
    if (const llvm::Triple own = bifpack::detail::tripleOf(program); isGpu(own))
      nothing.warnings.push_back("no package is for " + own.str() + ": " + llvm::join(request->libraries, ", "));
    return nothing;
  }
  bifpack::ImportOptions options;
  options.asBuiltins = true;
  // clang's own link goes on too.
  options.allowMismatch = true;
  options.set = std::move(request->settings);
  if (!request->followsStubs) return bifpack::importBuiltins(program, packages, options);
  const bool hadNotes = program.getNamedMetadata(bifpack::detail::LinkNoteList);
  auto result = bifpack::detail::importInOrder(program, packages, options, bifpack::detail::Order::OneByOne);
  // clang's own link leaves no note for a later one.
  if (llvm::NamedMDNode *notes = program.getNamedMetadata(bifpack::detail::LinkNoteList); notes && !hadNotes)
    notes->eraseFromParent();
  return result;
}

void importAndReport(llvm::Module &program, llvm::StringRef parameters) {
  std::vector<Diagnostic> diagnostics;
  {
    // clang takes a linker's warning to come from a link of its own, and crashes if it is not in one.
    bifpack::detail::DiagnosticTrap warnings(program.getContext(), llvm::DS_Warning);
    llvm::Expected<bifpack::ImportResult> result = import(program, parameters);
    for (const std::string &warning : warnings.messages) diagnostics.emplace_back(llvm::DS_Warning, warning);
    if (!result) {
      diagnostics.emplace_back(llvm::DS_Error, llvm::toString(result.takeError()));
    } else {
      for (const std::string &warning : result->warnings) diagnostics.emplace_back(llvm::DS_Warning, warning);
      // clang drops a note that follows no other diagnostic, and a warning would stop a build with -Werror.
      for (const std::string &note : result->notes) llvm::WithColor::note() << "bifpack: " << note << "\n";
    }
  }
  for (const Diagnostic &diagnostic : diagnostics) program.getContext().diagnose(diagnostic);
}

struct ImportPass : llvm::PassInfoMixin<ImportPass> {
  std::string parameters;
  /// Becomes true when a pipeline names the pass, which then runs only there.
  std::shared_ptr<const bool> isSuperseded;
  std::shared_ptr<llvm::Module *> lastProgram = std::make_shared<llvm::Module *>();

  static llvm::StringRef name() { return "bifpack"; }
  static bool isRequired() { return true; }

  /// What -print-pipeline-passes shows must run the same again.
  void printPipeline(llvm::raw_ostream &out, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) {
    out << (isSuperseded && *isSuperseded ? "no-op-module" : name());
    if (!parameters.empty()) out << '<' << parameters << '>';
  }

  llvm::PreservedAnalyses run(llvm::Module &program, llvm::ModuleAnalysisManager &) {
    if (isSuperseded && *isSuperseded) return llvm::PreservedAnalyses::all();
    importAndReport(program, parameters);
    *lastProgram = &program;
    return llvm::PreservedAnalyses::none();
  }
};

void registerPass(llvm::PassBuilder &builder) {
  const auto isNamed = std::make_shared<bool>(false);
  builder.registerPipelineParsingCallback([isNamed](llvm::StringRef name, llvm::ModulePassManager &passes,
                                                    llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
    if (!name.consume_front("bifpack")) return false;
    if (!name.empty() && !(name.consume_front("<") && name.consume_back(">"))) return false;
    passes.addPass(ImportPass{{}, name.str(), nullptr});
    return *isNamed = true;
  });
  const ImportPass first{{}, "", isNamed};
  builder.registerPipelineStartEPCallback([first](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
    // The target has put its own first passes there already, and those, such as NVVMReflect, must see the imports.
    llvm::ModulePassManager all;
    all.addPass(ImportPass(first));
    all.addPass(std::move(passes));
    passes = std::move(all);
  });
  // Under -mlink-builtin-bitcode-postopt clang links last, so as to serve the calls that passes have added. No
  // extension point comes after that link, and only then are the stubs there.
  if (llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->registerAfterPassCallback([program = first.lastProgram](llvm::StringRef pass, auto &&...) {
      if (*program && pass.contains("LinkInModulesPass") && bifpack::detail::firstProbeIn(**program))
        importAndReport(**program, "");
    });
}

/// The release of the LLVM that has loaded the plugin. Only its C interface is safe to touch until that is known.
unsigned hostRelease() {
#if __has_include(<dlfcn.h>)
  const auto find = [](const char *name) { return dlsym(RTLD_DEFAULT, name); };
  // These came with 16 and 15. A static build may export no C function at all, and is then trusted.
  if (void *getVersion = find("LLVMGetVersion")) {
    unsigned major, minor, patch;
    reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(getVersion)(&major, &minor, &patch);
    return major;
  }
  if (find("LLVMPointerTypeInContext")) return 15;
  if (find("LLVMContextCreate")) return 14;
#endif
  return LLVM_VERSION_MAJOR;
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo plugin{};
  plugin.APIVersion = LLVM_PLUGIN_API_VERSION;
  if (const unsigned host = hostRelease(); host != LLVM_VERSION_MAJOR) {
    std::fprintf(stderr,
                 "error: bifpack: the plugin is for LLVM %d, and this is LLVM %u; "
                 "build it with `bifpack plugin --llvm-config llvm-config-%u`\n",
                 LLVM_VERSION_MAJOR, host, host);
    // No LLVM accepts this version, so none goes on to crash in the plugin.
    plugin.APIVersion = 0;
  }
  plugin.PluginName = "bifpack";
  plugin.PluginVersion = LLVM_VERSION_STRING;
  plugin.RegisterPassBuilderCallbacks = registerPass;
  return plugin;
}
