// What all runs of one IR file share, so that a file's tests take time linear in their number.
#pragma once

#include <mutex>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "core/ir/symbols.h"

namespace oplens::exec {

/// It does no work until it is asked. Several threads may use one.
class FileFacts {
 public:
  explicit FileFacts(const ir::File& file) : file_(file), symbols_(file) {}

  ArrayRef<ir::Fault> errorsIn(const ir::Unit& unit);
  /// The op's own release, or an older one if only that accepts the op.
  Release releaseOf(const ir::Op& op);
  /// The op that defines the symbol in this attribute, or null. Throws `Stop` if that is not in the
  /// op's unit, and several other units define it.
  const ir::Op* symbolNamedBy(const ir::Op& op, StringRef attribute);
  StringRef nameOf(const ir::Op& symbol) const { return symbols_.nameOf(symbol).value_or(""); }

 private:
  void verifyOnce();
  unsigned definitionCount(StringRef name);

  const ir::File& file_;

  std::once_flag isVerified_;
  llvm::DenseMap<const ir::Unit*, std::vector<ir::Fault>> errors_;
  llvm::DenseMap<const ir::Op*, Release> olderReleases_;

  std::mutex symbolsMutex_;
  ir::Symbols symbols_;
  /// How often each symbol is defined at the top level, over all units.
  llvm::StringMap<unsigned> definitionCounts_;
};

}  // namespace oplens::exec
