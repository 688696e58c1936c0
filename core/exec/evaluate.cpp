#include "core/exec/evaluate.h"

#include <new>

#include <llvm/Support/thread.h>

#include "core/exec/run_context.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/values/compare.h"
#include "core/ir/tree.h"
#include "core/source/text.h"

namespace oplens::exec {
namespace {

/// Room for the deepest nesting that the interpreter allows, even under a sanitizer. Only the
/// pages that a run touches are ever made.
constexpr unsigned kStackBytes = 256U << 20;

void compareWithExpected(RunContext& context) {
  const std::vector<std::string>& texts = context.request().expected;
  Outcome& outcome = context.outcome();
  if (texts.size() > outcome.results.size()) {
    refuseRequest(formatted("{0} for {1}", counted(texts.size(), "expected value"),
                            counted(outcome.results.size(), "result")));
  }
  for (size_t position = 0; position < texts.size(); ++position) {
    const NamedValue& result = outcome.results[position];
    const GivenValue given(context, "expected value", position, texts[position]);
    if (!given.hasContent()) given.refuse("it has no elements; write them after '='");
    const ScalarType element =
        given.hasFileType() ? result.data.element : given.element().value_or(result.data.element);
    const View expected = given.make(element, given.shape().value_or(result.data.shape),
                                     /*isOutput=*/false, Loss::Round);
    if (const auto difference =
            differenceBetween(result.data, expected, context.request().tolerance)) {
      outcome.mismatches.push_back(printable(result.name) + " " + *difference);
    }
  }
}

void run(RunContext& context, const Subject& subject) {
  if (subject.op == nullptr) {
    evaluateDefinition(context, subject.definition, subject.release);
  } else if (subject.op->kind == ir::OpKind::Func) {
    evaluateFunction(context, subject);
  } else {
    evaluateOpInFile(context, subject);
  }
  if (!context.request().isDryRun) compareWithExpected(context);
}

}  // namespace

void addResult(RunContext& context, NamedValue result, Range where) {
  if (const std::optional<Indices> index = result.data.firstUndefined()) {
    const std::string name = result.name == "result" && index->empty() ? "the result" : result.name;
    usedUndefined(where, printable(name) + (index->empty() ? "" : indexText(*index)),
                  result.data.at(*index).undefined);
  }
  context.outcome().results.push_back(std::move(result));
}

Outcome evaluate(const Subject& subject, const Request& request, const Host& host) {
  Outcome outcome;
  llvm::thread(std::optional(kStackBytes), [&] {
    RunContext context(request, host, outcome);
    try {
      run(context, subject);
    } catch (Stop& stop) {
      outcome.stop = std::move(stop);
    } catch (const std::bad_alloc&) {
      outcome.stop = Stop{.kind = Stop::Kind::Limit, .message = "this machine is out of memory"};
    }
    outcome.peakBytes = context.budget()->peak;
  }).join();
  return outcome;
}

}  // namespace oplens::exec
