#include "linter/rules/lit/slips.h"

#include <algorithm>
#include <optional>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/source/text.h"

namespace oplens::linter {
namespace {

namespace lit = ir::lit;

/// The start of a comment, read as a directive however it is misspelled.
struct LooseHead {
  StringRef written;   ///< All of it.
  std::string word;    ///< Without blanks.
  StringRef modifier;  ///< What stands in braces.
  bool hasColon = false;
  StringRef rest;
};

bool isSuffixWord(StringRef word) {
  return llvm::any_of(lit::directiveSuffixes(),
                      [&](StringRef suffix) { return suffix.drop_front() == word; });
}

LooseHead readLooseHead(StringRef body) {
  LooseHead head{.word = body.take_while(lit::isInPrefix).str()};
  StringRef rest = body.drop_front(head.word.size());
  // `CHECK NEXT:` and `CHECK -NEXT:`
  const StringRef second = rest.ltrim(" -").take_while(llvm::isUpper);
  if (isSuffixWord(second) && rest.ltrim(" -").drop_front(second.size()).starts_with(":")) {
    head.word = (StringRef(head.word).rtrim('-') + "-" + second).str();
    rest = rest.ltrim(" -").drop_front(second.size());
  }
  const StringRef inside = rest.ltrim(" {(").take_while(llvm::isAlpha);
  const StringRef after = rest.ltrim(" {(").drop_front(inside.size());
  if (after.find_first_of("})") == 0 && nearMatch(inside, {"LITERAL"})) {
    head.modifier = inside;
    rest = after.ltrim("})");
  }
  head.hasColon = rest.ltrim().starts_with(":");
  if (head.hasColon || rest.starts_with(";")) rest = rest.ltrim().drop_front();
  head.written = body.drop_back(rest.size());
  head.rest = rest.trim();
  return head;
}

std::string folded(StringRef word) {
  std::string text = word.upper();
  std::ranges::replace(text, '_', '-');
  return text;
}

std::string digitsOf(StringRef word) {
  std::string digits;
  llvm::copy_if(word, std::back_inserter(digits), llvm::isDigit);
  return digits;
}

class SlipFinder {
 public:
  SlipFinder(StringRef text, const lit::Test& test) : text_(text), test_(test) {
    for (const StringRef prefix : test.checkers().prefixes.keys()) prefixes_.push_back(prefix);
    if (!llvm::is_contained(prefixes_, "CHECK")) prefixes_.emplace_back("CHECK");
    // The longest first, so that `CHECK-A-NXET` is a slip of `CHECK-A`.
    llvm::sort(prefixes_, [](StringRef a, StringRef b) {
      return std::pair(b.size(), a) < std::pair(a.size(), b);
    });
    for (const lit::Directive& directive : test.directives()) {
      Usage& usage = usage_[directive.prefix];
      ++usage.lines;
      usage.hasLabel |= directive.kind == lit::DirectiveKind::Label;
    }
  }

  std::optional<Slip> find(Range comment) {
    const lit::Directive* directive =
        test_.directiveAt(comment.begin + comment.in(text_).rtrim().size());
    if (directive != nullptr && directive->isRead) return std::nullopt;
    const StringRef body = lit::bodyOf(comment.in(text_));
    const LooseHead head = readLooseHead(body);
    constexpr size_t kLongestHead = 80;
    if (head.word.empty() || head.word.size() > kLongestHead) return std::nullopt;
    if (const std::optional<lit::Head> exact = lit::readHead(body, test_.checkers())) {
      const StringRef prefix = exact->prefix;
      if (llvm::is_contained(prefixes_, prefix) || lit::isKeyword(prefix)) return std::nullopt;
    }
    if (isSwitchedOff(head.word) || head.word == "COM") return std::nullopt;
    Slip slip{Range::of(head.written, text_)};
    if (meansRun(head)) {
      slip.correction = "RUN:";
      return slip;
    }
    if (!isMeantAsDirective(head)) return std::nullopt;
    auto [entry, isNew] = meanings_.try_emplace(head.word);
    if (isNew) entry->second = meaningOf(head.word);
    if (!entry->second) return std::nullopt;
    slip.reason = entry->second->reason;
    if (slip.reason.empty()) {
      const bool isLiteral = entry->second->isLiteral || !head.modifier.empty();
      slip.correction = entry->second->word + (isLiteral ? "{LITERAL}:" : ":");
    }
    return slip;
  }

 private:
  struct Usage {
    size_t lines = 0;
    bool hasLabel = false;
  };
  struct Meaning {
    std::string word;
    bool isLiteral = false;
    std::string reason;
  };

  static bool meansRun(const LooseHead& head) {
    const std::string word = folded(head.word);
    // lit reads `RUN:` even at the end of a word.
    if (head.written.ends_with("RUN:") || !llvm::all_of(word, llvm::isAlpha)) return false;
    const bool isCommand = head.rest.contains("%s") || head.rest.starts_with("|");
    if (!isCommand || word.size() > 4 || typoDistance(word, "RUN") > 1) return false;
    return head.hasColon || (head.word == "RUN" && !looksLikeProse(head.rest));
  }

  static bool isMeantAsDirective(const LooseHead& head) {
    const StringRef word = head.word;
    const bool isCompound = word.find_first_of("-_") != StringRef::npos || !head.modifier.empty();
    const bool isInCapitals = llvm::none_of(word, llvm::isLower);
    if (head.hasColon) return isCompound || isInCapitals || looksLikeIr(head.rest);
    if (!llvm::isUpper(word.front()) || (!isInCapitals && !isCompound)) return false;
    if (head.rest.empty()) return word.ends_with("-EMPTY");
    const bool hasSuffix = isSuffixWord(word.rsplit('-').second) || word.contains("-COUNT-");
    return looksLikeIr(head.rest) || (hasSuffix && !looksLikeProse(head.rest));
  }

  std::optional<Meaning> meaningOf(StringRef written) const {
    const std::string word = folded(written);
    StringRef rest = word;
    const bool isLiteral = rest.consume_back("-LITERAL");
    std::optional<Meaning> meaning;
    for (const StringRef prefix : prefixes_) {
      StringRef tail = rest;
      if (!meaning && tail.consume_front(folded(prefix))) meaning = withSuffix(prefix, tail);
    }
    if (!meaning) meaning = nearestDirective(written, rest);
    if (meaning) meaning->isLiteral = isLiteral;
    return meaning;
  }

  /// For a word whose prefix is right but for its case.
  static std::optional<Meaning> withSuffix(StringRef prefix, StringRef tail) {
    if (tail.empty() || llvm::is_contained(lit::directiveSuffixes(), tail)) {
      return Meaning{(prefix + tail).str()};
    }
    if (StringRef count = tail; count.consume_front("-COUNT")) {
      uint32_t times = 0;
      if (!count.ltrim('-').getAsInteger(10, times) && times > 0) {
        return Meaning{formatted("{0}-COUNT-{1}", prefix, times)};
      }
      if (count.ltrim("-0").empty()) {
        return Meaning{.reason =
                           formatted("it needs a count above 0, as in '{0}-COUNT-2:'", prefix)};
      }
    }
    size_t suffixes = 0;
    for (const StringRef part : llvm::split(tail, '-')) {
      if (llvm::all_of(part, llvm::isDigit)) continue;
      if (!isSuffixWord(part) && part != "COUNT") return std::nullopt;
      ++suffixes;
    }
    if (suffixes < 2) return std::nullopt;
    return Meaning{.reason = "a directive takes only one suffix"};
  }

  std::optional<Meaning> nearestDirective(StringRef written, StringRef word) const {
    const StringRef count = word.rsplit('-').second;
    const bool isCounted = !count.empty() && llvm::all_of(count, llvm::isDigit);
    SmallVector<std::string, 8> suffixes{""};
    for (const StringRef suffix : lit::directiveSuffixes()) suffixes.push_back(suffix.str());
    if (isCounted) suffixes.push_back("-COUNT-" + count.str());
    for (const StringRef prefix : prefixes_) {
      for (const std::string& suffix : suffixes) {
        const std::string candidate = folded(prefix) + suffix;
        if (isTypoOf(word, candidate) && !isPrefixOfItsOwn(written, word, candidate, prefix)) {
          return Meaning{prefix.str() + suffix};
        }
      }
    }
    return std::nullopt;
  }

  /// `CHECK2` is no typo of `CHECK1`, nor `OR` of `IR`.
  static bool isTypoOf(StringRef word, StringRef candidate) {
    if (candidate.size() < 4 || word.size() + 2 < candidate.size() ||
        candidate.size() + 2 < word.size() || digitsOf(word) != digitsOf(candidate)) {
      return false;
    }
    const unsigned allowed = candidate.ends_with("-LABEL") && !word.ends_with("-LABEL") ? 2 : 1;
    return typoDistance(word, candidate) <= allowed;
  }

  /// `SCHECK` beside `CHECK`, or `CHECK-B` beside `CHECK-A`. Swapped letters are always a slip.
  bool isPrefixOfItsOwn(StringRef written, StringRef word, StringRef candidate,
                        StringRef meant) const {
    if (std::ranges::is_permutation(word, candidate)) return false;
    const std::string line = written.str() + ":";
    const std::optional<lit::Head> head = lit::readHead(line, test_.checkers());
    if (!head) return false;
    const StringRef prefix = head->prefix;
    const auto endsInLetter = [](StringRef name) {
      return name.substr(name.rfind('-') + 1).size() == 1;
    };
    if (endsInLetter(prefix) && endsInLetter(meant)) return true;
    const Usage usage = usage_.lookup(prefix);
    const bool differsInPrefix = prefix.size() <= meant.size() + 1;
    const bool outnumbers = differsInPrefix && usage.lines > usage_.lookup(meant).lines;
    return usage.lines > 1 && (usage.hasLabel || outnumbers);
  }

  StringRef text_;
  const lit::Test& test_;
  std::vector<StringRef> prefixes_;
  llvm::StringMap<Usage> usage_;
  llvm::StringMap<std::optional<Meaning>> meanings_;
};

}  // namespace

bool isSwitchedOff(StringRef word) {
  const std::string text = folded(word);
  if (text.starts_with("-") || llvm::is_contained({"XUN", "RUNX"}, text)) return true;
  return llvm::any_of(llvm::split(text, '-'), [](StringRef part) {
    return lit::isForPeople(part) || part.contains("XX") || part.starts_with("DISABLED") ||
           part.ends_with("DISABLED") || part == "HECK" ||
           llvm::is_contained({"XCHECK", "CHECKX", "NOCHECK", "DONTCHECK", "FUTURE", "BROKEN",
                               "SKIPPED", "IGNORED", "COM"},
                              part);
  });
}

bool looksLikeProse(StringRef text) {
  const auto isWord = [](StringRef token) {
    token = token.trim("(),.;'\"`");
    return !token.empty() &&
           llvm::all_of(token, [](char c) { return llvm::isAlpha(c) || c == '-' || c == '\''; });
  };
  const auto [first, rest] = llvm::getToken(text);
  if (first == "," || first == "." || first == "-") return true;
  return isWord(first) && (rest.empty() ? first.ends_with(".") || first.ends_with("s")
                                        : isWord(llvm::getToken(rest).first));
}

bool looksLikeIr(StringRef text) {
  if (text.contains("[[") || text.contains("{{")) return true;
  const auto [first, rest] = llvm::getToken(text);
  if (first.empty()) return false;
  if (StringRef("%@#!^}])").contains(first.front()) || text == "return" || text == "{") return true;
  const auto isInName = [](char c) { return llvm::isLower(c) || llvm::isDigit(c) || c == '_'; };
  const StringRef name = first.ltrim('"').take_while(isInName);
  const StringRef after = first.ltrim('"').drop_front(name.size());
  if (name.size() < 2 || llvm::isDigit(name.front())) return false;
  if (after.empty()) return rest.ltrim().find_first_of("%@{=") == 0;
  return after.size() > 1 && ((after[0] == '.' && llvm::isLower(after[1])) || after[0] == '<' ||
                              after.starts_with("(%"));
}

std::vector<Slip> findSlips(const ir::File& file, const lit::Test& test) {
  SlipFinder finder(file.text(), test);
  std::vector<Slip> slips;
  for (const Range comment : file.comments()) {
    if (std::optional<Slip> slip = finder.find(comment)) slips.push_back(*std::move(slip));
  }
  return slips;
}

}  // namespace oplens::linter
