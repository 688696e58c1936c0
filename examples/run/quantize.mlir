// Nothing clamps the values first, so one that does not fit in a byte is poison.
// oplens: run --input -1.5,0,127.9 --expect 3xi8=-1,0,127
func.func @quantize(%x: tensor<3xf32>) -> tensor<3xi8> {
  %bytes = arith.fptosi %x : tensor<3xf32> to tensor<3xi8>
  return %bytes : tensor<3xi8>
}
