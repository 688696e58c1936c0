#include <llvm/ADT/StringExtras.h>

#include "core/ir/shapes/vector.h"
#include "core/ir/verify/check.h"
#include "core/source/text.h"
#include "linter/ir_lint.h"

namespace oplens::linter {
namespace {

void checkPromisedBounds(const OpContext& context, Reporter& out) {
  const ir::Op& op = context.op;
  // The promise does not cover the lanes that a mask turns off.
  if (ir::isMasked(op)) return;
  const ir::Use& base = op.operand("base");
  ir::Transfer transfer = ir::transferOf(op);
  const ir::NamedAttr* promise = op.findAttr("in_bounds");
  Diagnostic* found = nullptr;
  for (auto [dim, isPromised, lanes] :
       llvm::zip(transfer.sourceDims, transfer.inBounds, transfer.vector.shape())) {
    if (!dim || !isPromised) continue;
    const int64_t size = base.type.shape()[*dim];
    const int64_t start = ir::constantOf(op.operandGroup("indices")[*dim]).value_or(0);
    if (size == kDynamic || start < 0 || lanes <= size - start) continue;
    isPromised = false;
    if (found != nullptr) continue;
    found = &out.report(
        promise->nameRange.through(promise->valueRange),
        "'in_bounds' promises {0}{1} in dim {2} of '{3}', which has {4}", counted(lanes, "lane"),
        start > 0 ? formatted(" from index {0}", start) : "", *dim, context.text(base.range), size);
  }
  if (found == nullptr || !context.text(promise->valueRange).starts_with("[")) return;
  const auto words = llvm::map_range(
      transfer.inBounds, [](bool holds) -> StringRef { return holds ? "true" : "false"; });
  const std::string list = "[" + llvm::join(words, ", ") + "]";
  found->fixes.push_back({Safety::Unsafe,
                          formatted("Write 'in_bounds = {0}'", list),
                          {Edit::replace(promise->valueRange, list)}});
}

}  // namespace

extern const Rule kTransferPastEnd{
    .name = "transfer-past-end",
    .severity = Severity::Warning,
    .summary = "A transfer promises to stay in bounds, but its vector reaches past the end.",
    .why =
        "With `in_bounds` the lowering drops the mask that would guard the last lanes, so the op "
        "reads or writes memory that is not the buffer's.",
    .fix = "Takes the promise back, so that those lanes are padded or not written.",
    .bad = R"(func.func @f(%v: vector<8xi32>, %row: memref<5xi32>, %i: index) {
  vector.transfer_write %v, %row[%i] {in_bounds = [true]} : vector<8xi32>, memref<5xi32>
  return
}
)",
    .good = R"(func.func @f(%v: vector<8xi32>, %row: memref<5xi32>, %i: index) {
  vector.transfer_write %v, %row[%i] {in_bounds = [false]} : vector<8xi32>, memref<5xi32>
  return
}
)",
    .visits = ir::isTransfer,
    .checkOp = checkPromisedBounds,
};

}  // namespace oplens::linter
