// f32 matmul, 256 x 256 x 256, as tiles of 3 x 5 x 7, of which the last are smaller.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0) -> (-d0 + 256, 3)>
#map2 = affine_map<(d0) -> (-d0 + 256, 5)>
#map3 = affine_map<(d0) -> (-d0 + 256, 7)>
#map4 = affine_map<(d0, d1) -> ()>
module {
  func.func @main() -> i64 {
    %c15 = arith.constant 15 : index
    %c1 = arith.constant 1 : index
    %cst = arith.constant dense<0> : tensor<i64>
    %c7 = arith.constant 7 : index
    %c5 = arith.constant 5 : index
    %c3 = arith.constant 3 : index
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
    %0 = tensor.empty() : tensor<256x256xf32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%0 : tensor<256x256xf32>) {
    ^bb0(%out: f32):
      %6 = linalg.index 0 : index
      %7 = arith.muli %6, %c37 : index
      %8 = linalg.index 1 : index
      %9 = arith.muli %8, %c101 : index
      %10 = arith.addi %7, %9 : index
      %11 = arith.remui %10, %c1009 : index
      %12 = arith.muli %11, %11 : index
      %13 = arith.remui %12, %c23 : index
      %14 = arith.index_cast %13 : index to i32
      %15 = arith.sitofp %14 : i32 to f32
      %16 = arith.subf %15, %cst_2 : f32
      linalg.yield %16 : f32
    } -> tensor<256x256xf32>
    %2 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%0 : tensor<256x256xf32>) {
    ^bb0(%out: f32):
      %6 = linalg.index 0 : index
      %7 = arith.muli %6, %c211 : index
      %8 = linalg.index 1 : index
      %9 = arith.muli %8, %c59 : index
      %10 = arith.addi %7, %9 : index
      %11 = arith.remui %10, %c1009 : index
      %12 = arith.muli %11, %11 : index
      %13 = arith.remui %12, %c19 : index
      %14 = arith.index_cast %13 : index to i32
      %15 = arith.sitofp %14 : i32 to f32
      %16 = arith.subf %15, %cst_1 : f32
      linalg.yield %16 : f32
    } -> tensor<256x256xf32>
    %3 = linalg.fill ins(%cst_0 : f32) outs(%0 : tensor<256x256xf32>) -> tensor<256x256xf32>
    %4 = scf.for %arg0 = %c0 to %c256 step %c3 iter_args(%arg1 = %3) -> (tensor<256x256xf32>) {
      %6 = scf.for %arg2 = %c0 to %c256 step %c5 iter_args(%arg3 = %arg1) -> (tensor<256x256xf32>) {
        %7 = scf.for %arg4 = %c0 to %c256 step %c7 iter_args(%arg5 = %arg3) -> (tensor<256x256xf32>) {
          %8 = affine.min #map1(%arg0)
          %9 = affine.min #map2(%arg2)
          %10 = affine.min #map3(%arg4)
          %extracted_slice = tensor.extract_slice %1[%arg0, %arg4] [%8, %10] [1, 1] : tensor<256x256xf32> to tensor<?x?xf32>
          %extracted_slice_3 = tensor.extract_slice %2[%arg4, %arg2] [%10, %9] [1, 1] : tensor<256x256xf32> to tensor<?x?xf32>
          %extracted_slice_4 = tensor.extract_slice %arg5[%arg0, %arg2] [%8, %9] [1, 1] : tensor<256x256xf32> to tensor<?x?xf32>
          %11 = linalg.matmul ins(%extracted_slice, %extracted_slice_3 : tensor<?x?xf32>, tensor<?x?xf32>) outs(%extracted_slice_4 : tensor<?x?xf32>) -> tensor<?x?xf32>
          %inserted_slice = tensor.insert_slice %11 into %arg5[%arg0, %arg2] [%8, %9] [1, 1] : tensor<?x?xf32> into tensor<256x256xf32>
          scf.yield %inserted_slice : tensor<256x256xf32>
        }
        scf.yield %7 : tensor<256x256xf32>
      }
      scf.yield %6 : tensor<256x256xf32>
    }
    %5 = linalg.generic {indexing_maps = [#map, #map4], iterator_types = ["reduction", "reduction"]} ins(%4 : tensor<256x256xf32>) outs(%cst : tensor<i64>) {
    ^bb0(%in: f32, %out: i64):
      %6 = linalg.index 0 : index
      %7 = arith.muli %6, %c5 : index
      %8 = linalg.index 1 : index
      %9 = arith.addi %7, %8 : index
      %10 = arith.andi %9, %c15 : index
      %11 = arith.addi %10, %c1 : index
      %12 = arith.index_cast %11 : index to i64
      %13 = arith.fptosi %in : f32 to i64
      %14 = arith.muli %13, %12 : i64
      %15 = arith.addi %out, %14 : i64
      linalg.yield %15 : i64
    } -> tensor<i64>
    %extracted = tensor.extract %5[] : tensor<i64>
    return %extracted : i64
  }
}
