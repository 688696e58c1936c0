// Compares the op table and the parser with each mlir-opt that is installed.
#include <map>
#include <set>

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/ir/atomic_kinds.h"
#include "core/ir/dialect/dialect_set.h"
#include "tests/core/ir/parse/parsing.h"
#include "tests/support/project.h"

namespace oplens::ir::test {
namespace {

/// What both forms of an op must agree on, but for its attributes.
std::string outline(const Op& op) {
  std::string text = formatted("kind {0}:", static_cast<int>(op.kind));
  for (const Use& use : op.operands) {
    const Value* value = use.value;
    text += formatted(" {0} {1} {2},", value->definingOp != nullptr ? "result" : "argument",
                      value->position, use.type);
  }
  for (const Value& result : op.results) text += formatted(" -> {0}", result.type);
  for (const Successor& successor : op.successors)
    text += formatted(" ^{0}", successor.operands.size());
  if (op.kind == OpKind::MemRefDmaStart || op.kind == OpKind::AffineDmaStart) return text;
  return text +
         formatted(" [{0}]", llvm::make_range(op.segmentSizes.begin(), op.segmentSizes.end()));
}

void expectSameAttributes(const Op& custom, const Op& generic) {
  for (const NamedAttr& attribute : custom.attributes) {
    const Attr printed = generic.attr(attribute.name);
    SCOPED_TRACE(attribute.name.str());
    // Old releases lack some attributes, and MLIR respells these others.
    if (custom.release == kNewestComparedRelease) {
      EXPECT_TRUE(printed);
    }
    if (!printed || attribute.name == "iterator_types" || attribute.name == "reductions") continue;
    if (custom.kind == OpKind::MemRefAtomicRmw && attribute.name == "kind") {
      EXPECT_EQ(attribute.value.asInteger(),
                currentAtomicKind(printed.asInteger().value_or(-1), generic.release));
    } else if (const auto numbers = attribute.value.asIntegers()) {
      EXPECT_EQ(numbers, printed.asIntegers());
    } else if (!attribute.value.is(AttrKind::Dense) && !attribute.value.is(AttrKind::Sparse)) {
      EXPECT_EQ(attribute.value.str(), printed.str());
    }
  }
}

void expectSameBlock(const Block& custom, const Block& generic) {
  ASSERT_EQ(custom.arguments.size(), generic.arguments.size());
  for (auto [ours, theirs] : llvm::zip(custom.arguments, generic.arguments)) {
    EXPECT_EQ(ours.type.str(), theirs.type.str());
  }
  // The generic form also has the terminator that the custom one may leave out.
  ASSERT_LE(generic.ops.size() - custom.ops.size(), 1U);
  for (auto [ours, theirs] : llvm::zip(custom.ops, generic.ops)) {
    SCOPED_TRACE(ours->name.str());
    EXPECT_EQ(outline(*ours), outline(*theirs));
    expectSameAttributes(*ours, *theirs);
    for (auto [ourRegion, theirRegion] : llvm::zip(ours->regions, theirs->regions)) {
      ASSERT_EQ(ourRegion.blocks.size(), theirRegion.blocks.size());
      for (auto [a, b] : llvm::zip(ourRegion.blocks, theirRegion.blocks)) expectSameBlock(*a, *b);
    }
  }
}

/// The generic form of each sample that the tool accepts, by its position.
std::map<size_t, std::string> printedBy(const std::string& tool, Release release) {
  std::string input;
  for (auto [position, sample] : llvm::enumerate(samples())) {
    input +=
        formatted("module @sample{0} {{\n{1}}\n// -----\n", position, inFunction(sample, release));
  }
  const std::string output =
      oplens::test::runProgram({tool, "--split-input-file", "--allow-unregistered-dialect",
                                "--mlir-print-op-generic", "--mlir-print-local-scope"},
                               input)
          .out;
  std::map<size_t, std::string> printed;
  const Parsed all(output, release);
  for (const Unit& unit : all->units()) {
    for (const Op* module : unit.body->ops) {
      StringRef name = module->attr("sym_name").asString().value_or("");
      size_t position = 0;
      if (name.consume_front("sample") && !name.getAsInteger(10, position)) {
        printed[position] = all.at(module->range);
      }
    }
  }
  return printed;
}

class AgainstMlirOpt : public testing::TestWithParam<Release> {};

TEST_P(AgainstMlirOpt, ReadsTheSameSamplesAsTheSameOps) {
  const Release release = GetParam();
  const std::string name = "mlir-opt-" + nameOf(release).str();
  const std::optional<std::string> tool = oplens::test::findProgram(name);
  if (!tool) GTEST_SKIP() << name << " is not installed";
  const std::map<size_t, std::string> printed = printedBy(*tool, release);
  for (auto [position, sample] : llvm::enumerate(samples())) {
    SCOPED_TRACE(sample);
    const Parsed custom(inFunction(sample, release), release);
    const auto isUnconfirmed = [](const Op* op) { return op->has(Trait::Unconfirmed); };
    if (!printed.contains(position) && llvm::any_of(custom.ops(), isUnconfirmed)) continue;
    EXPECT_EQ(custom->faults().empty(), printed.contains(position)) << custom.messages();
    if (!custom->faults().empty() || !printed.contains(position)) continue;
    const Parsed generic(printed.at(position), release);
    EXPECT_EQ(generic.messages(), "");
    if (!generic->faults().empty()) continue;
    expectSameBlock(*custom.unit().body, *generic.ops().front()->regions.front().blocks.front());
  }
}

INSTANTIATE_TEST_SUITE_P(Releases, AgainstMlirOpt,
                         testing::Values(Release::V13, Release::V14, Release::V15, Release::V16,
                                         Release::V17, Release::V19, Release::V20, Release::V21,
                                         Release::V22),
                         [](const auto& each) { return nameOf(each.param).str(); });

TEST(OpTable, EveryOpHasASoundSample) {
  std::set<StringRef> unseen;
  for (const OpDefinition* op : DialectSet::builtin()->ops()) {
    // The library has a test of its own, and an uncertain op is known only by name.
    if (op->kind != OpKind::LinalgNamed && !op->has(Trait::Uncertain)) unseen.insert(op->name);
  }
  for (const std::string& sample : samples()) {
    for (const Release wrapper : {Release::V13, Release::V22}) {
      const Parsed parsed(inFunction(sample, wrapper), std::nullopt);
      for (const Op* op : parsed.ops()) {
        if (!op->isBroken) unseen.erase(op->name);
      }
    }
  }
  EXPECT_EQ(llvm::join(unseen, " "), "");
}

TEST(OpTable, FollowsAnOpThroughItsNames) {
  const DialectSet& dialects = *DialectSet::builtin();
  const OpDefinition& abs = *dialects.findOp("math.abs");
  EXPECT_EQ(dialects.findInRelease(abs, Release::V13)->name, "std.absf");
  EXPECT_EQ(dialects.findInRelease(abs, Release::V22)->name, "math.absf");
  EXPECT_EQ(dialects.findInRelease(*dialects.findOp("math.erfc"), Release::V19), nullptr);
}

}  // namespace
}  // namespace oplens::ir::test
