#include "tests/core/ir/parse/parsing.h"

#include <stdexcept>
#include <utility>

#include <gmock/gmock.h>

#include "core/ir/dialect/dialect_set.h"
#include "tests/support/marked_text.h"
#include "tests/support/project.h"

namespace oplens::ir::test {
namespace {

/// For the ops whose operands all have one type; the others have samples of their own.
std::optional<std::string> scalarSample(const OpDefinition& op) {
  using enum ScalarSignature;
  const ScalarOpInfo& info = infoOf(op.scalarOp);
  const auto isOneOf = [&](std::initializer_list<ScalarSignature> signatures) {
    return llvm::is_contained(signatures, info.signature);
  };
  StringRef value = "%f";
  StringRef type = "f32";
  if (isOneOf({Integer, IntegerPair})) {
    value = "%n";
    type = "i32";
  } else if (isOneOf({Complex, ComplexTest, ComplexToPart})) {
    value = "%z";
    type = "complex<f32>";
  } else if (!isOneOf({Float, FloatTest, FloatPair})) {
    return std::nullopt;
  }
  if (op.scalarOp == ScalarOp::CmpF || op.scalarOp == ScalarOp::ClampF) return std::nullopt;
  const SmallVector<StringRef, 3> operands(info.operandCount, value);
  return formatted("{0} {1} : {2}", op.name, llvm::make_range(operands.begin(), operands.end()),
                   type);
}

}  // namespace

Parsed::Parsed(std::string text, std::optional<Release> target,
               std::shared_ptr<const DialectSet> dialects)
    : text_(std::move(text)), file_(File::parse(text_, {target, std::move(dialects)})) {}

std::vector<const Op*> Parsed::ops() const {
  std::vector<const Op*> all;
  for (const Unit& each : file_->units())
    walk(*each.body, [&](const Op& op) { all.push_back(&op); });
  return all;
}

const Op& Parsed::op(StringRef name) const {
  for (const Op* each : ops()) {
    if (each->name == name) return *each;
  }
  throw std::out_of_range("no op is named " + name.str());
}

std::string Parsed::messages() const {
  std::string all;
  for (const Fault& fault : file_->faults()) all += fault.message + "\n";
  return all;
}

void expectSound(StringRef text, std::optional<Release> target) {
  const Parsed parsed(text.str(), target);
  EXPECT_EQ(parsed.messages(), "") << text.str();
  EXPECT_EQ(print(*parsed), text.str());
}

void expectFault(FaultKind kind, StringRef marked, StringRef words, std::optional<Release> target) {
  SCOPED_TRACE(marked.str());
  const oplens::test::MarkedText input(marked);
  const Parsed parsed(input.text, target);
  EXPECT_EQ(print(*parsed), input.text);
  ASSERT_EQ(parsed->faults().size(), 1U) << parsed.messages();
  const Fault& fault = parsed->faults().front();
  EXPECT_EQ(fault.kind, kind);
  EXPECT_EQ(oplens::test::withMarks(input.text, {fault.range}), marked.str());
  EXPECT_THAT(fault.message, testing::HasSubstr(words.str()));
}

void expectFix(StringRef before, StringRef after) {
  SCOPED_TRACE(before.str());
  const Parsed parsed(before.str());
  ASSERT_EQ(parsed->faults().size(), 1U) << parsed.messages();
  ASSERT_EQ(parsed->faults().front().fixes.size(), 1U);
  EXPECT_EQ(applyEdits(before, parsed->faults().front().fixes.front().edits), after.str());
  expectSound(after);
}

const std::vector<std::string>& samples() {
  static const std::vector<std::string> kSamples = [] {
    const std::string text =
        oplens::test::readWholeFile(oplens::test::sourcePath("tests/core/ir/parse/samples.txt"));
    SmallVector<StringRef> lines;
    StringRef(text).split(lines, '\n', -1, false);
    std::vector<std::string> all;
    for (const StringRef line : lines) {
      if (!line.starts_with("//")) all.push_back(line.str());
    }
    for (const OpDefinition* op : DialectSet::builtin()->ops()) {
      if (op->kind != OpKind::Scalar) continue;
      if (std::optional<std::string> sample = scalarSample(*op)) all.push_back(std::move(*sample));
    }
    return all;
  }();
  return kSamples;
}

std::string inFunction(StringRef body, Release release) {
  const StringRef keyword = release < Release::V15 ? "func" : "func.func";
  return formatted(
      "memref.global \"private\" constant @table : memref<2xi32> = dense<[1, 2]>\n"
      "{0} private @g(f32 {{a.b}) -> f32\n"
      "{0} @f(%c: i1, %n: i32, %i: index, %f: f32, %z: complex<f32>, %t: tensor<4xf32>,\n"
      "    %tt: tensor<4x4xf32>, %m: memref<4xf32>, %mm: memref<4x4xf32>, %d: memref<?xf32>) {{\n"
      "  {1}\n  return\n}\n",
      keyword, body);
}

}  // namespace oplens::ir::test
