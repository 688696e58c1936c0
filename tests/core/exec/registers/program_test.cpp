// The register program against the interpreter, which is its definition.
#include <atomic>

#include <gmock/gmock.h>

#include "core/exec/entries.h"
#include "core/exec/prepared_call.h"
#include "core/ir/file.h"
#include "tests/core/exec/registers/random_program.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {
namespace {

std::string placeText(Range range) { return formatted(" at {0}..{1}", range.begin, range.end); }

/// All that a caller can see of it. One NaN stands for any.
std::vector<std::string> linesOf(const Outcome& outcome) {
  std::vector<std::string> lines;
  if (outcome.stop) {
    lines.push_back(outcome.stop->message + placeText(outcome.stop->range));
    for (const Note& note : outcome.stop->notes)
      lines.push_back(note.message + placeText(note.range));
  }
  for (const NamedValue& result : outcome.results) {
    for (int64_t position = 0; position < result.data.count(); ++position) {
      const Scalar value = result.data.load(position);
      const bool isNan = value.type.isFloat() && value.asFloat().isNaN();
      lines.push_back(result.name + "[" + std::to_string(position) + "] = " +
                      (value.undefined ? "undefined" + placeText(value.undefined.range)
                       : isNan         ? "nan"
                                       : std::to_string(value.bits.getZExtValue())));
    }
  }
  return lines;
}

void expectEnginesAgree(std::string (ProgramMaker::*make)(), uint64_t count) {
  uint64_t finished = 0;
  uint64_t stopped = 0;
  const auto compare = [&](uint64_t seed) {
    ProgramMaker maker(seed);
    const std::string text = (maker.*make)();
    SCOPED_TRACE(formatted("seed {0}\n{1}", seed, text));
    const auto file = ir::File::parse(text);
    const Subject subject = entriesOf(*file).front().subject;
    PreparedCall exact(subject, {.engine = Engine::Exact});
    PreparedCall fast(subject, {.engine = Engine::Fast});
    // The second call finds the plans of the first.
    for (int call = 0; call < 2; ++call) {
      const std::vector<View> arguments = maker.arguments();
      const Outcome wanted = exact.call(arguments);
      if (wanted.stop) {
        ASSERT_EQ(wanted.stop->kind, Stop::Kind::UndefinedBehaviour) << wanted.stop->message;
      }
      ++(wanted.stop ? stopped : finished);
      const std::vector<std::string> got = linesOf(fast.call(arguments));
      const std::vector<std::string> expected = linesOf(wanted);
      for (const auto& [line, expectedLine] : llvm::zip(got, expected))
        ASSERT_EQ(line, expectedLine);
      ASSERT_EQ(got.size(), expected.size());
    }
  };
  onLargeStack([&] {
    for (uint64_t seed = 0; seed < seeds(count) && !testing::Test::HasFailure(); ++seed)
      compare(seed);
  });
  EXPECT_GT(finished, stopped);
  EXPECT_GT(stopped, 0U);
}

TEST(RegisterProgram, AgreesOnLoops) { expectEnginesAgree(&ProgramMaker::loops, 60); }
TEST(RegisterProgram, AgreesOnTiles) { expectEnginesAgree(&ProgramMaker::tiles, 40); }

}  // namespace
}  // namespace oplens::exec::test
