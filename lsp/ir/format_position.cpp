#include "lsp/ir/format_position.h"

#include <algorithm>

namespace oplens::lsp {
namespace {

using ir::FormatElement;
using ir::FormatKind;
using ir::Tok;

bool startsStep(const FormatElement& element, const ir::FileToken& token, StringRef spelling) {
  switch (element.kind) {
    case FormatKind::Literal:
      return element.text == spelling;
    case FormatKind::Operand:
    case FormatKind::AllOperands:
      return token.kind == Tok::ValueId;
    case FormatKind::Type:
    case FormatKind::FunctionalType:
      return llvm::is_contained({Tok::BareId, Tok::BangId, Tok::ShapedType, Tok::LParen},
                                token.kind);
    case FormatKind::Attribute:
      return !llvm::is_contained({Tok::ValueId, Tok::Comma, Tok::Colon, Tok::LBrace}, token.kind);
    case FormatKind::Successor:
      return token.kind == Tok::BlockId;
    case FormatKind::Dictionary:
    case FormatKind::Region:
      return token.kind == Tok::LBrace;
    default:
      return false;
  }
}

}  // namespace

FormatPosition::FormatPosition(const ir::OpDefinition& definition, const Statement& statement)
    : definition_(definition), values_(definition.groups.size()) {
  if (definition.format) addSteps(*definition.format);
  int depth = 0;  // In brackets that are a part of one step, as those of `tensor<4xf32>`.
  for (const ir::FileToken& token : statement.afterName()) {
    const bool isTaken = depth == 0 && take(token, token.range.in(statement.text));
    if (isTaken && steps_[*last_].element->is(FormatKind::Literal)) continue;
    depth = std::max(0, depth + nestingChange(token.kind));
    isWithinStep_ =
        last_ && (depth > 0 || (token.kind == Tok::Comma && isList(*steps_[*last_].element)));
  }
}

void FormatPosition::addSteps(const FormatElement& element) {
  if (element.is(FormatKind::Sequence)) {
    for (const FormatElement& child : element.children) addSteps(child);
  } else if (element.is(FormatKind::Optional) || element.is(FormatKind::AnyOrder)) {
    for (const FormatElement& group : element.children) addOptionalSteps(group);
  } else {
    steps_.push_back({&element});
  }
}

void FormatPosition::addOptionalSteps(const FormatElement& group) {
  const size_t first = steps_.size();
  addSteps(group);
  if (first < steps_.size()) steps_[first].groupEnd = steps_.size();
}

bool FormatPosition::isList(const FormatElement& element) const {
  if (element.is(FormatKind::Type)) return isList(element.children.front());
  if (element.is(FormatKind::AllOperands) || element.is(FormatKind::AllResults)) return true;
  return (element.is(FormatKind::Operand) || element.is(FormatKind::Result)) &&
         ir::isList(definition_.groups[element.index].arity);
}

bool FormatPosition::mayBeAbsent(const FormatElement& element) const {
  if (element.is(FormatKind::Attribute)) {
    return definition_.attributes[element.index].constraint.find(ir::Test::Unit) != nullptr;
  }
  return isList(element) ||
         llvm::is_contained({FormatKind::Dictionary, FormatKind::KeywordDictionary,
                             FormatKind::Properties, FormatKind::Custom},
                            element.kind);
}

std::vector<size_t> FormatPosition::reachable() const {
  if (isWithinStep_) return {*last_};
  std::vector<size_t> found;
  for (size_t at = position_; at < steps_.size();) {
    const Step& step = steps_[at];
    found.push_back(at);
    if (step.groupEnd == 0 && !mayBeAbsent(*step.element)) break;
    at = step.groupEnd != 0 ? step.groupEnd : at + 1;
  }
  return found;
}

bool FormatPosition::take(const ir::FileToken& token, StringRef spelling) {
  for (const size_t at : reachable()) {
    const FormatElement& element = *steps_[at].element;
    if (element.is(FormatKind::Attribute) && mayBeAbsent(element)) continue;
    if (!startsStep(element, token, spelling)) continue;
    if (element.is(FormatKind::Operand)) values_[element.index].push_back(token.range);
    last_ = at;
    position_ = at + 1;
    isWithinStep_ = false;
    return true;
  }
  // A hook may read anything, and any number of tokens.
  for (const size_t at : reachable()) {
    const FormatElement& element = *steps_[at].element;
    const bool onlyNotes = !element.children.empty() && element.children[0].is(FormatKind::Quoted);
    if (!element.is(FormatKind::Custom) || onlyNotes || steps_[at].groupEnd != 0) continue;
    last_ = position_ = at;
    return true;
  }
  return false;
}

std::vector<const FormatElement*> FormatPosition::next() const {
  std::vector<const FormatElement*> elements;
  for (const size_t at : reachable()) elements.push_back(steps_[at].element);
  return elements;
}

const FormatElement* FormatPosition::variable() const {
  const auto isVariable = [](const FormatElement* element) {
    return llvm::is_contained({FormatKind::Operand, FormatKind::AllOperands, FormatKind::Attribute,
                               FormatKind::Type, FormatKind::FunctionalType},
                              element->kind);
  };
  const std::vector<const FormatElement*> elements = next();
  if (const auto found = llvm::find_if(elements, isVariable); found != elements.end())
    return *found;
  const FormatElement* last = last_ ? steps_[*last_].element : nullptr;
  return last != nullptr && isVariable(last) ? last : nullptr;
}

}  // namespace oplens::lsp
