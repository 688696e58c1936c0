// `--op` for the built-in ops that have no formula to instantiate.
#include <llvm/ADT/StringExtras.h>

#include "core/exec/subjects/attributes.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/unstructured/pack.h"
#include "core/exec/unstructured/softmax.h"
#include "core/exec/unstructured/winograd.h"
#include "core/exec/values/value_text.h"
#include "core/ir/dialect/dialect_set.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

/// The request's values and attributes, for an op whose operands all have one element type. The
/// first is the input and the second the output.
class Call {
 public:
  Call(RunContext& context, StringRef name, ArrayRef<StringRef> attributeNames,
       size_t mostOperands = 2)
      : context(context), name_(name), given_(givenInputs(context, mostOperands)) {
    if (!context.request().trace.empty()) refuseRequest("only a structured op can be traced");
    if (given_.size() > mostOperands) {
      refuseRequest(formatted("{0} takes {1}, not {2}", name, counted(mostOperands, "operand"),
                              given_.size()));
    }
    applyAttributes(context.request().attributes, attributeNames, arguments_);
    element_ = given_[0].element().value_or(ScalarType::f32());
  }

  const GivenValue& given(size_t position) const { return given_[position]; }

  Indices list(StringRef name, ArrayRef<int64_t> fallback) {
    const op::AttributeValue* value = arguments_.findAttribute(name);
    if (value != nullptr && !value->fn.empty()) {
      refuseRequest(formatted("'{0}' takes integers, not '{1}'", name, printable(value->fn)));
    }
    const Indices values(value != nullptr ? ArrayRef(value->indices) : fallback);
    context.outcome().attributes.push_back(
        {name.str(), llvm::join(llvm::map_range(values, llvm::itostr), ",")});
    return values;
  }

  int64_t number(StringRef name, int64_t fallback) {
    const Indices values = list(name, fallback);
    if (values.size() != 1) refuseRequest(formatted("'{0}' takes one number", name));
    return values.front();
  }

  /// An attribute that has no default is made up only along with the input's shape.
  void require(StringRef name) const {
    if (given_[0].shape() && arguments_.findAttribute(name) == nullptr) {
      refuseRequest(formatted("{0} needs --attr {1}=...", name_, name));
    }
  }

  View input(const Indices& madeUpShape) {
    return operand(0, "input", given_[0].shape().value_or(madeUpShape));
  }

  View output(ArrayRef<int64_t> shape) { return context.copyOf(operand(1, "output", shape), {}); }

  View operand(size_t position, StringRef name, ArrayRef<int64_t> shape) {
    const GivenValue& value = given_[position];
    const View wanted{.element = element_, .shape = Indices(shape)};
    if ((!value.hasFileType() && value.element().value_or(element_) != element_) ||
        value.shape().value_or(wanted.shape) != wanted.shape) {
      value.refuse(formatted("the {0} must be {1}", name, valueTypeText(wanted)));
    }
    const bool isOutput = position == 1;
    View view = value.make(element_, shape, isOutput);
    context.outcome().inputs.push_back(
        {name.str(), typeOf(view), view, !isOutput && !value.hasContent()});
    return view;
  }

  void finish(const View& output, function_ref<void()> compute) {
    if (context.request().isDryRun) return;
    compute();
    addResult(context, {"output", typeOf(output), output}, {});
  }

  [[noreturn]] void refuse(StringRef reason) const {
    refuseRequest(formatted("{0}: {1}", name_, reason));
  }

  RunContext& context;

 private:
  static std::string typeOf(const View& view) {
    return view.rank() == 0 ? valueTypeText(view) : "tensor<" + valueTypeText(view) + ">";
  }

  const StringRef name_;
  const std::vector<GivenValue> given_;
  op::Arguments arguments_;
  ScalarType element_;
};

void softmax(Call call) {
  const View input = call.input({2, 3});
  if (!input.element.isFloat()) call.refuse("its elements must be floats");
  const int64_t dim = call.number("dimension", std::ssize(input.shape) - 1);
  if (dim < 0 || dim >= input.rank()) {
    call.refuse(formatted("'dimension' must be below the rank, {0}", input.rank()));
  }
  const View output = call.output(input.shape);
  call.finish(output, [&] { runSoftmax(call.context, input, output, dim, {}); });
}

void requireSound(const Call& call, const ir::Packing& packing, size_t unpackedRank) {
  if (llvm::is_contained(packing.tiles, kDynamic)) call.refuse("a tile size is negative");
  if (const auto reason = ir::findBadPacking(packing, unpackedRank)) call.refuse(*reason);
}

void pack(Call call) {
  call.require("inner_dims_pos");
  call.require("inner_tiles");
  ir::Packing packing{.innerDims = call.list("inner_dims_pos", {0, 1})};
  packing.tiles = call.list("inner_tiles", Indices(packing.innerDims.size(), 2));
  packing.outerOrder = call.list("outer_dims_perm", {});
  const View input = call.input({4, 4});
  requireSound(call, packing, input.rank());
  const View output = call.output(ir::packedShape(packing, input.shape));

  std::optional<Scalar> padding;
  if (call.given(2).element() || call.given(2).hasContent()) {
    padding = call.operand(2, "padding", {}).load(0);
  } else if (const auto reason = ir::findPartialTile(packing, input.shape)) {
    call.refuse(*reason + "; give a padding value after the output");
  }
  call.finish(output, [&] {
    runPack(call.context, packing, input, padding ? &*padding : nullptr, output, {});
  });
}

void unpack(Call call) {
  call.require("inner_dims_pos");
  ir::Packing packing{.innerDims = call.list("inner_dims_pos", {0, 1})};
  const View input = call.input({2, 2, 2, 2});
  const ArrayRef<int64_t> tiles = ArrayRef(input.shape).take_back(packing.innerDims.size());
  packing.tiles = call.list("inner_tiles", tiles);
  packing.outerOrder = call.list("outer_dims_perm", {});
  const size_t rank = input.rank() - tiles.size();
  requireSound(call, packing, rank);
  if (ArrayRef(packing.tiles) != tiles) {
    call.refuse(formatted("the input's tiles are {0}", shapeText(tiles)));
  }

  const Indices shape = call.given(1).shape().value_or(coveredShape(packing, input.shape));
  if (shape.size() != rank || ArrayRef(ir::packedShape(packing, shape)) != ArrayRef(input.shape)) {
    call.given(1).refuse(formatted("the output does not pack into {0}", valueTypeText(input)));
  }
  const View output = call.output(shape);
  call.finish(output, [&] { runUnpack(call.context, packing, input, output, {}); });
}

/// The least that the transform takes.
Indices oneTileFor(const Winograd& transform) {
  const int64_t side = transform.kind == ir::OpKind::LinalgWinogradFilterTransform
                           ? transform.size.r
                           : transform.size.tile();
  if (transform.kind == ir::OpKind::LinalgWinogradOutputTransform) return {side, side, 1, 1, 1, 1};
  return {1, side, side, 1};
}

void winograd(Call call, ir::OpKind kind) {
  call.require("m");
  call.require("r");
  const Winograd transform{kind, {call.number("m", 2), call.number("r", 3)}};
  if (!transform.hasMatrices()) call.refuse(Winograd::kKnownSizes);
  const View input = call.input(oneTileFor(transform));
  if (const auto reason = transform.findUnsupported(input)) call.refuse(*reason);
  const auto shape = ir::winogradShape(kind, transform.size, input.shape);
  if (!shape) call.refuse(shape.error());
  if (llvm::any_of(*shape, [](int64_t size) { return size < 0; })) {
    call.refuse("its input is smaller than a tile");
  }
  const View output = call.output(*shape);
  call.finish(output, [&] { transform.run(call.context, input, output, {}); });
}

}  // namespace

bool evaluateUnstructured(RunContext& context, StringRef name) {
  const std::vector<StringRef> packAttributes{"inner_dims_pos", "inner_tiles", "outer_dims_perm"};
  if (name == "softmax") {
    softmax(Call(context, name, StringRef("dimension")));
  } else if (name == "pack") {
    pack(Call(context, name, packAttributes, 3));
  } else if (name == "unpack") {
    unpack(Call(context, name, packAttributes));
  } else if (name.starts_with("winograd_")) {
    winograd(Call(context, name, {StringRef("m"), StringRef("r")}),
             ir::DialectSet::builtin()->findOp("linalg." + name.str())->kind);
  } else {
    return false;
  }
  return true;
}

}  // namespace oplens::exec
