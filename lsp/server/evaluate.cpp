#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

#include "core/exec/values/value_syntax.h"
#include "core/exec/values/value_text.h"
#include "core/source/text.h"
#include "lsp/server/edits.h"
#include "lsp/server/handlers.h"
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

RunOrder orderFor(const Snapshot& document, const Json& encodedTarget) {
  const Target wanted = decodeTarget(encodedTarget);
  if (document.failure()) throw RequestError(ErrorCode::RequestFailed, document.failure()->str());
  for (Target& target : targetsIn(document, wanted.kind)) {
    if (target.name != wanted.name || target.occurrence != wanted.occurrence) continue;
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

Overrides overridesOf(const Json& params) {
  Overrides overrides;
  for (const Json& input : optionalArrayAt(params, "inputs")) {
    overrides.inputs.push_back(input.is_null() ? "" : stringAt(input, ""));
  }
  for (const auto& [name, value] : lookUp(params, "attributes").items()) {
    overrides.attributes[name] = stringAt(value, "");
  }
  return overrides;
}

/// A trace is asked for by a result's place, and the executor takes its name.
std::string tracedElement(const Json& trace) {
  const int64_t result = integerAt(trace, "result");
  return formatted("result{0}{1}", result, exec::indexText(indicesAt(trace, "index")));
}

/// What went wrong comes first, since many editors show only the start of a message.
std::string textOf(const Run& run, StringRef text) {
  std::string message = run.title + ":";
  if (const std::optional<Problem> problem = problemOf(run.outcome)) {
    if (!problem->range.empty()) {
      message += formatted(" line {0}:", LineIndex(text).lineOf(problem->range.begin) + 1);
    }
    message += " " + problem->message;
  } else if (!run.outcome.mismatches.empty()) {
    message += " " + llvm::join(run.outcome.mismatches, "\n");
  }
  message += "\n" + run.outcome.printed + run.outcome.str();
  return StringRef(message).rtrim().str();
}

std::shared_ptr<const LastRun::Kept> keptRun(ServerState& state, const Json& params) {
  const int64_t number = integerAt(params, "run");
  std::shared_ptr<const LastRun::Kept> kept = state.lastRun.get();
  if (!kept || kept->number != number) {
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
  Json lenses = Json::array();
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
  return {title, [order = std::move(order), &connection = state.connection](Progress& progress) {
            const Run run = runWithProgress(order, progress);
            if (progress.cancelled()) return Json();
            const bool hasFailed = run.outcome.stop || !run.outcome.mismatches.empty();
            Json text = textOf(run, order.text);
            connection.notify(
                "window/showMessage",
                {{"type", hasFailed ? MessageType::Error : MessageType::Info}, {"message", text}});
            return text;
          }};
}

Job evaluate(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentAt(stringAt(params, "target.uri"));
  RunOrder order = orderFor(document, lookUp(params, "target"));
  order.overrides = overridesOf(params);
  if (const Json& trace = lookUp(params, "trace"); !trace.is_null()) {
    order.overrides.trace = tracedElement(trace);
  }
  const std::string title = "Evaluating " + order.target.name;
  LastRun::Kept kept{state.lastRun.nextNumber(), document.uri(), *document.version()};
  return {title, [order = std::move(order), kept = std::move(kept), &lastRun = state.lastRun,
                  unit = state.client.columnUnit](Progress& progress) mutable {
            kept.run = runWithProgress(order, progress);
            if (progress.cancelled()) return Json();
            const Positions positions(order.text, unit);
            Json evaluation = encodeRun(kept.run, positions);
            evaluation["run"] = kept.number;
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
  const Result<Edit> edit =
      recordAsComment(document.text(), document.settings().language, kept->run);
  if (!edit) throw RequestError(ErrorCode::RequestFailed, edit.error().message);
  return workspaceEdit(state.client, document, *edit);
}

}  // namespace oplens::lsp
