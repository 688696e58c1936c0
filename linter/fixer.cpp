#include "linter/fixer.h"

#include <set>

#include "linter/lint.h"

namespace oplens::linter {
namespace {

/// Fixes that can go in together. Those that touch another wait for the next pass.
class Batch {
 public:
  void offer(const Fix& fix) {
    if (llvm::any_of(fix.edits, [&](const Edit& edit) { return isTaken(edit.range); })) return;
    for (const Edit& edit : fix.edits) taken_.insert(edit.range);
    llvm::append_range(edits_, fix.edits);
    ++size_;
  }

  size_t size() const { return size_; }
  std::string applyTo(StringRef text) const { return applyEdits(text, edits_); }

 private:
  bool isTaken(Range range) const {
    const auto next = taken_.lower_bound(range);
    return (next != taken_.end() && next->touches(range)) ||
           (next != taken_.begin() && std::prev(next)->touches(range));
  }

  std::set<Range> taken_;
  std::vector<Edit> edits_;
  size_t size_ = 0;
};

/// Counts them even where the configuration turns the rule off.
size_t syntaxErrorCount(StringRef text, FileSettings settings) {
  settings.levels.clear();
  return llvm::count_if(lint(text, settings), [&](const Diagnostic& found) {
    return found.rule == syntaxRuleOf(settings.language);
  });
}

}  // namespace

const Fix* preferredFix(const Diagnostic& found, Safety allowed) {
  const auto fix =
      llvm::find_if(found.fixes, [&](const Fix& each) { return each.safety <= allowed; });
  return fix == found.fixes.end() ? nullptr : &*fix;
}

Fixed fixAll(StringRef text, const FileSettings& settings, Safety allowed) {
  constexpr unsigned kMaxPasses = 100;
  Fixed fixed{.text = text.str(), .remaining = lint(text, settings)};
  for (unsigned pass = 0; pass < kMaxPasses; ++pass) {
    Batch batch;
    for (const Diagnostic& found : fixed.remaining) {
      if (const Fix* fix = preferredFix(found, allowed)) batch.offer(*fix);
    }
    if (batch.size() == 0) return fixed;

    std::string next = batch.applyTo(fixed.text);
    // Mending one syntax error can uncover others, so only a sound text has to stay so.
    if (syntaxErrorCount(next, settings) > 0 && syntaxErrorCount(fixed.text, settings) == 0) {
      fixed.trouble = "some fixes were left out, because the file would no longer parse";
      return fixed;
    }
    fixed.text = std::move(next);
    fixed.fixCount += batch.size();
    fixed.remaining = lint(fixed.text, settings);
  }
  return {.text = text.str(),
          .remaining = lint(text, settings),
          .trouble = formatted(
              "nothing was fixed, because the fixes had not settled after {0} passes", kMaxPasses)};
}

}  // namespace oplens::linter
