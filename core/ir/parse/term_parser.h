// Reads types, attributes and locations, which hold one another. Each gives null for what it
// cannot read, after reporting why.
#pragma once

#include <mutex>
#include <optional>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringMap.h>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/parse/aliases.h"
#include "core/ir/parse/cursor.h"
#include "core/ir/storage.h"

namespace oplens::ir {

struct WrittenType {
  Type type;
  Range range;  ///< Empty if the type is implied.
};
using TypeList = SmallVectorImpl<WrittenType>;

/// The allowance of `TermParser::spend` for so much text.
inline size_t spareNodesFor(size_t bytes) { return bytes + (1U << 16); }

/// What all threads that read a file share.
struct SharedTables {
  Aliases aliases;
  /// Where the text of each resource goes, which the unit gives only after its uses.
  llvm::StringMap<StringRef*> blobs;
  std::mutex blobsMutex;
};

/// What one thread keeps from unit to unit.
struct TermTables {
  TermTables(const DialectSet& dialects, SharedTables& shared)
      : dialects(dialects), shared(shared) {}

  const DialectSet& dialects;
  SharedTables& shared;
  /// Real files spell a few types and maps over and over, and interning one is costly.
  llvm::StringMap<Type, llvm::BumpPtrAllocator> typeBySpelling;
  llvm::StringMap<Attr, llvm::BumpPtrAllocator> mapBySpelling;
  llvm::DenseMap<ArrayRef<const TypeData*>, Type> functionTypes;
  llvm::DenseMap<const Constraint*, Type> typeByConstraint;
  size_t spareNodes = 0;  ///< See `TermParser::spend`.
};

class TermParser {
 public:
  TermParser(Cursor& in, Storage& storage, TermTables& tables)
      : in_(in), storage_(storage), tables_(tables) {}

  // types.cpp
  bool atType() const;
  Type type();
  WrittenType writtenType();
  /// `T, T, ...`: at least one.
  void types(TypeList& list);
  /// What follows a `->`: one type, or any number in parentheses.
  void resultTypes(TypeList& list);
  /// `(T, ...) -> results`, or an alias of that.
  void functionType(TypeList& inputs, TypeList& results);
  Type functionOf(ArrayRef<WrittenType> inputs, ArrayRef<WrittenType> results);

  /// `%x:1000` and an alias of a long list are short to write, so the nodes that such text stands
  /// for come out of one allowance. False, and a fault, when that is spent.
  bool spend(size_t nodes, Range cause);

  // attributes.cpp
  /// If its type is given, the text does not repeat it.
  Attr attribute(Type given = {});
  void dictionary(SmallVectorImpl<NamedAttr>& entries, Placement placement);
  Attr symbolReference();
  /// Takes the `@name` at the cursor and records the mention.
  StringRef symbolName(bool isDefinition = false);
  /// Takes the string at the cursor and unescapes it.
  StringRef string();
  /// With its sign.
  int64_t integer();
  /// `(i) -> (i)`, with no `affine_map<>`.
  Attr bareAffineMap();

  /// The position of a word, or of a string with the same text.
  int64_t choice(ArrayRef<StringRef> words);
  /// Takes a token that is not parsed, and records the aliases or the symbol that it mentions.
  void skipToken();

  // term_formats.cpp
  /// The type that a `Test::Is` names.
  Type typeOf(const Constraint& exact);
  /// One that may lack its name, if the constraint gives that: `<f32>` for `!my.pointer<f32>`.
  WrittenType writtenType(const Constraint& constraint);
  bool atAttribute(const Constraint& constraint) const;
  /// As the constraint says that it is written (docs/definitions.md).
  Attr attribute(const Constraint& constraint, bool isQualified, bool definesSymbol = false);
  /// `[1, 2]`, as a dense array.
  Attr numberList(ScalarType element = ScalarType::integer(64));

  // dense_attributes.cpp
  /// `{-# ... #-}`.
  void metadata();

  // locations.cpp
  void optionalLocation() {
    if (in_.atWord("loc")) location();
  }

  /// Moves the cursor to where the affine parser stopped, and reports its problem if it has one.
  template <typename T>
  std::optional<T> adopt(Result<T> result, Offset end) {
    in_.takeThrough(end);
    if (result) return *std::move(result);
    in_.fail(result.error().range, result.error().message);
    return std::nullopt;
  }

 private:
  struct Literal;
  class ParameterReader;
  /// `#d.a<x>` and `#d<a<x>>` both have the name `d.a` and the body `x`.
  struct DialectParts {
    StringRef name;
    StringRef body;
    const TermDefinition* definition = nullptr;
    Range parameters;  ///< What follows the mnemonic.
  };

  Type uncachedType();
  Type namedType();
  /// Always null, which every use accepts.
  Type unknownType();
  Type dialectType();
  Type dialectTypeOf(StringRef name, StringRef body, std::optional<std::string> parameterKey);
  Type shapedType(TypeKind kind);
  void dimensions(TypeParts& type);
  void scalableDimensions(TypeParts& type);
  std::optional<int64_t> dimension();
  void dimensionSeparator(const TypeParts& type);
  void memRefParameters(TypeParts& type);
  AffineMap offsetAndStrides();
  int64_t integerOrDynamic();
  Type complexType();

  Attr wordAttribute(Type given);
  Attr number(Type given);
  Attr array();
  Attr hashAttribute(Type given);
  Attr dialectAttribute(Range token);
  DialectParts dialectParts(Range token);
  bool atAttributeKeyword() const;
  Attr affineMap();
  Attr affineSet();
  Attr strided();
  Attr distinct();
  Attr asWritten(AttrKind kind, Offset begin, Type type = {}, AttrData::Payload payload = {});

  /// These two give a key that is equal for equal parameters, if one can be made.
  std::optional<std::string> parameters(const TermDefinition* definition, Range text);
  /// For a `#` or `!` token that has just been taken.
  std::optional<std::string> parametersOf(Range token, const DialectParts& parts);
  std::optional<Range> bracketsAtCursor() const;
  Attr strippedAttribute(StringRef name);
  Attr enumCase(const EnumDefinition& enumeration);

  Attr dense(Type given);
  Attr typeFirstDense(Offset begin);
  Attr sparse(Type given);
  Attr denseResource(Type given);
  Attr opaqueElements(Type given);
  Attr denseArray(Offset begin, Tok beforeValues, Tok close);
  Literal literal();
  void nestedLiteral(Literal& literal, size_t depth);
  void literalElement(Literal& literal);
  bool fits(const Literal& literal, Type type);
  Type elementsType(Type given);
  StringRef* blobOf(StringRef name);
  StringRef key();

  Attr location();
  void locationBody();
  void fileLocation(Offset begin);

  Cursor& in_;
  Storage& storage_;
  TermTables& tables_;
};

}  // namespace oplens::ir
