#include "core/exec/unstructured/softmax.h"

#include <cmath>

#include "core/exec/structured/run_nest.h"

namespace oplens::exec {

// The four passes of MLIR's own decomposition, so that each rounds as it does there.
void runSoftmax(RunContext& context, const View& input, const View& output, unsigned dim,
                Range where) {
  const ScalarType type = input.element;
  const AffineMap whole = AffineMap::identity(input.rank());
  AffineMap slice = whole;
  slice.results.erase(slice.results.begin() + dim);
  const View perSlice = context.allocate(type, accessedIndex(slice, input.shape), where);

  const auto pass = [&](ArrayRef<View> operands, ScalarOp op, bool thenExp = false) {
    ScalarProgram body;
    SmallVector<AffineMap, 3> maps;
    for (const View& operand : operands) {
      body.argument(maps.size(), type);
      maps.push_back(operand.rank() == input.rank() ? whole : slice);
    }
    const ScalarId value = body.apply(op, type, {0, 1});
    body.yields = {thenExp ? body.apply(ScalarOp::Exp, type, {value}) : value};
    const auto inputCount = static_cast<unsigned>(operands.size() - 1);
    runNest(context, {{input.shape, operands, inputCount, maps, &body}, "linalg.softmax", where});
  };
  perSlice.fill(Scalar::ofDouble(NAN, type));
  pass({input, perSlice}, ScalarOp::MaxNumF);
  pass({input, perSlice, output}, ScalarOp::SubF, /*thenExp=*/true);
  perSlice.fill(Scalar::zero(type));
  pass({output, perSlice}, ScalarOp::AddF);
  pass({output, perSlice, output}, ScalarOp::DivF);
}

}  // namespace oplens::exec
