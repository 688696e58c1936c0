// The Winograd transforms. Each is `M * tile * M^T` for a fixed matrix, applied to all tiles at
// once as two contractions. The matrices are scaled as MLIR scales them, which decides the
// rounding.
#include "core/exec/unstructured/winograd.h"

#include <vector>

#include "core/exec/structured/run_nest.h"

namespace oplens::exec {
namespace {

using ir::OpKind;

/// Whole numbers over one denominator.
struct Matrix {
  int denominator = 1;
  std::vector<std::vector<int>> rows;
};

struct Algorithm {
  ir::WinogradSize size;
  Matrix filter;
  Matrix input;
  Matrix output;
  int outputScale = 1;  ///< Undoes the scaling, for each side that is transformed.
};

// clang-format off
std::vector<Algorithm> algorithms() {
  return {
      {{2, 3},
       {2, {{-2, 0, 0}, {1, -1, 1}, {1, 1, 1}, {0, 0, 2}}},
       {1, {{-1, 0, 1, 0}, {0, -1, 1, 0}, {0, 1, 1, 0}, {0, -1, 0, 1}}},
       {1, {{1, 1, 1, 0}, {0, -1, 1, 1}}},
       1},
      {{4, 3},
       {12, {{12, 0, 0}, {-4, 4, -4}, {-4, -4, -4}, {1, -2, 4}, {1, 2, 4}, {0, 0, 12}}},
       {16, {{4, 0, -5, 0, 1, 0}, {0, 4, -4, -1, 1, 0}, {0, -4, -4, 1, 1, 0},
             {0, 4, -2, -4, 2, 0}, {0, -4, -2, 4, 2, 0}, {0, 4, 0, -5, 0, 1}}},
       {8, {{1, 2, 2, 1, 1, 0}, {0, -2, 2, -2, 2, 0}, {0, 2, 2, 4, 4, 0}, {0, -2, 2, -8, 8, 4}}},
       32},
      {{2, 5},
       {60, {{60, 0, 0, 0, 0}, {10, -10, 10, -10, 10}, {-10, -10, -10, -10, -10},
             {-16, 8, -4, 2, -1}, {1, 2, 4, 8, 16}, {0, 0, 0, 0, 60}}},
       {16, {{2, 3, -4, -3, 2, 0}, {0, 2, 1, -5, 2, 0}, {0, -2, -5, -1, 2, 0},
             {0, 4, -2, -4, 2, 0}, {0, -2, -4, 2, 4, 0}, {0, 2, 3, -4, -3, 2}}},
       {2, {{1, 2, 2, 4, 2, 0}, {0, -2, 2, -2, 4, 1}}},
       16},
  };
}
// clang-format on

std::optional<Algorithm> algorithmFor(ir::WinogradSize size) {
  for (Algorithm& known : algorithms()) {
    if (known.size.m == size.m && known.size.r == size.r) return std::move(known);
  }
  return std::nullopt;
}

/// A view whose dims are the row and column in a tile, and then whatever tells tiles apart.
View withDims(View view, Indices shape, Indices strides) {
  view.shape = std::move(shape);
  view.strides = std::move(strides);
  return view;
}

/// An (N, H, W, C) image as (row, column, tile down, tile across, N, C), with tiles `m` apart,
/// or side by side in a dim that the transform skips.
View tiled(const View& image, ArrayRef<int64_t> shape, int64_t m) {
  const Indices& strides = image.strides;
  const auto step = [&](unsigned side) { return (shape[side] == 1 ? 1 : m) * strides[side + 1]; };
  return withDims(image, Indices(shape),
                  {strides[1], strides[2], step(0), step(1), strides[0], strides[3]});
}

class Transform {
 public:
  Transform(RunContext& context, const Matrix& matrix, ScalarType type, Range where)
      : context_(context), type_(type), where_(where) {
    matrix_ = context.allocate(type, {std::ssize(matrix.rows), std::ssize(matrix.rows[0])}, where);
    int64_t position = 0;
    for (const std::vector<int>& row : matrix.rows) {
      for (const int numerator : row) {
        const double value = static_cast<double>(numerator) / matrix.denominator;
        matrix_.store(position++, Scalar::ofDouble(value, type));
      }
    }
  }

  /// A side of size 1 is left as it is. The last product is added to `sum`, if there is one.
  View of(View tiles, const View* sum = nullptr) const {
    for (const unsigned side : {0, 1}) {
      if (tiles.shape[side] == 1) continue;
      const bool isLast = side == 1 || tiles.shape[1] == 1;
      Indices shape = tiles.shape;
      shape[side] = matrix_.shape[0];
      const View product =
          isLast && sum != nullptr ? *sum : context_.allocate(type_, shape, where_);
      const unsigned rank = tiles.rank();
      AffineMap to = AffineMap::identity(rank + 1);
      to.results.pop_back();
      AffineMap from = to;
      from.results[side] = AffineExpr::dim(rank);
      shape.push_back(tiles.shape[side]);
      multiplyAdd(shape, {matrix_, tiles, product},
                  {AffineMap::ofDims(rank + 1, {side, rank}), from, to});
      tiles = product;
    }
    return tiles;
  }

  void addScaled(const View& tiles, int factor, const View& sum) const {
    const View scale = context_.cellWith(Scalar::ofInteger(factor, type_), where_);
    const AffineMap all = AffineMap::identity(tiles.rank());
    multiplyAdd(tiles.shape, {scale, tiles, sum}, {AffineMap::ofDims(tiles.rank(), {}), all, all});
  }

 private:
  void multiplyAdd(ArrayRef<int64_t> sizes, ArrayRef<View> operands,
                   ArrayRef<AffineMap> maps) const {
    ScalarProgram body;
    for (const unsigned operand : {0, 1, 2}) body.argument(operand, type_);
    body.yields = {
        body.apply(ScalarOp::AddF, type_, {2, body.apply(ScalarOp::MulF, type_, {0, 1})})};
    runNest(context_, {{sizes, operands, 2, maps, &body}, "a Winograd transform", where_});
  }

  RunContext& context_;
  const ScalarType type_;
  const Range where_;
  View matrix_;
};

void transformOutput(RunContext& context, const Algorithm& algorithm, const View& input,
                     const View& output, Range where) {
  Indices shape = input.shape;
  int factor = 1;
  for (const unsigned side : {0, 1}) {
    if (shape[side] == 1) continue;
    shape[side] = algorithm.size.m;
    factor *= algorithm.outputScale;
  }
  const View tiles = tiled(output, shape, algorithm.size.m);
  const Transform transform(context, algorithm.output, input.element, where);
  if (factor == 1 && shape != input.shape) {
    transform.of(input, &tiles);
  } else {
    transform.addScaled(transform.of(input), factor, tiles);
  }
}

}  // namespace

bool Winograd::hasMatrices() const { return algorithmFor(size).has_value(); }

std::optional<StringRef> Winograd::findUnsupported(const View& input) const {
  if (!hasMatrices()) return kKnownSizes;
  if (!input.element.isFloat()) return "its elements must be floats";
  if (kind == OpKind::LinalgWinogradOutputTransform) {
    if (input.rank() != 6) return "its input must have rank 6";
  } else if (input.rank() != 4) {
    return "its input must have rank 4";
  }
  return std::nullopt;
}

void Winograd::run(RunContext& context, const View& input, const View& output, Range where) const {
  const Algorithm algorithm = *algorithmFor(size);
  if (kind == OpKind::LinalgWinogradOutputTransform) {
    transformOutput(context, algorithm, input, output, where);
  } else if (kind == OpKind::LinalgWinogradInputTransform) {
    output.copyFrom(Transform(context, algorithm.input, input.element, where)
                        .of(tiled(input, output.shape, size.m)));
  } else {
    const AffineMap windowFirst = AffineMap::ofDims(4, {1, 2, 3, 0});
    output.copyFrom(Transform(context, algorithm.filter, input.element, where)
                        .of(withDims(input, accessedIndex(windowFirst, input.shape),
                                     accessedIndex(windowFirst, input.strides))));
  }
}

}  // namespace oplens::exec
