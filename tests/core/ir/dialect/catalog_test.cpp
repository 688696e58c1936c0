#include <gmock/gmock.h>

#include "core/ir/dialect/dialect_set.h"
#include "tests/support/marked_text.h"

namespace oplens::ir {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Catalog, BuiltInRecordsHaveNoMistake) {
  EXPECT_THAT(DialectSet::builtinCatalog()->mistakes(), IsEmpty());
  for (const OpDefinition* op : DialectSet::builtin()->ops()) {
    EXPECT_TRUE(StringRef(op->docs.summary).ends_with(".")) << op->name.str();
  }
}

TEST(Catalog, InheritsAllButTheFieldsThatARecordGives) {
  const Catalog catalog(
      "form pair\noperands a, b*\nsummary Two.\n\n# Next.\nop d.x\nlike pair\n"
      "summary One\n  line more.\n");
  const OpDefinition& op = *catalog.findOp("d.x");
  EXPECT_EQ(op.operands().back().arity, Arity::Many);
  EXPECT_EQ(op.docs.summary, "One\nline more.");
  EXPECT_FALSE(op.format);
}

TEST(Catalog, NamesEachMistakeAndKeepsTheOtherRecords) {
  const Catalog catalog(
      "op d.a\ntraits Fast\n\nop d.b\nlike d.b\n\nop d.c\noperands x: loop\n\n"
      "constraint loop\nholds loop\n\nop d.sound\n");
  EXPECT_THAT(catalog.mistakes(),
              ElementsAre("d.a: there is no trait 'Fast'", "d.b: cannot inherit 'd.b'",
                          HasSubstr("no constraint 'loop'"), HasSubstr("no constraint 'loop'")));
  EXPECT_NE(catalog.findOp("d.sound"), nullptr);
}

TEST(Catalog, KeepsAnyTextInAField) {
  const std::string text = "A \"b\"\n\n# c\n  op d.e\n\\";
  const Catalog catalog("op d.x\n" + notation::field("description", text) + "source " +
                        notation::quoted(text) + ", 1, 2\n");
  EXPECT_EQ(catalog.findOp("d.x")->docs.description, text);
  EXPECT_EQ(catalog.findOp("d.x")->docs.path, text);
}

TEST(Format, PointsAtItsMistake) {
  constexpr FormatVariable kVariables[] = {{"x"}, {"r", FormatKind::Result}};
  for (const char* marked :
       {"$x $«y»", "`«a b»`", "(`a` $x^)«`»b`", "«$»r", "«type»(`a`)", "«typ»($x)", "oilist(«$»x)",
        "$x «)»", "«`»a", "(«)»?", "«ref»($x, $x)"}) {
    const oplens::test::MarkedText format(marked);
    const Result<FormatElement> compiled = compileFormat(format.text, kVariables);
    ASSERT_FALSE(compiled) << marked;
    EXPECT_EQ(compiled.error().range, format.ranges.at(0)) << marked;
  }
}

TEST(Constraint, SaysNoOnlyWhenItIsSure) {
  const Catalog catalog(
      "constraint floats\nholds tensor, element(anyOf(float, unknown))\n\n"
      "constraint odd\nholds not(unknown)\n");
  TypeContext types;
  const Type f32 = types.scalar(ScalarType::f32());
  const Constraint& floats = *catalog.findConstraint("floats");
  EXPECT_EQ(floats.admits(types.tensor({4}, f32)), Answer::Yes);
  EXPECT_EQ(floats.admits(types.tensor({4}, types.scalar(ScalarType::i1()))), Answer::Unknown);
  EXPECT_EQ(floats.admits(f32), Answer::No);
  EXPECT_EQ(catalog.findConstraint("odd")->admits(f32), Answer::Unknown);
}

}  // namespace
}  // namespace oplens::ir
