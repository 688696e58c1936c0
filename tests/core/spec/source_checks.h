// Checks for the readers of OpDSL and `.tc`.
#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "core/spec/write/convert.h"
#include "tests/support/marked_text.h"

namespace oplens::spec {

inline Conversion converted(StringRef text, Language language, Form form) {
  const FileSettings settings{.language = language};
  return convert(File::read(text, settings), form, settings);
}

/// The result, or else the first error.
inline std::string convertedText(StringRef text, Language language, Form form) {
  const Conversion conversion = converted(text, language, form);
  return conversion.errors.empty() ? conversion.text : conversion.errors.front().message;
}

/// The text has one fault, at its marked range.
inline void expectOneFault(StringRef marked, Language language, FaultKind kind, StringRef words) {
  SCOPED_TRACE(marked.str());
  const test::MarkedText source(marked);
  const File file = File::read(source.text, {.language = language});
  std::vector<Fault> faults = file.strayFaults();
  for (const Definition& definition : file.definitions()) {
    llvm::append_range(faults, definition.faults);
  }
  ASSERT_EQ(faults.size(), 1U);
  EXPECT_EQ(test::withMarks(source.text, {faults[0].range}), marked.str());
  EXPECT_EQ(faults[0].kind, kind);
  EXPECT_THAT(faults[0].message, testing::HasSubstr(words.str()));
}

}  // namespace oplens::spec
