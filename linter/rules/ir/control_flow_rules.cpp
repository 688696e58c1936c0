// The errors in regions, branches, calls and loops.

#include <array>

#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;

constexpr std::array kControlFlowRules{
    Rule{
        .name = "return-mismatch",
        .summary = "`return` differs from the function's results in number or type.",
        .why = "A return converts nothing, not even a static size to a dynamic one.",
        .bad = R"(func.func @f(%n: index) -> i64 {
  return %n : index
}
)",
        .good = R"(func.func @f(%n: index) -> index {
  return %n : index
}
)",
        .checkIr = reportFaults<FaultKind::ReturnMismatch>,
    },
    Rule{
        .name = "call-mismatch",
        .summary = "A call differs from the callee's signature.",
        .why = "The arguments and results of a call have exactly the types that the function "
               "declares.",
        .bad = R"(func.func private @g(tensor<?xf32>)
func.func @f(%x: tensor<8xf32>) {
  func.call @g(%x) : (tensor<8xf32>) -> ()
  return
}
)",
        .good = R"(func.func private @g(tensor<8xf32>)
func.func @f(%x: tensor<8xf32>) {
  func.call @g(%x) : (tensor<8xf32>) -> ()
  return
}
)",
        .checkIr = reportFaults<FaultKind::CallMismatch>,
    },
    Rule{
        .name = "branch-mismatch",
        .summary = "A branch does not pass its block's arguments, or goes to the entry block.",
        .why = "A block gets its arguments from each branch to it. The entry block gets them from "
               "its op instead.",
        .bad = R"(func.func @f(%x: f32) {
  cf.br ^next
^next(%y: f32):
  return
}
)",
        .good = R"(func.func @f(%x: f32) {
  cf.br ^next(%x : f32)
^next(%y: f32):
  return
}
)",
        .checkIr = reportFaults<FaultKind::BranchMismatch>,
    },
    Rule{
        .name = "missing-terminator",
        .summary = "A block does not end in a return, a yield or a branch.",
        .why = "Control never falls out of a block. Only loops and conditionals with no results "
               "may leave their yield out.",
        .bad = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
}
)",
        .good = R"(func.func @f(%x: f32) {
  %y = arith.negf %x : f32
  return
}
)",
        .checkIr = reportFaults<FaultKind::MissingTerminator>,
    },
    Rule{
        .name = "misplaced-op",
        .summary = "An op stands where it has no meaning.",
        .why = "A terminator must be the last op of a block, in an op that it belongs to. "
               "`linalg.index` stands directly in a structured op, and a function in a module.",
        .fix = "Writes the yield of the right dialect.",
        .bad = R"(func.func @f() {
  affine.for %i = 0 to 8 {
    scf.yield
  }
  return
}
)",
        .good = R"(func.func @f() {
  affine.for %i = 0 to 8 {
    affine.yield
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::MisplacedOp>,
    },
    Rule{
        .name = "bad-region",
        .summary = "An op lacks a region, or a region has more blocks than the op allows.",
        .why = "The bodies of structured ops, loops and conditionals are one block each. A "
               "conditional that has results needs both of its branches.",
        .bad = R"(func.func @f(%c: i1, %a: f32, %b: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %a : f32
  }
  return
}
)",
        .good = R"(func.func @f(%c: i1, %a: f32, %b: f32) {
  %r = scf.if %c -> f32 {
    scf.yield %a : f32
  } else {
    scf.yield %b : f32
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadRegion>,
    },
    Rule{
        .name = "bad-loop",
        .summary = "A loop's bounds, steps, carried values and results do not agree.",
        .why = "Each counter has two bounds and a positive step, and each carried or reduced value "
               "has a result.",
        .bad = R"(func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  scf.parallel (%i) = (%zero) to (%n) step (%zero) {
  }
  return
}
)",
        .good = R"(func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%zero) to (%n) step (%one) {
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadLoop>,
    },
    Rule{
        .name = "bad-affine-operand",
        .summary = "An affine op is given a value that is no affine dim or symbol.",
        .why = "A symbol is fixed throughout the function. A dim is a symbol, the counter of an "
               "affine loop, or an affine function of those.",
        .bad = R"(func.func @f(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %x = affine.load %m[%i] : memref<8xf32>
  }
  return
}
)",
        .good = R"(func.func @f(%m: memref<8xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %x = memref.load %m[%i] : memref<8xf32>
  }
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadAffineOperand>,
    },
};

}  // namespace

ArrayRef<Rule> controlFlowRules() { return kControlFlowRules; }

}  // namespace oplens::linter
