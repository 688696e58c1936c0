#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "lsp/evaluate/run.h"

namespace oplens::lsp {

/// The values of the newest run, for a panel to page through, edit and save. Any thread may use it.
template <typename Values>
class Newest {
 public:
  struct Kept {
    int64_t number = 0;
    std::string uri;
    int64_t version = 0;
    Values run;
  };

  /// The number for a run that is about to start.
  int64_t nextNumber() {
    const std::scoped_lock lock(mutex_);
    return ++count_;
  }

  /// Stores the run, unless one that started later has finished already.
  void keep(Kept kept) {
    const std::scoped_lock lock(mutex_);
    if (!kept_ || kept_->number < kept.number) kept_ = std::make_shared<Kept>(std::move(kept));
  }

  void forgetIfOf(StringRef uri) {
    const std::scoped_lock lock(mutex_);
    if (kept_ && kept_->uri == uri) kept_.reset();
  }

  /// Null if there is none.
  std::shared_ptr<const Kept> get() {
    const std::scoped_lock lock(mutex_);
    return kept_;
  }

 private:
  std::mutex mutex_;
  int64_t count_ = 0;
  std::shared_ptr<const Kept> kept_;
};

class DumpComparison;

using LastRun = Newest<Run>;
using LastComparison = Newest<std::shared_ptr<const DumpComparison>>;

}  // namespace oplens::lsp
