#ifndef BIFPACK_DETAIL_DIAGNOSTICS_HPP
#define BIFPACK_DETAIL_DIAGNOSTICS_HPP

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/Support/raw_ostream.h>

#include <string>
#include <vector>

namespace bifpack::detail {

/// A message of ours, for a context's handler. Only code that makes one must have LLVM's own RTTI setting.
class Diagnostic : public llvm::DiagnosticInfo {
public:
  Diagnostic(llvm::DiagnosticSeverity severity, std::string message)
      : DiagnosticInfo(kind(), severity), message(std::move(message)) {}

  void print(llvm::DiagnosticPrinter &printer) const override { printer << "bifpack: " << message; }

private:
  std::string message;

  static int kind() {
    static const int taken = llvm::getNextAvailablePluginDiagnosticKind();
    return taken;
  }
};

/// While it lives, keeps a context's diagnostics of one severity as text. The others go where they went before.
class DiagnosticTrap {
public:
  std::vector<std::string> messages;

  DiagnosticTrap(llvm::LLVMContext &context, llvm::DiagnosticSeverity severity)
      : context(context), severity(severity), previous(context.getDiagnosticHandler()) {
    // A callback, since a subclass would need the RTTI setting that LLVM was built with.
    context.setDiagnosticHandler(std::make_unique<llvm::DiagnosticHandler>());
    context.setDiagnosticHandlerCallBack(receive, this);
  }
  DiagnosticTrap(const DiagnosticTrap &) = delete;
  ~DiagnosticTrap() { context.setDiagnosticHandler(std::move(previous)); }

private:
  llvm::LLVMContext &context;
  const llvm::DiagnosticSeverity severity;
  std::unique_ptr<llvm::DiagnosticHandler> previous;

  // LLVM 19 turned the callback's reference into a pointer.
  static void receive(const llvm::DiagnosticInfo *diagnostic, void *trap) { receive(*diagnostic, trap); }
  static void receive(const llvm::DiagnosticInfo &diagnostic, void *trap) {
    static_cast<DiagnosticTrap *>(trap)->take(diagnostic);
  }

  void take(const llvm::DiagnosticInfo &diagnostic) {
    if (diagnostic.getSeverity() != severity) return passOn(diagnostic);
    llvm::raw_string_ostream stream(messages.emplace_back());
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
  }

  void passOn(const llvm::DiagnosticInfo &diagnostic) {
    std::unique_ptr<llvm::DiagnosticHandler> own = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::move(previous));
    context.diagnose(diagnostic);
    previous = context.getDiagnosticHandler();
    context.setDiagnosticHandler(std::move(own));
  }
};

} // namespace bifpack::detail

#endif
