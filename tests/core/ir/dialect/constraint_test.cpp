#include <gmock/gmock.h>

#include "core/ir/dialect/catalog.h"
#include "core/ir/file.h"

namespace oplens::ir {
namespace {

/// What the tests say of the attribute, as it is written in IR.
Answer answerFor(StringRef tests, StringRef attribute) {
  const Catalog catalog(
      "enum plain\ncases a = 1, b\n\nenum flags\ncases a = 1, b = 128\nseparator |\ntype i8\n\n"
      "constraint c\nholds " +
      tests.str() + "\n");
  EXPECT_THAT(catalog.mistakes(), testing::IsEmpty());
  const std::string text = "#x = " + attribute.str() + "\n";
  const auto file = File::parse(text, {});
  return catalog.findConstraint("c")->admits(file->units().front().aliases.front().attribute);
}

struct Trial {
  std::string tests;
  StringRef yes;
  StringRef no;
  StringRef unknown;
};

void expectAnswers(const Trial& trial) {
  SCOPED_TRACE(trial.tests);
  EXPECT_EQ(answerFor(trial.tests, trial.yes), Answer::Yes);
  EXPECT_EQ(answerFor(trial.tests, trial.no), Answer::No);
  if (!trial.unknown.empty()) {
    EXPECT_EQ(answerFor(trial.tests, trial.unknown), Answer::Unknown);
  }
}

TEST(Constraint, DecidesTypes) {
  for (Trial trial : std::vector<Trial>{
           {"signed", "si8", "i8"},
           {"unsigned, width(equals(8))", "ui8", "ui16"},
           {"built(i8), integer", "i32", "f32"},
           {"complex(is(f32))", "complex<f32>", "complex<f64>"},
           {"tuple(float)", "tuple<f32, f16>", "tuple<f32, i1>", "tuple<!d.t>"},
           {"shaped", "memref<*xf32>", "f32", "!d.t"},
           {"static", "tensor<2xf32>", "tensor<?xf32>", "!d.t"},
           {"scalable", "vector<2x[4]xf32>", "vector<4xf32>"},
           {"shape(2x4)", "vector<2x4xf32>", "vector<4x2xf32>"},
           {"rank(atLeast(2))", "tensor<?x?xf32>", "tensor<?xf32>", "tensor<*xf32>"},
           {"count(atMost(8))", "vector<2x4xf32>", "vector<3x3xf32>", "tensor<?xf32>"},
           {"sizes(not(equals(0)))", "tensor<?x1xf32>", "tensor<1x0xf32>"},
           {"dialectType(d.t)", "!d.t<1>", "!d.u", "!d<t 1>"},
       }) {
    trial.tests = "holding(" + trial.tests + ")";
    expectAnswers(trial);
  }
}

TEST(Constraint, DecidesAttributes) {
  for (const Trial& trial : std::vector<Trial>{
           {"array(string)", R"(["a"])", R"(["a", 1])"},
           {"count(equals(2))", "array<i64: 1, 2>", "[1]", "array<f32: 1.0>"},
           {"symbol, count(equals(1))", "@a", "@a::@b"},
           {"value(powerOfTwo)", "8", "6", "1.0"},
           {"value(atLeast(0))", "array<i32: 0, 1>", "array<i32: 0, -1>"},
           {"dictionary", "{a}", "[]"},
           {"affineMap", "affine_map<() -> ()>", "affine_set<() : ()>"},
           {"affineSet", "affine_set<(d) : (d >= 0)>", "1"},
           {"dense", "dense<1> : tensor<2xi8>", "array<i8: 1>"},
           {"elements", "dense<1> : tensor<2xi8>", "[1]", "#d.a"},
           {"location", "loc(unknown)", "unit", "#d.a"},
           {"enum(plain)", "2 : i32", "3 : i32", "#d.a"},
           {"enum(flags)", "129 : i8", "2 : i8"},
           {"dialectAttribute(d.a)", "#d.a<1>", "#e.a", "#d<a b>"},
       }) {
    expectAnswers(trial);
  }
}

}  // namespace
}  // namespace oplens::ir
