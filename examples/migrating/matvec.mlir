func.func @apply(%m: memref<4x8xi8>, %v: memref<8xf32>, %out: memref<4xf32>) {
  linalg.matvec ins(%m, %v : memref<4x8xi8>, memref<8xf32>) outs(%out : memref<4xf32>)
  return
}
