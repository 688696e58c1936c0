func.func @sum(%x: tensor<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %size = tensor.dim %x, %c0 : tensor<?xf32>
  %sum = scf.for %i = %c0 to %size step %c1 iter_args(%so_far = %zero) -> f32 {
    %term = tensor.extract %x[%i] : tensor<?xf32>
    %next = arith.addf %so_far, %term : f32
    scf.yield %next : f32
  }
  return %sum : f32
}
