#include "tablegen/parser.h"

#include <algorithm>

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TableGen/Parser.h>

namespace oplens::tablegen {
namespace {

/// A `dump` of this stands before each statement: the library tells of its progress no other way.
constexpr StringRef kMarker = "next statement";

}  // namespace

Parse::Parse(const Statements& statements, ArrayRef<std::string> preambles, Listener listener)
    : statements_(statements), listener_(listener) {
  const std::string marker = formatted("\ndump \"{0}\";\n", kMarker);
  for (size_t i = 0; i < statements.size(); ++i) {
    starts_.push_back({text_.size(), text_.size() + marker.size() + preambles[i].size()});
    text_.append(marker).append(preambles[i]).append(statements[i].range.in(statements.text()));
  }
  starts_.push_back({text_.size(), text_.size() + marker.size()});
  text_ += marker;

  llvm::SourceMgr manager;
  manager.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text_), {});
  manager.setDiagHandler(
      [](const llvm::SMDiagnostic& said, void* self) { static_cast<Parse*>(self)->hear(said); },
      this);
  if (!llvm::TableGenParseFile(manager, records_)) return;
  // Of the last statement's errors, the first is the cause.
  if (errors_.empty() || errors_.back().statement != current_) {
    errors_.push_back({current_, offsetOf({}), "TableGen cannot read this"});
  }
  failure_ = errors_.back();
  errors_.pop_back();
}

size_t Parse::statementAt(llvm::SMLoc location) const {
  if (!location.isValid()) return current_;
  const auto position = static_cast<size_t>(location.getPointer() - text_.data());
  return std::ranges::upper_bound(starts_, position, {}, &Start::marker) - starts_.begin() - 1;
}

Offset Parse::offsetOf(llvm::SMLoc location) const {
  if (statements_.size() == 0) return 0;
  const size_t index = statementAt(location);
  if (index == statements_.size()) return statements_[index - 1].range.end;
  const Range range = statements_[index].range;
  const char* start = text_.data() + starts_[index].statement;
  if (!location.isValid() || location.getPointer() < start) return range.begin;
  return std::min<size_t>(range.begin + (location.getPointer() - start), range.end);
}

void Parse::hear(const llvm::SMDiagnostic& diagnostic) {
  const size_t index = statementAt(diagnostic.getLoc());
  if (diagnostic.getMessage() == kMarker) {
    current_ = index;
    listener_({current_, offsetOf({})});
  } else if (diagnostic.getKind() == llvm::SourceMgr::DK_Error &&
             (errors_.empty() || errors_.back().statement != current_)) {
    // An error at the next marker is about something that this statement lacks at its end.
    const Offset offset = index > current_
                              ? statements_[current_].range.end
                              : offsetOf(index == current_ ? diagnostic.getLoc() : llvm::SMLoc());
    constexpr size_t kLongestMessage = 300;
    const StringRef message = diagnostic.getMessage().split('\n').first.take_front(kLongestMessage);
    listener_(errors_.emplace_back(ParseError{current_, offset, message.str()}));
  }
}

}  // namespace oplens::tablegen
