#include "cli/comparing/pipeline.h"

#include <vector>

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include "cli/inputs.h"
#include "core/source/text.h"
#include "workspace/file_io.h"

namespace oplens::cli {

PipelineLog runPipeline(ArrayRef<std::string> command, StringRef file, bool dumpsModule) {
  const llvm::ErrorOr<std::string> tool = llvm::sys::findProgramByName(command.front());
  if (!tool) throw UsageError(formatted("'{0}' is not on the PATH", command.front()));
  std::vector<std::string> words = command;
  const auto isFile = [&](StringRef word) { return llvm::sys::fs::equivalent(word, file); };
  if (llvm::none_of(command, isFile)) words.push_back(file.str());
  // The dump before the first pass is the reference. With threads, dumps come in no fixed order.
  std::vector<StringRef> flags{"mlir-print-ir-before-all", "mlir-print-ir-after-all",
                               "mlir-disable-threading"};
  if (dumpsModule) flags.emplace_back("mlir-print-ir-module-scope");
  for (const StringRef flag : flags) {
    const auto isFlag = [&](StringRef word) { return word.ltrim('-') == flag; };
    if (llvm::none_of(command, isFlag)) words.push_back("--" + flag.str());
  }

  const std::string out = temporaryLogPath();
  const llvm::FileRemover outRemover(out);
  const std::string err = temporaryLogPath();
  const llvm::FileRemover errRemover(err);
  std::string reason;
  bool neverStarted = false;
  const int status =
      llvm::sys::ExecuteAndWait(*tool, std::vector<StringRef>(words.begin(), words.end()),
                                std::nullopt, {StringRef(), StringRef(out), StringRef(err)},
                                /*SecondsToWait=*/0, /*MemoryLimit=*/0, &reason, &neverStarted);
  if (neverStarted) throw UsageError(formatted("cannot run '{0}': {1}", command.front(), reason));
  PipelineLog log{orThrow(workspace::readFile(err)), status != 0};
  const std::string output = orThrow(workspace::readFile(out));
  // It may be bytecode, which says nothing that the last dump does not.
  if (!StringRef(output).contains('\0')) log.text += output;
  return log;
}

std::string temporaryLogPath() {
  llvm::SmallString<128> path;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("oplens", "log", path)) {
    throw workspace::Failure{"a temporary file", error.message()};
  }
  return path.str().str();
}

}  // namespace oplens::cli
