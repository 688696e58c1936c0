#include <string>

#include "core/source/text.h"
#include "tests/core/spec/source_checks.h"
#include "tests/support/spec_samples.h"

namespace oplens::spec {
namespace {

using test::replaced;
using testing::HasSubstr;

constexpr llvm::StringLiteral kFilter = R"(// A strided filter.
ods_def<FilterOp> implements_interface<LinalgConvolutionOpInterface> :
def filter(x: f32(W), k: f32(K)) -> (o: f32(V)) attr(hop: 1xi64)
""" Filters a signal.

Every hop-th result is kept.
"""
{ o(v) = AddFOp<j>(o(v), MulFOp(x(v * hop[0] + j), k(j))); }
)";

std::string filterWith(StringRef value) {
  return replaced(kFilter, "AddFOp<j>(o(v), MulFOp(x(v * hop[0] + j), k(j)))", value);
}
std::string pythonOf(StringRef tc) { return convertedText(tc, Language::Tc, Form::OpDsl); }
void expectTcRefused(StringRef marked, StringRef words) {
  expectOneFault(marked, Language::Tc, FaultKind::SourceSyntax, words);
}

TEST(TcReader, ReadsAnOp) {
  EXPECT_THAT(pythonOf(kFilter), HasSubstr(R"(def filter(
    x=TensorDef(F32, S.W),
    k=TensorDef(F32, S.K),
    o=TensorDef(F32, S.V, output=True),
    hop=IndexAttrDef(S.hop0, default=[1]),
):
    """Filters a signal.

    Every hop-th result is kept.
    """
    implements(ConvolutionOpInterface)
    domain(D.v, D.j)
    o[D.v] += x[D.v * S.hop0 + D.j] * k[D.j]
)"));
  EXPECT_EQ(pythonOf(kByteOrderMark.str() + withLineBreaks(kFilter, "\r\n")), pythonOf(kFilter));
}

TEST(TcReader, ReadsTheSpellingsOfEarly2021) {
  EXPECT_EQ(pythonOf(filterWith("std_addf<j>(std_mulf(x(v * hop [ 0 ] + j), k(j)))")),
            pythonOf(kFilter));
}

TEST(TcReader, KnowsAMaximumAndMapsTheUnreadWindow) {
  const std::string python =
      pythonOf(filterWith("SelectOp<j>(CmpFOpOGT(o(v), x(v + j)), o(v), x(v + j))"));
  EXPECT_THAT(python, HasSubstr("k=TensorDef(F32, S.K, index_dims=[D.j])"));
  EXPECT_THAT(python, HasSubstr("o[D.v] = ReduceFn.max_signed[D.j,](x[D.v + D.j])"));
}

TEST(TcReader, SaysWhatTodaysFormatCannotHold) {
  const Conversion conversion = converted(
      "ods_def<WidenOp>: def widen(a: i8(N)) -> (o: i32(N)) attr(gain?: f32)\n"
      "{ o(n) = SignExtendIOp32(a(n)); }",
      Language::Tc, Form::OpDsl);
  EXPECT_THAT(conversion.text, HasSubstr("o[D.n] = TypeFn.cast_signed(I32, a[D.n])"));
  ASSERT_EQ(conversion.warnings.size(), 2U);
  EXPECT_THAT(conversion.warnings[0].message, HasSubstr("i8 becomes the type variable I8"));
  EXPECT_THAT(conversion.warnings[1].message, HasSubstr("'gain' is left out"));
}

TEST(TcReader, LocatesFaults) {
  expectTcRefused(replaced(kFilter, "hop[0]", "«hop[1]»"), "not one value");
  expectTcRefused(replaced(kFilter, "k(j)", "«kk»(j)"), "did you mean 'k'");
  expectTcRefused(replaced(kFilter, "k(j)", "«x(j)»"), "already indexed");
  expectTcRefused(replaced(kFilter, "; }", " «}»") +
                      replaced(replaced(kFilter, "FilterOp", "B"), "def filter", "def b"),
                  "expected ';'");
  expectOneFault(replaced(kFilter, "MulFOp", "«RemFOp»"), Language::Tc, FaultKind::UnknownFn,
                 "'RemFOp'");
}

TEST(TcReader, RefusesEveryCutFile) {
  for (size_t size = kFilter.find("ods_def") + 1; size < kFilter.rtrim().size(); ++size) {
    const std::string cut = kFilter.take_front(size).str();
    EXPECT_FALSE(converted(cut, Language::Tc, Form::Yaml).errors.empty()) << cut;
  }
}

}  // namespace
}  // namespace oplens::spec
