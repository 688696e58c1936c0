#include "core/spec/yaml/syntax_error.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include "core/source/text.h"

namespace oplens::yaml {
namespace {

constexpr llvm::StringLiteral kNoBreakSpace = "\xC2\xA0";

struct Rewording {
  StringRef llvmPrefix;
  StringRef message;
};

constexpr Rewording kRewordings[] = {
    {"Unexpected token. Expected Key or Block End",
     "expected a key here; check the indentation and the quotes"},
    {"Unexpected token. Expected Block Entry", "expected a '-' here; check the indentation"},
    {"Unexpected token in Key Value", "expected ':' after the key before this"},
    {"Could not find expected :", "expected ':' after this key"},
    {"Unexpected token. Expected Key, Flow Entry", "expected ',' or '}' here"},
    {"Expected , between entries", "expected ',' or ']' here"},
    {"Unrecognized character", "a value cannot start with this character; put it in quotes"},
    {"Unrecognized escape code", "YAML has no such escape"},

    {"Already encountered a tag", "this value already has a tag"},
    {"A text line is less indented", "this line is indented less than the text above it"},
};

Range wordAt(StringRef text, Offset at) {
  return Range::at(at, text.substr(at).take_until(llvm::isSpace).size());
}

/// An error if the character there is none that YAML allows.
std::optional<SyntaxError> checkCharacter(StringRef text, Offset at) {
  if (at >= text.size()) return std::nullopt;
  const auto* byte = text.bytes_begin() + at;
  if (llvm::isLegalUTF8Sequence(byte, text.bytes_end()) == 0) {
    return SyntaxError{Range::at(at, 1), "this is not UTF-8 text; save the file as UTF-8"};
  }
  if (text.substr(at).starts_with(kByteOrderMark)) {
    return SyntaxError{Range::at(at, kByteOrderMark.size()),
                       "a byte order mark can only open the file"};
  }
  if (*byte >= ' ' || llvm::isSpace(text[at])) return std::nullopt;
  return SyntaxError{Range::at(at, 1), "YAML cannot hold this control character"};
}

}  // namespace

SyntaxError explainError(StringRef text, Offset at, Offset next, StringRef llvmMessage) {
  if (llvmMessage.starts_with("Expected quote")) {
    const Offset quote = std::min<size_t>(text.find_first_of("'\"", next), at);
    return {{quote, lineAt(text, quote).end}, "this quote is never closed"};
  }
  if (std::optional<SyntaxError> error = checkCharacter(text, at)) return *error;
  // LLVM gives the start of a block the position that its scanner has reached.
  if (llvmMessage.starts_with("Unexpected token")) at = next;
  const Range word = wordAt(text, at);

  for (const Rewording& rewording : kRewordings) {
    if (llvmMessage.starts_with(rewording.llvmPrefix)) return {word, rewording.message.str()};
  }
  if (llvmMessage.starts_with("Unexpected token")) return {word, "this text is out of place"};
  return {word, llvmMessage.take_front().lower() + llvmMessage.drop_front().rtrim("!.").str()};
}

std::optional<SyntaxError> findInvisibleCause(StringRef text, Offset at) {
  const Range line = lineAt(text, at);
  const Offset endAbove = text.take_front(line.begin).rtrim().size();
  for (const Range candidate : {lineAt(text, endAbove), line}) {
    const StringRef indent = indentAt(text, candidate.begin);
    if (indent.contains('\t')) {
      return SyntaxError{Range::of(indent, text), "YAML cannot be indented with tabs"};
    }
    const StringRef words = candidate.in(text);
    const size_t space = words.find(kNoBreakSpace);
    const StringRef before = words.take_front(space).trim();
    if (space != StringRef::npos && (before.empty() || before == "-" || before.ends_with(":"))) {
      return SyntaxError{Range::at(candidate.begin + space, kNoBreakSpace.size()),
                         "this is a no-break space; YAML needs a plain one"};
    }
  }
  return std::nullopt;
}

SyntaxError explainColon(StringRef text, Range value, Offset colon, bool inFlow) {
  const Range line = lineAt(text, colon);
  if (value.begin < line.begin) {
    const Range key{line.begin + static_cast<Offset>(indentAt(text, colon).size()), colon};
    return {key, inFlow ? "expected ',' before this key"
                        : "this key continues the value above it; check the indentation"};
  }
  StringRef whole = text.slice(value.begin, line.end);
  whole = whole.take_front(std::min(whole.find(" #"), whole.find("\t#")));
  if (inFlow) whole = whole.take_front(whole.find_first_of(",]}"));
  const Range unquoted = Range::at(value.begin, whole.rtrim().size());
  return {
      .range = unquoted, .message = "a value that holds ': ' needs quotes", .unquoted = unquoted};
}

}  // namespace oplens::yaml
