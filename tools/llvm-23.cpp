// conda-forge has LLVM 23's library, but neither its tools nor its headers. This program stands in for llvm-as, llvm-dis,
// opt, llvm-link, llvm-nm and lli, by the name that it is called under, with the flags that the tests use.
// It is compiled with LLVM 22's headers, so it keeps to the C interface and to a few classes that 23 has left alone.
#include <llvm-c/Analysis.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Transforms/IPO/Internalize.h>

#include <cstdio>
#include <set>
#include <string>
#include <vector>

namespace {

std::string tool, output = "-", passes;
std::vector<std::string> inputs;
std::set<std::string> flags;
LLVMContextRef context;

const std::set<std::string> KNOWN_FLAGS = {
    // opt and llvm-link
    "S", "disable-output", "disable-verify", "strip-debug", "discard-value-names", "disable-debug-info-type-map",
    "only-needed", "internalize",
    // llvm-nm and lli
    "j", "g", "extern-only", "undefined-only", "defined-only", "format=just-symbols", "jit-kind=mcjit"};

[[noreturn]] void fail(const std::string &message) {
  std::fprintf(stderr, "%s-23: error: %s\n", tool.c_str(), message.c_str());
  std::exit(1);
}

void parse(int count, char **words) {
  // LLVM judges the rest, which are its library's own options.
  std::vector<const char *> others = {words[0]};
  for (int at = 1; at < count; at++) {
    const std::string word = words[at];
    const std::string name = word.substr(std::min(word.find_first_not_of('-'), word.size()));
    if (word[0] != '-' || word == "-") inputs.push_back(word);
    else if (name == "o" && at + 1 < count) output = words[++at];
    else if (name.rfind("passes=", 0) == 0) passes = name.substr(7);
    else if (name.size() == 2 && name[0] == 'O') passes = "default<" + name + ">";
    else if (KNOWN_FLAGS.count(name)) flags.insert(name);
    else others.push_back(words[at]);
  }
  if (inputs.empty()) inputs.push_back("-");
  if (!llvm::cl::ParseCommandLineOptions(others.size(), others.data())) std::exit(1);
}

LLVMModuleRef read(const std::string &path) {
  LLVMMemoryBufferRef buffer;
  LLVMModuleRef module;
  char *message;
  if (path == "-" ? LLVMCreateMemoryBufferWithSTDIN(&buffer, &message)
                  : LLVMCreateMemoryBufferWithContentsOfFile(path.c_str(), &buffer, &message))
    fail(message);
  if (LLVMParseIRInContext2(context, buffer, &module, &message)) fail(message);
  return module;
}

void verify(LLVMModuleRef module) {
  char *message;
  if (!flags.count("disable-verify") && LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) fail(message);
}

void write(LLVMModuleRef module) {
  char *message;
  if (flags.count("disable-output")) return;
  if (tool == "llvm-dis" || flags.count("S")) {
    if (LLVMPrintModuleToFile(module, output.c_str(), &message)) fail(message);
  } else if (LLVMWriteBitcodeToFile(module, output.c_str())) fail("cannot write " + output);
}

void internalize(llvm::Module &module, const llvm::StringSet<> &imported) {
  llvm::internalizeModule(module, [&](const llvm::GlobalValue &global) { return !imported.count(global.getName()); });
}

LLVMModuleRef link() {
  LLVMModuleRef whole = LLVMModuleCreateWithNameInContext("llvm-link", context);
  // The library may want more room for a linker than these headers say.
  llvm::Linker &linker = *new (std::malloc(4096)) llvm::Linker(*llvm::unwrap(whole));
  for (size_t at = 0; at < inputs.size(); at++) {
    LLVMModuleRef part = read(inputs[at]);
    const bool takesAll = at == 0 || !flags.count("only-needed");
    const auto how = takesAll ? llvm::Linker::None : llvm::Linker::LinkOnlyNeeded;
    const auto after = at > 0 && flags.count("internalize") ? internalize : nullptr;
    if (linker.linkInModule(std::unique_ptr<llvm::Module>(llvm::unwrap(part)), how, after)) std::exit(1);
  }
  return whole;
}

void optimize(LLVMModuleRef module) {
  if (flags.count("strip-debug")) LLVMStripModuleDebugInfo(module);
  verify(module);
  if (passes.empty()) return;
  if (LLVMErrorRef error = LLVMRunPasses(module, passes.c_str(), nullptr, LLVMCreatePassBuilderOptions()))
    fail(LLVMGetErrorMessage(error));
}

void listNames(LLVMModuleRef module) {
  std::set<std::string> names;
  const auto add = [&](LLVMValueRef global, LLVMValueRef (*next)(LLVMValueRef)) {
    for (; global; global = next(global)) {
      const std::string name = LLVMGetValueName(global);
      const LLVMLinkage linkage = LLVMGetLinkage(global);
      const bool isDefined = !LLVMIsDeclaration(global) && linkage != LLVMAvailableExternallyLinkage;
      if (linkage == LLVMPrivateLinkage || name.rfind("llvm.", 0) == 0) continue;
      if (linkage == LLVMInternalLinkage && (flags.count("g") || flags.count("extern-only"))) continue;
      if (!flags.count(isDefined ? "undefined-only" : "defined-only")) names.insert(name);
    }
  };
  add(LLVMGetFirstFunction(module), LLVMGetNextFunction);
  add(LLVMGetFirstGlobal(module), LLVMGetNextGlobal);
  add(LLVMGetFirstGlobalAlias(module), LLVMGetNextGlobalAlias);
  add(LLVMGetFirstGlobalIFunc(module), LLVMGetNextGlobalIFunc);
  for (const std::string &name : names) std::puts(name.c_str());
}

int runMain(LLVMModuleRef module) {
  LLVMExecutionEngineRef engine;
  char *message;
  const char *none[] = {"program", nullptr};
  LLVMValueRef main = LLVMGetNamedFunction(module, "main");
  if (!main) fail("there is no main");
  if (LLVMCreateMCJITCompilerForModule(&engine, module, nullptr, 0, &message)) fail(message);
  LLVMRunStaticConstructors(engine);
  const int status = LLVMRunFunctionAsMain(engine, main, 1, none, none + 1);
  LLVMRunStaticDestructors(engine);
  return status;
}

} // namespace

int main(int count, char **words) {
  tool = words[0];
  tool = tool.substr(tool.rfind('/') + 1);
  tool = tool.substr(0, tool.rfind("-23"));
  LLVMInitializeNativeTarget();
  LLVMInitializeNativeAsmPrinter();
  LLVMInitializeNativeAsmParser();
  parse(count, words);
  context = LLVMContextCreate();
  if ((tool == "opt" || tool == "llvm-link") && !flags.count("disable-debug-info-type-map"))
    llvm::unwrap(context)->enableDebugTypeODRUniquing();
  LLVMContextSetDiscardValueNames(context, flags.count("discard-value-names"));
  LLVMModuleRef module = tool == "llvm-link" ? link() : read(inputs[0]);
  if (tool == "llvm-nm") return listNames(module), 0;
  if (tool == "opt") optimize(module);
  if (tool != "llvm-dis") verify(module);
  if (tool == "lli") return runMain(module);
  write(module);
}
