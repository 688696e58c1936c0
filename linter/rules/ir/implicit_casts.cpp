#include "linter/rules/ir/implicit_casts.h"

#include <optional>

#include "core/ir/lexer.h"
#include "core/ir/structured_attributes.h"
#include "core/types/feature.h"

namespace oplens::linter {
namespace {

constexpr StringRef kUnsignedCast = "#linalg.type_fn<cast_unsigned>";

/// Lexes only the head of the op, since `File::tokens` would read all of a large file again.
std::optional<Offset> findIns(const OpContext& context) {
  const ir::Op& op = context.op;
  ir::Lexer lexer(context.file.text(), {op.nameRange.end, op.inputs().front().range.begin});
  std::optional<Offset> last;
  for (ir::Token token = lexer.next(); token.kind != ir::Tok::End; token = lexer.next()) {
    if (context.text(token.range) == "ins") last = token.range.begin;
  }
  return last;
}

/// Where the op's dictionary takes one more entry, or where a dictionary can be put.
std::optional<Edit> addAttribute(const OpContext& context, StringRef entry) {
  const ir::Op& op = context.op;
  for (const ir::NamedAttr& other : op.attributes) {
    if (other.placement == ir::Placement::Dictionary && op.range.contains(other.nameRange)) {
      return Edit::insert(other.nameRange.begin, entry.str() + ", ");
    }
  }
  const std::optional<Offset> ins = findIns(context);
  if (!ins) return std::nullopt;
  const StringRef before = context.text({op.nameRange.end, *ins}).trim();
  if (before.ends_with("}")) return std::nullopt;
  if (before.empty()) return Edit::insert(op.nameRange.end, " {" + entry.str() + "}");
  return Edit::insert(*ins, "{" + entry.str() + "} ");
}

}  // namespace

const op::ImplicitCast* findCast(const OpContext& context,
                                 function_ref<bool(const op::ImplicitCast&)> isSuspect) {
  for (const op::ImplicitCast& cast : context.structured->instance.casts) {
    if (cast.operand && *cast.operand < context.op.inputs().size() && isSuspect(cast)) return &cast;
  }
  return nullptr;
}

const op::Operand& definitionOf(const OpContext& context, const op::ImplicitCast& cast) {
  return context.structured->model.definition->operands[*cast.operand];
}

bool widensSigned(const op::ImplicitCast& cast) {
  return cast.fn != nullptr && cast.fn->name == "cast_signed" && cast.from.isSignless() &&
         (cast.to.part().isFloat() || (cast.to.isInteger() && cast.to.width() > cast.from.width()));
}

void offerUnsignedCast(const OpContext& context, const op::ImplicitCast& cast, Diagnostic& found) {
  if (!cast.attribute || !has(context.op.release, Feature::FunctionAttributes)) return;
  const StringRef name = context.structured->model.definition->attributes[*cast.attribute].name;
  const ir::NamedAttr* written = context.op.findAttr(name);
  if (written != nullptr &&
      (ir::isStoredOnly(context.op, *written) || !context.op.range.contains(written->valueRange))) {
    return;
  }
  const std::optional<Edit> edit =
      written != nullptr ? Edit::replace(written->valueRange, kUnsignedCast)
                         : addAttribute(context, formatted("{0} = {1}", name, kUnsignedCast));
  if (edit) found.fix(Safety::Unsafe, "Cast the inputs as unsigned", *edit);
}

}  // namespace oplens::linter
