// Typed, located access to the YAML of a configuration. Only this file's source knows yaml-cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/source/result.h"

namespace oplens::workspace {

class ConfigNode;

struct ConfigKey {
  StringRef name;
  std::function<void(const ConfigNode&)> read;
};

/// Each accessor throws a `Problem` at the node if it holds something else, and `readConfigText`
/// catches it.
class ConfigNode {
 public:
  struct Data;
  explicit ConfigNode(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  bool isScalar() const;
  bool isMapping() const;
  /// Whether the key has no value.
  bool isEmpty() const;
  Range range() const;

  std::string text() const;
  int64_t integer(int64_t lowest, int64_t highest) const;
  bool boolean() const;
  /// The position of the value among the choices.
  size_t choice(ArrayRef<StringRef> choices) const;
  /// A lone scalar is a list of one, and no value a list of none.
  std::vector<ConfigNode> list() const;
  std::vector<std::string> textList() const;

  /// For a mapping whose keys are the user's own names. A repeated key is refused.
  void forEachEntry(function_ref<void(const ConfigNode& key, const ConfigNode& value)> visit) const;
  /// For a mapping with fixed keys, which are read in the order listed here. An unknown key is
  /// refused with a suggestion.
  void readKeys(const std::vector<ConfigKey>& keys) const;

  [[noreturn]] void fail(std::string message) const;

 private:
  std::shared_ptr<const Data> data_;
};

/// Parses the text and hands its root to `read`. Gives the first problem, if there is one.
/// The text has no byte order mark, which yaml-cpp leaves out of its positions.
std::optional<Problem> readConfigText(StringRef text, function_ref<void(const ConfigNode&)> read);

}  // namespace oplens::workspace
