#include "cli/help.h"

#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/fill.h"

namespace oplens::cli {
namespace {

using Row = std::pair<std::string, std::string>;

std::string table(StringRef title, ArrayRef<Row> rows) {
  size_t width = 0;
  for (const Row& row : rows) width = std::max(width, row.first.size());
  std::string text = "\n" + title.str() + ":\n";
  for (const auto& [term, meaning] : rows) {
    text += "  " + term + std::string(width + 2 - term.size(), ' ');
    text += wrapped(meaning, width + 4) + "\n";
  }
  return text;
}

std::string examplesText(ArrayRef<Example> examples) {
  std::string text = "\nExamples:\n";
  for (const Example& example : examples) {
    text += formatted("  {0}\n      {1}\n", example.command, wrapped(example.effect, 6));
  }
  return text;
}

Row rowFor(const Option& option) {
  Row row{"--" + option.name.str(), option.help.str()};
  if (!option.value.empty()) row.first += " " + option.value.str();
  if (!option.choices.empty()) row.second += " [" + llvm::join(option.choices, ", ") + "]";
  return row;
}

}  // namespace

std::string wrapped(StringRef text, size_t indent) {
  constexpr size_t kWidth = 80;
  return filled(text, kWidth, indent, indent);
}

std::string overview(ArrayRef<Command> commands) {
  std::vector<Row> rows;
  for (const Command& command : commands) rows.emplace_back(command.name, command.summary);
  return "Checks, formats, explains and evaluates MLIR Linalg ops: op specs and IR.\n\n"
         "Usage: oplens COMMAND [OPTION...] [ARGUMENT...]\n" +
         table("Commands", rows) +
         table("Options", {Row{"-h, --help", "Show this, or after a command, its own help"},
                           Row{"--version", "Show the version"}}) +
         examplesText(
             {Example{"oplens check", "Lint every spec and IR file below this folder."},
              Example{"oplens run --op linalg.matmul", "Evaluate an op on made-up inputs."}}) +
         table("Exit status",
               {Row{"0", "Fine, warnings included"}, Row{"1", "The input is at fault"},
                Row{"2", "The call, the configuration or the disk is at fault"}});
}

std::string helpFor(const Command& command) {
  std::vector<Row> rows;
  for (const Option& option : command.options) rows.push_back(rowFor(option));
  rows.emplace_back("-h, --help", "Show this help");
  const std::string usage = formatted("oplens {0} [OPTION...] {1}", command.name, command.operands);
  std::string text = formatted("{0}.\n\nUsage: {1}\n", command.summary, StringRef(usage).rtrim());
  if (!command.description.empty()) text += "\n" + wrapped(command.description) + "\n";
  return text + table("Options", rows) + examplesText(command.examples);
}

}  // namespace oplens::cli
