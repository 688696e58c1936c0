// The ops of linalg that are not structured.

#include <array>

#include "core/ir/shapes/pack.h"
#include "core/ir/shapes/winograd.h"
#include "core/ir/verify/check.h"
#include "core/ir/verify/control_flow.h"
#include "core/ir/verify/structured_ops.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool checkYield(Check& check) {
  const Op& op = check.op;
  const Op& owner = *op.parentOp();
  if (owner.kind == OpKind::TensorPad) return checkYieldsElement(check);
  if (!isStructured(owner)) return true;
  const ArrayRef<Use> outputs = owner.outputs();
  if (op.operands.size() != outputs.size()) {
    return check.fail(FaultKind::YieldMismatch, op.nameRange,
                      "the body yields {0}, but the op has {1}",
                      counted(op.operands.size(), "value"), counted(outputs.size(), "output"));
  }
  for (const auto [value, output] : llvm::zip_equal(op.operands, outputs)) {
    const Type element = elementInBody(output.type, check.release);
    if (value.type == element) continue;
    const StringRef name = check.text(output.range);
    return check
        .fail(FaultKind::YieldMismatch, value.range, "the body yields {0}, but '{1}' holds {2}",
              value.type, name, element)
        .note(output.range, formatted("'{0}' is {1}", name, output.type));
  }
  return true;
}

bool checkIndex(Check& check) {
  const Op& op = check.op;
  const Op* owner = op.parentOp();
  if (owner == nullptr || (check.parent.isSound && !isStructured(*owner))) {
    return check.fail(FaultKind::MisplacedOp, op.nameRange,
                      "'{0}' must stand directly in the body of a structured op", op.name);
  }
  const int64_t dim = check.integer("dim");
  const std::optional<unsigned> loops = check.parent.loopCount;
  return !loops || static_cast<uint64_t>(dim) < *loops ||
         check.fail(FaultKind::BadIndexAttribute, check.placeOfAttr("dim"),
                    "there is no loop {0}: '{1}' has {2}", dim, owner->name,
                    counted(*loops, "loop"));
}

bool checkSoftmax(Check& check) {
  const Use& input = check.op.operand("input");
  const Use& output = check.op.operand("output");
  const int64_t dim = check.integer("dimension");
  if (static_cast<uint64_t>(dim) >= input.type.rank()) {
    return check.fail(FaultKind::BadIndexAttribute, check.placeOfAttr("dimension"),
                      "{0} has no dim {1}", input.type, dim);
  }
  if (!compatibleShapes(input.type.shape(), output.type.shape())) {
    return check
        .fail(FaultKind::ShapeMismatch, output.range, "the input is {0}, but the output is {1}",
              shapeText(input.type.shape()), shapeText(output.type.shape()))
        .note(input.range, "the input");
  }
  return checkResultsAreOutputs(check, output);
}

bool checkPackedShape(Check& check, const Packing& packing, const Use& unpacked,
                      const Use& packed) {
  const SmallVector<int64_t, 6> expected = packedShape(packing, unpacked.type.shape());
  const ArrayRef<int64_t> written = packed.type.shape();
  bool fits = written.size() == expected.size();
  for (size_t dim = 0; fits && dim < expected.size(); ++dim) {
    const bool isTile = dim >= unpacked.type.rank();
    fits = compatibleShapes(written[dim], expected[dim]) ||
           (!isTile && check.has(Feature::PackTakesSpareTiles) && written[dim] > expected[dim]);
  }
  return fits || check
                     .fail(FaultKind::BadPack, packed.range, "{0} packs into {1}, but '{2}' is {3}",
                           shapeText(unpacked.type.shape()), shapeText(expected),
                           check.text(packed.range), shapeText(written))
                     .note(unpacked.range, "the unpacked tensor");
}

/// A tile size is a number exactly where the packed type has one.
bool checkTileKinds(Check& check, const Packing& packing, const Use& packed,
                    ArrayRef<Use> dynamic) {
  for (const auto [tile, size] :
       llvm::zip_equal(packing.tiles, packed.type.shape().take_back(packing.tiles.size()))) {
    const std::optional<int64_t> constant = tile == kDynamic ? constantOf(dynamic.front()) : tile;
    if (tile == kDynamic) dynamic = dynamic.drop_front();
    // Where a constant operand counts as a number, the type may still leave it out.
    if (tile == size || (check.has(Feature::PackFoldsConstantTiles) && constant &&
                         compatibleShapes(*constant, size)))
      continue;
    return check.fail(
        FaultKind::BadPack, packed.range, "a tile size is {0} in 'inner_tiles' but {1} in '{2}'",
        tile == kDynamic ? "a value" : shapeText(tile), shapeText(size), check.text(packed.range));
  }
  return true;
}

bool checkPacking(Check& check, const Use& unpacked, const Use& packed) {
  const Op& op = check.op;
  const ArrayRef<Use> tiles = op.operandGroup("tiles");
  const bool isOnBuffers = check.has(Feature::PackTakesMemRefs) && unpacked.type.isMemRef();
  const auto isContainer = [&](const Use& use) {
    const bool fits =
        use.type.isRanked() && (isOnBuffers ? use.type.isMemRef() : use.type.isTensor());
    return check.expect(use, fits, isOnBuffers ? "a ranked memref" : "a ranked tensor");
  };
  if (!isContainer(op.operand("source")) || !isContainer(op.operand("dest")) ||
      !check.requireList("static_inner_tiles", tiles)) {
    return false;
  }
  const Packing packing = packingOf(op);
  return check.refuse(FaultKind::BadPack, op.nameRange,
                      findBadPacking(packing, unpacked.type.rank())) &&
         checkPackedShape(check, packing, unpacked, packed) &&
         checkTileKinds(check, packing, packed, tiles) &&
         checkResultsAreOutputs(check, op.operand("dest"));
}

bool checkPack(Check& check) {
  const Use& source = check.op.operand("source");
  if (!checkPacking(check, source, check.op.operand("dest"))) return false;
  if (const ArrayRef<Use> padding = check.op.operandGroup("padding"); !padding.empty()) {
    return check.expectType(padding[0], source.type.element(), "the tensor's element type");
  }
  const std::optional<std::string> partial =
      findPartialTile(packingOf(check.op), source.type.shape());
  return !partial || check.fail(FaultKind::BadPack, source.range,
                                "{0}, so the op needs a 'padding_value'", *partial);
}

bool checkUnpack(Check& check) {
  return checkPacking(check, check.op.operand("dest"), check.op.operand("source"));
}

bool expectRank(Check& check, const Use& use, unsigned rank) {
  return use.type.rank() == rank ||
         check.fail(FaultKind::OperandRank, use.range, "'{0}' has rank {1}, but must have rank {2}",
                    check.text(use.range), use.type.rank(), rank);
}

bool checkWinograd(Check& check) {
  const Op& op = check.op;
  const Use& input = check.op.operand("input");
  const Use& output = check.op.operand("output");
  if (!expectRank(check, input, op.kind == OpKind::LinalgWinogradOutputTransform ? 6 : 4) ||
      !expectRank(check, output, op.kind == OpKind::LinalgWinogradInputTransform ? 6 : 4) ||
      !check.expectSameElement(FaultKind::UnsupportedElementType, input, output.type,
                               output.range)) {
    return false;
  }
  const std::optional<WinogradSize> size = winogradSizeOf(op);
  if (!size)
    return check.fail(FaultKind::BadAttribute, op.nameRange, "'{0}' needs its sizes", op.name);
  const ArrayRef<int64_t> written =
      check.has(Feature::WinogradSkipsDimsByOutput) ? output.type.shape() : ArrayRef<int64_t>();
  const auto expected = winogradShape(op.kind, *size, input.type.shape(), written);
  if (!expected) return check.fail(FaultKind::ShapeMismatch, input.range, expected.error());
  if (!compatibleShapes(*expected, output.type.shape())) {
    return check
        .fail(FaultKind::ShapeMismatch, output.range, "the transform gives {0}, but '{1}' is {2}",
              shapeText(*expected), check.text(output.range), shapeText(output.type.shape()))
        .note(input.range, "the input");
  }
  return !check.has(Feature::WinogradResultIsOutput) || checkResultsAreOutputs(check, output);
}

bool checkTiledLoop(Check& check) {
  const Op& op = check.op;
  const size_t rank = op.operandGroup("steps").size();
  if (op.operandGroup("lower").size() != rank || op.operandGroup("upper").size() != rank) {
    return check.fail(FaultKind::BadLoop, op.nameRange,
                      "'{0}' needs two bounds and a step for each counter", op.name);
  }
  Types arguments = typesOf(op.operandGroup("inputs"));
  llvm::append_range(arguments, typesOf(op.operandGroup("outputs")));
  return check.expectIndexArguments(rank, arguments, "the counters, then the inputs and outputs");
}

constexpr std::array kLinalgChecks{
    OpCheck{OpKind::LinalgYield, checkYield},
    OpCheck{OpKind::LinalgIndex, checkIndex},
    OpCheck{OpKind::LinalgSoftmax, checkSoftmax},
    OpCheck{OpKind::LinalgPack, checkPack},
    OpCheck{OpKind::LinalgUnpack, checkUnpack},
    OpCheck{OpKind::LinalgWinogradFilterTransform, checkWinograd},
    OpCheck{OpKind::LinalgWinogradInputTransform, checkWinograd},
    OpCheck{OpKind::LinalgWinogradOutputTransform, checkWinograd},
    OpCheck{OpKind::LinalgTiledLoop, checkTiledLoop},
};

}  // namespace

ArrayRef<OpCheck> linalgChecks() { return kLinalgChecks; }

}  // namespace oplens::ir
