// A dialect that is no more than its definitions gets every feature.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/ir/dialect/dialect_set.h"
#include "formatter/format.h"
#include "lsp/features/markup.h"
#include "lsp/features/ranking.h"
#include "tests/lsp/ir/marked_ir.h"

namespace oplens::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr StringRef kDialect = R"(dialect my
complete

enum my.Rounding
cases up, down

attribute my.mode
summary How to round.
source "/my.td", 30, 34
parameters value: enum(my.Rounding)
format `<` $value `>`

type my.queue
summary A queue.
source "/my.td", 20, 25
parameters depth: number, order: enum(my.Rounding)
format `<` struct(params) `>`

op my.scale
summary Multiplies by a *factor*.
description As in
  ```mlir
  my.scale %x : f32
  ```
source "/my.td", 10, 15
operands input: float, factor?: float
results result
attributes rounding?: enum(my.Rounding), mode?: dialectAttribute(my.mode), steps: number typed(is(i32))
types same(input, result, factor)
format $input (`by` $factor^)? (`rounded` $rounding^)? attr-dict `:` type($input)

op my.library
traits Symbol, SymbolTable, NoTerminator
attributes sym_name: symbolName
regions body
format $sym_name attr-dict-with-keyword $body

op my.task
traits Symbol
attributes sym_name: symbolName
regions body

op my.start
attributes task: symbol
operands arguments*
)";

struct MyIr : MarkedText {
  explicit MyIr(StringRef marked) : MarkedText(marked) {}

  std::vector<std::string> suggestions() const {
    std::vector<std::string> texts;
    for (const auto& item : lsp::ranked(analysis->complete(points.at(0)), text, points[0]).items) {
      texts.push_back(item.snippet.empty() ? item.label : lsp::snippetAsText(item.snippet));
    }
    return texts;
  }

  std::string hover() const { return analysis->hover(points.at(0)).value().text.markdown(); }

  FileSettings settings{.dialects = ir::DialectSet::builtin()->with(std::make_shared<ir::Catalog>(
                            kDialect.str(), ir::DialectSet::builtinCatalog()))};
  std::unique_ptr<lsp::Analysis> analysis = lsp::analyzeIr(text, settings);
};

MyIr inBody(StringRef op) { return MyIr(inFunction(op)); }

TEST(DefinedDialect, IsParsedAndChecked) {
  const auto errorsOf = [](StringRef op) {
    std::string messages;
    for (const Diagnostic& found : inBody(op).analysis->lint()) {
      if (found.severity == Severity::Error) messages += found.message + "\n";
    }
    return messages;
  };
  EXPECT_EQ(errorsOf("%r = my.scale %s by %s rounded up {steps = 1 : i32} : f32"), "");
  EXPECT_THAT(errorsOf("%r = my.scale %s by 2 {steps = 1 : i32} : f32"), HasSubstr("expected"));
  EXPECT_THAT(errorsOf("%r = my.scael %s : f32"), HasSubstr("did you mean 'my.scale'?"));
  EXPECT_THAT(errorsOf("%r = my.scale %s : f32"), HasSubstr("needs the attribute 'steps'"));
  EXPECT_THAT(errorsOf("%r = my.scale %a {steps = 1 : i32} : tensor<2x3xi8>"),
              HasSubstr("'%a' is tensor<2x3xi8>"));
}

TEST(DefinedDialect, IsFormatted) {
  const MyIr ir = inBody("%r = my.scale%s rounded up{steps=1:i32}:f32");
  EXPECT_EQ(*formatter::format(ir.text, ir.settings),
            inFunction("%r = my.scale %s rounded up {steps = 1 : i32} : f32"));
  EXPECT_EQ(*formatter::format(ir.text, {}),
            inFunction("%r = my.scale%s rounded up{steps = 1 : i32} : f32"));
}

TEST(DefinedDialect, HasHovers) {
  EXPECT_THAT(inBody("%r = my.sc‸ale %s {steps = 1 : i32} : f32").hover(),
              AllOf(HasSubstr("my.scale %input (by %factor)? (rounded $rounding)? : type(input)"),
                    HasSubstr("\\*factor\\*"), HasSubstr("rounding (optional): 'up' or 'down'"),
                    HasSubstr("```mlir\nmy.scale %x : f32\n```")));
  EXPECT_THAT(inBody("acme.use : !acme.box<!my.qu‸eue<depth = 1, order = up>>").hover(),
              AllOf(HasSubstr("!my.queue<depth = $depth, order = $order>"), HasSubstr("A queue.")));
  EXPECT_THAT(inBody("acme.use {a = #my<mo‸de <up>>}").hover(), HasSubstr("How to round."));
  EXPECT_THAT(inBody("%r = my.scale %s rounded u‸p {steps = 1 : i32} : f32").hover(),
              HasSubstr("'up' or 'down'"));
}

TEST(DefinedDialect, HasCompletions) {
  using testing::ElementsAre;
  EXPECT_EQ(inBody("my.sca‸").suggestions().at(0), "%result = my.scale %s {steps = 0 : i32} : f32");
  EXPECT_THAT(inBody("%r = my.scale %s ‸").suggestions(), ElementsAre("by", "rounded"));
  EXPECT_EQ(inBody("%r = my.scale %s by ‸ : f32").suggestions().at(0), "%s");
  EXPECT_THAT(inBody("%r = my.scale %s rounded ‸").suggestions(), ElementsAre("up", "down"));
  EXPECT_THAT(inBody("%r = my.scale %s {‸} : f32").suggestions(),
              ElementsAre("mode = #my.mode<up>", "steps = 0 : i32"));
  EXPECT_THAT(inBody("%r = my.scale %s {mode = ‸} : f32").suggestions(),
              ElementsAre("#my.mode<up>", "#my.mode<down>"));
  EXPECT_THAT(inBody("%r = my.scale %s {mode = #my.mode<d‸>} : f32").suggestions(),
              ElementsAre("down"));
  EXPECT_THAT(MyIr("func.func private @f(%x: !my.‸)").suggestions(),
              ElementsAre("!my.queue<depth = 0, order = up>"));
  EXPECT_THAT(MyIr("func.func private @f(%x: !my.queue<depth = 0, order = ‸>)").suggestions(),
              ElementsAre("up", "down"));
}

TEST(DefinedDialect, HasSignatureHelp) {
  const auto active = [](StringRef op) {
    const MyIr ir = inBody(op);
    const lsp::Signature found = ir.analysis->signature(ir.points.at(0)).value();
    return found.parameters.at(found.active).in(found.label).str();
  };
  EXPECT_EQ(active("%r = my.scale ‸"), "%input");
  EXPECT_EQ(active("%r = my.scale %s by ‸"), "%factor");
  EXPECT_EQ(active("%r = my.scale %s by %s rounded ‸"), "$rounding");
  EXPECT_EQ(active("%r = my.scale %s {steps = 1} : ‸"), "type(input)");
}

TEST(DefinedDialect, LeadsToItsDefinitions) {
  for (const auto& [op, begin] : {std::pair("%r = my.sc‸ale %s {steps = 1 : i32} : f32", 10U),
                                  {"acme.use : !my.qu‸eue<depth = 1, order = up>", 20U},
                                  {"acme.use {a = #my.m‸ode<up>}", 30U}}) {
    const MyIr ir = inBody(op);
    const lsp::Name name = ir.analysis->nameAt(ir.points.at(0)).value();
    EXPECT_EQ(name.definitionPath, "/my.td");
    EXPECT_EQ(name.definition->begin, begin);
    EXPECT_FALSE(ir.analysis->rename(ir.points[0], "other"));
  }
}

TEST(DefinedDialect, HasSymbolsByItsTraitsEvenWhereItIsSkimmed) {
  const MyIr ir(R"(my.library @lib {
  my.start «@job»
  my.task «@j‸ob» {
    acme.work
  }
}
my.start @lib::«@job»)");
  const std::vector<lsp::Symbol> symbols = ir.analysis->symbols();
  ASSERT_EQ(symbols.size(), 1);
  EXPECT_EQ(symbols[0].kind, lsp::SymbolKind::Module);
  ASSERT_EQ(symbols[0].children.size(), 1);
  EXPECT_EQ(symbols[0].children[0].nameRange, ir.ranges[1]);
  const lsp::Name name = ir.analysis->nameAt(ir.points.at(0)).value();
  EXPECT_EQ(name.uses, (std::vector{ir.ranges[0], ir.ranges[2]}));
}

}  // namespace
}  // namespace oplens::test
