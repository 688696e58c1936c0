#include "core/op/formula.h"

#include <random>

#include <gtest/gtest.h>

#include "core/op/library.h"
#include "tests/support/marked_text.h"

namespace oplens::op {
namespace {

using oplens::test::MarkedText;

bool sameExpr(const Expr& a, const Expr& b) {
  return a.kind == b.kind && a.position == b.position && a.constant == b.constant &&
         a.fnName == b.fnName && a.attribute == b.attribute && a.typeVar == b.typeVar &&
         std::ranges::equal(a.operands, b.operands, sameExpr);
}

void expectRoundTrip(const StructuredOp& op) {
  const std::string text = formulaOf(op);
  SCOPED_TRACE(text);
  const Result<StructuredOp> read = parseFormula(text);
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ(formulaOf(*read), text);
  EXPECT_TRUE(std::ranges::equal(op.body, read->body, sameExpr));
  EXPECT_TRUE(std::ranges::equal(op.loops, read->loops, [](const Loop& a, const Loop& b) {
    return a.name == b.name && a.iterator == b.iterator;
  }));
  EXPECT_TRUE(
      std::ranges::equal(op.operands, read->operands, [](const Operand& a, const Operand& b) {
        return a.role == b.role && a.shape == b.shape && a.indexing == b.indexing &&
               a.allowedIndexings == b.allowedIndexings;
      }));
}

void expectCanonical(StringRef text) {
  const Result<StructuredOp> op = parseFormula(text);
  ASSERT_TRUE(op) << op.error().message;
  EXPECT_EQ(formulaOf(*op), text);
}

template <typename T>
void expectProblem(const Result<T>& result, const MarkedText& marked, StringRef message) {
  ASSERT_FALSE(result) << marked.text;
  EXPECT_EQ(result.error().message, message);
  EXPECT_EQ(result.error().range, marked.ranges.at(0));
}

void expectProblem(StringRef text, StringRef message) {
  const MarkedText marked(text);
  expectProblem(parseFormula(marked.text), marked, message);
}

TEST(Formula, PrintsWhatItReads) {
  expectCanonical(
      "matmul(A: T1[M, K], B: T2[K, N]) -> (C: U[M, N]) {cast = cast_signed}\n"
      "  C[m, n] += cast<U>(A[m, k]) * cast<U>(B[k, n])");
  expectCanonical(
      "hop(x: T[V * H + J], w: T[J], bias: F32) -> (o: T[V], n: I32[]) {hops[H] = [2]}\n"
      "  for j: parallel, v: reduction\n"
      "  o[v] = max_signed(o[v], x[v * H + j] - (bias - 0.5))\n"
      "  n[] += cast_signed<I32>(index(j)) * (-7 : i32)\n"
      "  with w[j]");
  expectCanonical(
      "f(with: T[*]) -> (O: T[*]) {fun: unary = relu, g: binary}\n  O = g(fun(with), own(with))");
  expectCanonical("generic(in0: T0[?, ?]) -> (out0: U0[?])\n  with in0[d0, d1], out0[d0]");
}

TEST(Formula, RoundTripsEveryBuiltinOp) {
  for (const BuiltinOp& builtin : builtinOps()) {
    const StructuredOp* previous = nullptr;
    for (const Release release : builtin.releases.members()) {
      const StructuredOp* op = builtin.definitionIn(release);
      if (std::exchange(previous, op) == op) continue;
      EXPECT_EQ(op->name, builtin.name);
      expectRoundTrip(*op);
    }
  }
}

Expr randomExpr(std::mt19937& random, int depth) {
  constexpr std::array kConstants{
      "-3", "1.0e-7", "2.5 : f16", "true", "0x7FF0000000000000 : f64", "1.0e300"};
  constexpr std::array kFunctions{"add", "sub", "mul", "div", "powf"};
  if (depth > 0 && random() % 4 != 0) {
    const char* fn = kFunctions[random() % kFunctions.size()];
    Expr lhs = randomExpr(random, depth - 1);
    return Expr::binary(fn, std::move(lhs), randomExpr(random, depth - 1));
  }
  if (random() % 2 == 0) return Expr::operand(random() % 2);
  return {.kind = Expr::Kind::Constant,
          .constant = *parseScalarConstant(kConstants[random() % kConstants.size()])};
}

TEST(Formula, RoundTripsRandomBodies) {
  std::mt19937 random(1);
  StructuredOp op = *parseFormula("f(A: T[M, N]) -> (B: T[N]) for m, n B[n] = A[m, n]");
  for (int round = 0; round < 200; ++round) {
    op.body = {randomExpr(random, round % 6)};
    expectRoundTrip(op);
  }
}

TEST(Formula, LocatesProblems) {
  expectProblem("f(A: T[N]) -> (O: T[N]) O[n] = «AA»[n]",
                "unknown operand 'AA'; did you mean 'A'?");
  expectProblem("f(A: T[N]) -> (O: T[N]) O[n] = A[n] + «A»[n + 1]",
                "A is indexed in two different ways");
  expectProblem("f(«A: T[N]») -> (O: T[N]) O[n] = A[n, n]", "A has rank 1, but 2 indices");
  expectProblem("f(A: T[*]) -> (O: T[*]) O = «exp»(A, A)", "'exp' takes 1 value, not 2");
  expectProblem("f(A: T[*]) -> (O: T[*]) O = cast_signed<«V»>(A)", "unknown type variable 'V'");
  expectProblem("f(A: T[*]) -> (O: T[*]) «A» = O",
                "each output is assigned once, in the order of the signature");
  expectProblem("f(A: T[0 * S]) -> (O: T[N]) O[n] = A[n * «S»]", "no size or attribute gives 'S'");
  expectProblem("f(A: T[*]) «(»O: T[*])", "expected '->'");
}

TEST(Formula, ReadsEveryPrefixWithoutCrashing) {
  const std::string text =
      formulaOf(*findBuiltinOp("conv_1d_nwc_wcf")->definitionIn(kNewestRelease));
  for (size_t length = 0; length < text.size(); ++length) {
    const Result<StructuredOp> op = parseFormula(StringRef(text).take_front(length));
    EXPECT_TRUE(op || op.error().range.end <= length);
  }
}

TEST(Formula, LimitsNesting) {
  std::string chain = "f(x) = x";
  for (int link = 0; link < 5000; ++link) chain += " + x";
  for (const std::string& text : {chain, "f(x) = " + std::string(5000, '(')}) {
    EXPECT_EQ(parseOwnFunction(text).error().message,
              "the formula nests more than 500 levels deep");
  }
}

TEST(Formula, ReadsAForksFunction) {
  unsigned arity = 0;
  const Result<OwnFunction> fma = parseOwnFunction("fma(a, b, c) = a * b + c", &arity);
  ASSERT_TRUE(fma);
  EXPECT_EQ(fma->name, "fma");
  EXPECT_EQ(fma->kind, FnKind::Ternary);
  EXPECT_EQ(arity, 3U);
  const MarkedText typo("rec(x) = «reciprocl»(x)");
  expectProblem(parseOwnFunction(typo.text), typo,
                "unknown function 'reciprocl'; did you mean 'reciprocal'?");
}

}  // namespace
}  // namespace oplens::op
