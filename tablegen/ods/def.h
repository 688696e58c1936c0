// A TableGen record, with accessors that cannot fail. LLVM's own accessors end the process over a
// field that is missing or of another type, and fields come and go between releases of MLIR.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <llvm/TableGen/Record.h>

#include "core/source/basics.h"

namespace oplens::tablegen::ods {

struct DagArgument;

/// Each accessor gives nothing if the field is missing or unset, or the def is null.
class Def {
 public:
  Def() = default;
  explicit Def(const llvm::Record* record) : record_(record) {}

  explicit operator bool() const { return record_ != nullptr; }
  const llvm::Record* record() const { return record_; }
  StringRef name() const { return record_ != nullptr ? record_->getName() : ""; }
  bool is(StringRef className) const { return record_ && record_->isSubClassOf(className); }

  std::optional<StringRef> optionalText(StringRef field) const;
  StringRef text(StringRef field) const { return optionalText(field).value_or(""); }
  /// Of an `int` or a `bit`.
  int64_t number(StringRef field) const;
  bool flag(StringRef field) const { return number(field) != 0; }
  Def def(StringRef field) const;
  std::vector<Def> defs(StringRef field) const;
  std::vector<StringRef> texts(StringRef field) const;
  std::vector<DagArgument> arguments(StringRef field) const;

 private:
  template <typename Init>
  const Init* value(StringRef field) const;

  const llvm::Record* record_ = nullptr;
};

/// `I32:$name` has a def, and `"int":$name` a text.
struct DagArgument {
  StringRef name;
  Def def;
  StringRef text;
};

/// `my.scale` for an op, a type or an attribute. Empty if IR has no way to name it.
std::string nameInIr(Def def);
/// The dialect of an op, a type or an attribute.
Def dialectOf(Def def);

}  // namespace oplens::tablegen::ods
