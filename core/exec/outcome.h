#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/exec/stop.h"
#include "core/exec/values/view.h"

namespace oplens::exec {

/// An input or a result. values/value_text.h prints it.
struct NamedValue {
  std::string name;  ///< `A`, `%x`, `result`, `result1`.
  std::string type;  ///< As declared: `tensor<?x4xf32>`, `i32`.
  View data;         ///< Dense; of rank 0 for a scalar.
  bool isMadeUp = false;
  /// For a result: the position of the memref argument whose final contents it is.
  std::optional<unsigned> argument;
};

struct AttributeSetting {
  /// As `--attr` takes it: `cast`, or `cast#2` for the second of several ops that have one.
  std::string name;
  std::string value;                 ///< In force, as `--attr` takes it.
  std::vector<std::string> choices;  ///< For a function attribute.
  Range op;                          ///< Of the op's name, in IR.
};

/// How one element came about. It has steps if a structured op computed it.
struct Trace {
  struct Read {
    std::string operand;
    std::optional<unsigned> input;  ///< Its place in `Outcome::inputs`, if it is one of them.
    Indices index;
    std::string value;
    std::string cast;  ///< `cast_signed<f32>`; empty if the element is used as it is.
    std::string castValue;
  };
  struct Step {
    Indices point;  ///< For each loop.
    std::vector<Read> reads;
    std::string value;  ///< Of the element afterwards.
  };
  /// A value that a link was computed from.
  struct Source {
    std::string element;  ///< As the op names it: `%x`, `%v[2]`. It may be empty.
    std::string value;
    std::optional<size_t> link;  ///< The place in `chain` of the link that computed it.
    /// Without a link: where it is from, unless its name tells: `input %a[0, 2]`,
    /// `tensor.empty on line 3`.
    std::string origin;
    std::optional<unsigned> input;  ///< Its place in `Outcome::inputs`, if it is from one of them.
    Indices index;                  ///< In that input.
  };
  /// A value that was computed or stored on the way from the inputs to the element.
  struct Link {
    std::string element;
    std::string value;
    std::string op;  ///< `arith.addi on line 4`.
    Range range;
    /// The induction variables of the loops around the op, outermost first.
    std::vector<std::pair<std::string, int64_t>> iteration;
    std::vector<Source> sources;
    uint64_t omittedSources = 0;
  };

  static constexpr size_t kMaxSteps = 4096;
  static constexpr size_t kMaxLinks = 256;

  std::string element;  ///< `C[1, 2]`.
  Range range;          ///< Of the op.
  std::vector<std::string> loops;
  std::string initial;      ///< Empty if the body does not read the output.
  std::vector<Step> steps;  ///< The first `kMaxSteps`.
  uint64_t stepCount = 0;
  std::string final;
  /// Where the element is from, if the steps do not tell: `comes from memref.store on line 4`.
  std::string origin;
  /// In IR, the latest first. Empty if the element was not computed, or if the steps tell all.
  std::vector<Link> chain;
  bool isChainCut = false;  ///< Whether it ends before it has reached all of its inputs.

  /// For a terminal; ends with a line break.
  std::string str() const;
};

struct Outcome {
  /// As they were before the run; an op's outputs are among them. Set even if the run stopped.
  std::vector<NamedValue> inputs;
  std::vector<AttributeSetting> attributes;
  /// What a function returned, then the memref arguments that it wrote to; or an op's outputs.
  std::vector<NamedValue> results;
  /// The positions of the memref arguments that it freed.
  std::vector<unsigned> freedArguments;
  /// What the program printed, unless `Host::print` took it.
  std::string printed;
  std::optional<Trace> trace;

  std::optional<Stop> stop;
  /// With `Stop::Kind::Invalid`, all of the errors.
  std::vector<Diagnostic> errors;
  /// One for each expectation that failed; it may have several lines.
  std::vector<std::string> mismatches;
  uint64_t peakBytes = 0;
  uint64_t steps = 0;  ///< As `CallLimits` counts them.

  /// For a terminal: made-up inputs, then results, then the trace.
  std::string str() const;
};

}  // namespace oplens::exec
