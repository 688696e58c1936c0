#include "core/spec/write/draft.h"

#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/spec/write/yaml_scalar.h"

namespace oplens::spec {
namespace {

constexpr size_t kIndent = 2;

/// Whether it can open on the line of its `-`, as in `- name: x`.
bool isCompact(const Draft& item) {
  return !item.children.empty() && item.tag.empty() && item.anchor.empty() && item.beside.empty() &&
         !item.children.front().verbatim;
}

class Writer {
 public:
  std::string write(const Draft& root) && {
    if (root.verbatim) return root.verbatim->lines;
    writeComments(root.above, 0);
    out_ += "---";
    writeValue(root, 0, 0);
    writeComments(root.below, 0);
    return std::move(out_);
  }

 private:
  size_t column() const { return out_.size() - (StringRef(out_).rfind('\n') + 1); }

  void writeComments(ArrayRef<std::string> comments, size_t indent) {
    for (const std::string& comment : comments) {
      if (!comment.empty()) out_.append(indent, ' ');
      out_ += comment + "\n";
    }
  }

  void writeVerbatim(const Draft::Verbatim& verbatim, size_t indent) {
    for (StringRef line : llvm::split(StringRef(verbatim.lines).drop_back(), '\n')) {
      if (indent < verbatim.column) {
        const size_t blanks = line.size() - line.ltrim(' ').size();
        line = line.drop_front(std::min(blanks, verbatim.column - indent));
      } else if (!line.empty()) {
        out_.append(indent - verbatim.column, ' ');
      }
      out_ += line.str() + "\n";
    }
  }

  /// All that follows `key:`, `-` or `---`. A list's dashes stand at `listIndent`.
  void writeValue(const Draft& node, size_t indent, size_t listIndent) {
    for (const std::string& property : {node.anchor, node.tag}) {
      if (!property.empty()) out_ += " " + property;
    }
    std::string laterLines;
    if (node.kind == yaml::Kind::Scalar) {
      out_ += ' ';
      const size_t foldIndent = std::max(indent, kIndent);
      if (const auto header = blockHeader(node.text, node.mayStateIndent)) {
        out_ += *header;
        laterLines = blockLines(node.text, foldIndent);
      } else {
        out_ += node.isLiteral ? node.text : spellString(node.text, column(), foldIndent);
      }
    } else if (node.kind != yaml::Kind::Null && node.children.empty()) {
      out_ += node.kind == yaml::Kind::Sequence ? " []" : " {}";
    }
    if (!node.beside.empty()) out_ += "  " + node.beside;
    out_ += "\n" + laterLines;
    writeChildren(node, node.kind == yaml::Kind::Sequence ? listIndent : indent, false);
  }

  /// With `followsDash`, the first child goes on the line that is open.
  void writeChildren(const Draft& parent, size_t indent, bool followsDash) {
    const auto isVerbatim = [](const Draft& child) { return child.verbatim.has_value(); };
    if (!parent.children.empty() && llvm::all_of(parent.children, isVerbatim)) {
      indent = std::max(indent, parent.children.front().verbatim->column);
    }
    for (const Draft& child : parent.children) {
      if (child.verbatim) {
        writeVerbatim(*child.verbatim, indent);
        continue;
      }
      const bool isItem = parent.kind == yaml::Kind::Sequence;
      if (!std::exchange(followsDash, false)) openLine(child, isItem, indent);
      if (!isItem) {
        out_ += spellKey(child.key) + ":";
        writeValue(child, indent + kIndent, indent);
      } else if (isCompact(child)) {
        out_ += "- ";
        writeChildren(child, indent + kIndent, true);
      } else {
        out_ += "-";
        writeValue(child, indent + kIndent, indent + kIndent);
      }
      writeComments(child.below, indent);
    }
  }

  /// Writes the comments of every entry that opens on the line, then its indent.
  void openLine(const Draft& first, bool isItem, size_t indent) {
    for (const Draft* entry = &first;; entry = &entry->children.front()) {
      writeComments(entry->above, indent);
      if (!isItem || !isCompact(*entry)) break;
      isItem = entry->kind == yaml::Kind::Sequence;
    }
    out_.append(indent, ' ');
  }

  std::string out_;
};

}  // namespace

std::string writeDocument(const Draft& root) { return Writer().write(root); }

}  // namespace oplens::spec
