// Structured ops whose bits depend on the order of casts and roundings.
func.func private @printMemrefI32(tensor<*xi32>)

func.func @printBits(%t: tensor<?x?xf32>) {
  %bits = arith.bitcast %t : tensor<?x?xf32> to tensor<?x?xi32>
  %any = tensor.cast %bits : tensor<?x?xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %a = tensor.generate %c3, %c3 {
  ^bb0(%i: index, %j: index):
    %k = affine.apply affine_map<(i, j) -> (i * 37 - j * 11 + 5)>(%i, %j)
    %n = arith.index_cast %k : index to i32
    %x = arith.sitofp %n : i32 to f32
    %seventh = arith.constant 0.142857 : f32
    %y = arith.mulf %x, %seventh : f32
    tensor.yield %y : f32
  } : tensor<?x?xf32>
  %bytes = arith.constant dense<[[-1, 2, -128], [127, 0, 9], [-77, 5, 3]]> : tensor<3x3xi8>
  %product = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %a : tensor<3x3xi8>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) -> tensor<?x?xf32>
  call @printBits(%product) : (tensor<?x?xf32>) -> ()

  %half = arith.truncf %a : tensor<?x?xf32> to tensor<?x?xf16>
  %squared = linalg.matmul ins(%a, %half : tensor<?x?xf32>, tensor<?x?xf16>) outs(%half : tensor<?x?xf16>) -> tensor<?x?xf16>
  %wide = arith.extf %squared : tensor<?x?xf16> to tensor<?x?xf32>
  call @printBits(%wide) : (tensor<?x?xf32>) -> ()

  %mixed = linalg.map ins(%a, %product : tensor<?x?xf32>, tensor<?x?xf32>) outs(%a : tensor<?x?xf32>) (%x: f32, %y: f32, %unused: f32) {
    %z = complex.create %x, %y : complex<f32>
    %w = complex.create %y, %x : complex<f32>
    %m = complex.mul %z, %z : complex<f32>
    %q = complex.div %m, %w : complex<f32>
    %size = complex.abs %q : complex<f32>
    %root = math.rsqrt %size : f32
    %rest = arith.remf %y, %root : f32
    %r = math.fma %x, %root, %rest : f32
    linalg.yield %r : f32
  }
  %padded = tensor.pad %mixed low[0, 1] high[1, 0] {
  ^bb0(%i: index, %j: index):
    %zero = arith.constant -0.0 : f32
    tensor.yield %zero : f32
  } : tensor<?x?xf32> to tensor<?x?xf32>
  call @printBits(%padded) : (tensor<?x?xf32>) -> ()
  return
}
