#include "core/ir/lit/test.h"

#include <utility>

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>

#include "core/ir/lit/bindings.h"

namespace oplens::ir::lit {
namespace {

bool isWithinScope(const Checker& checker, StringRef prefix, Offset offset) {
  return checker.scope.contains(offset) && llvm::is_contained(checker.prefixes, prefix);
}

/// Where a head would begin if a colon followed the text.
size_t startOfHead(StringRef text) {
  if (text.ends_with("}")) text = text.take_front(text.rfind('{'));
  while (!text.empty() && isInPrefix(text.back())) text = text.drop_back();
  return text.size();
}

bool opensComment(const Head& head, const Checkers& checkers) {
  if (head.kind != DirectiveKind::Plain) return false;
  if (checkers.list.empty()) return head.prefix == "COM" || head.prefix == "RUN";
  return llvm::all_of(checkers.list, [&](const Checker& checker) {
    return llvm::is_contained(checker.commentPrefixes, head.prefix);
  });
}

}  // namespace

bool reads(const Checker& checker, const Directive& directive) {
  return isWithinScope(checker, directive.prefix, directive.head.begin);
}

Test::Test(StringRef text, WithoutRunLine withoutRunLine)
    : script_(text), checkers_(findCheckers(script_, text)) {
  if (script_.runLines().empty()) {
    if (withoutRunLine == WithoutRunLine::ReadNothing) return;
    checkers_.list.push_back(Checker::plain(Range::at(0, text.size())));
    checkers_.prefixes.insert("CHECK");
    checkers_.areAllKnown = false;
  }
  for (const StringRef line : llvm::split(text, '\n')) readLine(text, line);
  bindVariables(checkers_, directives_, variables_);
}

void Test::readLine(StringRef text, StringRef line) {
  // FileCheck takes the first word of the line that is a directive or opens a comment.
  for (size_t from = 0, colon = 0; (colon = line.find(':', from)) != StringRef::npos;
       from = colon + 1) {
    const StringRef rest = line.substr(from + startOfHead(line.slice(from, colon)));
    const std::optional<Head> head = readHead(rest, checkers_);
    if (!head) continue;
    if (opensComment(*head, checkers_)) break;
    if (!checkers_.prefixes.contains(head->prefix)) continue;
    const auto readsIt = [&](const Checker& checker) {
      return isWithinScope(checker, head->prefix, Range::of(rest, text).begin);
    };
    if (llvm::any_of(checkers_.list, readsIt)) return addDirective(text, rest, *head, true);
  }
  const StringRef body = bodyOf(line.substr(line.find("//")));
  const std::optional<Head> head = readHead(body, checkers_);
  if (!head || opensComment(*head, checkers_)) return;
  if (looksLikeDirective(*head) || checkers_.prefixes.contains(head->prefix)) {
    addDirective(text, body, *head, false);
  }
}

void Test::addDirective(StringRef text, StringRef rest, const Head& head, bool isRead) {
  const Range range = Range::of(rest.drop_front(head.size).ltrim(" \t").rtrim(), text);
  Pattern pattern;
  if (!head.isLiteral) {
    pattern = readPattern(text, range);
  } else if (!range.empty()) {
    pattern.pieces.push_back({.range = range});
  }
  for (const VariableName& name : pattern.names) {
    variables_.push_back({.name = name.range.in(text),
                          .range = name.range,
                          .isDefinition = name.isDefinition,
                          .isNumeric = name.isNumeric,
                          .directive = static_cast<uint32_t>(directives_.size())});
  }
  directives_.push_back({.prefix = head.prefix,
                         .kind = head.kind,
                         .isLiteral = head.isLiteral,
                         .isRead = isRead,
                         .head = Range::of(rest.take_front(head.size), text),
                         .pattern = range,
                         .pieces = std::move(pattern.pieces)});
}

const Directive* Test::directiveAt(Offset offset) const {
  const Directive* found = llvm::partition_point(
      directives(), [&](const Directive& directive) { return directive.pattern.end < offset; });
  return found != directives().end() && found->head.begin <= offset ? found : nullptr;
}

const Variable* Test::variableAt(Offset offset) const {
  const Variable* found = llvm::find_if(
      variables(), [&](const Variable& variable) { return variable.range.touches(offset); });
  return found != variables().end() ? found : nullptr;
}

std::vector<const Variable*> Test::occurrencesOf(const Variable& variable) const {
  llvm::IntEqClasses classes(variables_.size());
  const auto own = static_cast<unsigned>(&variable - variables_.data());
  for (const auto [index, other] : llvm::enumerate(variables_)) {
    if (other.name != variable.name) continue;
    for (const uint32_t definition : other.definitions) classes.join(index, definition);
    if (other.isGiven && variable.isGiven) classes.join(index, own);
  }
  classes.compress();
  std::vector<const Variable*> occurrences;
  for (const auto [index, other] : llvm::enumerate(variables_)) {
    if (classes[index] == classes[own]) occurrences.push_back(&other);
  }
  return occurrences;
}

std::vector<const Variable*> Test::visibleAt(const Directive& directive, Offset offset) const {
  const Checker* checker = llvm::find_if(ArrayRef(checkers_.list), [&](const Checker& candidate) {
    return reads(candidate, directive);
  });
  const auto isSeen = [&](const Directive& other) {
    return directive.isRead ? reads(*checker, other) : other.prefix == directive.prefix;
  };
  Offset label = 0;
  for (const Directive& other : directives_) {
    const bool forgets = directive.isRead && checker->scopesVariables &&
                         other.kind == DirectiveKind::Label && isSeen(other);
    if (forgets && other.head.begin < offset) label = other.head.begin;
  }
  llvm::MapVector<StringRef, const Variable*> last;
  for (const Variable& variable : variables_) {
    if (!variable.isDefinition || variable.range.end >= offset) continue;
    if (variable.range.begin < label && !variable.name.starts_with("$")) continue;
    if (isSeen(directives_[variable.directive])) last[variable.name] = &variable;
  }
  std::vector<const Variable*> visible;
  for (const auto& entry : last) visible.push_back(entry.second);
  return visible;
}

}  // namespace oplens::ir::lit
