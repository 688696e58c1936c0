// The handlers that run ops, a file for each dialect, and the helpers that those files share.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "core/exec/interpreter/machine.h"
#include "core/ir/shapes/slice.h"

namespace oplens::exec {

using Handler = void (*)(Frame& frame, const ir::Op& op);

// Each gives null for the ops of other files.
Handler scalarHandler(ir::OpKind kind);
Handler controlHandler(ir::OpKind kind);
Handler affineHandler(ir::OpKind kind);
Handler tensorHandler(ir::OpKind kind);
Handler memRefHandler(ir::OpKind kind);
Handler viewHandler(ir::OpKind kind);
Handler linalgHandler(ir::OpKind kind);
/// For vector, index and ub; see core/exec/vector.
Handler vectorHandler(ir::OpKind kind);

/// Runs the nest that gives a result of an op on vectors, or of a scalar op on tensors. `uses` has
/// the operand behind each view, or null; it may leave out the output.
void runOnLanes(Frame& frame, const ir::Value& result, const LoopNest& nest,
                ArrayRef<const ir::Use*> uses);
/// Runs the nest of a structured op, some of whose views have vectors as elements.
void runOnVectorElements(Frame& frame, const ir::Op& op, const LoopNest& nest,
                         const op::Instance& instance);
/// What `vector.load` and `vector.store` do, for the op that has this use.
void loadVector(Frame& frame, const ir::Use& memref, ArrayRef<int64_t> start);
void storeVector(Frame& frame, const ir::Use& memref, ArrayRef<int64_t> start);
/// The check that runs before the op under `Request::checksAssumptions`; null for most ops.
Handler assumptionCheckOf(const ir::Op& op);

void runStructured(Frame& frame, const ir::Op& op);
/// For an op of which `ir::isWindowOp` holds.
void runWindowed(Frame& frame, const ir::Op& op);
void runVectorPrint(Frame& frame, const ir::Op& op);
/// Calls a function of MLIR's runtime library, such as `printF32`. Nothing for any other name.
std::optional<Values> callRuntime(Machine& machine, StringRef name, ArrayRef<Value> arguments,
                                  const ir::Op& site);

/// Stops the run at an op that passed the verifier but cannot be run.
[[noreturn]] void malformed(const ir::Op& op, StringRef reason);
/// The type's element, or for elements that are vectors the type of a lane. Stops if the executor
/// does not support it.
ScalarType elementOf(Type type, Range where);
inline ScalarType elementOf(const ir::Op& op, Type type) { return elementOf(type, op.nameRange); }
/// The shape of an input or a result of the type. Each scalable dim has its size in such a run, and
/// the lanes of elements that are vectors are further dims.
Indices dataShapeOf(Type type, int64_t vscale);
/// The same without those lanes.
Indices shapeOf(const RunContext& context, Type type);
/// The shape of each element of a tensor or memref of vectors; empty for any other type.
Indices laneShapeOf(const RunContext& context, Type type);
/// A dense and zeroed value of a shaped type, whose elements may be vectors.
View allocateFor(RunContext& context, Type type, ArrayRef<int64_t> shape, Range where);
Indices integersOf(const ir::Op& op, StringRef attribute);
const AffineMap& mapOf(const ir::Op& op, StringRef attribute);
/// The maps of the lower and the upper bound of an `affine.for`.
std::pair<const AffineMap*, const AffineMap*> boundMapsOf(const ir::Op& loop);
/// Whether an `scf.while` has another iteration.
bool goesOn(const ir::Op& loop, const Scalar& condition);
/// Replaces each `kDynamic` with the value of the next operand.
Indices withOperands(Frame& frame, const ir::Op& op, ArrayRef<int64_t> statics,
                     ArrayRef<ir::Use> operands);
/// The run-time slice of an op whose last three operand groups are offsets, sizes and strides.
ir::Slice sliceAt(Frame& frame, const ir::Op& op);
/// That slice of the view, without the dims of size 1 that the type `reduced` leaves out.
View slicedView(Frame& frame, const ir::Op& op, const View& whole, Type reduced);
/// The shape after `expand_shape` or `collapse_shape`.
Indices regroupedShape(Frame& frame, const ir::Op& op, const View& source);
/// The shape that a tensor or memref of sizes gives to `reshape`.
Indices shapeOperand(Frame& frame, const ir::Op& op, const View& source);
/// Copies between views whose shapes must agree.
void copyChecked(const ir::Op& op, const View& from, const View& to);
/// A scalar that is about to be stored in the view.
const Scalar& elementFor(Frame& frame, const ir::Use& use, const View& view);
/// Puts a scalar or a vector in every element.
void fillWith(const ir::Op& op, const View& view, const Value& element);
Values indexValues(ArrayRef<int64_t> indices);
/// The one scalar that a region yields.
Scalar yieldedScalar(const ir::Op& op, Values values, ScalarType type);

/// The dense, sparse or resource elements of an attribute.
View elementsOf(RunContext& context, const ir::Op& op, ir::Attr attribute, Type type);
/// The value of `arith.constant` or `complex.constant`, if it is a scalar.
std::optional<Scalar> scalarConstantOf(const ir::Op& op);
/// The predicate, flags or rounding mode of a scalar op, for one of its results.
uint32_t immediateOf(const ir::Op& op, unsigned result);
/// The identity of a reduction: 0 for a sum, 1 for a product.
Scalar identityOf(ScalarOp combiner, ScalarType type);
/// What `memref.atomic_rmw` and `affine.parallel` do for a `kind`; nothing for `assign`.
std::optional<ScalarOp> combinerOf(const ir::Op& op, std::optional<int64_t> kind);
/// A memref with the strides and offset that its type fixes, uninitialised.
View allocateMemRef(RunContext& context, Type type, ArrayRef<int64_t> shape, Range where);

struct Endpoint {
  const ir::Use& memref;
  Indices index;
};
/// A DMA, which completes at once. `counts` are its number of elements, then perhaps a stride and
/// the number of elements in each stride.
void transfer(Frame& frame, const ir::Op& op, const Endpoint& source, const Endpoint& destination,
              ArrayRef<int64_t> counts);

/// Reads the element of a tensor or a memref into the op's result.
void loadElement(Frame& frame, const ir::Use& shaped, ArrayRef<int64_t> index);
/// Writes the op's operand `value` to an element of its operand `memref`.
void storeElement(Frame& frame, const ir::Op& op, ArrayRef<int64_t> index);
/// The same for any tensor or memref: `view` is the value of `target`, or its copy.
void storeElement(Frame& frame, const ir::Use& target, const View& view, ArrayRef<int64_t> index);

/// Visits the points from `lower` up to `upper` in row-major order.
void forEachPoint(Frame& frame, const ir::Op& op, ArrayRef<int64_t> lower, ArrayRef<int64_t> upper,
                  ArrayRef<int64_t> steps, function_ref<void(ArrayRef<int64_t>)> visit);
/// The same for the iterations of a parallel loop, which must not race.
void forEachParallelPoint(Frame& frame, const ir::Op& op, ArrayRef<int64_t> lower,
                          ArrayRef<int64_t> upper, ArrayRef<int64_t> steps,
                          function_ref<void(ArrayRef<int64_t>)> visit);

}  // namespace oplens::exec
