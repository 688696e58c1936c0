#include <set>
#include <utility>

#include "core/source/diff.h"
#include "formatter/format.h"
#include "linter/fixer.h"
#include "lsp/features/ignore.h"
#include "lsp/server/diagnostics.h"
#include "lsp/server/edits.h"
#include "lsp/server/generated_code.h"
#include "lsp/server/handlers.h"

namespace oplens::lsp {
namespace {

/// Each costs a check of the whole text, and a selection can hold hundreds of findings.
constexpr size_t kMaxIgnoreActions = 4;

class Actions {
 public:
  Actions(const ClientTraits& client, const Snapshot& document, const Json& params)
      : client_(client),
        document_(document),
        context_(lookUp(params, "context")),
        range_(document_.positions().rangeAt(params)) {
    for (const Diagnostic& finding : document_.findings()) {
      if (finding.range.touches(range_)) findings_.push_back(&finding);
    }
  }

  Json collect() && {
    if (isWanted("quickfix")) {
      addFixes();
      addIgnores();
    }
    if (isWanted(kFixAllKind)) addFixAll();
    if (isWanted("refactor.rewrite")) {
      for (const Refactoring& refactoring : document_.analysis().refactorings(fromFirstWord())) {
        add(refactoring.title, "refactor.rewrite", refactoring.edits);
      }
    }
    if (optionalArrayAt(context_, "only").empty()) {
      const Json runs = evaluateActions(client_, document_, fromFirstWord().begin);
      actions_.insert(actions_.end(), runs.begin(), runs.end());
      if (auto action = generatedCodeAction(client_, document_, fromFirstWord().begin)) {
        actions_.push_back(std::move(*action));
      }
    }
    return std::move(actions_);
  }

 private:
  /// A selection of whole lines starts in the indent, and a cursor often rests there.
  Range fromFirstWord() const {
    const StringRef text = document_.text();
    const Offset begin = Range::of(text.substr(range_.begin).ltrim(" \t"), text).begin;
    return {begin, std::max(begin, range_.end)};
  }

  bool isWanted(StringRef kind) const {
    const Json::array_t& only = optionalArrayAt(context_, "only");
    return only.empty() || llvm::any_of(only, [&](const Json& item) {
             const std::string& wanted = stringAt(item, "");
             return wanted.empty() || kind == wanted || kind.starts_with(wanted + ".");
           });
  }

  Json& add(const std::string& title, const char* kind, ArrayRef<Edit> edits) {
    actions_.push_back(
        {{"title", title}, {"kind", kind}, {"edit", workspaceEdit(client_, document_, edits)}});
    return actions_.back();
  }

  Json& addQuickFix(const std::string& title, ArrayRef<Edit> edits, const Diagnostic& finding) {
    Json& action = add(title, "quickfix", edits);
    action["diagnostics"].push_back(encodeFinding(client_, document_, finding));
    return action;
  }

  void addFixes() {
    for (const Diagnostic* finding : findings_) {
      for (const Fix& fix : finding->fixes) {
        Json& action = addQuickFix(fix.title, fix.edits, *finding);
        if (&fix == linter::preferredFix(*finding, Safety::Safe)) action["isPreferred"] = true;
      }
    }
  }

  void addIgnores() {
    std::set<StringRef> offered;
    for (const Diagnostic* finding : findings_) {
      if (offered.size() == kMaxIgnoreActions) return;
      if (!offered.insert(finding->rule).second) continue;
      if (const std::optional<Edit> edit = ignoreHere(document_.text(), document_.settings(),
                                                      document_.analysis().comments(), *finding)) {
        addQuickFix(formatted("Ignore {0} here", finding->rule), *edit, *finding);
      }
    }
  }

  void addFixAll() {
    constexpr int kAutomaticTrigger = 2;
    // Editors ask at every move of the cursor, which is too often to fix a whole file.
    const bool isIdleProbe = lookUp(context_, "triggerKind") == kAutomaticTrigger &&
                             !context_.contains("only") && findings_.empty();
    const auto isFixable = [](const Diagnostic& finding) {
      return linter::preferredFix(finding, Safety::Safe) != nullptr;
    };
    if (isIdleProbe || llvm::none_of(document_.findings(), isFixable)) return;
    const linter::Fixed fixed =
        linter::fixAll(document_.text(), document_.settings(), Safety::Safe,
                       [&](StringRef text, std::vector<Diagnostic>& findings) {
                         document_.dropKnown(text, findings);
                       });
    if (fixed.fixCount == 0) return;
    add("Apply all safe fixes", kFixAllKind, editsBetween(document_.text(), fixed.text));
  }

  const ClientTraits& client_;
  const Snapshot& document_;
  const Json& context_;
  Range range_;
  std::vector<const Diagnostic*> findings_;
  Json actions_ = Json::array();
};

Json commandOf(Json action) {
  if (action.contains("command")) return std::move(action["command"]);
  return {{"title", std::move(action["title"])},
          {"command", kApplyEditCommand},
          {"arguments", Json::array({std::move(action["edit"])})}};
}

}  // namespace

Json codeActions(const ClientTraits& client, const Snapshot& document, const Json& params) {
  Json actions = Actions(client, document, params).collect();
  if (client.actionsAsCommands) {
    for (Json& action : actions) action = commandOf(std::move(action));
  }
  return actions;
}

Job executeCommand(ServerState& state, const Json& params) {
  const std::string& command = stringAt(params, "command");
  const bool appliesEdit = command == kApplyEditCommand && state.client.actionsAsCommands;
  if (command != kEvaluateCommand && command != kShowGeneratedCommand &&
      command != kCompareCommand && !appliesEdit) {
    throw RequestError(ErrorCode::InvalidParams, formatted("unknown command '{0}'", command));
  }
  const Json::array_t& arguments = arrayAt(params, "arguments");
  if (arguments.size() != 1 || !arguments[0].is_object()) {
    throw RequestError(ErrorCode::InvalidParams, "'arguments' must hold one object");
  }
  if (command == kShowGeneratedCommand) {
    return {.run = [code = showGeneratedCode(state, arguments[0])](Progress&) { return code; }};
  }
  if (command == kCompareCommand) return compareAsText(state, arguments[0]);
  if (!appliesEdit) return evaluateAsText(state, arguments[0]);
  state.connection.request("workspace/applyEdit", {{"edit", arguments[0]}});
  return {.run = [](Progress&) { return Json(); }};
}

Json formatting(ServerState& state, const Json& params) {
  const Snapshot& document = state.documentOf(params);
  const Positions& positions = document.positions();
  if (!document.isInput() || document.failure()) return nullptr;
  const std::optional<Range> only =
      params.contains("range") ? std::optional(positions.rangeAt(params)) : std::nullopt;
  const Result<std::vector<Edit>> edits =
      formatter::formatEdits(document.text(), document.settings(), only);
  if (edits) return positions.encode(*edits);
  // An error would interrupt every save of a half-written file.
  state.connection.notify(
      "window/logMessage",
      {{"type", MessageType::Warning},
       {"message", formatted("{0} was not formatted: line {1}: {2}", document.uri(),
                             positions.lines().lineOf(edits.error().range.begin) + 1,
                             edits.error().message)}});
  return nullptr;
}

}  // namespace oplens::lsp
