#include "core/exec/compare/sizes.h"

#include <algorithm>
#include <utility>

namespace oplens::exec::comparing {
namespace {

/// Rules are in the order of the ops, and one may change what an earlier one read.
constexpr int kSettlingRounds = 4;

}  // namespace

SizeModel::SizeModel(const Subject& subject, const Signature& signature) {
  adopt(sizeConstraintsOf(subject, signature));
  dropUnrelatedValues();
  findChoices();
}

void SizeModel::adopt(SizeConstraints constraints) {
  llvm::IntEqClasses& classes = constraints.classes;
  classes.compress();
  fixed_.resize(classes.getNumClasses());
  isSize_.resize(classes.getNumClasses());
  for (const auto& [variable, value] : constraints.fixed) {
    if (!fixed_[classes[variable]]) fixed_[classes[variable]] = value;
  }
  for (const unsigned variable : constraints.sizes) isSize_[classes[variable]] = true;

  rules_ = std::move(constraints.rules);
  dims_ = std::move(constraints.dims);
  values_ = std::move(constraints.values);
  const auto renumber = [&](unsigned& variable) { variable = classes[variable]; };
  for (SizeRule& rule : rules_) {
    renumber(rule.target);
    llvm::for_each(rule.operands, renumber);
  }
  for (Variables& dims : dims_) llvm::for_each(dims, renumber);
  for (std::optional<unsigned>& value : values_) {
    if (value) renumber(*value);
  }
}

void SizeModel::dropUnrelatedValues() {
  std::vector<bool> matters = isSize_;
  for (const SizeRule& rule : llvm::reverse(rules_)) {
    for (const unsigned operand : rule.operands) {
      matters[operand] = matters[operand] || matters[rule.target];
    }
  }
  for (std::optional<unsigned>& value : values_) {
    if (value && !matters[*value]) value.reset();
  }
}

void SizeModel::findChoices() {
  std::vector<bool> isChosen(variableCount());
  for (const std::optional<unsigned>& value : values_) {
    if (value) isChosen[*value] = true;
  }
  for (const Variables& dims : dims_) {
    for (const unsigned dim : dims) isChosen[dim] = true;
  }
  for (const SizeRule& rule : llvm::reverse(rules_)) {
    if (!isChosen[rule.target] || fixed_[rule.target]) continue;
    for (const unsigned operand : rule.operands) isChosen[operand] = true;
  }
  for (unsigned variable = 0; variable < isChosen.size(); ++variable) {
    if (isChosen[variable] && !fixed_[variable]) choices_.push_back(variable);
  }
}

void SizeModel::settle(Sizes& sizes) const {
  for (const auto [size, fixed] : llvm::zip(sizes, fixed_)) size = fixed.value_or(size);
  for (int round = 0; round < kSettlingRounds && !choices_.empty(); ++round) {
    for (const SizeRule& rule : rules_) {
      if (fixed_[rule.target]) continue;
      Indices operands;
      for (const unsigned operand : rule.operands) operands.push_back(sizes[operand]);
      int64_t& size = sizes[rule.target];
      const int64_t value = rule.value.evaluate(operands).value_or(size);
      size = std::max(value, rule.isMinimum ? size : 0);
    }
  }
}

Indices SizeModel::shapeOf(unsigned parameter, const Sizes& sizes) const {
  Indices shape;
  for (const unsigned dim : dims_[parameter]) shape.push_back(sizes[dim]);
  return shape;
}

std::optional<int64_t> SizeModel::valueOf(unsigned parameter, const Sizes& sizes) const {
  const std::optional<unsigned> variable = values_[parameter];
  return variable ? std::optional(sizes[*variable]) : std::nullopt;
}

}  // namespace oplens::exec::comparing
