#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"
#include "core/file_settings.h"
#include "lsp/evaluate/overrides.h"
#include "lsp/evaluate/saved_test.h"
#include "lsp/evaluate/target.h"

namespace oplens::lsp {

/// All that a run reads. It is a copy, so the document may change meanwhile.
struct RunOrder {
  std::string text;
  FileSettings settings;
  std::string folder;  ///< For the paths of inputs; empty if the document is no file.
  Target target;
  Overrides overrides;
  bool isDryRun = false;
};

struct Run {
  std::string title;
  exec::Outcome outcome;
  /// What the attributes would be without the overrides, as far as that is known.
  std::vector<exec::AttributeSetting> originalAttributes;
  /// The cell whose text stopped the run. `Stop::input` says of which input.
  std::optional<exec::Indices> refusedCell;
  /// Why there is no trace, if one was asked for and the run is fine without it.
  std::string traceError;
  SavedTest test = std::string("this run has no result");
};

/// Keeps only as much of what is printed as an editor can show.
exec::Outcome evaluateForEditor(const exec::Subject& subject, const exec::Request& request,
                                exec::Host host);

/// `host` is used only for progress and cancellation.
Run carryOut(const RunOrder& order, exec::Host host);

/// Why the run stopped: the first of the errors that kept it from starting, if there are any.
std::optional<Diagnostic> errorOf(const exec::Outcome& outcome);

}  // namespace oplens::lsp
