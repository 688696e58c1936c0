#include "core/types/release.h"

#include <array>

#include <llvm/ADT/StringExtras.h>

namespace oplens {
namespace {

constexpr std::array<StringRef, 13> kNames{"13", "14", "2022-02", "15", "16", "17",  "18",
                                           "19", "20", "21",      "22", "23", "main"};
static_assert(kNames.size() == static_cast<size_t>(Release::Main) + 1);

/// "19", "19+" or "13-17".
std::optional<ReleaseSet> parseSpan(StringRef text) {
  if (const auto only = parseRelease(text)) return ReleaseSet::only(*only);
  if (text.consume_back("+")) {
    const auto first = parseRelease(text);
    return first ? std::optional(ReleaseSet::since(*first)) : std::nullopt;
  }
  // Try every dash, since a snapshot's name holds one too.
  for (size_t dash = text.find('-'); dash != StringRef::npos; dash = text.find('-', dash + 1)) {
    const auto first = parseRelease(text.take_front(dash));
    const auto last = parseRelease(text.drop_front(dash + 1));
    if (first && last && *first <= *last) return ReleaseSet::between(*first, *last);
  }
  return std::nullopt;
}

}  // namespace

StringRef nameOf(Release release) { return kNames[static_cast<size_t>(release)]; }

std::string describe(Release release) {
  return release == Release::Feb2022 ? "LLVM of February 2022" : "LLVM " + nameOf(release).str();
}

bool isLaterRelease(StringRef name) {
  return name.size() == 2 && llvm::all_of(name, llvm::isDigit) && name > nameOf(kNewestRelease);
}

std::optional<Release> parseRelease(StringRef name) {
  if (isLaterRelease(name)) return Release::Main;
  const auto* found = llvm::find(kNames, name);
  if (found == kNames.end()) return std::nullopt;
  return static_cast<Release>(found - kNames.begin());
}

SmallVector<Release, 2> releasesThatJudge(Release release) {
  if (release == Release::V18) return {Release::V19, Release::V17};
  return {release};
}

std::optional<ReleaseSet> ReleaseSet::parse(StringRef text) {
  SmallVector<StringRef, 2> spans;
  text.split(spans, ',');
  ReleaseSet set;
  for (const StringRef span : spans) {
    const std::optional<ReleaseSet> part = parseSpan(span.trim());
    if (!part) return std::nullopt;
    set |= *part;
  }
  return set;
}

Release ReleaseSet::preferred() const {
  const ReleaseSet released = *this & until(kNewestRelease);
  if (!released.empty()) return released.newest();
  return empty() ? kNewestRelease : Release::Main;
}

SmallVector<Release, 12> ReleaseSet::members() const {
  SmallVector<Release, 12> list;
  for (ReleaseSet rest = *this; !rest.empty(); rest &= ~only(list.back())) {
    list.push_back(rest.oldest());
  }
  return list;
}

std::string ReleaseSet::describe() const {
  if (empty()) return "no release";
  if (oldest() == newest()) return oplens::describe(oldest());
  // Beside real releases the snapshot is only noise.
  const SmallVector<Release, 12> order = (~only(Release::Feb2022)).members();
  std::string spans;
  for (size_t first = 0; first < order.size(); ++first) {
    if (!contains(order[first])) continue;
    size_t last = first;
    while (last + 1 < order.size() && contains(order[last + 1])) ++last;
    spans += spans.empty() ? "LLVM " : ", ";
    spans += nameOf(order[first]);
    if (last > first && order[last] == Release::Main) {
      spans += " and later";
    } else if (last > first) {
      spans += (last == first + 1 ? " and " : " to ") + nameOf(order[last]).str();
    }
    first = last;
  }
  return spans;
}

}  // namespace oplens
