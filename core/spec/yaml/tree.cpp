#include "core/spec/yaml/tree.h"

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::yaml {

const Node* Node::find(StringRef name) const {
  for (const Node* child : children) {
    if (child->key && child->key->value == name) return child;
  }
  return nullptr;
}

Range Node::textRange() const {
  return isQuoted() && range.size() >= 2 ? Range{range.begin + 1, range.end - 1} : range;
}

// Folding changes only white space, so the other characters of value and source pair up in order.
Range Node::sourceOf(Range inValue, StringRef text) const {
  const Range whole = textRange();
  Offset at = isBlockScalar() ? lineAt(text, whole.begin).end : whole.begin;
  std::optional<Offset> begin;
  Offset end = at;
  for (Offset index = 0; index < value.size(); ++index) {
    if (llvm::isSpace(value[index])) continue;
    if (begin && index >= inValue.end) return {*begin, inValue.empty() ? *begin : end};
    while (at < whole.end && llvm::isSpace(text[at])) ++at;
    if (at >= whole.end || text[at] != value[index]) return whole;
    if (!begin && index >= inValue.begin) begin = at;
    at += style == Style::SingleQuoted && text[at] == '\'' ? 2 : 1;
    end = at;
  }
  return {begin.value_or(end), end};
}

void Node::walk(function_ref<void(const Node&)> visit) const {
  visit(*this);
  for (const Node* child : children) child->walk(visit);
}

const Node* Node::innermostAt(Offset offset) const {
  for (const Node* child : children) {
    if (child->slot.touches(offset)) return child->innermostAt(offset);
  }
  return this;
}

Stream::Stream() { arenas.emplace_back(std::make_unique<Arena>()); }

void Stream::append(Stream later) {
  llvm::move(later.documents, std::back_inserter(documents));
  llvm::append_range(comments, later.comments);
  llvm::move(later.arenas, std::back_inserter(arenas));
}

}  // namespace oplens::yaml
