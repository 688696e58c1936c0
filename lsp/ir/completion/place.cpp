#include "lsp/ir/completion/place.h"

#include "core/source/text.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

/// A line starts a new op unless the one before it is plainly unfinished, or is known to go on.
bool startsAnew(const Statement& statement, Range word) {
  if (statement.tokens.empty()) return true;
  const ir::Op* op = statement.op;
  const bool goesOn = op != nullptr && !op->isBroken && op->reading == ir::Reading::Exact &&
                      op->range.end > word.begin;
  const bool awaitsMore =
      llvm::is_contained({Tok::Comma, Tok::Colon, Tok::Equal, Tok::Arrow}, statement.kindBack());
  return startsItsLine(statement.text, word.begin) && statement.open.empty() && !awaitsMore &&
         !goesOn;
}

}  // namespace

CompletionPlace::CompletionPlace(const ir::File& file, Range word)
    : file(file),
      unit(file.unitAt(word.begin)),
      word(word),
      statement(Statement::before(file, word.begin)),
      startsStatement(startsAnew(statement, word)),
      scope(file, startsStatement ? word.begin : statement.tokens.front().range.begin),
      trial(file, unit, scope) {
  if (!startsStatement && statement.definition() != nullptr && !statement.op->isGenericForm) {
    position.emplace(*statement.definition(), statement);
  }
}

StringRef CompletionPlace::restOfLine() const {
  const StringRef rest = file.text().slice(word.end, lineAt(file.text(), word.end).end).ltrim();
  return rest.starts_with("//") ? "" : rest;
}

bool CompletionPlace::isInLabel() const {
  return statement.isInside(Tok::LParen) && statement.tokens.front().kind == Tok::BlockId;
}

std::vector<const ir::FormatElement*> CompletionPlace::nextInFormat() const {
  return position ? position->next() : std::vector<const ir::FormatElement*>();
}

bool CompletionPlace::expectsType() const {
  const Tok previous = statement.kindBack();
  if (startsStatement || statement.isAnywhereInside(Tok::Less) || statement.namedResults() > 0)
    return false;
  const bool isTypeNext = llvm::any_of(nextInFormat(), [](const ir::FormatElement* element) {
    return element->is(ir::FormatKind::Type) || element->is(ir::FormatKind::FunctionalType);
  });
  if (previous == Tok::Arrow || (previous == Tok::Colon && !restOfLine().starts_with("=")))
    return true;
  const auto isColon = [](const ir::FileToken& token) { return token.kind == Tok::Colon; };
  if (previous == Tok::LParen) {
    return statement.kindBack(1) == Tok::Colon || statement.kindBack(1) == Tok::Arrow;
  }
  if (previous == Tok::Comma) {
    const bool isInTypes =
        !statement.open.empty() && (statement.label() == ":" || statement.label() == "->");
    return isInTypes ||
           (!statement.has(ir::Trait::FunctionLike) && !isInLabel() &&
            !statement.isInside(Tok::LBrace) && llvm::any_of(statement.innerTokens(), isColon));
  }
  // The `to` of `: f32 to f64`.
  const bool followsKeyword = previous == Tok::BareId && !statement.afterName().empty() &&
                              !ScalarType::parse(statement.spellingBack());
  return followsKeyword && (isTypeNext || llvm::any_of(statement.innerTokens(), isColon));
}

std::optional<Fit> CompletionPlace::fitWith(StringRef replacement) const {
  if (statement.op == nullptr) return std::nullopt;
  const Range op = statement.op->range.through(word);
  if (op.size() > Trial::kMaxOpBytes) return std::nullopt;
  const StringRef text = file.text();
  // Outside its parent an op needs its dialect.
  const Range name = statement.op->nameRange;
  const StringRef fullName = statement.op->isGenericForm ? name.in(text) : statement.op->name;
  return trial.of(formatted("{0}{1}{2}{3}{4}", text.slice(op.begin, name.begin), fullName,
                            text.slice(name.end, word.begin), replacement,
                            text.slice(word.end, op.end)));
}

bool CompletionPlace::isInSoundOp() const {
  if (startsStatement || statement.tokens.empty()) return false;
  const ir::Op* op = statement.op;
  if (op == nullptr) {
    // A label or an alias, whose faults belong to no op of its own.
    const Range line = lineAt(file.text(), word.begin);
    return statement.namedResults() == 0 &&
           llvm::none_of(file.faults(),
                         [&](const ir::Fault& fault) { return fault.range.touches(line); }) &&
           (scope.owner() == nullptr || !scope.owner()->isBroken) && !word.empty();
  }
  return !op->isBroken && fitWith(written()).value_or(Fit::Sound) == Fit::Sound;
}

}  // namespace oplens::lsp
