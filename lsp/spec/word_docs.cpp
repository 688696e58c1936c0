#include "lsp/spec/word_docs.h"

#include "core/source/text.h"

namespace oplens::lsp {
namespace {

StringRef summaryOfInterface(StringRef name) {
  if (name == spec::kContractionInterface) {
    return "A sum of products of two inputs, each indexed by distinct loops, as in a matmul.";
  }
  if (name == spec::kConvolutionInterface) {
    return "The second input is a window that slides over the first, as in a convolution or a "
           "pooling.";
  }
  if (name == spec::kFillInterface) return "One scalar input is written all over one output.";
  return "An interface that this project's configuration adds.";
}

}  // namespace

std::vector<WordDoc> fixedWordsOf(const spec::Schema& schema, spec::Field field) {
  std::vector<WordDoc> words;
  const auto add = [&](StringRef word, StringRef summary) {
    words.push_back({word.str(), summary.str()});
  };
  switch (field) {
    case spec::Field::Role:
      for (const spec::Role& role : schema.roles()) {
        if (schema.findRole(role.spelling) == &role) add(role.spelling, role.summary);
      }
      break;
    case spec::Field::FnKind:
      for (const spec::FunctionKind& kind : schema.functionKinds()) {
        add(kind.name, formatted("A function of {0}{1}.", counted(kind.arity, "operand"),
                                 kind.takesTypeVar ? " and a type to convert to" : ""));
      }
      break;
    case spec::Field::IteratorTypes:
      add("parallel", "Each step writes other elements of the outputs, so any order will do.");
      add("reduction", "All steps are combined into the same element of the outputs.");
      break;
    case spec::Field::Implements:
      for (const StringRef name : schema.interfaces()) add(name, summaryOfInterface(name));
      break;
    case spec::Field::Defines:
      for (const StringRef name : schema.flags()) {
        add(name, formatted("Sets {0} in TableGen. You write the hook in C++.", name));
      }
      break;
    default:
      break;
  }
  return words;
}

std::string summaryOf(const spec::Function& function) {
  constexpr StringRef kLimits[] = {"", " It takes numbers.", " It takes integers and floats.",
                                   " It takes floats only.", " It takes integers only."};
  const StringRef what = function.upstream ? StringRef(function.upstream->summary)
                                           : "A function that this project's configuration adds.";
  return what.str() + kLimits[static_cast<size_t>(function.domain)].str();
}

}  // namespace oplens::lsp
