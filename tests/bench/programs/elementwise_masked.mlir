// Elementwise ops over 1024 x 1024 f32, as masked vector ops on tiles of 3 x 5.
#map = affine_map<(d0, d1) -> (d0, d1)>
#map1 = affine_map<(d0) -> (d0)>
#map2 = affine_map<(d0) -> (-d0 + 1024, 3)>
#map3 = affine_map<(d0) -> (-d0 + 1024, 5)>
#map4 = affine_map<(d0) -> (0, d0)>
#map5 = affine_map<(d0) -> (d0, 0)>
#map6 = affine_map<(d0) -> ()>
module {
  func.func @main() -> i64 {
    %c15 = arith.constant 15 : index
    %cst = arith.constant dense<0> : tensor<i64>
    %cst_0 = arith.constant dense<0.000000e+00> : vector<3x5xf32>
    %0 = ub.poison : f32
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %c3 = arith.constant 3 : index
    %c1024 = arith.constant 1024 : index
    %c0 = arith.constant 0 : index
    %cst_1 = arith.constant 0.000000e+00 : f32
    %cst_2 = arith.constant 9.000000e+00 : f32
    %c19 = arith.constant 19 : index
    %c211 = arith.constant 211 : index
    %cst_3 = arith.constant 3.000000e+00 : f32
    %c7 = arith.constant 7 : index
    %c59 = arith.constant 59 : index
    %cst_4 = arith.constant 1.100000e+01 : f32
    %c23 = arith.constant 23 : index
    %c1009 = arith.constant 1009 : index
    %c101 = arith.constant 101 : index
    %c37 = arith.constant 37 : index
    %1 = tensor.empty() : tensor<1024x1024xf32>
    %2 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%1 : tensor<1024x1024xf32>) {
    ^bb0(%out: f32):
      %9 = linalg.index 0 : index
      %10 = arith.muli %9, %c37 : index
      %11 = linalg.index 1 : index
      %12 = arith.muli %11, %c101 : index
      %13 = arith.addi %10, %12 : index
      %14 = arith.remui %13, %c1009 : index
      %15 = arith.muli %14, %14 : index
      %16 = arith.remui %15, %c23 : index
      %17 = arith.index_cast %16 : index to i32
      %18 = arith.sitofp %17 : i32 to f32
      %19 = arith.subf %18, %cst_4 : f32
      linalg.yield %19 : f32
    } -> tensor<1024x1024xf32>
    %3 = tensor.empty() : tensor<1024xf32>
    %4 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%3 : tensor<1024xf32>) {
    ^bb0(%out: f32):
      %9 = linalg.index 0 : index
      %10 = arith.muli %9, %c59 : index
      %11 = arith.remui %10, %c1009 : index
      %12 = arith.muli %11, %11 : index
      %13 = arith.remui %12, %c7 : index
      %14 = arith.index_cast %13 : index to i32
      %15 = arith.sitofp %14 : i32 to f32
      %16 = arith.subf %15, %cst_3 : f32
      linalg.yield %16 : f32
    } -> tensor<1024xf32>
    %5 = linalg.generic {indexing_maps = [#map1], iterator_types = ["parallel"]} outs(%3 : tensor<1024xf32>) {
    ^bb0(%out: f32):
      %9 = linalg.index 0 : index
      %10 = arith.muli %9, %c211 : index
      %11 = arith.remui %10, %c1009 : index
      %12 = arith.muli %11, %11 : index
      %13 = arith.remui %12, %c19 : index
      %14 = arith.index_cast %13 : index to i32
      %15 = arith.sitofp %14 : i32 to f32
      %16 = arith.subf %15, %cst_2 : f32
      linalg.yield %16 : f32
    } -> tensor<1024xf32>
    %6 = scf.for %arg0 = %c0 to %c1024 step %c3 iter_args(%arg1 = %1) -> (tensor<1024x1024xf32>) {
      %9 = scf.for %arg2 = %c0 to %c1024 step %c5 iter_args(%arg3 = %arg1) -> (tensor<1024x1024xf32>) {
        %10 = affine.min #map2(%arg0)
        %11 = affine.min #map3(%arg2)
        %extracted_slice = tensor.extract_slice %2[%arg0, %arg2] [%10, %11] [1, 1] : tensor<1024x1024xf32> to tensor<?x?xf32>
        %extracted_slice_5 = tensor.extract_slice %4[%arg2] [%11] [1] : tensor<1024xf32> to tensor<?xf32>
        %extracted_slice_6 = tensor.extract_slice %5[%arg0] [%10] [1] : tensor<1024xf32> to tensor<?xf32>
        %extracted_slice_7 = tensor.extract_slice %arg3[%arg0, %arg2] [%10, %11] [1, 1] : tensor<1024x1024xf32> to tensor<?x?xf32>
        %12 = vector.create_mask %10, %11 : vector<3x5xi1>
        %13 = vector.mask %12 { vector.transfer_read %extracted_slice[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<?x?xf32>, vector<3x5xf32> } : vector<3x5xi1> -> vector<3x5xf32>
        %14 = vector.create_mask %11 : vector<5xi1>
        %15 = vector.mask %14 { vector.transfer_read %extracted_slice_5[%c0], %0 {in_bounds = [true, true], permutation_map = #map4} : tensor<?xf32>, vector<3x5xf32> } : vector<5xi1> -> vector<3x5xf32>
        %16 = vector.create_mask %10 : vector<3xi1>
        %17 = vector.mask %16 { vector.transfer_read %extracted_slice_6[%c0], %0 {in_bounds = [true, true], permutation_map = #map5} : tensor<?xf32>, vector<3x5xf32> } : vector<3xi1> -> vector<3x5xf32>
        %18 = arith.mulf %13, %15 : vector<3x5xf32>
        %19 = arith.addf %18, %17 : vector<3x5xf32>
        %20 = arith.maximumf %19, %cst_0 : vector<3x5xf32>
        %21 = arith.mulf %20, %20 : vector<3x5xf32>
        %22 = arith.subf %21, %13 : vector<3x5xf32>
        %23 = vector.mask %12 { vector.transfer_write %22, %extracted_slice_7[%c0, %c0] {in_bounds = [true, true]} : vector<3x5xf32>, tensor<?x?xf32> } : vector<3x5xi1> -> tensor<?x?xf32>
        %inserted_slice = tensor.insert_slice %23 into %arg3[%arg0, %arg2] [%10, %11] [1, 1] : tensor<?x?xf32> into tensor<1024x1024xf32>
        scf.yield %inserted_slice : tensor<1024x1024xf32>
      }
      scf.yield %9 : tensor<1024x1024xf32>
    }
    %7 = linalg.fill ins(%cst_1 : f32) outs(%3 : tensor<1024xf32>) -> tensor<1024xf32>
    %reduced = linalg.reduce { arith.addf } ins(%6 : tensor<1024x1024xf32>) outs(%7 : tensor<1024xf32>) dimensions = [1] 
    %8 = linalg.generic {indexing_maps = [#map1, #map6], iterator_types = ["reduction"]} ins(%reduced : tensor<1024xf32>) outs(%cst : tensor<i64>) {
    ^bb0(%in: f32, %out: i64):
      %9 = linalg.index 0 : index
      %10 = arith.andi %9, %c15 : index
      %11 = arith.addi %10, %c1 : index
      %12 = arith.index_cast %11 : index to i64
      %13 = arith.fptosi %in : f32 to i64
      %14 = arith.muli %13, %12 : i64
      %15 = arith.addi %out, %14 : i64
      linalg.yield %15 : i64
    } -> tensor<i64>
    %extracted = tensor.extract %8[] : tensor<i64>
    return %extracted : i64
  }
}
