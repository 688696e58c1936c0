// The Winograd transforms. Each is `M * tile * M^T` for a fixed matrix, applied to all tiles at
// once as two contractions. The matrices are scaled as MLIR scales them, which decides the
// rounding.
#include "core/ir/shapes/winograd.h"

#include <vector>

#include "core/exec/interpreter/handlers.h"
#include "core/exec/values/value_text.h"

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

/// A view whose dims are the row and column in a tile, and then whatever tells tiles apart.
View withDims(View view, Indices shape, Indices strides) {
  view.shape = std::move(shape);
  view.strides = std::move(strides);
  return view;
}

/// An (N, H, W, C) image as (row, column, tile down, tile across, N, C), with tiles `step` apart.
View tiled(const View& image, ArrayRef<int64_t> shape, int64_t step) {
  const Indices& strides = image.strides;
  return withDims(
      image, Indices(shape),
      {strides[1], strides[2], step * strides[1], step * strides[2], strides[0], strides[3]});
}

class Transform {
 public:
  Transform(Session& session, const ir::Op& op, const Matrix& matrix, ScalarType type)
      : session_(session), op_(op), type_(type) {
    matrix_ =
        session.allocate(type, {std::ssize(matrix.rows), std::ssize(matrix.rows[0])}, op.nameRange);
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
          isLast && sum != nullptr ? *sum : session_.allocate(type_, shape, op_.nameRange);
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
    const View scale = session_.allocate(type_, {}, op_.nameRange);
    scale.store(0, Scalar::ofInteger(factor, type_));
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
    runNest(session_, {{sizes, operands, 2, maps, &body}, op_.name, op_.nameRange});
  }

  Session& session_;
  const ir::Op& op_;
  const ScalarType type_;
  View matrix_;
};

void transformOutput(Session& session, const ir::Op& op, const Algorithm& algorithm,
                     const View& input, const View& output) {
  Indices shape = input.shape;
  int factor = 1;
  for (const unsigned side : {0, 1}) {
    if (shape[side] == 1) continue;
    shape[side] = algorithm.size.m;
    factor *= algorithm.outputScale;
  }
  View tiles = tiled(output, shape, 1);
  tiles.strides[2] *= shape[0];
  tiles.strides[3] *= shape[1];
  const Transform transform(session, op, algorithm.output, input.element);
  if (factor == 1 && shape != input.shape) {
    transform.of(input, &tiles);
  } else {
    transform.addScaled(transform.of(input), factor, tiles);
  }
}

}  // namespace

void runWinograd(Frame& frame, const ir::Op& op) {
  const View input = frame.readable(op.operands.front());
  View output = frame.writable(op.operands.back());
  const ir::WinogradSize size = ir::winogradSizeOf(op).value_or(ir::WinogradSize());
  const std::vector<Algorithm> known = algorithms();
  const auto algorithm = llvm::find_if(known, [&](const Algorithm& candidate) {
    return candidate.size.m == size.m && candidate.size.r == size.r;
  });
  const bool isOutput = op.kind == OpKind::LinalgWinogradOutputTransform;
  if (algorithm == known.end()) malformed(op, "only F(2, 3), F(4, 3) and F(2, 5) have matrices");
  if (!input.element.isFloat() || input.element != output.element ||
      input.rank() != (isOutput ? 6 : 4)) {
    malformed(op, "it takes floats of one type, in the usual rank");
  }
  const auto shape = ir::winogradShape(op.kind, size, input.shape);
  if (!shape) undefinedBehaviour(op.nameRange, "at run time " + shape.error());
  if (ArrayRef(*shape) != ArrayRef(output.shape)) {
    undefinedBehaviour(op.nameRange,
                       formatted("at run time the output is {0}, not of the shape {1}",
                                 valueTypeText(output), shapeText(*shape)));
  }
  Session& session = frame.session();
  if (isOutput) {
    transformOutput(session, op, *algorithm, input, output);
  } else if (op.kind == OpKind::LinalgWinogradInputTransform) {
    output.copyFrom(Transform(session, op, algorithm->input, input.element)
                        .of(tiled(input, output.shape, size.m)));
  } else {
    const AffineMap windowFirst = AffineMap::ofDims(4, {1, 2, 3, 0});
    output.copyFrom(Transform(session, op, algorithm->filter, input.element)
                        .of(withDims(input, accessedIndex(windowFirst, input.shape),
                                     accessedIndex(windowFirst, input.strides))));
  }
  if (!op.results.empty()) frame.setResult(op, std::move(output));
}

}  // namespace oplens::exec
