// A quantized layer: unsigned bytes times a weight matrix, then a scale and a ReLU.

#all = affine_map<(row, column) -> (row, column)>

// oplens: run --input 1,2,3,255,0,1 --input 1,-1,2,0,0,3 --input 0.5 --expect 2x2xf32=2.5,4,127.5,0
// oplens: run --input 0 --input random --input 1 --expect 0
func.func @dense(%x: tensor<2x3xi8>, %weights: tensor<3x2xi8>, %scale: f32) -> tensor<2x2xf32> {
  %zeros = arith.constant dense<0> : tensor<2x2xi32>
  %wide = arith.extui %x : tensor<2x3xi8> to tensor<2x3xi32>
  %sums = linalg.matmul ins(%wide, %weights : tensor<2x3xi32>, tensor<3x2xi8>)
    outs(%zeros : tensor<2x2xi32>) -> tensor<2x2xi32>
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<2x2xf32>
  %y = linalg.generic {indexing_maps = [#all, #all], iterator_types = ["parallel", "parallel"]}
    ins(%sums : tensor<2x2xi32>) outs(%empty : tensor<2x2xf32>) {
  ^bb0(%sum: i32, %unused: f32):
    %real = arith.sitofp %sum : i32 to f32
    %scaled = arith.mulf %real, %scale : f32
    %positive = arith.maximumf %scaled, %zero : f32
    linalg.yield %positive : f32
  } -> tensor<2x2xf32>
  return %y : tensor<2x2xf32>
}
