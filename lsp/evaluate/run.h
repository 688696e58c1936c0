#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"
#include "core/exec/op_call.h"
#include "core/file_settings.h"
#include "lsp/evaluate/target.h"

namespace oplens::lsp {

/// What a user has changed in the panel.
struct Overrides {
  std::vector<std::string> inputs;  ///< An empty one is left as it is.
  std::map<std::string, std::string> attributes;
  std::string trace;
};

/// All that a run reads. It is a copy, so the document may change meanwhile.
struct RunOrder {
  std::string text;
  FileSettings settings;
  std::string folder;  ///< For the paths of inputs; empty if the document is no file.
  Target target;
  Overrides overrides;
};

struct Run {
  std::string title;
  exec::Request request;
  exec::Outcome outcome;
  /// Where a comment that records it goes; nothing if a comment cannot name its subject.
  std::optional<Offset> commentPlace;
  std::optional<exec::OpCall> call;  ///< How that comment names a single op of a function.
};

/// Of the host it takes the progress and the cancellation.
Run carryOut(const RunOrder& order, exec::Host host);

/// Why the run stopped, with the first of the errors that kept it from starting.
std::optional<Problem> problemOf(const exec::Outcome& outcome);

/// Writes the run as an `oplens: run` comment, or says why it cannot.
Result<Edit> recordAsComment(StringRef text, Language language, const Run& run);

}  // namespace oplens::lsp
