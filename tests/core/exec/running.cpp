#include "tests/core/exec/running.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>

#include "core/exec/entries.h"
#include "core/exec/values/value_text.h"
#include "core/ir/file.h"
#include "tests/support/marked_text.h"

namespace oplens::exec::test {

Outcome runIr(StringRef text, const Request& request, const Host& host) {
  const auto file = ir::File::parse(text);
  const std::vector<Entry> entries = entriesOf(*file);
  const Result<const Entry*, std::string> entry = findEntry(entries, request.entry);
  if (!entry) return {.stop = Stop{.message = entry.error()}};
  return evaluate((*entry)->subject, request, host);
}

std::string summaryOf(const Outcome& outcome) {
  if (outcome.stop) return outcome.stop->message;
  std::vector<std::string> texts;
  texts.reserve(outcome.results.size());
  for (const NamedValue& result : outcome.results) texts.push_back(valueText(result.data));
  return llvm::join(texts, " ");
}

void expectResults(StringRef text, StringRef results, Request request) {
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    request.engine = engine;
    EXPECT_EQ(summaryOf(runIr(text, request)), results.str()) << text.str();
  }
}

void expectStop(StringRef marked, Stop::Kind kind, StringRef message, Request request) {
  const oplens::test::MarkedText source(marked);
  for (const Engine engine : {Engine::Exact, Engine::Fast}) {
    request.engine = engine;
    const Outcome outcome = runIr(source.text, request);
    ASSERT_TRUE(outcome.stop) << source.text;
    EXPECT_EQ(outcome.stop->kind, kind) << outcome.stop->message;
    EXPECT_THAT(outcome.stop->message, testing::HasSubstr(message.str()));
    std::vector<Range> ranges{outcome.stop->range};
    for (const Note& note : outcome.stop->notes) ranges.push_back(note.range);
    EXPECT_EQ(oplens::test::withMarks(source.text, ranges), marked.str());
  }
}

void expectUndefined(StringRef marked, StringRef message, std::vector<std::string> inputs) {
  expectStop(marked, Stop::Kind::UndefinedBehaviour, message, {.inputs = std::move(inputs)});
}

uint64_t seeds(uint64_t usual) {
  const char* rounds = std::getenv("OPLENS_TEST_ROUNDS");
  return usual * (rounds != nullptr ? std::strtoull(rounds, nullptr, 10) : 1);
}

std::string mainReturning(StringRef type, StringRef body) {
  return formatted("func.func @main() -> {0} {{\n{1}\nreturn %r : {0}\n}\n", type, body);
}

}  // namespace oplens::exec::test
