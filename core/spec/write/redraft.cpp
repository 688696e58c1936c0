#include "core/spec/write/redraft.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringExtras.h>

#include "core/source/text.h"
#include "core/spec/write/yaml_scalar.h"

namespace oplens::spec {
namespace {

constexpr size_t kNoParent = static_cast<size_t>(-1);

/// A document, a mapping's entry or a list's item.
struct Entry {
  Draft* draft = nullptr;
  size_t parent = kNoParent;
  Range slot;
  Range withComments;

  bool isDocument() const { return parent == kNoParent; }
  bool isFlow() const { return draft->source->style == yaml::Style::Flow; }
};

bool statesIndent(const yaml::Node& node, StringRef text) {
  return node.isBlockScalar() &&
         llvm::any_of(node.range.in(text).take_until(llvm::isSpace), llvm::isDigit);
}

class Redrafter {
 public:
  Redrafter(const File& file, std::vector<DocumentDraft>& documents)
      : text_(file.text()), documents_(documents) {
    for (const auto& [draft, document] : llvm::zip(documents, file.yaml().documents)) {
      list(draft.root, kNoParent, document.range);
    }
  }

  void placeComments(ArrayRef<Range> comments) {
    for (const Range comment : comments) {
      const auto startsBefore = [&](const Entry& entry) {
        return entry.slot.begin < comment.begin;
      };
      const size_t next = llvm::partition_point(entries_, startsBefore) - entries_.begin();
      if (next > 0 && !startsItsLine(text_, comment.begin)) {
        placeBeside(comment, next - 1);
      } else {
        placeAlone(comment, next);
      }
      previousComment_ = comment;
    }
    for (const Entry& entry : llvm::reverse(entries_)) {
      if (!entry.isDocument()) cover(entries_[entry.parent], entry.withComments);
    }
  }

  void measureDocuments() {
    auto document = documents_.rbegin();
    auto end = static_cast<Offset>(text_.size());
    for (const Entry& entry : llvm::reverse(entries_)) {
      if (!entry.isDocument()) continue;
      const Offset begin =
          &entry == &entries_.front() ? start() : lineStart(entry.withComments.begin);
      (document++)->extent = {begin, std::exchange(end, begin)};
    }
  }

  void freeze(ArrayRef<Range> frozen) {
    if (frozen.empty()) return;
    const auto touchesFrozen = [&](Range range) {
      const auto* found =
          llvm::partition_point(frozen, [&](Range off) { return off.end <= range.begin; });
      return found != frozen.end() && found->begin <= range.end;
    };
    auto document = documents_.begin();
    const Entry* lastFrozen = nullptr;
    for (const Entry& entry : entries_) {
      const Range extent = entry.isDocument() ? (document++)->extent : Range();
      if (lastFrozen && lastFrozen->slot.contains(entry.slot.begin)) continue;
      entry.draft->isPinned = touchesFrozen(entry.withComments);
      // What shares its lines with other entries cannot be kept apart from them.
      const bool isIndivisible = entry.isFlow() || entry.draft->children.empty();
      const Range lines = {entry.slot.begin, lineAt(text_, entry.slot.end).end};
      if (!touchesFrozen(isIndivisible ? lines : Range::at(entry.slot.begin))) continue;
      if (entry.isDocument()) {
        keep(entry, extent);
      } else if (startsItsLine(text_, entry.slot.begin)) {
        const bool continuesRun = lastFrozen && lastFrozen->draft + 1 == entry.draft;
        keep(entry,
             {continuesRun ? linesOf(*lastFrozen).end : linesOf(entry).begin, linesOf(entry).end});
      } else {
        continue;
      }
      lastFrozen = &entry;
    }
  }

 private:
  Offset start() const { return text_.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0; }
  Offset lineStart(Offset offset) const { return std::max(start(), lineAt(text_, offset).begin); }
  size_t columnOf(Offset offset) const { return offset - lineStart(offset); }
  size_t columnOf(const Entry& entry) const { return columnOf(entry.slot.begin); }
  Range linesOf(const Entry& entry) const {
    // A block scalar's range may end with its line break.
    const Range range = entry.withComments;
    const Offset last = std::max(range.begin + 1, range.end) - 1;
    return {lineStart(range.begin), wholeLines(text_, Range::at(last)).end};
  }
  static void cover(Entry& entry, Range range) {
    entry.withComments = entry.withComments.through(range);
  }

  /// In the order of the text, each before those inside it.
  void list(Draft& draft, size_t parent, Range slot) {
    const size_t own = entries_.size();
    entries_.push_back({&draft, parent, slot, slot});
    for (Draft& child : draft.children) list(child, own, child.source->slot);
  }

  void keep(const Entry& entry, Range lines) const {
    std::string kept = withLineBreaks(lines.in(text_), "\n");
    if (!kept.ends_with('\n')) kept += '\n';
    entry.draft->verbatim = {std::move(kept), columnOf(entry)};
  }

  void placeBeside(Range comment, size_t last) {
    // After a closing bracket it is about the whole list, not about the last item.
    const auto hasClosed = [&](const Entry& entry) {
      return entry.isFlow() && entry.slot.end <= comment.begin;
    };
    while (!entries_[last].isDocument() && hasClosed(entries_[entries_[last].parent])) {
      last = entries_[last].parent;
    }
    Draft& draft = *entries_[last].draft;
    if (!draft.beside.empty()) draft.above.push_back(std::move(draft.beside));
    draft.beside = comment.in(text_).rtrim().str();
    cover(entries_[last], comment);
  }

  /// The entry that a comment closes: one that lies deeper than the next, and that the comment is
  /// indented as far as.
  std::optional<size_t> entryClosedBy(Range comment, size_t next) const {
    const bool isLast = next == entries_.size();
    if (!isLast && entries_[next].parent == next - 1) return std::nullopt;
    const size_t nextColumn = isLast ? 0 : columnOf(entries_[next]);
    const size_t column = columnOf(comment.begin);
    size_t closed = next - 1;
    for (; !entries_[closed].isDocument(); closed = entries_[closed].parent) {
      const Entry& entry = entries_[closed];
      if (!isLast && entry.parent == entries_[next].parent) return std::nullopt;
      const Entry& parent = entries_[entry.parent];
      if (parent.isFlow() && parent.slot.end <= comment.begin) continue;
      if (columnOf(entry) <= column && columnOf(entry) > nextColumn) return closed;
    }
    return isLast ? std::optional(closed) : std::nullopt;
  }

  /// Comments in one gap between entries keep their order: each closes no deeper an entry than the
  /// one before it did. An `oplens:` comment is always about what follows.
  std::optional<size_t> entryClosedInOrder(Range comment, size_t next) {
    std::optional<size_t> closed = entryClosedBy(comment, next);
    if (next < entries_.size() && comment.in(text_).contains("oplens:")) closed.reset();
    if (lastGap_ == next && closed) {
      closed = lastClosed_ ? std::optional(std::min(*closed, *lastClosed_)) : std::nullopt;
    }
    lastGap_ = next;
    lastClosed_ = closed;
    return closed;
  }

  void placeAlone(Range comment, size_t next) {
    const bool isBeforeValue = next > 0 && entries_[next - 1].draft->children.empty() &&
                               comment.begin < entries_[next - 1].slot.end;
    const std::optional<size_t> closed =
        next == 0 || isBeforeValue ? std::nullopt : entryClosedInOrder(comment, next);
    Entry& entry = entries_[closed.value_or(isBeforeValue ? next - 1 : next)];
    std::vector<std::string>& comments = closed ? entry.draft->below : entry.draft->above;
    const StringRef gap = text_.slice(previousComment_.end, comment.begin);
    if (!comments.empty() && gap.trim().empty() && gap.count('\n') > 1) comments.emplace_back();
    comments.push_back(comment.in(text_).rtrim().str());
    cover(entry, comment);
  }

  StringRef text_;
  std::vector<DocumentDraft>& documents_;
  std::vector<Entry> entries_;
  Range previousComment_;
  size_t lastGap_ = 0;  ///< The entry after the last comment that stood between two.
  std::optional<size_t> lastClosed_;
};

}  // namespace

Draft draftOf(const yaml::Node& node, StringRef text) {
  Draft draft{.kind = node.kind,
              .key = node.key ? node.key->value.str() : "",
              .anchor = node.anchor.in(text).str(),
              .tag = node.tag.in(text).str(),
              .text = node.value.str(),
              .isLiteral =
                  node.isScalar() && node.style == yaml::Style::Plain && readsAsLiteral(node.value),
              .mayStateIndent = statesIndent(node, text),
              .source = &node};
  draft.children.reserve(node.children.size());
  for (const yaml::Node* child : node.children) draft.children.push_back(draftOf(*child, text));
  return draft;
}

Result<std::vector<DocumentDraft>> redraft(const File& file, ArrayRef<Range> frozen) {
  llvm::DenseMap<const yaml::Node*, const Definition*> definitions;
  for (const Definition& definition : file.definitions())
    definitions[definition.node] = &definition;
  std::vector<DocumentDraft> documents;
  for (const yaml::Document& document : file.yaml().documents) {
    if (document.error) return Problem{document.error->range, document.error->message};
    documents.push_back({.root = draftOf(*document.root, file.text()),
                         .definition = definitions.lookup(document.root)});
  }
  if (documents.empty()) return documents;
  Redrafter redrafter(file, documents);
  redrafter.placeComments(file.comments());
  redrafter.measureDocuments();
  redrafter.freeze(frozen);
  return documents;
}

}  // namespace oplens::spec
