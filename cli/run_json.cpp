#include "cli/run_json.h"

#include <nlohmann/json.hpp>

#include "core/exec/values/value_text.h"

namespace oplens::cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dumped(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void writeValues(llvm::raw_ostream& out, ArrayRef<exec::NamedValue> values) {
  out << '[';
  llvm::interleaveComma(values, out, [&](const exec::NamedValue& value) {
    out << "{\"type\": " << dumped(value.type)
        << ", \"shape\": " << exec::indexText(value.data.shape) << ", \"data\": [";
    for (int64_t position = 0, count = value.data.count(); position < count; ++position) {
      out << (position > 0 ? ", " : "") << exec::scalarJson(value.data.load(position));
    }
    out << "]}";
  });
  out << ']';
}

Json jsonOf(const exec::Trace& trace) {
  Json steps = Json::array();
  for (const exec::Trace::Step& step : trace.steps) {
    Json reads = Json::array();
    for (const exec::Trace::Read& read : step.reads) {
      reads.push_back({{"operand", read.operand}, {"index", read.index}, {"value", read.value}});
      if (!read.cast.empty())
        reads.back().update({{"cast", read.cast}, {"castValue", read.castValue}});
    }
    steps.push_back({{"point", step.point}, {"reads", reads}, {"value", step.value}});
  }
  return {{"element", trace.element},
          {"loops", trace.loops},
          {"initial", trace.initial.empty() ? Json() : Json(trace.initial)},
          {"steps", steps},
          {"stepCount", trace.stepCount},
          {"value", trace.final}};
}

}  // namespace

void writeOutcomeJson(llvm::raw_ostream& out, const exec::Outcome& outcome) {
  out << "{\"results\": ";
  writeValues(out, outcome.results);
  if (llvm::any_of(outcome.inputs, [](const exec::NamedValue& input) { return input.isMadeUp; })) {
    out << ", \"inputs\": ";
    writeValues(out, outcome.inputs);
  }
  if (!outcome.printed.empty()) out << ", \"printed\": " << dumped(outcome.printed);
  if (outcome.trace) out << ", \"trace\": " << dumped(jsonOf(*outcome.trace));
  out << "}\n";
}

}  // namespace oplens::cli
