// Reads a type or an attribute as its definition, or an op's constraint on it, says it is written.
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/parse/term_parser.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

/// The type that the constraint gives an attribute, so that the text leaves it out.
const Constraint* givenTypeOf(const Constraint& attribute) {
  const Constraint* typed = attribute.find(Test::Typed);
  if (typed == nullptr) return nullptr;
  for (const Constraint& part : typed->parts) {
    if (const Constraint* exact = part.impliedType()) return exact;
  }
  return nullptr;
}

bool atCaseOf(const Cursor& in, const EnumDefinition& enumeration) {
  return in.at(Tok::String) ||
         (in.at(Tok::BareId) && llvm::any_of(enumeration.cases, [&](const auto& each) {
            return each.word == in.spelling();
          }));
}

bool isInAngleBrackets(const TermDefinition& term) {
  if (!term.format) return true;
  const ArrayRef<FormatElement> elements = term.format->children;
  return elements.size() > 1 && elements.front().token == Tok::Less &&
         elements.back().token == Tok::Greater;
}

}  // namespace

/// Reads the parameters of one type or attribute, and makes a key of them that is equal for equal
/// ones, however they are spelled.
class TermParser::ParameterReader {
 public:
  ParameterReader(TermParser& terms, const TermDefinition& definition)
      : terms_(terms),
        in_(terms.in_),
        definition_(definition),
        keys_(definition.parameters.size()) {}

  /// False if it met a part that only C++ can read; the cursor is then at that part.
  bool read() {
    const Cursor::Level level(in_);
    sequence(definition_.format->children);
    return !isLost_;
  }

  /// Empty if two spellings of a parameter cannot be told to differ.
  std::optional<std::string> key() const {
    std::string all;
    for (const auto& [parameter, written] : llvm::zip_equal(definition_.parameters, keys_)) {
      const std::optional<std::string> absent = keyIfAbsent(parameter);
      // What is written may be the default, unless we know that one.
      if (hasUnknownKey_ || (!absent && written && parameter.arity != Arity::One))
        return std::nullopt;
      all += (written ? *written : absent.value_or("-")) + ";";
    }
    return all;
  }

 private:
  static std::optional<std::string> keyIfAbsent(const AttributeDefinition& parameter) {
    const StringRef given = parameter.byDefault;
    if (parameter.arity == Arity::Many) return given.empty() ? std::optional("") : std::nullopt;
    if (parameter.constraint.find(Test::Number) != nullptr) {
      int64_t number = 0;
      if (given == "true" || given == "false") return given == "true" ? "1" : "0";
      if (!given.empty() && given.getAsInteger(0, number)) return std::nullopt;
      return std::to_string(number);
    }
    if (!given.empty() || parameter.constraint.find(Test::Enum) != nullptr) return std::nullopt;
    return "-";
  }

  bool goesOn() const { return !isLost_ && !in_.isHalted(); }

  void sequence(ArrayRef<FormatElement> elements) {
    for (const FormatElement& element : elements) {
      if (goesOn()) apply(element);
    }
  }

  void apply(const FormatElement& element) {
    switch (element.kind) {
      case FormatKind::Literal:
        return in_.expect(element.token, element.text);
      case FormatKind::Parameter:
        return parameter(element);
      case FormatKind::Parameters:
        return inOrder(element.children);
      case FormatKind::Struct:
        return byName(element.children);
      case FormatKind::Optional: {
        const bool isPresent = startsHere(element.children[0].children.front());
        return sequence(element.children[isPresent ? 0 : 1].children);
      }
      default:
        isLost_ = true;
    }
  }

  const AttributeDefinition& declared(const FormatElement& variable) const {
    return definition_.parameters[variable.index];
  }
  bool mayBeAbsent(const FormatElement& variable) const {
    return declared(variable).arity != Arity::One;
  }

  bool startsHere(const FormatElement& element) {
    if (element.is(FormatKind::Literal)) return in_.at(element.token, element.text);
    if (element.is(FormatKind::Struct)) return in_.at(Tok::BareId);
    isLost_ |=
        !element.is(FormatKind::Parameter) || declared(element).constraint.test == Test::Unknown;
    if (isLost_) return false;
    const Constraint& constraint = declared(element).constraint;
    if (constraint.find(Test::DialectType) != nullptr)
      return in_.at(Tok::BangId) || in_.at(Tok::Less);
    if (terms_.atAttribute(constraint)) return true;
    // A nested attribute may start in any way that its own parser likes.
    using enum Tok;
    isLost_ |= constraint.find(Test::DialectAttribute) != nullptr &&
               !llvm::is_contained({Comma, Greater, RParen, RSquare, RBrace}, in_.kind());
    return false;
  }

  bool areVariables(ArrayRef<FormatElement> elements) {
    isLost_ |= llvm::any_of(elements, [&](const FormatElement& each) {
      // A list among others cannot be told from them by its commas.
      return !each.is(FormatKind::Parameter) ||
             (declared(each).arity == Arity::Many && elements.size() > 1);
    });
    return !isLost_;
  }

  void inOrder(ArrayRef<FormatElement> variables) {
    if (!areVariables(variables)) return;
    for (const auto& [position, variable] : llvm::enumerate(variables)) {
      if (position > 0 && !in_.at(Tok::Comma) && mayBeAbsent(variable)) return;
      if (position > 0) in_.expect(Tok::Comma);
      parameter(variable);
      if (!goesOn()) return;
    }
  }

  void byName(ArrayRef<FormatElement> variables) {
    if (!areVariables(variables)) return;
    const Range place = in_.previous().range;
    std::vector<StringRef> left;
    for (const FormatElement& variable : variables) left.push_back(variable.text);
    for (bool more = in_.at(Tok::BareId); more && goesOn();) {
      const StringRef name = left[terms_.choice(left)];
      in_.expect(Tok::Equal);
      const auto isIt = [&](const FormatElement& each) { return each.text == name; };
      if (goesOn()) parameter(*llvm::find_if(variables, isIt));
      std::erase(left, name);
      more = goesOn() && !left.empty() && in_.eat(Tok::Comma);
    }
    for (const FormatElement& variable : variables) {
      if (goesOn() && !mayBeAbsent(variable) && llvm::is_contained(left, variable.text)) {
        in_.fail(place, formatted("'{0}' needs its '{1}'", definition_.name, variable.text));
      }
    }
  }

  void parameter(const FormatElement& variable) {
    if (mayBeAbsent(variable) && !startsHere(variable)) return;
    std::string key;
    do {
      key += (key.empty() ? "" : ",") + value(declared(variable).constraint, variable.isQualified);
    } while (declared(variable).arity == Arity::Many && goesOn() && in_.eat(Tok::Comma));
    keys_[variable.index] = std::move(key);
  }

  std::string value(const Constraint& constraint, bool isQualified) {
    const Offset begin = in_.here();
    isLost_ |= constraint.test == Test::Unknown;
    if (isLost_) return {};
    if (constraint.find(Test::Number) != nullptr && constraint.find(Test::Typed) == nullptr) {
      return number();
    }
    if (constraint.find(Test::DialectType) != nullptr ||
        constraint.find(Test::TypeAttribute) != nullptr) {
      const Type type = (isQualified ? terms_.writtenType() : terms_.writtenType(constraint)).type;
      // An alias may stand for another type in another unit.
      hasUnknownKey_ |=
          !type || type->parameterHash == 0 || in_.since(begin).in(in_.text()) != type.str();
      return type ? formatted("{0}/{1}", static_cast<const void*>(type->representative),
                              type->parameterHash)
                  : "";
    }
    const Attr attribute = terms_.attribute(constraint, isQualified);
    const std::string text = attribute ? attribute.str() : "#";
    hasUnknownKey_ |=
        (text + in_.since(begin).in(in_.text()).str()).find_first_of("#!") != std::string::npos;
    return text;
  }

  std::string number() {
    if (in_.eatWord("true")) return "1";
    if (in_.eatWord("false")) return "0";
    const bool isNegative = in_.eat(Tok::Minus);
    uint64_t magnitude = 0;
    const StringRef digits = in_.spelling();
    hasUnknownKey_ |= digits.getAsInteger(digits.starts_with("0x") ? 0 : 10, magnitude);
    if (!in_.eat(Tok::Integer) && !in_.eat(Tok::Float)) in_.expected("a number");
    return (isNegative && magnitude != 0 ? "-" : "") + std::to_string(magnitude);
  }

  TermParser& terms_;
  Cursor& in_;
  const TermDefinition& definition_;
  SmallVector<std::optional<std::string>, 4> keys_;
  bool hasUnknownKey_ = false;
  bool isLost_ = false;
};

std::optional<std::string> TermParser::parameters(const TermDefinition* definition, Range text) {
  std::optional<std::string> key;
  if (definition != nullptr && definition->format) {
    const bool hadSyntaxErrors = in_.unit().hasSyntaxErrors;
    const bool isUnsure = definition->isUncertain || in_.isGuessing();
    const Cursor::OutsideGuess outside(in_);
    if (isUnsure) in_.startGuess();
    ParameterReader reader(*this, *definition);
    const bool isWhole = reader.read();
    if (isWhole && in_.lastEnd() < text.end) in_.expected("the end of the parameters");
    const bool holds = in_.isGuessing() ? in_.endGuess() : !in_.isHalted();
    if (isWhole && holds && !definition->isUncertain) key = reader.key();
    // The brackets say where it ends, so the text after it is read as usual.
    in_.resume();
    in_.unit().hasSyntaxErrors = hadSyntaxErrors;
  }
  while (!in_.at(Tok::End) && in_.here() < text.end) skipToken();
  return key;
}

std::optional<std::string> TermParser::parametersOf(Range token, const DialectParts& parts) {
  const TermDefinition* definition = parts.definition;
  if (definition != nullptr && definition->format && parts.parameters.empty()) {
    return definition->isUncertain ? std::nullopt : ParameterReader(*this, *definition).key();
  }
  // In a dialect's body, `//` starts no comment.
  if (definition == nullptr || !definition->format || parts.body.contains("//")) {
    if (parts.body.find_first_of("#!") != StringRef::npos) Aliases::mentionAllIn(in_, token);
    return std::nullopt;
  }
  const size_t symbols = in_.unit().symbols.size();
  in_.jumpTo(parts.parameters.begin);
  std::optional<std::string> key = parameters(definition, parts.parameters);
  in_.jumpTo(token.end);
  in_.unit().symbols.resize(symbols);
  return key;
}

std::optional<Range> TermParser::bracketsAtCursor() const {
  if (!in_.at(Tok::Less)) return std::nullopt;
  return Lexer(in_.text(), {in_.here(), in_.unit().range.end}).body();
}

Type TermParser::typeOf(const Constraint& exact) {
  if (!exact.scalar.isOpaque()) return storage_.types.scalar(exact.scalar);
  const auto [known, isNew] = tables_.typeByConstraint.try_emplace(&exact);
  if (!isNew) return known->second;
  Unit unit{.range = Range::at(0, exact.text.size())};
  std::vector<Range> comments;
  Cursor cursor(exact.text, unit, comments);
  SharedTables none;
  TermTables tables(tables_.dialects, none);
  return known->second = TermParser(cursor, storage_, tables).type();
}

WrittenType TermParser::writtenType(const Constraint& constraint) {
  const Constraint* named = in_.at(Tok::BangId) ? nullptr : constraint.find(Test::DialectType);
  if (named == nullptr) {
    // The constraint may name a C++ class that no record has.
    if (in_.at(Tok::Less) && in_.op != nullptr && in_.op->kind == OpKind::None) in_.abandon();
    return writtenType();
  }
  const TermDefinition* definition = tables_.dialects.findType(named->text);
  if (const std::optional<Range> brackets = bracketsAtCursor()) {
    const StringRef body = brackets->in(in_.text()).drop_front().drop_back().trim();
    return {dialectTypeOf(named->text, body, parameters(definition, *brackets)), *brackets};
  }
  if (definition == nullptr ||
      !(definition->parameters.empty() || (definition->format && isInAngleBrackets(*definition)))) {
    in_.abandon();
  }
  return writtenType();
}

bool TermParser::atAttribute(const Constraint& constraint) const {
  if (const Constraint* named = constraint.find(Test::Enum))
    return atCaseOf(in_, *named->enumeration);
  if (constraint.find(Test::SymbolName) != nullptr) return in_.at(Tok::SymbolId);
  if (constraint.find(Test::String) != nullptr) return in_.at(Tok::String);
  if (constraint.find(Test::Symbol) != nullptr) return in_.at(Tok::SymbolId);
  if (constraint.find(Test::TypeAttribute) != nullptr) return atType();
  if (in_.at(Tok::HashId)) return in_.ahead().next() != Tok::Equal || !in_.token().startsLine;
  if (constraint.find(Test::DenseArray) != nullptr)
    return in_.at(Tok::LSquare) || in_.atWord("array");
  if (const Constraint* named = constraint.find(Test::DialectAttribute)) {
    const TermDefinition* definition = tables_.dialects.findAttribute(named->text);
    if (definition == nullptr || !definition->format || definition->format->children.empty()) {
      return in_.at(Tok::Less);
    }
    const FormatElement& first = definition->format->children.front();
    if (!first.is(FormatKind::Parameter))
      return in_.at(first.token, first.text) || in_.at(Tok::Less);
    const Constraint* word = definition->parameters[first.index].constraint.find(Test::Enum);
    return word != nullptr && atCaseOf(in_, *word->enumeration);
  }
  using enum Tok;
  if (constraint.find(Test::Number) != nullptr) {
    return llvm::is_contained({Integer, Float, Minus}, in_.kind()) || in_.atWord("true") ||
           in_.atWord("false");
  }
  if (in_.at(LBrace)) return constraint.admits(storage_.dictionary({})) != Answer::No;
  return llvm::is_contained({Integer, Float, Minus, String, SymbolId, LSquare}, in_.kind()) ||
         atAttributeKeyword() || (atType() && !in_.at(LParen));
}

Attr TermParser::attribute(const Constraint& constraint, bool isQualified, bool definesSymbol) {
  if (constraint.test == Test::Anything) return attribute();
  if (constraint.test == Test::Unknown) {
    in_.abandon();
    return {};
  }
  if (const Constraint* named = constraint.find(Test::Enum)) return enumCase(*named->enumeration);
  if (constraint.find(Test::SymbolName) != nullptr)
    return storage_.string(symbolName(definesSymbol));
  const Constraint* exact = givenTypeOf(constraint);
  const bool isString = constraint.find(Test::String) != nullptr;
  const Type given = exact != nullptr ? typeOf(*exact)
                     : isString       ? storage_.types.get({.kind = TypeKind::None})
                                      : Type();
  if (in_.at(Tok::HashId)) return attribute(given);
  if (isString) return storage_.string(string());
  if (constraint.find(Test::Symbol) != nullptr) return symbolReference();
  if (constraint.find(Test::DenseArray) != nullptr) {
    return numberList(given ? given.scalar() : ScalarType::integer(64));
  }
  const Constraint* named = isQualified ? nullptr : constraint.find(Test::DialectAttribute);
  if (named != nullptr) return strippedAttribute(named->text);
  if (in_.at(Tok::Less) && constraint.admits(storage_.unit()) == Answer::Unknown) in_.abandon();
  return attribute(given);
}

Attr TermParser::strippedAttribute(StringRef name) {
  const TermDefinition* definition = tables_.dialects.findAttribute(name);
  const bool hasBrackets = definition == nullptr || isInAngleBrackets(*definition);
  const std::optional<Range> brackets = hasBrackets ? bracketsAtCursor() : std::nullopt;
  const Offset begin = in_.here();
  if (brackets) {
    parameters(definition, *brackets);
  } else if (definition == nullptr || !definition->format ||
             !ParameterReader(*this, *definition).read()) {
    in_.abandon();
  }
  StringRef body = in_.since(begin).in(in_.text());
  if (hasBrackets && body.consume_front("<")) body.consume_back(">");
  return storage_.dialectAttribute(name, body.trim());
}

Attr TermParser::enumCase(const EnumDefinition& enumeration) {
  if (enumeration.cases.empty()) {
    in_.abandon();
    return {};
  }
  const std::vector<StringRef> words = enumeration.words();
  const StringRef separator = enumeration.separator;
  if (in_.at(Tok::String) && !separator.empty() && in_.spelling().contains(separator)) {
    in_.bump();
    return {};
  }
  int64_t value = enumeration.cases[choice(words)].value;
  // A comma may also belong to what follows the flags.
  while (!separator.empty() && in_.spelling() == separator && !in_.isHalted()) {
    Lookahead ahead = in_.ahead();
    ahead.next();
    const bool isCase = llvm::is_contained(words, ahead.spelling());
    const Tok after = ahead.next();
    if (after == Tok::Equal || (!isCase && separator == "," && after != Tok::Greater)) break;
    in_.bump();
    value |= enumeration.cases[choice(words)].value;
  }
  return storage_.integer(value, enumeration.type);
}

Attr TermParser::numberList(ScalarType element) {
  if (in_.atWord("array") || in_.at(Tok::HashId)) return attribute();
  const bool isPlain = !element.isBool() && !element.isFloat();
  SmallVector<int64_t, 8> numbers;
  in_.list(Tok::LSquare, Tok::RSquare, [&] {
    numbers.push_back(isPlain ? integer()
                              : attribute(storage_.types.scalar(element)).asInteger().value_or(0));
  });
  return storage_.denseArray(numbers, element);
}

}  // namespace oplens::ir
