#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/file_settings.h"
#include "core/spec/file.h"
#include "core/spec/yaml/edits.h"
#include "linter/fork_guess.h"
#include "linter/reporter.h"

namespace oplens::linter {

/// What a spec rule looks at. Only what was read from YAML has nodes, so only that gets fixes.
struct SpecContext {
  const spec::File& file;
  const FileSettings& settings;
  /// Set if the file is in a fork that is not configured. No word of it is then taken for a typo.
  std::optional<ForkGuess> fork;

  yaml::Editor editor() const { return {file.text(), file.comments()}; }

  /// Visits the ops with no error at all, in which every value is present.
  void forEachSoundOp(function_ref<void(const spec::Definition&)> visit) const;
  /// Visits the ops that have a YAML tree and no syntax error.
  void forEachYamlOp(function_ref<void(const spec::Definition&)> visit) const;
};

using FixMaker =
    function_ref<void(const spec::Definition&, const spec::Fault&, Diagnostic& reported)>;

/// Reports the faults of one kind that the core has found. A fault's suggestion becomes a fix;
/// `addFixes` may add others, and is called for YAML only.
void reportFaults(spec::FaultKind kind, const SpecContext& context, Reporter& out,
                  FixMaker addFixes = nullptr);

/// A whole `checkSpec`, for a rule that adds no note or fix of its own.
template <spec::FaultKind kind>
void reportFaults(const SpecContext& context, Reporter& out) {
  reportFaults(kind, context, out);
}

std::vector<Diagnostic> lintSpec(const spec::File& file, const FileSettings& settings);

}  // namespace oplens::linter
