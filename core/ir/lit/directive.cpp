#include "core/ir/lit/directive.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::ir::lit {
namespace {

/// Takes the suffix off the word.
DirectiveKind consumeSuffix(StringRef& word) {
  for (const auto [index, suffix] : llvm::enumerate(directiveSuffixes())) {
    if (word.consume_back(suffix)) return static_cast<DirectiveKind>(index + 1);
  }
  const auto [prefix, count] = word.rsplit("-COUNT-");
  uint32_t times = 0;
  if (count.getAsInteger(10, times) || times == 0) return DirectiveKind::Plain;
  word = prefix;
  return DirectiveKind::Count;
}

bool consumeLiteral(StringRef& text) {
  StringRef rest = text;
  if (!rest.consume_front("{")) return false;
  rest = rest.ltrim(" \t");
  if (!rest.consume_front("LITERAL")) return false;
  rest = rest.ltrim(" \t");
  if (!rest.consume_front("}")) return false;
  text = rest;
  return true;
}

}  // namespace

ArrayRef<StringRef> directiveSuffixes() {
  static constexpr StringRef kSuffixes[] = {"-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"};
  return kSuffixes;
}

bool isInPrefix(char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; }

std::optional<Head> readHead(StringRef text, const Checkers& checkers) {
  Head head{.prefix = text.take_while(isInPrefix)};
  StringRef rest = text.drop_front(head.prefix.size());
  head.isLiteral = consumeLiteral(rest);
  if (!rest.consume_front(":")) return std::nullopt;
  head.size = text.size() - rest.size();
  if (!checkers.prefixes.contains(head.prefix)) head.kind = consumeSuffix(head.prefix);
  if (head.prefix.empty()) return std::nullopt;
  return head;
}

bool isForPeople(StringRef word) {
  return llvm::is_contained(
      {"TODO", "FIXME", "NOTE", "NB", "XXX", "HACK", "WARNING", "IMPORTANT", "BUG"}, word);
}

bool looksLikeDirective(const Head& head) {
  const StringRef word = head.prefix;
  if (head.kind != DirectiveKind::Plain || word.starts_with("CHECK")) return true;
  return word.size() > 1 && llvm::isUpper(word.front()) && llvm::none_of(word, llvm::isLower) &&
         !isKeyword(word) && word != "COM" && !isForPeople(word);
}

bool isForTools(StringRef comment, const Script& script, const Checkers& checkers) {
  const StringRef body = bodyOf(comment);
  if (body.starts_with("CHECK") || script.splitsAt(comment)) return true;
  if (!script.partOpenedBy(comment).empty()) return true;
  const std::optional<Head> head = readHead(body, checkers);
  return head && (looksLikeDirective(*head) || checkers.prefixes.contains(head->prefix) ||
                  isKeyword(head->prefix) || head->prefix == "COM");
}

}  // namespace oplens::ir::lit
