#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Unicode.h>

#include "core/source/text.h"
#include "linter/reports/formats.h"

namespace oplens::linter {
namespace {

constexpr StringRef kBold = "1";
constexpr StringRef kDim = "2";
constexpr StringRef kRed = "1;31";
constexpr StringRef kGreen = "1;32";
constexpr StringRef kYellow = "1;33";
constexpr StringRef kCyan = "1;36";

/// How much of a long line is shown on each side of the marked text, and of that text itself.
constexpr size_t kContextBytes = 100;
/// A message may quote the input, which can be any length.
constexpr size_t kMessageBytes = 2000;

bool isInsideCharacter(StringRef text, size_t at) {
  return at < text.size() && (text[at] & 0xC0) == 0x80;
}

std::string shown(StringRef source) {
  std::string text;
  for (const StringRef piece : llvm::split(source, '\t')) text += printable(piece) + "    ";
  return text.erase(text.size() - 4);
}

std::string shownHead(StringRef source, size_t maxBytes) {
  if (source.size() <= maxBytes) return shown(source);
  while (maxBytes > 0 && isInsideCharacter(source, maxBytes)) --maxBytes;
  return shown(source.take_front(maxBytes)) + "...";
}

std::string shownTail(StringRef source, size_t maxBytes) {
  if (source.size() <= maxBytes) return shown(source);
  size_t start = source.size() - maxBytes;
  while (isInsideCharacter(source, start)) ++start;
  return "..." + shown(source.drop_front(start));
}

size_t widthOf(StringRef text) {
  size_t width = 0;
  while (!text.empty()) {
    const StringRef character = text.take_front(characterBytes(text));
    const int columns = llvm::sys::unicode::columnWidthUTF8(character);
    width += columns < 0 ? 1 : columns;
    text = text.drop_front(character.size());
  }
  return width;
}

class TextReport {
 public:
  TextReport(const ReportedFile& file, bool color) : file_(file), color_(color) {}

  std::string render(const Diagnostic& found) const {
    const StringRef tone = found.severity == Severity::Error ? kRed : kYellow;
    std::string message = paint(kBold, shownHead(found.message, kMessageBytes));
    if (!found.rule.empty()) message += " " + paint(kDim, "[" + found.rule.str() + "]");
    std::string out = entry(found.range, nameOf(found.severity), tone, message);
    out += render(found.notes);
    constexpr size_t kMaxFixesShown = 3;
    for (const Fix& fix : ArrayRef(found.fixes).take_front(kMaxFixesShown)) {
      out += formatted("      = {0} {1}\n",
                       paint(kGreen, fix.safety == Safety::Safe ? "fix:" : "unsafe fix:"),
                       shownHead(fix.title, kMessageBytes));
    }
    if (found.fixes.size() > kMaxFixesShown) {
      out += formatted("      = and {0}\n",
                       counted(found.fixes.size() - kMaxFixesShown, "other choice"));
    }
    return out;
  }

  std::string render(ArrayRef<Note> notes) const {
    std::string out;
    for (const Note& note : notes) {
      out += entry(note.range, "note", kCyan, shownHead(note.message, kMessageBytes));
    }
    return out;
  }

 private:
  std::string paint(StringRef style, StringRef text) const {
    return color_ ? formatted("\x1B[{0}m{1}\x1B[0m", style, text) : text.str();
  }

  std::string entry(Range range, StringRef label, StringRef tone, StringRef message) const {
    const Position start = file_.positionOf(range.begin);
    const std::string place =
        formatted("{0}:{1}:{2}:", printable(file_.path()), start.line, start.column);
    return formatted("{0} {1} {2}\n", paint(kBold, place), paint(tone, label.str() + ":"),
                     message) +
           excerpt(range, start.line, tone);
  }

  std::string excerpt(Range range, uint32_t lineNumber, StringRef tone) const {
    const StringRef text = file_.text();
    if (text.empty()) return {};
    const Range line = file_.lineAround(range.begin);
    const Offset begin = std::clamp(range.begin, line.begin, line.end);
    const Offset end = std::clamp(range.end, begin, line.end);
    const std::string before = shownTail(text.slice(line.begin, begin), kContextBytes);
    const std::string marked = shownHead(text.slice(begin, end), kContextBytes);
    const std::string after = shownHead(text.slice(end, line.end), kContextBytes);

    const std::string number = formatted("{0,5}", lineNumber);
    const std::string caret = "^" + std::string(std::max<size_t>(widthOf(marked), 1) - 1, '~');
    return formatted("{0} {1}{2}{3}\n{4} {5}{6}\n", paint(kDim, number + " |"), before, marked,
                     after, paint(kDim, std::string(number.size(), ' ') + " |"),
                     std::string(widthOf(before), ' '), paint(tone, caret));
  }

  const ReportedFile& file_;
  bool color_;
};

}  // namespace

std::string renderNotes(const ReportedFile& file, ArrayRef<Note> notes, bool color) {
  return TextReport(file, color).render(notes);
}

std::string asText(const ReportedFile& file, const Diagnostic& found, bool color) {
  return TextReport(file, color).render(found);
}

}  // namespace oplens::linter
