// With strict properties, an op's own attributes leave its dictionary for a clause of its syntax:
// `arith.addf %a, %b {fastmath = #arith.fastmath<fast>, tag}` becomes
// `arith.addf %a, %b fastmath<fast> {tag}`.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <llvm/ADT/StringExtras.h>

#include "core/rewrite/ir/upgrades.h"

namespace oplens::rewrite {
namespace {

enum class ClauseValue : uint8_t { None, Integer, Bool, Integers, String, Flags, RoundingMode };

enum class ClausePlace : uint8_t { AfterName, AfterFirstOperand, AfterOperands };

struct InherentClause {
  StringRef attribute;
  StringRef pattern;  ///< `{0}` stands for the value.
  ClauseValue value = ClauseValue::None;
  ClausePlace place = ClausePlace::AfterOperands;
};

/// In the order in which an op that has several of them wants them. An inherent attribute that is
/// not listed goes to `<{...}>`.
constexpr InherentClause kInherentClauses[] = {
    {"sym_visibility", "{0}", ClauseValue::String, ClausePlace::AfterName},
    {"constant", "constant", ClauseValue::None, ClausePlace::AfterName},
    {"disjoint", "disjoint", ClauseValue::None, ClausePlace::AfterName},
    {"nofold", "nofold", ClauseValue::None, ClausePlace::AfterFirstOperand},
    {"branch_weights", "weights([{0}])", ClauseValue::Integers, ClausePlace::AfterFirstOperand},
    {"roundingmode", "{0}", ClauseValue::RoundingMode},
    {"fastmath", "fastmath<{0}>", ClauseValue::Flags},
    {"overflowFlags", "overflow<{0}>", ClauseValue::Flags},
    {"isExact", "exact"},
    {"nonNeg", "nneg"},
    {"alignment", "alignment({0})", ClauseValue::Integer},
    {"nontemporal", "nontemporal({0})", ClauseValue::Bool},
    {"invariant", "invariant({0})", ClauseValue::Bool},
    {"restrict", "restrict"},
    {"writable", "writable"},
    {"read_only", "read_only"},
    {"unique", "unique"},
};

/// Nothing if the attribute is not of the kind that its clause holds.
std::optional<std::string> clauseValue(ClauseValue kind, ir::Attr value) {
  const auto when = [](bool fits, std::string text) {
    return fits ? std::optional(std::move(text)) : std::nullopt;
  };
  const std::optional<int64_t> number = value.asInteger();
  switch (kind) {
    case ClauseValue::None:
      return when(value.is(ir::AttrKind::Unit), "");
    case ClauseValue::Integer:
      return when(number.has_value(), std::to_string(number.value_or(0)));
    case ClauseValue::Bool:
      return when(value.type().scalar().isBool(), number == 0 ? "false" : "true");
    case ClauseValue::Integers: {
      const auto numbers = value.asIntegers();
      if (!numbers) return std::nullopt;
      return formatted("{0}", llvm::make_range(numbers->begin(), numbers->end()));
    }
    case ClauseValue::String:
      return when(value.is(ir::AttrKind::String), value.str());
    case ClauseValue::Flags:
      return when(value.dialectName().starts_with("arith."), value.dialectBody().str());
    case ClauseValue::RoundingMode:
      if (static_cast<uint64_t>(number.value_or(-1)) >= roundingModeNames().size()) break;
      return roundingModeNames()[number.value_or(0)].str();
  }
  return std::nullopt;
}

class InherentAttributeMover {
 public:
  InherentAttributeMover(Editor& editor, const ir::Op& op)
      : editor_(editor),
        op_(op),
        tokens_(outerTokens(editor.file().text(), {op.nameRange.begin, op.range.end})) {}

  /// `first` is one of the attributes to move.
  void run(const ir::NamedAttr& first) {
    const auto* dictionary = llvm::find_if(
        tokens_, [&](const ir::Token& token) { return token.range.contains(first.nameRange); });
    if (dictionary == tokens_.end()) return;
    dictionary_ = dictionary->range;
    if (!planClauses()) return;

    const auto isInherent = [&](StringRef name) { return op_.findAttr(name)->isInherent; };
    const auto hasClause = [](StringRef name) {
      return llvm::any_of(kInherentClauses,
                          [&](const InherentClause& clause) { return clause.attribute == name; });
    };
    const auto isInDictionary = [&](StringRef name) {
      return dictionary_.contains(op_.findAttr(name)->nameRange);
    };
    const std::vector<std::string> properties = dictionaryEntries(
        editor_, op_, [&](StringRef name) { return isInherent(name) && !hasClause(name); });
    const std::vector<std::string> others = dictionaryEntries(
        editor_, op_, [&](StringRef name) { return !isInherent(name) && isInDictionary(name); });

    const Range replaced{endBefore(dictionary_.begin), dictionary_.end};
    std::string text = insertions_[replaced.begin];
    insertions_.erase(replaced.begin);
    if (!properties.empty()) text += " <{" + llvm::join(properties, ", ") + "}>";
    editor_.replace(replaced, text + dictionaryText(others), &op_);
    for (const auto& [offset, clauses] : insertions_) editor_.insert(offset, clauses);
  }

 private:
  /// False if a value cannot be written in its clause.
  bool planClauses() {
    for (const InherentClause& clause : kInherentClauses) {
      const ir::NamedAttr* attribute = op_.findAttr(clause.attribute);
      if (attribute == nullptr || !attribute->isInherent) continue;
      const std::optional<std::string> value = clauseValue(clause.value, attribute->value);
      if (!value) return false;
      // Only loads and stores put their alignment in parentheses.
      const bool isAccess =
          op_.kind == ir::OpKind::MemRefLoad || op_.kind == ir::OpKind::MemRefStore;
      const StringRef pattern = clause.attribute == "alignment" && !isAccess
                                    ? StringRef("alignment = {0}")
                                    : clause.pattern;
      const auto [before, after] = pattern.split("{0}");
      insertions_[offsetOf(clause)] += formatted(" {0}{1}{2}", before, *value, after);
    }
    return true;
  }

  Offset offsetOf(ClausePlace place) const {
    if (place == ClausePlace::AfterName) return op_.nameRange.end;
    if (place == ClausePlace::AfterFirstOperand) return op_.operands.front().range.end;
    // This op alone has its flags in front of its last operand: `%t in writable %m`.
    const bool isInfix = op_.kind == ir::OpKind::BufferizationMaterializeInDestination;
    return endBefore(isInfix ? op_.operands.back().range.begin : dictionary_.begin);
  }

  /// Where the clause goes: at its place, and in order with the clauses that are written there.
  Offset offsetOf(const InherentClause& clause) const {
    Offset offset = offsetOf(clause.place);
    for (const InherentClause& other : kInherentClauses) {
      // The booleans of a load or a store may come in any order.
      const ir::NamedAttr* written = op_.findAttr(other.attribute);
      if (other.place != clause.place || written == nullptr ||
          written->placement != ir::Placement::Syntax || other.value == ClauseValue::Bool) {
        continue;
      }
      offset = &other < &clause ? std::max(offset, written->valueRange.end)
                                : std::min(offset, endBefore(written->nameRange.begin));
    }
    return offset;
  }

  /// The end of the last token in front of an offset.
  Offset endBefore(Offset offset) const {
    const auto* next = llvm::partition_point(
        tokens_, [&](const ir::Token& token) { return token.range.end <= offset; });
    return std::prev(next)->range.end;
  }

  Editor& editor_;
  const ir::Op& op_;
  const SmallVector<ir::Token, 16> tokens_;
  Range dictionary_;
  std::map<Offset, std::string> insertions_;
};

}  // namespace

void moveInherentAttributes(Editor& editor, const ir::Op& op) {
  const auto isRepeated = [&](const ir::NamedAttr& each) {
    return op.findAttr(each.name) != &each;
  };
  const ir::NamedAttr* first =
      llvm::find_if(op.attributes, std::mem_fn(&ir::NamedAttr::isInherent));
  if (first == op.attributes.end() || llvm::any_of(op.attributes, isRepeated)) return;
  InherentAttributeMover(editor, op).run(*first);
}

}  // namespace oplens::rewrite
