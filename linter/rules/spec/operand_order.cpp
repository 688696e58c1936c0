#include <numeric>

#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

/// The positions of the args, sorted by group.
std::vector<size_t> sortedOrder(ArrayRef<const spec::Arg*> args) {
  std::vector<size_t> order(args.size());
  std::iota(order.begin(), order.end(), 0);
  llvm::stable_sort(order, [&](size_t a, size_t b) { return args[a]->group() < args[b]->group(); });
  return order;
}

void addSortingFix(const SpecContext& context, const spec::Definition& op, Diagnostic& reported) {
  if (!op.knowsAllRoles()) return;
  std::vector<Edit> edits = context.editor().reorder(
      *op.args.node, sortedOrder(llvm::to_vector(llvm::make_pointer_range(*op.args))));
  const std::vector<size_t> mapOrder = sortedOrder(op.operands());
  if (op.indexingMaps && op.indexingMaps->size() == mapOrder.size()) {
    llvm::append_range(edits, context.editor().reorder(*op.indexingMaps.node, mapOrder));
  } else if (!llvm::is_sorted(mapOrder) && !op.isRankPolymorphic()) {
    return;  // Which map belongs to which operand would be lost.
  }
  reported.fix(Safety::Safe, "Sort the args: inputs, outputs, attributes", std::move(edits));
}

void checkOperandOrder(const SpecContext& context, Reporter& out) {
  reportFaults(spec::FaultKind::OperandOrder, context, out,
               [&](const spec::Definition& op, const spec::Fault&, Diagnostic& reported) {
                 addSortingFix(context, op, reported);
               });
}

// Two steps that swap the input and the output.
constexpr Changed kWithTwoInputs(kWidenExample, "dst, kind: output_tensor, type_var: U",
                                 "src, kind: input_tensor, type_var: T");
constexpr Changed kWithOperandOrder(kWithTwoInputs.text(), "src, kind: input_tensor, type_var: T",
                                    "dst, kind: output_tensor, type_var: U");

}  // namespace

extern const Rule kOperandOrder{
    .name = "operand-order",
    .summary = "The args are not in the order inputs and scalars, outputs, attributes.",
    .why =
        "The generator takes an arg's position as the number of its block argument. In any other "
        "order the op builds, and its body reads the wrong operands.",
    .fix = "Sorts the args, and moves each indexing map with its operand.",
    .bad = kWithOperandOrder.text(),
    .good = kWidenExample,
    .checkSpec = checkOperandOrder,
};

}  // namespace oplens::linter
