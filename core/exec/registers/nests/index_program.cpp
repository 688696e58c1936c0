#include "core/exec/registers/nests/index_program.h"

#include <algorithm>
#include <bit>
#include <utility>

#include <llvm/Support/MathExtras.h>

namespace oplens::exec::registers {
namespace {

using NodeKind = IndexNode::Kind;

constexpr IndexId kZero = 0;
/// Each doubles the number of boxes to evaluate.
constexpr int kMaxJoins = 5;

// Within these, no value of a form overflows, nor does the difference of two.
bool isModestOffset(int64_t value) { return llvm::isInt<48>(value); }
bool isModestFactor(int64_t value) { return llvm::isInt<29>(value); }

}  // namespace

IndexId IndexProgram::intern(const IndexNode& node) {
  const auto [entry, isNew] = ids_.try_emplace(node, nodes_.size());
  if (isNew) nodes_.push_back(node);
  return entry->second;
}

std::optional<int64_t> IndexProgram::asConstant(IndexId id) const {
  return nodes_[id].kind == NodeKind::Constant ? std::optional(nodes_[id].number) : std::nullopt;
}

IndexId IndexProgram::constant(int64_t value) { return intern({.number = value}); }

IndexId IndexProgram::inRegister(RegisterId id, unsigned width) {
  return intern({.kind = NodeKind::Register, .a = id, .number = width});
}

IndexId IndexProgram::sizeOf(unsigned root, unsigned dim) {
  return intern({NodeKind::Size, root, dim});
}

IndexId IndexProgram::add(IndexId a, IndexId b) {
  if (a == kZero || b == kZero) return a == kZero ? b : a;
  const std::optional<int64_t> x = asConstant(a);
  const std::optional<int64_t> y = asConstant(b);
  if (x && y && isModestOffset(*x) && isModestOffset(*y)) return constant(*x + *y);
  return intern({NodeKind::Add, std::min(a, b), std::max(a, b)});
}

IndexId IndexProgram::multiply(IndexId a, IndexId b) {
  if (asConstant(a) == 1 || asConstant(b) == 1) return asConstant(a) == 1 ? b : a;
  return intern({NodeKind::Mul, std::min(a, b), std::max(a, b)});
}

IndexId IndexProgram::extreme(bool greatest, IndexId a, IndexId b) {
  if (a == b) return a;
  return intern({greatest ? NodeKind::Max : NodeKind::Min, std::min(a, b), std::max(a, b)});
}

IndexId IndexProgram::counter(IndexId lower, IndexId upper, IndexId step) {
  return intern({NodeKind::Counter, lower, upper, step, loopCount_++});
}

void IndexProgram::require(const Requirement& requirement) {
  if (!llvm::is_contained(requirements_, requirement)) requirements_.push_back(requirement);
}

void IndexProgram::requireEqual(IndexId a, IndexId b) {
  if (a != b) require({true, a, b});
}

void IndexProgram::requireWithin(IndexId index, IndexId size) {
  const IndexNode& node = nodes_[index];
  if (asConstant(index).value_or(-1) >= 0 && node.number < asConstant(size).value_or(0)) return;
  if (node.kind != NodeKind::Counter || node.a != kZero || node.b != size) {
    require({false, index, size});
  }
}

bool IndexProgram::evaluate(const Register* r, ArrayRef<const View*> roots, Freedom freedom) {
  cut_ = atLast_ = 0;
  joins_.clear();
  if (!evaluateBox(r, roots, /*mayCut=*/true)) return false;
  const bool isWhole = cut_ == 0 || (freedom.mayJoin && joinCutLoops(r, roots));
  outerIterations_ = loopCount_ == 0 ? 1 : isWhole ? wholeSizes_[0] : sizes_[0];
  return isWhole || (freedom.mayShorten && cut_ == 1);
}

/// Evaluates each combination of full and last tiles, and sees whether they all lie where one
/// longer loop for each pair would put them.
bool IndexProgram::joinCutLoops(const Register* r, ArrayRef<const View*> roots) {
  if (std::popcount(cut_) > kMaxJoins) return false;
  firstForms_ = forms_;
  firstSizes_ = sizes_;
  firstWholeSizes_ = wholeSizes_;
  bool holds = true;
  // Each subset in rising order, so a loop comes alone before it comes with others.
  for (atLast_ = (0 - cut_) & cut_; holds && atLast_ != 0; atLast_ = (atLast_ - cut_) & cut_) {
    holds = evaluateBox(r, roots, /*mayCut=*/false) &&
            (!std::has_single_bit(atLast_) || findJoin(std::countr_zero(atLast_))) &&
            continuesFirstBox();
  }
  forms_.swap(firstForms_);
  sizes_ = firstSizes_;
  wholeSizes_ = firstWholeSizes_;
  if (!holds) joins_.clear();
  for (const auto [outer, inner] : joins_) {
    sizes_[inner] = sizes_[inner] * std::exchange(sizes_[outer], 1) + lastSizes_[inner];
  }
  return holds;
}

bool IndexProgram::findJoin(unsigned outer) {
  unsigned inner = outer + 1;
  while (inner < loopCount_ && sizes_[inner] >= firstSizes_[inner]) ++inner;
  const auto isTaken = [&](Join join) { return join.inner == inner; };
  if (inner == loopCount_ || (cut_ >> inner & 1) != 0 || llvm::any_of(joins_, isTaken) ||
      firstSizes_[outer] != firstWholeSizes_[outer] - 1 ||
      !isModestFactor(firstWholeSizes_[outer] * firstSizes_[inner])) {
    return false;
  }
  joins_.push_back({outer, inner});
  lastSizes_[inner] = sizes_[inner];
  return true;
}

bool IndexProgram::continuesFirstBox() const {
  Sizes expected = firstSizes_;
  for (const auto [outer, inner] : joins_) {
    if (wholeSizes_[outer] != firstWholeSizes_[outer]) return false;
    if ((atLast_ >> outer & 1) == 0) continue;
    expected[outer] = 1;
    expected[inner] = lastSizes_[inner];
  }
  if (expected != sizes_) return false;
  return llvm::all_of(observed_, [&](IndexId id) {
    const int64_t* first = &firstForms_[id * (loopCount_ + 1)];
    const int64_t* form = formOf(id);
    int64_t offset = first[0];
    for (const auto [outer, inner] : joins_) {
      const int64_t tileStep = first[inner + 1] * firstSizes_[inner];
      if (firstSizes_[outer] > 1 && first[outer + 1] != tileStep) return false;
      if ((atLast_ >> outer & 1) != 0) offset += tileStep * firstSizes_[outer];
    }
    for (unsigned loop = 0; loop < loopCount_; ++loop) {
      if (sizes_[loop] > 1 && form[loop + 1] != first[loop + 1]) return false;
    }
    return form[0] == offset;
  });
}

bool IndexProgram::evaluateBox(const Register* r, ArrayRef<const View*> roots, bool mayCut) {
  const unsigned width = loopCount_ + 1;
  // The factors of what no loop changes stay zero.
  forms_.resize(nodes_.size() * width);
  sizes_.fill(1);
  int64_t* form = forms_.data();
  for (const IndexNode& node : nodes_) {
    if (node.kind == NodeKind::Constant) {
      form[0] = node.number;
    } else if (node.kind == NodeKind::Register) {
      if (r[node.a].undefined != 0) return false;
      form[0] = llvm::SignExtend64(r[node.a].bits, node.number);
    } else if (node.kind == NodeKind::Size) {
      form[0] = roots[node.a]->shape[node.b];
    } else if (!evaluateNode(node, form, mayCut) ||
               !std::all_of(form + 1, form + width, isModestFactor)) {
      return false;
    }
    if (!isModestOffset(form[0])) return false;
    form += width;
  }
  return llvm::all_of(requirements_, [&](const Requirement& requirement) {
    const Interval beyond = difference(requirement.a, requirement.b);
    if (requirement.isEquality) return beyond.low == 0 && beyond.high == 0;
    return beyond.high < 0 && difference(requirement.a, kZero).low >= 0;
  });
}

bool IndexProgram::evaluateNode(const IndexNode& node, int64_t* form, bool mayCut) {
  if (node.kind == NodeKind::Counter) return evaluateCounter(node, form);
  const int64_t* a = formOf(node.a);
  const int64_t* b = formOf(node.b);
  if (node.kind == NodeKind::Add) {
    for (unsigned n = 0; n <= loopCount_; ++n) form[n] = a[n] + b[n];
    return true;
  }
  if (node.kind != NodeKind::Mul) return evaluateExtreme(node, form, mayCut);
  if (!isConstant(b)) std::swap(a, b);
  bool fails = !isConstant(b);
  for (unsigned n = 0; n <= loopCount_; ++n) fails |= __builtin_mul_overflow(a[n], b[0], &form[n]);
  return !fails;
}

bool IndexProgram::evaluateCounter(const IndexNode& node, int64_t* form) {
  const Interval length = difference(node.b, node.a);
  const int64_t* step = formOf(node.c);
  if (length.low != length.high || length.low <= 0 || !isConstant(step) || step[0] <= 0) {
    return false;
  }
  const int64_t size = step[0] == 1 ? length.low : (length.low - 1) / step[0] + 1;
  if (!isModestFactor(size) || (size > 1 && !isModestFactor(step[0]))) return false;
  const auto loop = static_cast<unsigned>(node.number);
  const bool isAtLast = (atLast_ >> loop & 1) != 0;
  wholeSizes_[loop] = size;
  sizes_[loop] = isAtLast ? 1 : size - (cut_ >> loop & 1);
  std::copy_n(formOf(node.a), loopCount_ + 1, form);
  if (isAtLast) form[0] += (size - 1) * step[0];
  form[loop + 1] = sizes_[loop] > 1 ? step[0] : 0;
  return sizes_[loop] > 0;
}

bool IndexProgram::evaluateExtreme(const IndexNode& node, int64_t* form, bool mayCut) {
  Interval gap = difference(node.a, node.b);
  const int64_t* a = formOf(node.a);
  const int64_t* b = formOf(node.b);
  if (gap.low < 0 && gap.high > 0) {
    const int64_t* end = a + loopCount_ + 1;
    const auto [inA, inB] = std::mismatch(a + 1, end, b + 1);
    if (!mayCut || !std::equal(inA + 1, end, inB + 1)) return false;
    const auto loop = static_cast<unsigned>(inA - a - 1);
    cut_ |= 1U << loop;
    sizes_[loop] = std::abs(a[0] - b[0]) / std::abs(*inA - *inB) + 1;
    gap = difference(node.a, node.b);
  }
  std::copy_n((gap.high <= 0) == (node.kind == NodeKind::Min) ? a : b, loopCount_ + 1, form);
  for (unsigned loop = 0; loop < loopCount_; ++loop) {
    if (sizes_[loop] == 1) form[loop + 1] = 0;
  }
  return true;
}

bool IndexProgram::isConstant(const int64_t* form) const {
  return std::all_of(form + 1, form + 1 + loopCount_, [](int64_t factor) { return factor == 0; });
}

IndexProgram::Interval IndexProgram::difference(IndexId a, IndexId b) const {
  const int64_t* x = formOf(a);
  const int64_t* y = formOf(b);
  Interval range{x[0] - y[0], x[0] - y[0]};
  for (unsigned loop = 0; loop < loopCount_; ++loop) {
    const int64_t reach = (x[loop + 1] - y[loop + 1]) * (sizes_[loop] - 1);
    (reach < 0 ? range.low : range.high) += reach;
  }
  return range;
}

}  // namespace oplens::exec::registers
