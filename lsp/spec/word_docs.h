// What hovers and completion say about the fixed words of the format.
#pragma once

#include <string>
#include <vector>

#include "core/spec/schema.h"

namespace oplens::lsp {

struct WordDoc {
  std::string word;
  std::string summary;
};

/// The words that a field takes; none for a field whose value is free.
std::vector<WordDoc> fixedWordsOf(const spec::Schema& schema, spec::Field field);
std::string summaryOf(const spec::Function& function);

}  // namespace oplens::lsp
