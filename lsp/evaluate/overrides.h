// What a user has changed in the panel, and how that becomes a request to the executor.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/exec/evaluate.h"

namespace oplens::lsp {

struct CellEdit {
  size_t input = 0;
  exec::Indices index;
  std::string text;
};

struct Overrides {
  /// As `--input` takes them, or without a type. An empty one is left as it is.
  std::vector<std::string> inputs;
  /// Changed on top of the inputs. One that lies outside its input is left out.
  std::vector<CellEdit> cells;
  std::map<std::string, std::string> attributes;
  std::string trace;
};

/// Gives the inputs and the attributes that a run of the request would have, without running it.
using DryRun = function_ref<exec::Outcome(exec::Request)>;

struct RefusedCell {
  CellEdit cell;
  std::string reason;
};

/// Leaves the cells out if one of them is refused.
std::optional<RefusedCell> applyOverrides(const Overrides& overrides, DryRun dryRun,
                                          exec::Request& request);

}  // namespace oplens::lsp
