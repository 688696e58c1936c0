#include "linter/fixer.h"

#include <llvm/ADT/SmallPtrSet.h>

#include "core/ir/file.h"
#include "linter/fix_batch.h"
#include "linter/lint.h"

namespace oplens::linter {
namespace {

bool hasSyntaxError(ArrayRef<Diagnostic> findings, Language language) {
  return llvm::any_of(
      findings, [&](const Diagnostic& found) { return found.rule == syntaxRuleOf(language); });
}

/// The units of IR, or 1 for a spec, that do not parse. Findings would not tell: the rule may be
/// off, and another fault of the same op may stand in front of a syntax error.
size_t brokenPartsOf(StringRef text, const FileSettings& settings) {
  if (settings.language == Language::Ir) {
    const auto file = ir::File::parse(text, {settings.target, settings.dialects});
    llvm::SmallPtrSet<const ir::Unit*, 8> broken;
    for (const ir::Unit& unit : file->units()) {
      if (unit.hasSyntaxErrors) broken.insert(&unit);
    }
    // What follows a misspelled name has only been skimmed.
    for (const ir::Fault& fault : file->faults()) {
      if (fault.kind == ir::FaultKind::UnknownOp) broken.insert(&file->unitAt(fault.range.begin));
    }
    return broken.size();
  }
  FileSettings allOn = settings;
  allOn.levels.clear();
  return hasSyntaxError(lint(text, allOn), settings.language) ? 1 : 0;
}

bool breaksAPart(StringRef before, StringRef after, const FileSettings& settings) {
  const size_t broken = brokenPartsOf(after, settings);
  return broken > 0 && broken > brokenPartsOf(before, settings);
}

}  // namespace

const Fix* preferredFix(const Diagnostic& found, Safety allowed) {
  const auto fix =
      llvm::find_if(found.fixes, [&](const Fix& each) { return each.safety <= allowed; });
  return fix == found.fixes.end() ? nullptr : &*fix;
}

Fixed fixAll(StringRef text, const FileSettings& settings, Safety allowed, Sift sift) {
  constexpr unsigned kMaxPasses = 100;
  const auto findingsIn = [&](StringRef current) {
    std::vector<Diagnostic> findings = lint(current, settings);
    if (sift) sift(current, findings);
    return findings;
  };
  Fixed fixed{.text = text.str(), .remaining = findingsIn(text)};
  for (unsigned pass = 0; pass < kMaxPasses; ++pass) {
    // A fix that touches another waits for the next pass.
    FixBatch batch;
    size_t count = 0;
    for (const Diagnostic& found : fixed.remaining) {
      const Fix* fix = preferredFix(found, allowed);
      if (fix != nullptr && batch.offer(fix->edits)) ++count;
    }
    if (count == 0) return fixed;

    std::string next = applyEdits(fixed.text, batch.edits());
    // Mending one syntax error can uncover others, so only a sound text has to stay so.
    if (!hasSyntaxError(fixed.remaining, settings.language) &&
        breaksAPart(fixed.text, next, settings)) {
      fixed.trouble = "some fixes were left out, because the file would no longer parse";
      return fixed;
    }
    fixed.text = std::move(next);
    fixed.fixCount += count;
    fixed.remaining = findingsIn(fixed.text);
  }
  return {.text = text.str(),
          .remaining = findingsIn(text),
          .trouble = formatted(
              "nothing was fixed, because the fixes had not settled after {0} passes", kMaxPasses)};
}

}  // namespace oplens::linter
