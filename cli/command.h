// One record a command. Parsing, `--help` and the shell completions are all made from it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/source/basics.h"

namespace oplens::cli {

/// The exit status. Of two, the greater wins.
enum class Status : uint8_t {
  Fine = 0,
  InputAtFault = 1,
  /// The call, the configuration or the disk.
  CallAtFault = 2,
};

/// A mistake in the call. `main` prints it and exits with `Status::CallAtFault`.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Option {
  StringRef name;   ///< Without the dashes.
  StringRef value;  ///< What help calls its value, such as `N` or `FILE`; empty for a switch.
  StringRef help;
  std::vector<StringRef> choices;                ///< If there are any, no other value is accepted.
  bool takesOneDash = false;                     ///< Build rules for upstream's tools write it so.
  bool (*alsoTakes)(StringRef value) = nullptr;  ///< Values beyond the listed choices.
};

struct Example {
  StringRef command;
  StringRef effect;
};

/// A parsed command line.
struct Invocation {
  std::multimap<std::string, std::string, std::less<>> options;
  std::vector<std::string> operands;
  /// How many of them stood before a `--`, if there was one.
  std::optional<size_t> dashes;

  bool has(StringRef option) const { return options.contains(option); }
  /// In the order given.
  std::vector<std::string> values(StringRef option) const;
  /// The last one given.
  std::optional<std::string> value(StringRef option) const;
  /// Throws `UsageError` unless it is a whole number within the bounds.
  std::optional<uint64_t> number(StringRef option, uint64_t lowest, uint64_t highest) const;
};

struct Command {
  StringRef name;
  StringRef summary;  ///< One line with no full stop, for the list of commands.
  /// As help shows them, which also sets how many are accepted: `FILE`, `[FILE]`, `[PATH...]`.
  StringRef operands;
  StringRef description;  ///< Paragraphs; help wraps them.
  std::vector<Option> options;
  std::vector<Example> examples;
  Status (*run)(const Invocation&) = nullptr;
};

/// `arguments` follow the command's name. Throws `UsageError`. With `--help`, checks no operands.
Invocation parseInvocation(const Command& command, ArrayRef<std::string> arguments);

}  // namespace oplens::cli
