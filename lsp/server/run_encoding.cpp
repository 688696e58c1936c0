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

Json encodeTrace(const exec::Trace& trace) {
  Json steps = Json::array();
  for (const exec::Trace::Step& step : trace.steps) steps.push_back(encodeStep(step));
  return {{"element", trace.element}, {"loops", trace.loops},         {"initial", trace.initial},
          {"final", trace.final},     {"stepCount", trace.stepCount}, {"steps", std::move(steps)}};
}

}  // namespace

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

Json encodeRun(const Run& run, const Positions& positions) {
  const exec::Outcome& outcome = run.outcome;
  Json encoded{{"title", run.title},
               {"inputs", encodeValues(outcome.inputs)},
               {"results", encodeValues(outcome.results)},
               {"attributes", Json::array()},
               {"printed", outcome.printed},
               {"mismatches", outcome.mismatches},
               {"canSave", run.commentPlace && !outcome.stop}};
  for (const exec::AttributeSetting& attribute : outcome.attributes) {
    encoded["attributes"].push_back(
        {{"name", attribute.name}, {"value", attribute.value}, {"choices", attribute.choices}});
  }
  if (outcome.trace) encoded["trace"] = encodeTrace(*outcome.trace);
  if (const std::optional<Problem> problem = problemOf(outcome)) {
    encoded["error"]["message"] = problem->message;
    if (!problem->range.empty()) encoded["error"]["range"] = positions.encode(problem->range);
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

exec::Indices indicesAt(const Json& object, StringRef path) {
  exec::Indices indices;
  for (const Json& item : arrayAt(object, path)) indices.push_back(integerAt(item, ""));
  return indices;
}

}  // namespace oplens::lsp
