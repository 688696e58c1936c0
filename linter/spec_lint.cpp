#include "linter/spec_lint.h"

#include <utility>

#include "core/source/text.h"
#include "linter/finding_filter.h"
#include "linter/lint.h"

namespace oplens::linter {
namespace {

Range entryAfter(const yaml::Node& node, Offset offset) {
  const auto* next = llvm::partition_point(
      node.children, [&](const yaml::Node* child) { return child->slot.end <= offset; });
  if (next == node.children.end()) return node.slot.end > offset ? node.range : Range();
  return (*next)->slot.begin >= offset ? (*next)->slot : entryAfter(**next, offset);
}

Range yamlItemAfter(const yaml::Stream& stream, Offset offset) {
  const auto next = llvm::partition_point(stream.documents, [&](const yaml::Document& document) {
    return document.range.end <= offset;
  });
  if (next == stream.documents.end()) return {};
  return next->range.begin >= offset ? next->range : entryAfter(*next->root, offset);
}

/// The next line of code, with the op, arg or assignment that starts on it.
Range sourceItemAfter(const spec::File& file, Offset offset) {
  const StringRef text = file.text();
  const auto nextToken = [&](Offset from) {
    return static_cast<Offset>(text.size() - text.substr(from).ltrim().size());
  };
  Offset at = nextToken(offset);
  for (const auto* comment = llvm::lower_bound(file.comments(), Range::at(at));
       comment != file.comments().end() && comment->begin == at; ++comment) {
    at = nextToken(comment->end);
  }
  const Range line = lineAt(text, at);
  Range item = line;
  const auto extend = [&](Range range) {
    if (line.contains(range.begin)) item = item.through(range);
  };
  for (const spec::Definition& definition : file.definitions()) {
    extend(definition.range);
    for (const spec::Arg& arg : itemsOf(definition.args)) extend(arg.range);
    for (const spec::Assignment& assignment : itemsOf(definition.assignments)) {
      extend(assignment.target.range.through(assignment.value.range));
    }
  }
  return item;
}

Diagnostic& report(const spec::Fault& fault, StringRef text, Reporter& out) {
  Diagnostic& reported = out.report(fault.range, fault.message);
  reported.notes = fault.notes;
  if (fault.node && !fault.suggestion.empty()) {
    reported.fix(Safety::Safe, formatted("Change to '{0}'", fault.suggestion),
                 yaml::replaceWord(*fault.node, fault.suggestion, text));
  }
  return reported;
}

}  // namespace

void SpecContext::forEachSoundOp(function_ref<void(const spec::Definition&)> visit) const {
  for (const spec::Definition& definition : file.definitions()) {
    if (definition.faults.empty()) visit(definition);
  }
}

void SpecContext::forEachYamlOp(function_ref<void(const spec::Definition&)> visit) const {
  for (const spec::Definition& definition : file.definitions()) {
    if (definition.node && !definition.isUnreadable()) visit(definition);
  }
}

void reportFaults(spec::FaultKind kind, const SpecContext& context, Reporter& out,
                  FixMaker addFixes) {
  const spec::File& file = context.file;
  for (const spec::Fault& fault : file.strayFaults()) {
    if (fault.kind == kind) report(fault, file.text(), out);
  }
  for (const spec::Definition& definition : file.definitions()) {
    for (const spec::Fault& fault : definition.faults) {
      if (fault.kind != kind) continue;
      Diagnostic& reported = report(fault, file.text(), out);
      if (addFixes && definition.node) addFixes(definition, fault, reported);
      if (context.fork) reported.fixes.clear();
    }
  }
}

std::vector<Diagnostic> lintSpec(const spec::File& file, const FileSettings& settings) {
  FindingFilter filter(file.text(), settings.levels);
  for (const Range comment : file.comments()) {
    filter.readComment(comment, [&] {
      return file.language() == Language::Yaml ? yamlItemAfter(file.yaml(), comment.end)
                                               : sourceItemAfter(file, comment.end);
    });
  }
  for (const spec::Definition& definition : file.definitions()) {
    const auto levels = settings.levelsByOp.find(definition.name.value.value_or(""));
    if (levels != settings.levelsByOp.end())
      filter.overrideLevels(definition.range, levels->second);
  }
  const SpecContext context{file, settings, guessFork(file)};
  constexpr StringRef kForkRule = "unconfigured-fork";
  const auto level = settings.levels.find(kForkRule);
  const bool stopsAtFork = context.fork && !context.fork->differsOnlyInTags() &&
                           (level == settings.levels.end() || level->second != RuleLevel::Off);
  Findings findings;
  for (const Rule* rule : specRules()) {
    if (!filter.isOn(*rule)) continue;
    if (stopsAtFork && rule->name != kForkRule && rule->name != syntaxRuleOf(file.language()))
      continue;
    Reporter out(*rule, findings);
    rule->checkSpec(context, out);
  }
  return std::move(filter).apply(std::move(findings));
}

}  // namespace oplens::linter
