#include "core/spec/formula/formula_file.h"

#include <memory>
#include <utility>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/op/formula.h"
#include "core/source/text.h"
#include "core/spec/formula/raise.h"
#include "core/spec/opdsl/python_strings.h"

namespace oplens::spec {
namespace {

constexpr StringRef kDocMarker = "##";

StringRef afterName(StringRef text) {
  return text.drop_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }).ltrim();
}

/// `name(operand:` or `name() ->`, which no statement and no call starts with.
bool opensSignature(StringRef text) {
  StringRef rest = afterName(text);
  if (rest.size() == text.size() || !rest.consume_front("(")) return false;
  rest = rest.ltrim();
  return rest.consume_front(")") ? rest.ltrim().starts_with("->")
                                 : afterName(rest).starts_with(":");
}

/// The text with blanks for its comments and byte order mark, so that offsets stay as they are.
std::string withoutComments(StringRef text, std::vector<Range>& comments) {
  std::string code = text.str();
  const auto blank = [&](Range range) {
    code.replace(range.begin, range.size(), range.size(), ' ');
  };
  if (text.starts_with(kByteOrderMark)) blank(Range::at(0, kByteOrderMark.size()));
  for (size_t at = text.find('#'); at != StringRef::npos;
       at = text.find('#', comments.back().end)) {
    blank(comments.emplace_back(Range{static_cast<Offset>(at), lineAt(text, at).end}));
  }
  return code;
}

/// Where each op lies. The first starts at the first token, whatever that is.
std::vector<Range> splitIntoOps(StringRef code) {
  std::vector<Range> ops;
  for (const StringRef line : llvm::split(code, '\n')) {
    if (line.trim().empty()) continue;
    const Range tokens = Range::of(line.trim(), code);
    if (ops.empty() || opensSignature(code.substr(tokens.begin))) ops.push_back(tokens);
    ops.back().end = tokens.end;
  }
  return ops;
}

/// The `##` lines right above the offset.
Word docAbove(StringRef text, Offset offset) {
  std::vector<StringRef> lines;
  Range range = Range::at(offset);
  for (Range line = lineAt(text, offset); line.begin > 0;) {
    line = lineAt(text, line.begin - 1);
    StringRef words = line.in(text).trim();
    words.consume_front(kByteOrderMark);
    if (!words.consume_front(kDocMarker)) break;
    words.consume_front(" ");
    lines.push_back(words);
    range = range.through(line);
  }
  if (lines.empty()) return {};
  return {llvm::join(llvm::reverse(lines), "\n"), range};
}

}  // namespace

bool looksLikeFormulas(StringRef text) {
  text.consume_front(kByteOrderMark);
  for (text = text.ltrim(); text.starts_with("#");) text = text.split('\n').second.ltrim();
  return opensSignature(text) && text.contains("->");
}

Source readFormulas(StringRef text, const FileSettings& settings) {
  Source source;
  const std::string code = withoutComments(text, source.comments);
  const auto schema =
      std::make_shared<const Schema>(Generation::Llvm15, settings.target, settings.fork);
  for (const Range range : splitIntoOps(code)) {
    Definition& definition =
        source.definitions.emplace_back(Definition{.schema = schema, .range = range});
    const StringRef formula = range.in(code);
    const StringRef name = formula.drop_back(afterName(formula).size()).rtrim();
    if (!name.empty()) definition.name = {name.str(), Range::of(name, code)};
    const Result<op::StructuredOp> op = op::parseFormula(formula);
    if (!op) {
      definition.report(FaultKind::SourceSyntax, op.error().range.shifted(range.begin),
                        op.error().message);
      continue;
    }
    definition.doc = docAbove(text, range.begin);
    raiseFormula(*op, formula, definition);
  }
  return source;
}

std::string writeFormula(const op::StructuredOp& op) {
  std::string text = op::formulaOf(op) + "\n";
  if (op.className != python::defaultClassName(op.name)) text += "  class " + op.className + "\n";
  if (!op.implements.empty()) text += "  implements " + llvm::join(op.implements, ", ") + "\n";
  if (!op.defines.empty()) text += "  defines " + llvm::join(op.defines, ", ") + "\n";
  return text;
}

}  // namespace oplens::spec
