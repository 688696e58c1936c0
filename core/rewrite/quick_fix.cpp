#include "core/rewrite/quick_fix.h"

#include "core/rewrite/ir/checked.h"
#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {

/// One editor serves all fixes, so that two of them never define the same name.
struct ReleaseFixes::State {
  Editor editor;
};

ReleaseFixes::ReleaseFixes(const ir::File& file)
    : state_(std::make_unique<State>(State{Editor(file)})) {}
ReleaseFixes::~ReleaseFixes() = default;

std::optional<Fix> ReleaseFixes::fixAt(Range fault, Release target) {
  Editor& editor = state_->editor;
  const ArrayRef<ir::Fault> faults = editor.file().faults();
  const ir::Fault* found = llvm::partition_point(
      faults, [&](const ir::Fault& other) { return other.range.begin < fault.begin; });
  const bool isFault = found != faults.end() && found->range == fault && isReleaseFault(*found);
  const ir::Op* op = isFault ? found->op : editor.file().opAt(fault.begin);

  const size_t before = editor.revision();
  if (isFault && found->spelling) respell(editor, *found->spelling, target);
  if (op != nullptr && editor.revision() == before) {
    if (op->kind == ir::OpKind::ScfReduce && op->parentOp() != nullptr) op = op->parentOp();
    upgradeOp(editor, *op, {nearest(op->fitting, target), target});
  }
  if (editor.revision() == before) return std::nullopt;
  return Fix{Safety::Safe, "Rewrite it for " + describe(target),
             withLineBreaksOf("\n", editor.take())};
}

}  // namespace oplens::rewrite
