#include <cstdio>
#include <new>

#include <llvm/Support/ErrorHandling.h>

#include "cli/commands.h"
#include "lsp/server/server.h"

namespace oplens::cli {
namespace {

Status runLsp(const Invocation& /*invocation*/) {
  // Where another command would exit, the server fails one request and goes on.
  std::set_new_handler(nullptr);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { throw std::bad_alloc(); });
  // The protocol asks for status 1 if the client leaves without a shutdown.
  return lsp::serve(stdin, stdout) ? Status::Fine : Status::InputAtFault;
}

}  // namespace

Command lspCommand() {
  return {
      .name = "lsp",
      .summary = "Run the language server",
      .description =
          "Speaks the Language Server Protocol on standard input and output, for IR and for op "
          "specs. An editor starts it; docs/editors.md has the set-ups.",
      .options = {{.name = "stdio", .help = "Has no effect; some editors always pass it"}},
      .run = runLsp,
  };
}

}  // namespace oplens::cli
