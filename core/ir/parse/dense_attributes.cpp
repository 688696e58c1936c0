// The attributes that hold many numbers, and the resources that stand for such attributes.
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/ir/elements.h"
#include "core/ir/parse/term_parser.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {

namespace {

/// Gives how many entries indices in this shape make, or nothing if they do not suit the type.
std::optional<int64_t> checkSparseIndices(Cursor& in, Range range, ArrayRef<int64_t> shape,
                                          Type type) {
  const int64_t rank = type.rank();
  const Result<std::vector<int64_t>> coordinates = decodeCoordinates(range.in(in.text()), rank);
  if (!coordinates) {
    in.report(FaultKind::BadConstant, coordinates.error().range.shifted(range.begin),
              coordinates.error().message);
    return std::nullopt;
  }
  const auto refuse = [&](std::string message, bool oncePassed) -> std::optional<int64_t> {
    Fault& fault = in.report(FaultKind::BadConstant, range, std::move(message));
    if (oncePassed) fault.acceptedBy = releasesWithout(Feature::SparseIndicesAreChecked);
    return std::nullopt;
  };
  if (!shape.empty() && shape.drop_front() != ArrayRef(rank) && (shape.size() != 1 || rank != 1)) {
    return refuse(formatted("each index into {0} is a list of {1}", type, counted(rank, "number")),
                  shape.size() == 1);
  }
  for (const auto [position, coordinate] : llvm::enumerate(*coordinates)) {
    const int64_t size = type.shape()[position % rank];
    if (coordinate >= 0 && (coordinate < size || size == kDynamic)) continue;
    return refuse(
        formatted("dim {0} of {1} has no position {2}", position % rank, type, coordinate), true);
  }
  return shape.empty() ? 1 : shape.front();
}

}  // namespace

/// The text of elements comes before their type, so it is measured first and judged afterwards.
struct TermParser::Literal {
  Range range;
  SmallVector<int64_t, 4> shape;  ///< Of its brackets.
  std::optional<size_t> rank;     ///< The depth of its first element.
  int64_t numbers = 0;
  int64_t floats = 0;
  int64_t pairs = 0;
};

TermParser::Literal TermParser::literal() {
  Literal read;
  const Offset begin = in_.here();
  nestedLiteral(read, 0);
  read.range = in_.since(begin);
  return read;
}

void TermParser::nestedLiteral(Literal& literal, size_t depth) {
  const Offset begin = in_.here();
  bool isEven = true;
  if (in_.at(Tok::LSquare)) {
    const Cursor::Level level(in_);
    if (literal.shape.size() == depth) literal.shape.push_back(kDynamic);
    int64_t length = 0;
    in_.list(Tok::LSquare, Tok::RSquare, [&] {
      nestedLiteral(literal, depth + 1);
      ++length;
    });
    if (literal.shape[depth] == kDynamic) literal.shape[depth] = length;
    isEven = literal.shape[depth] == length && depth < literal.rank.value_or(depth + 1);
  } else {
    if (!literal.rank) literal.rank = depth;
    isEven = literal.shape.size() == depth;
    if (in_.eat(Tok::LParen)) {
      ++literal.pairs;
      literalElement(literal);
      in_.expect(Tok::Comma);
      literalElement(literal);
      in_.expect(Tok::RParen);
    } else {
      literalElement(literal);
    }
  }
  if (!isEven) in_.fail(in_.since(begin), "this has another shape than the items before it");
}

void TermParser::literalElement(Literal& literal) {
  ++literal.numbers;
  if (in_.eat(Tok::String) || in_.eatWord("true") || in_.eatWord("false")) return;
  in_.eat(Tok::Minus);
  if (in_.eat(Tok::Float)) {
    ++literal.floats;
  } else if (!in_.eat(Tok::Integer)) {
    in_.expected("a number");
  }
}

bool TermParser::fits(const Literal& literal, Type type) {
  const auto refuse = [&](Range range, std::string message) {
    in_.report(FaultKind::BadConstant, range, std::move(message));
    return false;
  };
  const ScalarType element = type.element().scalar();
  const StringRef text = literal.range.in(in_.text());
  const std::optional<int64_t> count = elementCount(type.shape());
  if (!literal.shape.empty() && ArrayRef(literal.shape) != type.shape()) {
    return refuse(literal.range, formatted("these elements have the shape {0}, but the type is {1}",
                                           shapeText(literal.shape), type));
  }
  if (text.empty()) {
    return count == 0 || refuse(literal.range, formatted("{0} needs elements", type));
  }
  if (element.isOpaque()) return true;
  if (text.starts_with("\"")) {
    const std::optional<StringRef> digits = hexDigitsOf(text);
    if (!digits) return refuse(literal.range, "expected bytes in hexadecimal, as in \"0x01FF\"");
    return !count || hexElementCount(*digits, element, *count) ||
           refuse(literal.range, formatted("the data has {0}, which does not fit {1}",
                                           counted(digits->size() / 2, "byte"), type));
  }
  if (literal.pairs * 2 != (element.isComplex() ? literal.numbers : 0)) {
    return refuse(literal.range, element.isComplex()
                                     ? "each complex element is written '(real, imaginary)'"
                                     : formatted("{0} has no complex elements", type));
  }
  if (element.part().isFloat() && literal.floats == literal.numbers) return true;
  const std::optional<Problem> problem = decodeNumbers(text, element, [](const llvm::APInt&) {});
  return !problem || refuse(problem->range.shifted(literal.range.begin), problem->message);
}

Type TermParser::elementsType(Type given) {
  if (given) return given;
  in_.expect(Tok::Colon);
  const WrittenType written = writtenType();
  if (!written.type || written.type.hasStaticShape() || written.type.is(TypeKind::Dialect)) {
    return written.type;
  }
  in_.report(FaultKind::BadConstant, written.range,
             formatted("elements need a type with a static shape, not {0}", written.type));
  return {};
}

Attr TermParser::typeFirstDense(Offset begin) {
  const Cursor::Level level(in_);
  const WrittenType written = writtenType();
  in_.expect(Tok::Colon);
  const Offset valuesBegin = in_.here();
  const Attr values = attribute();
  const Range valuesRange = in_.since(valuesBegin);
  in_.expect(Tok::Greater);
  in_.note(SpellingKind::TypeFirstDense, in_.since(begin), releasesWith(Feature::TypeFirstDense));
  if (!written.type || !values || in_.isHalted()) return {};
  if (!written.type.hasStaticShape() && !written.type.is(TypeKind::Dialect)) {
    in_.report(FaultKind::BadConstant, written.range,
               formatted("elements need a type with a static shape, not {0}", written.type));
    return {};
  }
  // Only a dialect knows which attributes stand for the elements of its types.
  StringRef text = valuesRange.in(in_.text());
  if (!written.type.element().scalar().isOpaque()) {
    const std::optional<std::string> literal = literalOfAttribute(values, written.type);
    if (!literal) {
      in_.report(FaultKind::BadConstant, valuesRange,
                 formatted("expected one {0}, or lists of them in the shape of {1}",
                           written.type.element(), written.type));
      return {};
    }
    text = storage_.save(*literal);
  }
  return storage_.attribute({.kind = AttrKind::Dense, .type = written.type, .text = text});
}

Attr TermParser::dense(Type given) {
  const Offset begin = in_.bump().begin;
  in_.expect(Tok::Less);
  if (in_.at(Tok::BangId) || in_.atWord("tensor") || in_.atWord("vector") || in_.atWord("memref")) {
    return typeFirstDense(begin);
  }
  const Literal values = in_.at(Tok::Greater) ? Literal{Range::at(in_.here())} : literal();
  in_.expect(Tok::Greater);
  const Type type = elementsType(given);
  if (!type || in_.isHalted() || (type.isShaped() && !fits(values, type))) return {};
  return storage_.attribute(
      {.kind = AttrKind::Dense, .type = type, .text = values.range.in(in_.text())});
}

Attr TermParser::sparse(Type given) {
  Literal indices;
  Literal values;
  in_.bump();
  in_.expect(Tok::Less);
  if (!in_.at(Tok::Greater)) {
    indices = literal();
    in_.expect(Tok::Comma);
    values = literal();
  }
  in_.expect(Tok::Greater);
  const Type type = elementsType(given);
  if (!type || in_.isHalted()) return {};
  if (type.isShaped() && !indices.range.empty()) {
    const auto entries = checkSparseIndices(in_, indices.range, indices.shape, type);
    if (entries && !fits(values, storage_.types.tensor(*entries, type.element()))) return {};
  }
  return storage_.attribute({.kind = AttrKind::Sparse,
                             .type = type,
                             .text = values.range.in(in_.text()),
                             .detail = indices.range.in(in_.text())});
}

StringRef* TermParser::blobOf(StringRef name) {
  const std::scoped_lock lock(tables_.shared.blobsMutex);
  StringRef*& blob = tables_.shared.blobs[name];
  if (blob == nullptr) blob = storage_.make<StringRef>();
  return blob;
}

Attr TermParser::denseResource(Type given) {
  const Offset begin = in_.bump().begin;
  in_.expect(Tok::Less);
  const StringRef* blob = blobOf(key());
  in_.expect(Tok::Greater);
  in_.note(SpellingKind::DenseResource, in_.since(begin), releasesWith(Feature::DenseResources));
  if (!given) in_.expect(Tok::Colon);
  const Type resourceType = given ? given : type();
  return resourceType ? asWritten(AttrKind::DenseResource, begin, resourceType, blob) : Attr();
}

Attr TermParser::opaqueElements(Type given) {
  const Offset begin = in_.bump().begin;
  in_.list(Tok::Less, Tok::Greater, [&] { string(); });
  in_.note(SpellingKind::OpaqueElements, in_.since(begin),
           releasesWithout(Feature::DenseResources));
  const Type type = elementsType(given);
  return type ? asWritten(AttrKind::DenseResource, begin, type) : Attr();
}

Attr TermParser::denseArray(Offset begin, Tok beforeValues, Tok close) {
  const Cursor::Level level(in_);
  const WrittenType element = writtenType();
  const ScalarType scalar = element.type.scalar();
  if (!scalar.isInteger() && !scalar.isFloat()) {
    in_.fail(element.range, "a dense array holds integers or floats");
  }
  SmallVector<int64_t, 8> values;
  Range written;
  if (!in_.at(close)) {
    if (beforeValues != Tok::End) in_.expect(beforeValues);
    const Offset first = in_.here();
    do {
      const bool isBool = in_.atWord("true") || in_.atWord("false");
      values.push_back((isBool ? attribute() : number(element.type)).asInteger().value_or(0));
    } while (in_.eat(Tok::Comma));
    written = in_.since(first);
  }
  in_.expect(close);
  if (in_.isHalted()) return {};
  if (!scalar.isFloat()) return storage_.denseArray(values, scalar);
  return storage_.attribute({.kind = AttrKind::DenseArray,
                             .type = element.type,
                             .text = in_.since(begin).in(in_.text()),
                             .detail = written.in(in_.text())});
}

void TermParser::metadata() {
  const auto entries = [&](Tok open, Tok close, function_ref<void(StringRef)> value) {
    in_.list(open, close, [&] {
      const StringRef name = key();
      in_.expect(Tok::Colon);
      value(name);
    });
  };
  const Offset begin = in_.here();
  entries(Tok::MetadataBegin, Tok::MetadataEnd, [&](StringRef section) {
    entries(Tok::LBrace, Tok::RBrace, [&](StringRef owner) {
      entries(Tok::LBrace, Tok::RBrace, [&](StringRef name) {
        if (in_.eatWord("true") || in_.eatWord("false")) return;
        if (section == "dialect_resources" && owner == "builtin") *blobOf(name) = in_.spelling();
        string();
      });
    });
  });
  in_.note(SpellingKind::Metadata, in_.since(begin), releasesWith(Feature::FileMetadata));
}

}  // namespace oplens::ir
