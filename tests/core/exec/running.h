// Runs small programs on both engines, which must agree.
#pragma once

#include <string>
#include <vector>

#include "core/exec/evaluate.h"

namespace oplens::exec::test {

/// Evaluates the request's entry, by default `main` or the only function.
Outcome runIr(StringRef text, const Request& request = {}, const Host& host = {});

/// The results as `--expect` takes them, separated by blanks; or the message of the stop.
std::string summaryOf(const Outcome& outcome);

void expectResults(StringRef text, StringRef results, Request request = {});
/// The marks are the stop's range and those of its notes.
void expectStop(StringRef marked, Stop::Kind kind, StringRef message, Request request = {});
void expectUndefined(StringRef marked, StringRef message, std::vector<std::string> inputs = {});

/// OPLENS_TEST_ROUNDS multiplies the number of seeds, for a longer hunt.
uint64_t seeds(uint64_t usual);

/// `func.func @main`, which returns `%r` of that type after the body.
std::string mainReturning(StringRef type, StringRef body);

}  // namespace oplens::exec::test
