#include "core/ir/lit/checkers.h"

#include <optional>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace oplens::ir::lit {
namespace {

/// Each one walks all the directives.
constexpr size_t kMostCheckers = 256;

bool takesValue(StringRef option) {
  return llvm::is_contained(
      {"check-prefix", "check-prefixes", "comment-prefixes", "input-file", "implicit-check-not",
       "dump-input", "dump-input-context", "dump-input-filter"},
      option);
}

struct FileCheckCall {
  Checker checker;
  StringRef checkFile;
};

FileCheckCall readOptions(ArrayRef<std::string> words) {
  FileCheckCall call;
  Checker& checker = call.checker;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = words[i];
    if (const StringRef redirection = word.ltrim("012"); redirection.find_first_of("<>") == 0) {
      if (redirection.ltrim("<>").empty()) ++i;
    } else if (word.consume_front("-D")) {
      // `-DX=a`, or for a number `-D#%x,X=1`.
      StringRef name = word.split('=').first;
      name = name.substr(name.find_last_of("#,") + 1).trim();
      if (!name.empty()) checker.givenVariables.push_back(name.str());
    } else if (word.starts_with("-")) {
      auto [option, value] = word.ltrim('-').split('=');
      if (takesValue(option) && !word.contains('=') && i + 1 < words.size()) value = words[++i];
      if (option == "enable-var-scope") checker.scopesVariables = value != "false" && value != "0";
      if (!option.ends_with("-prefix") && !option.ends_with("-prefixes")) continue;
      checker.hasUnknownOptions |= value.contains('%') || value.contains('$');
      for (const StringRef prefix : llvm::split(value, ',')) {
        if (option.starts_with("check-")) checker.prefixes.push_back(prefix.str());
        if (option.starts_with("comment-")) checker.commentPrefixes.push_back(prefix.str());
      }
    } else if (hasUnknownSubstitution(word)) {
      checker.hasUnknownOptions = true;
    } else if (call.checkFile.empty()) {
      call.checkFile = word;
    }
  }
  return call;
}

std::optional<Range> scopeOf(StringRef checkFile, const Script& script, StringRef text) {
  if (checkFile == "%s") return Range::at(0, text.size());
  for (const Part& part : script.parts()) {
    if (llvm::sys::path::filename(part.name) == llvm::sys::path::filename(checkFile)) {
      return part.range;
    }
  }
  return std::nullopt;
}

}  // namespace

Checker Checker::plain(Range scope) {
  return {.scope = scope, .prefixes = {"CHECK"}, .commentPrefixes = {"COM", "RUN"}};
}

bool namesFileCheck(StringRef word) {
  const StringRef name = llvm::sys::path::filename(word).ltrim("%{").rtrim("}-0123456789");
  return name.equals_insensitive("FileCheck") || name.equals_insensitive("FileCheck.exe");
}

bool hasUnknownSubstitution(StringRef word) {
  if (word.contains('$')) return true;
  while (!(word = word.split('%').second).empty()) {
    const StringRef name = word.ltrim("/:").take_while(llvm::isAlnum);
    if (name.size() != 1 || !StringRef("sSptT").contains(name.front())) return true;
  }
  return false;
}

bool isOpaque(const Command& command) {
  if (command.call().empty()) return false;
  const StringRef program = command.call().front();
  const StringRef name = llvm::sys::path::filename(program);
  if (namesFileCheck(program)) return false;
  return program.contains('%') || program.contains('$') || name.ends_with(".sh") ||
         name.ends_with(".py") || name.starts_with("python") ||
         name.contains_insensitive("filecheck") ||
         llvm::is_contained({"sh", "bash", "source", "eval", "xargs"}, name);
}

Checkers findCheckers(const Script& script, StringRef text) {
  Checkers found;
  for (const Command& command : script.commands()) {
    const ArrayRef<std::string> words = ArrayRef(command.words).drop_until(namesFileCheck);
    FileCheckCall call = readOptions(words.empty() ? ArrayRef(command.words) : words.drop_front());
    Checker& checker = call.checker;
    for (const StringRef prefix : checker.prefixes) found.prefixes.insert(prefix);
    if (words.empty()) {
      // What feeds a pipe is there for its output, and so is no FileCheck in disguise.
      const bool endsInSubstitution = StringRef(command.words.back()).starts_with("%{");
      const bool mayCheck = !command.isPiped && (isOpaque(command) || endsInSubstitution);
      if (mayCheck || !checker.prefixes.empty()) found.areAllKnown = false;
      continue;
    }
    const std::optional<Range> scope = scopeOf(call.checkFile, script, text);
    // A temporary file may be made from this one.
    const bool isOtherFile = call.checkFile.starts_with("%S") || call.checkFile.starts_with("%p");
    const bool isFull = found.list.size() == kMostCheckers;
    if (checker.hasUnknownOptions || isFull || (!scope && !isOtherFile)) found.areAllKnown = false;
    if (!scope || isFull) continue;
    const Checker defaults = Checker::plain(*scope);
    if (checker.prefixes.empty()) checker.prefixes = defaults.prefixes;
    if (checker.commentPrefixes.empty()) checker.commentPrefixes = defaults.commentPrefixes;
    checker.lines = command.lines;
    checker.scope = *scope;
    for (const StringRef prefix : checker.prefixes) found.prefixes.insert(prefix);
    found.list.push_back(std::move(checker));
  }
  return found;
}

}  // namespace oplens::ir::lit
