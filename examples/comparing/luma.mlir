// The brightness of pixels: unsigned bytes, weighed and summed in 32 bits.
func.func @luma(%pixels: tensor<?x3xi8>, %weights: tensor<3x1xi8>, %sums: tensor<?x1xi32>) -> tensor<?x1xi32> {
  %luma = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>}
      ins(%pixels, %weights : tensor<?x3xi8>, tensor<3x1xi8>)
      outs(%sums : tensor<?x1xi32>) -> tensor<?x1xi32>
  return %luma : tensor<?x1xi32>
}
