#include "lsp/ir/completion/samples.h"

#include <llvm/ADT/StringExtras.h>

namespace oplens::lsp {
namespace {

using ir::Test;

class Sampler {
 public:
  explicit Sampler(const ir::DialectSet& dialects) : dialects_(dialects) {}

  std::vector<std::string> values(const ir::Constraint& constraint, bool isBare) {
    const ir::Constraint* typed = constraint.find(Test::Typed);
    const ir::Constraint* exact = typed != nullptr ? exactTypeIn(*typed) : nullptr;
    const std::string type = exact != nullptr ? exact->text : "i64";
    if (const ir::Constraint* named = constraint.find(Test::Enum)) {
      return cases(*named->enumeration, isBare);
    }
    if (const ir::Constraint* named = constraint.find(Test::DialectAttribute)) {
      return terms(dialects_.findAttribute(named->text), isBare ? "" : "#" + named->text);
    }
    if (const ir::Constraint* named = constraint.find(Test::DialectType)) {
      return terms(dialects_.findType(named->text), "!" + named->text);
    }
    if (constraint.find(Test::DenseArray) != nullptr) {
      return {isBare ? "[0]" : formatted("array<{0}: 0>", type)};
    }
    if (constraint.find(Test::String) != nullptr) return {"\"text\""};
    if (constraint.find(Test::SymbolName) != nullptr) return {isBare ? "@name" : "\"name\""};
    if (constraint.find(Test::Symbol) != nullptr) return {"@name"};
    if (constraint.find(Test::TypeAttribute) != nullptr) return {"f32"};
    if (constraint.find(Test::Unit) != nullptr) return {"unit"};
    if (exact != nullptr && exact->scalar.isBool()) return {"true", "false"};
    if (exact != nullptr || constraint.find(Test::Number) != nullptr) {
      const std::string point = exact != nullptr && exact->scalar.isFloat() ? ".0" : "";
      const std::string tail = point + (isBare || exact == nullptr ? "" : " : " + type);
      return {"0" + tail, "1" + tail};
    }
    return {"0 : index", "[[0, 1]]", "[0]", "\"text\"", "[0.0 : f32, 0.0 : f32]"};
  }

  /// `sample` is which of its samples each parameter takes.
  std::string body(const ir::TermDefinition& term, size_t sample) {
    // A parameter may be of the very type that it belongs to.
    constexpr unsigned kMaxDepth = 3;
    if (!term.format || depth_ == kMaxDepth) return "";
    ++depth_;
    std::string text = element(term, *term.format, sample);
    --depth_;
    return text;
  }

 private:
  static const ir::Constraint* exactTypeIn(const ir::Constraint& typed) {
    return typed.parts.empty() ? nullptr : typed.parts.front().impliedType();
  }

  static std::vector<std::string> cases(const ir::EnumDefinition& enumeration, bool isBare) {
    std::vector<std::string> found;
    for (const ir::EnumDefinition::Case& each : enumeration.cases) {
      const std::string word = ir::isBareId(each.word) ? each.word : "\"" + each.word + "\"";
      found.push_back(isBare ? word : formatted("{0} : {1}", each.value, enumeration.type.str()));
    }
    return found;
  }

  /// One for each word of a term that only wraps an enum; else one.
  std::vector<std::string> terms(const ir::TermDefinition* term, const std::string& name) {
    if (term == nullptr) return {name};
    const bool wrapsEnum =
        term->parameters.size() == 1 && term->parameters[0].constraint.find(Test::Enum) != nullptr;
    std::vector<std::string> found;
    const size_t count = wrapsEnum ? values(term->parameters[0].constraint, true).size() : 1;
    for (size_t sample = 0; sample < count; ++sample) {
      const std::string text = body(*term, sample);
      // A body with no brackets of its own gets them around the mnemonic: `#my<rounding up>`.
      const auto [dialect, mnemonic] = StringRef(name).split('.');
      found.push_back(name.empty() || text.empty() || text.starts_with("<")
                          ? name + text
                          : formatted("{0}<{1} {2}>", dialect, mnemonic, text));
    }
    return found;
  }

  std::string element(const ir::TermDefinition& term, const ir::FormatElement& part,
                      size_t sample) {
    using enum ir::FormatKind;
    if (part.is(Literal)) return part.text.str() + (part.text == "," ? " " : "");
    if (part.is(Parameter)) {
      const std::vector<std::string> found = values(term.parameters[part.index].constraint, true);
      return sample < found.size() ? found[sample] : "";
    }
    if (!part.is(Sequence) && !part.is(Parameters) && !part.is(Struct)) return "";
    SmallVector<std::string> parts;
    for (const ir::FormatElement& child : part.children) {
      const bool isOptional =
          child.is(Parameter) && term.parameters[child.index].arity == ir::Arity::Optional;
      if (isOptional && !part.is(Sequence)) continue;
      parts.push_back((part.is(Struct) ? child.text.str() + " = " : "") +
                      element(term, child, sample));
      const bool joinsWords = part.is(Sequence) && parts.size() > 1 && !parts.back().empty() &&
                              !parts.end()[-2].empty() && llvm::isAlnum(parts.back().front()) &&
                              llvm::isAlnum(parts.end()[-2].back());
      if (joinsWords) parts.back().insert(0, " ");
    }
    return llvm::join(parts, part.is(Sequence) ? "" : ", ");
  }

  const ir::DialectSet& dialects_;
  unsigned depth_ = 0;
};

}  // namespace

std::vector<std::string> sampleValues(const ir::Constraint& constraint,
                                      const ir::DialectSet& dialects, bool isBare) {
  return Sampler(dialects).values(constraint, isBare);
}

std::string sampleBody(const ir::TermDefinition& term, const ir::DialectSet& dialects) {
  return Sampler(dialects).body(term, 0);
}

bool isInFormat(const ir::OpDefinition& op, const ir::AttributeDefinition& attribute) {
  return op.format && op.format->contains([&](const ir::FormatElement& element) {
    return element.is(ir::FormatKind::Attribute) && element.text == attribute.name;
  });
}

}  // namespace oplens::lsp
