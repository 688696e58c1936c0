#include "linter/finding_filter.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::linter {
namespace {

struct Directive {
  bool coversFile = false;
  SmallVector<StringRef, 2> rules;  ///< None means all.
};

bool isRuleCharacter(char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; }

/// `oplens: ignore a, b`. Any text may come before it, and a reason after the last rule.
std::optional<Directive> parseDirective(StringRef comment) {
  StringRef rest = comment.split("oplens:").second.ltrim();
  const StringRef verb = rest.take_while(isRuleCharacter);
  if (verb != "ignore" && verb != "ignore-file") return std::nullopt;
  Directive directive{.coversFile = verb == "ignore-file"};
  rest = rest.drop_front(verb.size());
  do {
    rest = rest.ltrim();
    const StringRef rule = rest.take_while(isRuleCharacter);
    if (rule.empty() || !llvm::isAlpha(rule.front())) break;
    directive.rules.push_back(rule);
    rest = rest.drop_front(rule.size()).ltrim();
  } while (rest.consume_front(","));
  return directive;
}

}  // namespace

bool FindingFilter::isOn(const Rule& rule) const {
  const auto level = levels_.find(rule.name);
  const auto turnsItOn = [&](const Override& entry) {
    return entry.level != RuleLevel::Off && entry.rule == rule.name;
  };
  return level == levels_.end() || level->second != RuleLevel::Off ||
         llvm::any_of(overrides_, turnsItOn);
}

void FindingFilter::readComment(Range comment, function_ref<Range()> nextItem) {
  const std::optional<Directive> directive = parseDirective(comment.in(text_));
  if (!directive) return;
  Range covered = lineAt(text_, comment.begin);
  if (directive->coversFile) {
    covered = Range::at(0, text_.size());
  } else if (startsItsLine(text_, comment.begin)) {
    if (const Range next = nextItem(); !next.empty()) covered = covered.through(next);
  }
  if (directive->rules.empty()) ignores_.push_back({covered, {}});
  for (const StringRef rule : directive->rules) ignores_.push_back({covered, rule});
}

void FindingFilter::overrideLevels(Range range, const RuleLevels& levels) {
  for (const auto& [rule, level] : levels) overrides_.push_back({range, rule, level});
}

std::optional<RuleLevel> FindingFilter::levelOf(const Diagnostic& found) const {
  for (const Override& entry : overrides_) {
    if (entry.range.touches(found.range.begin) && entry.rule == found.rule) return entry.level;
  }
  const auto level = levels_.find(found.rule);
  return level == levels_.end() ? std::nullopt : std::optional(level->second);
}

bool FindingFilter::isIgnored(Diagnostic& found, ArrayRef<Ignore> ignores) const {
  for (const Ignore& ignore : ignores) {
    // The end counts too, since a map folded over lines can carry a comment only there.
    if (!ignore.covered.touches(found.range.begin) && !ignore.covered.touches(found.range.end)) {
      continue;
    }
    if (ignore.rule.empty() || ignore.rule == found.rule) return true;
    if (findRule(ignore.rule) == nullptr && nearMatch(ignore.rule, found.rule)) {
      found.note(Range::of(ignore.rule, text_), unknownRuleMessage(ignore.rule));
    }
  }
  return false;
}

std::vector<Diagnostic> FindingFilter::apply(Findings findings) && {
  const StringRef lineBreak = lineBreakOf(text_);
  llvm::stable_sort(findings,
                    [](const Diagnostic& a, const Diagnostic& b) { return a.range < b.range; });
  llvm::stable_sort(ignores_,
                    [](const Ignore& a, const Ignore& b) { return a.covered < b.covered; });
  // Each finding meets only the comments around it, since a file may have one on every line.
  std::vector<Ignore> around;
  auto next = ignores_.begin();
  std::vector<Diagnostic> kept;
  for (Diagnostic& found : findings) {
    while (next != ignores_.end() && next->covered.begin <= found.range.end)
      around.push_back(*next++);
    std::erase_if(around,
                  [&](const Ignore& ignore) { return ignore.covered.end < found.range.begin; });
    const std::optional<RuleLevel> level = levelOf(found);
    if (level == RuleLevel::Off || isIgnored(found, around)) continue;
    if (level) found.severity = level == RuleLevel::Error ? Severity::Error : Severity::Warning;
    for (Fix& fix : found.fixes) {
      for (Edit& edit : fix.edits) edit.text = withLineBreaks(edit.text, lineBreak);
    }
    kept.push_back(std::move(found));
  }
  return kept;
}

}  // namespace oplens::linter
