#include <numeric>
#include <utility>

#include "core/source/text.h"
#include "linter/lint.h"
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

/// How many errors and warnings the op would have after these edits, which only move text in it.
std::pair<size_t, size_t> findingsAfter(const SpecContext& context, const spec::Definition& op,
                                        std::vector<Edit> edits) {
  Range whole = op.range;
  for (const Edit& edit : edits) whole = whole.through(edit.range);
  whole.begin = lineAt(context.file.text(), whole.begin).begin;
  for (Edit& edit : edits)
    edit.range = Range::at(edit.range.begin - whole.begin, edit.range.size());
  const FileSettings& settings = context.settings;
  const std::vector<Diagnostic> findings =
      lint(applyEdits(whole.in(context.file.text()), edits),
           {.language = Language::Yaml, .target = settings.target, .fork = settings.fork});
  const size_t errors = llvm::count_if(
      findings, [](const Diagnostic& found) { return found.severity == Severity::Error; });
  return {errors, findings.size() - errors};
}

void addSortingFix(const SpecContext& context, const spec::Definition& op, Diagnostic& reported) {
  if (!op.knowsAllRoles()) return;
  std::vector<Edit> edits = context.editor().reorder(
      *op.args.node, sortedOrder(llvm::to_vector(llvm::make_pointer_range(*op.args))));
  const std::vector<size_t> mapOrder = sortedOrder(op.operands());
  if (op.indexingMaps && op.indexingMaps->size() == mapOrder.size()) {
    // Either the maps are in the order of the args, or only an arg was put in the wrong place.
    std::vector<Edit> withMaps = edits;
    llvm::append_range(withMaps, context.editor().reorder(*op.indexingMaps.node, mapOrder));
    if (findingsAfter(context, op, withMaps) <= findingsAfter(context, op, edits)) edits = withMaps;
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
    .fix =
        "Sorts the args. Each indexing map moves with its operand, unless the maps fit the sorted "
        "args better as they are.",
    .bad = kWithOperandOrder.text(),
    .good = kWidenExample,
    .checkSpec = checkOperandOrder,
};

}  // namespace oplens::linter
