#include "cli/run_json.h"

#include "core/exec/values/value_text.h"
#include "linter/reports/json_writer.h"

namespace oplens::cli {
namespace {

using linter::jsonString;

void writeValues(llvm::raw_ostream& out, ArrayRef<exec::NamedValue> values) {
  out << '[';
  llvm::interleaveComma(values, out, [&](const exec::NamedValue& value) {
    out << "{\"type\": " << jsonString(value.type)
        << ", \"shape\": " << exec::indexText(value.data.shape) << ", \"data\": [";
    for (int64_t position = 0, count = value.data.count(); position < count; ++position) {
      out << (position > 0 ? ", " : "") << exec::scalarJson(value.data.load(position));
    }
    out << "]}";
  });
  out << ']';
}

void writeStep(llvm::json::OStream& json, const exec::Trace::Step& step) {
  json.attribute("point", llvm::json::Array(step.point));
  linter::writeObjects(json, "reads", step.reads, [&](const exec::Trace::Read& read) {
    json.attribute("operand", jsonString(read.operand));
    json.attribute("index", llvm::json::Array(read.index));
    json.attribute("value", jsonString(read.value));
    if (read.cast.empty()) return;
    json.attribute("cast", jsonString(read.cast));
    json.attribute("castValue", jsonString(read.castValue));
  });
  json.attribute("value", jsonString(step.value));
}

void writeLink(llvm::json::OStream& json, const exec::Trace::Link& link) {
  json.attribute("element", jsonString(link.element));
  json.attribute("value", jsonString(link.value));
  json.attribute("op", jsonString(link.op));
  linter::writeObjects(json, "iteration", link.iteration, [&](const auto& counter) {
    json.attribute("variable", jsonString(counter.first));
    json.attribute("value", counter.second);
  });
  linter::writeObjects(json, "sources", link.sources, [&](const exec::Trace::Source& source) {
    json.attribute("element", jsonString(source.element));
    json.attribute("value", jsonString(source.value));
    if (source.link) json.attribute("link", *source.link);
    if (!source.origin.empty()) json.attribute("origin", jsonString(source.origin));
    if (!source.input) return;
    json.attribute("input", *source.input);
    json.attribute("index", llvm::json::Array(source.index));
  });
  if (link.omittedSources > 0) json.attribute("omittedSources", link.omittedSources);
}

void writeTrace(llvm::json::OStream& json, const exec::Trace& trace) {
  json.object([&] {
    json.attribute("element", jsonString(trace.element));
    json.attributeArray("loops", [&] {
      for (const std::string& loop : trace.loops) json.value(jsonString(loop));
    });
    json.attribute("initial", trace.initial.empty() ? nullptr : jsonString(trace.initial));
    linter::writeObjects(json, "steps", trace.steps,
                         [&](const exec::Trace::Step& step) { writeStep(json, step); });
    json.attribute("stepCount", trace.stepCount);
    json.attribute("value", jsonString(trace.final));
    if (!trace.origin.empty()) json.attribute("origin", jsonString(trace.origin));
    if (trace.chain.empty()) return;
    linter::writeObjects(json, "chain", trace.chain,
                         [&](const exec::Trace::Link& link) { writeLink(json, link); });
    json.attribute("isChainCut", trace.isChainCut);
  });
}

void writeMembers(llvm::raw_ostream& out, const exec::Outcome& outcome) {
  out << "\"results\": ";
  writeValues(out, outcome.results);
  if (llvm::any_of(outcome.inputs, [](const exec::NamedValue& input) { return input.isMadeUp; })) {
    out << ", \"inputs\": ";
    writeValues(out, outcome.inputs);
  }
  if (!outcome.printed.empty()) out << ", \"printed\": " << jsonString(outcome.printed);
  if (outcome.trace) {
    out << ", \"trace\": ";
    llvm::json::OStream json(out);
    writeTrace(json, *outcome.trace);
  }
}

}  // namespace

void writeOutcomeJson(llvm::raw_ostream& out, const exec::Outcome& outcome) {
  out << '{';
  writeMembers(out, outcome);
  out << "}\n";
}

void writeNamedOutcomeJson(llvm::raw_ostream& out, StringRef name, const exec::Outcome& outcome) {
  out << "{\"name\": " << jsonString(name) << ", ";
  if (outcome.stop) {
    out << "\"error\": " << jsonString(outcome.stop->message);
  } else {
    writeMembers(out, outcome);
  }
  out << '}';
}

}  // namespace oplens::cli
