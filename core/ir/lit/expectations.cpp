#include "core/ir/lit/expectations.h"

#include <llvm/ADT/DenseMap.h>

#include "core/source/line_index.h"

namespace oplens::ir::lit {
namespace {

std::optional<Expectation> readExpectation(StringRef text, Range comment) {
  const StringRef start = comment.in(text).substr(comment.in(text).find("expected-"));
  StringRef rest = start;
  const auto opens = [&](StringRef keyword) { return rest.consume_front(keyword); };
  if (llvm::none_of(expectationKeywords(), opens)) return std::nullopt;
  rest.consume_front("-re");
  const StringRef keyword = start.drop_back(rest.size());
  rest = rest.ltrim();
  if (!rest.starts_with("@") && !rest.starts_with("{")) return std::nullopt;
  const StringRef place = rest.take_front(rest.find('{'));
  return Expectation{.comment = comment,
                     .keyword = Range::of(keyword, text),
                     .place = Range::of(place.rtrim(), text),
                     .message = Range::of(rest.drop_front(place.size()).rtrim(), text),
                     .isError = keyword.starts_with("expected-error")};
}

/// `@above` and `@below` step over the lines that hold expectations themselves.
void findExpectedLines(StringRef text, MutableArrayRef<Expectation> expectations) {
  const LineIndex lines(text);
  llvm::DenseMap<int64_t, int64_t> above;
  llvm::DenseMap<int64_t, int64_t> below;
  const auto link = [&](auto& nearest, const Expectation& expectation, int64_t step) {
    const int64_t line = lines.lineOf(expectation.comment.begin);
    const auto neighbour = nearest.find(line + step);
    const int64_t target = neighbour != nearest.end() ? neighbour->second : line + step;
    nearest[line] = target;
  };
  for (const Expectation& expectation : expectations) link(above, expectation, -1);
  for (const Expectation& expectation : llvm::reverse(expectations)) link(below, expectation, 1);

  for (Expectation& expectation : expectations) {
    const int64_t line = lines.lineOf(expectation.comment.begin);
    StringRef place = expectation.place.in(text).ltrim("@ +");
    if (place.starts_with("unknown")) continue;
    int32_t distance = 0;
    expectation.line = place.starts_with("above")           ? above[line]
                       : place.starts_with("below")         ? below[line]
                       : place.consumeInteger(10, distance) ? line
                                                            : line + distance;
  }
}

}  // namespace

ArrayRef<StringRef> expectationKeywords() {
  static constexpr StringRef kWords[] = {"expected-error", "expected-warning", "expected-note",
                                         "expected-remark"};
  return kWords;
}

std::vector<Expectation> readExpectations(StringRef text, ArrayRef<Range> comments) {
  std::vector<Expectation> expectations;
  for (const Range comment : comments) {
    if (const auto found = readExpectation(text, comment)) expectations.push_back(*found);
  }
  if (!expectations.empty()) findExpectedLines(text, expectations);
  return expectations;
}

}  // namespace oplens::ir::lit
