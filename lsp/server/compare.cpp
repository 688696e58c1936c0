// Comparing a dump of a log with the one before.
#include <algorithm>
#include <memory>
#include <utility>

#include "lsp/evaluate/dump_comparison.h"
#include "lsp/server/handlers.h"
#include "lsp/server/result_files.h"
#include "lsp/server/run_encoding.h"

namespace oplens::lsp {
namespace {

using SharedComparison = std::shared_ptr<const DumpComparison>;

/// Null if there is nothing before the dump to compare it with.
Json compareCommand(const ClientTraits& client, const Snapshot& document, size_t index) {
  const ir::DumpLog& log = *document.analysis().log();
  const std::optional<size_t> previous = log.previous(index);
  if (!previous) return nullptr;
  const ir::Dump& before = log.dumps()[*previous];
  const ir::Dump& after = log.dumps()[index];
  // A module that follows dumps of single functions is compared with the last of each.
  const std::string title = after.isWholeModule && !before.isWholeModule
                                ? "Compare with the dumps before"
                                : formatted("Compare with dump {0}", *previous + 1);
  const bool isSameText = before.code.in(document.text()) == after.code.in(document.text());
  return {{"title", isSameText ? title + " (same text)" : title},
          {"command", client.showsComparisons ? "oplens.showComparison" : kCompareCommand},
          {"arguments", Json::array({{{"uri", document.uri()}, {"dump", index + 1}}})}};
}

size_t dumpIndexOf(const Snapshot& document, const Json& target) {
  if (document.failure()) throw RequestError(ErrorCode::RequestFailed, document.failure()->str());
  const int64_t number = integerAt(target, "dump");
  const ir::DumpLog* log = document.analysis().log();
  if (log == nullptr || number < 1 || static_cast<size_t>(number) > log->dumps().size()) {
    throw RequestError(ErrorCode::RequestFailed, formatted("the file has no dump {0}", number));
  }
  return static_cast<size_t>(number - 1);
}

exec::Host hostReportingTo(Progress& progress) {
  return {.progress = [&](StringRef, double done) { progress.report(done); },
          .cancelled = &progress.cancelled()};
}

SharedComparison compareDump(const Snapshot& document, size_t dump, Progress& progress) {
  auto comparison = std::make_shared<const DumpComparison>(document.text(), document.settings(),
                                                           dump, hostReportingTo(progress));
  if (comparison->functions().empty()) {
    throw RequestError(ErrorCode::RequestFailed,
                       formatted("no function of dump {0} is in the dump before it", dump + 1));
  }
  return comparison;
}

/// With the places of its cells that differ.
Json comparedWindowOf(const exec::View& view, ArrayRef<int64_t> origin,
                      ArrayRef<int64_t> differing) {
  Json window = encodeWindow(view, origin);
  const int64_t first = view.positionOf(indicesAt(window, "origin"));
  const int64_t columns = integerAt(window, "columns");
  Json& places = window["differing"] = Json::array();
  for (int64_t place = 0; place < integerAt(window, "rows") * columns; ++place) {
    const int64_t rowStart = place < columns ? 0 : place / columns * view.shape.back();
    if (std::ranges::binary_search(differing, first + rowStart + place % columns)) {
      places.push_back(place);
    }
  }
  return window;
}

Json encodeFunction(const DumpComparison& all, const ComparedFunction& function,
                    const std::string& uri, const Positions& positions) {
  const exec::Comparison& comparison = function.comparison;
  Json encoded{{"name", function.name().str()},
               {"verdict", nameOf(comparison.verdict).str()},
               {"reason", comparison.reason},
               {"notes", Json::array()},
               {"inputs", encodeValues(function.inputs())},
               {"differingCount", function.differing().size()}};
  for (const Note& note : comparison.notes) {
    encoded["notes"].push_back(encodeMessage(note, positions));
  }
  exec::Indices first;
  if (!function.differing().empty()) {
    first = exec::indexAt(function.differing().front(), function.sides[0].result->data.shape);
    encoded["firstDiffering"] = ArrayRef(first).vec();
  }
  for (const ComparedSide& side : function.sides) {
    Json shown{
        {"title", all.titleOf(side.dump)},
        {"range", positions.encode(side.entry->nameRange)},
        {"target", encodeTarget(uri, {Target::Kind::Entry, side.entry->name, side.occurrence})},
        {"inputs", side.request.inputs},
        {"printed", side.printed}};
    if (side.result) {
      shown["result"] = encodeValues(*side.result).front();
      shown["result"]["window"] =
          comparedWindowOf(side.result->data, windowOriginOf(first), function.differing());
    }
    if (side.error)
      shown["error"] = encodeMessage({side.error->range, side.error->message}, positions);
    encoded["sides"].push_back(std::move(shown));
  }
  return encoded;
}

/// It shares the ownership of its comparison.
std::shared_ptr<const ComparedFunction> keptFunction(ServerState& state, const Json& params) {
  const auto kept = state.lastComparison.get();
  if (!kept || kept->number != integerAt(params, "run")) {
    throw RequestError(ErrorCode::ContentModified, "this comparison's values are gone");
  }
  const auto position = static_cast<size_t>(integerAt(params, "function"));
  if (position >= kept->run->functions().size()) {
    throw RequestError(ErrorCode::InvalidParams, "'function' is out of range");
  }
  return {kept->run, &kept->run->functions()[position]};
}

}  // namespace

Json compareLenses(const ClientTraits& client, const Snapshot& document) {
  Json lenses = Json::array();
  const ir::DumpLog* log = document.analysis().log();
  if (log == nullptr) return lenses;
  for (const auto [index, dump] : llvm::enumerate(log->dumps())) {
    if (Json command = compareCommand(client, document, index); !command.is_null()) {
      lenses.push_back(
          {{"range", document.positions().encode(dump.header)}, {"command", std::move(command)}});
    }
  }
  return lenses;
}

Json compareAction(const ClientTraits& client, const Snapshot& document, Offset offset) {
  const ir::DumpLog* log = document.analysis().log();
  const std::optional<size_t> index = log != nullptr ? log->indexAt(offset) : std::nullopt;
  // As for Evaluate, an editor that shows lenses would light its bulb on every line.
  if (!index || (client.showsComparisons && !log->dumps()[*index].header.touches(offset))) {
    return nullptr;
  }
  Json command = compareCommand(client, document, *index);
  return command.is_null() ? command : Json{{"title", command["title"]}, {"command", command}};
}

Job compareAsText(ServerState& state, const Json& target) {
  const SharedSnapshot document = state.documentAt(stringAt(target, "uri")).shared_from_this();
  const size_t dump = dumpIndexOf(*document, target);
  const std::string file =
      state.client.resultsAsFile ? newResultFile(state, "oplens-comparison", "txt") : "";
  return {formatted("Comparing dump {0}", dump + 1),
          [document, dump, file, &connection = state.connection](Progress& progress) {
            const SharedComparison comparison = compareDump(*document, dump, progress);
            if (progress.cancelled()) return Json();
            const bool differs = llvm::any_of(comparison->functions(), [](const auto& function) {
              return function.comparison.verdict == exec::Verdict::Differs;
            });
            const std::string report = comparison->report();
            showReport(connection, progress, file, report, differs);
            return Json(report);
          }};
}

Job compare(ServerState& state, const Json& params) {
  const SharedSnapshot document =
      state.documentAt(stringAt(params, "target.uri")).shared_from_this();
  const size_t dump = dumpIndexOf(*document, lookUp(params, "target"));
  return {formatted("Comparing dump {0}", dump + 1),
          [document, dump, number = state.lastComparison.nextNumber(),
           &last = state.lastComparison](Progress& progress) {
            const SharedComparison comparison = compareDump(*document, dump, progress);
            if (progress.cancelled()) return Json();
            const Positions& positions = document->positions();
            Json encoded{{"run", number},
                         {"title", comparison->titleOf(dump)},
                         {"range", positions.encode(comparison->log().dumps()[dump].header)}};
            for (const ComparedFunction& function : comparison->functions()) {
              encoded["functions"].push_back(
                  encodeFunction(*comparison, function, document->uri(), positions));
            }
            last.keep({number, document->uri(), *document->version(), comparison});
            return encoded;
          }};
}

Json comparedWindow(ServerState& state, const Json& params) {
  const auto function = keptFunction(state, params);
  const std::string& side = stringAt(params, "side");
  const auto position = static_cast<size_t>(integerAt(params, "value"));
  const exec::Indices origin = indicesAt(params, "origin");
  if (side == "inputs" && position < function->inputs().size()) {
    return encodeWindow(function->inputs()[position].data, origin);
  }
  if (side == "results" && position < 2 && function->sides[position].result) {
    return comparedWindowOf(function->sides[position].result->data, origin, function->differing());
  }
  throw RequestError(ErrorCode::InvalidParams, "'side' and 'value' name no value");
}

Job comparedTrace(ServerState& state, const Json& params) {
  return {.run = [function = keptFunction(state, params), index = indicesAt(params, "index"),
                  unit = state.client.columnUnit](Progress& progress) {
    const Positions positions(function->sides[0].entry->subject.file->text(), unit);
    Json traces = Json::array();
    for (const ComparedSide& side : function->sides) {
      const auto trace = traceOf(side, index, hostReportingTo(progress));
      traces.push_back(trace ? Json{{"trace", encodeTrace(*trace, positions)}}
                             : Json{{"error", trace.error()}});
    }
    return traces;
  }};
}

}  // namespace oplens::lsp
