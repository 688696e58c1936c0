#include "core/spec/yaml/edits.h"

#include <algorithm>

#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"

namespace oplens::yaml {
namespace {

/// Whether the nearest keys are in double quotes, as JSON needs every word to be.
bool isJson(const Node& node) {
  const Node* keyed = node.isMapping() && !node.children.empty() ? node.children.front() : &node;
  return keyed->key && keyed->key->style == Style::DoubleQuoted;
}

std::string spell(StringRef word, bool json) {
  return json && word != "[]" ? formatted("\"{0}\"", word) : word.str();
}

std::string spell(NewEntry entry, bool json) {
  return spell(entry.key, json) + ": " + spell(entry.value, json);
}

const Node* neighbourOf(const Node& node, ptrdiff_t step) {
  const ArrayRef<const Node*> siblings = node.parent->children;
  const ptrdiff_t position = llvm::find(siblings, &node) - siblings.begin() + step;
  return position >= 0 && position < std::ssize(siblings) ? siblings[position] : nullptr;
}

}  // namespace

Edit replaceWord(const Node& scalar, StringRef word, StringRef text) {
  return Edit::replace(scalar.sourceOf(Range::at(0, scalar.value.size()), text), word);
}

ArrayRef<Range> Editor::commentsIn(Range range) const {
  const auto from = [&](Offset offset) { return llvm::lower_bound(comments_, Range::at(offset)); };
  return {from(range.begin), from(range.end)};
}

std::string Editor::indentTo(Offset offset) const {
  const StringRef before = text_.slice(lineAt(text_, offset).begin, offset);
  return std::string(
      before.size() - (before.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), ' ');
}

Edit Editor::addEntry(const Node& mapping, NewEntry entry) const {
  const Range last = mapping.children.back()->slot;
  const std::string line = "\n" + indentTo(last.begin);
  const std::string spelled = spell(entry, isJson(mapping));
  if (mapping.style == Style::Block)
    return Edit::insert(lineAt(text_, last.end).end, line + spelled);
  return Edit::insert(last.end, "," + (startsItsLine(text_, last.begin) ? line : " ") + spelled);
}

Edit Editor::addItems(const Node& list, StringRef value, size_t count) const {
  std::string added;
  if (list.style == Style::Block) {
    const Range last = list.children.back()->slot;
    while (count-- > 0) added += "\n" + indentTo(last.begin) + "- " + value.str();
    return Edit::insert(lineAt(text_, last.end).end, added);
  }
  while (count-- > 0) added += ", " + spell(value, true);
  if (!list.children.empty()) return Edit::insert(list.children.back()->slot.end, added);
  added.erase(0, 2);
  if (list.isSequence()) return Edit::insert(list.range.begin + 1, added);
  return Edit::replace(list.range, (list.isNull() ? " [" : "[") + added + "]");
}

Edit Editor::addMapping(const Node& list, ArrayRef<NewEntry> entries) const {
  const Node& last = *list.children.back();
  const std::string line = "\n" + indentTo(last.slot.begin);
  const bool isBlock = last.style == Style::Block;
  const std::string separator = isBlock ? line + "  " : ", ";
  std::string mapping = llvm::join(
      llvm::map_range(entries, [&](NewEntry entry) { return spell(entry, isJson(last)); }),
      separator);
  if (!isBlock) mapping = "{" + mapping + "}";
  if (!last.tag.empty()) mapping = last.tag.in(text_).str() + (isBlock ? separator : " ") + mapping;
  if (list.style == Style::Block) {
    return Edit::insert(withComments(last, last.slot.begin).end, line + "- " + mapping);
  }
  return Edit::insert(last.slot.end,
                      "," + (startsItsLine(text_, last.slot.begin) ? line : " ") + mapping);
}

Edit Editor::remove(const Node& first, const Node& last) const {
  Range range = first.slot.through(last.slot);
  const Node* next = neighbourOf(last, 1);
  const Node* previous = neighbourOf(first, -1);
  const std::string indent = indentTo(range.begin);
  std::string kept;
  if (first.parent->style == Style::Block && startsItsLine(text_, range.begin)) {
    range = wholeLines(text_, range);
    for (const Range comment : commentsIn(range)) kept += indent + comment.in(text_).str() + "\n";
    return Edit::replace(range, kept);
  }
  if (next) {
    range.end = next->slot.begin;
  } else if (previous) {
    range.begin = previous->slot.end;
  } else if (first.parent->style == Style::Flow) {
    range.end = std::max(range.end, first.parent->range.end - 1);  // Takes a trailing comma too.
  }
  for (const Range comment : commentsIn(range)) {
    kept += (next ? "" : " ") + comment.in(text_).str() + "\n" + indent;
  }
  return Edit::replace(range, kept);
}

/// A block item's lines, without the last break. Of the comment lines between two items, those
/// that are indented more than the dashes close the first, and the others open the second.
Range Editor::withComments(const Node& item, Offset floor) const {
  const size_t column = indentTo(item.slot.begin).size();
  Range lines = lineAt(text_, item.slot.begin).through(lineAt(text_, item.slot.end));
  for (const Range comment :
       llvm::reverse(commentsIn({std::min(floor, lines.begin), lines.begin}))) {
    if (!startsItsLine(text_, comment.begin) || indentTo(comment.begin).size() > column) break;
    lines.begin = lineAt(text_, comment.begin).begin;
  }
  for (const Range comment : commentsIn({lines.end, static_cast<Offset>(text_.size())})) {
    const bool follows = text_.slice(lines.end, comment.begin).trim().empty();
    if (!follows || indentTo(comment.begin).size() <= column) break;
    lines.end = comment.end;
  }
  return lines;
}

std::vector<Edit> Editor::reorder(const Node& list, ArrayRef<size_t> order) const {
  std::vector<Range> pieces;
  for (const Node* item : list.children) {
    const Offset floor = pieces.empty() ? list.slot.begin : pieces.back().end;
    pieces.push_back(list.style == Style::Block ? withComments(*item, floor) : item->slot);
  }
  std::vector<Edit> edits;
  for (const auto [position, source] : llvm::enumerate(order)) {
    if (position != source)
      edits.push_back(Edit::replace(pieces[position], pieces[source].in(text_)));
  }
  return edits;
}

std::vector<Edit> Editor::wrap(const Node& mapping, const Wrapper& wrapper) const {
  const bool json = isJson(mapping);
  const bool isFlow = mapping.style == Style::Flow;
  const std::string indent = isFlow ? "" : "\n" + indentTo(mapping.range.begin) + "  ";
  const std::string separator = isFlow ? ", " : indent;
  const std::string tag = mapping.tag.in(text_).str();

  std::string head =
      isFlow ? "{" + spell(wrapper.outer, json) + ": {" : spell(wrapper.outer, json) + ":" + indent;
  for (const NewEntry& entry : wrapper.before) head += spell(entry, json) + separator;
  head += spell(wrapper.list, json) + ":";
  std::string tail;
  for (const NewEntry& entry : wrapper.after) tail += separator + spell(entry, json);

  if (isFlow) {
    // A lone pair in a list, `[key: value]`, has no braces of its own, and needs none here.
    return {Edit::insert(mapping.range.begin, head + " [" + (tag.empty() ? "" : tag + " ")),
            Edit::insert(mapping.range.end, "]" + tail + "}}")};
  }
  head += indent + "- " + (tag.empty() ? "" : tag + indent + "  ");
  std::vector<Edit> edits{Edit::insert(mapping.range.begin, head)};
  for (Offset at = mapping.range.begin; at + 1 < mapping.range.end; ++at) {
    const bool opensLine = text_[at] == '\n' && text_[at + 1] != '\n' && text_[at + 1] != '\r';
    if (opensLine) edits.push_back(Edit::insert(at + 1, "    "));
  }
  if (!tail.empty()) edits.push_back(Edit::insert(lineAt(text_, mapping.range.end).end, tail));
  return edits;
}

}  // namespace oplens::yaml
