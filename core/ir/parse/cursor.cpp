#include "core/ir/parse/cursor.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/source/limits.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

bool isCloser(Tok kind) {
  return llvm::is_contained({Tok::RParen, Tok::RSquare, Tok::RBrace, Tok::Greater}, kind);
}

std::string excerpt(StringRef token) {
  constexpr size_t kLongest = 40;
  const StringRef shown = token.take_front(kLongest).take_while(llvm::isPrint);
  return shown.str() + (shown.size() < token.size() ? "..." : "");
}

}  // namespace

Cursor::Cursor(StringRef text, Unit& unit, std::vector<Range>& comments)
    : text_(text), unit_(unit), comments_(comments), lexer_(text, unit.code()) {
  previous_.range = Range::at(unit.range.begin);
  if (unit.code().begin == 0 && !unit.range.empty() && text.starts_with(kByteOrderMark)) {
    const Range mark = Range::at(0, kByteOrderMark.size());
    report(FaultKind::SyntaxError, mark, "MLIR refuses a file that starts with a byte order mark")
        .fix(Safety::Safe, "Remove the byte order mark", Edit::erase(mark));
    unit.hasSyntaxErrors = false;  // All the rest can still be read.
    previous_.range = mark;
    lexer_.seek(mark.end);
  }
  advance();
  token_.startsLine = true;
}

void Cursor::skipComments() {
  while (token_.kind == Tok::Comment) {
    // `takeThrough` may come back to a comment that was read as lookahead.
    if (comments_.empty() || comments_.back() < token_.range) comments_.push_back(token_.range);
    token_ = lexer_.next();
  }
}

void Cursor::takeThrough(Offset end) {
  if (isHalted() || end <= here()) return;
  if (text_.slice(here(), end).contains('/')) {
    while (!at(Tok::End) && token_.range.end < end) advance();
  }
  jumpTo(end);
}

void Cursor::restart(Range range, unsigned depth) {
  unit_.range = range;
  lexer_ = Lexer(text_, range);
  depth_ = depth;
  gaveUp_ = false;
  previous_ = {.range = Range::at(range.begin)};
  advance();
}

void Cursor::absorb(ArrayRef<Cursor*> others) {
  for (Cursor* other : others) {
    llvm::move(other->faults, std::back_inserter(faults));
    unit_.hasSyntaxErrors |= other->unit_.hasSyntaxErrors;
    if (!unit_.tooDeep) unit_.tooDeep = other->unit_.tooDeep;
  }
  const auto merge = [&](auto listOf, auto key) {
    auto& items = listOf(*this);
    size_t count = items.size();
    for (Cursor* other : others) count += listOf(*other).size();
    items.reserve(count);
    for (Cursor* other : others) llvm::append_range(items, listOf(*other));
    // The list is mostly two sorted runs, this cursor's and that of the others.
    const auto second = std::ranges::is_sorted_until(items, {}, key);
    if (!std::ranges::is_sorted(second, items.end(), {}, key)) {
      std::ranges::stable_sort(second, items.end(), {}, key);
    }
    std::ranges::inplace_merge(items, second, {}, key);
  };
  merge([](Cursor& in) -> auto& { return in.comments_; }, std::identity());
  merge([](Cursor& in) -> auto& { return in.unit_.symbols; }, &SymbolMention::range);
  merge([](Cursor& in) -> auto& { return in.unit_.spellings; }, &Spelling::range);
  merge([](Cursor& in) -> auto& { return in.aliasMentions; }, &AliasMention::name);
}

void Cursor::expectWord(StringRef word) {
  if (eatWord(word)) return;
  const bool isTypo = at(Tok::BareId) && nearMatch(spelling(), word);
  Fault& fault = expected("'" + word.str() + "'");
  if (isTypo && !token_.startsLine) {
    fault.fix(Safety::Safe, formatted("Write '{0}'", word), Edit::replace(token_.range, word));
  }
}

void Cursor::list(Tok open, Tok close, function_ref<void()> item) {
  if (!at(open)) return missing(open, false);
  const Range opener = bump();
  if (open == Tok::LBrace) ++openBraces;
  if (!at(close)) {
    do {
      item();
    } while (eat(Tok::Comma));
  }
  if (isHalted()) return;
  if (eat(close)) {
    if (open == Tok::LBrace) --openBraces;
    return;
  }
  missing(close, true);
  if (!gaveUp_) faults.back().note(opener, formatted("the '{0}' is here", spellingOf(open)));
}

void Cursor::missing(Tok punctuation, bool orComma) {
  if (isHalted()) return;
  const StringRef mark = spellingOf(punctuation);
  // A closing bracket is the one token that fits if what follows cannot be inside the brackets.
  const bool isSure = isCloser(punctuation) &&
                      (atWord("ins") || atWord("outs") || at(Tok::Arrow) ||
                       (punctuation == Tok::Greater && (at(Tok::RParen) || token_.startsLine)));
  const bool isLikely = isSure ||
                        (isCloser(punctuation) && (token_.startsLine || at(Tok::LBrace))) ||
                        (!orComma && !token_.startsLine && punctuation != Tok::LBrace &&
                         !isCloser(punctuation) && spellingOf(kind()).empty());
  Fault& fault = expected(formatted(orComma ? "',' or '{0}'" : "'{0}'", mark));
  if (!isLikely) return;
  const bool isSpaced = llvm::is_contained({Tok::Colon, Tok::Equal, Tok::Arrow}, punctuation);
  fault.fix(isSure ? Safety::Safe : Safety::Unsafe, formatted("Insert '{0}'", mark),
            Edit::insert(lastEnd(), (isSpaced ? " " : "") + mark.str()));
}

Fault& Cursor::report(FaultKind kind, Range range, std::string message) {
  return report(op, kind, range, std::move(message));
}

Fault& Cursor::report(const Op* owner, FaultKind kind, Range range, std::string message) {
  if (isHalted() || gaveUp_) return discarded_ = {};
  unit_.hasSyntaxErrors |= kind == FaultKind::SyntaxError;
  return faults.emplace_back(
      Fault{.kind = kind, .range = range, .message = std::move(message), .op = owner});
}

Fault& Cursor::fail(Range range, std::string message) {
  Fault& fault = report(FaultKind::SyntaxError, range, std::move(message));
  if (!isHalted()) haltedAt_ = std::exchange(token_.kind, Tok::End);
  return fault;
}

Fault& Cursor::expected(StringRef what) {
  if (std::optional<std::string> error = lexicalError()) {
    return fail(token_.range, std::move(*error));
  }
  if (at(Tok::End)) {
    return fail(previous_.range, formatted("expected {0}, but the text ends", what));
  }
  // The author stopped on the line before; what starts this one is probably sound.
  const Offset opBegin = op != nullptr ? op->range.begin : unit_.range.begin;
  if (token_.startsLine && lastEnd() > opBegin) {
    return fail(previous_.range,
                formatted("expected {0} after '{1}'", what, excerpt(previous_.range.in(text_))));
  }
  return fail(token_.range, formatted("expected {0}, found '{1}'", what, excerpt(spelling())));
}

Fault& Cursor::skipUnknownWord(StringRef what) {
  const bool hadSyntaxErrors = unit_.hasSyntaxErrors;
  Fault& fault = report(FaultKind::SyntaxError, token_.range,
                        formatted("expected {0}, found '{1}'", what, excerpt(spelling())));
  fault.doubt = Doubt::LaterRelease;
  unit_.hasSyntaxErrors = hadSyntaxErrors;
  bump();
  return fault;
}

std::optional<std::string> Cursor::lexicalError() const {
  if (at(Tok::UnclosedString)) return "this string is not closed on its line";
  if (at(Tok::UnclosedBody)) {
    return formatted("the brackets after '{0}' do not balance", excerpt(spelling().drop_back()));
  }
  if (!at(Tok::Stray)) return std::nullopt;
  const char first = spelling().front();
  if (StringRef("%^@#!").contains(first)) return formatted("expected a name after '{0}'", first);
  if (llvm::isPrint(first)) return formatted("unexpected character '{0}'", first);
  if (!llvm::isASCII(first)) return "only strings and comments may hold non-ASCII characters";
  return formatted("unexpected control character 0x{0}", llvm::toHex(spelling()));
}

void Cursor::resume() {
  if (haltedAt_) token_.kind = *std::exchange(haltedAt_, std::nullopt);
}

void Cursor::startGuess() {
  if (!guess_) guess_ = {faults.size(), unit_.hasSyntaxErrors};
}

void Cursor::abandon() {
  if (isHalted()) return;
  startGuess();
  haltedAt_ = std::exchange(token_.kind, Tok::End);
}

bool Cursor::endGuess() {
  const bool held = guessHolds();
  if (!held && !gaveUp_) {
    faults.resize(guess_->faultCount);
    unit_.hasSyntaxErrors = guess_->hadSyntaxErrors;
  }
  resume();
  guess_.reset();
  return held;
}

Cursor::OutsideGuess::OutsideGuess(Cursor& cursor)
    : cursor_(cursor),
      held_(cursor.isGuessing() && cursor.guessHolds()),
      guess_(std::exchange(cursor.guess_, std::nullopt)) {}

Cursor::OutsideGuess::~OutsideGuess() {
  cursor_.guess_ = held_ ? std::nullopt : guess_;
  if (held_) cursor_.startGuess();
}

std::optional<StringRef> Cursor::nearName(StringRef word,
                                          function_ref<std::vector<StringRef>()> candidates) {
  constexpr size_t kLongestName = 100;
  if (suggestionsLeft_ == 0 || word.size() > kLongestName) return std::nullopt;
  --suggestionsLeft_;
  return nearMatch(word, candidates());
}

void Cursor::offer(Fault& fault, StringRef name) {
  fault.message += formatted("; did you mean '{0}'?", name);
  fault.fix(Safety::Unsafe, formatted("Replace with '{0}'", name),
            Edit::replace(fault.range, name));
}

void Cursor::suggest(Fault& fault, StringRef word,
                     function_ref<std::vector<StringRef>()> candidates) {
  if (const std::optional<StringRef> name = nearName(word, candidates)) offer(fault, *name);
}

Cursor::Level::Level(Cursor& cursor) : cursor_(cursor) {
  if (++cursor.depth_ <= kMaxNesting || cursor.at(Tok::End)) return;
  cursor.report(FaultKind::SyntaxError, cursor.token_.range,
                formatted("this nests deeper than {0} levels, which is the limit", kMaxNesting));
  cursor.gaveUp_ = true;
  cursor.unit_.tooDeep = cursor.token_.range;
  const Offset end = cursor.unit_.range.end;
  cursor.previous_ = {Tok::Stray, false, {end - 1, end}};
  cursor.lexer_.seek(end);
  cursor.advance();
}

}  // namespace oplens::ir
