#include "cli/runnable_file.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Path.h>

#include "linter/lint.h"
#include "workspace/file_io.h"

namespace oplens::cli {

std::vector<Diagnostic> RunnableFile::errorsIn(Range range) const {
  if (!errors_) {
    errors_ = ir() != nullptr ? linter::lint(*ir(), input_.settings)
                              : linter::lint(*spec(), input_.settings);
    std::erase_if(*errors_,
                  [](const Diagnostic& found) { return found.severity != Severity::Error; });
  }
  std::vector<Diagnostic> touching;
  for (const Diagnostic& error : *errors_) {
    if (range.touches(error.range)) touching.push_back(error);
  }
  return touching;
}

std::vector<Diagnostic> RunnableFile::explain(const exec::Outcome& outcome) const {
  if (outcome.errors.empty()) return {outcome.stop->diagnostic()};
  // The linter's wording adds each rule's name, but it leaves out the errors that a file silences.
  const std::vector<Diagnostic> named =
      errorsIn(outcome.errors.front().range.through(outcome.errors.back().range));
  return named.size() >= outcome.errors.size() ? named : outcome.errors;
}

exec::Host hostIn(StringRef folder) {
  return {.readFile = [folder = folder.str()](StringRef path) -> Result<std::string> {
    llvm::SmallString<128> full(llvm::sys::path::is_absolute(path) ? "" : folder);
    llvm::sys::path::append(full, path);
    Result<std::string, workspace::Failure> bytes = workspace::readFile(full);
    if (!bytes) return Problem{.message = bytes.error().message};
    return std::move(*bytes);
  }};
}

Option engineOption() {
  return {"engine", "ENGINE", "Both give the same bits; the default is fast", {"exact", "fast"}};
}

Option vscaleOption() {
  return {"vscale", "N", "What the scalable dims of vectors are multiplied by; the default is 1"};
}

Option maxMemoryOption() {
  return {"max-memory", "SIZE", "The most that tensors may take, such as 8G; the default is 2G"};
}

Option toleranceOption() {
  return {"tolerance", "X", "Let floats differ from the expected by X, relatively above 1"};
}

void applyOptions(const Invocation& invocation, exec::Request& request) {
  for (const StringRef flag : exec::requestFlags()) {
    for (const std::string& value : invocation.values(flag)) {
      if (const std::optional<std::string> problem = request.set(flag, value)) {
        throw UsageError(*problem);
      }
    }
  }
}

}  // namespace oplens::cli
