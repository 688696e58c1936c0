// mlir-opt accepts this without a word, and it computes the wrong thing.
func.func @downsample(%x: tensor<1x9x1xf32>, %w: tensor<3x1x1xf32>) -> tensor<1x4x1xf32> {
  %out = tensor.empty() : tensor<1x4x1xf32>
  %y = linalg.conv_1d_nwc_wcf {stride = dense<2> : tensor<1xi64>}
    ins(%x, %w : tensor<1x9x1xf32>, tensor<3x1x1xf32>)
    outs(%out : tensor<1x4x1xf32>) -> tensor<1x4x1xf32>
  return %y : tensor<1x4x1xf32>
}
