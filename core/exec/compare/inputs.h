// Proposes the inputs of trials, and learns from those on which BEFORE turns out to be defined.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/exec/compare/samples.h"
#include "core/exec/compare/sizes.h"

namespace oplens::exec::comparing {

struct Input {
  Sizes sizes;  ///< Empty if the values did not come from the size model.
  /// For each of BEFORE's parameters. Inputs share them, so they are never written again.
  std::vector<View> values;

  int64_t elementCount() const;
  bool hasEmptyValue() const;
};

/// Dense and zeroed. Throws `Stop` if there is no room.
View newValue(ScalarType element, ArrayRef<int64_t> shape);
View copyOfValue(const View& value);

class InputSource {
 public:
  /// `given` has the value of each parameter that must always be the same.
  InputSource(const Signature& signature, const SizeModel& model, const Clues& clues,
              std::vector<std::optional<View>> given, bool isFinite, uint64_t seed);

  /// Each retry of a trial makes it likelier that BEFORE is defined: first the integers are small,
  /// then the sizes are those of an accepted input. Nothing if the input would be too large.
  std::optional<Input> propose(uint64_t trial, unsigned attempt);
  /// Records that BEFORE is defined on this input.
  void accept(const Input& input);
  /// Whether `propose` always gives the same input.
  bool isConstant() const;

  /// The number of all inputs, if they are few enough to count.
  std::optional<uint64_t> countAll() const;
  /// One of the `countAll` inputs, for trying every one.
  Input numbered(uint64_t number) const;

  /// The same shapes, with elements of which no two sums or products are likely to be equal.
  Input withArbitraryElements(const Input& input, bool alsoIntegers);
  /// Keeps the first or the last elements of each dim. Nothing unless it gets smaller.
  std::optional<Input> resized(const Input& input, Sizes sizes, bool keepsLast) const;

  const SizeModel& model() const { return model_; }
  bool isGiven(unsigned parameter) const { return given_[parameter].has_value(); }

 private:
  Sizes chooseSizes(uint64_t trial, unsigned attempt);
  int64_t sizeFromClues();
  bool isLikeInteger(unsigned parameter) const;
  void fillTame(const View& value, const Sizes& sizes, unsigned attempt);

  const Signature& signature_;
  const SizeModel& model_;
  const Clues& clues_;
  const std::vector<std::optional<View>> given_;
  Random random_;
  Sampler sampler_;
  std::vector<Input> accepted_;
};

}  // namespace oplens::exec::comparing
