// Finds the word at the cursor, asks for the suggestions of its kind, and then holds them against
// the text around it: nothing is inserted twice, and what is sound is left sound.
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

#include "core/source/text.h"
#include "lsp/features/markup.h"
#include "lsp/ir/completion/suggestions.h"
#include "lsp/ir/features.h"
#include "lsp/ir/referent.h"

namespace oplens::lsp {
namespace {

using ir::Tok;

bool isInName(char c) { return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$'; }
bool isSigil(char c) { return StringRef("%^@#!\"").contains(c); }

/// The name around the cursor, with its sigil or its quotes, and with the `#1` of `%x#1`.
Range wordAt(StringRef text, Offset cursor) {
  Range word = Range::at(cursor);
  const bool isAtSigil = cursor < text.size() && isSigil(text[cursor]) && text[cursor] != '"' &&
                         (cursor == 0 || !isInName(text[cursor - 1]));
  if (isAtSigil) ++word.end;
  while (!isAtSigil && word.begin > 0 && isInName(text[word.begin - 1])) --word.begin;
  while (word.end < text.size() && isInName(text[word.end])) ++word.end;
  if (!isAtSigil && word.begin > 0 && isSigil(text[word.begin - 1])) --word.begin;
  const StringRef written = word.in(text);
  const bool closesString = written == "\"" && word.begin > 0 && isInName(text[word.begin - 1]);
  if (closesString) return wordAt(text, word.begin).through(word);
  if (written.starts_with("\"") && text.substr(word.end).starts_with("\"")) ++word.end;
  if (written.starts_with("%") && text.substr(word.end).starts_with("#")) {
    word.end += 1 + text.substr(word.end + 1).take_while(llvm::isDigit).size();
  } else if (written.starts_with("#") && word.begin > 0 && isInName(text[word.begin - 1])) {
    word.begin = wordAt(text, word.begin - 1).begin;
  }
  return word;
}

/// The `tensor<4xf32>` that starts or ends at the cursor, as a selected placeholder does.
std::optional<Range> bracketedTypeAt(StringRef text, Offset cursor) {
  const Range line = lineAt(text, cursor);
  const auto change = [&](Offset at) {
    return text[at] == '<' ? 1 : text[at] == '>' && (at == 0 || text[at - 1] != '-') ? -1 : 0;
  };
  const Range word = wordAt(text, cursor);
  int depth = 0;
  if (word.begin == cursor && !word.empty() && text.substr(word.end).starts_with("<")) {
    for (Offset at = word.end; at < line.end; ++at) {
      depth += change(at);
      if (depth == 0) return Range{cursor, at + 1};
    }
  } else if (cursor > line.begin && change(cursor - 1) < 0) {
    for (Offset at = cursor; at-- > line.begin;) {
      depth += change(at);
      if (depth == 0) return Range{wordAt(text, at).begin, cursor};
    }
  }
  return std::nullopt;
}

std::string insertedBy(const Completion& item) {
  return item.snippet.empty() ? item.label : snippetAsText(item.snippet);
}

class IrCompleter {
 public:
  IrCompleter(const CompletionPlace& place, Offset cursor)
      : place_(place), statement_(place.statement), cursor_(cursor), found_{place.word} {}

  Completions run() && {
    const StringRef word = place_.written();
    if (word.empty() ? wouldJoinANeighbour() : llvm::isDigit(word.front())) return found_;
    const bool isNamed = word.empty() || !isSigil(word.front());
    if (isNamed && (place_.startsStatement || statement_.namedResults() > 0)) return opNames();
    isNamed ? addByPlace() : addBySigil(word.front());
    dropWhatFollows();
    keepSoundTextSound();
    return std::move(found_);
  }

 private:
  /// With no word to replace, a suggestion would stand next to one that is there already.
  bool wouldJoinANeighbour() const {
    const StringRef before = place_.file.text().take_front(cursor_).take_back(2);
    const StringRef after = place_.restOfLine();
    if (place_.startsStatement && !startsItsLine(place_.file.text(), cursor_)) return true;
    return (!after.empty() &&
            (isInName(after.front()) || isSigil(after.front()) || after.front() == '(')) ||
           (!before.empty() && StringRef(")]}>").contains(before.back()) && before != "->");
  }

  void add(Suggestions items) {
    for (Completion& item : items) found_.items.push_back(std::move(item));
  }

  void add(Completions more) {
    add(std::move(more.items));
    found_.isWordWhole |= more.isWordWhole;
  }

  /// A line may also go on with a clause of the structured op above.
  Completions opNames() {
    if (place_.startsStatement && statement_.has(ir::Trait::Structured))
      add(suggestKeywords(place_));
    dropWhatFollows();
    Completions ops = suggestOps(place_, place_.file.text().slice(place_.word.begin, cursor_));
    ops.items.insert(ops.items.begin(), found_.items.begin(), found_.items.end());
    return ops;
  }

  void addBySigil(char sigil) {
    if (sigil == '%') return add(suggestValues(place_));
    if (sigil == '^') return add(suggestBlocks(place_));
    if (sigil == '@') return add(suggestSymbols(place_));
    if (sigil == '"') return addIterators();
    add(suggestAttributeValues(place_));
    if (sigil == '!' && isKnownType() && place_.expectsType()) add(suggestTypes(place_));
    add(suggestAliases(place_, sigil));
    // Dialects have many, so they wait for a first letter.
    found_.isCut = place_.word.size() == 1 && !found_.items.empty();
    if (!place_.startsStatement && !found_.isCut) add(suggestTerms(place_));
  }

  /// Any `!a.b` parses, even one that is half typed.
  bool isKnownType() const {
    const StringRef word = place_.written();
    return word.ends_with(">") || !place_.scope.nearestOfType(word, 1).empty() ||
           referentAt(place_.file, place_.word.begin);
  }

  void addIterators() {
    if (statement_.label() != "iterator_types") return;
    for (const char* word : {"\"parallel\"", "\"reduction\""}) {
      found_.items.push_back({word, CompletionKind::EnumMember});
    }
  }

  void addByPlace() {
    add(suggestInBody(place_));
    if (!found_.items.empty()) return;
    const Tok previous = statement_.kindBack();
    const bool opensItem = previous == Tok::Comma || nestingChange(previous) > 0;
    if (place_.isInLabel()) {
      add(suggestBodyArguments(place_));
      const bool isInferred = !found_.items.empty();
      if (previous == Tok::Colon) addTypes();
      if (isInferred && previous == Tok::Colon && found_.isWordWhole) found_.items.resize(1);
    } else if (statement_.label() == "iterator_types") {
      addIterators();
    } else if (previous == Tok::LBrace && statement_.afterName().size() == 1 && takesPayload()) {
      add(suggestPayloads(place_));
    } else if (statement_.isInside(Tok::LBrace) && opensItem) {
      add(suggestAttributeNames(place_));
    } else if (place_.expectsType()) {
      addTypes();
    } else if (previous == Tok::Equal && statement_.kindBack(1) != Tok::ValueId) {
      add(suggestKeywords(place_));
      add(suggestAttributeValues(place_));
      add(suggestAliases(place_, '#'));
    } else if (statement_.label() == "indexing_maps") {
      if (opensItem) add(suggestAliases(place_, '#'));
    } else {
      add(suggestKeywords(place_));
      if (expectsValue()) add(suggestValues(place_));
    }
  }

  bool takesPayload() const {
    const ir::OpKind kind = statement_.op != nullptr ? statement_.op->kind : ir::OpKind::None;
    return kind == ir::OpKind::LinalgMap || kind == ir::OpKind::LinalgReduce;
  }

  bool expectsValue() const {
    const Tok previous = statement_.kindBack();
    if (statement_.isAnywhereInside(Tok::Less)) return false;
    if (statement_.has(ir::Trait::Structured)) {
      return statement_.isInside(Tok::LParen) &&
             (previous == Tok::LParen || previous == Tok::Comma);
    }
    const std::vector<const ir::FormatElement*> next = place_.nextInFormat();
    const auto mayBe = [&](ir::FormatKind kind) {
      return llvm::any_of(next,
                          [&](const ir::FormatElement* element) { return element->is(kind); });
    };
    if (mayBe(ir::FormatKind::Operand) || mayBe(ir::FormatKind::AllOperands)) return true;
    // What a hook or an unknown op reads is not known.
    const bool isUnknown = next.empty() || (mayBe(ir::FormatKind::Custom) && found_.items.empty());
    return isUnknown &&
           llvm::is_contained({Tok::LParen, Tok::LSquare, Tok::Comma, Tok::Equal, Tok::BareId},
                              previous);
  }

  void addTypes() {
    add(suggestTypes(place_));
    add(suggestAliases(place_, '!'));
  }

  /// `te‸<4xf32>` becomes `tensor<4xf32>`, `in‸(` `ins(`, and `ca‸ = ` `cast = `.
  void dropWhatFollows() {
    const StringRef rest = place_.restOfLine();
    const bool isAdjacent = place_.file.text().substr(place_.word.end).starts_with("<");
    const bool isFollowed = isAdjacent || rest.starts_with("(") || rest.starts_with("=");
    llvm::StringSet<> labels;
    std::erase_if(found_.items, [&](Completion& item) {
      if (isFollowed && !place_.word.empty()) {
        const std::string text = insertedBy(item);
        const size_t end = text.find_first_of("<(=");
        const bool goesOnAlike = end != std::string::npos && end > 0 && text[end] == rest.front();
        if (goesOnAlike)
          item = {StringRef(text).take_front(end).rtrim().str(), item.kind, "", item.documentation};
        if (!goesOnAlike &&
            (isAdjacent ? item.kind == CompletionKind::Type : end != std::string::npos))
          return true;
      }
      return !labels.insert(item.label).second;
    });
  }

  /// Where nothing is wrong, the best suggestion is the word itself. Failing that, only what goes
  /// on from the word is offered, and in an empty place only what the op can take as it is.
  void keepSoundTextSound() {
    constexpr size_t kMaxTrials = 64;
    Suggestions& items = found_.items;
    const StringRef word = place_.written();
    const std::optional<Referent> name =
        word.empty() ? std::nullopt : referentAt(place_.file, place_.word.begin);
    const bool isNamed = name && name->range.begin == place_.word.begin;
    if (isNamed && definitionOf(place_.file, *name) == name->range) return items.clear();
    if (llvm::any_of(items, [&](const Completion& item) { return item.label == word; })) return;
    if (isNamed) return items.clear();
    if (!place_.isInSoundOp()) return;
    size_t trials = 0;
    std::erase_if(items, [&](const Completion& item) {
      if (!word.empty()) return !StringRef(item.label).starts_with(word);
      return ++trials > kMaxTrials || place_.fitWith(insertedBy(item)) != Fit::Sound;
    });
  }

  const CompletionPlace& place_;
  const Statement& statement_;
  Offset cursor_;
  Completions found_;
};

}  // namespace

Completions completeInIr(const ir::File& file, Offset offset) {
  const auto holdsCursor = [&](Range range) { return range.begin < offset && offset <= range.end; };
  const ir::Unit& unit = file.unitAt(offset);
  if (llvm::any_of(file.comments(), holdsCursor) || llvm::any_of(unit.metadata, holdsCursor) ||
      offset < unit.code().begin) {
    return {Range::at(offset)};
  }
  if (const std::optional<Range> type = bracketedTypeAt(file.text(), offset)) {
    const CompletionPlace place(file, *type);
    if (place.expectsType()) return IrCompleter(place, offset).run();
  }
  const CompletionPlace place(file, wordAt(file.text(), offset));
  return IrCompleter(place, offset).run();
}

}  // namespace oplens::lsp
