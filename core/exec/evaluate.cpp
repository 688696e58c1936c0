#include "core/exec/evaluate.h"

#include "core/exec/prepared_call.h"
#include "core/exec/run_context.h"
#include "core/exec/subjects/given_value.h"
#include "core/exec/subjects/subjects.h"
#include "core/exec/values/compare.h"
#include "core/source/text.h"

namespace oplens::exec {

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

void addResult(RunContext& context, NamedValue result, Range where) {
  const std::optional<Indices> index =
      context.request().keepsUndefined ? std::nullopt : result.data.firstUndefined();
  if (index) {
    const std::string name = result.name == "result" && index->empty() ? "the result" : result.name;
    usedUndefined(where, printable(name) + (index->empty() ? "" : indexText(*index)),
                  result.data.at(*index).undefined);
  }
  context.outcome().results.push_back(std::move(result));
}

Outcome evaluate(const Subject& subject, const Request& request, const Host& host) {
  return PreparedCall(subject, request, host).callAsRequested();
}

}  // namespace oplens::exec
