#pragma once

#include <llvm/ADT/StringRef.h>

namespace oplens::formatter {

/// In the formatter's own layout, with every construct whose spacing it decides.
inline constexpr llvm::StringLiteral kTidy =
    R"(#map = affine_map<(d0, d1)[s0] -> (d0 * 2 - s0, -d1 floordiv 4)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0, d0 == 0)>
#maps = [
  #map,
  #map
]
!view = memref<4x?xf32, strided<[?, 1], offset: ?>, 1 : i32>

module attributes {acme.flag, acme.sizes = array<i32: 1, -2>} {
  // A comment on the function.
  func.func private @declared(tensor<*xf32>, vector<2x[4]xf32>) -> (i1, i1)
  func.func @main(%a: tensor<4x8xf32> {acme.in}, %n: index,
      %v: !view)
      -> tensor<4x8xf32> {
    %c-1 = arith.constant -1 : index // Why.
    %t = tensor.empty(%n) : tensor<?xf32> loc("a.py":1:2)
    %s = tensor.extract_slice %a[0, %n] [2, 2] [1, 1] : tensor<4x8xf32> to tensor<2x2xf32>
    %e = tensor.expand_shape %t [[0, 1]] output_shape [%n, 1] : tensor<?xf32> into tensor<?x1xf32>
    %0 = linalg.generic {
      indexing_maps = [#map, #map],
      iterator_types = ["parallel", "parallel"]
    } ins(%a : tensor<4x8xf32>)
      outs(%a : tensor<4x8xf32>) {
    ^bb0(%in: f32, %out: f32):
      linalg.yield %in : f32
    } -> tensor<4x8xf32>
    %1 = linalg.reduce ins(%a : tensor<4x8xf32>) outs(%t : tensor<?xf32>) dimensions = [1]
      (%in: f32, %init: f32) {
        linalg.yield %in : f32
      }
    %2 = linalg.map { math.exp } ins(%a : tensor<4x8xf32>) outs(%a : tensor<4x8xf32>)
    %3 = linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%a : !t) outs(%a : !t) -> !t
    %r:2 = scf.for %i = %n to %n step %n
        iter_args(%x = %n, %y = %n) -> (index, index) {
      %l = affine.load %v[%i - 1, %x + 2] : !view
      scf.yield %x, %y : index, index
    }
    %4 = "acme.op"(%r#0) <{to = @a::@b}> ({
      "acme.end"() : () -> ()
    }, {
    ^bb0:
      cf.br ^bb1(%n : index)
    ^bb1(%m: index):
      "acme.end"() : () -> ()
      // The last word.
    }) {cost = dense<[1.0, 2.0]> : tensor<2xf32>} : (index) -> i1
    scf.if %4 {
      func.call @declared() : () -> ()
    } else {
      scf.index_switch %n
      case 1 {
        scf.yield
      }
      default {
        scf.yield
      }
    }
    return %0 : tensor<4x8xf32>
  }
}
)";

}  // namespace oplens::formatter
