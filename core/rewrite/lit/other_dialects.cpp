#include "core/rewrite/lit/other_dialects.h"

#include <string>

#include "core/ir/lexer.h"
#include "core/types/feature.h"

namespace oplens::rewrite {
namespace {

struct ChangedOp {
  llvm::StringLiteral name;
  llvm::StringLiteral oldText;  ///< Without blanks.
  size_t oldResults;            ///< At least.
  llvm::StringLiteral advice;
};

constexpr ChangedOp kChangedOps[] = {
    {"transform.structured.fuse", "tile_sizes=", 1,
     "takes 'tile_sizes [...]' and 'interchange [...]'"},
    {"transform.structured.split", "", 2, "gives one handle for both parts"},
};

}  // namespace

void listChangesInOtherDialects(const ir::File& file, FollowUps& out) {
  const Release to = *file.options().target;
  if (has(to, Feature::OldTransformAndDlti)) return;
  const auto list = [&](Range name, StringRef advice) {
    out.list(name, formatted("not migrated: in {0}, '{1}' {2}", describe(to), name.in(file.text()),
                             advice));
  };
  for (const ir::Unit& unit : file.units()) {
    ir::walk(*unit.body, [&](const ir::Op& op) {
      for (const ChangedOp& changed : kChangedOps) {
        if (op.name != changed.name || op.isGenericForm) continue;
        const std::string text = withoutBlanks(op.range.in(file.text()));
        if (StringRef(text).contains(changed.oldText) && op.results.size() >= changed.oldResults)
          list(op.nameRange, changed.advice);
      }
    });
    constexpr llvm::StringLiteral kSystemSpec = "#dlti.target_system_spec";
    if (!unit.code().in(file.text()).contains(kSystemSpec)) continue;
    ir::Lexer lexer(file.text(), unit.code());
    for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
      const StringRef written = token.range.in(file.text());
      const StringRef afterKey = written.split('"').second.split('"').second.ltrim();
      if (written.starts_with(kSystemSpec) && afterKey.starts_with(":")) {
        list(Range::at(token.range.begin, kSystemSpec.size()), "has '=' after a device's name");
      }
    }
  }
}

}  // namespace oplens::rewrite
