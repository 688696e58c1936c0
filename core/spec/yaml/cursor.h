#pragma once

#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/source/range.h"

namespace oplens::yaml {

/// Scans the text between scalars in step with LLVM's YAML parser, to locate what that parser does
/// not report: comments, brackets and dashes.
class Cursor {
 public:
  Cursor(StringRef text, Range part, std::vector<Range>& comments)
      : text_(text.take_front(part.end)), at_(part.begin), end_(part.begin), comments_(comments) {}

  Offset position() const { return at_; }
  /// Of the last token taken.
  Offset tokenEnd() const { return end_; }
  bool atEnd() { return peek() == '\0' && at_ == text_.size(); }

  /// The first character of the next token.
  char peek() { return at_ < text_.size() && text_[at_] > '#' ? text_[at_] : skipToToken(); }

  bool take(char c) {
    if (peek() != c) return false;
    takeUpTo(at_ + 1);
    return true;
  }
  /// For `-` and `?`, which also start words.
  bool takeIndicator(char c) {
    return peek() == c && (at_ + 1 == text_.size() || llvm::isSpace(text_[at_ + 1])) && take(c);
  }
  /// Up to the next blank, or else the next of the given characters.
  Range takeWord(StringRef stops = {}) {
    peek();
    const StringRef word =
        text_.substr(at_).take_until([&](char c) { return llvm::isSpace(c) || stops.contains(c); });
    const Range range = Range::at(at_, word.size());
    takeUpTo(range.end);
    return range;
  }
  void takeUpTo(Offset end) { at_ = end_ = std::max(at_, end); }
  void takeLine() { takeUpTo(lineEnd()); }

  /// Stays on this line.
  void takeTrailingComment() {
    while (at_ < text_.size() && (text_[at_] == ' ' || text_[at_] == '\t')) ++at_;
    if (at_ < text_.size() && text_[at_] == '#') takeComment();
  }

 private:
  char skipToToken();
  Offset lineEnd() const {
    return at_ + text_.substr(at_).take_until([](char c) { return c == '\n' || c == '\r'; }).size();
  }
  void takeComment() {
    comments_.push_back({at_, lineEnd()});
    at_ = comments_.back().end;
  }

  StringRef text_;
  Offset at_;
  Offset end_;
  std::vector<Range>& comments_;
};

}  // namespace oplens::yaml
