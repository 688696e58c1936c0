#include "workspace/baseline.h"

#include <algorithm>
#include <optional>
#include <tuple>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Path.h>

#include "core/source/line_hash.h"
#include "core/source/text.h"
#include "workspace/content.h"
#include "workspace/file_io.h"

namespace oplens::workspace {
namespace {

constexpr StringRef kBaselineMark = "oplens-baseline";
constexpr StringRef kBaselineVersion = "1";

/// As one word, which reads as neither a comment nor a mark of a merge conflict.
std::string percentEncoded(StringRef name) {
  const llvm::UTF8* start = name.bytes_begin();
  const bool isUtf8 = llvm::isLegalUTF8String(&start, name.bytes_end()) != 0;
  std::string word;
  for (const char c : name) {
    const bool isPlain =
        llvm::isASCII(c) ? llvm::isPrint(c) && !StringRef(" %#<=>|").contains(c) : isUtf8;
    word += isPlain ? std::string{c} : "%" + llvm::toHex(StringRef(&c, 1));
  }
  return word;
}

std::optional<std::string> percentDecoded(StringRef word) {
  std::string name;
  while (word.contains('%')) {
    const auto [plain, rest] = word.split('%');
    std::string byte;
    if (rest.size() < 2 || !llvm::tryGetFromHex(rest.take_front(2), byte)) return std::nullopt;
    name += plain.str() + byte;
    word = rest.drop_front(2);
  }
  return name + word.str();
}

StringRef consumeField(StringRef& line) {
  const StringRef field = line.take_until(llvm::isSpace);
  line = line.drop_front(field.size()).ltrim();
  return field;
}

bool isMarkOfConflict(StringRef line) {
  return llvm::is_contained({"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, line.take_front(7));
}

bool isPartOfName(char c) { return llvm::isAlnum(c) || StringRef("_.$-").contains(c); }

/// The name of the function or the op whose definition the line opens, or nothing. It goes by the
/// text alone, so that it stays the same when a dialect is learned or the file does not parse.
StringRef scopeOpenedBy(StringRef line, Language language) {
  if (language == Language::Yaml) {
    // An op's name is one level deep, and the names of its args are in a list.
    const bool isOpName = line.consume_front("  name:");
    return isOpName ? line.ltrim(" '\"").take_while(isPartOfName) : StringRef();
  }
  line = line.ltrim();
  if (language != Language::Ir) {
    if (!line.consume_front("def ") && language != Language::Formula) return {};
    const StringRef name = line.take_while(isPartOfName);
    return line.drop_front(name.size()).starts_with("(") ? name : StringRef();
  }
  const StringRef head = line.take_while([](char c) { return isPartOfName(c) || c == ' '; });
  const StringRef rest = line.drop_front(head.size());
  if (head.empty() || head.contains("call") || !rest.starts_with("@")) return {};
  const StringRef name = rest.take_front(1 + rest.drop_front().take_while(isPartOfName).size());
  return rest.drop_front(name.size()).ltrim().starts_with("(") ? name : StringRef();
}

std::vector<StringRef> scopesIn(StringRef text, Language language) {
  std::vector<StringRef> names;
  for (const StringRef line : llvm::split(text, '\n')) {
    if (const StringRef name = scopeOpenedBy(line, language); !name.empty()) names.push_back(name);
  }
  return names;
}

}  // namespace

ArrayRef<BaselineEntry> Baseline::entriesOf(StringRef file) const {
  const auto found = entries.find(file);
  return found == entries.end() ? ArrayRef<BaselineEntry>() : ArrayRef(found->second);
}

std::string Baseline::str() const {
  std::vector<std::string> lines;
  for (const auto& [file, ofFile] : entries) {
    const std::string name = percentEncoded(relativePath(llvm::sys::path::parent_path(path), file));
    for (const BaselineEntry& entry : ofFile) {
      lines.push_back(formatted("{0} {1} {2} {3} {4}\n", name, entry.scope, entry.rule,
                                entry.lineHash, entry.message));
    }
  }
  llvm::sort(lines);
  return formatted(
      "# Findings that oplens does not report. 'oplens check --write-baseline' writes this file.\n"
      "{0} {1}\n{2}",
      kBaselineMark, kBaselineVersion, llvm::join(lines, ""));
}

Result<Baseline, Failure> parseBaseline(StringRef path, StringRef text) {
  if (!wideEncodingOf(text).empty()) return Failure{path.str(), encodingProblem(text)->message};
  text.consume_front(kByteOrderMark);
  Baseline baseline{path.str()};
  const LineIndex lines(text);
  bool hasMark = text.trim().empty();
  const std::string notOne = formatted("this is no baseline, which starts with '{0} {1}'",
                                       kBaselineMark, kBaselineVersion);
  for (uint32_t number = 0; number < lines.lineCount(); ++number) {
    const auto failure = [&](std::string message) {
      return Failure{path.str(), std::move(message), Position{number, 0}};
    };
    StringRef line = lines.lineRange(number).in(text).trim();
    if (line.empty() || line.starts_with("#")) continue;
    if (isMarkOfConflict(line)) {
      return failure(
          "this is a merge conflict; keep the lines of both sides, then run 'oplens check "
          "--prune-baseline'");
    }
    const StringRef first = consumeField(line);
    if (first == kBaselineMark && !line.contains(' ')) {
      hasMark = true;
      if (line == kBaselineVersion) continue;
      return failure(formatted("this baseline is of version '{0}', and this oplens reads only {1}",
                               line, kBaselineVersion));
    }
    if (!hasMark) return failure(notOne);
    const std::optional<std::string> file = percentDecoded(first);
    BaselineEntry entry{consumeField(line).str(), consumeField(line).str(),
                        consumeField(line).str(), line.str()};
    if (!file || entry.lineHash.empty() || !llvm::all_of(entry.lineHash, llvm::isHexDigit)) {
      return failure("expected a file, a function, a rule, a hash and a message on this line");
    }
    baseline.entries[absolutePath((llvm::sys::path::parent_path(path) + "/" + *file).str())]
        .push_back(std::move(entry));
  }
  if (!hasMark) return Failure{path.str(), notOne};
  return baseline;
}

std::vector<BaselineEntry> entriesFor(StringRef text, Language language,
                                      ArrayRef<Diagnostic> findings) {
  if (findings.empty()) return {};
  const std::vector<StringRef> scopes = scopesIn(text, language);
  LineHasher lines(text);
  std::vector<BaselineEntry> entries;
  entries.reserve(findings.size());
  for (const Diagnostic& found : findings) {
    const auto next = llvm::partition_point(
        scopes, [&](StringRef name) { return Range::of(name, text).begin <= found.range.begin; });
    entries.push_back({next == scopes.begin() ? "-" : std::prev(next)->str(), found.rule.str(),
                       lines.hashAt(found.range.begin),
                       StringRef(printable(found.message)).trim().str()});
  }
  return entries;
}

std::vector<BaselineEntry> dropKnown(ArrayRef<BaselineEntry> known, StringRef text,
                                     Language language, std::vector<Diagnostic>& findings) {
  if (known.empty()) return {};
  const std::vector<BaselineEntry> found = entriesFor(text, language, findings);
  std::vector<bool> isUsed(known.size());
  std::vector<bool> isSilenced(found.size());
  const auto matchBy = [&](auto... fields) {
    const auto keyOf = [&](const BaselineEntry& entry) {
      return std::tie(entry.rule, entry.*fields...);
    };
    std::multimap<decltype(keyOf(known.front())), size_t> unused;
    for (size_t i = 0; i < known.size(); ++i) {
      if (!isUsed[i]) unused.emplace(keyOf(known[i]), i);
    }
    for (size_t i = 0; i < found.size(); ++i) {
      const auto match = unused.find(keyOf(found[i]));
      if (isSilenced[i] || match == unused.end()) continue;
      isSilenced[i] = true;
      isUsed[match->second] = true;
      unused.erase(match);
    }
  };
  matchBy(&BaselineEntry::scope, &BaselineEntry::lineHash, &BaselineEntry::message);
  matchBy(&BaselineEntry::scope, &BaselineEntry::lineHash);
  matchBy(&BaselineEntry::lineHash);
  matchBy(&BaselineEntry::scope, &BaselineEntry::message);

  std::vector<Diagnostic> left;
  for (size_t i = 0; i < findings.size(); ++i) {
    if (!isSilenced[i]) left.push_back(std::move(findings[i]));
  }
  findings = std::move(left);
  std::vector<BaselineEntry> gone;
  for (size_t i = 0; i < known.size(); ++i) {
    if (!isUsed[i]) gone.push_back(known[i]);
  }
  return gone;
}

}  // namespace oplens::workspace
