#include "lsp/spec/mentions.h"

#include <algorithm>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include "core/affine/affine_parser.h"

namespace oplens::lsp {
namespace {

using Kind = Mention::Kind;

bool isMapNameCharacter(char c) { return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.'; }

class Collector {
 public:
  Collector(const spec::Definition& op, StringRef text) : op_(op), text_(text) {}

  std::vector<Mention> run() && {
    add(op_.name, {.kind = Kind::Op, .isDeclaration = true});
    add(op_.className, {.kind = Kind::Class, .isDeclaration = true});
    for (const spec::Arg& arg : itemsOf(op_.args)) addArg(arg);
    for (const spec::Written<AffineMap>& map : itemsOf(op_.indexingMaps)) addMap(map, true);
    for (const spec::Assignment& assignment : itemsOf(op_.assignments))
      addArgUse(assignment.target);
    op_.forEachExpression([&](const spec::Expression& expression) { addExpression(expression); });

    // OpDSL can use one piece of text twice, through `+=` or a local name.
    llvm::stable_sort(found_, [](const Mention& a, const Mention& b) { return a.range < b.range; });
    const auto overlap = [](const Mention& a, const Mention& b) {
      return b.range.begin < a.range.end;
    };
    found_.erase(std::unique(found_.begin(), found_.end(), overlap), found_.end());
    return std::move(found_);
  }

 private:
  /// Only a name that stands in the text as it is counts: not one that a reader implied.
  void add(const spec::Word& word, Mention mention) {
    if (!word || word->empty()) return;
    Range range = word.node ? word.node->sourceOf(Range::at(0, word->size()), text_) : word.range;
    if (range.in(text_).ends_with("." + *word)) range.begin = range.end - word->size();
    if (range.in(text_) != *word) return;
    mention.range = range;
    mention.name = range.in(text_);
    found_.push_back(mention);
  }

  void addArg(const spec::Arg& arg) {
    add(arg.name, {.kind = arg.isAttribute() ? Kind::Attribute : Kind::Operand,
                   .isDeclaration = arg.name && op_.findArg(*arg.name) == &arg});
    const bool declaresType = arg.typeVar && !op_.schema->predefinedType(*arg.typeVar) &&
                              typeVars_.insert(*arg.typeVar).second;
    add(arg.typeVar, {.kind = Kind::TypeVar, .isDeclaration = declaresType});
    add(arg.defaultFn, {.kind = Kind::Function,
                        .functionKind = arg.role && arg.role->fnKind != FnKind::Other
                                            ? op_.schema->findFunctionKind(arg.role->fnKind)
                                            : nullptr});
    addMap(arg.shape, false);
    addMap(arg.indexMap, false);
  }

  void addArgUse(const spec::Word& name, Kind fallback = Kind::Operand) {
    const spec::Arg* arg = name ? op_.findArg(*name) : nullptr;
    add(name, {.kind = !arg ? fallback : arg->isAttribute() ? Kind::Attribute : Kind::Operand});
  }

  void addExpression(const spec::Expression& expression) {
    if (expression.kind == spec::Expression::Kind::Arg) addArgUse(expression.word);
    if (expression.kind != spec::Expression::Kind::Apply) return;
    add(expression.word, {.kind = Kind::Function, .functionKind = expression.fnKind});
    for (const spec::Word& attribute : expression.attributes) addArgUse(attribute, Kind::Attribute);
    add(expression.typeVar, {.kind = Kind::TypeVar});
  }

  void addMap(const spec::Written<AffineMap>& map, bool hasLoops) {
    AffineSpelling spelling;
    if (!map || !map.node || !parseAffineMapAttribute(map.node->value, &spelling)) return;
    llvm::StringMap<Mention> declared;
    const auto declare = [&](ArrayRef<Range> names, Kind kind) {
      for (unsigned position = 0; position < names.size(); ++position) {
        declared[names[position].in(map.node->value)] = {.kind = kind, .position = position};
      }
    };
    if (hasLoops) declare(spelling.dims, Kind::Loop);
    declare(spelling.symbols, Kind::Symbol);

    // Folding never splits a word, so the names can be looked for in the source itself.
    StringRef rest = map.range.in(text_).split("affine_map").second;
    while (!(rest = rest.drop_until(isMapNameCharacter)).empty()) {
      const StringRef word = rest.take_while(isMapNameCharacter);
      rest = rest.drop_front(word.size());
      const auto known = declared.find(word);
      if (known == declared.end()) continue;
      Mention& mention = found_.emplace_back(known->second);
      mention.range = Range::of(word, text_);
      mention.name = word;
      mention.isDeclaration =
          (mention.kind == Kind::Loop ? loops_ : symbols_).insert(mention.position).second;
    }
  }

  const spec::Definition& op_;
  StringRef text_;
  std::vector<Mention> found_;
  // Those that are declared so far.
  llvm::DenseSet<StringRef> typeVars_;
  llvm::DenseSet<unsigned> loops_;
  llvm::DenseSet<unsigned> symbols_;
};

}  // namespace

std::vector<Mention> mentionsOf(const spec::Definition& op, StringRef text) {
  return Collector(op, text).run();
}

const Mention* mentionAt(ArrayRef<Mention> mentions, Offset offset) {
  const auto* found = llvm::partition_point(
      mentions, [&](const Mention& mention) { return mention.range.end < offset; });
  return found != mentions.end() && found->range.touches(offset) ? found : nullptr;
}

}  // namespace oplens::lsp
