// What `--mlir-print-ir-after-all` and its like print: the IR around each pass, under a header.
//
//     // -----// IR Dump After CSE (cse) //----- //     a header
//     func.func @f() { ... }                            its code: one function, or the module
//
//     a.mlir:3:1: remark: ...                           foreign text, such as a diagnostic
//     module { ... }                                    the tool's own output, with no header
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/source/range.h"

namespace oplens::ir {

struct Dump {
  enum class Moment : uint8_t { Before, After, AfterFailure, Output };

  Moment moment = Moment::After;
  Range header;  ///< Its line, without the break. For the output, empty at the start of the code.
  /// The IR with its aliases, through the last line's break. It can be parsed on its own.
  Range code;
  StringRef pass;  ///< `CSE`. Empty for the output.
  StringRef flag;  ///< `cse`, if the header gives it.
  /// The name of the op that the pass ran on, if it has one: without `@` or quotes, as spelled.
  StringRef symbol;
  /// If false, the code is only the op that the pass ran on, mostly a function, and the symbols
  /// that it uses are in other dumps.
  bool isWholeModule = true;

  Range range() const { return header.through(code); }
  /// `cse` if the header gives the flag, else `CSE`; `output` for the output.
  StringRef passName() const;
  /// "After cse", "After cse (failed)", "Output".
  std::string title() const;
};

class DumpLog {
 public:
  /// Goes by lines, and parses nothing. The text must outlive it.
  explicit DumpLog(StringRef text);

  /// In the order of the text; none if it is no log. Users count them from 1.
  ArrayRef<Dump> dumps() const { return dumps_; }
  /// The lines that are not IR, in the order of the text.
  ArrayRef<Range> foreign() const { return foreign_; }
  /// The index of the dump that touches the offset.
  std::optional<size_t> indexAt(Offset offset) const;
  /// The index of the dump to compare this one with. For one function, that is the nearest earlier
  /// dump of the same function or of the whole module.
  std::optional<size_t> previous(size_t index) const;

 private:
  std::vector<Dump> dumps_;
  std::vector<Range> foreign_;
  std::vector<std::optional<size_t>> previous_;
};

/// Whether a line of the text is the header of a dump.
bool hasDumps(StringRef text);

}  // namespace oplens::ir
