#include "tests/support/spec_examples.h"

#include <gtest/gtest.h>

namespace oplens::test {

std::string edited(StringRef text, std::initializer_list<std::pair<StringRef, StringRef>> changes) {
  std::string result = text.str();
  for (const auto& [from, to] : changes) {
    const size_t at = result.find(from);
    EXPECT_NE(at, std::string::npos) << "the text has no '" << from.str() << "'";
    if (at != std::string::npos) result.replace(at, from.size(), to);
  }
  return result;
}

}  // namespace oplens::test
