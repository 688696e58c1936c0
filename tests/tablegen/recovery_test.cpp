#include <random>

#include <gmock/gmock.h>

#include "tablegen/tokens.h"
#include "tests/support/with_mlir.h"
#include "tests/tablegen/lesson.h"

namespace oplens::tablegen {
namespace {

using test::kDialectOpening;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

using Includes = test::WithMlir;
using Recovery = test::WithMlir;

std::string betweenTwoOps(const std::string& statement) {
  return "def A : DOp<\"a\">;\n" + statement + "\ndef Z : DOp<\"z\">;\n";
}

TEST_F(Includes, AreFoundBesideTheirIncluderAndByTheEndOfAPath) {
  const Lesson lesson(
      Files{{"include/d/Base.td", "#ifndef BASE\n#define BASE\n" + kDialectOpening + "#endif\n"},
            {"include/d/Fragment.td", "def B : DOp<\"b\">;"},
            {"include/d/Ops.td",
             "include \"d/Base.td\"\ninclude \"Base.td\"\n"
             "include \"Fragment.td\"\n"},
            {"lib/More.td", "include \"d/Base.td\"\n\ndef Cc : DOp<\"c\">;"}});
  EXPECT_THAT(lesson.notices, IsEmpty());
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.b", "d.c"));
  EXPECT_TRUE(lesson.catalog->hasAllOpsOf("d"));
  EXPECT_EQ(lesson.op("d.c").docs.path, "/p/lib/More.td");
  EXPECT_EQ(lesson.op("d.c").docs.nameRange, Range::at(25, 2));
}

TEST_F(Includes, FollowConditionsButNotCommentsOrCode) {
  const Lesson lesson = Lesson::of(R"(/* /* */ include "no.td" */ // include "no.td"
def A : DOp<"a"> {
#ifdef OTHER
  include "no.td"
#else
  let description = [{
#ifdef X
include "no.td" }];
#endif
})");
  EXPECT_THAT(lesson.notices, IsEmpty());
  EXPECT_EQ(lesson.op("d.a").docs.description, "#ifdef X\ninclude \"no.td\"");
}

TEST_F(Includes, ReadAFileAsPeopleSaveIt) {
  std::string text = "\xEF\xBB\xBF";
  for (const char c :
       kDialectOpening + "def A : DOp<\"a\"> {\nlet description = [{\n  \xE9\n\n  b\n}];}") {
    text += c == '\n' ? "\r\n" : std::string{c};
  }
  const Lesson lesson(Files{{"d.td", text}});
  EXPECT_THAT(lesson.notices, IsEmpty());
  EXPECT_EQ(lesson.op("d.a").docs.description, "\uFFFD\n\nb");
}

TEST_F(Includes, LeaveOutPassesAndPatterns) {
  const Lesson lesson(Files{{"Passes.td", "include \"mlir/Pass/PassBase.td\"\ndef P : Nothing;"},
                            {"Patterns.td", "include \"gone.td\"\ndef : Pat<(A), (B)>;"}});
  EXPECT_THAT(lesson.notices, IsEmpty());
}

TEST_F(Includes, OneThatIsMissingExplainsWhatFollows) {
  const Lesson lesson = Lesson::of(
      betweenTwoOps("include \"Gone.td\"\ndef B : DOp<\"b\", [Gone]>;\ndef C : GoneOp<\"c\">;"));
  EXPECT_THAT(lesson.notices, ElementsAre("d.td:6:1: loss: cannot find 'Gone.td'"));
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.b?", "d.z"));
  EXPECT_FALSE(lesson.catalog->hasAllOpsOf("d"));
}

TEST_F(Includes, ThatNeverEndAreCut) {
  EXPECT_THAT(Lesson(Files{{"loop.td", "\ninclude \"loop.td\""}}).notices,
              ElementsAre("loop.td:2:1: 'loop.td' includes itself without end"));
  EXPECT_THAT(Lesson(Files{{"open.td", "#ifndef A\n"}}).notices,
              ElementsAre("open.td:1:1: this condition has no #endif"));
}

TEST_F(Recovery, GivesNamesThatThisMlirLacksAStandIn) {
  const Lesson lesson = Lesson::of(betweenTwoOps(R"(def Narrow : Type<And<[IsNew]>>;
let hasFolder = 1 in {
def B : DOp<"b", [NewTrait, DeclareOpInterfaceMethods<Newer, ["f"]>]>;
def C : DOp<"c"> { let arguments = (ins NewOf<[I8, F16], 2>:$x, OptionalAttr<Flavour>:$y); }
def E : DOp<"e"> { let results = (outs Narrow); }
def F : DOp<"f">;
})"));
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.b?", "d.c?", "d.e?", "d.f", "d.z"));
  EXPECT_THAT(lesson.notices,
              ElementsAre("d.td:6:24: 'IsNew' is not defined, so what uses it is not checked",
                          HasSubstr("'NewTrait'"), HasSubstr("'Newer'"), HasSubstr("'NewOf'"),
                          HasSubstr("'Flavour'")));
  EXPECT_EQ(lesson.op("d.c").operands().size(), 1);
  EXPECT_NE(lesson.op("d.c").findAttribute("y"), nullptr);
  EXPECT_TRUE(lesson.catalog->hasAllOpsOf("d"));
}

TEST_F(Recovery, LeavesOutTheLetsOfAnUnknownField) {
  const Lesson lesson = Lesson::of(betweenTwoOps(R"(def B : DOp<"b"> { let novel = [{ ; }]; }
let novel = 1 in def C : DOp<"c">;
let novel = 1 in { def E : DOp<"e">; }
def O : Dialect { let name = "o"; let option = 1; }
def F : Op<O, "f">;)"));
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.b?", "d.c?", "d.e?", "d.z", "o.f"));
  EXPECT_THAT(lesson.notices, ElementsAre(HasSubstr("no field 'novel'"), HasSubstr("'option'")));
}

TEST_F(Recovery, CostsABrokenStatementOneMessageAndNoOtherOp) {
  for (const char* statement : {
           R"(def B : DOp<"b"> { let summary = ; })",
           R"(def B : DOp<"b"> { let summary = "b";)",
           R"(def B : DOp<"b">)",
           R"(def B : DOp<"b>;)",
           R"(def B : DOp<1, 2, 3>;)",
           R"(class Bad : Gone; def B : DOp<"b">, Bad; def C : DOp<"c">, Bad;)",
           R"(def B : DOp<!cast<Dialect>("Gone").name>;)",
           R"(def B : DOp<"b" # !div(1, 0)>;)",
           R"(def B : DOp<!head(!tail(["b"]))>;)",
           R"(class R<int n> { int x = R<!add(n, 1)>.x; } def B : R<0>;)",
       }) {
    SCOPED_TRACE(statement);
    const Lesson lesson = Lesson::of(betweenTwoOps(statement));
    EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.z"));
    EXPECT_THAT(lesson.notices, ElementsAre(testing::MatchesRegex("d.td:6:[0-9]+: loss: .+")));
    EXPECT_FALSE(lesson.catalog->hasAllOpsOf("d"));
  }
}

TEST_F(Recovery, TellsOfTheSameMistakeInEachFile) {
  EXPECT_THAT(Lesson(Files{{"1.td", "def A"}, {"2.td", "def B"}}).notices,
              ElementsAre(StartsWith("1.td:1:6: loss"), StartsWith("2.td:1:6: loss")));
}

TEST_F(Recovery, StopsAStatementThatTakesTooLong) {
  const Lesson lesson(Files{{"slow.td",
                             "def A;\ndefvar l = !range(9999);\n"
                             "foreach i = l in foreach j = l in foreach k = l in assert 1, \"\";"}},
                      std::chrono::milliseconds(300));
  EXPECT_THAT(lesson.notices,
              ElementsAre("slow.td:3:1: loss: TableGen does not finish this statement in time"));
}

TEST_F(Recovery, DistrustsWhatFailsAnAssertion) {
  const Lesson lesson = Lesson::of(betweenTwoOps(R"(def B : DOp<"b"> { assert 0, "no"; })"));
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.b?", "d.z"));
  EXPECT_THAT(lesson.notices, ElementsAre(StartsWith("d.td:6:")));
}

TEST_F(Recovery, DistrustsAnOpThatTwoFilesDefineDifferently) {
  const Lesson lesson(
      Files{{"1.td", kDialectOpening + betweenTwoOps("def B : DOp<\"b\">;")},
            {"2.td", kDialectOpening + betweenTwoOps("def B : DOp<\"b\", [Terminator]>;")}});
  EXPECT_THAT(lesson.opNames(), ElementsAre("d.a", "d.b?", "d.z"));
}

TEST_F(Recovery, NeverLosesAnOpInSilence) {
  const std::string sound = R"(def B : DOp<"b", [Terminator]> {
  let arguments = (ins Variadic<I32>:$x, OptionalAttr<StrAttr>:$y);
  let assemblyFormat = "$x attr-dict";
})";
  const std::vector<StringRef> tokens = tokensOf(sound);
  std::mt19937 random(1);
  for (int trial = 0; trial < 25; ++trial) {
    const Range gone = Range::of(tokens[random() % tokens.size()], sound);
    const std::string text = std::string(sound).replace(gone.begin, gone.size(), " ");
    SCOPED_TRACE(text);
    const Lesson lesson = Lesson::of(betweenTwoOps(text));
    EXPECT_NE(lesson.catalog->findOp("d.z"), nullptr);
    if (lesson.catalog->findOp("d.b") != nullptr) continue;
    EXPECT_THAT(lesson.notices, testing::Contains(HasSubstr("loss")));
    EXPECT_FALSE(lesson.catalog->hasAllOpsOf("d"));
  }
}

}  // namespace
}  // namespace oplens::tablegen
