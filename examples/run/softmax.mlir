// The last bits of exp depend on the C library, so this comparison has a tolerance.
// oplens: run --input 1x3xf32=1,2,3 --expect 0.09003,0.24473,0.66524 --tolerance 1e-5
func.func @softmax(%scores: tensor<1x?xf32>) -> tensor<1x?xf32> {
  %weights = linalg.softmax dimension(1) ins(%scores : tensor<1x?xf32>)
    outs(%scores : tensor<1x?xf32>) -> tensor<1x?xf32>
  return %weights : tensor<1x?xf32>
}
