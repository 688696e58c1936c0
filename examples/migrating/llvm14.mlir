// Written for LLVM 14; `oplens migrate` brings it up to date.
func @gram(%x: tensor<4x8xi8>, %y: tensor<8x4xi8>) -> tensor<4x4xi32> {
  %zero = arith.constant 0 : i32
  %empty = linalg.init_tensor [4, 4] : tensor<4x4xi32>
  %init = linalg.fill(%zero, %empty) : i32, tensor<4x4xi32> -> tensor<4x4xi32>
  %dots = linalg.matmul_unsigned
    ins(%x, %y : tensor<4x8xi8>, tensor<8x4xi8>)
    outs(%init : tensor<4x4xi32>) -> tensor<4x4xi32>
  return %dots : tensor<4x4xi32>
}
