#include "core/exec/compare/explain.h"

#include <utility>

#include "core/exec/values/value_text.h"
#include "core/ir/file.h"
#include "core/source/text.h"

namespace oplens::exec::comparing {
namespace {

constexpr size_t kMostPrintedShown = 60;

std::vector<std::string> textsOf(ArrayRef<View> values) {
  std::vector<std::string> texts;
  for (const View& value : values) texts.push_back(shortValueText(value));
  return texts;
}

std::string elementName(const NamedValue& value, int64_t position) {
  const View& data = value.data;
  return value.name + (data.rank() == 0 ? "" : indexText(indexAt(position, data.shape)));
}

/// What each side printed on the first line that is not the same.
std::string describePrinting(StringRef before, StringRef after) {
  size_t line = 1;
  const auto isAlike = [](StringRef a, StringRef b) {
    return a == b || (a.contains("Memref base@") && b.contains("Memref base@"));
  };
  for (; !before.empty() && !after.empty() &&
         isAlike(before.split('\n').first, after.split('\n').first);
       ++line) {
    before = before.split('\n').second;
    after = after.split('\n').second;
  }
  const auto shown = [](StringRef rest) {
    const StringRef text = rest.split('\n').first;
    if (rest.empty()) return std::string("missing");
    return formatted("'{0}{1}'", printable(text.take_front(kMostPrintedShown)),
                     text.size() > kMostPrintedShown ? "..." : "");
  };
  return formatted("line {0} of what is printed is {1} before and {2} after", line, shown(before),
                   shown(after));
}

class Explainer {
 public:
  Explainer(const Finding& finding, const Pairing& pairing, bool findsWriter)
      : finding_(finding),
        trial_(finding.trial),
        pairing_(pairing),
        after_(pairing.after.subject),
        findsWriter_(findsWriter) {}

  Comparison run(const Host& host, Clock::time_point deadline) && {
    Counterexample& example = result_.counterexample.emplace(exampleOf(finding_, pairing_));
    example.values.reset();
    using enum Finding::Kind;
    if (finding_.kind == AfterStops) {
      const Stop& stop = *trial_.after.outcome.stop;
      result_.reason = "AFTER stops: " + stop.message;
      result_.notes = notesOf(stop, "it stops here");
    } else if (finding_.kind == Printed ||
               finding_.cells.front().value + 1 == trial_.before.values.size()) {
      result_.reason =
          describePrinting(trial_.before.outcome.printed, trial_.after.outcome.printed);
    } else if (finding_.kind == AfterFrees) {
      result_.reason = formatted("AFTER frees {0}, which belongs to its caller",
                                 printable(trial_.after.values[finding_.cells.front().value].name));
    } else {
      describeValues(example);
      if (findsWriter_ && !example.values->cells.empty()) findWriter(example, host, deadline);
    }
    return std::move(result_);
  }

 private:
  void describeValues(Counterexample& example) {
    const Cell first = finding_.cells.front();
    auto& [before, after, cells] = example.values.emplace(Counterexample::Values{
        trial_.before.values[first.value], trial_.after.values[first.value]});
    const bool hasMoved = before.argument != after.argument;
    const std::string place = hasMoved ? ", in " + printable(after.name) : "";
    if (finding_.kind == Finding::Kind::Shape) {
      result_.reason = formatted("{0} is {1} before and {2} after{3}", printable(before.name),
                                 valueTypeText(before.data), valueTypeText(after.data), place);
      return;
    }
    for (const Cell cell : finding_.cells) {
      if (cell.value == first.value) cells.push_back(cell.position);
    }
    const Scalar got = after.data.load(first.position);
    result_.reason = formatted(
        "{0} is {1} before and {2} after{3}", printable(elementName(before, first.position)),
        scalarText(before.data.load(first.position)),
        got.undefined ? stateOf(got.undefined).str() : scalarText(got), place);
    if (cells.size() > 1) {
      result_.reason +=
          formatted(" ({0} of {1} elements differ)", cells.size(), before.data.count());
    }
    if (got.undefined) result_.notes = {noteOn(got.undefined)};
  }

  void findWriter(Counterexample& example, const Host& host, Clock::time_point deadline) {
    if (!result_.notes.empty()) return;
    const NamedValue& value = example.values->after;
    Request request = comparingRequest(pairing_.after.request);
    request.trace = elementName(value, example.values->cells.front());
    std::erase(request.trace, ' ');
    // A trace leaves stamps on its inputs.
    std::vector<View> arguments;
    for (const View& argument : trial_.argumentsOfAfter) arguments.push_back(copyOfValue(argument));
    const Outcome traced = PreparedCall(after_, request, {.cancelled = host.cancelled})
                               .call(arguments, {.deadline = deadline});
    if (traced.trace) {
      example.after.trace = request.trace;
      if (after_.op == nullptr) return;
      const Trace& trace = *traced.trace;
      result_.notes = {trace.range.empty()
                           ? Note{after_.op->nameRange, "no op wrote it: it " + trace.origin}
                           : Note{trace.range, "this op wrote it"}};
    }
  }

  const Finding& finding_;
  const Trial& trial_;
  const Pairing& pairing_;
  const Subject& after_;
  const bool findsWriter_;
  Comparison result_{.verdict = Verdict::Differs};
};

}  // namespace

Comparison explain(const Finding& finding, const Pairing& pairing, bool findsWriter,
                   const Host& host, Clock::time_point deadline) {
  return Explainer(finding, pairing, findsWriter).run(host, deadline);
}

Counterexample exampleOf(const Finding& finding, const Pairing& pairing) {
  const Trial& trial = finding.trial;
  Counterexample example{trial.before.outcome.inputs, pairing.before.request,
                         pairing.after.request};
  example.before.inputs = textsOf(trial.input.values);
  example.after.inputs = textsOf(trial.argumentsOfAfter);
  example.isPartlyUndefined = finding.isPartlyUndefined;
  if (trial.after.values.size() > 1 && trial.before.values[0].data.buffer) {
    example.values = {trial.before.values[0], trial.after.values[0]};
  }
  return example;
}

std::vector<Note> notesOf(const Stop& stop, StringRef message) {
  if (stop.range.empty()) return {};
  std::vector<Note> notes{{stop.range, message.str()}};
  llvm::append_range(notes, stop.notes);
  return notes;
}

}  // namespace oplens::exec::comparing
