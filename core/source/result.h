#pragma once

#include <string>
#include <utility>
#include <variant>

#include "core/source/range.h"

namespace oplens {

/// Why something could not be done. The range is in the text that the callee was given.
struct Problem {
  Range range;
  std::string message;
};

/// A value, or the reason there is none.
template <typename T, typename Error = Problem>
class [[nodiscard]] Result {
 public:
  Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
  Result(Error error) : state_(std::in_place_index<1>, std::move(error)) {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  const Error& error() const { return std::get<1>(state_); }

 private:
  std::variant<T, Error> state_;
};

}  // namespace oplens
