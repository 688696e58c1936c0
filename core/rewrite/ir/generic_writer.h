// Writes instantiated ops and scalar programs as IR, in the syntax of a release.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/ir/structured.h"
#include "core/rewrite/ir/editor.h"

namespace oplens::rewrite {

/// What a structured op computes in one release.
struct Meaning {
  ir::Structured model;
  op::Instance instance;
};

/// Gives the op's meaning, or why the release refuses the op.
Result<Meaning, std::string> meaningOf(const ir::Op& op, Release release);

/// Replaces the op with a `linalg.generic`. If it cannot, it edits nothing and gives the reason.
std::optional<std::string> writeGeneric(Editor& editor, const ir::Op& op, const Meaning& meaning,
                                        Release release);

/// An `affine_map<...>` for each operand, over the names of the op's loops.
std::vector<std::string> mapTexts(const op::Instance& instance);

/// How a release writes the op that the newest one calls `name`; empty if it has none.
StringRef opNameIn(StringRef name, Release release);

/// A line for each instruction that is no argument. On entry `names` has the names of the
/// arguments; on return, those of all values. Nothing if the release lacks one of the ops.
std::optional<std::vector<std::string>> programLines(
    const ScalarProgram& program, Release release, std::vector<std::string>& names,
    function_ref<std::string(StringRef wish)> newName);

}  // namespace oplens::rewrite
