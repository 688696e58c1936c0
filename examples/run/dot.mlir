// oplens: run --input 1,2,3 --input 4,5,6 --expect 32
// oplens: run --input 1,2,3 --input 4,5,6 --expect 32 --vscale 2
func.func @dot(%a: memref<3xi32>, %b: memref<3xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %zero = arith.constant 0 : i32
  %vscale = vector.vscale
  %lanes = arith.muli %vscale, %c2 : index
  %dot = scf.for %i = %c0 to %c3 step %lanes iter_args(%acc = %zero) -> i32 {
    %x = vector.transfer_read %a[%i], %zero : memref<3xi32>, vector<[2]xi32>
    %y = vector.transfer_read %b[%i], %zero : memref<3xi32>, vector<[2]xi32>
    %p = arith.muli %x, %y : vector<[2]xi32>
    %sum = vector.reduction <add>, %p, %acc : vector<[2]xi32> into i32
    scf.yield %sum : i32
  }
  return %dot : i32
}
