#include "core/ir/run_lines.h"

#include <string_view>
#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace oplens::ir {
namespace {

/// The text after each `RUN:`, a line each. A line that ends in `\` goes on in the next.
std::string scriptOf(StringRef text) {
  constexpr std::string_view kRun = "RUN:";
  std::string script;
  for (size_t at = 0; (at = std::string_view(text).find(kRun, at)) != StringRef::npos;) {
    const StringRef line = text.substr(at + kRun.size()).split('\n').first;
    at += kRun.size() + line.size();
    StringRef command = line.rtrim();
    const bool goesOn = command.consume_back("\\");
    script += command.str() + (goesOn ? ' ' : '\n');
  }
  return script + '\n';
}

std::vector<RunLines::Command> commandsOf(StringRef script) {
  std::vector<RunLines::Command> commands;
  RunLines::Command command;
  std::string word;
  char quote = 0;
  for (const char c : script) {
    if (c == '\n') quote = 0;
    // The `&` of `2>&1` joins no commands.
    const bool endsCommand = StringRef("\n|;()").contains(c) || (c == '&' && !word.ends_with('>'));
    if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || (!endsCommand && !llvm::isSpace(c))) {
      word += c;
    } else {
      if (!word.empty()) command.push_back(std::exchange(word, {}));
      if (endsCommand && !command.empty()) commands.push_back(std::exchange(command, {}));
    }
  }
  return commands;
}

}  // namespace

RunLines::RunLines(StringRef text) : commands_(commandsOf(scriptOf(text))) {
  // Every comment is searched for each marker.
  constexpr size_t kMostMarkers = 16;
  for (const Command& command : commands_) {
    hasParts_ |= llvm::is_contained(command, "split-file");
    for (const StringRef word : command) {
      const StringRef marker = word.split("-split-input-file=").second;
      if (marker.empty() || llvm::is_contained(markers_, marker)) continue;
      if (markers_.size() < kMostMarkers) markers_.push_back(marker.str());
    }
  }
}

bool RunLines::splitsAt(StringRef comment) const {
  return llvm::any_of(markers_, [&](StringRef marker) {
    const StringRef rest = comment.split(marker).second.ltrim();
    return comment.contains(marker) && (rest.empty() || rest.starts_with("//"));
  });
}

StringRef RunLines::partOpenedBy(StringRef line) const {
  if (!line.consume_front("//")) line = line.substr(1);
  return hasParts_ && line.consume_front("--- ") ? line.trim() : StringRef();
}

}  // namespace oplens::ir
