#include "lsp/server/run_encoding.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/exec/values/value_text.h"

namespace oplens::lsp {
namespace {

constexpr int64_t kWindowSide = 32;
/// In the order of `Target::Kind`.
constexpr std::array<StringRef, 3> kKindNames{"entry", "comment", "op"};

Json encodeIndices(ArrayRef<int64_t> indices) { return indices.vec(); }

Json encodeStep(const exec::Trace::Step& step) {
  Json reads = Json::array();
  for (const exec::Trace::Read& read : step.reads) {
    reads.push_back({{"operand", read.operand},
                     {"index", encodeIndices(read.index)},
                     {"value", read.value},
                     {"cast", read.cast},
                     {"castValue", read.castValue}});
    if (read.input) reads.back()["input"] = *read.input;
  }
  return {{"point", encodeIndices(step.point)}, {"value", step.value}, {"reads", std::move(reads)}};
}

Json encodeLink(const exec::Trace::Link& link, const Positions& positions) {
  Json iteration = Json::array();
  for (const auto& [variable, value] : link.iteration) {
    iteration.push_back({{"variable", variable}, {"value", std::to_string(value)}});
  }
  Json sources = Json::array();
  for (const exec::Trace::Source& source : link.sources) {
    sources.push_back({{"element", source.element},
                       {"value", source.value},
                       {"origin", source.origin},
                       {"index", encodeIndices(source.index)}});
    if (source.link) sources.back()["link"] = *source.link;
    if (source.input) sources.back()["input"] = *source.input;
  }
  return {{"element", link.element},
          {"value", link.value},
          {"op", link.op},
          {"range", positions.encode(link.range)},
          {"iteration", std::move(iteration)},
          {"sources", std::move(sources)},
          {"omittedSources", link.omittedSources}};
}

Json encodeAttributes(const Run& run, const Positions& positions) {
  Json encoded = Json::array();
  for (const exec::AttributeSetting& attribute : run.outcome.attributes) {
    const auto [name, opNumber] = StringRef(attribute.name).split('#');
    const std::string label =
        opNumber.empty()
            ? attribute.name
            : formatted("{0} on line {1}", name, positions.lines().lineOf(attribute.op.begin) + 1);
    encoded.push_back({{"name", attribute.name},
                       {"label", label},
                       {"value", attribute.value},
                       {"choices", attribute.choices}});
    if (const exec::AttributeSetting* original =
            findSetting(run.originalAttributes, attribute.name)) {
      encoded.back()["original"] = original->value;
    }
  }
  return encoded;
}

}  // namespace

Json encodeValues(ArrayRef<exec::NamedValue> values) {
  Json encoded = Json::array();
  for (const exec::NamedValue& value : values) {
    encoded.push_back({{"name", value.name},
                       {"type", value.type},
                       {"element", value.data.element.str()},
                       {"shape", encodeIndices(value.data.shape)},
                       {"isMadeUp", value.isMadeUp},
                       {"window", encodeWindow(value.data, {})}});
  }
  return encoded;
}

Json encodeTrace(const exec::Trace& trace, const Positions& positions) {
  Json steps = Json::array();
  for (const exec::Trace::Step& step : trace.steps) steps.push_back(encodeStep(step));
  Json chain = Json::array();
  for (const exec::Trace::Link& link : trace.chain) chain.push_back(encodeLink(link, positions));
  return {
      {"element", trace.element}, {"loops", trace.loops},         {"initial", trace.initial},
      {"final", trace.final},     {"stepCount", trace.stepCount}, {"steps", std::move(steps)},
      {"origin", trace.origin},   {"chain", std::move(chain)},    {"isChainCut", trace.isChainCut}};
}

Json encodeMessage(const Note& message, const Positions& positions) {
  Json encoded{{"message", message.message}};
  if (!message.range.empty()) encoded["range"] = positions.encode(message.range);
  return encoded;
}

Json encodeTarget(const std::string& uri, const Target& target) {
  return {{"uri", uri},
          {"kind", kKindNames[static_cast<size_t>(target.kind)].str()},
          {"name", target.name},
          {"occurrence", target.occurrence}};
}

Target decodeTarget(const Json& target) {
  const auto* kind = llvm::find(kKindNames, stringAt(target, "kind"));
  if (kind == kKindNames.end()) {
    throw RequestError(ErrorCode::InvalidParams, "'kind' must be 'entry', 'comment' or 'op'");
  }
  return {static_cast<Target::Kind>(kind - kKindNames.begin()), stringAt(target, "name"),
          static_cast<unsigned>(integerAt(target, "occurrence"))};
}

Overrides decodeOverrides(const Json& params) {
  Overrides overrides;
  for (const Json& input : optionalArrayAt(params, "inputs")) {
    overrides.inputs.push_back(input.is_null() ? "" : stringAt(input, ""));
  }
  for (const Json& cell : optionalArrayAt(params, "cells")) {
    overrides.cells.push_back({static_cast<size_t>(integerAt(cell, "input")),
                               indicesAt(cell, "index"), stringAt(cell, "text")});
  }
  for (const auto& [name, value] : lookUp(params, "attributes").items()) {
    overrides.attributes[name] = stringAt(value, "");
  }
  // The protocol gives a result's place, and the executor takes its name.
  if (const Json& trace = lookUp(params, "trace"); !trace.is_null()) {
    overrides.trace = formatted("result{0}{1}", integerAt(trace, "result"),
                                exec::indexText(indicesAt(trace, "index")));
  }
  return overrides;
}

Json encodeRun(const Run& run, const Positions& positions) {
  const exec::Outcome& outcome = run.outcome;
  Json encoded{{"title", run.title},
               {"inputs", encodeValues(outcome.inputs)},
               {"results", encodeValues(outcome.results)},
               {"attributes", encodeAttributes(run, positions)},
               {"printed", outcome.printed},
               {"mismatches", outcome.mismatches},
               {"canSave", static_cast<bool>(run.test)},
               {"updatesComment", run.test && !run.test->range.empty()}};
  if (!run.test) encoded["cannotSave"] = run.test.error();
  if (outcome.trace) encoded["trace"] = encodeTrace(*outcome.trace, positions);
  if (!run.traceError.empty()) encoded["traceError"] = run.traceError;
  if (const std::optional<Diagnostic> error = errorOf(outcome)) {
    Json& failure = encoded["error"] = encodeMessage({error->range, error->message}, positions);
    failure["notes"] = Json::array();
    for (const Note& note : error->notes)
      failure["notes"].push_back(encodeMessage(note, positions));
    if (outcome.stop->input) failure["input"] = *outcome.stop->input;
    if (run.refusedCell) failure["index"] = encodeIndices(*run.refusedCell);
  }
  return encoded;
}

Json encodeWindow(const exec::View& view, ArrayRef<int64_t> origin) {
  const unsigned rank = view.rank();
  exec::Indices start(origin);
  start.resize(rank);
  exec::Indices sizes(rank);
  for (unsigned dim = 0; dim < rank; ++dim) {
    start[dim] = std::clamp<int64_t>(start[dim], 0, std::max<int64_t>(view.shape[dim] - 1, 0));
    sizes[dim] = std::min(dim + 2 >= rank ? kWindowSide : 1, view.shape[dim] - start[dim]);
  }
  Json cells = Json::array();
  const int64_t first = view.positionOf(start);
  exec::forEachIndex(sizes, [&](ArrayRef<int64_t> index) {
    cells.push_back(exec::scalarText(view.load(first + view.positionOf(index))));
  });
  const bool isEmpty = cells.empty();
  return {{"origin", encodeIndices(start)},
          {"rows", isEmpty     ? 0
                   : rank >= 2 ? sizes[rank - 2]
                               : 1},
          {"columns", isEmpty     ? 0
                      : rank >= 1 ? sizes[rank - 1]
                                  : 1},
          {"cells", std::move(cells)}};
}

exec::Indices windowOriginOf(ArrayRef<int64_t> index) {
  exec::Indices origin(index);
  for (int64_t& at : MutableArrayRef(origin).take_back(2)) at -= at % kWindowSide;
  return origin;
}

exec::Indices indicesAt(const Json& object, StringRef path) {
  exec::Indices indices;
  for (const Json& item : arrayAt(object, path)) indices.push_back(integerAt(item, ""));
  return indices;
}

}  // namespace oplens::lsp
