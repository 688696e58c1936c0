// A structured op that runs again, as a tile does, keeps its plan. One that others are fused
// into runs with them as one nest.
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"
#include "core/exec/registers/nests/strip_nest.h"

namespace oplens::exec::registers {
namespace {

bool loadsInBody(const ir::Op& op) {
  if (op.regions.empty() || op.regions.front().blocks.empty()) return false;
  return llvm::any_of(op.regions.front().blocks.front()->ops, [](const ir::Op* inner) {
    return inner->kind == ir::OpKind::TensorExtract || inner->kind == ir::OpKind::MemRefLoad;
  });
}

}  // namespace

bool compileStructured(Compiler& compiler, const ir::Op& op) {
  if (op.kind == ir::OpKind::LinalgIndex) {
    const auto loop = static_cast<uint64_t>(op.attr("dim").asInteger().value_or(-1));
    const RegisterId result = compiler.registerOf(op.results.front()).id;
    compiler.emitLambda([&op, loop, result](Register* r, Activation& a) {
      if (loop >= a.frame.point.size()) return a.handle(op);
      r[result] = {static_cast<uint64_t>(a.frame.point[loop])};
    });
    return true;
  }
  if (!ir::isStructured(op)) return false;
  std::unique_ptr<Instruction> handled = compiler.handled(op);
  Code makers = std::exchange(compiler.postponed[&op], {});
  // The handler plans as well as a nest does, but knows nothing of fusion or of loads in a body.
  const bool needsNest = !makers.instructions.empty() || loadsInBody(op);
  compiler.emitLambda([handled = std::move(handled), makers = std::move(makers),
                       nest = StripNest(compiler.program, op, compiler.nextLevel()),
                       triesNest = needsNest](Register* r, Activation& a) mutable {
    if (std::exchange(triesNest, true) && nest.run(r, a) != 0) return;
    makers.run(r, &a);
    handled->run(r, &a);
  });
  return true;
}

}  // namespace oplens::exec::registers
