// The parser's place in one unit, and what it has found there.
//
// A syntax error halts the cursor: it then shows `Tok::End`, so nothing matches and every loop
// ends, and parse functions need no error checks. Whoever can recover calls `resume`.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lexer.h"

namespace oplens::ir {

/// Reads ahead of a cursor without moving it.
class Lookahead {
 public:
  Lookahead(StringRef text, Lexer lexer) : text_(text), lexer_(lexer) {}

  Tok next() {
    do {
      token_ = lexer_.next();
    } while (token_.kind == Tok::Comment);
    return token_.kind;
  }
  const Token& token() const { return token_; }
  StringRef spelling() const { return token_.range.in(text_); }

 private:
  StringRef text_;
  Lexer lexer_;
  Token token_;
};

/// Where an alias is defined. A pointer would not do, since its unit's list may still grow.
struct AliasPlace {
  Unit* unit = nullptr;
  uint32_t position = 0;

  AliasDef* alias() const { return unit != nullptr ? &unit->aliases[position] : nullptr; }
};

/// A `#name` or `!name`. Its definition learns of it when the unit ends.
struct AliasMention {
  Range name;
  const Op* op = nullptr;
  AliasPlace definition;  ///< Empty if that may come later.
  bool isLocation = false;
};

class Cursor {
 public:
  Cursor(StringRef text, Unit& unit, std::vector<Range>& comments);

  StringRef text() const { return text_; }
  Unit& unit() const { return unit_; }
  const Token& token() const { return token_; }
  Tok kind() const { return token_.kind; }
  StringRef spelling() const { return {text_.data() + here(), token_.range.size()}; }
  /// From this token to the end of the unit.
  StringRef rest() const { return text_.slice(here(), unit_.range.end); }
  Offset here() const { return token_.range.begin; }
  /// The token taken last.
  const Token& previous() const { return previous_; }
  /// From `begin` to the end of the token taken last; empty if none has been since.
  Range since(Offset begin) const { return {std::min(begin, lastEnd()), lastEnd()}; }
  Offset lastEnd() const { return previous_.range.end; }
  Lookahead ahead() const { return {text_, lexer_}; }

  bool at(Tok kind) const { return token_.kind == kind; }
  bool atWord(StringRef word) const { return at(Tok::BareId) && spelling() == word; }
  Range bump() {
    if (at(Tok::End)) return Range::at(lastEnd());
    previous_ = token_;
    advance();
    return previous_.range;
  }
  bool eat(Tok kind) {
    if (!at(kind)) return false;
    bump();
    return true;
  }
  bool eatWord(StringRef word) { return atWord(word) && eat(Tok::BareId); }
  void expect(Tok punctuation) {
    if (!eat(punctuation)) missing(punctuation, false);
  }
  void expectWord(StringRef word);
  /// For a literal of a format: a word if `kind` is `Tok::BareId`, else punctuation.
  bool at(Tok kind, StringRef word) const { return kind == Tok::BareId ? atWord(word) : at(kind); }
  void expect(Tok kind, StringRef word) { kind == Tok::BareId ? expectWord(word) : expect(kind); }
  /// `item, item, ...` between brackets; there may be none.
  void list(Tok open, Tok close, function_ref<void()> item);
  /// Takes the text up to `end`, which was read by other means, as if it were one token.
  void takeThrough(Offset end);
  /// The same for text that holds no comment. The cursor must not be halted.
  void jumpTo(Offset end) {
    previous_ = {Tok::Greater, false, {end - 1, end}};
    lexer_.seek(end);
    advance();
  }

  /// Leaves the text up to the `}` that ends at `end` to another cursor.
  void skipTo(Offset end) {
    jumpTo(end);
    previous_.kind = Tok::RBrace;
  }
  /// Makes this range the unit, as if it lay `depth` levels deep.
  void restart(Range range, unsigned depth);
  unsigned depth() const { return depth_; }
  /// Takes over what other cursors have found in skipped text, and keeps the order of the text.
  void absorb(ArrayRef<Cursor*> others);

  /// Reports a fault of the current op and goes on.
  Fault& report(FaultKind kind, Range range, std::string message);
  Fault& report(const Op* op, FaultKind kind, Range range, std::string message);
  /// Reports a syntax error and halts.
  Fault& fail(Range range, std::string message);
  /// Fails with "expected WHAT, found ...".
  Fault& expected(StringRef what);
  /// Reports the same about a word that a later release may know, takes it, and goes on.
  Fault& skipUnknownWord(StringRef what);
  bool isHalted() const { return haltedAt_.has_value(); }
  void resume();
  /// Why no text may hold the current token; nothing if some may.
  std::optional<std::string> lexicalError() const;
  /// Adds "did you mean" and its fix. Only the first faults of a unit get one: each is a search.
  void suggest(Fault& fault, StringRef word, function_ref<std::vector<StringRef>()> candidates);
  std::optional<StringRef> nearName(StringRef word,
                                    function_ref<std::vector<StringRef>()> candidates);
  static void offer(Fault& fault, StringRef name);

  /// From here until `endGuess`, a fault only means that the text has another grammar.
  void startGuess();
  bool isGuessing() const { return guess_.has_value(); }
  bool guessHolds() const { return !isHalted() && faults.size() == guess_->faultCount; }
  /// Halts with no fault, within a guess that it starts if need be.
  void abandon();
  /// Whether it held. If not, its faults are dropped and the cursor resumes where it stopped.
  bool endGuess();

  struct Guess {
    size_t faultCount = 0;
    bool hadSyntaxErrors = false;
  };
  /// Sets the current guess aside, for text that is read on its own terms.
  class OutsideGuess {
   public:
    explicit OutsideGuess(Cursor& cursor);
    ~OutsideGuess();
    OutsideGuess(const OutsideGuess&) = delete;
    OutsideGuess& operator=(const OutsideGuess&) = delete;

   private:
    Cursor& cursor_;
    bool held_;
    std::optional<Guess> guess_;
  };

  void note(SpellingKind kind, Range range, ReleaseSet releases) {
    if (!isHalted()) unit_.spellings.push_back({kind, releases, range, op});
  }

  /// Counts one level of nesting. Past the limit it reports that, and gives up the whole unit.
  class Level {
   public:
    explicit Level(Cursor& cursor);
    ~Level() { --cursor_.depth_; }
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;

   private:
    Cursor& cursor_;
  };

  Op* op = nullptr;                 ///< The innermost op being read.
  const Op* enclosingOp = nullptr;  ///< The op whose region is being read.
  /// The braces of dictionaries that were open when the cursor halted.
  unsigned openBraces = 0;
  std::deque<Fault> faults;
  std::vector<AliasMention> aliasMentions;

 private:
  void advance() {
    token_ = lexer_.next();
    if (token_.kind == Tok::Comment) skipComments();
  }
  void skipComments();
  void missing(Tok punctuation, bool orComma);

  StringRef text_;
  Unit& unit_;
  std::vector<Range>& comments_;
  Lexer lexer_;
  Token token_;
  Token previous_;
  std::optional<Tok> haltedAt_;
  std::optional<Guess> guess_;
  unsigned depth_ = 0;
  unsigned suggestionsLeft_ = 200;
  bool gaveUp_ = false;
  Fault discarded_;
};

}  // namespace oplens::ir
