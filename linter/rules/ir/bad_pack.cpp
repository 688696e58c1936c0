#include "linter/ir_lint.h"

namespace oplens::linter {

extern const Rule kBadPack{
    .name = "bad-pack",
    .summary = "The tiles of a pack or an unpack do not fit its tensors.",
    .why =
        "The packed tensor has the number of tiles in each dim, and then the tile sizes. A "
        "size that its tile does not divide needs a padding value.",
    .bad = R"(func.func @f(%t: tensor<16xf32>, %out: tensor<2x4xf32>) -> tensor<2x4xf32> {
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]
      into %out : tensor<16xf32> -> tensor<2x4xf32>
  return %r : tensor<2x4xf32>
}
)",
    .good = R"(func.func @f(%t: tensor<16xf32>, %out: tensor<4x4xf32>) -> tensor<4x4xf32> {
  %r = linalg.pack %t inner_dims_pos = [0] inner_tiles = [4]
      into %out : tensor<16xf32> -> tensor<4x4xf32>
  return %r : tensor<4x4xf32>
}
)",
    .checkIr = reportFaults<ir::FaultKind::BadPack>,
};

}  // namespace oplens::linter
