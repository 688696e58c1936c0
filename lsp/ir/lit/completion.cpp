#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/ir/lit/directive_docs.h"
#include "lsp/ir/lit/features.h"

namespace oplens::lsp {
namespace {

Range wordAround(StringRef text, Offset offset, function_ref<bool(char)> isInWord) {
  Range word = Range::at(offset);
  while (word.begin > 0 && isInWord(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && isInWord(text[word.end])) ++word.end;
  return word;
}

std::optional<Completions> completeVariable(StringRef text, const ir::lit::Test& test,
                                            const ir::lit::Directive& directive, Offset offset) {
  const Range word =
      wordAround(text, offset, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
  const StringRef before = text.slice(directive.pattern.begin, word.begin);
  const size_t opener = before.rfind("[[");
  if (directive.isLiteral || opener == StringRef::npos) return std::nullopt;
  const StringRef inside = before.substr(opener + 2);
  const bool isNumeric = inside.starts_with("#") && !inside.contains("]]");
  if (!inside.empty() && !isNumeric) return std::nullopt;

  const StringRef after = text.slice(word.end, lineAt(text, offset).end);
  const bool needsCloser = !isNumeric && !after.starts_with("]]") && !after.starts_with(":");
  Completions found{word};
  std::vector<const ir::lit::Variable*> visible = test.visibleAt(directive, word.begin);
  llvm::sort(visible, [](const auto* a, const auto* b) { return b->range < a->range; });
  llvm::StringSet<> offered;
  const auto offer = [&](StringRef name, StringRef detail) {
    if (!offered.insert(name).second) return;
    found.items.push_back({.label = name.str(),
                           .kind = CompletionKind::Variable,
                           .detail = detail.str(),
                           .snippet = needsCloser ? escapeSnippet(name) + "]]" : ""});
  };
  for (const ir::lit::Variable* variable : visible) {
    if (variable->isNumeric != isNumeric) continue;
    offer(variable->name, test.directives()[variable->directive].pattern.in(text));
  }
  for (const ir::lit::Checker& checker : test.checkers().list) {
    if (!reads(checker, directive)) continue;
    for (const StringRef name : checker.givenVariables) offer(name, "from -D");
  }
  return found;
}

/// In the first word of a comment, if that is in capitals or not yet begun.
std::optional<Completions> completeHead(StringRef text, const ir::lit::Test& test, Offset offset) {
  Range word = wordAround(text, offset, ir::lit::isInPrefix);
  const StringRef before = text.slice(lineAt(text, offset).begin, word.begin);
  if (before.trim() != "//" || llvm::any_of(word.in(text), llvm::isLower)) return std::nullopt;
  const bool hasColon = text.substr(word.end).starts_with(":");
  llvm::SmallSetVector<StringRef, 4> prefixes;
  for (const ir::lit::Checker& checker : test.checkers().list) {
    if (!checker.scope.touches(offset)) continue;
    prefixes.insert(checker.prefixes.begin(), checker.prefixes.end());
  }
  Completions found{word};
  const auto offer = [&](const std::string& head, ir::lit::DirectiveKind kind) {
    found.items.push_back(
        {.label = head, .detail = meaningOf(kind).str(), .snippet = hasColon ? "" : head + ": "});
  };
  for (const StringRef prefix : prefixes) {
    offer(prefix.str(), ir::lit::DirectiveKind::Plain);
    for (const auto [index, suffix] : llvm::enumerate(ir::lit::directiveSuffixes())) {
      offer((prefix + suffix).str(), static_cast<ir::lit::DirectiveKind>(index + 1));
    }
  }
  return found;
}

}  // namespace

std::optional<Completions> completeInTest(StringRef text, const ir::lit::Test& test,
                                          Offset offset) {
  const ir::lit::Directive* directive = test.directiveAt(offset);
  if (directive != nullptr && offset > directive->pattern.begin) {
    return completeVariable(text, test, *directive, offset);
  }
  return completeHead(text, test, offset);
}

}  // namespace oplens::lsp
