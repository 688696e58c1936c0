#include "core/ir/test_comments.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>

namespace oplens::ir {
namespace {

bool isInPrefix(char c) { return llvm::isAlnum(c) || c == '-' || c == '_'; }

StringRef bodyOf(StringRef comment) { return comment.ltrim("/ \t"); }

bool isForLit(StringRef word) {
  return llvm::StringSwitch<bool>(word)
      .Cases("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE", "COM", true)
      .Default(false);
}

bool isForPeople(StringRef word) {
  return llvm::StringSwitch<bool>(word)
      .Cases("TODO", "FIXME", "NOTE", "NB", "XXX", "HACK", "WARNING", "IMPORTANT", "BUG", true)
      .Default(word.size() < 2);
}

/// `A-NEXT` gives `A`.
StringRef withoutSuffix(StringRef word) {
  for (const StringRef suffix : {"-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY"}) {
    if (word.consume_back(suffix)) return word;
  }
  return word.split("-COUNT-").first;
}

}  // namespace

TestComments::TestComments(StringRef text, ArrayRef<Range> comments) : run_(text) {
  for (const Range comment : comments) {
    StringRef rest = bodyOf(comment.in(text));
    if (!isForLit(rest.take_while(isInPrefix))) continue;
    while (!(rest = rest.split("check-prefix").second).empty()) {
      rest.consume_front("es");
      const StringRef list =
          rest.ltrim("= '\"").take_while([](char c) { return isInPrefix(c) || c == ','; });
      for (const StringRef prefix : llvm::split(list, ',')) prefixes_.insert(prefix);
    }
  }
}

bool TestComments::isCheck(StringRef comment) const {
  const StringRef body = bodyOf(comment);
  const StringRef word = body.take_while(isInPrefix);
  if (word.starts_with("CHECK")) return true;
  const StringRef rest = body.drop_front(word.size());
  if (word.empty() || (!rest.starts_with(":") && !rest.starts_with("{LITERAL}"))) return false;
  const StringRef prefix = withoutSuffix(word);
  if (prefix != word || prefixes_.contains(prefix)) return true;
  // A prefix may also come from lit's configuration; by custom it is in capitals.
  return llvm::isUpper(word.front()) && llvm::none_of(word, llvm::isLower) && !isForLit(word) &&
         !isForPeople(word);
}

bool TestComments::isDirective(StringRef comment) const {
  const StringRef body = bodyOf(comment);
  const StringRef word = body.take_while(isInPrefix);
  return run_.splitsAt(comment) || !run_.partOpenedBy(comment).empty() || isCheck(comment) ||
         (isForLit(word) && body.drop_front(word.size()).starts_with(":"));
}

}  // namespace oplens::ir
