#include "core/rewrite/ir/editor.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/tokens.h"
#include "core/source/text.h"

namespace oplens::rewrite {
namespace {

using ir::Tok;

std::string valueName(StringRef wish) {
  std::string name = wish.empty() || llvm::isDigit(wish.front()) ? "%v" : "%";
  for (const char c : wish) name += llvm::isAlnum(c) ? c : '_';
  return name;
}

/// Whether the comment is about the op below it, like `// expected-error @+1`.
bool pointsDown(StringRef comment) {
  if (comment.contains("expected-")) return comment.contains("@+") || comment.contains("@below");
  const StringRef request = comment.split("oplens:").second.ltrim();
  return request.starts_with("ignore") && !request.starts_with("ignore-");
}

/// Where new lines go, so that they do not come between the op and the comments that point at it.
Offset frontOf(const ir::Op& op, const ir::File& file) {
  const StringRef text = file.text();
  const ArrayRef<Range> comments = file.comments();
  Offset front = op.range.begin;
  Offset below = front;
  for (const Range comment :
       llvm::reverse(ArrayRef(comments.begin(), llvm::lower_bound(comments, Range::at(front))))) {
    const bool isAlone = lineAt(text, comment.begin).in(text).ltrim().starts_with("//");
    if (!isAlone || !text.slice(comment.end, below).trim().empty()) break;
    below = comment.begin;
    if (pointsDown(comment.in(text))) front = comment.begin;
  }
  return front;
}

}  // namespace

llvm::iterator_range<Editor::Edits::iterator> Editor::editsWithin(Range range) {
  const auto first = edits_.upper_bound({range.begin, range.begin});
  return {first, range.empty() ? first : edits_.lower_bound({range.end, range.end})};
}

std::string Editor::copy(Range range) {
  copied_.push_back(range);
  std::string text;
  Offset at = range.begin;
  for (const auto& [edited, replacement] : editsWithin(range)) {
    text += written({at, edited.begin});
    text += replacement;
    at = edited.end;
  }
  return text + written({at, range.end}).str();
}

std::string Editor::copyType(Range range, Type type) {
  return range.empty() ? type.str().str() : copy(range);
}

void Editor::replace(Range range, StringRef text, const ir::Op* op) {
  if (range.empty()) return insert(range.begin, text);
  const Offset front = op != nullptr ? op->range.begin : range.begin;
  const ArrayRef<Range> comments = file_.comments();
  for (const Range* comment = llvm::lower_bound(comments, Range::at(range.begin));
       comment != comments.end() && range.contains(*comment); ++comment) {
    if (llvm::any_of(copied_, [&](Range part) { return part.contains(*comment); })) continue;
    insert(front, (written(*comment) + "\n" + indentAt(file_.text(), front)).str());
  }
  copied_.clear();
  const auto inner = editsWithin(range);
  edits_.erase(inner.begin(), inner.end());
  edits_[range] = text;
  ++revision_;
}

void Editor::insert(Offset at, StringRef text) {
  edits_[Range::at(at)] += text;
  ++revision_;
}

void Editor::insertBefore(const ir::Op& op, ArrayRef<std::string> lines) {
  const Offset front = frontOf(op, file_);
  const StringRef indent = indentAt(file_.text(), front);
  for (const std::string& line : lines) insert(front, line + "\n" + indent.str());
}

void Editor::erase(const ir::Op& op) {
  const Range lines = wholeLines(file_.text(), op.range);
  const bool isAlone = written(lines).trim() == written(op.range);
  replace(isAlone ? lines : op.range, "");
}

llvm::StringSet<>& Editor::namesAround(const ir::Op& op) {
  const ir::Op* function = op.parentOp();
  while (function != nullptr && function->kind != ir::OpKind::Func) function = function->parentOp();
  const Range scope = function != nullptr ? function->range : file_.unitAt(op.range.begin).range;
  const auto [entry, isNew] =
      namesByScope_.try_emplace(function != nullptr ? scope.begin + 1 : scope.begin);
  if (isNew) {
    for (const ir::FileToken& token : file_.tokens().in(scope)) {
      if (token.kind == Tok::ValueId) entry->second.insert(written(token.range));
    }
  }
  return entry->second;
}

std::string Editor::unusedName(const ir::Op& op, StringRef wish, const llvm::StringSet<>& taken) {
  const std::string stem = valueName(wish);
  const llvm::StringSet<>& used = namesAround(op);
  const auto isFree = [&](StringRef name) { return !used.contains(name) && !taken.contains(name); };
  if (isFree(stem)) return stem;
  for (unsigned number = 1;; ++number) {
    if (std::string name = formatted("{0}_{1}", stem, number); isFree(name)) return name;
  }
}

std::string Editor::reserveName(const ir::Op& op, StringRef wish) {
  std::string name = freshNames_.take(valueName(wish));
  namesAround(op).insert(name);
  return name;
}

std::vector<Edit> Editor::take() {
  std::vector<Edit> edits;
  for (auto& [range, text] : edits_) edits.push_back({range, std::move(text)});
  edits_.clear();
  copied_.clear();
  return edits;
}

SmallVector<ir::Token, 16> outerTokens(StringRef text, Range range) {
  SmallVector<ir::Token, 16> tokens;
  ir::Lexer lexer(text, range);
  unsigned depth = 0;
  for (ir::Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    if (token.kind == Tok::Comment) continue;
    if (depth == 0) tokens.push_back(token);
    tokens.back().range.end = token.range.end;
    if (llvm::is_contained({Tok::LParen, Tok::LSquare, Tok::LBrace}, token.kind)) ++depth;
    if (depth > 0 && llvm::is_contained({Tok::RParen, Tok::RSquare, Tok::RBrace}, token.kind)) {
      --depth;
    }
  }
  return tokens;
}

Offset endOfForm(StringRef text, const ir::Op& op) {
  const auto tokens = outerTokens(text, op.range);
  const size_t count = tokens.size();
  const bool hasLocation = count > 2 && tokens[count - 2].range.in(text) == "loc";
  return hasLocation ? tokens[count - 3].range.end : op.range.end;
}

std::string reindented(StringRef text, StringRef from, StringRef to) {
  std::vector<Edit> edits;
  ir::Lexer lexer(text);
  for (ir::Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    if (!token.startsLine) continue;
    const StringRef indent = indentAt(text, token.range.begin);
    if (indent.starts_with(from)) {
      edits.push_back(Edit::replace(Range::of(indent.take_front(from.size()), text), to));
    }
  }
  return applyEdits(text, std::move(edits));
}

std::string typedOperands(Editor& editor, ArrayRef<ir::Use> operands) {
  SmallVector<std::string, 4> names;
  SmallVector<std::string, 4> types;
  for (const ir::Use& use : operands) {
    names.push_back(editor.copy(use.range));
    types.push_back(editor.copyType(use.typeRange, use.type));
  }
  return llvm::join(names, ", ") + " : " + llvm::join(types, ", ");
}

std::string insAndOuts(Editor& editor, ArrayRef<ir::Use> inputs, ArrayRef<ir::Use> outputs) {
  std::string text;
  if (!inputs.empty()) text += " ins(" + typedOperands(editor, inputs) + ")";
  if (!outputs.empty()) text += " outs(" + typedOperands(editor, outputs) + ")";
  return text;
}

std::string resultClause(Editor& editor, const ir::Op& op) {
  SmallVector<std::string, 2> types;
  for (const ir::Value& result : op.results) {
    // An op that infers its result has the type in `outs`, under the alias that the author chose.
    const bool isInferred = result.typeRange.empty() && op.outputs().size() == op.results.size();
    types.push_back(editor.copyType(
        isInferred ? op.outputs()[result.position].typeRange : result.typeRange, result.type));
  }
  if (types.empty()) return {};
  return types.size() == 1 ? " -> " + types[0] : " -> (" + llvm::join(types, ", ") + ")";
}

std::vector<std::string> dictionaryEntries(Editor& editor, const ir::Op& op,
                                           function_ref<bool(StringRef name)> keeps) {
  std::vector<std::string> entries;
  for (const ir::NamedAttr& attribute : op.attributes) {
    if (attribute.placement == ir::Placement::Syntax || !keeps(attribute.name)) continue;
    const bool hasValue = attribute.valueRange.end > attribute.nameRange.end;
    entries.push_back(editor.copy(attribute.nameRange) +
                      (hasValue ? " = " + editor.copy(attribute.valueRange) : ""));
  }
  return entries;
}

std::string dictionaryText(ArrayRef<std::string> entries) {
  return entries.empty() ? "" : " {" + llvm::join(entries, ", ") + "}";
}

}  // namespace oplens::rewrite
