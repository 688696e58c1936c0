// Edits that follow the style around them (block, flow or JSON) and keep every comment.
#pragma once

#include <string>
#include <vector>

#include "core/source/edit.h"
#include "core/spec/yaml/tree.h"

namespace oplens::yaml {

/// One entry of a new mapping.
struct NewEntry {
  StringRef key;
  StringRef value;  ///< A word, or `[]`.
};

/// Gives a scalar, or a key, another word and keeps its quotes.
Edit replaceWord(const Node& scalar, StringRef word, StringRef text);

class Editor {
 public:
  Editor(StringRef text, ArrayRef<Range> comments) : text_(text), comments_(comments) {}

  /// Adds it after the last entry. The mapping must not be empty.
  Edit addEntry(const Node& mapping, NewEntry entry) const;
  /// Adds copies of a value to a list that may be empty or null.
  Edit addItems(const Node& list, StringRef value, size_t count) const;
  /// After the last item of a list of mappings, with that item's tag and style.
  Edit addMapping(const Node& list, ArrayRef<NewEntry> entries) const;
  /// Removes these neighbouring entries or items.
  Edit remove(const Node& first, const Node& last) const;
  Edit remove(const Node& node) const { return remove(node, node); }
  /// Item `order[i]` comes to stand at `i`, with the comments above and beside it.
  std::vector<Edit> reorder(const Node& list, ArrayRef<size_t> order) const;

  /// Makes a mapping `M` into `{outer: {before..., list: [M], after...}}`.
  struct Wrapper {
    StringRef outer;
    std::vector<NewEntry> before;
    StringRef list;
    std::vector<NewEntry> after;
  };
  std::vector<Edit> wrap(const Node& mapping, const Wrapper& wrapper) const;

 private:
  ArrayRef<Range> commentsIn(Range range) const;
  std::string indentTo(Offset offset) const;
  Range withComments(const Node& item, Offset floor) const;

  StringRef text_;
  ArrayRef<Range> comments_;
};

}  // namespace oplens::yaml
