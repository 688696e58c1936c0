// A structured op that runs again, as a tile does, keeps its plan.
#include "core/exec/registers/activation.h"
#include "core/exec/registers/compiler.h"
#include "core/exec/registers/nests/strip_nest.h"

namespace oplens::exec::registers {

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
  compiler.emitLambda([handled = compiler.handled(op),
                       nest = StripNest(compiler.program, op, compiler.nextLevel()),
                       hasRun = false](Register* r, Activation& a) mutable {
    if (!std::exchange(hasRun, true) || nest.run(r, a) == 0) handled->run(r, &a);
  });
  return true;
}

}  // namespace oplens::exec::registers
