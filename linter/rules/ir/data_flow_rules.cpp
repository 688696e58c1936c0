// The warnings about where an op's output comes from and where its result goes.

#include <array>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/source/text.h"
#include "core/types/feature.h"
#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::OpKind;

/// A buffer with more uses than this is taken to have been written.
constexpr unsigned kMaxUsesVisited = 256;

bool isFirstUse(const ir::Use& use) {
  const ir::Op& user = *use.user;
  // Across blocks, the order of the text is not the order of the run.
  if (use.value->definingOp->parent->parent != nullptr &&
      use.value->definingOp->parent->parent->blocks.size() > 1 &&
      use.value->definingOp->parent != user.parent) {
    return false;
  }
  unsigned visited = 0;
  for (const ir::Use* other = use.value->firstUse; other != nullptr; other = other->nextUse) {
    if (other->range.begin < user.range.begin || ++visited > kMaxUsesVisited) return false;
  }
  return true;
}

bool isUninitialized(const ir::Use& use) {
  const ir::Op* source = use.value != nullptr ? use.value->definingOp : nullptr;
  if (source == nullptr || llvm::is_contained(use.type.shape(), 0)) return false;
  // An empty sparse tensor is all zeros.
  if (source->kind == OpKind::TensorEmpty) return !StringRef(use.type->encoding).contains("sparse");
  return (source->kind == OpKind::MemRefAlloc || source->kind == OpKind::MemRefAlloca) &&
         isFirstUse(use);
}

bool isOperand(const op::Expr& expr, unsigned operand) {
  return expr.kind == op::Expr::Kind::Operand && expr.position == operand;
}

bool reads(const op::Expr& expr, unsigned operand) {
  return isOperand(expr, operand) ||
         llvm::any_of(expr.operands, [&](const op::Expr& each) { return reads(each, operand); });
}

enum class Reading : uint8_t { None, Sum, Other };

Reading readingInRegion(const ir::Block& body, unsigned operand, unsigned output) {
  const ir::Use* use = operand < body.arguments.size() ? body.arguments[operand].firstUse : nullptr;
  if (use == nullptr) return Reading::None;
  const ir::Op& user = *use->user;
  const bool adds = user.kind == OpKind::Scalar &&
                    (user.scalarOp == ScalarOp::AddF || user.scalarOp == ScalarOp::AddI);
  const ArrayRef<ir::Use> yielded = body.ops.back()->operands;
  return adds && use->nextUse == nullptr && output < yielded.size() &&
                 yielded[output].value == &user.results[0]
             ? Reading::Sum
             : Reading::Other;
}

Reading readingOf(const IrContext& context, unsigned output) {
  const ir::Op& op = *context.op;
  const unsigned operand = op.inputs().size() + output;
  const std::vector<op::Expr>& body = context.structured->model.definition->body;
  if (body.empty()) return readingInRegion(*op.regions[0].blocks[0], operand, output);
  if (llvm::none_of(body, [&](const op::Expr& each) { return reads(each, operand); })) {
    return Reading::None;
  }
  const bool adds = output < body.size() && body[output].fnName == "add" &&
                    isOperand(body[output].operands[0], operand);
  return adds ? Reading::Sum : Reading::Other;
}

void offerZeroFill(const IrContext& context, const ir::Use& output, Diagnostic& found) {
  const ScalarType element = output.type.element().scalar();
  const bool isNumber = element.isFloat() || element.isSignless() || element.isIndex();
  if (!isNumber || has(context.op->release, Feature::FillIsCall)) return;
  const bool isTensor = output.type.isTensor();
  // A buffer is filled where it is made, since the op may stand in a loop that sums into it.
  const ir::Op& anchor = isTensor ? *context.op : *output.value->definingOp;
  const StringRef text = context.file.text();
  const std::string lineBreak = "\n" + indentAt(text, anchor.range.begin).str();
  const StringRef type =
      output.typeRange.empty() ? output.type.str() : context.text(output.typeRange);
  const std::string zero = context.names.take("%zero");
  const std::string constant =
      formatted("{0} = arith.constant {1} : {2}", zero, element.isFloat() ? "0.0" : "0", element);
  const std::string fill = formatted("linalg.fill ins({0} : {1}) outs({2} : {3})", zero, element,
                                     context.text(output.range), type);
  std::vector<Edit> edits;
  if (isTensor) {
    const std::string filled = context.names.take("%zeros");
    edits = {Edit::insert(anchor.range.begin, formatted("{0}{1}{2} = {3} -> {4}{1}", constant,
                                                        lineBreak, filled, fill, type)),
             Edit::replace(output.range, filled)};
  } else {
    const Range line = lineAt(text, anchor.range.end);
    const bool endsInComment = text.slice(anchor.range.end, line.end).ltrim().starts_with("//");
    edits = {Edit::insert(endsInComment ? line.end : anchor.range.end,
                          lineBreak + constant + lineBreak + fill)};
  }
  found.fix(Safety::Unsafe, "Fill it with zeros first", std::move(edits));
}

void checkAccumulators(const IrContext& context, Reporter& out) {
  if (context.structured == nullptr) return;
  for (const auto [position, output] : llvm::enumerate(context.op->outputs())) {
    const Reading reading = isUninitialized(output) ? readingOf(context, position) : Reading::None;
    if (reading == Reading::None) continue;
    const ir::Op& source = *output.value->definingOp;
    const StringRef name = context.text(output.range);
    Diagnostic& found =
        out.report(output.range, "'{0}' {1} '{2}', whose contents are undefined", context.op->name,
                   reading == Reading::Sum ? "adds to" : "reads", name);
    found.note(source.nameRange, formatted("'{0}' does not initialize it", source.name));
    if (reading == Reading::Sum) offerZeroFill(context, output, found);
  }
}

bool isPure(const ir::Op* op) {
  return llvm::is_contained(
      {OpKind::Scalar, OpKind::Constant, OpKind::LinalgIndex, OpKind::LinalgYield,
       OpKind::TensorExtract, OpKind::TensorDim, OpKind::AffineApply},
      op->kind);
}

void checkUnusedResults(const IrContext& context, Reporter& out) {
  const ir::Op& op = *context.op;
  const auto isUsed = [](const ir::Value& result) { return result.firstUse != nullptr; };
  const auto isBuffer = [](const ir::Use& use) { return use.type.isMemRef(); };
  if (op.results.empty() || llvm::any_of(op.results, isUsed) ||
      llvm::any_of(op.operands, isBuffer)) {
    return;
  }
  for (const ir::Region& region : op.regions) {
    if (!region.blocks.empty() && !llvm::all_of(region.blocks[0]->ops, isPure)) return;
  }
  // An unknown op may take the last op of its region as a value, as a matcher takes its root.
  const ir::Op* parent = op.parentOp();
  if (parent != nullptr && parent->kind == OpKind::None && op.parent->ops.back() == &op) return;
  // The use may be in text that was not read, or be misspelled.
  const Range unit = context.file.unitAt(op.range.begin).range;
  const ArrayRef<ir::Fault> misread = context.file.faults();
  const ir::Fault* next = llvm::partition_point(
      misread, [&](const ir::Fault& fault) { return fault.range.begin < op.range.begin; });
  if (next != misread.end() &&
      (op.parentOp() != nullptr ? op.parentOp()->range : unit).touches(next->range)) {
    return;
  }
  const ir::Use& output = context.structured != nullptr ? op.outputs()[0] : op.operands[1];
  out.report(op.nameRange, "the result of '{0}' is never used, and '{1}' keeps its old value",
             op.name, context.text(output.range));
}

constexpr std::array kDataFlowRules{
    Rule{
        .name = "uninitialized-accumulator",
        .severity = Severity::Warning,
        .summary =
            "An op reads its output, which is a new tensor or buffer that nothing has written.",
        .why = "A matmul, a convolution or a reduction adds to what its output already holds. "
               "`tensor.empty` and `memref.alloc` give undefined contents, which are often zero in "
               "a small test.",
        .fix = "Fills the output with zeros first, if the op is a sum.",
        .bad = R"(func.func @f(%a: tensor<4x8xf32>, %b: tensor<8x5xf32>) -> tensor<4x5xf32> {
  %c = tensor.empty() : tensor<4x5xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x5xf32>)
      outs(%c : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %r : tensor<4x5xf32>
}
)",
        .good = R"(func.func @f(%a: tensor<4x8xf32>, %b: tensor<8x5xf32>) -> tensor<4x5xf32> {
  %c = tensor.empty() : tensor<4x5xf32>
  %zero = arith.constant 0.0 : f32
  %zeros = linalg.fill ins(%zero : f32) outs(%c : tensor<4x5xf32>) -> tensor<4x5xf32>
  %r = linalg.matmul ins(%a, %b : tensor<4x8xf32>, tensor<8x5xf32>)
      outs(%zeros : tensor<4x5xf32>) -> tensor<4x5xf32>
  return %r : tensor<4x5xf32>
}
)",
        .checkIr = checkAccumulators,
    },
    Rule{
        .name = "unused-result",
        .severity = Severity::Warning,
        .summary = "No result of a Linalg op on tensors is used.",
        .why = "On tensors an op gives a new value, and its output operand keeps the old one. So "
               "the op is dead code, and whatever reads that operand sees none of its work.",
        .bad = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %t : tensor<8xf32>
}
)",
        .good = R"(func.func @f(%v: f32, %t: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.fill ins(%v : f32) outs(%t : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}
)",
        .checkIr = checkUnusedResults,
    },
};

}  // namespace

ArrayRef<Rule> dataFlowRules() { return kDataFlowRules; }

}  // namespace oplens::linter
