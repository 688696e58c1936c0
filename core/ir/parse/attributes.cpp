#include <utility>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>

#include "core/affine/affine_parser.h"
#include "core/ir/parse/term_parser.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

bool isFunctionAttribute(StringRef name) {
  return name == "linalg.type_fn" || name == "linalg.unary_fn" || name == "linalg.binary_fn";
}

/// The enum of an attribute that is written `<word>`; null for any other.
const EnumDefinition* soleEnumOf(const TermDefinition* attribute) {
  if (attribute == nullptr || !attribute->format || attribute->parameters.size() != 1)
    return nullptr;
  const ArrayRef<FormatElement> format = attribute->format->children;
  const Constraint* word = attribute->parameters.front().constraint.find(Test::Enum);
  const bool isInBrackets =
      format.size() == 3 && format[0].token == Tok::Less && format[1].is(FormatKind::Parameter);
  return isInBrackets && word != nullptr ? word->enumeration : nullptr;
}

void checkWords(Cursor& in, Range token, StringRef name, StringRef body,
                const EnumDefinition& enumeration) {
  // Structured ops check their own iterators, and offer fixes.
  const bool isCheckedLater = in.op == nullptr || in.op->kind == OpKind::LinalgGeneric;
  if (body.contains("//") || (name == "linalg.iterator_type" && isCheckedLater)) return;
  const std::vector<StringRef> allowed = enumeration.words();
  for (const StringRef item : llvm::split(body, enumeration.separator == "|" ? '|' : ',')) {
    const StringRef word = item.trim(" \t\r\n\"");
    if (llvm::is_contained(allowed, word)) continue;
    Fault& fault =
        in.report(FaultKind::BadAttribute, word.empty() ? token : Range::of(word, in.text()),
                  formatted("#{0} holds {1}", name, quotedList(allowed)));
    if (dialectOf(name) == "arith") fault.acceptedBy = releasesWithout(Feature::ArithDialect);
    if (word.empty()) return;
    if (DialectSet::isBuiltIn(dialectOf(name))) fault.doubt = Doubt::LaterRelease;
    in.suggest(fault, word, [&] { return allowed; });
    return;
  }
}

bool startsType(StringRef word) {
  constexpr StringRef kWords[] = {"tensor", "memref", "vector", "complex",
                                  "tuple",  "none",   "token"};
  return llvm::is_contained(kWords, word) || ScalarType::parse(word).has_value();
}

/// Whether `(i, ...` or `(i)` comes next, which starts no function type.
bool atBareMap(const Cursor& in) {
  Lookahead ahead = in.ahead();
  if (ahead.next() != Tok::BareId || startsType(ahead.spelling())) return false;
  return ahead.next() == Tok::Comma || ahead.token().kind == Tok::RParen;
}

/// Whether the `e5` or `e` of `1e5` or `1e-5` comes next.
bool atExponent(const Cursor& in) {
  return in.at(Tok::BareId) && in.here() == in.lastEnd() &&
         in.spelling().rtrim("0123456789").equals_insensitive("e");
}

/// Says what a word that is no attribute was probably meant as.
void adviseOnWord(Cursor& in, Fault& fault, StringRef word) {
  if (word == "parallel" || word == "reduction") {
    Cursor::offer(fault, formatted("\"{0}\"", word));
  } else if (word == "cast_signed" || word == "cast_unsigned") {
    Cursor::offer(fault, formatted("#linalg.type_fn<{0}>", word));
  } else if (word.equals_insensitive("inf") || word.equals_insensitive("nan")) {
    fault.message += "; write its bits, such as '0x7F800000 : f32' for infinity";
  } else {
    in.suggest(fault, word, [] {
      return std::vector<StringRef>{"affine_map", "affine_set", "dense", "strided",
                                    "array",      "true",       "false"};
    });
  }
}

/// `affine_map<...>`, if the text starts with one that is short and well formed.
StringRef affineMapSpelling(StringRef text) {
  constexpr size_t kLongest = 512;
  text = text.take_front(kLongest);
  const size_t arrow = text.find('>');
  const size_t close = arrow == StringRef::npos ? arrow : text.find('>', arrow + 1);
  return close == StringRef::npos ? StringRef() : text.take_front(close + 1);
}

}  // namespace

bool TermParser::atType() const {
  if (in_.at(Tok::BangId)) return !in_.token().startsLine || in_.ahead().next() != Tok::Equal;
  return in_.at(Tok::LParen) || (in_.at(Tok::BareId) && startsType(in_.spelling()));
}

bool TermParser::atAttributeKeyword() const {
  constexpr StringRef kWords[] = {"affine_map",     "affine_set", "array", "dense",
                                  "dense_resource", "distinct",   "false", "sparse",
                                  "strided",        "true",       "unit"};
  return in_.at(Tok::BareId) && llvm::is_contained(kWords, in_.spelling());
}

void TermParser::skipToken() {
  if (in_.at(Tok::SymbolId)) {
    symbolName();
    return;
  }
  const bool isName = in_.at(Tok::HashId) || in_.at(Tok::BangId);
  const Range token = in_.bump();
  if (isName) Aliases::mentionAllIn(in_, token);
}

int64_t TermParser::choice(ArrayRef<StringRef> words) {
  const bool isWord = in_.at(Tok::BareId) || in_.at(Tok::String);
  const StringRef word = in_.spelling().trim('"');
  const auto* found = llvm::find(words, word);
  if (isWord && found != words.end()) {
    in_.bump();
    return found - words.begin();
  }
  const Range range = in_.token().range;
  // `lt` is as near to `slt` as to `ult`, so it is a slip although nothing can be suggested.
  const bool isAmbiguousSlip = !nearMatch(word, words) && llvm::any_of(words, [&](StringRef each) {
    return nearMatch(word, each).has_value();
  });
  const bool mayBeNew = isWord && !isAmbiguousSlip && !word.contains('.') && word != "return" &&
                        words.size() > 2;  // Two words stand for a boolean.
  Fault& fault =
      mayBeNew ? in_.skipUnknownWord(quotedList(words)) : in_.expected(quotedList(words));
  // A learned dialect has no later release.
  if (in_.op != nullptr && in_.op->kind == OpKind::None) fault.doubt = Doubt::None;
  if (isWord && fault.range == range) {
    in_.suggest(fault, word, [&] { return words.vec(); });
  }
  return 0;
}

Attr TermParser::attribute(Type given) {
  switch (in_.kind()) {
    case Tok::BareId:
      return wordAttribute(given);
    case Tok::HashId:
      return hashAttribute(given);
    case Tok::Integer:
    case Tok::Float:
    case Tok::Minus:
      return number(given);
    case Tok::String: {
      const Attr value = storage_.string(string());
      if (!given && in_.eat(Tok::Colon)) type();
      return value;
    }
    case Tok::SymbolId:
      return symbolReference();
    case Tok::LSquare:
      return array();
    case Tok::LBrace: {
      const Cursor::Level level(in_);
      SmallVector<NamedAttr, 4> entries;
      dictionary(entries, Placement::Dictionary);
      return storage_.dictionary(entries);
    }
    case Tok::LParen:
      if (atBareMap(in_)) {
        in_.expected("an attribute").message += "; a map is written 'affine_map<(i) -> (i)>'";
        return {};
      }
      [[fallthrough]];
    case Tok::BangId:
      return storage_.typeAttribute(type());
    default:
      in_.expected("an attribute");
      return {};
  }
}

Attr TermParser::wordAttribute(Type given) {
  const StringRef word = in_.spelling();
  if (word == "affine_map") return affineMap();
  if (word == "dense") return dense(given);
  if (in_.eatWord("true")) return storage_.integer(1, ScalarType::i1());
  if (in_.eatWord("false")) return storage_.integer(0, ScalarType::i1());
  if (in_.eatWord("unit")) return storage_.unit();
  if (word == "loc") return location();
  if (word == "strided") return strided();
  if (word == "affine_set") return affineSet();
  if (word == "dense_resource") return denseResource(given);
  if (word == "sparse") return sparse(given);
  if (word == "opaque") return opaqueElements(given);
  if (word == "distinct") return distinct();
  if (word == "array") {
    const Offset begin = in_.bump().begin;
    in_.expect(Tok::Less);
    const Attr values = denseArray(begin, Tok::Colon, Tok::Greater);
    in_.note(SpellingKind::DenseArray, in_.since(begin), releasesWith(Feature::DenseArrays));
    return values;
  }
  const bool isLikeFloatType = word.size() > 1 && word[0] == 'f' && llvm::isDigit(word[1]);
  if (startsType(word) || isLikeFloatType) return storage_.typeAttribute(type());
  Fault& fault = in_.expected("an attribute");
  if (fault.range == in_.token().range) adviseOnWord(in_, fault, word);
  return {};
}

Attr TermParser::asWritten(AttrKind kind, Offset begin, Type type, AttrData::Payload payload) {
  if (in_.isHalted()) return {};
  return storage_.attribute(
      {.kind = kind, .type = type, .text = in_.since(begin).in(in_.text()), .payload = payload});
}

Attr TermParser::number(Type given) {
  const Offset begin = in_.here();
  const bool negative = in_.eat(Tok::Minus);
  const bool isFloat = in_.at(Tok::Float);
  if (!isFloat && !in_.at(Tok::Integer)) {
    in_.expected("a number");
    return {};
  }
  const StringRef digits = in_.spelling();
  const Range literal{begin, in_.bump().end};
  if (!isFloat && atExponent(in_)) {
    in_.fail(literal, "a float needs a dot before its exponent, as in 1.0e-5")
        .fix(Safety::Safe, "Add '.0'", Edit::insert(literal.end, ".0"));
    return {};
  }
  Type numberType = given;
  if (!given && in_.eat(Tok::Colon)) {
    numberType = type();
  } else if (!given) {
    numberType = storage_.types.scalar(isFloat ? ScalarType::f64() : ScalarType::integer(64));
  }
  // A dialect may define floats of its own.
  if (!numberType || (numberType.is(TypeKind::Dialect) && (isFloat || digits.starts_with("0x"))))
    return {};
  if (!numberType.isScalar() || numberType.scalar().isComplex()) {
    in_.report(FaultKind::BadConstant, literal,
               formatted("a plain number cannot have the type {0}", numberType));
    return {};
  }
  auto value = readLiteral(digits, negative, numberType.scalar());
  if (!value) {
    Fault& fault = in_.report(FaultKind::BadConstant, literal, value.error());
    if (numberType.scalar().isFloat() && llvm::all_of(digits, llvm::isDigit)) {
      fault.fix(Safety::Safe, "Add '.0'", Edit::insert(literal.end, ".0"));
    }
    return {};
  }
  AttrData data{.kind = AttrKind::Number, .type = numberType};
  if (value->bits.getBitWidth() == 0) {
    data.payload = int64_t{0};
  } else if (const std::optional<int64_t> small = value->bits.trySExtValue()) {
    data.payload = *small;
  } else {
    data.payload = &storage_.wideNumbers.emplace_back(std::move(value->bits));
  }
  return storage_.attribute(data);
}

int64_t TermParser::integer() {
  if (!in_.at(Tok::Integer) && !in_.at(Tok::Minus)) {
    in_.expected("an integer");
    return 0;
  }
  return number(storage_.types.scalar(ScalarType::integer(64))).asInteger().value_or(0);
}

StringRef TermParser::string() {
  if (!in_.at(Tok::String)) {
    in_.expected("a string");
    return {};
  }
  const StringRef quoted = in_.spelling();
  const Range range = in_.bump();
  if (!quoted.contains('\\')) return quoted.drop_front().drop_back();
  if (const size_t bad = findBadEscape(quoted); bad != StringRef::npos) {
    in_.report(FaultKind::SyntaxError, Range::at(range.begin + bad, 1),
               R"(the escapes are \", \\, \n, \t, and \ with two hexadecimal digits)");
  }
  return storage_.save(unescape(quoted));
}

StringRef TermParser::symbolName(bool isDefinition) {
  if (!in_.at(Tok::SymbolId)) {
    in_.expected("a name such as '@f'");
    return {};
  }
  StringRef name = in_.spelling().drop_front();
  if (name.starts_with("\"")) name = storage_.save(unescape(name));
  const bool isNested = in_.text().take_front(in_.lastEnd()).ends_with("::");
  in_.unit().symbols.push_back({in_.bump(), name, in_.op, isNested, isDefinition});
  return name;
}

Attr TermParser::symbolReference() {
  SmallVector<StringRef, 2> path{symbolName()};
  while (in_.at(Tok::Colon) && in_.ahead().next() == Tok::Colon) {
    in_.bump();
    in_.bump();
    path.push_back(symbolName());
  }
  if (in_.isHalted()) return {};
  return storage_.attribute(
      {.kind = AttrKind::SymbolRef, .payload = ArrayRef<StringRef>(storage_.copy(path))});
}

Attr TermParser::array() {
  const Cursor::Level level(in_);
  if (in_.rest().starts_with("[:")) {
    const Offset begin = in_.bump().begin;
    in_.bump();
    const Attr values = denseArray(begin, Tok::End, Tok::RSquare);
    in_.note(SpellingKind::BracketArray, in_.since(begin), releasesWith(Feature::BracketArrays));
    return values;
  }
  SmallVector<Attr, 8> items;
  in_.list(Tok::LSquare, Tok::RSquare, [&] { items.push_back(attribute()); });
  return storage_.array(items);
}

StringRef TermParser::key() {
  if (in_.at(Tok::String)) return string();
  if (in_.at(Tok::BareId)) return in_.bump().in(in_.text());
  in_.expected("a name");
  return {};
}

void TermParser::dictionary(SmallVectorImpl<NamedAttr>& entries, Placement placement) {
  llvm::SmallDenseMap<StringRef, Range, 8> seen;
  in_.list(Tok::LBrace, Tok::RBrace, [&] {
    NamedAttr entry{.name = key(), .nameRange = in_.previous().range, .placement = placement};
    if (in_.isHalted()) return;
    if (entry.name.empty()) {
      in_.report(FaultKind::SyntaxError, entry.nameRange, "an attribute's name cannot be empty");
    } else if (const auto [first, isNew] = seen.try_emplace(entry.name, entry.nameRange); !isNew) {
      in_.report(FaultKind::Redefinition, entry.nameRange,
                 formatted("'{0}' is given twice", entry.nameRange.in(in_.text())))
          .note(first->second, "the first is here");
    }
    const bool hasValue = in_.eat(Tok::Equal);
    const Offset begin = in_.here();
    entry.value = hasValue ? attribute() : storage_.unit();
    entry.valueRange = in_.since(begin);
    entries.push_back(entry);
  });
}

Attr TermParser::hashAttribute(Type given) {
  const bool isAlias = isAliasName(in_.spelling());
  const Range token = in_.bump();
  if (isAlias) {
    const AliasDef* alias = tables_.shared.aliases.resolve(in_, token);
    return alias != nullptr ? alias->attribute : Attr();
  }
  const Attr value = dialectAttribute(token);
  if (!given && in_.eat(Tok::Colon)) type();
  return value;
}

TermParser::DialectParts TermParser::dialectParts(Range token) {
  const StringRef text = token.in(in_.text());
  const auto find = [&](StringRef name) {
    return text.front() == '!' ? tables_.dialects.findType(name)
                               : tables_.dialects.findAttribute(name);
  };
  const StringRef name = text.drop_front().split('<').first;
  const StringRef brackets = text.drop_front(1 + name.size());
  const StringRef body = brackets.empty() ? brackets : brackets.drop_front().drop_back().trim();
  if (name.contains('.')) return {name, body, find(name), Range::of(brackets, in_.text())};
  if (brackets.empty() || body.starts_with("\"")) return {name, body};

  in_.note(SpellingKind::UnquotedBody, token, releasesWith(Feature::UnquotedDialectBodies));
  const Token mnemonic = Lexer(body).next();
  if (mnemonic.kind != Tok::BareId) return {name, body};
  const StringRef fullName = storage_.save((name + "." + mnemonic.range.in(body)).str());
  const StringRef rest = body.drop_front(mnemonic.range.end).ltrim();
  DialectParts parts{fullName, rest, find(fullName), Range::of(rest, in_.text())};
  if (rest.starts_with("<") && rest.ends_with(">")) {
    parts.body = rest.drop_front().drop_back().trim();
  } else if (!rest.empty() && parts.definition == nullptr) {
    return {name, body};
  }
  return parts;
}

Attr TermParser::dialectAttribute(Range token) {
  const DialectParts parts = dialectParts(token);
  const StringRef name = parts.name;
  const StringRef body = parts.body;
  if (const EnumDefinition* enumeration = soleEnumOf(parts.definition)) {
    if (!parts.definition->isUncertain) checkWords(in_, token, name, body, *enumeration);
  } else {
    parametersOf(token, parts);
  }
  if (isFunctionAttribute(name)) {
    in_.note(SpellingKind::FunctionAttribute, token, releasesWith(Feature::FunctionAttributes));
  } else if (name == "linalg" && body.starts_with("\"")) {
    const auto [mnemonic, value] = body.trim('"').split(' ');
    const StringRef fullName = storage_.save(("linalg." + mnemonic).str());
    if (isFunctionAttribute(fullName)) {
      in_.note(SpellingKind::QuotedFunction, token,
               releasesWith(Feature::QuotedFunctionAttributes));
      return storage_.dialectAttribute(fullName, value == "cast" ? "cast_signed" : value);
    }
  }
  return storage_.dialectAttribute(name, body);
}

Attr TermParser::bareAffineMap() {
  if (in_.isHalted()) return {};
  Offset end = in_.here();
  auto result = parseAffineMap(in_.text().take_front(in_.unit().range.end), end);
  std::optional<AffineMap> map = adopt(std::move(result), end);
  return map ? storage_.affineMap(std::move(*map)) : Attr();
}

Attr TermParser::affineMap() {
  const StringRef spelling = affineMapSpelling(in_.rest());
  const Offset end = in_.here() + spelling.size();
  if (const Attr known = tables_.mapBySpelling.lookup(spelling)) {
    in_.takeThrough(end);
    return known;
  }
  in_.bump();
  in_.expect(Tok::Less);
  const Attr map = bareAffineMap();
  in_.expect(Tok::Greater);
  if (in_.isHalted()) return {};
  if (in_.lastEnd() == end) tables_.mapBySpelling[spelling] = map;
  return map;
}

Attr TermParser::affineSet() {
  const Offset begin = in_.bump().begin;
  in_.expect(Tok::Less);
  if (in_.isHalted()) return {};
  Offset end = in_.here();
  auto result = parseAffineSet(in_.text().take_front(in_.unit().range.end), end);
  std::optional<AffineSet> set = adopt(std::move(result), end);
  in_.expect(Tok::Greater);
  if (!set) return {};
  return asWritten(AttrKind::AffineSet, begin, {}, &storage_.sets.emplace_back(std::move(*set)));
}

Attr TermParser::strided() {
  const Offset begin = in_.bump().begin;
  StridedLayout& layout = storage_.layouts.emplace_back();
  in_.expect(Tok::Less);
  in_.list(Tok::LSquare, Tok::RSquare, [&] {
    const Range stride = in_.token().range;
    layout.strides.push_back(integerOrDynamic());
    if (layout.strides.back() == 0)
      in_.note(SpellingKind::ZeroStride, stride, releasesWith(Feature::ZeroStrides));
  });
  if (in_.eat(Tok::Comma)) {
    in_.expectWord("offset");
    in_.expect(Tok::Colon);
    layout.offset = integerOrDynamic();
  }
  in_.expect(Tok::Greater);
  in_.note(SpellingKind::Strided, in_.since(begin), releasesWith(Feature::StridedLayouts));
  return asWritten(AttrKind::Strided, begin, {}, &layout);
}

Attr TermParser::distinct() {
  const Cursor::Level level(in_);
  const Offset begin = in_.bump().begin;
  in_.expect(Tok::LSquare);
  const int64_t id = integer();
  in_.expect(Tok::RSquare);
  in_.expect(Tok::Less);
  if (!in_.at(Tok::Greater)) attribute();
  in_.expect(Tok::Greater);
  in_.note(SpellingKind::Distinct, in_.since(begin), releasesWith(Feature::DistinctAttributes));
  if (in_.isHalted()) return {};
  // Its number alone identifies it.
  return storage_.attribute(
      {.kind = AttrKind::Distinct, .text = storage_.save(formatted("distinct[{0}]<>", id))});
}

}  // namespace oplens::ir
