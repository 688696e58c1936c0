// The executor's entry, for the command line and the server alike.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "core/exec/outcome.h"
#include "core/exec/request.h"
#include "core/op/structured_op.h"

namespace oplens::ir {
class File;
struct Op;
}  // namespace oplens::ir

namespace oplens::exec {

class FileFacts;

/// What to evaluate. An empty subject means the built-in op that the request names.
struct Subject {
  const ir::File* file = nullptr;
  /// A function of that file, or a single structured op, whose operands become the inputs.
  const ir::Op* op = nullptr;
  /// Or else an op of a spec.
  const op::StructuredOp* definition = nullptr;
  /// For an op of a spec or a built-in one.
  std::optional<Release> release;
  /// For an editor: allows errors in ops that the run does not reach.
  bool toleratesErrorsElsewhere = false;
  /// Shared by the entries of a file. Without it, the run verifies the file by itself.
  std::shared_ptr<FileFacts> facts;
};

/// The world outside a run. Any part may be left out. The functions are called on other threads,
/// one at a time, while `evaluate` waits.
struct Host {
  /// The bytes of the file that `@path` names, or why there are none.
  std::function<Result<std::string>(StringRef path)> readFile;
  std::function<void(StringRef text)> print;
  /// About ten times a second in a long run: the op at work, and its share done from 0 to 1.
  std::function<void(StringRef opName, double done)> progress;
  const std::atomic<bool>* cancelled = nullptr;
};

/// Verifies what it is given, runs it and compares with the expected values. Never throws.
/// prepared_call.h is for calling one subject often.
Outcome evaluate(const Subject& subject, const Request& request, const Host& host = {});

}  // namespace oplens::exec
