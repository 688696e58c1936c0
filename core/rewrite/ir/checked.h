// What `generalize` and `migrate` know of a file before they start, and how they check what they
// made.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/ir/file.h"
#include "core/source/result.h"

namespace oplens::rewrite {

bool isReleaseFault(const ir::Fault& fault);

/// The release nearest to `release` among those of the set, an older one if there is any.
Release nearest(ReleaseSet releases, Release release);

/// Visits every op of the file, each after those that it holds.
void walkInnerFirst(const ir::File& file, function_ref<void(const ir::Op&)> visit);

class CheckedFile {
 public:
  explicit CheckedFile(const ir::File& file);

  /// The release that the op was written for.
  Release releaseOf(const ir::Op& op) const;
  /// The op's error, if it has one in that release too.
  const ir::Fault* errorOf(const ir::Op& op) const;

  struct Outcome {
    std::string text;
    std::vector<ir::Fault> newFaults;  ///< In that text. Their `op` is null.
  };
  /// Applies the edits, and reads the result with the given options. Fails if the edits lost a
  /// comment or broke the syntax, a name or a type.
  Result<Outcome> apply(std::vector<Edit> edits, const ir::Options& options) const;

 private:
  bool isError(const ir::Fault& fault) const;

  const ir::File& file_;
  std::vector<ir::Fault> faults_;
  llvm::DenseMap<const ir::Op*, const ir::Fault*> faultByOp_;
};

/// Where each place in a text lands after edits, which are in order.
class EditMap {
 public:
  explicit EditMap(ArrayRef<Edit> edits);

  /// An offset within replaced text goes to the start of what replaced it.
  Offset forward(Offset offset) const;
  Offset backward(Offset offset) const;

 private:
  static Offset translate(ArrayRef<Range> from, ArrayRef<Range> to, Offset offset);

  std::vector<Range> before_;
  std::vector<Range> after_;
};

/// Gives the edits the text's own line breaks.
std::vector<Edit> withLineBreaksOf(StringRef text, std::vector<Edit> edits);

}  // namespace oplens::rewrite
