// Builds the tree with LLVM's YAML parser, so that oplens takes what upstream's generator takes.
// That parser stops at the first error, so it is fed one document at a time. It recurses without
// limit and places only scalars, so a cursor runs ahead of it, to guard it and to place the rest.
#include <utility>

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

#include "core/source/limits.h"
#include "core/source/text.h"
#include "core/spec/yaml/cursor.h"
#include "core/spec/yaml/syntax_error.h"
#include "core/spec/yaml/tree.h"

namespace oplens::yaml {
namespace {

static_assert(std::is_trivially_destructible_v<Node>, "nodes live in an arena");

constexpr Offset kMarkerSize = 3;

Node& newNode(Stream& stream, const Node* parent) {
  return *new (stream.arenas.back()->Allocate<Node>()) Node{.parent = parent};
}

class DocumentBuilder {
 public:
  /// LLVM is given `patched`, if there is one, in the place of the body. They have one length.
  DocumentBuilder(StringRef text, Range marker, Range body, Stream& stream, StringRef patched = {})
      : text_(text),
        body_(body),
        fed_(patched.empty() ? body.in(text) : patched),
        stream_(stream),
        cursor_(text, body, stream.comments) {
    document_.marker = marker;
  }

  /// Adds nothing for text that has neither a marker nor a token.
  void run() {
    const size_t commentsBefore = stream_.comments.size();
    const bool hasMarker = !document_.marker.empty();
    while (!hasMarker && cursor_.peek() == '%') cursor_.takeLine();
    if (cursor_.atEnd() && !hasMarker) return;
    const Offset firstToken = cursor_.position();

    llvm::SourceMgr sources;
    sources.setDiagHandler(onLlvmError, this);
    llvm::yaml::Stream parser(fed_.take_front(endBeforeDirectives() - body_.begin), sources);
    Node& root = build(parser.begin()->getRoot(), nullptr, 0);
    if (!patched_.empty()) {
      stream_.comments.resize(commentsBefore);
      DocumentBuilder(text_, document_.marker, body_, stream_,
                      StringRef(patched_).copy(*stream_.arenas.back()))
          .run();
      return;
    }
    root.slot = {std::min(firstToken, root.range.begin), root.range.end};
    document_.root = &root;
    finishErrors();

    document_.range = {hasMarker ? document_.marker.begin : firstToken, cursor_.tokenEnd()};
    stream_.documents.push_back(std::move(document_));
  }

 private:
  using Children = SmallVector<const Node*, 8>;

  static void onLlvmError(const llvm::SMDiagnostic& error, void* context) {
    auto& self = *static_cast<DocumentBuilder*>(context);
    if (self.stopped_) return;
    self.stopped_ = true;
    self.llvmError_ = {self.rangeOf({error.getLoc().getPointer(), 0}), error.getMessage().str()};
  }

  Range rangeOf(StringRef part) const { return Range::of(part, fed_).shifted(body_.begin); }

  /// A `%YAML` line just above a marker belongs to the next document.
  Offset endBeforeDirectives() const {
    const StringRef body = body_.in(text_).rtrim();
    const size_t lastLine = body.rfind('\n') + 1;
    return body.substr(lastLine).starts_with("%YAML") ? body_.begin + lastLine : body_.end;
  }

  void record(SyntaxError error) {
    if (!document_.error || error.range.begin < document_.error->range.begin) {
      document_.error = std::move(error);
    }
  }
  void stop(SyntaxError error) {
    stopped_ = true;
    record(std::move(error));
  }

  void finishErrors() {
    const bool hasRest = !cursor_.atEnd() && cursor_.position() < endBeforeDirectives();
    const Offset next = cursor_.position();
    if (llvmError_ && !document_.error) {
      record(explainError(text_, llvmError_->range.begin, next, llvmError_->message));
    } else if (hasRest && !stopped_) {
      record(explainError(text_, next, next, "Unexpected token"));
    }
    if (document_.error && (stopped_ || hasRest) && document_.root->style != Style::Flow) {
      if (auto cause = findInvisibleCause(text_, document_.error->range.begin))
        document_.error = std::move(cause);
    }
    while (!cursor_.atEnd()) cursor_.takeWord();  // Finds the comments of what was not read.
  }

  Node& build(llvm::yaml::Node* source, const Node* parent, unsigned depth) {
    Node& node = newNode(stream_, parent);
    node.range = Range::at(cursor_.tokenEnd());
    if (!source) return node;
    if (depth > kMaxNesting) {
      stop({Range::at(cursor_.position(), 1),
            formatted("this is nested more than {0} levels deep", kMaxNesting)});
      return node;
    }
    readProperties(*source, node);
    node.range = Range::at(cursor_.tokenEnd());
    if (auto* scalar = llvm::dyn_cast<llvm::yaml::ScalarNode>(source)) {
      readScalar(*scalar, node);
    } else if (auto* block = llvm::dyn_cast<llvm::yaml::BlockScalarNode>(source)) {
      readBlockScalar(*block, node);
    } else if (auto* mapping = llvm::dyn_cast<llvm::yaml::MappingNode>(source)) {
      readMapping(*mapping, node, depth);
    } else if (auto* sequence = llvm::dyn_cast<llvm::yaml::SequenceNode>(source)) {
      readSequence(*sequence, node, depth);
    } else if (llvm::isa<llvm::yaml::AliasNode>(source)) {
      node.range = cursor_.takeWord(",]}:");
      record({node.range, "upstream's generator does not read aliases; write the value out"});
    }
    return node;
  }

  void readProperties(const llvm::yaml::Node& source, Node& node) {
    // LLVM drops the tag and anchor of a null.
    const bool isNull = llvm::isa<llvm::yaml::NullNode>(source) && !stopped_;
    while (true) {
      const char next = cursor_.peek();
      if (next == '!' && node.tag.empty() && (isNull || !source.getRawTag().empty())) {
        node.tag = isNull ? cursor_.takeWord() : rangeOf(source.getRawTag());
        cursor_.takeUpTo(node.tag.end);
      } else if (next == '&' && node.anchor.empty() && (isNull || !source.getAnchor().empty())) {
        node.anchor = cursor_.takeWord(",[]{}:");
      } else {
        return;
      }
    }
  }

  void readScalar(const llvm::yaml::ScalarNode& source, Node& node) {
    StringRef raw = source.getRawValue();
    while (!raw.empty() && llvm::isSpace(raw.back())) raw = raw.drop_back();
    node.kind = Kind::Scalar;
    if (raw.starts_with("'")) node.style = Style::SingleQuoted;
    if (raw.starts_with("\"")) node.style = Style::DoubleQuoted;
    node.range = rangeOf(raw);
    cursor_.takeUpTo(node.range.end);
    // Nearly every scalar is a plain word, and LLVM's decoding of one costs as much as scanning it.
    node.value = raw;
    if (node.style == Style::Plain && !raw.contains('\n') && !raw.contains('\r')) return;
    llvm::SmallString<128> storage;
    node.value = source.getValue(storage);
    if (node.value.data() == storage.data()) node.value = node.value.copy(*stream_.arenas.back());
  }

  void readBlockScalar(const llvm::yaml::BlockScalarNode& source, Node& node) {
    node.kind = Kind::Scalar;
    node.style = cursor_.peek() == '|' ? Style::Literal : Style::Folded;
    node.range = cursor_.takeWord("#");
    patchIndentDigit(node.range);
    cursor_.takeTrailingComment();
    const llvm::SMRange lines = source.getSourceRange();
    const StringRef raw(lines.Start.getPointer(),
                        lines.End.getPointer() - lines.Start.getPointer());
    if (const StringRef content = raw.rtrim(); !content.empty()) {
      node.range = node.range.through(rangeOf(content));
      cursor_.takeUpTo(node.range.end);
    }
    node.value = source.getValue().copy(*stream_.arenas.back());
  }

  /// YAML counts the digit of `|2-` from the key's column, and LLVM from the margin. The document
  /// is read once more with the digit that LLVM needs; an op has one text that can call for it.
  void patchIndentDigit(Range header) {
    const size_t digit = header.in(text_).find_first_of("123456789");
    const bool isFirstReading = fed_.data() == text_.data() + body_.begin;
    if (digit == StringRef::npos || !isFirstReading) return;
    const size_t column = indentAt(text_, header.begin).size();
    const size_t absolute = text_[header.begin + digit] + column;
    if (column == 0 || absolute > '9') return;
    patched_ = fed_.str();
    patched_[header.begin + digit - body_.begin] = static_cast<char>(absolute);
    stopped_ = true;
  }

  void readMapping(llvm::yaml::MappingNode& source, Node& node, unsigned depth) {
    const bool bracketed = open(node, Kind::Mapping, '{');
    Children children;
    for (auto entry = stopped_ ? source.end() : source.begin(); entry != source.end(); ++entry) {
      cursor_.peek();
      const Offset begin = cursor_.position();
      cursor_.takeIndicator('?');
      const Node& key = build(entry->getKey(), &node, depth + 1);
      if (!key.isScalar() && !stopped_) {
        stop({{begin, std::max(begin + 1, key.range.end)}, "a key must be a word"});
      }
      if (stopped_) break;
      if (node.style == Style::Block && key.value.contains(' ') && key.style == Style::Plain &&
          lineAt(text_, key.range.begin).end < key.range.end) {
        stop(explainColon(text_, key.range, key.range.end, false));
        break;
      }
      if (!cursor_.take(':') && node.style == Style::Block) {
        stop({key.range, "expected ':' after this key"});
        break;
      }
      Node& value = build(entry->getValue(), &node, depth + 1);
      value.key = &key;
      if (!adopt(node, value, begin, bracketed, children)) break;
    }
    close(node, children, bracketed, '}');
    refuseRepeatedKeys(node);
  }

  void readSequence(llvm::yaml::SequenceNode& source, Node& node, unsigned depth) {
    const bool bracketed = open(node, Kind::Sequence, '[');
    Children children;
    for (auto item = stopped_ ? source.end() : source.begin(); item != source.end(); ++item) {
      cursor_.peek();
      const Offset begin = cursor_.position();
      if (!bracketed) cursor_.takeIndicator('-');
      if (!adopt(node, build(&*item, &node, depth + 1), begin, bracketed, children)) break;
    }
    close(node, children, bracketed, ']');
  }

  /// Whether the collection is in brackets; a lone pair inside `[...]` is not.
  bool open(Node& node, Kind kind, char bracket) {
    const bool bracketed = cursor_.peek() == bracket;
    const bool inFlow = node.parent && node.parent->style == Style::Flow;
    node.kind = kind;
    node.style = bracketed || inFlow ? Style::Flow : Style::Block;
    node.range = Range::at(cursor_.position());
    if (bracketed) {
      cursor_.take(bracket);
      refuseComma();
    }
    return bracketed;
  }

  /// LLVM would recurse once for each comma of a run.
  void refuseComma() {
    if (cursor_.peek() == ',') stop({Range::at(cursor_.position(), 1), "this ',' is one too many"});
  }

  /// Whether reading can go on.
  bool adopt(Node& parent, Node& child, Offset begin, bool bracketed, Children& children) {
    if (parent.style == Style::Block && child.style == Style::Block) releaseOutdented(child, begin);
    if (child.range.end < begin) child.range = Range::at(begin);
    child.slot = {begin, child.range.end};
    children.push_back(&child);
    while (!outdented_.empty() && (outdented_.back()->key != nullptr) == parent.isMapping()) {
      const_cast<Node*>(outdented_.back())->parent = &parent;
      children.push_back(outdented_.pop_back_val());
    }

    if (child.isScalar() && child.style == Style::Plain) checkPlainEnd(parent, child);
    if (bracketed && !stopped_ && cursor_.take(',')) refuseComma();
    return !stopped_;
  }

  void checkPlainEnd(const Node& parent, const Node& scalar) {
    const bool inFlow = parent.style == Style::Flow;
    if (cursor_.peek() == ':') {
      stop(explainColon(text_, scalar.range, cursor_.position(), inFlow));
    } else if (inFlow && scalar.value.starts_with("affine_map<") && !scalar.value.ends_with(")>")) {
      stop({scalar.range, "inside '[...]' or '{...}' a map needs quotes"});
    }
  }

  Offset columnOf(Offset at) const {
    Offset start = at;
    while (start > 0 && text_[start - 1] != '\n' && text_[start - 1] != '\r') --start;
    return at - start;
  }

  /// After a tag or dash with no value LLVM takes the next sibling, or even an entry further out,
  /// for that value. This makes the value null and hands those back.
  void releaseOutdented(Node& child, Offset slotBegin) {
    const bool mayLineUp = child.isSequence() && child.key;
    if (columnOf(child.range.begin) + (mayLineUp ? 1 : 0) > columnOf(slotBegin)) return;
    outdented_.append(child.children.rbegin(), child.children.rend());
    const Offset colon = child.key ? text_.find(':', child.key->range.end) : slotBegin;
    child.range = Range::at(std::max({child.tag.end, child.anchor.end, colon + 1}));
    child.kind = Kind::Null;
    child.style = Style::Plain;
    child.children = {};
  }

  void close(Node& node, const Children& children, bool bracketed, char bracket) {
    node.children = ArrayRef(children).copy(*stream_.arenas.back());
    if (!children.empty()) node.range.end = children.back()->slot.end;
    if (!bracketed) return;
    if (!cursor_.take(bracket) && cursor_.atEnd() && !document_.error) {
      stop({Range::at(node.range.begin, 1),
            formatted("this '{0}' is never closed", text_[node.range.begin])});
    }
    node.range.end = std::max(node.range.end, cursor_.tokenEnd());
  }

  void refuseRepeatedKeys(const Node& mapping) {
    if (mapping.children.size() < 2) return;
    SmallVector<const Node*, 8> keys;
    for (const Node* child : mapping.children) keys.push_back(child->key);
    // Any order that brings equal keys together will do, and lengths seldom tie.
    llvm::sort(keys, [](const Node* a, const Node* b) {
      if (a->value.size() != b->value.size()) return a->value.size() < b->value.size();
      return a->value != b->value ? a->value < b->value : a->range < b->range;
    });
    for (const auto [first, second] : llvm::zip(keys, llvm::drop_begin(keys))) {
      if (first->value != second->value) continue;
      record({second->range, formatted("the key '{0}' is repeated", second->value), first->range});
    }
  }

  StringRef text_;
  Range body_;
  StringRef fed_;
  std::string patched_;
  Stream& stream_;
  Cursor cursor_;
  Document document_;
  Children outdented_;  ///< Waiting for their real parent, the first at the back.
  std::optional<SyntaxError> llvmError_;
  bool stopped_ = false;
};

bool isMarkerLine(StringRef rest) {
  return (rest.starts_with("---") || rest.starts_with("...")) &&
         (rest.size() == kMarkerSize || llvm::isSpace(rest[kMarkerSize]));
}

}  // namespace

std::vector<WrittenDocument> splitIntoDocuments(StringRef text) {
  if (text.contains('\0')) return {{.body = Range::at(0, text.size())}};
  const char lineBreak = text.contains('\n') ? '\n' : '\r';
  Offset begin = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  Range marker;
  std::vector<WrittenDocument> documents;
  for (size_t line = begin; line < text.size();) {
    if (isMarkerLine(text.substr(line))) {
      documents.push_back({marker, {begin, static_cast<Offset>(line)}});
      marker = text[line] == '-' ? Range::at(line, kMarkerSize) : Range{};
      begin = line + kMarkerSize;
    }
    line = std::min(text.find(lineBreak, line), text.size()) + 1;
  }
  documents.push_back({marker, {begin, static_cast<Offset>(text.size())}});
  return documents;
}

void parse(StringRef text, ArrayRef<WrittenDocument> documents, Stream& stream) {
  for (const auto& [marker, body] : documents) {
    const size_t zero = body.in(text).find('\0');
    if (zero == StringRef::npos) {
      DocumentBuilder(text, marker, body, stream).run();
      continue;
    }
    const SyntaxError error{Range::at(body.begin + zero, 1),
                            "this is not UTF-8 text; save the file as UTF-8"};
    stream.documents.push_back({.root = &newNode(stream, nullptr), .error = error});
  }
}

Stream parse(StringRef text) {
  Stream stream;
  parse(text, splitIntoDocuments(text), stream);
  return stream;
}

}  // namespace oplens::yaml
