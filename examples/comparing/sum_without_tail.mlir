// A wrong sum by lanes: it stops at the last whole vector.
func.func @sum(%x: memref<?xf32>) -> f32 {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f32
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %size = memref.dim %x, %c0 : memref<?xf32>
  %rest = arith.remui %size, %c4 : index
  %whole = arith.subi %size, %rest : index
  %lanes = scf.for %i = %c0 to %whole step %c4 iter_args(%so_far = %zeros) -> vector<4xf32> {
    %terms = vector.transfer_read %x[%i], %zero : memref<?xf32>, vector<4xf32>
    %next = arith.addf %so_far, %terms : vector<4xf32>
    scf.yield %next : vector<4xf32>
  }
  %sum = vector.reduction <add>, %lanes : vector<4xf32> into f32
  return %sum : f32
}
