#include "core/exec/compare/size_constraints.h"

#include <functional>
#include <iterator>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallBitVector.h>

#include "core/exec/compare/clues.h"
#include "core/ir/shapes/pack.h"
#include "core/ir/shapes/reshape.h"
#include "core/ir/shapes/slice.h"
#include "core/ir/structured.h"
#include "core/ir/symbols.h"

namespace oplens::exec::comparing {
namespace {

using ir::OpKind;

AffineExpr dimExpr(unsigned position) { return AffineExpr::dim(position); }
AffineExpr numberExpr(int64_t value) { return AffineExpr::constant(value); }

/// An unranked argument gets the rank that a cast expects of it.
unsigned rankExpectedOf(const ir::Value& value) {
  for (const ir::Use* use = value.firstUse; use != nullptr; use = use->nextUse) {
    const ir::Op& user = *use->user;
    if ((user.kind == OpKind::TensorCast || user.kind == OpKind::MemRefCast) && !user.isBroken &&
        user.results.front().type.isRanked()) {
      return user.results.front().type.rank();
    }
  }
  return 2;
}

class ConstraintFinder {
 public:
  explicit ConstraintFinder(const Subject& subject) : subject_(subject) {}

  SizeConstraints find(const Signature& signature) && {
    addParameters(signature);
    if (subject_.op == nullptr) {
      addLoops(found_.dims, signature.maps, /*isExact=*/true);
    } else {
      addReachedOps();
    }
    return std::move(found_);
  }

 private:
  void addParameters(const Signature& signature) {
    const ArrayRef<ir::Value> arguments =
        subject_.op != nullptr
            ? ArrayRef<ir::Value>(subject_.op->regions.front().blocks.front()->arguments)
            : ArrayRef<ir::Value>();
    for (const auto [position, port] : llvm::enumerate(signature.parameters)) {
      const ir::Value* argument = arguments.empty() ? nullptr : &arguments[position];
      Indices shape = port.shape;
      if (!port.isRanked) shape.insert(shape.begin(), rankExpectedOf(*argument), kDynamic);
      found_.dims.push_back(freshDims(shape));
      const bool isIndex = argument != nullptr && argument->type.isIndex();
      found_.values.push_back(isIndex ? std::optional(numberOf(argument)) : std::nullopt);
      if (argument == nullptr) continue;
      // The lanes of elements that are vectors are dims of the input, but not of the value.
      Variables& dims = dims_[argument] = found_.dims.back();
      if (argument->type.isRanked()) dims.truncate(argument->type.rank());
    }
  }

  void addReachedOps() {
    symbols_.emplace(*subject_.file);
    for (const ir::Op* symbol : reachedFrom(subject_)) {
      for (const ir::Region& region : symbol->regions) {
        for (const ir::Block* block : region.blocks) {
          ir::walk(*block, [&](const ir::Op& op) { addOp(op); });
        }
      }
    }
  }

  unsigned fresh(int64_t value = kDynamic) {
    found_.classes.grow(++count_);
    if (value != kDynamic) found_.fixed.emplace_back(count_ - 1, value);
    return count_ - 1;
  }

  Variables freshDims(ArrayRef<int64_t> shape) {
    Variables dims;
    for (const int64_t size : shape) dims.push_back(fresh(size));
    llvm::append_range(found_.sizes, dims);
    return dims;
  }

  Variables dimsOf(const ir::Value* value) {
    if (value == nullptr) return {};
    if (!dims_.contains(value)) dims_[value] = freshDims(value->type.shape());
    return dims_[value];
  }
  Variables dimsOf(const ir::Use& use) { return dimsOf(use.value); }

  /// For an induction variable, this is its largest value.
  unsigned numberOf(const ir::Value* value) {
    if (numbers_.contains(value)) return numbers_[value];
    return numbers_[value] = fresh(constantOf(value).value_or(kDynamic));
  }

  static std::optional<int64_t> constantOf(const ir::Value* value) {
    const ir::Op* op = value != nullptr ? value->definingOp : nullptr;
    if (op == nullptr || !op->has(ir::Trait::ConstantLike)) return std::nullopt;
    return op->attr("value").asInteger();
  }

  /// A list such as `[%n, 4]`.
  Variables numbersOf(ArrayRef<int64_t> statics, ArrayRef<ir::Use> operands) {
    Variables numbers;
    for (const int64_t value : statics) {
      const bool isOperand = value == kDynamic && !operands.empty();
      numbers.push_back(isOperand ? numberOf(operands.front().value) : fresh(value));
      if (isOperand) operands = operands.drop_front();
    }
    return numbers;
  }
  Variables numbersOf(ArrayRef<ir::Use> operands) {
    return numbersOf(Indices(operands.size(), kDynamic), operands);
  }
  Variables numbersOf(const ir::Op& op, StringRef attribute, StringRef group) {
    return numbersOf(op.attr(attribute).asIntegers().value_or(Indices()), op.operandGroup(group));
  }

  void merge(ArrayRef<unsigned> a, ArrayRef<unsigned> b) {
    if (a.size() != b.size()) return;
    for (const auto [one, other] : llvm::zip(a, b)) found_.classes.join(one, other);
  }

  void mergeValues(const ir::Value* a, const ir::Value* b) {
    if (a == nullptr || b == nullptr) return;
    a->type.isIndex() ? merge(numberOf(a), numberOf(b)) : merge(dimsOf(a), dimsOf(b));
  }

  void define(unsigned target, const AffineExpr& value, ArrayRef<unsigned> operands) {
    found_.rules.push_back({target, value, Variables(operands)});
  }
  void atLeast(unsigned target, const AffineExpr& value, ArrayRef<unsigned> operands) {
    found_.rules.push_back({target, value, Variables(operands), /*isMinimum=*/true});
  }

  /// With its symbols as further dims.
  static AffineExpr flattened(const AffineMap& map, const AffineExpr& result) {
    SmallVector<AffineExpr, 4> symbols;
    for (unsigned n = 0; n < map.symbolCount; ++n) symbols.push_back(dimExpr(map.dimCount + n));
    return result.replace({}, symbols);
  }

  void addOp(const ir::Op& op) {
    if (op.isBroken || op.reading == ir::Reading::Skimmed) return;
    if (ir::isStructured(op)) return addStructured(op);
    switch (op.kind) {
      case OpKind::Scalar:
        addArithmetic(op);
        [[fallthrough]];
      case OpKind::TensorCast:
      case OpKind::TensorBitcast:
      case OpKind::MemRefCast:
      case OpKind::MemRefCopy:
      case OpKind::MemRefTensorStore:
      case OpKind::MemRefMemorySpaceCast:
      case OpKind::LinalgSoftmax:
      case OpKind::BufferizationClone:
      case OpKind::BufferizationMaterializeInDestination:
      case OpKind::BufferizationToBuffer:
      case OpKind::BufferizationToTensor:
        return addOneShape(op);
      case OpKind::TensorDim:
      case OpKind::MemRefDim: {
        const Variables dims = dimsOf(op.operand("source"));
        const auto dim = static_cast<size_t>(constantOf(op.operand("position").value).value_or(-1));
        if (dim < dims.size()) merge(dims[dim], numberOf(&op.results.front()));
        return;
      }
      case OpKind::TensorEmpty:
      case OpKind::TensorGenerate:
      case OpKind::TensorSplat:
      case OpKind::MemRefAlloc:
      case OpKind::MemRefAlloca:
      case OpKind::BufferizationAllocTensor:
        return merge(dimsOf(&op.results.front()),
                     numbersOf(op.results.front().type.shape(), op.operandGroup("sizes")));
      case OpKind::TensorExtractSlice:
      case OpKind::MemRefSubview:
        return addSlice(op, op.operand("source").value, &op.results.front());
      case OpKind::TensorInsertSlice:
      case OpKind::TensorParallelInsertSlice:
        addSlice(op, op.operand("dest").value, op.operand("source").value);
        return addUpdate(op);
      case OpKind::TensorExpandShape:
      case OpKind::MemRefExpandShape:
        merge(dimsOf(&op.results.front()), numbersOf(op, "static_output_shape", "sizes"));
        return addGroups(op, dimsOf(op.operand("source")), dimsOf(&op.results.front()));
      case OpKind::TensorCollapseShape:
      case OpKind::MemRefCollapseShape:
        return addGroups(op, dimsOf(&op.results.front()), dimsOf(op.operand("source")));
      case OpKind::TensorPad:
        return addPad(op);
      case OpKind::TensorConcat:
        return addConcat(op);
      case OpKind::LinalgPack:
      case OpKind::LinalgUnpack:
        addPack(op);
        return addUpdate(op);
      case OpKind::ScfFor:
      case OpKind::ScfForall:
      case OpKind::ScfParallel:
      case OpKind::AffineFor:
        return addLoop(op);
      case OpKind::AffineApply:
      case OpKind::AffineMin:
        return addMap(op.attr("map"), numbersOf(op.operands), numberOf(&op.results.front()), 0);
      case OpKind::FuncCall:
        return addCall(op);
      default:
        addAccess(op);
        return addUpdate(op);
    }
  }

  void addOneShape(const ir::Op& op) {
    Variables first;
    const auto add = [&](const ir::Value* value) {
      if (first.empty()) first = dimsOf(value);
      merge(first, dimsOf(value));
    };
    for (const ir::Use& use : op.operands) add(use.value);
    for (const ir::Value& result : op.results) add(&result);
  }

  /// A result has the shape of the last operand of its type.
  void addUpdate(const ir::Op& op) {
    if (op.results.size() != 1 || !op.results.front().type.isTensor()) return;
    for (const ir::Use& use : llvm::reverse(op.operands)) {
      if (use.value != nullptr && use.value->type == op.results.front().type) {
        return mergeValues(use.value, &op.results.front());
      }
    }
  }

  void addArithmetic(const ir::Op& op) {
    if (!op.results.front().type.isIndex() || op.operands.size() != 2) return;
    const unsigned result = numberOf(&op.results.front());
    const Variables operands = numbersOf(op.operands);
    if (op.scalarOp == ScalarOp::AddI) define(result, dimExpr(0) + dimExpr(1), operands);
    if (op.scalarOp == ScalarOp::SubI) define(result, dimExpr(0) - dimExpr(1), operands);
    if (op.scalarOp == ScalarOp::MulI) define(result, dimExpr(0) * dimExpr(1), operands);
  }

  void addMap(ir::Attr attribute, ArrayRef<unsigned> operands, unsigned target, int64_t plus) {
    const AffineMap* map = attribute.asAffineMap();
    if (map == nullptr || map->results.size() != 1 ||
        map->dimCount + map->symbolCount != operands.size()) {
      return;
    }
    define(target, flattened(*map, map->results.front()) + numberExpr(plus), operands);
  }

  void addStructured(const ir::Op& op) {
    if (!ir::canLower(op)) return;
    const Result<ir::Structured, ir::Fault> model = ir::lower(op, op.release);
    if (!model) return;
    const auto instance = op::instantiate(*model->definition, model->arguments);
    if (!instance) return;
    std::vector<Variables> operands;
    for (const ir::Use& use : op.operands) operands.push_back(dimsOf(use));
    addLoops(operands, instance->maps, /*isExact=*/false);
    for (const auto [output, result] : llvm::zip(op.outputs(), op.results)) {
      mergeValues(output.value, &result);
    }
  }

  /// Unless `isExact`, an operand may be larger than a compound subscript needs.
  void addLoops(ArrayRef<Variables> operands, ArrayRef<AffineMap> maps, bool isExact) {
    if (maps.empty()) return;
    const Variables loops = freshDims(Indices(maps.front().dimCount, kDynamic));
    SmallVector<AffineExpr, 8> lastPoint;
    for (unsigned loop = 0; loop < loops.size(); ++loop) {
      lastPoint.push_back(dimExpr(loop) - numberExpr(1));
    }
    for (const auto [dims, map] : llvm::zip(operands, maps)) {
      for (const auto [dim, result] : llvm::zip(dims, map.results)) {
        if (const std::optional<unsigned> loop = result.asDim()) {
          merge(dim, loops[*loop]);
        } else {
          found_.rules.push_back(
              {dim, result.replace(lastPoint, {}) + numberExpr(1), loops, !isExact});
        }
      }
    }
  }

  void addSlice(const ir::Op& op, const ir::Value* whole, const ir::Value* part) {
    if (part == nullptr) return;
    const ir::Slice slice = ir::sliceOf(op);
    Variables sizes = numbersOf(slice.sizes, op.operandGroup("sizes"));
    for (const auto [dim, offset, size, stride] :
         llvm::zip(dimsOf(whole), numbersOf(slice.offsets, op.operandGroup("offsets")), sizes,
                   numbersOf(slice.strides, op.operandGroup("strides")))) {
      atLeast(dim, dimExpr(0) + (dimExpr(1) - numberExpr(1)) * dimExpr(2) + numberExpr(1),
              {offset, size, stride});
      found_.sizes.push_back(stride);
    }
    const std::optional<llvm::SmallBitVector> dropped =
        ir::droppedDims(slice.sizes, part->type.shape());
    for (size_t dim = sizes.size(); dropped && dim-- > 0;) {
      if (dropped->test(dim)) sizes.erase(sizes.begin() + dim);
    }
    merge(dimsOf(part), sizes);
  }

  void addGroups(const ir::Op& op, ArrayRef<unsigned> collapsed, ArrayRef<unsigned> expanded) {
    const std::optional<ir::Reassociation> groups = ir::readReassociation(op.attr("reassociation"));
    if (!groups || ir::findBadGroups(*groups, expanded.size(), collapsed.size())) return;
    for (const auto [dim, group] : llvm::zip(collapsed, *groups)) {
      AffineExpr product = numberExpr(1);
      for (const int64_t member : group) product = product * dimExpr(member);
      group.size() == 1 ? merge(dim, expanded[group.front()]) : define(dim, product, expanded);
    }
  }

  void addPad(const ir::Op& op) {
    const ir::Value& result = op.results.front();
    for (const auto [size, padded, dim, low, high] :
         llvm::zip(result.type.shape(), dimsOf(&result), dimsOf(op.operand("source")),
                   numbersOf(op, "static_low", "low"), numbersOf(op, "static_high", "high"))) {
      if (size == kDynamic) {
        define(padded, dimExpr(0) + dimExpr(1) + dimExpr(2), {dim, low, high});
      } else {
        // Whichever of the two is not fixed makes up the difference.
        define(dim, dimExpr(0) - dimExpr(1) - dimExpr(2), {padded, low, high});
        define(high, dimExpr(0) - dimExpr(1) - dimExpr(2), {padded, low, dim});
      }
    }
  }

  void addConcat(const ir::Op& op) {
    const Variables joined = dimsOf(&op.results.front());
    const auto axis = static_cast<size_t>(op.attr("dim").asInteger().value_or(-1));
    if (axis >= joined.size()) return;
    Variables parts;
    AffineExpr sum;
    for (const ir::Use& use : op.operands) {
      Variables dims = dimsOf(use);
      if (dims.size() != joined.size()) return;
      sum = sum + dimExpr(parts.size());
      parts.push_back(std::exchange(dims[axis], joined[axis]));
      merge(dims, joined);
    }
    define(joined[axis], sum, parts);
  }

  void addPack(const ir::Op& op) {
    const bool packs = op.kind == OpKind::LinalgPack;
    const Variables plain = dimsOf(op.operand(packs ? "source" : "dest"));
    const Variables packed = dimsOf(op.operand(packs ? "dest" : "source"));
    const ir::Packing packing = ir::packingOf(op);
    if (ir::findBadPacking(packing, plain.size()) ||
        packed.size() != plain.size() + packing.tiles.size()) {
      return;
    }
    const Variables tiles = numbersOf(packing.tiles, op.operandGroup("tiles"));
    merge(ArrayRef(packed).drop_front(plain.size()), tiles);
    const bool needsWholeTiles = packs && op.operandGroup("padding").empty();
    for (size_t outer = 0; outer < plain.size(); ++outer) {
      const int64_t dim = packing.outerOrder.empty() ? outer : packing.outerOrder[outer];
      const size_t tiled = llvm::find(packing.innerDims, dim) - packing.innerDims.begin();
      if (tiled == tiles.size()) {
        merge(packed[outer], plain[dim]);
        continue;
      }
      define(packed[outer], AffineExpr::binary(AffineKind::CeilDiv, dimExpr(0), dimExpr(1)),
             {plain[dim], tiles[tiled]});
      const AffineExpr covered = dimExpr(0) * dimExpr(1);
      needsWholeTiles ? define(plain[dim], covered, {packed[outer], tiles[tiled]})
                      : atLeast(plain[dim], covered - dimExpr(1) + numberExpr(1),
                                {packed[outer], tiles[tiled]});
    }
  }

  void addLoop(const ir::Op& op) {
    if (op.regions.front().blocks.empty()) return;
    const ArrayRef<ir::Value> arguments = op.regions.front().blocks.front()->arguments;
    if (op.kind == OpKind::AffineFor) {
      addMap(op.attr("upperBoundMap"), numbersOf(op.operandGroup("upper")),
             numberOf(&arguments.front()), -1);
    } else {
      const Variables bounds = op.kind == OpKind::ScfForall
                                   ? numbersOf(op, "staticUpperBound", "upper")
                                   : numbersOf(op.operandGroup("upper"));
      for (const auto [variable, bound] : llvm::zip(arguments, bounds)) {
        define(numberOf(&variable), dimExpr(0) - numberExpr(1), bound);
        found_.sizes.push_back(bound);
      }
    }
    if (op.kind == OpKind::ScfParallel) return;
    for (const auto [initial, carried, result] : llvm::zip(
             llvm::reverse(op.operands), llvm::reverse(arguments), llvm::reverse(op.results))) {
      merge(dimsOf(initial), dimsOf(&carried));
      merge(dimsOf(initial), dimsOf(&result));
    }
  }

  /// A load or a store of any dialect: the operand before its `indices` must hold them.
  void addAccess(const ir::Op& op) {
    const ArrayRef<ir::Use> indices = op.operandGroup("indices");
    if (indices.empty() || indices.data() == op.operands.data()) return;
    const Variables dims = dimsOf(*std::prev(indices.begin()));
    const Variables operands = numbersOf(indices);
    const AffineMap* written = op.attr("map").asAffineMap();
    const AffineMap map = written != nullptr ? *written : AffineMap::identity(indices.size());
    if (map.dimCount + map.symbolCount != operands.size()) return;

    // A transfer that does not promise to stay in bounds is best tried past the end.
    const auto inBounds = op.attr("in_bounds").asIntegers();
    const bool staysInside =
        (op.kind != OpKind::VectorTransferRead && op.kind != OpKind::VectorTransferWrite) ||
        (inBounds && llvm::any_of(*inBounds, std::identity()));
    const ir::Value* moved = op.results.empty() || op.results.front().type.isTensor()
                                 ? op.operands.front().value
                                 : &op.results.front();
    Indices extents(dims.size(), 1);
    if (moved != nullptr && moved->type.isVector() && staysInside) {
      const AffineMap* order = op.attr("permutation_map").asAffineMap();
      for (const auto [lane, size] : llvm::enumerate(moved->type.shape())) {
        size_t dim = dims.size() + lane - moved->type.rank();
        if (order != nullptr && lane < order->results.size()) {
          dim = order->results[lane].asDim().value_or(dims.size());
        }
        if (dim < extents.size()) extents[dim] = size;
      }
    }
    for (const auto [dim, result, extent] : llvm::zip(dims, map.results, extents)) {
      atLeast(dim, flattened(map, result) + numberExpr(extent), operands);
    }
  }

  /// Only a callee's first call counts, since others may give it other sizes.
  void addCall(const ir::Op& op) {
    const ir::Op* callee = symbols_->lookUp(op, op.attr("callee").asSymbolPath());
    if (callee == nullptr || callee->regions.empty() || callee->regions.front().blocks.empty() ||
        !called_.insert(callee).second) {
      return;
    }
    const ArrayRef<ir::Block*> blocks = callee->regions.front().blocks;
    for (const auto [use, argument] : llvm::zip(op.operands, blocks.front()->arguments)) {
      mergeValues(use.value, &argument);
    }
    if (blocks.size() > 1 || blocks.front()->ops.empty()) return;
    for (const auto [use, result] : llvm::zip(blocks.front()->ops.back()->operands, op.results)) {
      mergeValues(use.value, &result);
    }
  }

  const Subject& subject_;
  std::optional<ir::Symbols> symbols_;
  SizeConstraints found_;
  unsigned count_ = 0;
  llvm::DenseMap<const ir::Value*, Variables> dims_;
  llvm::DenseMap<const ir::Value*, unsigned> numbers_;
  llvm::DenseSet<const ir::Op*> called_{subject_.op};
};

}  // namespace

SizeConstraints sizeConstraintsOf(const Subject& subject, const Signature& signature) {
  return ConstraintFinder(subject).find(signature);
}

}  // namespace oplens::exec::comparing
