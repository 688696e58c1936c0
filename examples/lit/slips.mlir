// RUN: mlir-opt %s --canonicalize | FileCheck %s
// CHECK-LABEL: @twice
// CHECK-NXET: arith.muli
func.func @twice(%n: i16) -> i16 {
  %sum = arith.addi %n, %n : i16
  return %sum : i16
}
