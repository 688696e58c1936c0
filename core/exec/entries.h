// What can be run in a file, and the `oplens: run` comments that say how.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"
#include "core/file_settings.h"

namespace oplens::spec {
class File;
}

namespace oplens::exec {

/// A function with a body, or an op of a spec. It points into its file.
struct Entry {
  std::string name;
  Range range;
  Range nameRange;
  /// An op whose definition has errors has an empty subject, which `evaluate` must not be given.
  Subject subject;
  std::shared_ptr<const op::StructuredOp> definition;  ///< Owns `subject.definition`.

  bool isRunnable() const { return subject.op != nullptr || subject.definition != nullptr; }
  bool isFunctionWithoutArguments() const;
};

/// In the order of the text.
std::vector<Entry> entriesOf(const ir::File& file);
std::vector<Entry> entriesOf(const spec::File& file);

/// The entries of that name, with or without `@`. No name means `main`, or the only name there is.
std::vector<const Entry*> entriesNamed(ArrayRef<Entry> entries, StringRef name);
/// The single match of `entriesNamed`, or the reason why there is none.
Result<const Entry*, std::string> findEntry(ArrayRef<Entry> entries, StringRef name);

struct RunComment {
  Range range;  ///< A line that ends in a backslash goes on in the next comment.
  Request request;
  /// The entry that `--entry` names, else the one that holds or follows the comment; those of the
  /// comment's own module and unit come first. Null for `--op`, and if there is a problem.
  const Entry* entry = nullptr;
  Subject subject;                                     ///< The entry's, or what `--op` names.
  std::shared_ptr<const op::StructuredOp> definition;  ///< Keeps a registered op's subject alive.
  std::optional<Problem> problem;

  /// Where the comment gives `name` to `flag`: the `f` of `--entry @f`, the `cast` of
  /// `--attr cast=x`.
  std::vector<Range> mentions(StringRef text, StringRef flag, StringRef name) const;
};

/// `comments` are all of the text's, in order, each with its `//` or `#`. An `--op` means what that
/// name would mean in the comment's place, by the settings and by `file` if the text is IR.
std::vector<RunComment> runComments(StringRef text, ArrayRef<Range> comments,
                                    ArrayRef<Entry> entries, const FileSettings& settings = {},
                                    const ir::File* file = nullptr);

/// Makes a run, with no flags, for each function without arguments that holds an expectation (see
/// `ir::Role`), unless one of the comments runs it. Its range is the function's name.
std::vector<RunComment> expectationRuns(ArrayRef<Entry> entries, ArrayRef<RunComment> comments);

/// Visits the flags, named without their dashes, that would make this request.
void forEachFlag(const Request& request, function_ref<void(StringRef flag, StringRef value)> visit);
/// `oplens: run --input ... --expect ...`, without a comment's opener.
std::string runCommentText(const Request& request);
/// The request with all of its inputs spelled out, and the results as its expected values.
Request recordedRequest(Request request, const Outcome& outcome);

}  // namespace oplens::exec
