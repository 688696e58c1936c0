#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/source/text.h"
#include "core/types/feature.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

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
  if (source->kind == ir::OpKind::TensorEmpty)
    return !StringRef(use.type->encoding).contains("sparse");
  return (source->kind == ir::OpKind::MemRefAlloc || source->kind == ir::OpKind::MemRefAlloca) &&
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
  const bool adds = user.kind == ir::OpKind::Scalar &&
                    (user.scalarOp == ScalarOp::AddF || user.scalarOp == ScalarOp::AddI);
  const ArrayRef<ir::Use> yielded = body.ops.back()->operands;
  return adds && use->nextUse == nullptr && output < yielded.size() &&
                 yielded[output].value == &user.results[0]
             ? Reading::Sum
             : Reading::Other;
}

Reading readingOf(const OpContext& context, unsigned output) {
  const ir::Op& op = context.op;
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

Fix zeroFill(const ir::Op& op, const ir::Use& output, StringRef text, ir::FreshNames& names) {
  const ScalarType element = output.type.element().scalar();
  const bool isTensor = output.type.isTensor();
  // A buffer is filled where it is made, since the op may stand in a loop that sums into it.
  const ir::Op& anchor = isTensor ? op : *output.value->definingOp;
  const std::string lineBreak = "\n" + indentAt(text, anchor.range.begin).str();
  const StringRef type = output.typeRange.empty() ? output.type.str() : output.typeRange.in(text);
  const std::string zero = names.take("%zero");
  const std::string constant =
      formatted("{0} = arith.constant {1} : {2}", zero, element.isFloat() ? "0.0" : "0", element);
  const std::string fill = formatted("linalg.fill ins({0} : {1}) outs({2} : {3})", zero, element,
                                     output.range.in(text), type);
  std::vector<Edit> edits;
  if (isTensor) {
    const std::string filled = names.take("%zeros");
    edits = {Edit::insert(anchor.range.begin, formatted("{0}{1}{2} = {3} -> {4}{1}", constant,
                                                        lineBreak, filled, fill, type)),
             Edit::replace(output.range, filled)};
  } else {
    const Range line = lineAt(text, anchor.range.end);
    const bool endsInComment = text.slice(anchor.range.end, line.end).ltrim().starts_with("//");
    edits = {Edit::insert(endsInComment ? line.end : anchor.range.end,
                          lineBreak + constant + lineBreak + fill)};
  }
  return {Safety::Unsafe, "Fill it with zeros first", std::move(edits)};
}

void offerZeroFill(const OpContext& context, const ir::Use& output, Diagnostic& found) {
  const ScalarType element = output.type.element().scalar();
  const bool isNumber = element.isFloat() || element.isSignless() || element.isIndex();
  if (!isNumber || has(context.op.release, Feature::FillIsCall)) return;
  context.fixWithNewNames(
      found, [&op = context.op, &output, text = context.file.text()](ir::FreshNames& names) {
        return zeroFill(op, output, text, names);
      });
}

void checkAccumulators(const OpContext& context, Reporter& out) {
  for (const auto [position, output] : llvm::enumerate(context.op.outputs())) {
    const Reading reading = isUninitialized(output) ? readingOf(context, position) : Reading::None;
    if (reading == Reading::None) continue;
    const ir::Op& source = *output.value->definingOp;
    const StringRef name = context.text(output.range);
    Diagnostic& found =
        out.report(output.range, "'{0}' {1} '{2}', whose contents are undefined", context.op.name,
                   reading == Reading::Sum ? "adds to" : "reads", name);
    found.note(source.nameRange, formatted("'{0}' does not initialize it", source.name));
    if (reading == Reading::Sum) offerZeroFill(context, output, found);
  }
}

}  // namespace

extern const Rule kUninitializedAccumulator{
    .name = "uninitialized-accumulator",
    .severity = Severity::Warning,
    .summary = "An op reads its output, which is a new tensor or buffer that nothing has written.",
    .why =
        "A matmul, a convolution or a reduction adds to what its output already holds. "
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
    .visits = ir::isStructured,
    .checkOp = checkAccumulators,
};

}  // namespace oplens::linter
