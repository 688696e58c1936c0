#pragma once

#include <cstddef>
#include <vector>

namespace oplens::lsp {

/// Runs code that makes choices once for each way to make them, the first options first:
///
///   do {
///     print(colours[choices.pick(colours.size())], sizes[choices.pick(sizes.size())]);
///   } while (choices.advance());
class Choices {
 public:
  /// `count` is at least 1, and may depend on the earlier picks.
  size_t pick(size_t count) {
    if (next_ == picks_.size()) picks_.push_back({0, count});
    return picks_[next_++].chosen;
  }

  /// False after the last way.
  bool advance() {
    next_ = 0;
    while (!picks_.empty() && ++picks_.back().chosen == picks_.back().count) picks_.pop_back();
    return !picks_.empty();
  }

 private:
  struct Pick {
    size_t chosen;
    size_t count;
  };

  std::vector<Pick> picks_;
  size_t next_ = 0;
};

}  // namespace oplens::lsp
