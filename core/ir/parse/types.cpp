#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/parse/term_parser.h"
#include "core/source/limits.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// The word at the cursor, with the brackets that touch it if they hold no others and no alias.
/// Such a text means the same type wherever it stands.
StringRef selfContainedSpelling(const Cursor& in) {
  constexpr size_t kLongest = 128;
  const StringRef ahead = in.rest().take_front(kLongest);
  const size_t word = in.token().range.size();
  if (word >= ahead.size() || ahead[word] != '<') return in.spelling();
  const size_t close = ahead.find('>', word);
  return close == StringRef::npos ? StringRef() : ahead.take_front(close + 1);
}

/// These may start an alias, a symbol or a comment, each of which is recorded where it stands.
bool isSigilOrSlash(char c) { return c == '#' || c == '!' || c == '@' || c == '/'; }

bool mayHold(TypeKind container, Type element) {
  if (element.is(TypeKind::Dialect)) return true;
  if (container == TypeKind::Vector) return element.isScalar() && !element.scalar().isComplex();
  return element.isScalar() || element.isVector() ||
         (container == TypeKind::MemRef && element.isMemRef());
}

bool mayBeMemorySpace(Attr space) {
  if (space.is(AttrKind::Number)) return !space.type().scalar().isFloat();
  return space.is(AttrKind::String) || space.is(AttrKind::Dictionary) ||
         space.is(AttrKind::Dialect);
}

std::vector<StringRef> commonTypeNames() {
  return {"tensor", "memref", "vector", "complex", "tuple", "index",
          "f16",    "bf16",   "f32",    "f64",     "i32",   "i64"};
}

/// Whether the word at the cursor could be a type of a later release, and is not what a slip leaves
/// there: a size such as the `N` of `Nxf32`, too wide an integer, or the next word of the op.
bool mayBeNewType(const Cursor& in) {
  const StringRef word = in.spelling();
  const bool isInteger = llvm::is_contained({"i", "si", "ui"}, word.rtrim("0123456789"));
  if (!llvm::isLower(word.front()) || isInteger || word.contains('.') || word == "return" ||
      word == "x" || ScalarType::parse(word.rsplit('x').second)) {
    return false;
  }
  Lookahead ahead = in.ahead();
  using enum Tok;
  const Tok next = ahead.next();
  return ahead.token().startsLine ||
         llvm::is_contained({"to", "into", "loc", "attributes"}, ahead.spelling()) ||
         llvm::is_contained(
             {End, Comma, Arrow, Equal, Less, Greater, RParen, RSquare, LBrace, RBrace}, next);
}

}  // namespace

Type TermParser::type() {
  if (!in_.at(Tok::BareId)) return uncachedType();
  const StringRef spelling = selfContainedSpelling(in_);
  const Offset end = in_.here() + spelling.size();
  if (const Type known = tables_.typeBySpelling.lookup(spelling)) {
    if (end == in_.token().range.end) {
      in_.bump();
    } else {
      in_.jumpTo(end);
    }
    return known;
  }
  const size_t spellings = in_.unit().spellings.size();
  const size_t faults = in_.faults.size();
  const Type type = uncachedType();
  const bool leftNoTrace = in_.unit().spellings.size() == spellings &&
                           in_.faults.size() == faults && llvm::none_of(spelling, isSigilOrSlash);
  if (type && leftNoTrace && in_.lastEnd() == end) tables_.typeBySpelling[spelling] = type;
  return type;
}

WrittenType TermParser::writtenType() {
  const Offset begin = in_.here();
  const Type read = type();
  return {read, in_.since(begin)};
}

void TermParser::types(TypeList& list) {
  do {
    list.push_back(writtenType());
  } while (in_.eat(Tok::Comma));
}

void TermParser::resultTypes(TypeList& list) {
  if (!in_.at(Tok::LParen)) return list.push_back(writtenType());
  in_.list(Tok::LParen, Tok::RParen, [&] { list.push_back(writtenType()); });
}

void TermParser::functionType(TypeList& inputs, TypeList& results) {
  if (in_.at(Tok::LParen)) {
    resultTypes(inputs);
    in_.expect(Tok::Arrow);
    return resultTypes(results);
  }
  const WrittenType alias = in_.at(Tok::BangId) ? writtenType() : WrittenType();
  if (alias.range.empty()) {
    in_.expected("a function type such as '(f32) -> f32'");
  } else if (!alias.type.is(TypeKind::Function)) {
    in_.fail(alias.range, "expected a function type such as '(f32) -> f32'");
  } else if (spend(alias.type->inputs.size() + alias.type->results.size(), alias.range)) {
    for (const Type input : alias.type->inputs) inputs.push_back({input, alias.range});
    for (const Type result : alias.type->results) results.push_back({result, alias.range});
  }
}

bool TermParser::spend(size_t nodes, Range cause) {
  if (nodes > tables_.spareNodes) {
    in_.fail(cause, "this stands for more values than a file of this size can use");
    return false;
  }
  tables_.spareNodes -= nodes;
  return true;
}

Type TermParser::functionOf(ArrayRef<WrittenType> inputs, ArrayRef<WrittenType> results) {
  SmallVector<Type, 8> all;
  for (const WrittenType& each : llvm::concat<const WrittenType>(inputs, results)) {
    if (!each.type) return {};
    all.push_back(each.type);
  }
  SmallVector<const TypeData*, 8> key;
  for (const Type each : all) key.push_back(each.operator->());
  key.insert(key.begin() + inputs.size(), nullptr);
  if (const Type known = tables_.functionTypes.lookup(key)) return known;
  const ArrayRef<Type> parts = all;
  return tables_.functionTypes[storage_.copy(key)] = storage_.types.function(
             parts.take_front(inputs.size()), parts.take_back(results.size()));
}

Type TermParser::uncachedType() {
  if (in_.at(Tok::BareId)) return namedType();
  if (in_.at(Tok::BangId)) return dialectType();
  if (!in_.at(Tok::LParen)) {
    in_.expected("a type");
    return {};
  }
  const Cursor::Level level(in_);
  SmallVector<WrittenType, 4> inputs;
  SmallVector<WrittenType, 2> results;
  if (in_.at(Tok::LParen)) functionType(inputs, results);
  return in_.isHalted() ? Type() : functionOf(inputs, results);
}

Type TermParser::namedType() {
  const StringRef word = in_.spelling();
  if (word == "tensor") return shapedType(TypeKind::Tensor);
  if (word == "memref") return shapedType(TypeKind::MemRef);
  if (word == "vector") return shapedType(TypeKind::Vector);
  if (word == "complex") return complexType();
  if (in_.eatWord("none")) return storage_.types.get({.kind = TypeKind::None});
  if (word == "token") {
    in_.note(SpellingKind::TokenType, in_.bump(), releasesWith(Feature::TokenType));
    return storage_.types.get({.kind = TypeKind::Token});
  }
  if (in_.eatWord("tuple")) {
    const Cursor::Level level(in_);
    TypeParts tuple{.kind = TypeKind::Tuple};
    in_.list(Tok::Less, Tok::Greater, [&] { tuple.inputs.push_back(type()); });
    return in_.isHalted() ? Type() : storage_.types.get(std::move(tuple));
  }
  const std::optional<ScalarType> scalar = ScalarType::parse(word);
  if (!scalar) return unknownType();
  const Range range = in_.bump();
  if (scalar->releases() != ReleaseSet::all()) {
    in_.note(SpellingKind::ElementType, range, scalar->releases());
  }
  return storage_.types.scalar(*scalar);
}

Type TermParser::unknownType() {
  const Range word = in_.token().range;
  const bool mayBeNew = mayBeNewType(in_);
  Fault& fault = mayBeNew ? in_.skipUnknownWord("a type") : in_.expected("a type");
  if (fault.range == word) in_.suggest(fault, word.in(in_.text()), commonTypeNames);
  if (!in_.at(Tok::Less)) return {};
  for (int depth = 0; !in_.at(Tok::End) && !in_.at(Tok::ValueId);) {
    depth += in_.at(Tok::Less) ? 1 : in_.at(Tok::Greater) ? -1 : 0;
    skipToken();
    if (depth == 0) return {};
  }
  in_.expect(Tok::Greater);
  return {};
}

Type TermParser::dialectType() {
  const StringRef spelling = in_.spelling();
  const Range token = in_.bump();
  if (isAliasName(spelling)) {
    const AliasDef* alias = tables_.shared.aliases.resolve(in_, token);
    return alias != nullptr ? alias->type : Type();
  }
  DialectParts parts = dialectParts(token);
  const Type known = tables_.typeBySpelling.lookup(spelling);
  if (known) parts.definition = nullptr;
  const size_t faults = in_.faults.size();
  std::optional<std::string> key = parametersOf(token, parts);
  if (known) return known;
  const Type type = dialectTypeOf(parts.name, parts.body, std::move(key));
  if (in_.faults.size() == faults) tables_.typeBySpelling[spelling] = type;
  return type;
}

Type TermParser::dialectTypeOf(StringRef name, StringRef body,
                               std::optional<std::string> parameterKey) {
  return storage_.types.get(
      {.kind = TypeKind::Dialect,
       .dialectText = formatted(body.empty() ? "!{0}" : "!{0}<{1}>", name, body),
       .parameterKey = std::move(parameterKey)});
}

Type TermParser::complexType() {
  const Cursor::Level level(in_);
  in_.bump();
  in_.expect(Tok::Less);
  const WrittenType part = writtenType();
  in_.expect(Tok::Greater);
  if (!part.type || in_.isHalted()) return {};
  const ScalarType scalar = part.type.scalar();
  if (scalar.isFloat() || scalar.isInteger()) {
    return storage_.types.scalar(ScalarType::complex(scalar));
  }
  in_.report(FaultKind::SyntaxError, part.range,
             formatted("the parts of a complex number are floats or integers, not {0}", part.type));
  return {};
}

Type TermParser::shapedType(TypeKind kind) {
  const Cursor::Level level(in_);
  const StringRef name = in_.bump().in(in_.text());
  const size_t faults = in_.faults.size();
  TypeParts type{.kind = kind};
  in_.expect(Tok::Less);
  dimensions(type);
  const WrittenType element = writtenType();
  type.element = element.type;
  if (element.type && !mayHold(kind, element.type)) {
    in_.report(FaultKind::SyntaxError, element.range,
               formatted("a {0} cannot hold elements of type {1}", name, element.type));
  }
  if (kind == TypeKind::MemRef) memRefParameters(type);
  if (kind == TypeKind::Tensor && in_.eat(Tok::Comma) && !in_.at(Tok::Greater)) {
    if (!type.ranked) in_.fail(in_.token().range, "an unranked tensor has no encoding");
    const Offset begin = in_.here();
    const bool isRefusedLater =
        in_.atWord("strided") || in_.atWord("array") || in_.atWord("distinct");
    const Attr encoding = attribute();
    if (isRefusedLater)
      in_.note(SpellingKind::EncodingKind, in_.since(begin),
               releasesWith(Feature::AnyAttributeIsEncoding));
    if (!encoding) type.element = {};
    type.encoding = encoding.str();
  }
  in_.expect(Tok::Greater);
  return in_.faults.size() == faults ? storage_.types.get(std::move(type)) : Type();
}

void TermParser::dimensions(TypeParts& type) {
  const bool isVector = type.kind == TypeKind::Vector;
  if (!isVector && in_.eat(Tok::Star)) {
    type.ranked = false;
    return dimensionSeparator(type);
  }
  while (true) {
    const Offset begin = in_.here();
    if (isVector && in_.at(Tok::LSquare)) {
      scalableDimensions(type);
    } else if (const std::optional<int64_t> size = dimension()) {
      type.shape.push_back(*size);
    } else {
      break;
    }
    if (isVector && !type.shape.empty() && type.shape.back() <= 0) {
      in_.report(FaultKind::SyntaxError, in_.since(begin),
                 "the sizes of a vector are positive constants");
    }
    dimensionSeparator(type);
  }
  if (!type.scalable.empty()) type.scalable.resize(type.shape.size());
}

void TermParser::scalableDimensions(TypeParts& type) {
  const Offset begin = in_.bump().begin;
  const size_t first = type.shape.size();
  do {
    if (type.shape.size() > first) dimensionSeparator(type);
    const std::optional<int64_t> size = dimension();
    if (!size) in_.expected("a size");
    type.shape.push_back(size.value_or(1));
  } while (in_.at(Tok::BareId));
  in_.expect(Tok::RSquare);
  type.scalable.resize(first);
  type.scalable.resize(type.shape.size(), true);

  const StringRef after = in_.rest().substr(1).ltrim();
  const bool isLast = after.empty() || !(llvm::isDigit(after.front()) || after.front() == '[');
  if (type.shape.size() > first + 1) {
    in_.note(SpellingKind::ScalableGroup, in_.since(begin), releasesWith(Feature::ScalableGroups));
  } else {
    in_.note(SpellingKind::ScalableDim, in_.since(begin),
             releasesWith(isLast ? Feature::ScalableDims : Feature::ScalableDimsAnywhere));
  }
}

std::optional<int64_t> TermParser::dimension() {
  if (in_.eat(Tok::Question)) return kDynamic;
  if (!in_.at(Tok::Integer)) return std::nullopt;
  // `0xf32` is one token elsewhere, but here it is a size of 0.
  const StringRef digits = in_.spelling().take_while(llvm::isDigit);
  const Range range = Range::of(digits, in_.text());
  in_.jumpTo(range.end);
  int64_t size = 0;
  if (digits.getAsInteger(10, size)) {
    in_.report(FaultKind::SyntaxError, range, "this size does not fit in 64 bits");
  }
  return size;
}

void TermParser::dimensionSeparator(const TypeParts& type) {
  // `x4x4xf32` is one token, which is read again after each `x`: the limit keeps that linear.
  if (type.shape.size() > kMaxNesting) {
    in_.fail(in_.previous().range, formatted("a type may have at most {0} dims", kMaxNesting));
  }
  if (in_.at(Tok::BareId) && in_.spelling().front() == 'x') return in_.jumpTo(in_.here() + 1);
  in_.expected("'x'");
}

void TermParser::memRefParameters(TypeParts& type) {
  while (in_.eat(Tok::Comma)) {
    const Offset begin = in_.here();
    const Attr parameter =
        in_.atWord("offset") ? storage_.affineMap(offsetAndStrides()) : attribute();
    if (!parameter) type.element = {};
    std::optional<size_t> layoutRank;
    if (const AffineMap* map = parameter.asAffineMap()) {
      type.layoutMap = *map;
      layoutRank = map->dimCount;
    } else if (const StridedLayout* layout = parameter.asStrided()) {
      type.strided = *layout;
      layoutRank = layout->strides.size();
    } else if (parameter.is(AttrKind::Dialect) && in_.at(Tok::Comma)) {
      type.dialectLayout = parameter.str();
    } else {
      if (parameter && !mayBeMemorySpace(parameter)) {
        in_.report(FaultKind::SyntaxError, in_.since(begin),
                   "a memory space is an integer, a string, a dictionary or a dialect's attribute");
      }
      const bool isPlain = parameter.type().scalar() == ScalarType::integer(64);
      type.memorySpace =
          isPlain && parameter.asNumber() ? parameter.asNumber()->literal() : parameter.str();
      return;
    }
    if (layoutRank && !type.ranked) {
      in_.report(FaultKind::SyntaxError, in_.since(begin), "an unranked memref has no layout");
    } else if (layoutRank && *layoutRank != type.shape.size()) {
      in_.report(FaultKind::SyntaxError, in_.since(begin),
                 formatted("this layout is for {0}, but the memref has {1}",
                           counted(*layoutRank, "dim"), type.shape.size()));
    }
  }
}

int64_t TermParser::integerOrDynamic() { return in_.eat(Tok::Question) ? kDynamic : integer(); }

AffineMap TermParser::offsetAndStrides() {
  const Offset begin = in_.bump().begin;
  AffineMap map;
  const auto term = [&] {
    const int64_t value = integerOrDynamic();
    return value == kDynamic ? AffineExpr::symbol(map.symbolCount++) : AffineExpr::constant(value);
  };
  in_.expect(Tok::Colon);
  AffineExpr position = term();
  in_.expect(Tok::Comma);
  in_.expectWord("strides");
  in_.expect(Tok::Colon);
  in_.list(Tok::LSquare, Tok::RSquare, [&] {
    position = position + AffineExpr::dim(map.dimCount++) * term();
    if (position.depth() > kMaxNesting) in_.fail(in_.since(begin), "this layout has too many dims");
  });
  map.results.push_back(position);
  in_.note(SpellingKind::OffsetAndStrides, in_.since(begin),
           releasesWithout(Feature::StridedLayouts));
  return map;
}

}  // namespace oplens::ir
