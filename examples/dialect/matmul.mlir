// oplens: run --entry signed --input 1x16xi8=-1 --input 16x1xf32=2 --expect 1x1xf32=-32
func.func @signed(%a: tensor<1x16xi8>, %b: tensor<16x1xf32>) -> tensor<1x1xf32> {
  %zero = arith.constant dense<0.0> : tensor<1x1xf32>
  %c = dsp.matmul ins(%a, %b : tensor<1x16xi8>, tensor<16x1xf32>)
    outs(%zero : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %c : tensor<1x1xf32>
}

// oplens: run --entry unsigned --input 1x16xi8=-1 --input 16x1xf32=2 --expect 1x1xf32=8160
func.func @unsigned(%a: tensor<1x16xi8>, %b: tensor<16x1xf32>) -> tensor<1x1xf32> {
  %zero = arith.constant dense<0.0> : tensor<1x1xf32>
  %c = dsp.matmul {cast = #linalg.type_fn<cast_unsigned>}
    ins(%a, %b : tensor<1x16xi8>, tensor<16x1xf32>)
    outs(%zero : tensor<1x1xf32>) -> tensor<1x1xf32>
  return %c : tensor<1x1xf32>
}
