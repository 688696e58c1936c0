// Writes whole ops as snippets whose placeholders are real values and their real types, so that an
// op is sound as it is inserted wherever the values in scope allow that:
//
//   ${5:%result} = linalg.abs ins(${1:%a} : ${2:tensor<4xf32>}) outs(...) -> ${4:tensor<4xf32>}
#pragma once

#include <string>

#include "lsp/ir/completion/op_values.h"

namespace oplens::lsp {

class OpSnippets {
 public:
  explicit OpSnippets(const OpSite& site);

  /// `name` is how the op is to be spelled. All calls share a budget of trials (trial.h), so ask
  /// for the likeliest op first. Once it is spent, values are guessed without a check.
  std::string of(const ir::OpDefinition& op, StringRef name);

 private:
  std::string search(const ir::OpDefinition& op);

  const OpSite& site_;
  Trial trial_;
  std::string resultName_;
  size_t trialsLeft_;
};

}  // namespace oplens::lsp
