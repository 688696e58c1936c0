// Lowers and runs a program with MLIR 22's own tools.
#pragma once

#include <string>
#include <vector>

namespace oplens::exec::test {

bool hasMlirRunner();
/// What `@main` prints after these passes and the conversion to LLVM. If a tool fails, so does the
/// test, and the text is empty.
std::string printedByMlir(const std::string& text, std::vector<std::string> passes);

}  // namespace oplens::exec::test
