#include <utility>

#include <llvm/Support/Path.h>

#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"
#include "lsp/evaluate/report.h"
#include "lsp/server/edits.h"
#include "lsp/server/handlers.h"
#include "lsp/server/result_files.h"
#include "lsp/server/run_encoding.h"

namespace oplens::lsp {
namespace {

constexpr const char* kPanelCommand = "oplens.showEvaluation";

std::vector<Target> targetsIn(const Snapshot& document, Target::Kind kind) {
  return targetsOf(document.text(), document.analysis(), kind);
}

/// The innermost one of the kind that holds the offset.
std::optional<Target> targetAround(const Snapshot& document, Target::Kind kind, Offset offset) {
  std::optional<Target> found;
  for (Target& target : targetsIn(document, kind)) {
    if (target.range.touches(offset)) found = std::move(target);
  }
  return found;
}

Json commandFor(const ClientTraits& client, const Snapshot& document, const Target& target,
                const std::string& title) {
  return {{"title", title},
          {"command", client.hasPanel ? kPanelCommand : kEvaluateCommand},
          {"arguments", Json::array({encodeTarget(document.uri(), target)})}};
}

/// With a `position`, it is the target of that kind whose anchor is there, whatever its name.
RunOrder orderFor(const Snapshot& document, const Json& encodedTarget,
                  std::optional<Offset> position = std::nullopt) {
  const Target wanted = decodeTarget(encodedTarget);
  if (document.failure()) throw RequestError(ErrorCode::RequestFailed, document.failure()->str());
  for (Target& target : targetsIn(document, wanted.kind)) {
    const bool isWanted =
        position ? target.anchor.touches(*position)
                 : target.name == wanted.name && target.occurrence == wanted.occurrence;
    if (!isWanted) continue;
    return {document.text(), document.settings(),
            llvm::sys::path::parent_path(document.path()).str(), std::move(target)};
  }
  throw RequestError(ErrorCode::RequestFailed,
                     wanted.kind == Target::Kind::Comment
                         ? "this run comment is no longer in the file"
                         : formatted("'{0}' is no longer in the file", wanted.name));
}

Run runWithProgress(const RunOrder& order, Progress& progress) {
  return carryOut(order, {.progress = [&](StringRef, double done) { progress.report(done); },
                          .cancelled = &progress.cancelled()});
}

std::shared_ptr<const LastRun::Kept> keptRun(ServerState& state, const Json& params) {
  const int64_t number = integerAt(params, "run");
  std::shared_ptr<const LastRun::Kept> kept = state.lastRun.get();
  if (!kept || kept->number < number) {
    throw RequestError(ErrorCode::ContentModified, "this run's values are gone; evaluate again");
  }
  if (kept->number > number) {
    throw RequestError(ErrorCode::ContentModified, "a newer run has replaced this one");
  }
  return kept;
}

const exec::View& valueAt(ArrayRef<exec::NamedValue> values, const Json& params, StringRef path) {
  const auto position = static_cast<size_t>(integerAt(params, path));
  if (position >= values.size()) {
    throw RequestError(ErrorCode::InvalidParams, formatted("'{0}' is out of range", path));
  }
  return values[position].data;
}

}  // namespace

Json codeLenses(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  Json lenses = testLenses(state.client, document);
  for (Json& lens : compareLenses(state.client, document)) lenses.push_back(std::move(lens));
  for (const Target::Kind kind : {Target::Kind::Entry, Target::Kind::Comment}) {
    for (const Target& target : targetsIn(document, kind)) {
      lenses.push_back({{"range", document.positions().encode(target.anchor)},
                        {"command", commandFor(state.client, document, target, "Evaluate")}});
    }
  }
  return lenses;
}

Json evaluateActions(const ClientTraits& client, const Snapshot& document, Offset offset) {
  Json actions = Json::array();
  const auto add = [&](const Target& target, const std::string& title) {
    actions.push_back({{"title", title}, {"command", commandFor(client, document, target, title)}});
  };
  if (const auto op = targetAround(document, Target::Kind::Op, offset))
    add(*op, "Evaluate this op");
  if (const auto comment = targetAround(document, Target::Kind::Comment, offset)) {
    add(*comment, "Evaluate this run");
  }
  // Not every editor shows lenses. One with a panel does, and would light its bulb on every line.
  const auto entry = targetAround(document, Target::Kind::Entry, offset);
  if (entry && (!client.hasPanel || lineAt(document.text(), offset).touches(entry->anchor))) {
    add(*entry, "Evaluate " + entry->name);
  }
  if (Json action = compareAction(client, document, offset); !action.is_null()) {
    actions.push_back(std::move(action));
  }
  return actions;
}

Json targetAt(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Offset offset = document.positions().offsetAt(params);
  for (const Target::Kind kind : {Target::Kind::Comment, Target::Kind::Op, Target::Kind::Entry}) {
    if (const std::optional<Target> target = targetAround(document, kind, offset)) {
      return encodeTarget(document.uri(), *target);
    }
  }
  return nullptr;
}

Job evaluateAsText(ServerState& state, const Json& target) {
  RunOrder order = orderFor(state.documentAt(stringAt(target, "uri")), target);
  const std::string title = "Evaluating " + order.target.name;
  const std::string file =
      state.client.resultsAsFile ? newResultFile(state, "oplens-result", "txt") : "";
  return {title,
          [order = std::move(order), file, &connection = state.connection](Progress& progress) {
            const Run run = runWithProgress(order, progress);
            if (progress.cancelled()) return Json();
            const bool hasFailed = run.outcome.stop || !run.outcome.mismatches.empty();
            const std::string report = reportOf(run, order.text);
            showReport(connection, progress, file, report, hasFailed);
            return Json(report);
          }};
}

Job evaluate(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentAt(stringAt(params, "target.uri"));
  std::optional<Offset> position;
  if (!lookUp(params, "position").is_null()) position = document.positions().offsetAt(params);
  RunOrder order = orderFor(document, lookUp(params, "target"), position);
  order.overrides = decodeOverrides(params);
  order.isDryRun = isTrue(params, "dryRun");
  const std::string title = "Evaluating " + order.target.name;
  LastRun::Kept kept{state.lastRun.nextNumber(), document.uri(), *document.version()};
  return {title, [order = std::move(order), kept = std::move(kept), &lastRun = state.lastRun,
                  unit = state.client.columnUnit](Progress& progress) mutable {
            kept.run = runWithProgress(order, progress);
            if (progress.cancelled()) return Json();
            const Positions positions(order.text, unit);
            Json evaluation = encodeRun(kept.run, positions);
            evaluation["run"] = kept.number;
            evaluation["target"] = encodeTarget(kept.uri, order.target);
            evaluation["range"] = positions.encode(order.target.anchor);
            lastRun.keep(std::move(kept));
            return evaluation;
          }};
}

Json window(ServerState& state, const Json& params) {
  const auto kept = keptRun(state, params);
  const std::string& side = stringAt(params, "side");
  if (side != "inputs" && side != "results") {
    throw RequestError(ErrorCode::InvalidParams, "'side' must be 'inputs' or 'results'");
  }
  const exec::Outcome& outcome = kept->run.outcome;
  return encodeWindow(valueAt(side == "inputs" ? outcome.inputs : outcome.results, params, "value"),
                      indicesAt(params, "origin"));
}

Json setCell(ServerState& state, const Json& params) {
  const auto kept = keptRun(state, params);
  const exec::View& input = valueAt(kept->run.outcome.inputs, params, "input");
  const exec::Indices index = indicesAt(params, "index");
  if (index.size() != input.rank() || !input.contains(index)) {
    throw RequestError(ErrorCode::InvalidParams, "'index' is out of range");
  }
  const auto value = exec::parseScalar(StringRef(stringAt(params, "text")).trim(), input.element);
  if (!value) throw RequestError(ErrorCode::RequestFailed, value.error());

  const std::optional<exec::View> edited = exec::View::allocate(
      std::make_shared<exec::MemoryBudget>(exec::kDefaultMemoryLimit), input.element, input.shape);
  if (!edited) throw RequestError(ErrorCode::RequestFailed, "this input is too large to edit");
  edited->copyFrom(input);
  edited->store(edited->positionOf(index), *value);
  return exec::valueText(*edited);
}

Json saveRun(ServerState& state, const Json& params) {
  const auto kept = keptRun(state, params);
  const Snapshot& document = state.documentAt(kept->uri);
  if (document.version() != kept->version) {
    throw RequestError(ErrorCode::ContentModified, "the text has changed since this run");
  }
  const SavedTest& test = kept->run.test;
  if (!test) throw RequestError(ErrorCode::RequestFailed, test.error());
  return workspaceEdit(state.client, document, *test);
}

}  // namespace oplens::lsp
