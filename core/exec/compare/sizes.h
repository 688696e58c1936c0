// Which sizes of a program's arguments go together.
//
// `settle` applies the program's `SizeConstraints` to any choice of values, which gives sizes that
// probably run. A constraint that the model misses only wastes a trial, in which BEFORE stops.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/exec/compare/size_constraints.h"

namespace oplens::exec::comparing {

/// A value for each variable.
using Sizes = std::vector<int64_t>;

class SizeModel {
 public:
  /// `signature` is the subject's, with whatever else is known of its shapes.
  SizeModel(const Subject& subject, const Signature& signature);

  size_t variableCount() const { return fixed_.size(); }
  /// The variables to choose values for: those that are not fixed and that the arguments depend on.
  ArrayRef<unsigned> choices() const { return choices_; }
  /// Whether it is an offset or a subscript, for which 0 is an ordinary value.
  bool isPosition(unsigned variable) const { return !isSize_[variable]; }

  /// Applies the static sizes and the rules.
  void settle(Sizes& sizes) const;
  Indices shapeOf(unsigned parameter, const Sizes& sizes) const;
  /// For an `index` argument that is used as a size, an offset or a subscript.
  std::optional<int64_t> valueOf(unsigned parameter, const Sizes& sizes) const;

 private:
  /// Renumbers the variables, so that each stands for a class of merged ones.
  void adopt(SizeConstraints constraints);
  /// Forgets the `index` arguments that no size depends on.
  void dropUnrelatedValues();
  void findChoices();

  std::vector<std::optional<int64_t>> fixed_;
  std::vector<bool> isSize_;
  std::vector<SizeRule> rules_;
  std::vector<unsigned> choices_;
  /// For each parameter: the variables of its dims, and that of its value.
  std::vector<Variables> dims_;
  std::vector<std::optional<unsigned>> values_;
};

}  // namespace oplens::exec::comparing
