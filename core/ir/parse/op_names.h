// What the name of an op stands for, where it is written.
#pragma once

#include <optional>
#include <vector>

#include <llvm/ADT/StringMap.h>

#include "core/ir/op_table.h"
#include "core/ir/parse/format.h"
#include "core/ir/parse/term_parser.h"

namespace oplens::ir {

struct OpMeaning {
  StringRef name;  ///< With its dialect.
  OpKind kind = OpKind::Unknown;
  const OpInfo* info = nullptr;
  const op::StructuredOp* definition = nullptr;  ///< In the newest release.
  ReleaseSet releases = ReleaseSet::all();
  Form form;
};

class OpNames {
 public:
  OpNames(Storage& storage, const Options& options) : storage_(storage), options_(options) {}

  void startUnit() { unitFits_ = ReleaseSet::all(); }
  ReleaseSet unitFits() const { return unitFits_; }
  /// Takes account of ops of the unit that another parser has read.
  void narrowUnitTo(ReleaseSet fits) { unitFits_ &= fits; }
  /// Takes the name at the cursor, in either form, and fills in what it says about the op.
  const OpMeaning& read(Cursor& in, Op& op);
  const OpMeaning& find(StringRef fullName);
  /// Whether a word with no dialect is the name of an op in some release.
  static bool isShortName(StringRef word);

 private:
  const OpMeaning& readShortName(Cursor& in, Op& op, StringRef word);
  std::optional<StringRef> intendedName(StringRef written);
  void reportUnknown(Cursor& in, const Op& op, StringRef written);
  void reportOutsideSpecs(Cursor& in, StringRef written);

  Storage& storage_;
  const Options& options_;
  llvm::StringMap<OpMeaning> meanings_;
  llvm::StringMap<std::optional<StringRef>> intendedNames_;
  /// The releases that have all the ops of the unit so far.
  ReleaseSet unitFits_;
};

}  // namespace oplens::ir
