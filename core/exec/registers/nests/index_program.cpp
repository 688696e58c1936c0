#include "core/exec/registers/nests/index_program.h"

#include <algorithm>

#include <llvm/Support/MathExtras.h>

namespace oplens::exec::registers {
namespace {

using NodeKind = IndexNode::Kind;

constexpr IndexId kZero = 0;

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
  if (node.kind != NodeKind::Counter || node.a != kZero || node.b != size) {
    require({false, index, size});
  }
}

bool IndexProgram::evaluate(const Register* r, ArrayRef<const View*> roots, bool mayShorten) {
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
    } else if (!evaluateNode(node, form, mayShorten) ||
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

bool IndexProgram::evaluateNode(const IndexNode& node, int64_t* form, bool mayShorten) {
  if (node.kind == NodeKind::Counter) return evaluateCounter(node, form);
  const int64_t* a = formOf(node.a);
  const int64_t* b = formOf(node.b);
  if (node.kind == NodeKind::Add) {
    for (unsigned n = 0; n <= loopCount_; ++n) form[n] = a[n] + b[n];
    return true;
  }
  if (node.kind != NodeKind::Mul) return evaluateExtreme(node, form, mayShorten);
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
  sizes_[node.number] = size;
  std::copy_n(formOf(node.a), loopCount_ + 1, form);
  form[node.number + 1] = size > 1 ? step[0] : 0;
  return isModestFactor(size);
}

bool IndexProgram::evaluateExtreme(const IndexNode& node, int64_t* form, bool mayShorten) {
  Interval gap = difference(node.a, node.b);
  const int64_t* a = formOf(node.a);
  const int64_t* b = formOf(node.b);
  if (gap.low < 0 && gap.high > 0) {
    if (!mayShorten || !std::equal(a + 2, a + loopCount_ + 1, b + 2)) return false;
    sizes_[0] = std::abs(a[0] - b[0]) / std::abs(a[1] - b[1]) + 1;
    gap = difference(node.a, node.b);
  }
  std::copy_n((gap.high <= 0) == (node.kind == NodeKind::Min) ? a : b, loopCount_ + 1, form);
  // A loop of one iteration changes nothing.
  if (sizes_[0] == 1 && loopCount_ > 0) form[1] = 0;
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
