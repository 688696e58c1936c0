// f32 matmul, 256 x 256 x 256, whose innermost loop carries a 4 x 16 vector.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d2)>
#map2 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map3 = affine_map<(d0, d1, d2) -> (d0, d1)>
#map4 = affine_map<(d0, d1) -> ()>
module {
  func.func @main() -> i64 {
    %c15 = arith.constant 15 : index
    %c5 = arith.constant 5 : index
    %cst = arith.constant dense<0> : tensor<i64>
    %0 = ub.poison : f32
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %c4 = arith.constant 4 : index
    %c256 = arith.constant 256 : index
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant 0.000000e+00 : f32
    %cst_1 = arith.constant 9.000000e+00 : f32
    %c19 = arith.constant 19 : index
    %c59 = arith.constant 59 : index
    %c211 = arith.constant 211 : index
    %cst_2 = arith.constant 1.100000e+01 : f32
    %c23 = arith.constant 23 : index
    %c1009 = arith.constant 1009 : index
    %c101 = arith.constant 101 : index
    %c37 = arith.constant 37 : index
    %1 = tensor.empty() : tensor<256x256xf32>
    %2 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%1 : tensor<256x256xf32>) {
    ^bb0(%out: f32):
      %7 = linalg.index 0 : index
      %8 = arith.muli %7, %c37 : index
      %9 = linalg.index 1 : index
      %10 = arith.muli %9, %c101 : index
      %11 = arith.addi %8, %10 : index
      %12 = arith.remui %11, %c1009 : index
      %13 = arith.muli %12, %12 : index
      %14 = arith.remui %13, %c23 : index
      %15 = arith.index_cast %14 : index to i32
      %16 = arith.sitofp %15 : i32 to f32
      %17 = arith.subf %16, %cst_2 : f32
      linalg.yield %17 : f32
    } -> tensor<256x256xf32>
    %3 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%1 : tensor<256x256xf32>) {
    ^bb0(%out: f32):
      %7 = linalg.index 0 : index
      %8 = arith.muli %7, %c211 : index
      %9 = linalg.index 1 : index
      %10 = arith.muli %9, %c59 : index
      %11 = arith.addi %8, %10 : index
      %12 = arith.remui %11, %c1009 : index
      %13 = arith.muli %12, %12 : index
      %14 = arith.remui %13, %c19 : index
      %15 = arith.index_cast %14 : index to i32
      %16 = arith.sitofp %15 : i32 to f32
      %17 = arith.subf %16, %cst_1 : f32
      linalg.yield %17 : f32
    } -> tensor<256x256xf32>
    %4 = linalg.fill ins(%cst_0 : f32) outs(%1 : tensor<256x256xf32>) -> tensor<256x256xf32>
    %5 = scf.for %arg0 = %c0 to %c256 step %c4 iter_args(%arg1 = %4) -> (tensor<256x256xf32>) {
      %7 = scf.for %arg2 = %c0 to %c256 step %c16 iter_args(%arg3 = %arg1) -> (tensor<256x256xf32>) {
        %8 = vector.transfer_read %arg3[%arg0, %arg2], %0 {in_bounds = [true, true]} : tensor<256x256xf32>, vector<4x16xf32>
        %9 = scf.for %arg4 = %c0 to %c256 step %c1 iter_args(%arg5 = %8) -> (vector<4x16xf32>) {
          %11 = vector.transfer_read %2[%arg0, %arg4], %0 {in_bounds = [true, true]} : tensor<256x256xf32>, vector<4x1xf32>
          %12 = vector.transfer_read %3[%arg4, %arg2], %0 {in_bounds = [true, true]} : tensor<256x256xf32>, vector<1x16xf32>
          %13 = vector.contract {indexing_maps = [#map1, #map2, #map3], iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>} %11, %12, %arg5 : vector<4x1xf32>, vector<1x16xf32> into vector<4x16xf32>
          scf.yield %13 : vector<4x16xf32>
        }
        %10 = vector.transfer_write %9, %arg3[%arg0, %arg2] {in_bounds = [true, true]} : vector<4x16xf32>, tensor<256x256xf32>
        scf.yield %10 : tensor<256x256xf32>
      }
      scf.yield %7 : tensor<256x256xf32>
    }
    %6 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["reduction", "reduction"]} ins(%5 : tensor<256x256xf32>) outs(%cst : tensor<i64>) {
    ^bb0(%in: f32, %out: i64):
      %7 = linalg.index 0 : index
      %8 = arith.muli %7, %c5 : index
      %9 = linalg.index 1 : index
      %10 = arith.addi %8, %9 : index
      %11 = arith.andi %10, %c15 : index
      %12 = arith.addi %11, %c1 : index
      %13 = arith.index_cast %12 : index to i64
      %14 = arith.fptosi %in : f32 to i64
      %15 = arith.muli %14, %13 : i64
      %16 = arith.addi %out, %15 : i64
      linalg.yield %16 : i64
    } -> tensor<i64>
    %extracted = tensor.extract %6[] : tensor<i64>
    return %extracted : i64
  }
}
