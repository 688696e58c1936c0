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

void showReport(Connection& connection, Progress& progress, const std::string& path,
                const std::string& report, bool hasFailed) {
  // An editor with one status line clears it when the progress ends.
  progress.finish();
  if (!path.empty()) showInFile(connection, path, report + "\n");
  connection.notify("window/showMessage",
                    {{"type", hasFailed ? MessageType::Error : MessageType::Info},
                     {"message", path.empty() ? report : report.substr(0, report.find('\n'))}});
}

}  // namespace oplens::lsp
