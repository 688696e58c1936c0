#include "core/ir/parse/format.h"

#include <optional>
#include <utility>

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ErrorHandling.h>

namespace oplens::ir {
namespace {

template <typename T>
using Named = std::pair<StringRef, T>;

constexpr Named<TypeRule> kRules[] = {
    {"index", TypeRule::Index},     {"i1", TypeRule::I1},
    {"element", TypeRule::Element}, {"bool", TypeRule::Bool},
    {"part", TypeRule::Part},       {"asTensor", TypeRule::AsTensor},
    {"tensors", TypeRule::Tensors}, {"attribute", TypeRule::Attribute},
};

constexpr Named<Directive> kDirectives[] = {
    {"attrs", Directive::Attrs},
    {"keywordAttrs", Directive::KeywordAttrs},
    {"attr", Directive::Attr},
    {"string", Directive::String},
    {"symbol", Directive::Symbol},
    {"name", Directive::Name},
    {"ints", Directive::Ints},
    {"map", Directive::Map},
    {"unit", Directive::Unit},
    {"either", Directive::Either},
    {"predicate", Directive::Predicate},
    {"atomicKind", Directive::AtomicKind},
    {"rounding", Directive::Rounding},
    {"fastmath", Directive::FastMath},
    {"overflow", Directive::Overflow},
    {"settings", Directive::Settings},
    {"properties", Directive::Properties},
    {"mixed", Directive::Mixed},
    {"mixedInParens", Directive::MixedInParens},
    {"applied", Directive::Applied},
    {"subscripts", Directive::Subscripts},
    {"functionType", Directive::FunctionType},
    {"arrow", Directive::Arrow},
    {"counters", Directive::Counters},
    {"region", Directive::Region},
    {"else", Directive::Else},
    {"successor", Directive::Successor},
    {"only", Directive::Only},
    {"custom", Directive::Custom},
};

constexpr Named<SpellingKind> kSpellings[] = {
#define OPLENS_SPELLING(id, words) {#id, SpellingKind::id},
#include "core/ir/spellings.def"
};

template <typename T>
std::optional<T> lookUp(ArrayRef<Named<T>> table, StringRef name) {
  const auto* found = llvm::find_if(table, [&](const Named<T>& row) { return row.first == name; });
  return found == table.end() ? std::nullopt : std::optional(found->second);
}

template <typename T>
T required(std::optional<T> value, StringRef name) {
  if (!value) llvm::report_fatal_error("the op table holds the unknown name " + name);
  return *value;
}

uint8_t groupNamed(const Form& form, StringRef name) {
  const auto* found =
      llvm::find_if(form.groups, [&](const GroupInfo& group) { return group.name == name; });
  const auto position = static_cast<uint8_t>(found - form.groups.begin());
  return required(found == form.groups.end() ? std::nullopt : std::optional(position), name);
}

void readGroups(StringRef text, Form& form) {
  const auto [operands, results] = text.split("->");
  SmallVector<StringRef, Form::kMaxGroups> items;
  operands.trim().split(items, ',', -1, false);
  form.operandGroups = items.size();
  results.trim().split(items, ',', -1, false);
  for (const StringRef item : items) {
    GroupInfo& group = form.groups.emplace_back(GroupInfo{item.split(':').first.trim()});
    if (group.name.consume_back("*")) group.arity = Arity::Many;
    if (group.name.consume_back("?")) group.arity = Arity::Optional;
  }
  for (auto [group, item] : llvm::zip(form.groups, items)) {
    const auto [rule, argument] = item.split(':').second.trim().split('(');
    if (rule.empty()) continue;
    group.rule = lookUp<TypeRule>(kRules, rule).value_or(TypeRule::Same);
    const StringRef source = group.rule == TypeRule::Same ? rule : argument.rtrim(')');
    if (!source.empty()) group.source = groupNamed(form, source);
  }
}

void readTraits(StringRef text, Form& form) {
  const auto [trait, number] = text.trim().split(' ');
  const int count = number.empty() || number == "*" ? Form::kAnyNumber : number.front() - '0';
  if (trait == "regions") form.regions = count;
  if (trait == "successors") form.successors = count;
  form.isFlat = trait == "flat";
}

Step directiveStep(StringRef token, const Form& form) {
  const auto [name, arguments] = token.drop_front().split('<');
  Step step{required(lookUp<Directive>(kDirectives, name), name)};
  arguments.rtrim('>').split(step.words, ' ', -1, false);
  if (!step.words.empty() &&
      (llvm::isDigit(step.words.back().front()) || step.words.back() == "main")) {
    step.releases = required(ReleaseSet::parse(step.words.pop_back_val()), token);
  }
  using enum Directive;
  if (llvm::is_contained({Mixed, MixedInParens, Applied, Subscripts, Successor}, step.directive)) {
    step.group = groupNamed(form, step.words.back());
  } else if (step.directive == Only) {
    step.spelling = required(lookUp<SpellingKind>(kSpellings, step.words.front()), token);
  }
  return step;
}

void readSteps(StringRef format, Form& form) {
  Lexer lexer(format);
  size_t unresolved = 0;  // The `Optional` or `Jump` whose target comes next. They do not nest.
  for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
    const StringRef text = token.range.in(format);
    switch (token.kind) {
      case Tok::LBrace:
        unresolved = form.steps.size();
        form.steps.push_back({Directive::Optional});
        break;
      case Tok::Bar:
        form.steps.push_back({Directive::Jump});
        form.steps[std::exchange(unresolved, form.steps.size() - 1)].target = form.steps.size();
        break;
      case Tok::RBrace:
        form.steps[unresolved].target = form.steps.size();
        break;
      case Tok::ValueId:
      case Tok::BangId:
        form.steps.push_back(
            {.directive = token.kind == Tok::ValueId ? Directive::Values : Directive::Types,
             .group = groupNamed(form, text.drop_front())});
        break;
      case Tok::HashId:
        form.steps.push_back(directiveStep(text, form));
        break;
      case Tok::BareId:
        form.steps.push_back({.directive = Directive::Word, .words = {text}});
        break;
      default:
        form.steps.push_back({Directive::Punctuation, token.kind});
    }
  }
}

}  // namespace

Form Form::compile(StringRef signature, StringRef format) {
  Form form;
  const auto [groups, traits] = signature.split(';');
  readGroups(groups, form);
  readTraits(traits, form);
  readSteps(format, form);
  return form;
}

}  // namespace oplens::ir
