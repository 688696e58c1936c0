#include <random>

#include <gtest/gtest.h>

#include "core/source/text.h"
#include "tests/core/ir/parse/parsing.h"

namespace oplens::ir::test {
namespace {

constexpr StringRef kPieces[] = {"{",
                                 "}",
                                 "(",
                                 ")",
                                 "[",
                                 "]",
                                 "<",
                                 ">",
                                 ",",
                                 ":",
                                 "=",
                                 "->",
                                 "\"",
                                 "\n",
                                 "%x",
                                 "%f#1",
                                 "^a",
                                 "^a:",
                                 "#a",
                                 "!t",
                                 "#d.a<",
                                 "@g",
                                 "//",
                                 "\r",
                                 "\xFF",
                                 "a.b",
                                 "{-#",
                                 "#-}",
                                 "return",
                                 "loc",
                                 "0x",
                                 "-1",
                                 "\n// -----\n",
                                 "\n#a = ",
                                 "\n%x = a.b {\n",
                                 StringRef("\0", 1)};

std::string mutated(std::string text, std::mt19937& random) {
  const auto below = [&](size_t bound) { return random() % bound; };
  // Most edits should hit the sample, which ends the text, and not the function around it.
  const auto place = [&] {
    return text.size() - below(std::min<size_t>(text.size(), below(4) ? 150 : 900) + 1);
  };
  for (size_t edits = 1 + below(3); edits > 0; --edits) {
    const size_t at = place();
    switch (below(8)) {
      case 0:
        text.resize(at);
        break;
      case 1:
      case 2:
      case 3:
        text.erase(at, 1 + below(12));
        break;
      case 4:
        text.insert(at, text.substr(place(), below(40)));
        break;
      default:
        text.insert(at, kPieces[below(std::size(kPieces))].str());
    }
  }
  return text;
}

void expectWellLinked(const Op& op) {
  EXPECT_TRUE(op.range.contains(op.nameRange));
  if (const Op* parent = op.parentOp()) {
    EXPECT_TRUE(parent->range.contains(op.range));
  }
  for (const Use& use : op.operands) {
    EXPECT_EQ(use.user, &op);
    EXPECT_TRUE(op.range.contains(use.range));
    // Nothing checks a broken op, and all that checks a sound one counts on this.
    EXPECT_TRUE(use.value != nullptr || op.isBroken || op.kind == OpKind::None);
  }
  for (const Region& region : op.regions) {
    for (const Block* block : region.blocks) EXPECT_EQ(block->parent->parent, &op);
  }
}

TEST(RoundTrip, HoldsForCutAndMutatedText) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    const std::string& sample = samples()[random() % samples().size()];
    if (sample.size() < 35 && round % 4 != 0) continue;
    const std::string text = mutated("#a = [1]\n!t = f32 // c\n" + inFunction(sample), random);
    SCOPED_TRACE(text);
    const Parsed parsed(text, round % 2 == 0 ? std::optional(kNewestRelease) : std::nullopt);
    EXPECT_EQ(print(*parsed), text);
    for (const Op* op : parsed.ops()) expectWellLinked(*op);
    for (const Fault& fault : parsed->faults()) EXPECT_LE(fault.range.end, text.size());
  }
}

TEST(RoundTrip, LineEndsChangeNothing) {
  expectSound(withLineBreaks(inFunction("acme.op %f // c\n  %r = arith.negf %f : f32"), "\r\n"));
}

TEST(RoundTrip, CommentsAreListedOnce) {
  const Parsed parsed("// a\n#m = affine_map<(i) // b\n -> (i)> // c\n!t = tensor<4x // d\n f32>");
  std::string all;
  for (const Range comment : parsed->comments()) all += parsed.at(comment);
  EXPECT_EQ(all, "// a// b// c// d");
}

}  // namespace
}  // namespace oplens::ir::test
