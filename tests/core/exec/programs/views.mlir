// Views of one buffer, and what is written through them.
memref.global "private" @table : memref<4x6xi32> = dense<[[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11], [12, 13, 14, 15, 16, 17], [18, 19, 20, 21, 22, 23]]>
func.func private @printMemrefI32(memref<*xi32>)

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 77 : i32
  %table = memref.get_global @table : memref<4x6xi32>
  %old = memref.atomic_rmw xori %n, %table[%c1, %c1] : (i32, memref<4x6xi32>) -> i32
  %older = memref.generic_atomic_rmw %table[%c1, %c4] : memref<4x6xi32> {
  ^bb0(%x: i32):
    %y = arith.muli %x, %old : i32
    memref.atomic_yield %y : i32
  }
  vector.print %older : i32

  %part = memref.subview %table[1, %c1] [2, 2] [2, 3] : memref<4x6xi32> to memref<2x2xi32, strided<[12, 3], offset: ?>>
  %turned = memref.transpose %part (i, j) -> (j, i) : memref<2x2xi32, strided<[12, 3], offset: ?>> to memref<2x2xi32, strided<[3, 12], offset: ?>>
  linalg.matmul ins(%part, %turned : memref<2x2xi32, strided<[12, 3], offset: ?>>, memref<2x2xi32, strided<[3, 12], offset: ?>>) outs(%part : memref<2x2xi32, strided<[12, 3], offset: ?>>)
  %u0 = memref.cast %turned : memref<2x2xi32, strided<[3, 12], offset: ?>> to memref<*xi32>
  call @printMemrefI32(%u0) : (memref<*xi32>) -> ()

  %rows = memref.subview %table[0, 0] [2, 6] [2, 1] : memref<4x6xi32> to memref<2x6xi32, strided<[12, 1]>>
  %cube = memref.expand_shape %rows [[0], [1, 2]] output_shape [2, 2, 3] : memref<2x6xi32, strided<[12, 1]>> into memref<2x2x3xi32, strided<[12, 3, 1]>>
  %u1 = memref.cast %cube : memref<2x2x3xi32, strided<[12, 3, 1]>> to memref<*xi32>
  call @printMemrefI32(%u1) : (memref<*xi32>) -> ()

  %column = memref.subview %table[0, 2] [4, 1] [1, 1] : memref<4x6xi32> to memref<4xi32, strided<[6], offset: 2>>
  %base, %offset, %size, %stride = memref.extract_strided_metadata %column : memref<4xi32, strided<[6], offset: 2>> -> memref<i32>, index, index, index
  %diagonal = memref.reinterpret_cast %base to offset: [%offset], sizes: [3], strides: [7] : memref<i32> to memref<3xi32, strided<[7], offset: ?>>
  %u2 = memref.cast %diagonal : memref<3xi32, strided<[7], offset: ?>> to memref<*xi32>
  call @printMemrefI32(%u2) : (memref<*xi32>) -> ()

  %bytes = memref.alloc() : memref<12xi8>
  %fill = arith.constant 1 : i8
  linalg.fill ins(%fill : i8) outs(%bytes : memref<12xi8>)
  memref.store %fill, %bytes[%c0] : memref<12xi8>
  %word = memref.view %bytes[%c4][] : memref<12xi8> to memref<i32>
  %u3 = memref.cast %word : memref<i32> to memref<*xi32>
  call @printMemrefI32(%u3) : (memref<*xi32>) -> ()
  memref.dealloc %bytes : memref<12xi8>
  return
}
