// Writes a run as an `oplens: run` comment, if that makes a test which fails when the code changes.
#pragma once

#include <string>
#include <vector>

#include "core/exec/program.h"
#include "core/source/edit.h"

namespace oplens::lsp {

/// The edit, or why the run cannot be such a test. The reason completes "Not saved: ".
using SavedTest = Result<Edit, std::string>;

struct FinishedRun {
  /// The comment that was run. For a function or an op, one with an empty range.
  const exec::RunComment& comment;
  const exec::Request& request;  ///< With the user's overrides.
  const exec::Outcome& outcome;
  /// The attributes as the source has them. They are needed only if the request sets any.
  ArrayRef<exec::AttributeSetting> sourceAttributes;
};

/// A run of a comment with its own inputs replaces that comment. Any other run adds one.
SavedTest saveAsTest(const exec::Program& program, const FinishedRun& run);

/// Whether the two have the same inputs and attributes.
bool isSameRun(const exec::Request& a, const exec::Request& b);

/// Null if none has that name.
const exec::AttributeSetting* findSetting(ArrayRef<exec::AttributeSetting> settings,
                                          StringRef name);

}  // namespace oplens::lsp
