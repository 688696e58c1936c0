#include <utility>
#include <vector>

#include <llvm/ADT/DenseMap.h>

#include "core/affine/affine_parser.h"
#include "core/ir/parse/forms/forms.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir::forms {
namespace {

/// Builds a map from expressions over values, such as `%i + symbol(%n)`. Each mention of a value is
/// an operand of its own, so that each has a `Use`.
class InlineMap {
 public:
  explicit InlineMap(OpParser& parser) : parser_(parser) {}

  size_t size() const { return map_.results.size(); }

  void addExpression() {
    Cursor& in = parser_.in;
    if (in.isHalted()) return;
    Offset end = in.here();
    auto result = parseAffineExpr(
        in.text().take_front(in.unit().range.end), end,
        [&](StringRef name, Range range, bool isSymbol) { return resolve(name, range, isSymbol); });
    map_.results.push_back(parser_.terms.adopt(std::move(result), end).value_or(AffineExpr()));
  }

  void finish(Draft& draft, StringRef name, Group& operands, Offset begin) {
    operands.values.append(dims_);
    operands.values.append(symbols_);
    map_.dimCount = dims_.size();
    map_.symbolCount = symbols_.size();
    draft.add(name, parser_.storage.affineMap(std::move(map_)), parser_.in.since(begin));
  }

 private:
  std::optional<AffineExpr> resolve(StringRef text, Range range, bool isSymbol) {
    if (!text.starts_with("%")) return std::nullopt;
    const auto [name, number] = text.split('#');
    ValueRef ref{range, static_cast<Offset>(range.begin + name.size())};
    if (!number.empty() && number.getAsInteger(10, ref.number)) return std::nullopt;
    // As in MLIR, a value stays what its first mention made it.
    const bool staysSymbol = isSymbol_.try_emplace(text, isSymbol).first->second;
    SmallVectorImpl<ValueRef>& list = staysSymbol ? symbols_ : dims_;
    list.push_back(ref);
    return staysSymbol ? AffineExpr::symbol(list.size() - 1) : AffineExpr::dim(list.size() - 1);
  }

  OpParser& parser_;
  AffineMap map_;
  SmallVector<ValueRef, 4> dims_;
  SmallVector<ValueRef, 4> symbols_;
  llvm::SmallDenseMap<StringRef, bool, 8> isSymbol_;
};

void mapAndOperands(OpParser& parser, Draft& draft, StringRef name, Group& operands) {
  Cursor& in = parser.in;
  parser.attribute(draft, name);
  if (in.isHalted()) return;
  const NamedAttr written = draft.attributes.back();
  const bool wantsSet = draft.op->kind == OpKind::AffineIf;
  const AffineSet* set = written.value.asAffineSet();
  const AffineMap* map = !wantsSet        ? written.value.asAffineMap()
                         : set != nullptr ? &set->constraints
                                          : nullptr;
  if (written.value && map == nullptr) {
    in.fail(written.valueRange, wantsSet ? "expected an affine set" : "expected an affine map");
  }
  const Offset begin = in.here();
  in.list(Tok::LParen, Tok::RParen, [&] { parser.value(operands); });
  const size_t dims = operands.values.size();
  if (in.at(Tok::LSquare)) in.list(Tok::LSquare, Tok::RSquare, [&] { parser.value(operands); });
  const size_t symbols = operands.values.size() - dims;
  if (map == nullptr || (map->dimCount == dims && map->symbolCount == symbols)) return;
  // For these two MLIR compares only the totals.
  const bool isExtremum =
      draft.op->kind == OpKind::AffineMin || draft.op->kind == OpKind::AffineMax;
  if (isExtremum && map->dimCount + map->symbolCount == dims + symbols) return;
  in.report(
      FaultKind::OperandCount, in.since(begin),
      formatted("the {0} takes {1} and {2}, but gets {3} and {4}", wantsSet ? "set" : "map",
                counted(map->dimCount, "dim"), counted(map->symbolCount, "symbol"), dims, symbols));
}

/// `%n`, `4` or `max #map(%i)[%n]`.
void loopBound(OpParser& parser, Draft& draft, StringRef name, StringRef prefix, Group& operands) {
  Cursor& in = parser.in;
  const bool hasPrefix = in.eatWord(prefix);
  const Offset begin = in.here();
  AffineMap map;
  if (parser.atValue()) {
    parser.value(operands);
    map = {0, 1, {AffineExpr::symbol(0)}};
  } else if (in.at(Tok::Integer) || in.at(Tok::Minus)) {
    map.results = {AffineExpr::constant(parser.terms.integer())};
  } else {
    mapAndOperands(parser, draft, name, operands);
    const AffineMap* written =
        in.isHalted() ? nullptr : draft.attributes.back().value.asAffineMap();
    if (written != nullptr && written->results.size() > 1 && !hasPrefix) {
      in.report(FaultKind::SyntaxError, in.since(begin),
                formatted("a bound with several results needs '{0}' before it", prefix))
          .fix(Safety::Safe, formatted("Insert '{0}'", prefix),
               Edit::insert(begin, prefix.str() + " "));
    }
    return;
  }
  draft.add(name, parser.storage.affineMap(std::move(map)), in.since(begin));
}

/// `(0, max(%i, 4))`: one map for all, and how many of its results each loop has.
void parallelBounds(OpParser& parser, Draft& draft, StringRef mapName, StringRef groupsName,
                    StringRef prefix) {
  Cursor& in = parser.in;
  const Offset begin = in.here();
  InlineMap map(parser);
  SmallVector<int64_t, 4> groups;
  in.list(Tok::LParen, Tok::RParen, [&] {
    const size_t before = map.size();
    if (in.eatWord(prefix)) {
      in.list(Tok::LParen, Tok::RParen, [&] { map.addExpression(); });
    } else {
      map.addExpression();
    }
    groups.push_back(static_cast<int64_t>(map.size() - before));
  });
  map.finish(draft, mapName, draft.group("operands"), begin);
  draft.add(groupsName, parser.storage.denseArray(groups, ScalarType::integer(32)),
            in.since(begin));
}

}  // namespace

void bareMap(const Directive& directive) {
  const Offset begin = directive.parser.in.here();
  const Attr map = directive.parser.terms.bareAffineMap();
  directive.draft.add(directive.name(0), map, directive.parser.in.since(begin));
}

void appliedMap(const Directive& directive) {
  mapAndOperands(directive.parser, directive.draft, directive.name(0), directive.group(1));
}

void subscripts(const Directive& directive) {
  OpParser& parser = directive.parser;
  const Offset begin = parser.in.here();
  InlineMap map(parser);
  parser.in.list(Tok::LSquare, Tok::RSquare, [&] { map.addExpression(); });
  map.finish(directive.draft, directive.name(0), directive.group(1), begin);
}

void delinearizeBasis(OpParser& parser, Draft& draft) {
  Group& basis = draft.group("basis");
  if (parser.mixedList(draft, "static_basis", basis, Tok::LParen) == basis.values.size()) return;
  parser.in.note(SpellingKind::Clause, draft.attributes.back().valueRange,
                 releasesWith(Feature::StaticBasis));
}

void affineForHeader(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  parser.argumentName(draft, parser.indexType());
  parser.terms.optionalLocation();
  in.expect(Tok::Equal);
  loopBound(parser, draft, "lowerBoundMap", "max", draft.group("lower"));
  in.expectWord("to");
  loopBound(parser, draft, "upperBoundMap", "min", draft.group("upper"));
  if (in.eatWord("step")) {
    parser.attribute(draft, "step", parser.indexType());
  } else {
    draft.add("step", parser.storage.integer(1, ScalarType::index()), draft.op->nameRange);
  }
  carriedValues(parser, draft, "iter_args", draft.group("inits"));
}

void affineParallelBounds(OpParser& parser, Draft& draft) {
  Cursor& in = parser.in;
  parallelBounds(parser, draft, "lowerBoundsMap", "lowerBoundsGroups", "max");
  in.expectWord("to");
  parallelBounds(parser, draft, "upperBoundsMap", "upperBoundsGroups", "min");

  const auto numbers = [&](StringRef name, StringRef word, size_t defaults, auto number) {
    const Offset begin = in.here();
    SmallVector<Attr, 4> items;
    const bool isWritten = in.eatWord(word);
    if (isWritten) {
      in.list(Tok::LParen, Tok::RParen, [&] { items.push_back(parser.storage.integer(number())); });
    } else {
      items.assign(defaults, parser.storage.integer(1));
    }
    draft.add(name, parser.storage.array(items), isWritten ? in.since(begin) : draft.op->nameRange);
  };
  numbers("steps", "step", draft.arguments.size(), [&] { return parser.terms.integer(); });
  numbers("reductions", "reduce", 0, [&] { return readAtomicKind(parser); });
}

}  // namespace oplens::ir::forms
