#include <string>

#include "core/source/text.h"
#include "tests/core/spec/source_checks.h"
#include "tests/support/spec_samples.h"

namespace oplens::spec {
namespace {

using test::kPoolPython;
using test::kPoolYaml;
using test::replaced;
using testing::HasSubstr;

std::string yamlOf(StringRef python) { return convertedText(python, Language::OpDsl, Form::Yaml); }

/// An op of one matrix and one vector, with this body.
std::string opWith(StringRef body, StringRef module = "") {
  return module.str() +
         "@linalg_structured_op\n"
         "def f(A=TensorDef(T, S.M, S.N), O=TensorDef(T, S.M, output=True)):\n    " +
         body.str() + "\n";
}

const char* const kSum = "O[D.m] += A[D.m, D.n]";

void expectPool(StringRef python) { EXPECT_EQ(yamlOf(python), kPoolYaml.str() + "\n"); }
void expectSum(StringRef body, StringRef module = "") {
  EXPECT_EQ(yamlOf(opWith(body, module)), yamlOf(opWith(kSum))) << module.str() << body.str();
}
void expectRefused(StringRef marked, StringRef words) {
  expectOneFault(marked, Language::OpDsl, FaultKind::SourceSyntax, words);
}
void expectNotStatic(StringRef marked) {
  expectOneFault(marked, Language::OpDsl, FaultKind::NotStatic, "cannot read this statically");
}

TEST(OpDslReader, GivesWhatOpDslDumps) { expectPool(kPoolPython); }

TEST(OpDslReader, ReadsAFileHoweverItWasSaved) {
  expectPool(withLineBreaks(kPoolPython, "\r\n"));
  expectPool(kByteOrderMark.str() + kPoolPython.str());
  expectPool(kPoolPython.rtrim());
  expectPool(replaced(kPoolPython, "    ", "\t"));
}

TEST(OpDslReader, ReadsOlderSpellings) {
  std::string old = replaced(kPoolPython, "IndexAttrDef(S.SW, default=[1])", "AttributeDef(S.SW)");
  expectPool(replaced(replaced(old, "max_signed[D.k,]", "max(D.k)"), "TypeFn.cast_signed", "cast"));
  expectPool(replaced(replaced(old, "max_signed", "max"), "cast_signed", "cast"));
  const std::string today = yamlOf(opWith("O[D.m] += UnaryFn.exp(A[D.m, D.n])"));
  EXPECT_EQ(yamlOf(opWith("O[D.m] += ArithFn.exp(A[D.m, D.n])")), today);
  EXPECT_EQ(yamlOf(opWith("O[D.m] += PrimFn.exp(A[D.m, D.n])")), today);
}

TEST(OpDslReader, FollowsShorthands) {
  expectSum("O[m] += A[m, n]", "m, n = D.m, D.n\n");
  expectSum("O[both[0]] += A[both]", "both: tuple = (D.m,) + (D.n,)\n");
  expectSum("domain(*loops); x = A[D.m, D.n]; O[D.m] += x", "loops = [D.m, DimDef('n')]\n");
  expectSum("total = O[D.m]\n    total += A[D.m, D.n]\n    O[D.m] = total");
  expectSum("O[D.m] = \\\n  fold[D.n,](A[D.m, D.n])", "fold = ReduceFn.add\n");
  expectSum("O[dsl.D.m] += A[D.m, Dim.n]",
            "import mlir.dialects.linalg.opdsl.lang as dsl\nfrom ..lang import (D as Dim, S)\n");
}

TEST(OpDslReader, OrdersLoopsByTheAlphabetWithoutADomain) {
  EXPECT_THAT(yamlOf(opWith("O[D.z] += A[D.z, D.a]")), HasSubstr("-> (d1, d0)>"));
  EXPECT_THAT(yamlOf(opWith("domain(D.z, D.a); O[D.z] += A[D.z, D.a]")), HasSubstr("-> (d0, d1)>"));
}

TEST(OpDslReader, WorksOutConstants) {
  const auto constant = [](StringRef number) {
    const std::string yaml = yamlOf(
        opWith("O[D.m] += A[D.m, D.n] * TypeFn.cast_signed(T, const(" + number.str() + "))"));
    return StringRef(yaml).split("scalar_const: ").second.trim().str();
  };
  EXPECT_EQ(constant("2**31 - 1"), "'2147483647 : i64'");
  EXPECT_EQ(constant("-0x1_0 // 3"), "'-6 : i64'");
  EXPECT_EQ(constant("1 / 2"), "'5.000000e-01 : f64'");
  EXPECT_EQ(constant("-2 ** 2"), "'-4 : i64'");
  EXPECT_EQ(constant("float('-inf')"), "'0xFFF0000000000000 : f64'");
}

TEST(OpDslReader, CleansDocstrings) {
  const auto doc = [](StringRef literal) {
    const std::string text = opWith(literal.str() + "\n    " + kSum);
    return File::read(text, {.language = Language::OpDsl}).definitions()[0].doc.value;
  };
  EXPECT_EQ(doc("'''\n    One.\n\n      Two.\n    '''"), "One.\n\n  Two.");
  EXPECT_EQ(doc(R"(("a\x41\u00e9" r'\n'))"), "aAé\\n");
  EXPECT_EQ(doc("pass"), std::nullopt);
}

TEST(OpDslReader, StepsOverOtherPython) {
  expectSum(kSum, R"py(import os
TEXT = """
@linalg_structured_op
def inside_a_string(): ...
"""
@cache
def helper(x: int = 1, *rest) -> dict[str, int]:
    D = {k: v for k, v in rest if k != ")"}  # it's local
    T = D.k
class Thing(Base, metaclass=Meta):
    T = lambda self: f"{self!r:>3}"
if __name__ == "__main__": print(helper())
)py");
}

/// An op that ends `outer`, which opens a function or a class.
std::string nestedOp(const std::string& outer, const std::string& statement) {
  return outer + "  @linalg_structured_op\n" +
         "  def g(A=TensorDef(T, S.M), O=TensorDef(T, S.M, output=True)):\n    " + statement + "\n";
}

TEST(OpDslReader, ChecksAnOpInAFunctionOrAClass) {
  for (const char* outer : {"def test(a, b=T):\n  m = D.m\n", "m = D.m\nclass Ops(Base):\n",
                            "if x:\n async def test():\n  m = D.m\n"}) {
    expectRefused(nestedOp(outer, "O[m] = A[m «-» 1]"), "no '-' on indices");
  }
  expectNotStatic(nestedOp("m = D.m\ndef test(x, m=None):\n", "O[m] = A[«m»]"));
  expectNotStatic(
      nestedOp("def test():\n  m = D.m\n  def h():\n    nonlocal m\n", "O[m] = A[«m»]"));
  expectNotStatic(opWith("O[D.m] += A[D.m, «n»]", "def test():\n  n = D.n\n"));
}

TEST(OpDslReader, LeavesANestedOpOutOfTheLibraryAndSaysSo) {
  const std::string text = nestedOp("def test():\n", "O[D.m] = A[D.m]") + opWith(kSum);
  const Conversion conversion = converted(text, Language::OpDsl, Form::Yaml);
  EXPECT_EQ(conversion.text, yamlOf(opWith(kSum)));
  ASSERT_EQ(conversion.warnings.size(), 1U);
  EXPECT_EQ(conversion.warnings[0].range.in(text), "g");
}

TEST(OpDslReader, SaysWhatItCannotReadStatically) {
  expectNotStatic("def f(): pass\nop = «linalg_structured_op»(f)\n");
  expectNotStatic(opWith("«for» d in dims: pass"));
  expectNotStatic(opWith("O[D.m] += «widen»(A[D.m, D.n])", "def widen(x):\n    return x\n"));
  expectNotStatic(opWith("O[D.m] += A[D.m, D.n] «if» flag else 0"));
  expectNotStatic(opWith("O[D.m] += A[D.m, «n»]", "from common import n\n"));
  expectNotStatic("«@other»\n" + opWith(kSum));
  expectNotStatic(
      "if new:\n  @linalg_structured_op\n  def «f»(O=TensorDef(I64, output=True)):\n"
      "    O[None] = const(1)\n");
}

TEST(OpDslReader, DoesNotTrustANameThatOtherPythonMayChange) {
  for (const char* change :
       {"if x:\n  n = D.k\n", "for n in ns: pass\n", "n = pick()\n", "def g():\n  global n\n",
        "with x as n: pass\n", "if x: n = D.k\n", "try:\n  pass\nexcept E:\n  n = D.k\n"}) {
    expectNotStatic(opWith("O[D.m] += A[D.m, «n»]", std::string("n = D.n\n") + change));
  }
  expectNotStatic(opWith(std::string("domain(*«ds»); ") + kSum,
                         "ds = [D.m, D.n]\nsame = ds\nsame.reverse()\n"));
}

TEST(OpDslReader, ReportsWhatOpDslRefuses) {
  expectRefused(opWith("O[D.m] += A[D.m, D.n «-» 1]"), "no '-' on indices");
  expectRefused(opWith("O[D.m] += A[D.m, «2» * D.n]"), "only to the right");
  expectRefused(opWith("O[D.m] += A[D.m, D.n] * «2»"), "const(...)");
  expectRefused(opWith("O[D.m] += A[D.m, D.n] * «A[D.n, D.m]»"), "already indexed");
  expectRefused(opWith("domain(D.m); O[D.m] += A[D.m, «D.n»]"), "not in domain");
  expectRefused(opWith("O[D.m] += A[D.m, D.n * «S.Q»]"), "in no shape");
  expectRefused(opWith("O[D.m] += A[D.m, «D.m * D.n»]"), "not affine");
  expectRefused(opWith(std::string(kSum) + "; «O[D.m]» = O[D.m]"), "only one assignment");
  expectRefused(opWith("O[D.m] += A[D.m «D».n]"), "expected ',' or ']'");
  expectRefused(replaced(opWith("O[D.m] = O[D.m]"), "f(A", "f(«A»"), "never used");
}

TEST(OpDslReader, SharesTheChecksOfYaml) {
  expectOneFault(opWith("O[D.m] += UnaryFn.«expp»(A[D.m, D.n])"), Language::OpDsl,
                 FaultKind::UnknownFn, "did you mean 'exp'");
  expectOneFault(opWith("O[D.m] = A[D.m, «D.n»]"), Language::OpDsl, FaultKind::ParallelNotInOutput,
                 "'n'");
}

TEST(OpDslReader, LosesOnlyOneOpToAnOpenBracket) {
  expectRefused(opWith("O[D.m] += A«[»D.m, D.n") + kPoolPython.str(), "never closed");
}

TEST(OpDslReader, RefusesRunawayExpressions) {
  std::string doubling = "x = A[D.m, D.n]";
  for (int line = 0; line < 80; ++line) doubling += "; x = x * x";
  EXPECT_THAT(yamlOf(opWith(doubling)), HasSubstr("more than 10000 terms"));
  EXPECT_THAT(yamlOf(opWith(std::string(5000, '(') + "A" + std::string(5000, ')'))),
              HasSubstr("more than 500 levels"));
  std::string copies = "x = [1] * 9000";
  for (int line = 0; line < 20; ++line) copies += "; y = x + [1]";
  EXPECT_THAT(yamlOf(opWith(copies)), HasSubstr("shorthands are too long"));
  EXPECT_THAT(yamlOf(opWith("x = [1] * 10**18")), HasSubstr("more than 10000 terms"));
}

TEST(OpDslReader, KeepsEveryFaultInsideACutFile) {
  for (size_t size = 0; size < kPoolPython.size(); ++size) {
    const std::string cut = kPoolPython.take_front(size).str();
    const Conversion conversion = converted(cut, Language::OpDsl, Form::Yaml);
    for (const Note& error : conversion.errors) EXPECT_LE(error.range.end, size);
  }
}

}  // namespace
}  // namespace oplens::spec
