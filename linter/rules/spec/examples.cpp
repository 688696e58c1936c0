#include "linter/rules/spec/examples.h"

namespace oplens::linter {

std::string changed(StringRef example, StringRef from, StringRef to) {
  const auto [before, after] = example.split(from);
  return before.str() + to.str() + after.str();
}

}  // namespace oplens::linter
