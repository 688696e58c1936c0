#include "lsp/server/result_files.h"

#include <llvm/Support/FileSystem.h>

#include "lsp/protocol/uri.h"
#include "workspace/file_io.h"

namespace oplens::lsp {

std::string newResultFile(ServerState& state, StringRef stem, StringRef extension) {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile(stem, extension, path)) {
    throw RequestError(ErrorCode::RequestFailed,
                       "cannot make a file for the result: " + error.message());
  }
  state.resultFiles.emplace_back(path);
  return path.str().str();
}

void showInFile(Connection& connection, const std::string& path, StringRef text) {
  if (const auto failure = workspace::writeFile(path, text)) {
    throw RequestError(ErrorCode::RequestFailed, failure->str());
  }
  connection.request("window/showDocument", {{"uri", uriOfPath(path)}});
}

}  // namespace oplens::lsp
