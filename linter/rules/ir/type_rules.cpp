// The errors in the types and attributes of any op.

#include <array>

#include "linter/rules/ir/rules.h"

namespace oplens::linter {
namespace {

using ir::FaultKind;

constexpr std::array kTypeRules{
    Rule{
        .name = "same-type-required",
        .summary =
            "The operand and result types of an arith, math or complex op must agree, and do not.",
        .why = "These ops convert nothing. The generic form lets each type be written apart, and "
               "so lets them differ.",
        .bad = R"(func.func @f(%a: f32, %b: f64) {
  %r = "arith.addf"(%a, %b) : (f32, f64) -> f32
  return
}
)",
        .good = R"(func.func @f(%a: f32, %b: f32) {
  %r = "arith.addf"(%a, %b) : (f32, f32) -> f32
  return
}
)",
        .checkIr = reportFaults<FaultKind::SameTypeRequired>,
    },
    Rule{
        .name = "invalid-cast",
        .summary = "A cast goes the wrong way, keeps the width, or joins types that it cannot.",
        .why = "Each arith cast serves one direction and one pair of kinds. A tensor or memref "
               "cast may add or drop what is known of a shape, but not change it.",
        .fix = "Swaps `ext` and `trunc`, where only one cast fits.",
        .bad = R"(func.func @f(%x: f32) {
  %r = arith.extf %x : f32 to f16
  return
}
)",
        .good = R"(func.func @f(%x: f32) {
  %r = arith.truncf %x : f32 to f16
  return
}
)",
        .checkIr = reportFaults<FaultKind::InvalidCast>,
    },
    Rule{
        .name = "wrong-type",
        .summary = "An operand or result has a type that the op does not take there.",
        .why = "Each op asks for certain kinds of type: a ranked tensor, an index, the element "
               "type of its buffer.",
        .bad = R"(func.func @f(%m: memref<4xf32>, %i: index) {
  %n = tensor.dim %m, %i : memref<4xf32>
  return
}
)",
        .good = R"(func.func @f(%m: memref<4xf32>, %i: index) {
  %n = memref.dim %m, %i : memref<4xf32>
  return
}
)",
        .checkIr = reportFaults<FaultKind::WrongType>,
    },
    Rule{
        .name = "bad-attribute",
        .summary = "An attribute that the op needs is missing or wrong.",
        .why = "The generic form must spell out what the custom form implies. Attributes of "
               "modules, and of a function's arguments and results, need the prefix of a dialect.",
        .bad = R"(module attributes {version = 2} {
}
)",
        .good = R"(module attributes {my.version = 2} {
}
)",
        .checkIr = reportFaults<FaultKind::BadAttribute>,
    },
    Rule{
        .name = "bad-constant",
        .summary = "The value of a constant or a global does not fit its type.",
        .why = "`arith.constant` makes signless integers, floats and elements of them, and the "
               "value has exactly the type of the result.",
        .bad = R"(func.func @f() {
  %c = arith.constant 200 : ui8
  return
}
)",
        .good = R"(func.func @f() {
  %c = arith.constant 200 : i16
  return
}
)",
        .checkIr = reportFaults<FaultKind::BadConstant>,
    },
    Rule{
        .name = "bad-declaration",
        .summary = "A function or a global is declared in a way that MLIR refuses.",
        .why = "A function with no body cannot be public, and a global has a static shape.",
        .fix = "Makes the function private.",
        .bad = R"(func.func @log(f32)
)",
        .good = R"(func.func private @log(f32)
)",
        .checkIr = reportFaults<FaultKind::BadDeclaration>,
    },
};

}  // namespace

ArrayRef<Rule> typeRules() { return kTypeRules; }

}  // namespace oplens::linter
