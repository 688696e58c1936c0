// f32 matmul, 256 x 256 x 256, as scf.forall over tiles and scf.parallel within them.
#map = affine_map<(d0) -> (d0 * -3 + 256, 3)>
#map1 = affine_map<(d0) -> (d0 * -5 + 256, 5)>
#map2 = affine_map<(d0)[s0] -> (d0 * 3 + s0)>
#map3 = affine_map<(d0)[s0] -> (d0 * 5 + s0)>
module {
  memref.global "private" constant @__constant_xi64 : memref<i64> = dense<0> {alignment = 64 : i64}
  func.func @main() -> i64 {
    %c256 = arith.constant 256 : index
    %c0 = arith.constant 0 : index
    %c37 = arith.constant 37 : index
    %c101 = arith.constant 101 : index
    %c1009 = arith.constant 1009 : index
    %c23 = arith.constant 23 : index
    %cst = arith.constant 1.100000e+01 : f32
    %c211 = arith.constant 211 : index
    %c59 = arith.constant 59 : index
    %c19 = arith.constant 19 : index
    %cst_0 = arith.constant 9.000000e+00 : f32
    %cst_1 = arith.constant 0.000000e+00 : f32
    %c15 = arith.constant 15 : index
    %c1 = arith.constant 1 : index
    %c5 = arith.constant 5 : index
    %0 = memref.get_global @__constant_xi64 : memref<i64>
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<256x256xf32>
    %alloc_2 = memref.alloc() {alignment = 64 : i64} : memref<256x256xf32>
    scf.parallel (%arg0, %arg1) = (%c0, %c0) to (%c256, %c256) step (%c1, %c1) {
      %2 = arith.muli %arg0, %c37 : index
      %3 = arith.muli %arg1, %c101 : index
      %4 = arith.addi %2, %3 : index
      %5 = arith.remui %4, %c1009 : index
      %6 = arith.muli %5, %5 : index
      %7 = arith.remui %6, %c23 : index
      %8 = arith.index_cast %7 : index to i32
      %9 = arith.sitofp %8 : i32 to f32
      %10 = arith.subf %9, %cst : f32
      memref.store %10, %alloc_2[%arg0, %arg1] : memref<256x256xf32>
      scf.reduce 
    }
    %alloc_3 = memref.alloc() {alignment = 64 : i64} : memref<256x256xf32>
    scf.parallel (%arg0, %arg1) = (%c0, %c0) to (%c256, %c256) step (%c1, %c1) {
      %2 = arith.muli %arg0, %c211 : index
      %3 = arith.muli %arg1, %c59 : index
      %4 = arith.addi %2, %3 : index
      %5 = arith.remui %4, %c1009 : index
      %6 = arith.muli %5, %5 : index
      %7 = arith.remui %6, %c19 : index
      %8 = arith.index_cast %7 : index to i32
      %9 = arith.sitofp %8 : i32 to f32
      %10 = arith.subf %9, %cst_0 : f32
      memref.store %10, %alloc_3[%arg0, %arg1] : memref<256x256xf32>
      scf.reduce 
    }
    scf.parallel (%arg0, %arg1) = (%c0, %c0) to (%c256, %c256) step (%c1, %c1) {
      memref.store %cst_1, %alloc[%arg0, %arg1] : memref<256x256xf32>
      scf.reduce 
    }
    scf.forall (%arg0, %arg1) in (86, 52) {
      %2 = affine.min #map(%arg0)
      %3 = affine.min #map1(%arg1)
      scf.parallel (%arg2, %arg3) = (%c0, %c0) to (%2, %3) step (%c1, %c1) {
        scf.for %arg4 = %c0 to %c256 step %c1 {
          %4 = affine.apply #map2(%arg0)[%arg2]
          %5 = memref.load %alloc_2[%4, %arg4] : memref<256x256xf32>
          %6 = affine.apply #map3(%arg1)[%arg3]
          %7 = memref.load %alloc_3[%arg4, %6] : memref<256x256xf32>
          %8 = memref.load %alloc[%4, %6] : memref<256x256xf32>
          %9 = arith.mulf %5, %7 : f32
          %10 = arith.addf %8, %9 : f32
          memref.store %10, %alloc[%4, %6] : memref<256x256xf32>
        }
        scf.reduce 
      }
    }
    %alloc_4 = memref.alloc() {alignment = 64 : i64} : memref<i64>
    memref.copy %0, %alloc_4 : memref<i64> to memref<i64>
    scf.for %arg0 = %c0 to %c256 step %c1 {
      scf.for %arg1 = %c0 to %c256 step %c1 {
        %2 = memref.load %alloc[%arg0, %arg1] : memref<256x256xf32>
        %3 = memref.load %alloc_4[] : memref<i64>
        %4 = arith.muli %arg0, %c5 : index
        %5 = arith.addi %4, %arg1 : index
        %6 = arith.andi %5, %c15 : index
        %7 = arith.addi %6, %c1 : index
        %8 = arith.index_cast %7 : index to i64
        %9 = arith.fptosi %2 : f32 to i64
        %10 = arith.muli %9, %8 : i64
        %11 = arith.addi %3, %10 : i64
        memref.store %11, %alloc_4[] : memref<i64>
      }
    }
    %1 = memref.load %alloc_4[] : memref<i64>
    return %1 : i64
  }
}
