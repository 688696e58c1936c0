#include "linter/rules/spec/examples.h"
#include "linter/spec_lint.h"

namespace oplens::linter {
namespace {

using spec::Expression;
using spec::Field;

/// The conversion to a type variable, in the op's generation. It goes through the op's type
/// function attribute if there is exactly one.
std::optional<yaml::Editor::Wrapper> conversionTo(const spec::Definition& op, StringRef typeVar) {
  const spec::Schema& schema = *op.schema;
  const spec::Key* form = schema.formKey(spec::Place::Function);
  if (!form) form = schema.formKey(spec::Place::Conversion);
  if (!form || schema.signedCast().empty()) return std::nullopt;

  SmallVector<StringRef, 1> attributes;
  for (const spec::Arg& arg : *op.args) {
    if (arg.role->fnKind == FnKind::Type) attributes.push_back(*arg.name);
  }
  const spec::Key* attributeKey = schema.findKey(form->inner, Field::AttrName);
  const bool byAttribute = attributes.size() == 1 && attributeKey && !attributeKey->isList;

  yaml::Editor::Wrapper wrapper{.outer = form->spelling};
  for (const spec::Key& key : schema.keys(form->inner)) {
    const auto add = [&](StringRef value) {
      (wrapper.list.empty() ? wrapper.before : wrapper.after).push_back({key.spelling, value});
    };
    if (key.field == Field::FnKind) add(nameOf(FnKind::Type));
    if (key.field == Field::TypeVar) add(typeVar);
    if (key.field == Field::FnName && !byAttribute) add(schema.signedCast());
    if (key.field == Field::AttrName && byAttribute) add(attributes.front());
    if (key.field == Field::AttrName && key.isList && key.required) add("[]");
    if (key.field == Field::Operands) wrapper.list = key.spelling;
  }
  return wrapper;
}

/// A fork's function may yield a type such as `i1`, for which an operand can only have a variable.
bool counts(const Expression& expression) {
  return expression.type.isKnown() && !(expression.fnKind && expression.fnKind->fixedResult);
}

class CastChecker {
 public:
  CastChecker(const SpecContext& context, const spec::Definition& op,
              const spec::Assignment& assignment, Reporter& out)
      : context_(context),
        op_(op),
        assignment_(assignment),
        output_(*op.findArg(*assignment.target)),
        outputType_(op.typeOfVariable(output_.typeVar)),
        out_(out) {}

  void run() {
    const Expression& value = assignment_.value;
    value.walk([&](const Expression& call) { checkOperands(call); });
    if (!counts(value) || value.type == outputType_) return;
    addFix(value, Safety::Safe,
           out_.report(assignment_.target.range,
                       "the output '{0}' has type {1}, but is assigned {2} with no conversion",
                       *output_.name, outputType_.str(), value.type.str()));
  }

 private:
  void checkOperands(const Expression& call) {
    const ArrayRef<Expression> operands = call.meetingOperands();
    const Expression* first = llvm::find_if(operands, counts);
    const Expression* other = llvm::find_if(operands, [&](const Expression& operand) {
      return counts(operand) && operand.type != first->type;
    });
    if (other == operands.end()) return;
    Diagnostic& reported =
        out_.report(call.callee().range,
                    "'{0}' gets {1} and {2}, so it works only where they are the same type",
                    *call.callee(), first->type.str(), other->type.str());
    // Where the op works today, converting to a type that one side has changes nothing.
    const bool hasOutputType = first->type == outputType_ || other->type == outputType_;
    addFix(operands, hasOutputType ? Safety::Safe : Safety::Unsafe, reported);
  }

  void addFix(ArrayRef<Expression> values, Safety safety, Diagnostic& reported) const {
    const auto wrapper = op_.node ? conversionTo(op_, *output_.typeVar) : std::nullopt;
    if (!wrapper) return;
    std::vector<Edit> edits;
    for (const Expression& value : values) {
      if (value.type == outputType_) continue;
      llvm::append_range(edits, context_.editor().wrap(*value.node, *wrapper));
    }
    reported.fix(safety, formatted("Convert to {0}", *output_.typeVar), std::move(edits));
  }

  const SpecContext& context_;
  const spec::Definition& op_;
  const spec::Assignment& assignment_;
  const spec::Arg& output_;
  spec::BodyType outputType_;
  Reporter& out_;
};

void checkMissingCast(const SpecContext& context, Reporter& out) {
  context.forEachSoundOp([&](const spec::Definition& op) {
    for (const spec::Assignment& assignment : *op.assignments) {
      CastChecker(context, op, assignment, out).run();
    }
  });
}

constexpr Changed kWithMissingCast(kRowSumExample, "input_tensor, type_var: T",
                                   "input_tensor, type_var: U");
constexpr Changed kMendedMissingCast(kWithMissingCast.text(), " scalar_arg: grid]",
                                     "\n        scalar_fn: {kind: type, fn_name: cast_signed, "
                                     "type_var: T, operands: [scalar_arg: grid]}]");

}  // namespace

extern const Rule kMissingCast{
    .name = "missing-cast",
    .severity = Severity::Warning,
    .summary = "A type variable meets another type with no conversion between them.",
    .why =
        "The op then works only when the two types happen to be equal, although its operands "
        "declare that they may differ.",
    .fix =
        "Converts to the output's type. This is unsafe unless one of the two has that type "
        "already.",
    .bad = kWithMissingCast.text(),
    .good = kMendedMissingCast.text(),
    .checkSpec = checkMissingCast,
};

}  // namespace oplens::linter
