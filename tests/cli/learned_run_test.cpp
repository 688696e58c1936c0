// Learned ops in `oplens run` and `oplens test`.
#include <gmock/gmock.h>

#include "tests/support/project.h"
#include "tests/support/with_mlir.h"

namespace oplens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class LearnedRun : public WithMlir {
 protected:
  LearnedRun() {
    project.write("Ops.td", kDialectOpening + R"td(
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/FunctionInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
class InCpp<string name, list<Trait> traits = []> : DOp<name, traits> { let hasCustomAssemblyFormat = 1; }
def Func : InCpp<"func", [FunctionOpInterface, IsolatedFromAbove]> { let regions = (region AnyRegion:$body); }
def Call : DOp<"call", [CallOpInterface]> {
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$operands);
  let results = (outs Variadic<AnyType>:$results);
  let assemblyFormat = "$callee `(` $operands `)` attr-dict `:` custom<Odd>(type($operands), type($results))";
}
def Return : DOp<"return", [ReturnLike, Terminator]> {
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}
def Byte : InCpp<"byte", [ConstantLike, Pure]> { let arguments = (ins AnyAttr:$value); let results = (outs I8); }
def Hidden : InCpp<"hidden"> { let arguments = (ins AnyAttr:$value); let results = (outs AnyType); }
class Unary<string name, list<Trait> traits = []> : DOp<name, traits> {
  let arguments = (ins AnyType:$x);
  let results = (outs AnyType:$y);
  let assemblyFormat = "$x attr-dict `:` type($x) `to` type($y)";
}
def Fence : Unary<"fence">;
def Magic : Unary<"magic", [Pure]>;
def Send : Unary<"send">;
def Log : Unary<"log">;
class Check<string name> : DOp<name> {
  let arguments = (ins Variadic<AnyType>:$values);
  let assemblyFormat = "$values attr-dict `:` type($values)";
}
def Same : Check<"same">;
def Near : Check<"near">;
)td");
    configure(
        "{d.hidden: constant, d.fence: identity, d.log: ignore, d.same: expect-equal, d.near: "
        "expect-close}");
  }

  void configure(const std::string& roles) const {
    project.write(".oplens.yaml", "dialects:\n  files: Ops.td\n  acts-as: " + roles + "\n");
  }

  /// Both engines must say the same.
  Finished onBothEngines(std::vector<std::string> call, StringRef text) const {
    project.write("a.mlir", text);
    call.emplace_back("a.mlir");
    const Finished fast = project.oplens(call);
    call.insert(call.end(), {"--engine", "exact"});
    const Finished exact = project.oplens(call);
    EXPECT_EQ(fast.out + fast.err, exact.out + exact.err);
    return fast;
  }

  Project project;
};

TEST_F(LearnedRun, RunsFunctionsCallsAndConstantsAndPassesOverDeadOps) {
  const Finished done = onBothEngines({"run", "--all"}, R"(
d.func @twice(%x: i8) -> i8 {
  %y = arith.addi %x, %x : i8
  d.return %y : i8
}
d.func @calls() -> i8 {
  %x = d.byte -21
  %y = d.call @twice(%x) : whatever
  %z = d.fence %y : i8 to i8
  d.return %z : i8
}
func.func @dead() -> i8 {
  %x = d.hidden 7 : i8
  affine.for %i = 0 to 3 {
    %unknown = d.magic %i : index to i8
    %quotient = arith.divsi %x, %unknown : i8
    %id = d.log %quotient : i8 to i8
  }
  return %x : i8
}
func.func @needed() -> i8 {
  %x = d.byte 1
  %y = d.magic %x : i8 to i8
  return %y : i8
}
func.func @impure() {
  %x = d.byte 1
  %y = d.send %x : i8 to i8
  return
}
func.func @ignored() -> i8 {
  %x = d.byte 1
  %y = d.log %x : i8 to i8
  return %y : i8
}
func.func @retyped() -> tensor<2xi32> {
  %x = d.hidden dense<1> : tensor<2xi8>
  %y = d.fence %x : tensor<2xi8> to tensor<2xi32>
  return %y : tensor<2xi32>
})");
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(
      done.out,
      "@calls\nresult: i8 = -42\n\n@dead\nresult: i8 = 7\n\n@needed\n\n@impure\n\n@ignored\n\n"
      "@retyped\n\nRan 6 functions: 4 stopped.\n");
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("a.mlir:23:8: error: cannot evaluate 'd.magic'"),
                    HasSubstr("cannot evaluate 'd.send'"), HasSubstr("its result is needed"),
                    HasSubstr("passes on 2xi8 as a value of type tensor<2xi32>")));
}

TEST_F(LearnedRun, TestsTheFunctionsThatHoldExpectations) {
  const Finished done = onBothEngines({"test"}, R"(
func.func @helper(%x: f32) {
  d.near %x {value = 1.00005 : f32} : f32
  return
}
func.func @through_a_call() {
  %x = d.hidden 1.0 : f32
  call @helper(%x) : (f32) -> ()
  return
}
func.func @no_test() {
  %no = arith.constant false
  cf.assert %no, "never run"
  return
}
func.func @own_tolerance() {
  %x = d.hidden dense<[100.0, 2.0]> : tensor<2xf32>
  d.near %x {value = dense<[101.0, 2.0]> : tensor<2xf32>, rtol = 0.02} : tensor<2xf32>
  d.near %x {value = dense<[100.0, 2.5]> : tensor<2xf32>, atol = 0.25} : tensor<2xf32>
  return
}
func.func @differs() {
  %a = d.hidden dense<[1, 2]> : tensor<2xi8>
  %b = d.hidden dense<[1, 3]> : tensor<2xi8>
  d.same %a, %a : tensor<2xi8>, tensor<2xi8>
  d.same %a, %b : tensor<2xi8>, tensor<2xi8>
  return
}
func.func @undefined() {
  %e = tensor.empty() : tensor<2xi8>
  d.same %e, %e : tensor<2xi8>, tensor<2xi8>
  return
})");
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(done.out, "Ran 4 tests in 1 file: 3 failed.\n");
  EXPECT_THAT(done.err,
              AllOf(HasSubstr("a.mlir:19:3: error: expectation failed: '%x' differs in 1 of 2"),
                    HasSubstr("a.mlir:26:3: error: expectation failed: '%a'"),
                    HasSubstr("[1] is 2, expected 3"), HasSubstr("uninitialised"),
                    Not(HasSubstr("never run"))));
}

TEST_F(LearnedRun, RefusesARoleThatCannotBeMeant) {
  project.write("a.mlir", "");
  for (const auto& [roles, message] :
       {std::pair("{d.fense: identity}",
                  "3:13: error: unknown op 'd.fense'; did you mean 'd.fence'?"),
        std::pair("{d.fence: identiti}", "identity"),
        std::pair("{fence: identity}", "with its dialect"),
        std::pair("{arith.addi: ignore}", "is built in")}) {
    configure(roles);
    const Finished done = project.oplens({"test"});
    EXPECT_EQ(done.status, 2) << roles;
    EXPECT_THAT(done.err, HasSubstr(message));
  }
}

TEST(RunAll, GivesJsonAndTakesNoOptionOfOneFunction) {
  const Project project;
  project.write("a.mlir", R"(func.func @a() -> i8 {
  %x = arith.constant 3 : i8
  %dead = builtin.unrealized_conversion_cast %x : i8 to !a.b
  return %x : i8
}
func.func @takes(%x: i8) { return }
func.func @b() {
  "a.b"() : () -> ()
  return
})");
  const Finished done = project.oplens({"run", "--all", "--format", "json", "a.mlir"});
  EXPECT_EQ(done.status, 1);
  EXPECT_EQ(done.out, R"({"functions": [
{"name": "a", "results": [{"type": "i8", "shape": [], "data": [3]}]},
{"name": "b", "error": "cannot evaluate 'a.b'"}
]}
)");
  EXPECT_EQ(project.oplens({"run", "--all", "--entry", "a", "a.mlir"}).status, 2);
  EXPECT_THAT(project.oplens({"run", "--all", "--line", "6", "a.mlir"}).err,
              HasSubstr("no function without arguments"));
}

}  // namespace
}  // namespace oplens::test
