#include "core/ir/dump_log.h"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include "core/ir/lexer.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// Reads `CSE Failed (cse) ('func.func' operation: @f)`, which `main` spells
/// `CSE Failed: cse{options} (...)`. A pass's C++ name may hold `::` and `(anonymous namespace)`.
void readPassOf(StringRef rest, Dump& dump) {
  if (const size_t at = rest.rfind(" ('"); at != StringRef::npos && rest.ends_with(")")) {
    dump.symbol = rest.substr(at).drop_back().split("operation: @").second;
    rest = rest.take_front(at);
  }
  rest.consume_back(" ***");
  if (rest.contains(": ")) {
    std::tie(rest, dump.flag) = rest.split(": ");
    dump.flag = dump.flag.take_until([](char c) { return c == '{' || c == '('; });
  } else if (rest.contains(" (") && rest.consume_back(")")) {
    std::tie(rest, dump.flag) = rest.rsplit(" (");
  }
  if (rest.consume_back(" Failed")) dump.moment = Dump::Moment::AfterFailure;
  dump.pass = rest.trim();
}

std::optional<Dump> readDumpHeader(StringRef text, Range line) {
  StringRef rest = line.in(text);
  if (line.begin == 0 && rest.consume_front(kByteOrderMark)) line.begin = kByteOrderMark.size();
  rest = rest.trim();
  // The stars are of LLVM 12 and before.
  if (!rest.consume_front("// -----// IR Dump ") && !rest.consume_front("// *** IR Dump ")) {
    return std::nullopt;
  }
  Dump dump{.header = line};
  if (rest.consume_front("Before ")) {
    dump.moment = Dump::Moment::Before;
  } else if (!rest.consume_front("After ")) {
    return std::nullopt;
  }
  readPassOf(rest.split("//-----").first.rtrim(), dump);
  return dump;
}

std::optional<Dump> findDumpHeader(StringRef text, size_t from) {
  while ((from = std::string_view(text).find("IR Dump ", from)) != StringRef::npos) {
    const Range line = lineAt(text, static_cast<Offset>(from));
    if (std::optional<Dump> dump = readDumpHeader(text, line)) return dump;
    from = line.end;
  }
  return std::nullopt;
}

StringRef leadingName(StringRef line) {
  return line.take_while([](char c) { return llvm::isAlnum(c) || StringRef("_.$-").contains(c); });
}

bool definesAlias(StringRef line) {
  if (!line.consume_front("#") && !line.consume_front("!")) return false;
  return line.substr(leadingName(line).size()).ltrim().starts_with("=");
}

bool opensModule(StringRef line) {
  line.consume_front("\"");
  return leadingName(line) == "module" || leadingName(line) == "builtin.module";
}

/// For a line that is not indented. `a.mlir:3:1: error: ...` and `run.sh failed` are not IR.
bool looksLikeIr(StringRef line) {
  const StringRef name = leadingName(line.ltrim('"'));
  const StringRef rest = line.ltrim('"').substr(name.size());
  if (name.empty()) {
    return StringRef("%^{})").contains(line.front()) || line.starts_with("#-}") ||
           definesAlias(line);
  }
  if (line.front() == '"') return rest.starts_with("\"(");
  if (!llvm::isAlpha(name.front()) || !rest.starts_with(" ")) return false;
  if (name.contains('.') || name == "module" || name == "func") {
    return rest.find_first_of("@%{\"") != StringRef::npos;
  }
  // A misspelled `module {` must still draw its error.
  return rest.ends_with("{") && !rest.contains(':');
}

/// The first `@name` of an op's first line, or its `sym_name` in generic form.
StringRef symbolOnLine(StringRef line) {
  if (line.starts_with("\"")) return line.split("sym_name = \"").second.split('"').first;
  const StringRef name = line.split('{').first.split('@').second;
  return name.starts_with("\"") ? name.drop_front().split('"').first : leadingName(name);
}

/// Sorts the lines between two headers, or before the first, into IR and foreign text.
class SectionReader {
 public:
  SectionReader(StringRef text, std::vector<Dump>& dumps, std::vector<Range>& foreign)
      : text_(text), dumps_(dumps), foreign_(foreign) {}

  void read(Range section, const std::optional<Dump>& header) {
    end_ = section.end;
    Offset at = readCode(section.begin, header);
    while (at < end_) {
      const Offset output = header ? findOutput(at) : end_;
      if (output > at) foreign_.push_back({at, output});
      if (output == end_) break;
      at = readCode(output, Dump{.moment = Dump::Moment::Output, .header = Range::at(output)});
    }
  }

  /// A module that a pass ran on inside another is printed like the outermost, but with one blank
  /// line after it instead of two.
  void markNestedModules() {
    for (const auto& [index, line] : modulesBeforeOneBlank_) {
      if (indentedModules_.contains(line)) dumps_[index].isWholeModule = false;
    }
  }

 private:
  StringRef lineFrom(Offset at) const {
    return text_.slice(at, std::min<size_t>(text_.find('\n', at), end_ - 1) + 1);
  }

  /// Where the op starts, after any aliases from `at` on.
  Offset skipAliases(Offset at) const {
    while (at < end_ && definesAlias(lineFrom(at))) at += lineFrom(at).size();
    return at;
  }

  /// A diagnostic may show a module too: as a source line over a caret, or as its current op.
  Offset findOutput(Offset at) const {
    for (StringRef previous; at < end_;) {
      const Offset op = skipAliases(at);
      if (op == end_) break;
      const StringRef line = lineFrom(op);
      const Offset next = op + line.size();
      const bool isQuoted = previous.rtrim().ends_with("current operation:") ||
                            (next < end_ && lineFrom(next).trim().rtrim('~') == "^");
      if (opensModule(line) && looksLikeIr(line.rtrim()) && !isQuoted) return at;
      previous = line;
      at = next;
    }
    return end_;
  }

  /// Asked only at a line that might end the code, so that most dumps are never lexed.
  bool isInsideOp(Offset at) {
    Lexer lexer(text_, {std::exchange(lexed_, at), at});
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      depth_ += token.kind == Tok::LBrace ? 1 : token.kind == Tok::RBrace ? -1 : 0;
    }
    return depth_ > 0;
  }

  /// Reads as far as the IR goes, adds the dump if there is one, and returns where it stopped.
  Offset readCode(Offset begin, std::optional<Dump> dump) {
    lexed_ = begin;
    depth_ = 0;
    Offset at = begin;
    Offset codeEnd = begin;
    StringRef opLine;
    size_t ops = 0;
    size_t blanks = 0;
    for (; at < end_; at += lineFrom(at).size()) {
      const StringRef line = lineFrom(at).rtrim();
      StringRef words = line.ltrim();
      if (words.empty()) {
        ++blanks;
        continue;
      }
      const bool isIndented = words.size() < line.size();
      const bool isComment = words.starts_with("//");
      const bool isOp = llvm::isAlpha(words.front()) || words.front() == '"';
      if (isIndented && opensModule(words)) {
        words.consume_front("builtin.");
        indentedModules_.insert(words);
      }
      if (!isIndented && !isComment && (ops > 0 || !dump)) {
        const bool isNextModule =
            dump && blanks > 0 && skipAliases(at) < end_ && opensModule(lineFrom(skipAliases(at)));
        if ((isNextModule || !looksLikeIr(line)) && !isInsideOp(at)) break;
      }
      if (isOp && ops == 0) opLine = words;
      if (isOp && (ops == 0 || (!isIndented && !isInsideOp(at)))) ++ops;
      if (isComment) continue;
      codeEnd = at + lineFrom(at).size();
      blanks = 0;
    }
    if (!dump) return at;
    dump->code = {begin, codeEnd};
    const bool hasScope = dump->header.in(text_).contains("' operation");
    dump->isWholeModule = hasScope || ops != 1 || opensModule(opLine);
    if (!hasScope && ops == 1) dump->symbol = symbolOnLine(opLine);
    if (!hasScope && opensModule(opLine) && blanks == 1 && dump->moment != Dump::Moment::Output) {
      modulesBeforeOneBlank_.emplace_back(dumps_.size(), opLine);
    }
    dumps_.push_back(*dump);
    return at;
  }

  StringRef text_;
  std::vector<Dump>& dumps_;
  std::vector<Range>& foreign_;
  Offset end_ = 0;
  Offset lexed_ = 0;
  int64_t depth_ = 0;
  llvm::StringSet<> indentedModules_;
  std::vector<std::pair<size_t, StringRef>> modulesBeforeOneBlank_;
};

}  // namespace

StringRef Dump::passName() const {
  return moment == Moment::Output ? "output" : flag.empty() ? pass : flag;
}

std::string Dump::title() const {
  if (moment == Moment::Output) return "Output";
  return formatted("{0} {1}{2}", moment == Moment::Before ? "Before" : "After", passName(),
                   moment == Moment::AfterFailure ? " (failed)" : "");
}

DumpLog::DumpLog(StringRef text) {
  std::optional<Dump> next = findDumpHeader(text, 0);
  if (!next) return;
  SectionReader reader(text, dumps_, foreign_);
  const Offset start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  reader.read({start, next->header.begin}, std::nullopt);
  while (next) {
    const Dump header = *next;
    const Offset begin = wholeLines(text, Range::at(header.header.begin)).end;
    next = findDumpHeader(text, begin);
    reader.read({begin, next ? next->header.begin : static_cast<Offset>(text.size())}, header);
  }
  reader.markNestedModules();

  std::optional<size_t> lastWhole;
  llvm::StringMap<size_t> lastOfSymbol;
  for (const auto [index, dump] : llvm::enumerate(dumps_)) {
    if (dump.isWholeModule) {
      previous_.push_back(index > 0 ? std::optional<size_t>(index - 1) : std::nullopt);
      lastWhole = index;
      lastOfSymbol.clear();
    } else {
      const auto [last, isNew] = lastOfSymbol.try_emplace(dump.symbol, index);
      previous_.push_back(isNew ? lastWhole : std::exchange(last->second, index));
    }
  }
}

std::optional<size_t> DumpLog::indexAt(Offset offset) const {
  const auto after =
      llvm::partition_point(dumps_, [&](const Dump& dump) { return dump.header.begin <= offset; });
  if (after == dumps_.begin() || !after[-1].range().touches(offset)) return std::nullopt;
  return static_cast<size_t>(after - dumps_.begin() - 1);
}

std::optional<size_t> DumpLog::previous(size_t index) const { return previous_[index]; }

bool hasDumps(StringRef text) { return findDumpHeader(text, 0).has_value(); }

}  // namespace oplens::ir
