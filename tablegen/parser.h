// One run of LLVM's TableGen parser, which knows at each moment which statement it is in. It may
// exit or crash, so it belongs in a `Child`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <llvm/Support/SourceMgr.h>
#include <llvm/TableGen/Record.h>

#include "tablegen/statements.h"

namespace oplens::tablegen {

struct ParseError {
  size_t statement = 0;  ///< The one being read; past the last at the end of the text.
  Offset offset = 0;     ///< Within that statement, even if the fault is in a class that it uses.
  std::string message;
};

class Parse {
 public:
  /// Is told of each statement as it starts, with no message, and of each error.
  using Listener = function_ref<void(const ParseError&)>;

  /// `preambles` holds a text to read before each statement.
  Parse(const Statements& statements, ArrayRef<std::string> preambles, Listener listener);

  /// After a `failure`, only the records before it.
  const llvm::RecordKeeper& records() const { return records_; }
  /// The error that it stopped at.
  const std::optional<ParseError>& failure() const { return failure_; }
  /// The errors that did not stop it, such as a failed `assert`.
  ArrayRef<ParseError> complaints() const { return errors_; }
  Offset offsetOf(llvm::SMLoc location) const;

 private:
  struct Start {
    size_t marker;     ///< In `text_`.
    size_t statement;  ///< Likewise, after its preamble.
  };

  size_t statementAt(llvm::SMLoc location) const;
  void hear(const llvm::SMDiagnostic& diagnostic);

  const Statements& statements_;
  Listener listener_;
  std::string text_;
  std::vector<Start> starts_;
  size_t current_ = 0;
  llvm::RecordKeeper records_;
  std::vector<ParseError> errors_;
  std::optional<ParseError> failure_;
};

}  // namespace oplens::tablegen
