#include "tests/core/exec/compare/comparing.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include "core/exec/program.h"
#include "tests/core/exec/running.h"

namespace oplens::exec::test {

Comparison compareTexts(StringRef before, StringRef after, CompareOptions options) {
  const auto settingsOf = [](StringRef text) {
    return FileSettings{.language = text.contains("func.func") ? Language::Ir : Language::Formula};
  };
  const FileSettings firstSettings = settingsOf(before);
  const FileSettings secondSettings = settingsOf(after);
  const Program first(before, firstSettings);
  const Program second(after, secondSettings);
  if (first.entries().empty() || second.entries().empty()) return {.reason = "nothing to run"};
  const Subject& old = first.entries().back().subject;
  const Subject& fresh = second.entries().back().subject;
  // A sanitizer on a busy machine must not change a verdict.
  options.secondsForTrials = options.seconds = 3600;
  Comparison result = compare(old, fresh, options);
  if (result.verdict == Verdict::Differs && !result.counterexample->isPartlyUndefined) {
    const Outcome wanted = evaluate(old, result.counterexample->before);
    const Outcome got = evaluate(fresh, result.counterexample->after);
    EXPECT_FALSE(wanted.stop) << summaryOf(wanted);
    EXPECT_TRUE(summaryOf(wanted) + wanted.printed != summaryOf(got) + got.printed ||
                wanted.freedArguments != got.freedArguments)
        << summaryOf(got);
  }
  return result;
}

std::string verdictOn(StringRef before, StringRef after, CompareOptions options) {
  const Comparison result = compareTexts(before, after, std::move(options));
  std::string text = nameOf(result.verdict).str();
  if (result.verdict == Verdict::Unknown) return text + ": " + result.reason;
  if (result.verdict != Verdict::Differs) return text;
  return text + ": " + llvm::join(result.counterexample->before.inputs, " ");
}

std::string scalarFunction(StringRef type, unsigned arguments, StringRef body,
                           StringRef resultType) {
  const StringRef parameters =
      StringRef("%x: T, %y: T, %z: T").take_front(7 * arguments).rtrim(", ");
  return replacing(formatted("func.func @f({0}) -> {1} {{\n{2}\nreturn %r : {1}\n}\n// T\n",
                             parameters, resultType, body),
                   "T", type);
}

std::string replacing(StringRef text, StringRef from, StringRef to) {
  EXPECT_TRUE(text.contains(from)) << from.str();
  return llvm::join(llvm::split(text, from), to);
}

}  // namespace oplens::exec::test
