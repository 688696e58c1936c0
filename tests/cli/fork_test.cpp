// A fork of the spec format, under the configuration that the manual shows.
#include <gmock/gmock.h>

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
    const std::string manual = readWholeFile(sourcePath("docs/specs.md"));
    project.write(".oplens.yaml", StringRef(manual).rsplit("```yaml").second.split("```").first);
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
