// A pass plugin for clang and opt that imports builtins from packages. docs/plugin.md is its manual.
#include <bifpack/detail/mapped.hpp>
#include <bifpack/loader.hpp>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/WithColor.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace {

using bifpack::detail::Diagnostic;
using bifpack::detail::failure;
using bifpack::detail::MappedPackage;

void addItems(std::vector<std::string> &items, llvm::StringRef list, char separator) {
  for (llvm::StringRef item : llvm::split(list, separator))
    if (!item.trim().empty()) items.push_back(item.trim().str());
}

struct Request {
  std::vector<std::string> libraries, settings;

  /// Takes `library=PATHS;set=NAME=VALUE`. The environment gives what that leaves out.
  static llvm::Expected<Request> parse(llvm::StringRef parameters) {
    Request request;
    if (const char *settings = std::getenv("BIFPACK_SET")) addItems(request.settings, settings, ',');
    for (llvm::StringRef parameter : llvm::split(parameters, ';')) {
      if (parameter.consume_front("library="))
        addItems(request.libraries, parameter, llvm::sys::EnvPathSeparator);
      else if (parameter.consume_front("set="))
        request.settings.push_back(parameter.str());
      else if (!parameter.empty())
        return failure("there is no parameter \"" + parameter + "\"; there are library=PATHS and set=NAME=VALUE");
    }
    if (const char *paths = std::getenv("BIFPACK_LIBRARY"); paths && request.libraries.empty())
      addItems(request.libraries, paths, llvm::sys::EnvPathSeparator);
    if (request.libraries.empty())
      return failure("no package is named; set BIFPACK_LIBRARY, or run the pass as bifpack<library=PATH>");
    return request;
  }
};

/// clang loads a plugin for the host's half of a CUDA or HIP compilation too.
bool isDeviceLibraryForHost(const bifpack::Package &package, const llvm::Module &program) {
  const auto isDevice = [](const llvm::Triple &triple) { return triple.isNVPTX() || triple.isAMDGPU(); };
  const llvm::Triple own = bifpack::detail::tripleOf(program);
  return isDevice(llvm::Triple(package.triple(64))) && !isDevice(own) && own.getArch() != llvm::Triple::UnknownArch;
}

llvm::Expected<bifpack::ImportResult> import(llvm::Module &program, llvm::StringRef parameters) {
  llvm::Expected<Request> request = Request::parse(parameters);
  if (!request) return request.takeError();
  std::vector<std::unique_ptr<llvm::MemoryBuffer>> files;
  std::vector<bifpack::Package> packages;
  for (const std::string &path : request->libraries) {
    llvm::Expected<MappedPackage> mapped = MappedPackage::open(path);
    if (!mapped) return mapped.takeError();
    if (isDeviceLibraryForHost(mapped->package, program)) continue;
    files.push_back(std::move(mapped->file));
    packages.push_back(std::move(mapped->package));
  }
  if (packages.empty()) return bifpack::ImportResult();
  bifpack::ImportOptions options;
  options.asBuiltins = true;
  options.set = std::move(request->settings);
  return bifpack::importBuiltins(program, packages, options);
}

struct ImportPass : llvm::PassInfoMixin<ImportPass> {
  std::string parameters;
  /// Becomes true when a pipeline names the pass, which then runs only there.
  std::shared_ptr<const bool> isSuperseded;

  static llvm::StringRef name() { return "bifpack"; }
  static bool isRequired() { return true; }

  llvm::PreservedAnalyses run(llvm::Module &program, llvm::ModuleAnalysisManager &) {
    if (isSuperseded && *isSuperseded) return llvm::PreservedAnalyses::all();
    std::vector<Diagnostic> diagnostics;
    {
      // clang takes a linker's warning to come from a link of its own, and crashes if it is not in one.
      bifpack::detail::DiagnosticTrap warnings(program.getContext(), llvm::DS_Warning);
      llvm::Expected<bifpack::ImportResult> result = import(program, parameters);
      for (const std::string &warning : warnings.messages) diagnostics.emplace_back(llvm::DS_Warning, warning);
      if (!result)
        diagnostics.emplace_back(llvm::DS_Error, llvm::toString(result.takeError()));
      else
        // clang drops a note that follows no other diagnostic, and a warning would stop a build with -Werror.
        for (const std::string &note : result->notes) llvm::WithColor::note() << "bifpack: " << note << "\n";
    }
    for (const Diagnostic &diagnostic : diagnostics) program.getContext().diagnose(diagnostic);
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
  builder.registerPipelineStartEPCallback([isNamed](llvm::ModulePassManager &passes, llvm::OptimizationLevel) {
    // The target has put its own first passes there already, and those, such as NVVMReflect, must see the imports.
    llvm::ModulePassManager all;
    all.addPass(ImportPass{{}, "", isNamed});
    all.addPass(std::move(passes));
    passes = std::move(all);
  });
}

} // namespace

extern "C" LLVM_ATTRIBUTE_WEAK __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo
llvmGetPassPluginInfo() {
  llvm::PassPluginLibraryInfo plugin{};
  plugin.APIVersion = LLVM_PLUGIN_API_VERSION;
  plugin.PluginName = "bifpack";
  plugin.PluginVersion = LLVM_VERSION_STRING;
  plugin.RegisterPassBuilderCallbacks = registerPass;
  return plugin;
}
