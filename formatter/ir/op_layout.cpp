#include "formatter/ir/op_layout.h"

#include <optional>

#include "core/ir/dialect/dialect_set.h"
#include "core/ir/parse/forms/hooks.h"

namespace oplens::formatter {
namespace {

using ir::Blank;
using ir::FormatElement;
using ir::FormatKind;
using ir::Tok;

// No keyword is spelled like these.
constexpr StringRef kOpName = "<name>";
constexpr StringRef kOperand = "<operand>";

/// Follows a format for the places where the bracket can come right after `left`.
class GapFinder {
 public:
  GapFinder(const ir::OpDefinition& op, StringRef left, Tok bracket)
      : op_(op), left_(left), bracket_(bracket) {}

  /// `Gap::AsWritten` unless there are such places and they all agree.
  Gap run() && {
    follow(*op_.format, /*followsLeft=*/left_ == kOpName);
    return found_.value_or(Gap::AsWritten);
  }

 private:
  void note(Blank blank, Gap usual) {
    const Gap gap = blank == Blank::Usual  ? usual
                    : blank == Blank::One  ? Gap::Space
                    : blank == Blank::None ? Gap::None
                                           : Gap::AsWritten;
    found_ = found_.value_or(gap) == gap ? gap : Gap::AsWritten;
  }

  /// Whether `left` may be the last thing written once the element has been.
  bool follow(const FormatElement& element, bool followsLeft) {
    using enum FormatKind;
    switch (element.kind) {
      case Sequence:
        for (const FormatElement& child : element.children)
          followsLeft = follow(child, followsLeft);
        return followsLeft;
      case Optional:
      case AnyOrder: {
        if (followsLeft && element.blankBefore != Blank::Usual) found_ = Gap::AsWritten;
        bool mayEndInLeft = followsLeft && element.is(AnyOrder);
        for (const FormatElement& way : element.children) mayEndInLeft |= follow(way, followsLeft);
        return mayEndInLeft;
      }
      case Literal:
        if (followsLeft && element.token == bracket_) note(element.blankBefore, Gap::None);
        return element.text == left_;
      case Custom:
        return followHook(element, followsLeft);
      case Attribute:
        if (op_.attributes[element.index].constraint.find(ir::Test::Unit) != nullptr)
          return followsLeft;
        if (followsLeft) note(element.blankBefore, Gap::Space);
        return false;
      case Operand:
        return left_ == kOperand ||
               (followsLeft && op_.groups[element.index].arity != ir::Arity::One);
      case Dictionary:
      case KeywordDictionary:
      case Properties:
        return followsLeft;
      default:
        return false;
    }
  }

  bool followHook(const FormatElement& hook, bool followsLeft) {
    if (followsLeft) note(hook.blankBefore, Gap::Space);
    const Blank own = ir::forms::blankBeforeParenthesis(hook, op_, left_);
    if (bracket_ == Tok::LParen && own != Blank::Either) note(own, Gap::None);
    return false;
  }

  const ir::OpDefinition& op_;
  StringRef left_;
  Tok bracket_;
  std::optional<Gap> found_;
};

/// An op with no hook may be unknown or learned, and so lack the traits of its built-in dialect.
bool hasTraitOfDialect(const ir::Op& op, ir::Trait trait) {
  if (op.kind != ir::OpKind::None) return op.has(trait);
  return op.name.contains('.') &&
         llvm::is_contained(ir::DialectSet::builtinCatalog()->traitsOf(ir::dialectOf(op.name)),
                            trait);
}

bool isSpacedAsForeign(const ir::Op& op) {
  return !op.isGenericForm && hasTraitOfDialect(op, ir::Trait::SpacedAsWritten);
}

}  // namespace

bool hasAffineSubscripts(const ir::Op& op) {
  return hasTraitOfDialect(op, ir::Trait::AffineSubscripts);
}

bool isBuiltInOrGeneric(const ir::Op& op) {
  if (isSpacedAsForeign(op)) return false;
  // Having a hook spares nearly every op the look-up.
  const bool isBuiltIn = op.kind != ir::OpKind::None && !op.definition->isRegistered();
  return op.isGenericForm || isBuiltIn || ir::DialectSet::isBuiltIn(ir::dialectOf(op.name));
}

bool isKnownOp(const ir::Op& op, StringRef writtenName) {
  if (isSpacedAsForeign(op)) return false;
  if (op.definition != nullptr && (op.kind == ir::OpKind::None || op.definition->isRegistered())) {
    return op.isGenericForm || op.reading == ir::Reading::Exact;
  }
  // Without its `std.`, an old op is spaced as a foreign one is.
  const bool lacksStd = op.name.starts_with("std.") && !writtenName.contains('.');
  return isBuiltInOrGeneric(op) && (!lacksStd || op.isGenericForm || op.has(ir::Trait::CallLike));
}

Gap OpLayouts::after(const ir::Op& op, StringRef left, Tok bracket) {
  if (op.isGenericForm || op.definition == nullptr || !op.definition->format) return Gap::AsWritten;
  const auto [entry, isNew] =
      known_.try_emplace({op.definition, left, static_cast<unsigned>(bracket)});
  if (isNew) entry->second = GapFinder(*op.definition, left, bracket).run();
  return entry->second;
}

Gap OpLayouts::afterName(const ir::Op& op, Tok bracket) {
  if (!isBuiltInOrGeneric(op)) return after(op, kOpName, bracket);
  if (bracket != Tok::LParen) return Gap::AsWritten;
  // The old `linalg.fill(%v, %t)` is written as a call.
  const bool isApart = !op.has(ir::Trait::Structured) && after(op, kOpName, bracket) == Gap::Space;
  return isApart ? Gap::Space : Gap::None;
}

Gap OpLayouts::afterKeyword(const ir::Op& op, StringRef word, Tok bracket) {
  return op.kind == ir::OpKind::LinalgTiledLoop ? Gap::AsWritten : after(op, word, bracket);
}

Gap OpLayouts::afterOperand(const ir::Op& op, Tok bracket) { return after(op, kOperand, bracket); }

}  // namespace oplens::formatter
