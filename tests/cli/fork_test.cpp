// A fork of the spec format, under the configuration that the examples have.
#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "tests/support/project.h"
#include "tests/support/spec_examples.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

constexpr StringRef kFile = "HFusionNamedStructuredOps.yaml";
constexpr StringRef kOp = R"(--- !HFusionOpConfig
metadata: {name: step, cpp_class_name: StepOp}
structured_op:
  args:
  - {name: x, kind: input_tensor, type_var: T, shape_map: 'affine_map<() -> ()>'}
  - {name: y, kind: output_tensor, type_var: U, shape_map: 'affine_map<() -> ()>'}
  - {name: curve, kind: unary_fn_attr, default_fn: relu}
  - {name: clamp, kind: enable_saturate_attr, default_fn: false}
  indexing_maps: {static_indexing_maps: ['affine_map<() -> ()>', 'affine_map<() -> ()>']}
  iterator_types: []
  assignments:
  - arg: y
    value:
      scalar_fn:
        kind: unary
        attr_names: [curve]
        operands:
        - scalar_fn:
            kind: type
            fn_name: cast_signed
            attr_names:
            type_var: U
            operands: [scalar_arg: x]
)";

class Fork : public testing::Test {
 protected:
  Fork() {
    project.write(".oplens.yaml", readWholeFile(sourcePath("examples/fork/hfusion.oplens.yaml")));
  }

  std::string check(std::initializer_list<std::pair<StringRef, StringRef>> changes) const {
    project.write(kFile, edited(kOp, changes));
    return project.oplens({"check"}).out;
  }
  std::string complaintAbout(StringRef keys) const {
    project.write(".oplens.yaml", "specs:\n- {files: a.yaml, " + keys.str() + "}\n");
    project.write("a.yaml", kOp);
    const Finished run = project.oplens({"check"});
    EXPECT_EQ(run.status, 2);
    return run.err;
  }

  Project project;
};

TEST_F(Fork, AcceptsItsOwnWords) {
  EXPECT_EQ(check({}), "");
  EXPECT_EQ(
      check({{"kind: unary_fn_attr, default_fn: relu", "kind: compare_fn_attr, default_fn: vlt"},
             {"kind: unary\n", "kind: compare\n"},
             {"type_var: U\n            operands: [scalar_arg: x]",
              "type_var: T\n            operands: [scalar_arg: x]\n        - scalar_arg: x"}}),
      "");
}

TEST_F(Fork, ChecksByItsOwnDeclarations) {
  EXPECT_THAT(check({{"relu", "exp"}}), HasSubstr("do not include 'exp'"));
  EXPECT_THAT(check({{"false", "flase"}}), HasSubstr("did you mean 'false'?"));
  EXPECT_THAT(check({{"attr_names: [curve]", "attr_name: [curve]"}}),
              HasSubstr("did you mean 'attr_names'?"));
  EXPECT_THAT(check({{"            attr_names:\n", ""}}), HasSubstr("missing key 'attr_names'"));
  EXPECT_THAT(check({{"[curve]", "[clamp]"}}), HasSubstr("[unknown-attr-name]"));
  EXPECT_THAT(check({{"!HFusion", "!Linalg"}}), HasSubstr("[unknown-tag]"));
  EXPECT_THAT(check({{"attr_names: [curve]", "fn_name: rec\n        attr_names: []"},
                     {"type_var: U\n", "type_var: I32\n"}}),
              HasSubstr("'rec' does not take i32"));
}

TEST_F(Fork, RunsAFunctionThatHasAFormula) {
  project.write(kFile, kOp);
  const Finished run = project.oplens({"run", kFile.str(), "--entry", "step", "--input",
                                       "2xi8=-3,4", "--input", "i32", "--expect", "2xi32=0,4"});
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

constexpr StringRef kRoundFormula =
    "narrow(x: T[*]) -> (y: U[*])\n"
    "    {cast = cast_signed, mode: round_mode_attr = RINT, clamp: enable_saturate_attr = false}\n"
    "  y = round{cast, mode}<U>(relu(x))\n";

TEST_F(Fork, ConvertsBetweenItsYamlAndFormulas) {
  project.write("ops.formula", kRoundFormula);
  const Finished yaml = project.oplens({"convert", "ops.formula", "--dialect", "hfusion"});
  EXPECT_THAT(yaml.out, HasSubstr("--- !HFusionOpConfig")) << yaml.err;
  EXPECT_THAT(yaml.out, HasSubstr("attr_names:\n        - cast\n        - mode\n"));
  project.write(kFile, yaml.out);
  EXPECT_EQ(project.oplens({"check", kFile.str()}).out, "");
  EXPECT_EQ(project.oplens({"convert", kFile.str(), "--to", "formula"}).out, kRoundFormula);
  EXPECT_EQ(project.oplens({"convert", "ops.formula", "--dialect", "hfusoin"}).status, 2);
}

TEST_F(Fork, RefusesToWriteAFunctionThatItLacks) {
  project.write("upstream.yaml",
                project.oplens({"convert", "-"}, "f(a: T[*]) -> (b: T[*]) b = exp(a)").out);
  const Finished run = project.oplens({"convert", "upstream.yaml", "--dialect", "hfusion"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err,
              HasSubstr("cannot say 'f': this project's unary functions do not include 'exp'"));
}

TEST_F(Fork, WritesItsSourceInItsOwnGeneration) {
  project.write("ops.formula",
                "hop(a: T[N * S]) -> (b: U[N]) {by[S] = [2]} b[n] += cast_signed<U>(a[n * S])");
  for (const StringRef generation : {"llvm13", "llvm14", "2022-02", "llvm15"}) {
    project.write(".oplens.yaml",
                  "specs: [{files: ops.yaml, source: ops.formula, tag-prefix: Acme, generation: " +
                      generation.str() + "}]");
    const Finished yaml = project.oplens({"convert", "ops.formula"});
    EXPECT_THAT(yaml.out, HasSubstr("--- !AcmeOpConfig")) << yaml.err;
    project.write("ops.yaml", yaml.out);
    EXPECT_EQ(project.oplens({"check", "ops.yaml", "--ignore", "spec-drift"}).out, "") << yaml.out;
  }
}

TEST_F(Fork, TakesEveryAttributeThatAFunctionNamesAsUsed) {
  project.write(kFile, project.oplens({"convert", "-", "--dialect", "hfusion"}, kRoundFormula).out);
  project.write("a.mlir", R"(func.func @f(%a: memref<4xf32>, %b: memref<4xf16>) {
  hfusion.narrow {mode = #hfusion.round_mode<floor>} ins(%a : memref<4xf32>) outs(%b : memref<4xf16>)
  return
})");
  EXPECT_EQ(project.oplens({"check"}).out, "");
}

TEST_F(Fork, UnconfiguredGetsOneFindingWhoseNotesConfigureIt) {
  const std::string ops =
      kOp.str() + project.oplens({"convert", "-", "--dialect", "hfusion"}, kRoundFormula).out;
  project.write(kFile, ops);
  project.write(".oplens.yaml", "");
  project.oplens({"check", "--fix", "--select", "unknown-key,unknown-tag,unknown-fn"});
  const Finished run = project.oplens({"check", "--fix", "--unsafe-fixes"});
  EXPECT_EQ(project.read(kFile), ops);
  EXPECT_EQ(StringRef(run.out).count("error:") + StringRef(run.out).count("warning:"), 1U)
      << run.out;
  EXPECT_THAT(run.out, HasSubstr("[unconfigured-fork]"));

  std::string config = "specs:\n- files: " + kFile.str() + "\n";
  for (const StringRef line : llvm::split(run.out, '\n')) {
    config += "  " + line.split("note: ").second.str() + "\n";
  }
  project.write(".oplens.yaml", config);
  const Finished configured = project.oplens({"check", "--strict"});
  EXPECT_EQ(configured.status, 0) << config << configured.out << configured.err;
}

TEST_F(Fork, UnconfiguredTagsAloneLeaveTheRestChecked) {
  project.write(".oplens.yaml", "specs: [{files: none.yaml, dialect: acme, tag-prefix: Acme}]");
  const std::string ops =
      project.oplens({"convert", "-", "--dialect", "acme"}, "f(a: T[*]) -> (b: U[*]) b = a").out;
  project.write("ops.yaml", ops);
  const Finished run = project.oplens({"check"});
  EXPECT_EQ(StringRef(run.out).count("[unknown-tag]"), 1U);
  EXPECT_THAT(run.out, HasSubstr("add 'tag-prefix: Acme'"));
  EXPECT_THAT(run.out, HasSubstr("[missing-cast]"));
  project.oplens({"check", "--fix"});
  EXPECT_THAT(project.read("ops.yaml"), testing::Not(HasSubstr("!Linalg")));
}

TEST_F(Fork, ReadsABooleanAttributeInIr) {
  const auto checkWith = [&](StringRef value) {
    project.write("a.mlir",
                  "func.func @f(%a: memref<4xf32>) {\n  hfusion.step {clamp = " + value.str() +
                      "} ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)\n  return\n}");
    return check({});
  };
  EXPECT_EQ(checkWith("true"), "");
  EXPECT_THAT(checkWith("7"), HasSubstr("'clamp' must be true or false"));
}

TEST_F(Fork, RefusesDeclarationsThatMakeNoSense) {
  EXPECT_THAT(complaintAbout("keys: {arg: {rename: {knd: k}}}"), HasSubstr("'kind'"));
  EXPECT_THAT(complaintAbout("keys: {arg: {remove: [name]}}"), HasSubstr("cannot be read without"));
  EXPECT_THAT(complaintAbout("keys: {arg: {add: [name]}}"), HasSubstr("already has 'name'"));
  EXPECT_THAT(complaintAbout("attribute-kinds: {mode_attr: {}}"), HasSubstr("needs 'values'"));
  EXPECT_THAT(complaintAbout("function-kinds: {f: {attributes: [mode_attr]}}"),
              HasSubstr("mode_attr"));
  EXPECT_THAT(complaintAbout("functions: {binary: {add: ['f(x) = x']}}"),
              HasSubstr("takes 2 operands"));
}

}  // namespace
}  // namespace oplens::test
