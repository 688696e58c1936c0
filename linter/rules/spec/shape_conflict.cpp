#include <utility>

#include "core/source/text.h"
#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// Compares values, since `M + N` and `N + M` are one size. Affine expressions that agree at these
/// unrelated points are equal but for a coincidence, which would only hide a warning.
bool isSameSize(const AffineExpr& a, const AffineExpr& b, unsigned symbolCount) {
  if (a == b) return true;
  for (int64_t seed : {7919, 104729}) {
    SmallVector<int64_t, 16> symbols(symbolCount);
    for (int64_t& symbol : symbols) symbol = seed = seed * 48271 % 65537;
    if (a.evaluate({}, symbols) != b.evaluate({}, symbols)) return false;
  }
  return true;
}

class ShapeChecker {
 public:
  ShapeChecker(const spec::Definition& op, Reporter& out)
      : op_(op), out_(out), symbolCount_(op.symbolCount()), sizes_(op.iterators->size()) {}

  void run() {
    for (const auto [operand, map] : llvm::zip(op_.operands(), *op_.indexingMaps)) {
      if (!operand->is(spec::ArgKind::Scalar) && checkForm(*operand)) compareSizes(*operand, *map);
    }
  }

 private:
  struct LoopSize {
    const spec::Arg* source = nullptr;
    AffineExpr size;
    bool isReported = false;
  };

  bool checkForm(const spec::Arg& tensor) {
    if (!tensor.shape) {
      out_.report(tensor.name.range, "the tensor '{0}' declares no shape", *tensor.name);
    } else if (tensor.shape->dimCount > 0) {
      out_.report(tensor.shape.range, "the shape of '{0}' has dims, but a shape takes symbols only",
                  *tensor.name);
    } else if (tensor.shape->symbolCount != symbolCount_) {
      out_.report(tensor.shape.range,
                  "the shape of '{0}' lists {1}, but most maps of this op list {2}", *tensor.name,
                  counted(tensor.shape->symbolCount, "symbol"), symbolCount_);
    } else {
      return true;
    }
    return false;
  }

  /// Each shape and each loop is reported once at most.
  void compareSizes(const spec::Arg& tensor, const AffineMap& map) {
    bool isReported = false;
    for (const auto [index, size] : llvm::zip(map.results, tensor.shape->results)) {
      const std::optional<unsigned> loop = index.asDim();
      if (!loop) continue;
      LoopSize& known = sizes_[*loop];
      if (!known.source) known = {&tensor, size};
      if (known.source == &tensor || isSameSize(known.size, size, symbolCount_)) continue;
      if (std::exchange(known.isReported, true) || std::exchange(isReported, true)) continue;
      out_.report(tensor.shape.range, "loop '{0}' has size {1} in '{2}' but {3} in '{4}'",
                  op_.loopName(*loop), op_.textOf(size), *tensor.name, op_.textOf(known.size),
                  *known.source->name)
          .note(known.source->shape.range, formatted("the shape of '{0}'", *known.source->name));
    }
  }

  const spec::Definition& op_;
  Reporter& out_;
  unsigned symbolCount_;
  std::vector<LoopSize> sizes_;
};

void checkShapeConflict(const SpecContext& context, Reporter& out) {
  context.forEachSoundOp([&](const spec::Definition& op) { ShapeChecker(op, out).run(); });
}

constexpr Changed kWithShapeConflict(kRowSumExample, "-> (M)>", "-> (N)>");

}  // namespace

extern const Rule kShapeConflict{
    .name = "shape-conflict",
    .severity = Severity::Warning,
    .summary =
        "Two operands give one loop different sizes, or a tensor's shape is missing or ill-formed.",
    .why =
        "The generated op never reads the shapes, so it works; but the spec tells readers and "
        "tools of sizes that the op refuses.",
    .bad = kWithShapeConflict.text(),
    .good = kRowSumExample,
    .checkSpec = checkShapeConflict,
};

}  // namespace oplens::linter
