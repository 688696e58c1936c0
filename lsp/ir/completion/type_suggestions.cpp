#include <algorithm>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/symbols.h"
#include "lsp/ir/completion/likely_types.h"
#include "lsp/ir/completion/suggestions.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

/// Of the values among the tokens; null for one that is not known.
SmallVector<Type> typesOfValues(const CompletionPlace& place, ArrayRef<ir::FileToken> tokens) {
  SmallVector<Type> types;
  for (const auto& [position, token] : llvm::enumerate(tokens)) {
    if (token.kind != Tok::ValueId) continue;
    const ArrayRef<ir::FileToken> next = tokens.drop_front(position + 1).take_front(1);
    const bool isNumbered =
        !next.empty() && next[0].kind == Tok::HashId && next[0].range.begin == token.range.end;
    const Range name = isNumbered ? token.range.through(next[0].range) : token.range;
    types.push_back(place.scope.typeOf(name.in(place.file.text())));
  }
  return types;
}

ArrayRef<ir::FileToken> fromWord(StringRef text, ArrayRef<ir::FileToken> tokens, StringRef word) {
  return tokens.drop_until(
      [&](const ir::FileToken& token) { return token.range.in(text) == word; });
}

/// Gathers the types that the text suggests, and leaves the choice among them to trials.
class TypeSuggester {
 public:
  explicit TypeSuggester(const CompletionPlace& place)
      : place_(place),
        statement_(place.statement),
        operands_(typesOfValues(place, statement_.afterName())) {}

  Completions run() && {
    const bool isResult = statement_.kindBack() == Tok::Arrow || statement_.label() == "->";
    isResult ? addResults() : addOperands();
    const size_t inferredCount = texts_.size();
    addLikely();

    Completions found{place_.word, {}, place_.trial.isType(place_.written())};
    std::vector<std::pair<Fit, Completion>> tried;
    // A whole type is kept as long as no other is better.
    if (found.isWordWhole && (statement_.op == nullptr || !statement_.op->isBroken)) {
      tried.emplace_back(fitOf(place_.written()),
                         Completion{place_.written().str(), CompletionKind::Type});
    }
    for (const auto& [position, text] : llvm::enumerate(texts_)) {
      if (!tried.empty() && text == tried.front().second.label) continue;
      tried.emplace_back(fitOf(text), Completion{text, CompletionKind::Type,
                                                 position < inferredCount ? "inferred" : ""});
    }
    llvm::stable_sort(tried, [](const auto& a, const auto& b) { return a.first > b.first; });
    for (auto& [fit, item] : tried) found.items.push_back(std::move(item));
    return found;
  }

 private:
  Fit fitOf(StringRef text) const { return place_.fitWith(text).value_or(Fit::Sound); }

  void add(const std::string& text) {
    if (!text.empty() && !llvm::is_contained(texts_, text)) texts_.push_back(text);
  }

  Type calleeType() const {
    const ArrayRef<ir::FileToken> tokens = statement_.afterName();
    if (!statement_.has(ir::Trait::CallLike) || tokens.empty()) return {};
    const auto* callee = llvm::find_if(
        tokens, [](const ir::FileToken& token) { return token.kind == Tok::SymbolId; });
    if (callee == tokens.end()) return {};
    const ir::Op* function =
        ir::Symbols(place_.file)
            .lookUp(*statement_.op, symbolNameIn(callee->range.in(statement_.text)));
    return function != nullptr ? function->attr("function_type").asType() : Type();
  }

  /// The types from the word's place in a list on, but for those that are written after it.
  void addRestOf(ArrayRef<Type> types) {
    const size_t before =
        statement_.kindBack() == Tok::Comma ? itemAtEnd(statement_.innerTokens()) : 0;
    types = types.drop_front(std::min(before, types.size()));
    const bool isAlone =
        place_.restOfLine().starts_with(",") || place_.trial.isType(place_.written());
    add(joinedTypes(isAlone ? types.take_front(1) : types));
  }

  void addResults() {
    SmallVector<Type> types =
        typesOfValues(place_, fromWord(statement_.text, statement_.tokens, "outs"));
    llvm::erase_if(types, [](Type type) { return !type.isTensor(); });
    if (const Type callee = calleeType())
      types.assign(callee->results.begin(), callee->results.end());
    if (statement_.kindBack() != Tok::Arrow) return addRestOf(types);
    add(types.size() > 1 ? "(" + joinedTypes(types) + ")" : joinedTypes(types));
  }

  void addOperands() {
    if (statement_.label() == ":") return addRestOf(operands_);
    if (const Type callee = calleeType()) add(callee.str().str());
    if (statement_.isInside(Tok::LParen)) {
      return addRestOf(typesOfValues(place_, statement_.innerTokens()));
    }
    for (const ir::FormatElement* element : place_.nextInFormat()) {
      if (element->is(ir::FormatKind::FunctionalType)) addFunctionTypes();
      if (!element->is(ir::FormatKind::Type)) continue;
      const ir::FormatElement& subject = element->children.front();
      if (subject.is(ir::FormatKind::AllOperands)) addRestOf(operands_);
      if (!subject.is(ir::FormatKind::Operand)) continue;
      SmallVector<Type> types;
      for (const Range value : place_.position->valuesOf(subject.index)) {
        types.push_back(typesOfValues(place_, tokensFrom(value).take_front(2)).front());
      }
      types.size() == 1 ? add(joinedTypes(types)) : addRestOf(types);
    }
    if (statement_.op != nullptr && statement_.op->isGenericForm) addFunctionTypes();
    if (statement_.has(ir::Trait::Terminator)) addRestOf(operands_);
  }

  ArrayRef<ir::FileToken> tokensFrom(Range value) const {
    return statement_.afterName().drop_until(
        [&](const ir::FileToken& token) { return token.range == value; });
  }

  void addFunctionTypes() {
    const std::string inputs = joinedTypes(operands_);
    if (inputs.empty() && !operands_.empty()) return;
    for (const Type result : likelyTypes()) add(formatted("({0}) -> {1}", inputs, result));
    add(formatted("({0}) -> ()", inputs));
  }

  std::vector<Type> likelyTypes() const {
    TypeContext& context = place_.file.types();
    LikelyTypes likely(context);
    // Most ops name the type of their shaped operand, or the one that all share.
    for (const Type type : operands_) {
      if (type.isShaped()) likely.add(type);
    }
    for (const Type type : llvm::reverse(operands_)) likely.add(type);
    for (const Type type : place_.scope.returnedTypes()) likely.add(type);

    const auto* scalar =
        llvm::find_if(operands_, [](Type type) { return type && !type.isIndex(); });
    const Type element =
        scalar != operands_.end() ? scalar->element() : context.scalar(ScalarType::f32());
    const size_t sizeCount = llvm::count_if(operands_, [](Type type) { return type.isIndex(); });
    if (sizeCount > 0) likely.addContainers(SmallVector<int64_t, 4>(sizeCount, kDynamic), element);
    if (!operands_.empty() && operands_.front()) {
      likely.addRelativesOf(operands_.front());
      likely.addContainers({static_cast<int64_t>(operands_.size())}, operands_.front().element());
    }
    for (const Type type : ArrayRef(place_.scope.types).take_front(4)) likely.add(type);
    likely.addCommon();
    return likely.all();
  }

  void addLikely() {
    for (const Type type : likelyTypes()) add(type.str().str());
  }

  const CompletionPlace& place_;
  const Statement& statement_;
  SmallVector<Type> operands_;
  std::vector<std::string> texts_;
};

}  // namespace

Completions suggestTypes(const CompletionPlace& place) { return TypeSuggester(place).run(); }

Suggestions suggestBodyArguments(const CompletionPlace& place) {
  const ir::Op* owner = place.scope.owner();
  if (owner == nullptr || !owner->has(ir::Trait::Structured)) return {};
  const ArrayRef<ir::FileToken> header = place.file.tokens().in(
      {owner->nameRange.end, place.scope.blocks.back()->parent->range.begin});
  const SmallVector<Type> types = typesOfValues(place, header);
  if (joinedTypes(types).empty()) return {};
  const size_t inputCount =
      types.size() - typesOfValues(place, fromWord(place.file.text(), header, "outs")).size();
  const size_t written = llvm::count_if(place.statement.tokens, [](const ir::FileToken& token) {
    return token.kind == Tok::ValueId;
  });

  const auto inferred = [](std::string text) {
    return Suggestions{{std::move(text), CompletionKind::Type, "inferred"}};
  };
  if (place.statement.kindBack() == Tok::Colon) {
    return written - 1 < types.size() ? inferred(types[written - 1].element().str().str())
                                      : Suggestions();
  }
  if (written >= types.size() || !place.word.empty() || place.restOfLine().starts_with("%"))
    return {};
  SmallVector<std::string> arguments;
  for (size_t position = written; position < types.size(); ++position) {
    const bool isInput = position < inputCount;
    const size_t number = isInput ? position : position - inputCount;
    arguments.push_back(formatted("%{0}{1}: {2}", isInput ? "in" : "out",
                                  number == 0 ? "" : formatted("_{0}", number),
                                  types[position].element()));
  }
  return inferred(llvm::join(arguments, ", "));
}

}  // namespace oplens::lsp
