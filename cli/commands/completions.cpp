#include <array>

#include <llvm/ADT/StringExtras.h>

#include "cli/commands.h"
#include "core/source/text.h"
#include "linter/rule.h"

namespace oplens::cli {
namespace {

constexpr std::array<StringRef, 3> kShells{"bash", "zsh", "fish"};

/// `substitution` is how the shell starts a command whose output is put in its place.
std::string wordsFor(const Option& option, StringRef substitution = "$(") {
  if (option.value == "REV") {
    return "HEAD " + substitution.str() +
           "git rev-parse --symbolic --branches --remotes --tags 2>/dev/null)";
  }
  return llvm::join(option.value == "RULES" ? linter::ruleNames() : option.choices, " ");
}

/// Empty if the operands are files.
std::string operandWords(const Command& command) {
  if (command.operands == "SHELL") return llvm::join(kShells, " ");
  return command.name == "explain" ? llvm::join(linter::ruleNames(), " ") : "";
}

/// In single quotes, which all three shells end and resume in this way.
std::string shellQuoted(StringRef text) {
  return "'" + llvm::join(llvm::to_vector(llvm::split(text, '\'')), R"('\'')") + "'";
}

std::string bashScript(ArrayRef<Command> commands) {
  std::string names = "--help --version";
  std::string cases;
  for (const Command& command : commands) {
    names += " " + command.name.str();
    std::string options = "--help";
    for (const Option& option : command.options) {
      options += " --" + option.name.str();
      if (option.value.empty()) continue;
      cases += formatted("      {0}:--{1}:*) words='{2}' ;;\n", command.name, option.name,
                         wordsFor(option));
    }
    cases += formatted("      {0}:*:-*) words='{1}' ;;\n", command.name, options);
    cases += formatted("      {0}:*) words='{1}' ;;\n", command.name, operandWords(command));
  }
  return R"sh(_oplens() {
  local current=${COMP_WORDS[COMP_CWORD]} words=)sh" +
         shellQuoted(names) + R"sh(
  if ((COMP_CWORD > 1)); then
    case "${COMP_WORDS[1]}:${COMP_WORDS[COMP_CWORD - 1]}:$current" in
)sh" + cases +
         R"sh(    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _oplens oplens
)sh";
}

std::string zshArgument(const Option& option) {
  std::string help;
  for (const char c : option.help)
    help += StringRef("[]:").contains(c) ? std::string{'\\', c} : std::string{c};
  std::string argument = formatted("*--{0}[{1}]", option.name, help);
  if (option.value.empty()) return argument;
  const std::string words = wordsFor(option);
  return argument + ":value:" + (words.empty() ? "_files" : "(" + words + ")");
}

std::string zshScript(ArrayRef<Command> commands) {
  std::string names;
  std::string cases;
  for (const Command& command : commands) {
    names += "    " + shellQuoted(formatted("{0}:{1}", command.name, command.summary)) + "\n";
    cases += formatted("  {0}) _arguments '--help[Show help]' \\\n", command.name);
    for (const Option& option : command.options) {
      cases += "    " + shellQuoted(zshArgument(option)) + " \\\n";
    }
    const std::string words = operandWords(command);
    cases += formatted("    '*:argument:{0}' ;;\n", words.empty() ? "_files" : "(" + words + ")");
  }
  return "#compdef oplens\nif (( CURRENT == 2 )); then\n  local -a names=(\n" + names +
         "  )\n  _describe command names\n  return\nfi\nshift words\n(( CURRENT-- ))\n"
         "case $words[1] in\n" +
         cases + "esac\n";
}

std::string fishScript(ArrayRef<Command> commands) {
  std::string script;
  for (const Command& command : commands) {
    script += formatted("complete -c oplens -n __fish_use_subcommand -f -a {0} -d {1}\n",
                        command.name, shellQuoted(command.summary));
    const std::string lead =
        formatted("complete -c oplens -n '__fish_seen_subcommand_from {0}'", command.name);
    for (const Option& option : command.options) {
      script += formatted("{0} -l {1} -d {2}", lead, option.name, shellQuoted(option.help));
      const std::string words = wordsFor(option, "(");
      if (!option.value.empty()) script += words.empty() ? " -r" : " -x -a " + shellQuoted(words);
      script += "\n";
    }
    if (const std::string words = operandWords(command); !words.empty()) {
      script += formatted("{0} -f -a {1}\n", lead, shellQuoted(words));
    }
  }
  return script;
}

Status printCompletions(const Invocation& invocation) {
  constexpr std::array kScripts{bashScript, zshScript, fishScript};
  const auto* shell = llvm::find(kShells, invocation.operands[0]);
  if (shell == kShells.end()) {
    throw UsageError(
        formatted("SHELL is {0}, not '{1}'", quotedList(kShells), invocation.operands[0]));
  }
  llvm::outs() << kScripts[shell - kShells.begin()](allCommands());
  return Status::Fine;
}

}  // namespace

Command completionsCommand() {
  return {
      .name = "completions",
      .summary = "Print the completion script for bash, zsh or fish",
      .operands = "SHELL",
      .examples = {{"source <(oplens completions bash)", "Complete in this shell."},
                   {"oplens completions fish > ~/.config/fish/completions/oplens.fish",
                    "Complete in every fish from now on."}},
      .run = printCompletions,
  };
}

}  // namespace oplens::cli
