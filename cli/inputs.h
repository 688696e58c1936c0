// From a command's PATH arguments to texts with their settings, and from its work to the terminal.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.h"
#include "core/source/diagnostic.h"
#include "tablegen/merge.h"
#include "workspace/git_history.h"
#include "workspace/workspace.h"

namespace oplens::cli {

// The options that `Inputs` obeys. A command lists those that make sense for it.
Option llvmOption();
Option stdinFilenameOption();
Option forceExcludeOption();
Option sinceOption();

/// Relative to the current folder if it lies below that, else as it is.
std::string shortPath(StringRef path);

/// Absolute. Throws `UsageError` if it is no folder.
std::string folderNamed(StringRef path);

/// `main` reports what it throws.
template <typename T>
T orThrow(Result<T, workspace::Failure> result) {
  if (!result) throw workspace::Failure(result.error());
  return *std::move(result);
}

struct Input {
  std::string path;  ///< As the user would write it.
  bool isStandardInput = false;
  std::string text;
  FileSettings settings;
  /// Set if the text is bytecode, not UTF-8 or the like. No command's work is given such a file.
  std::optional<Problem> unreadable;
  /// With `--since`, what it held at that revision; empty if it is new.
  std::optional<std::string> textBefore;

  /// That it is `unreadable`, as a finding in `readableText()`.
  Diagnostic whyUnreadable() const;
  /// Empty where the whole file is unreadable, so that there is no line to show.
  StringRef readableText() const {
    return unreadable && unreadable->range.empty() ? StringRef() : text;
  }
  /// A patch that turns the file into `changed`, for `patch -p0` in the current folder.
  std::string patchTo(StringRef changed) const;
};

/// Whether the stream (1 or 2) is a terminal on which the user wants colour.
bool wantsColor(int descriptor);

/// What the work on one file has to say. It is held back so that files print in order.
struct Output {
  std::string out;
  std::string err;
  Status status = Status::Fine;

  void raise(Status to) { status = std::max(status, to); }
  void fail(const workspace::Failure& failure);
  /// The same for an input that is `unreadable`.
  void refuse(const Input& input);
  /// Shows what did not load from a `.td` file. An error raises the status.
  void tell(const tablegen::Notice& notice, Severity severity);
  /// Shows findings on standard error, as `check` words them. An error raises the status.
  /// A finding needs no rule.
  void complain(const Input& input, ArrayRef<Diagnostic> findings);
  void complain(const Input& input, const Problem& problem);
  /// The same, in the order of the text.
  void complain(const Input& input, ArrayRef<Note> errors, ArrayRef<Note> warnings);
  /// Replaces the file safely if the text differs; for standard input, prints the text.
  /// False if it could not.
  bool replace(const Input& input, StringRef text);

  /// Prints both streams.
  Status flush() const;
};

class Inputs {
 public:
  using Work = function_ref<void(const Input&, Output&)>;

  explicit Inputs(const Invocation& invocation);

  /// One file, or `-`. Throws `workspace::Failure`, which `main` reports.
  Input open(StringRef path);
  /// What applies to IR in the current folder, for commands that name no file. Throws likewise.
  FileSettings settingsHere();
  /// The configuration that applies to an input which is already open.
  std::shared_ptr<const workspace::Config> configOf(const Input& input) {
    return *workspace_.configFor(input.path);
  }

  workspace::Workspace& workspace() { return workspace_; }
  /// Those among the operands, as absolute paths.
  std::vector<std::string> folders() const;

  /// Whether a command may change the input: `oplens fmt *` also names READMEs and scripts.
  bool mayEdit(const Input& input);

  /// Calls `work`, on several threads at once, for each file that the operands name or hold (with
  /// `--since`, each that has changed), and gives the outputs in the order of the paths. A file
  /// that cannot be opened has only its failure, and a failure that many files share is reported
  /// once. One that is `unreadable` goes to `onUnreadable`, or is refused if there is none.
  std::vector<Output> collect(Work work, Work onUnreadable = nullptr);
  /// The same, then prints the outputs.
  Status forEach(Work work, Work onUnreadable = nullptr);

 private:
  struct Candidate {
    std::string path;
    bool isNamed = false;  ///< As opposed to found in a folder.
  };

  std::vector<Candidate> candidates(Output& problems);
  /// Nothing if it turns out to be no input of ours.
  std::optional<Input> load(const Candidate& candidate);

  const Invocation& invocation_;
  workspace::Workspace workspace_;
  std::optional<workspace::GitHistory> history_;
};

}  // namespace oplens::cli
