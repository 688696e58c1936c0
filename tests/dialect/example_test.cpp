// examples/dialect, compiled against MLIR, beside what oplens says of the same ops.
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/op/instantiate.h"
#include "core/spec/file.h"
#include "core/spec/lower.h"
#include "tests/dialect/dialect_tools.h"

namespace oplens::test {
namespace {

using testing::HasSubstr;

constexpr StringRef kExample = "examples/dialect";
constexpr int64_t kSize = 4;

/// One use of an op: `attributes` is its dictionary, and `types` has one for each operand.
struct Use {
  std::string op;
  std::string attributes;
  std::vector<op::OperandType> types;
  bool isAccepted = false;  ///< By `instantiate`.

  std::string typeOf(size_t operand) const {
    std::string sizes;
    for (const int64_t size : types[operand].shape) sizes += std::to_string(size) + "x";
    const std::string element = types[operand].element.str();
    return types[operand].shaped ? "tensor<" + sizes + element + ">" : element;
  }

  /// `%r = dsp.op ins(%a0, ...) outs(...)`.
  std::string statement() const {
    const size_t output = types.size() - 1;
    std::vector<std::string> values;
    std::vector<std::string> valueTypes;
    for (size_t input = 0; input < output; ++input) {
      values.push_back(formatted("%a{0}", input));
      valueTypes.push_back(typeOf(input));
    }
    return formatted("  %r = dsp.{0} {{{1}} ins({2} : {3}) outs(%a{4} : {5}) -> {5}\n", op,
                     attributes, llvm::join(values, ", "), llvm::join(valueTypes, ", "), output,
                     typeOf(output));
  }

  std::string function(size_t number, StringRef comment = {}) const {
    std::vector<std::string> parameters;
    parameters.reserve(types.size());
    for (size_t operand = 0; operand < types.size(); ++operand)
      parameters.push_back(formatted("%a{0}: {1}", operand, typeOf(operand)));
    return formatted("func.func @f{0}({1}) -> {2} {{\n{3}{4}  return %r : {2}\n}\n", number,
                     llvm::join(parameters, ", "), typeOf(types.size() - 1), comment, statement());
  }
};

using Settings = std::vector<op::AttributeValue>;

/// Every combination of the op's attribute values, and of leaving each out.
std::vector<Settings> allSettings(const op::StructuredOp& op) {
  std::vector<Settings> all(1);
  for (const op::Attribute& attribute : op.attributes) {
    Settings choices;
    if (attribute.kind == op::Attribute::Kind::Index) {
      choices.push_back({attribute.name, {}, {3}});
    } else {
      for (const StringRef name : scalarFnNames(attribute.fnKind, Release::V22))
        choices.push_back({attribute.name, name.str()});
    }
    for (const Settings& without : std::vector(all)) {
      for (const op::AttributeValue& choice : choices) all.emplace_back(without).push_back(choice);
    }
  }
  return all;
}

Use useOf(const op::StructuredOp& op, const Settings& settings, ScalarType from, ScalarType to) {
  Use use{.op = op.name};
  use.attributes = llvm::join(
      llvm::map_range(
          settings,
          [&](const op::AttributeValue& value) {
            return value.fn.empty()
                       ? formatted("{0} = dense<{1}> : tensor<1xi64>", value.name, value.indices[0])
                       : formatted("{0} = #linalg.{1}_fn<{2}>", value.name,
                                   nameOf(op.findAttribute(value.name)->fnKind), value.fn);
          }),
      ", ");
  for (const op::Operand& operand : op.operands) {
    op::OperandType& type = use.types.emplace_back(
        op::OperandType{use.types.empty() ? from : to, operand.role != op::Role::Scalar});
    if (op.rankPolymorphic && type.shaped) type.shape = {kSize};
    for (const AffineExpr& index : operand.indexing.results)
      type.shape.push_back(index.asDim() ? kSize : kSize * kSize);
  }
  use.isAccepted = bool(op::instantiate(op, {.operands = {use.types.begin(), use.types.end()},
                                             .attributes = {settings.begin(), settings.end()},
                                             .release = Release::V22}));
  // MLIR's contraction interface does not see through the steps of a complex cast.
  if (op.hasInterface(op::kContractionInterface) && to.isComplex() && from != to)
    use.isAccepted = false;
  return use;
}

/// Each op with each setting, and with each pair of types for its first operand and the others.
std::vector<Use> allUses(ArrayRef<StringRef> typeNames) {
  const std::string text = readWholeFile(sourcePath(kExample.str() + "/ops.yaml"));
  const spec::File file = spec::File::read(text, {.language = Language::Yaml});
  std::vector<Use> uses;
  for (const spec::Definition& definition : file.definitions()) {
    const auto op = *spec::lower(definition);
    for (const Settings& settings : allSettings(*op)) {
      for (const StringRef from : typeNames) {
        for (const StringRef to : typeNames)
          uses.push_back(useOf(*op, settings, *ScalarType::parse(from), *ScalarType::parse(to)));
      }
    }
  }
  return uses;
}

const std::vector<StringRef> kManyTypes{"i1",  "i8",   "i32", "ui8",          "index",
                                        "f16", "bf16", "f32", "complex<f32>", "complex<f64>"};

/// Values for which every function and cast is defined: no zero, and no float that is negative.
std::string constantFor(const op::OperandType& type, size_t operand) {
  constexpr StringRef kBools[] = {"true", "true", "false", "true", "false"};
  constexpr StringRef kIntegers[] = {"-7", "3", "100", "-2", "21"};
  constexpr StringRef kFloats[] = {"0.3", "1.5", "2.7", "9.1", "3.25"};
  const ArrayRef<StringRef> values = type.element.isFloat()  ? kFloats
                                     : type.element.isBool() ? kBools
                                                             : kIntegers;
  size_t next = operand;
  const auto nested = [&](const auto& self, ArrayRef<int64_t> shape) -> std::string {
    if (shape.empty()) return values[next++ % values.size()].str();
    std::vector<std::string> items(shape.front());
    for (std::string& item : items) item = self(self, shape.drop_front());
    return "[" + llvm::join(items, ", ") + "]";
  };
  return type.shaped ? "dense<" + nested(nested, type.shape) + ">" : nested(nested, {});
}

/// A function that applies the op to constants and prints the bits of each element.
std::string printingFunction(const Use& use, size_t number) {
  std::string text = formatted("func.func @f{0}() {{\n", number);
  for (const auto& [operand, type] : llvm::enumerate(use.types)) {
    text += formatted("  %a{0} = arith.constant {1} : {2}\n", operand, constantFor(type, operand),
                      use.typeOf(operand));
  }
  const op::OperandType& result = use.types.back();
  const bool isMatrix = result.shape.size() == 2;
  text +=
      use.statement() + formatted("  affine.for %i = 0 to {0} {{\n  affine.for %j = 0 to {1} {{\n",
                                  kSize, isMatrix ? kSize : 1);
  text += formatted("  %e = tensor.extract %r[{0}] : {1}\n", isMatrix ? "%i, %j" : "%i",
                    use.typeOf(use.types.size() - 1));
  if (result.element.isFloat()) {
    // The sign of a NaN is the processor's choice.
    text += formatted(
        "  %nan = arith.cmpf uno, %e, %e : {0}\n  %mark = arith.constant -1.0e30 : {0}\n"
        "  %v = arith.select %nan, %mark, %e : {0}\n  %b = arith.bitcast %v : {0} to i{1}\n  "
        "vector.print %b : i{1}\n",
        result.element, result.element.width());
  } else {
    text += formatted("  vector.print %e : {0}\n", result.element);
  }
  return text + "  }\n  }\n  return\n}\n";
}

/// Its `main` prints the result of each use that is accepted.
std::string printingProgram(ArrayRef<Use> uses) {
  std::string functions;
  std::string calls;
  for (const auto& [number, use] : llvm::enumerate(uses)) {
    if (!use.isAccepted) continue;
    functions += printingFunction(use, number);
    calls += formatted("  call @f{0}() : () -> ()\n", number);
  }
  return functions + "func.func @main() {\n" + calls + "  return\n}\n";
}

std::vector<Use> runnableUses() {
  std::vector<Use> uses = allUses({"i1", "i8", "i32", "f32", "f64"});
  std::erase_if(uses, [](const Use& use) {
    return use.types.back().element.isBool() ||
           (use.op != "gate" && use.types.front().element.isBool());
  });
  return uses;
}

class Example : public DialectTools {
 protected:
  static std::string opt(std::vector<std::string> flags, StringRef text) {
    return outputOf("dsp-opt", std::move(flags), text);
  }

  /// Applies a transform script, in which `%root` is the module and `!op` any op's handle.
  static std::string transformed(StringRef text, StringRef script) {
    const Project project;
    const std::string path = project.write(
        "script.mlir",
        "!op = !transform.any_op\nmodule attributes {transform.with_named_sequence} {\n"
        "transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {\n" +
            script.str() + "\ntransform.yield\n}\n}\n");
    return opt(
        {"--transform-preload-library=transform-library-paths=" + path, "--transform-interpreter"},
        text);
  }

  static std::string bufferized(StringRef text) {
    return opt({"--one-shot-bufferize=bufferize-function-boundaries"}, text);
  }

  /// What `main` prints when MLIR runs it.
  static std::string printedByMlir(StringRef onBuffers) {
    const std::string lowered =
        opt({"--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine",
             "--convert-scf-to-cf", "--convert-math-to-llvm", "--convert-math-to-libm",
             "--convert-vector-to-llvm", "--convert-to-llvm", "--reconcile-unrealized-casts"},
            onBuffers);
    const Finished run =
        runProgram({*findProgram("mlir-runner-22"), "--entry-point-result=void",
                    "--shared-libs=/usr/lib/llvm-22/lib/libmlir_c_runner_utils.so"},
                   lowered);
    EXPECT_EQ(run.status, 0) << run.err;
    EXPECT_NE(run.out, "");
    return run.out;
  }
};

TEST_F(Example, GeneralizesAsOplensDoes) {
  std::string text;
  for (const auto& [number, use] : llvm::enumerate(allUses(kManyTypes))) {
    if (use.isAccepted) text += use.function(number);
  }
  EXPECT_GT(StringRef(text).count("func.func"), 500U);
  expectSameGenerics("dsp-opt", kExample, text);
}

TEST_F(Example, RefusesTheTypesThatOplensRefuses) {
  std::string text;
  for (const Use& use : allUses(kManyTypes)) {
    // Each refusal needs a unit of its own, which is slow, so vary the attributes or the types.
    const bool variesBoth =
        !use.attributes.empty() && use.types.front().element != use.types.back().element;
    if (use.isAccepted || variesBoth) continue;
    text +=
        use.function(0, "  // expected-error-re @+1 {{{{cannot apply|computes|add/mul op}}}}\n") +
        "// -----\n";
  }
  EXPECT_GT(StringRef(text).count("func.func"), 500U);
  opt({"--split-input-file", "--verify-diagnostics"}, text);
}

TEST_F(Example, RefusesMalformedOpsWithADiagnostic) {
  const std::pair<StringRef, StringRef> cases[] = {
      {"dsp.shape outs(%a : memref<4xf32>)", "takes 2 operands, but has 1"},
      {"dsp.shape outs(%a, %a : memref<4xf32>, memref<4xf32>)", "1 input(s) and 1 output(s)"},
      {"dsp.shape ins(%u : memref<*xf32>) outs(%a : memref<4xf32>)", "ranked"},
      {"dsp.shape {curve = #linalg.binary_fn<add>} ins(%a : memref<4xf32>) outs(%a : "
       "memref<4xf32>)",
       "attribute 'curve' failed"},
      {"dsp.shape <{curve = #linalg.unary_fn<exp>}> ins(%a : memref<4xf32>) outs(%a : "
       "memref<4xf32>)",
       "not in <{...}>"},
      {"dsp.fir {hop = dense<1> : tensor<2xi64>} ins(%a, %a : memref<4xf32>, memref<4xf32>) "
       "outs(%a : memref<4xf32>)",
       "attribute 'hop' failed"}};
  for (const auto& [statement, message] : cases) {
    const Finished run = runTool(
        "dsp-opt", {},
        "func.func @f(%a: memref<4xf32>, %u: memref<*xf32>) {\n" + statement.str() + "\nreturn\n}");
    EXPECT_EQ(run.status, 1) << statement.str();
    EXPECT_THAT(run.err, HasSubstr(message.str()));
  }
}

TEST_F(Example, PrintsWhatItAndOplensRead) {
  const std::string printed = opt({}, printingProgram(runnableUses()));
  EXPECT_EQ(opt({}, opt({"--mlir-print-op-generic"}, printed)), printed);
  expectSameGenerics("dsp-opt", kExample, printed);
}

TEST_F(Example, RunsToTheBitsOfOplensRun) {
  const std::string program = printingProgram(runnableUses());
  EXPECT_EQ(printedByMlir(bufferized(program)),
            oplensOn(kExample, {"run", "--entry=main"}, program));
}

TEST_F(Example, KeepsItsBitsWhenTiledBufferizedAndLoweredToLoops) {
  const std::string program = printingProgram(allUses({"i8", "f32"}));
  const std::string tiled = bufferized(transformed(program, R"(
      %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
      %tiles, %loops = transform.structured.tile_using_for %ops tile_sizes [3] : (!op) -> (!op, !op))"));
  EXPECT_THAT(tiled, testing::ContainsRegex(R"(dsp\.matmul ins\(%subview[^:]*: memref<\?x4xi8)"));
  const std::string loops = transformed(tiled, R"(
      %ops = transform.structured.match interface{LinalgOp} in %root : (!op) -> !op
      %loops = transform.structured.convert_to_loops %ops : (!op) -> !op)");
  EXPECT_THAT(loops, testing::Not(HasSubstr("dsp.")));
  EXPECT_EQ(printedByMlir(loops), oplensOn(kExample, {"run", "--entry=main"}, program));
}

TEST_F(Example, FusesIntoATiledConsumer) {
  const std::string fused = transformed(R"(
      func.func @f(%a: tensor<8x8xf32>) -> tensor<8x8xf32> {
        %p = dsp.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
        %r = dsp.shape ins(%p : tensor<8x8xf32>) outs(%a : tensor<8x8xf32>) -> tensor<8x8xf32>
        return %r : tensor<8x8xf32>
      })",
                                        R"(
      %last = transform.structured.match ops{["dsp.shape"]} in %root : (!op) -> !op
      %tile, %loop = transform.structured.fuse %last tile_sizes [2] : (!op) -> (!op, !op))");
  EXPECT_THAT(fused, testing::ContainsRegex(
                         R"(dsp\.matmul ins\([^:]*: tensor<2x8xf32>, tensor<8x8xf32>\))"));
}

TEST_F(Example, HasEffectsOnBuffersOnly) {
  const std::string kept =
      opt({"--canonicalize"}, R"(func.func @f(%m: memref<4xf32>, %t: tensor<4xf32>) {
        dsp.shape ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
        %unused = dsp.mix ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%t : tensor<4xf32>) -> tensor<4xf32>
        return
      })");
  EXPECT_THAT(kept, testing::AllOf(HasSubstr("dsp.shape"), testing::Not(HasSubstr("dsp.mix"))));
}

TEST_F(Example, MultipliesSignedUnlessToldOtherwise) {
  std::string program = readWholeFile(sourcePath(kExample.str() + "/matmul.mlir")) + R"(
      func.func @main() {
        %a = arith.constant dense<-1> : tensor<1x16xi8>
        %b = arith.constant dense<2.0> : tensor<16x1xf32>
        %i = arith.constant 0 : index
)";
  for (const StringRef name : {"signed", "unsigned"}) {
    program += formatted(
        "%{0} = call @{0}(%a, %b) : (tensor<1x16xi8>, tensor<16x1xf32>) -> tensor<1x1xf32>\n"
        "%{0}_sum = tensor.extract %{0}[%i, %i] : tensor<1x1xf32>\nvector.print %{0}_sum : f32\n",
        name);
  }
  EXPECT_EQ(printedByMlir(bufferized(program + "return\n}\n")), "-32\n8160\n");
}

}  // namespace
}  // namespace oplens::test
