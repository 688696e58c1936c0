#include "core/ir/parse/skimmer.h"

#include <optional>
#include <utility>

#include <llvm/ADT/DenseSet.h>

namespace oplens::ir {
namespace {

/// With the cursor after `%x`: whether `: T` follows as in a list of arguments, with another type
/// than the `%x` in scope has.
bool declaresAnew(const Cursor& in, const Value& outer) {
  if (!in.at(Tok::Colon) || in.here() != in.lastEnd() || !outer.type) return false;
  const StringRef written = in.rest().drop_front().ltrim();
  return !written.starts_with(outer.type.str()) &&
         (outer.typeRange.empty() || !written.starts_with(outer.typeRange.in(in.text())));
}

/// The brackets that are open. `<` and `>` do not count, since a dialect may use them unpaired.
class Brackets {
 public:
  explicit Brackets(size_t braces) : open_(braces, Tok::LBrace), braces_(braces) {}

  bool any() const { return !open_.empty(); }
  bool anyBrace() const { return braces_ != 0; }

  void pass(Tok kind) {
    if (kind == Tok::LBrace || kind == Tok::LParen || kind == Tok::LSquare) {
      open_.push_back(kind);
      braces_ += kind == Tok::LBrace ? 1 : 0;
    } else if (kind == Tok::RBrace && anyBrace()) {
      while (open_.back() != Tok::LBrace) open_.pop_back();
      open_.pop_back();
      --braces_;
    } else if ((kind == Tok::RParen || kind == Tok::RSquare) && any() &&
               open_.back() != Tok::LBrace) {
      open_.pop_back();  // Either closes either, as in the interval `[0, 1)`.
    }
  }

 private:
  SmallVector<Tok, 8> open_;
  size_t braces_;
};

class Skimmer {
 public:
  Skimmer(OpParser& parser, Draft& draft) : parser_(parser), in_(parser.in), draft_(draft) {}

  void skim(Brackets brackets, bool isRecovering) {
    const Statements statements = parser_.statements();
    while (!in_.at(Tok::End) && !statements.atNextItem(brackets.any(), isRecovering)) {
      if (in_.at(Tok::RBrace) && !brackets.anyBrace() &&
          (in_.enclosingOp != nullptr || !isRecovering)) {
        break;
      }
      if (std::optional<std::string> error = in_.lexicalError(); error && !isRecovering) {
        in_.report(FaultKind::SyntaxError, in_.token().range, std::move(*error));
        isRecovering = draft_.op->isBroken = true;
      }
      if (in_.at(Tok::ValueId)) {
        skimValue();
      } else if (in_.at(Tok::SymbolId) && !brackets.any() && lacksItsName()) {
        const Attr name = parser_.storage.string(parser_.terms.symbolName(/*isDefinition=*/true));
        draft_.add("sym_name", name, in_.previous().range);
      } else if (in_.at(Tok::LBrace) && statements.atRegion(isRecovering)) {
        bindSkimmedNames();
        parser_.region(draft_);
      } else {
        if (in_.at(Tok::BlockId)) {
          draft_.branches.push_back({.label = in_.token().range, .certainty = Certainty::Guessed});
        }
        isAmongResults_ |= in_.at(Tok::Arrow) && !brackets.any();
        brackets.pass(in_.kind());
        parser_.terms.skipToken();
      }
    }
    // With no region to bind them for, they can only be uses.
    draft_.mentions.append(unbound_);
  }

 private:
  bool lacksItsName() {
    const Op& op = *draft_.op;
    return op.reading == Reading::Skimmed && op.definition != nullptr &&
           (op.has(Trait::Symbol) || op.definition->findAttribute("sym_name") != nullptr) &&
           draft_.findAttribute("sym_name") == nullptr;
  }

  void skimValue() {
    const bool opensItem = in_.previous().kind == Tok::LParen || in_.previous().kind == Tok::Comma;
    const ValueRef ref = parser_.valueRef();
    const MutableArrayRef<Value> outer = parser_.names().lookUp(ref.name());
    const bool isAssigned = in_.at(Tok::Equal);
    if (outer.empty() || isAssigned || (opensItem && declaresAnew(in_, outer.front()))) {
      unbound_.push_back(ref);
      if (isAssigned || isAmongResults_ || draft_.op->isBroken) parser_.names().excuse(ref.name());
      return;
    }
    draft_.mentions.push_back(ref);
    // It may still be declared anew for a region, with a type that we cannot know.
    draft_.guessedValues.push_back(outer);
  }

  void bindSkimmedNames() {
    llvm::SmallDenseSet<StringRef, 8> bound;
    for (const Argument& argument : draft_.arguments) bound.insert(argument.name.in(in_.text()));
    for (const ValueRef& ref : unbound_) {
      const bool isNew = ref.range == ref.name() && bound.insert(ref.name().in(in_.text())).second;
      if (isNew) draft_.arguments.push_back({ref.name(), {}, Certainty::Guessed});
      // If the guess is wrong, the outer value must not look unused.
      const bool isAssigned = in_.text().substr(ref.range.end).ltrim().starts_with("=");
      if (!isNew || (!isAssigned && !parser_.names().lookUp(ref.name()).empty())) {
        draft_.mentions.push_back(ref);
      }
    }
    unbound_.clear();
  }

  OpParser& parser_;
  Cursor& in_;
  Draft& draft_;
  /// After `->`, a name may tie a result to an operand, and some parsers take any name there.
  bool isAmongResults_ = false;
  SmallVector<ValueRef, 8> unbound_;  ///< Names that the next region may take as its arguments.
};

}  // namespace

void skimRestOfOp(OpParser& parser, Draft& draft) {
  Offset read = draft.op->nameRange.end;
  for (const Region& region : draft.regions) read = std::max(read, region.range.end);
  Brackets brackets(0);
  Lexer lexer(parser.in.text(), {read, parser.in.lastEnd()});
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    brackets.pass(token.kind);
  }
  Skimmer(parser, draft).skim(std::move(brackets), /*isRecovering=*/false);
}

void skimBrokenOp(OpParser& parser, Draft& draft) {
  Skimmer(parser, draft).skim(Brackets(parser.in.openBraces), /*isRecovering=*/true);
}

bool skipDirectiveText(OpParser& parser, Group* values, function_ref<bool()> isDone) {
  const Cursor& in = parser.in;
  const Statements statements = parser.statements();
  for (int depth = 0; depth > 0 || !isDone();) {
    using enum Tok;
    if (in.at(ValueId) && values != nullptr && in.ahead().next() != Equal) {
      values->values.push_back(parser.valueRef());
      continue;
    }
    if (in.at(End) || in.at(ValueId) || in.at(BlockId) || in.lexicalError() ||
        (in.at(LBrace) && statements.atRegion(false)) || statements.atNextItem(depth > 0, false)) {
      return false;
    }
    if (llvm::is_contained({LParen, LSquare, LBrace, Less}, in.kind())) ++depth;
    if (llvm::is_contained({RParen, RSquare, RBrace, Greater}, in.kind()) && --depth < 0)
      return false;
    parser.terms.skipToken();
  }
  return true;
}

}  // namespace oplens::ir
