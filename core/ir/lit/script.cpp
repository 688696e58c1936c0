#include "core/ir/lit/script.h"

#include <string_view>
#include <utility>

#include <llvm/ADT/StringExtras.h>

namespace oplens::ir::lit {
namespace {

/// `REDEFINE` comes before `DEFINE`, with which it ends.
constexpr llvm::StringLiteral kKeywords[] = {"RUN",      "REDEFINE",    "DEFINE",       "XFAIL",
                                             "REQUIRES", "UNSUPPORTED", "ALLOW_RETRIES"};

/// The next line of lit's, from its keyword on. lit finds a keyword anywhere, even within a word.
StringRef findKeywordLine(StringRef text, size_t from) {
  for (size_t colon = from; (colon = text.find(':', colon)) != StringRef::npos; ++colon) {
    if (colon == from || !llvm::isUpper(text[colon - 1])) continue;
    for (const StringRef keyword : kKeywords) {
      if (!text.slice(from, colon).ends_with(keyword)) continue;
      return text.substr(colon - keyword.size()).split('\n').first.rtrim();
    }
  }
  return {};
}

class Substitutions {
 public:
  /// `%{name} = value`
  void define(StringRef line) {
    const auto [left, value] = line.split('=');
    const StringRef name = left.trim();
    if (!name.starts_with("%{") || !name.ends_with("}")) return;
    const auto old = llvm::find_if(values_, [&](const auto& entry) { return entry.first == name; });
    if (old != values_.end()) {
      old->second = value.trim();
    } else if (values_.size() < kMostNames) {
      values_.emplace_back(name, value.trim());
    }
  }

  /// The newest first, as lit does it, so that a value may use the names defined before it.
  std::string expand(std::string line) {
    if (!StringRef(line).contains("%{")) return line;
    for (const auto& [name, value] : llvm::reverse(values_)) {
      std::string expanded;
      StringRef rest = line;
      for (size_t at = 0; value.size() < budget_ && (at = rest.find(name)) != StringRef::npos;) {
        budget_ -= value.size();
        expanded += rest.take_front(at).str() + value;
        rest = rest.drop_front(at + name.size());
      }
      if (rest.size() != line.size()) line = expanded + rest.str();
    }
    return line;
  }

 private:
  static constexpr size_t kMostNames = 256;

  std::vector<std::pair<std::string, std::string>> values_;
  /// Values that use each other can double a line with each name. Past this, names stay as they
  /// are.
  size_t budget_ = 1 << 20;
};

void splitIntoCommands(StringRef line, Range lines, std::vector<Command>& commands) {
  std::vector<std::string> words;
  std::string word;
  const auto endWord = [&] {
    if (!word.empty()) words.push_back(std::exchange(word, {}));
  };
  const auto endCommand = [&](bool isPiped) {
    endWord();
    if (!words.empty()) commands.push_back({std::exchange(words, {}), lines, isPiped});
  };
  char quote = 0;
  for (const auto [index, c] : llvm::enumerate(line)) {
    if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0) {
      word += c;
    } else if (llvm::isSpace(c)) {
      endWord();
    } else if (StringRef("|;()").contains(c) || (c == '&' && !word.ends_with('>'))) {
      // The `&` of `2>&1` joins no commands, and `||` is no pipe.
      endCommand(c == '|' && !line.substr(index).starts_with("||"));
    } else {
      word += c;
    }
  }
  endCommand(false);
}

bool setsEnvironment(StringRef word) { return word == "env" || word.contains('='); }
bool negates(StringRef word) { return word == "not" || word == "!"; }

}  // namespace

bool isKeyword(StringRef word) { return llvm::is_contained(kKeywords, word); }

ArrayRef<std::string> Command::call() const {
  return ArrayRef(words).drop_while(
      [](StringRef word) { return setsEnvironment(word) || negates(word) || word == "--crash"; });
}

bool Command::mustFail() const {
  return llvm::any_of(ArrayRef(words).drop_back(call().size()), negates);
}

Script::Script(StringRef text) {
  // The standard library's search skips to each 'R', which is many times faster than LLVM's here.
  if (std::string_view(text).find("RUN:") == StringRef::npos) return;
  readKeywordLines(text);
  readSplits(text);
}

void Script::readKeywordLines(StringRef text) {
  Substitutions substitutions;
  // A line that ends in `\` goes on in the next one that has the same keyword.
  StringRef openKeyword;
  std::string joined;
  Range lines;
  const auto finish = [&] {
    if (openKeyword == "RUN") splitIntoCommands(substitutions.expand(joined), lines, commands_);
    if (openKeyword.ends_with("DEFINE")) substitutions.define(joined);
    openKeyword = {};
    joined.clear();
  };
  for (StringRef line = findKeywordLine(text, 0); !line.empty();
       line = findKeywordLine(text, keywordLines_.back().end)) {
    const Range range = keywordLines_.emplace_back(Range::of(line, text));
    auto [keyword, rest] = line.split(':');
    mayFail_ |= keyword == "XFAIL";
    if (keyword == "RUN") runLines_.push_back(range);
    if (keyword != "RUN" && !keyword.ends_with("DEFINE")) continue;
    if (keyword != openKeyword) finish();
    lines = openKeyword.empty() ? range : lines.through(range);
    openKeyword = keyword;
    const bool goesOn = rest.consume_back("\\");
    joined += rest.str() + ' ';
    if (!goesOn) finish();
  }
  finish();
}

void Script::readSplits(StringRef text) {
  // Every comment is searched for each marker.
  constexpr size_t kMostMarkers = 16;
  for (const Command& command : commands_) {
    hasParts_ |= llvm::is_contained(command.words, "split-file");
    for (const StringRef word : command.words) {
      const StringRef marker = word.split("-split-input-file=").second;
      if (marker.empty() || llvm::is_contained(markers_, marker)) continue;
      if (markers_.size() < kMostMarkers) markers_.push_back(marker.str());
    }
  }
  if (!hasParts_) return;
  for (const StringRef line : llvm::split(text, '\n')) {
    const StringRef name = partOpenedBy(line);
    if (name.empty()) continue;
    const Offset begin = Range::of(line, text).begin;
    if (!parts_.empty()) parts_.back().range.end = begin;
    parts_.push_back({name, Range::at(begin, text.size() - begin)});
  }
}

bool Script::splitsAt(StringRef comment) const {
  return llvm::any_of(markers_, [&](StringRef marker) {
    const StringRef rest = comment.split(marker).second.ltrim();
    return comment.contains(marker) && (rest.empty() || rest.starts_with("//"));
  });
}

StringRef Script::partOpenedBy(StringRef line) const {
  if (!line.consume_front("//")) line = line.substr(1);
  return hasParts_ && line.consume_front("--- ") ? line.trim() : StringRef();
}

}  // namespace oplens::ir::lit
