#include "lsp/ir/lit/test_output.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include "core/source/line_index.h"
#include "core/source/text.h"

namespace oplens::lsp {
namespace {

constexpr size_t kMaxFailures = 100;
constexpr size_t kLongestQuote = 200;

/// Without colours, and without the margin that lit gives a command's output.
std::string plainLine(StringRef line) {
  std::string plain;
  while (line.contains("\x1B[")) {
    const auto [before, code] = line.split("\x1B[");
    plain += before;
    line = code.drop_until(llvm::isAlpha).substr(1);
  }
  plain += line.rtrim();
  return plain.starts_with("# | ") ? plain.substr(4) : plain;
}

uint32_t numberIn(StringRef digits) {
  uint32_t number = 0;
  return digits.getAsInteger(10, number) ? 0 : number;
}

class TestOutputReader {
 public:
  TestOutputReader(StringRef fileName, StringRef text, const ir::lit::Test& test)
      : fileName_(fileName), text_(text), lines_(text), test_(test) {}

  TestOutput read(StringRef output) {
    std::string previous;
    for (const StringRef raw : llvm::split(output, '\n')) {
      const std::string line = plainLine(raw);
      if (!previous.empty()) readNote(previous, line);
      previous = readLine(line) ? "" : line;
    }
    if (found_.failures.empty() && command_) {
      found_.failures.push_back({*command_, "this command failed" + complaint_});
    }
    return std::move(found_);
  }

 private:
  using Groups = SmallVector<StringRef, 8>;

  /// False if it may be a note on the last error.
  bool readLine(StringRef line) {
    Groups groups;
    if (verdict_.match(line, &groups)) {
      found_.verdict = groups[1].str();
    } else if (line.contains("RUN: at line ") && !line.starts_with(": 'RUN")) {
      // lit stops at the first command that fails. Old releases list all of them first, after `:`.
      found_.failures.clear();
      complaint_.clear();
      isInError_ = false;
      command_ = placeOf(numberIn(line.split("RUN: at line ").second.take_while(llvm::isDigit)), 1);
    } else if (inSplit_.match(line, &groups)) {
      addError(groups[1], numberIn(groups[2]) + numberIn(groups[3]) - 1, groups[4], groups[5]);
    } else if (located_.match(line, &groups)) {
      addError(groups[1], numberIn(groups[2]), groups[3], groups[4]);
    } else {
      const bool complains = line.contains_insensitive("error") || line.contains("not found");
      if (complains && complaint_.empty() && !line.starts_with("#")) {
        complaint_ = ": " + printable(line.trim().take_front(kLongestQuote));
      }
      return false;
    }
    return true;
  }

  void addError(StringRef path, uint32_t line, StringRef column, StringRef message) {
    const std::optional<Range> place = placeOf(lineInTest(path, line), numberIn(column));
    isInError_ = place && found_.failures.size() < kMaxFailures;
    if (isInError_) found_.failures.push_back({*place, printable(message)});
    if (complaint_.empty()) complaint_ = ": " + printable(message.take_front(kLongestQuote));
  }

  /// FileCheck's notes on its input, each with the line of that input under it.
  void readNote(StringRef line, StringRef quoted) {
    const auto [place, note] = line.split(": note: ");
    if (!isInError_ || note.empty()) return;
    std::string& message = found_.failures.back().message;
    if (note.starts_with("with \"")) {
      message += "\n" + printable(note.take_front(kLongestQuote));
    } else if (note.ends_with(" here")) {
      message += formatted("\n{0}: {1}", printable(note),
                           printable(quoted.trim().take_front(kLongestQuote)));
    }
  }

  /// From 1; 0 if the path is neither the test nor a part that `split-file` cut from it.
  uint32_t lineInTest(StringRef path, uint32_t line) const {
    const StringRef name = llvm::sys::path::filename(path.trim());
    const bool keepsNumbers = llvm::any_of(test_.script().commands(), [](const auto& command) {
      return llvm::is_contained(command.words, "--leading-lines");
    });
    for (const ir::lit::Part& part : test_.script().parts()) {
      if (name == fileName_ || llvm::sys::path::filename(part.name) != name) continue;
      return keepsNumbers ? line : lines_.lineOf(part.range.begin) + 1 + line;
    }
    return name == fileName_ ? line : 0;
  }

  /// The directive at that place, or else the rest of its line.
  std::optional<Range> placeOf(uint32_t line, uint32_t column) const {
    if (line == 0 || line > lines_.lineCount()) return std::nullopt;
    const Range whole = lines_.lineRange(line - 1);
    const Offset at = lines_.offsetOf({line - 1, std::max(column, 1U) - 1}, ColumnUnit::Byte);
    if (const ir::lit::Directive* directive = test_.directiveAt(at)) {
      return directive->head.through(directive->pattern);
    }
    return at < whole.end ? Range{at, whole.end} : whole;
  }

  const llvm::Regex verdict_{"^(PASS|FLAKYPASS|XFAIL|UNSUPPORTED|FAIL|XPASS|UNRESOLVED|TIMEOUT): "};
  const llvm::Regex inSplit_{
      "^within split at (.+):([0-9]+) offset :([0-9]+):([0-9]+): error: (.*)"};
  const llvm::Regex located_{"^(.+):([0-9]+):([0-9]+): error: (.*)"};
  StringRef fileName_;
  StringRef text_;
  LineIndex lines_;
  const ir::lit::Test& test_;
  TestOutput found_;
  std::optional<Range> command_;
  std::string complaint_;  ///< The command's first, after a colon.
  bool isInError_ = false;
};

}  // namespace

TestOutput readTestOutput(StringRef output, StringRef fileName, StringRef text,
                          const ir::lit::Test& test) {
  return TestOutputReader(fileName, text, test).read(output);
}

}  // namespace oplens::lsp
