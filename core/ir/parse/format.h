// The notation of the op table, compiled when an op is first met.
//
// A signature names the groups of operands and results: `memref, indices*: index -> result:
// element(memref)`. `*` is any number and `?` at most one. After `:` comes the type that a group
// has where the text gives none: `index`, `i1`, another group's, or a `TypeRule` of another
// group's. After `;` come `regions N`, `successors N` (`*` for any number), and `flat` if the
// generic form does not say where groups end.
//
// A format lists what the custom form holds, in order:
//   word, punctuation   itself
//   %group, !group      its values, its types
//   { a b | c }         `a b` if the text goes on with `a`, else `c`; `| c` may be left out
//   #name<arguments>    a `Directive`. A last argument such as `18+` or `main` gives the releases
//   that read it.
#pragma once

#include <cstdint>
#include <vector>

#include "core/ir/lexer.h"
#include "core/ir/spelling.h"

namespace oplens::ir {

enum class Arity : uint8_t { One, Optional, Many };

enum class TypeRule : uint8_t {
  Written,
  Index,
  I1,
  Same,
  Element,
  Bool,       ///< The same shape, of i1.
  Part,       ///< Of a complex type.
  AsTensor,   ///< The tensor with a memref's shape and element.
  Tensors,    ///< Those of the group's types that are ranked tensors.
  Attribute,  ///< The type of the attribute `value`.
};

struct GroupInfo {
  StringRef name;
  Arity arity = Arity::One;
  TypeRule rule = TypeRule::Written;
  uint8_t source = 0;  ///< The group that the rule reads.
};

enum class Directive : uint8_t {
  Punctuation,
  Word,
  Values,
  Types,
  Optional,
  Jump,

  Attrs,          ///< An optional `{...}`.
  KeywordAttrs,   ///< An optional `attributes {...}`.
  Attr,           ///< `<name type?>`: any attribute.
  String,         ///< `<name>`.
  Symbol,         ///< `<name>`: a reference.
  Name,           ///< The op's own `@name`.
  Ints,           ///< `<name type?>`: `[1, 2]` as a dense array.
  Map,            ///< `<name>`: `(i) -> (i)`.
  Unit,           ///< `<name word?>`: an optional word.
  Either,         ///< `<name wordForFalse wordForTrue>`.
  Predicate,      ///< Of a comparison.
  AtomicKind,     ///< `addf`.
  Rounding,       ///< An optional rounding mode.
  FastMath,       ///< An optional `fastmath<...>`.
  Overflow,       ///< An optional `overflow<...>`.
  Settings,       ///< `<name...>`: `name(value)` for any of the names, in any order.
  Properties,     ///< `<name...>`: an optional `<{...}>`, which is the place for these attributes.
  Mixed,          ///< `<name group>`: `[%i, 4]`.
  MixedInParens,  ///< `<name group>`: `(%i, 4)`.
  Applied,        ///< `<name group>`: a map or set, then `(%i)[%n]`.
  Subscripts,     ///< `<name group>`: `[%i + 1, symbol(%n)]`.
  FunctionType,   ///< The types of all operands and results.
  Arrow,          ///< An optional `-> results`.
  Counters,       ///< `(%i, %j)`: arguments of type index for the next region.
  Region,
  Else,       ///< An optional `else {...}`.
  Successor,  ///< `<group>`: `^bb1(%x : T)`.
  Only,       ///< `<SpellingKind releases>`: about the text of its branch so far.
  Custom,     ///< The op's own function, in forms/.
};

struct Step {
  Directive directive = Directive::Word;
  Tok punctuation = Tok::End;
  uint8_t group = 0;
  uint8_t target = 0;  ///< Where `Jump`, and `Optional` if it is absent, go on.
  SpellingKind spelling = SpellingKind::Flag;
  ReleaseSet releases = ReleaseSet::all();
  SmallVector<StringRef, 3> words;
};

struct Form {
  static constexpr unsigned kMaxGroups = 8;
  static constexpr int kAnyNumber = -1;

  /// The notation is ours, so a mistake in it is a bug and is fatal.
  static Form compile(StringRef signature, StringRef format);

  ArrayRef<GroupInfo> operands() const { return ArrayRef(groups).take_front(operandGroups); }
  ArrayRef<GroupInfo> results() const { return ArrayRef(groups).drop_front(operandGroups); }

  SmallVector<GroupInfo, 4> groups;  ///< Operands, then results.
  unsigned operandGroups = 0;
  int regions = 0;
  int successors = 0;
  bool isFlat = false;
  std::vector<Step> steps;
};

}  // namespace oplens::ir
