#include <csignal>
#include <cstdlib>
#include <new>

#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/raw_ostream.h>

#include "cli/commands.h"
#include "cli/help.h"
#include "cli/inputs.h"
#include "core/source/text.h"
#include "core/source/version.h"

namespace oplens::cli {
namespace {

const Command& findCommand(ArrayRef<Command> commands, StringRef name) {
  std::vector<StringRef> names;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw UsageError(unknownName(name.starts_with("-") ? "option" : "command", name, names));
}

Status dispatch(std::vector<std::string> words) {
  const std::vector<Command> commands = allCommands();
  if (words.empty()) {
    llvm::errs() << overview(commands);
    return Status::CallAtFault;
  }
  if (words.size() == 2 && words[0] == "help") words = {words[1], "--help"};
  if (llvm::is_contained({"help", "--help", "-h"}, words[0])) {
    llvm::outs() << overview(commands);
    return Status::Fine;
  }
  if (words[0] == "--version" || words[0] == "-V") {
    llvm::outs() << "oplens " << kVersion << "\n";
    return Status::Fine;
  }

  std::string caller = "oplens";
  try {
    const Command& command = findCommand(commands, words[0]);
    caller += " " + words[0];
    const Invocation invocation = parseInvocation(command, ArrayRef(words).drop_front());
    if (!invocation.has("help")) return command.run(invocation);
    llvm::outs() << helpFor(command);
    return Status::Fine;
  } catch (const UsageError& error) {
    llvm::errs() << formatted("{0}: error: {1}\nSee '{0} --help'.\n", caller,
                              printable(error.what()));
  } catch (const workspace::Failure& failure) {
    Output output;
    output.fail(failure);
    return output.flush();
  }
  return Status::CallAtFault;
}

/// Left alone, LLVM's stream aborts the program over a write that failed.
Status closeOutput(Status status) {
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::errs() << "oplens: error: cannot write the output: " << error.message() << "\n";
    status = Status::CallAtFault;
  }
  llvm::outs().clear_error();
  llvm::errs().clear_error();
  return status;
}

[[noreturn]] void exitForLackOfMemory() {
  llvm::errs() << "oplens: error: out of memory\n";
  std::_Exit(static_cast<int>(Status::CallAtFault));
}

}  // namespace
}  // namespace oplens::cli

int main(int argc, char** argv) {
  using namespace oplens::cli;
  // A file size quota then fails the write, like a full disk, rather than killing us.
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler(exitForLackOfMemory);
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { exitForLackOfMemory(); });
  return static_cast<int>(closeOutput(dispatch({argv + 1, argv + argc})));
}
