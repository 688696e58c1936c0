#include "cli/command.h"

#include "core/source/text.h"

namespace oplens::cli {
namespace {

const Option& findOption(const Command& command, StringRef written) {
  std::vector<std::string> spellings;
  for (const Option& option : command.options) {
    if (option.takesOneDash && written.drop_front() == option.name) return option;
    if (spellings.emplace_back("--" + option.name.str()) == written) return option;
  }
  const std::vector<StringRef> names(spellings.begin(), spellings.end());
  throw UsageError(unknownName("option", written, names));
}

void checkOperandCount(const Command& command, ArrayRef<std::string> given) {
  SmallVector<StringRef, 2> expected;
  command.operands.split(expected, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  const auto isOptional = [](StringRef operand) { return operand.starts_with("["); };
  if (given.size() < expected.size() &&
      llvm::none_of(ArrayRef(expected).take_front(given.size() + 1), isOptional)) {
    throw UsageError(formatted("{0} is missing", expected[given.size()]));
  }
  if (given.size() > expected.size() && !command.operands.contains("...")) {
    throw UsageError(formatted("unexpected argument '{0}'", given[expected.size()]));
  }
}

}  // namespace

std::vector<std::string> Invocation::values(StringRef option) const {
  const auto given = llvm::make_second_range(llvm::make_range(options.equal_range(option)));
  return {given.begin(), given.end()};
}

std::optional<std::string> Invocation::value(StringRef option) const {
  const std::vector<std::string> given = values(option);
  return given.empty() ? std::nullopt : std::optional(given.back());
}

std::optional<uint64_t> Invocation::number(StringRef option, uint64_t lowest,
                                           uint64_t highest) const {
  const std::optional<std::string> text = value(option);
  if (!text) return std::nullopt;
  uint64_t number = 0;
  if (StringRef(*text).getAsInteger(10, number) || number < lowest || number > highest) {
    throw UsageError(formatted("--{0} takes a whole number from {1} to {2}, not '{3}'", option,
                               lowest, highest, *text));
  }
  return number;
}

// Not getopt_long: it accepts abbreviations, which a later option could make ambiguous, and that
// would break the scripts that use them.
Invocation parseInvocation(const Command& command, ArrayRef<std::string> arguments) {
  Invocation invocation;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const StringRef word = arguments[i];
    if (word == "--") {
      invocation.dashes = invocation.operands.size();
      llvm::append_range(invocation.operands, llvm::drop_begin(arguments, i + 1));
      break;
    }
    if (word == "-h" || word == "--help") return {.options = {{"help", ""}}};
    if (word == "-" || !word.starts_with("-")) {
      invocation.operands.push_back(word.str());
      continue;
    }
    auto [name, value] = word.split('=');
    const Option& option = findOption(command, name);
    if (option.value.empty() && word.contains('=')) {
      throw UsageError(formatted("{0} takes no value", name));
    }
    if (!option.value.empty() && !word.contains('=')) {
      if (++i == arguments.size()) throw UsageError(formatted("{0} needs a value", name));
      value = arguments[i];
    }
    if (!option.choices.empty() && !llvm::is_contained(option.choices, value) &&
        (option.alsoTakes == nullptr || !option.alsoTakes(value))) {
      throw UsageError(
          formatted("{0} takes {1}, not '{2}'", name, quotedList(option.choices), value));
    }
    invocation.options.emplace(option.name, value);
  }
  checkOperandCount(command, invocation.operands);
  return invocation;
}

}  // namespace oplens::cli
