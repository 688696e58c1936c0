#include "lsp/ir/completion/trial.h"

#include <algorithm>

#include <llvm/ADT/StringSet.h>

#include "core/ir/lexer.h"
#include "core/ir/verify/verify.h"

namespace oplens::lsp {
namespace {

Fit fitWith(const ir::Fault& fault) {
  using enum ir::FaultKind;
  switch (fault.kind) {
    case SyntaxError:
    case SyntaxNotInRelease:
      return Fit::Unreadable;
    case UndefinedAlias:
    case UndefinedValue:
    case UseTypeMismatch:
      return Fit::WrongNames;
    case BadRegion:
    case BlockArgumentMismatch:
    case MissingTerminator:
    case YieldMismatch:
      return Fit::Unfinished;
    default:
      return Fit::WrongTypes;
  }
}

}  // namespace

std::string Trial::aliasesIn(StringRef text) const {
  std::string definitions;
  if (text.find_first_of("#!") == StringRef::npos) return definitions;
  // An alias names only earlier ones.
  for (const ir::AliasDef& alias : llvm::reverse(unit_.aliases)) {
    const StringRef name = alias.nameRange.in(file_.text());
    if (alias.range.size() > kMaxOpBytes) continue;
    if (!text.contains(name) && !StringRef(definitions).contains(name)) continue;
    definitions.insert(0, alias.range.in(file_.text()).str() + "\n");
  }
  return definitions;
}

Fit Trial::of(StringRef op, ArrayRef<MadeUpValue> madeUp) const {
  std::string values;
  llvm::StringSet<> defined;
  const auto define = [&](StringRef name, StringRef types, size_t count) {
    if (!defined.insert(name).second) return;
    values += formatted("{0}:{1} = ", name, count);
    values +=
        types.empty() ? "trial.value\n" : formatted("\"trial.value\"() : () -> ({0})\n", types);
  };
  for (const MadeUpValue& value : madeUp) define(value.name, value.type, 1);
  for (size_t at = op.find('%'); at != StringRef::npos; at = op.find('%', at + 1)) {
    const StringRef name = ir::Lexer(op.substr(at)).next().range.in(op.substr(at));
    const SmallVector<Type> types = scope_.typesOf(name);
    if (!types.empty()) define(name, joinedTypes(types), types.size());
  }

  const std::string text =
      formatted("{0}trial.scope {{\n^entry:\n{1}{2}\n}\n", aliasesIn(op), values, op);
  const auto tried = ir::File::parse(text, {unit_.release, file_.options().dialects});
  Fit fit = Fit::Sound;
  for (const ir::Fault& fault : ir::verify(*tried)) fit = std::min(fit, fitWith(fault));
  return fit;
}

bool Trial::isType(StringRef text) const {
  return !text.empty() && of(formatted("\"trial.type\"() : () -> ({0})", text)) == Fit::Sound;
}

}  // namespace oplens::lsp
