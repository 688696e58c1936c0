#include "lsp/ir/completion/op_snippet.h"

#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/fresh_names.h"
#include "lsp/features/markup.h"
#include "lsp/ir/completion/pattern.h"
#include "lsp/ir/symbol_mentions.h"

namespace oplens::lsp {
namespace {

// A trial takes some tens of microseconds. Most ops need a few, and a user mostly takes the first.
constexpr size_t kTrialsPerList = 1500;
constexpr size_t kTrialsForFirstOp = 400;
constexpr size_t kTrialsForOtherOps = 16;

/// Fills the holes of a pattern, once.
class Filler {
 public:
  Filler(const ir::OpDefinition& op, const OpSite& site, OpValues values, Choices& choices)
      : op_(op), site_(site), values_(std::move(values)), choices_(choices) {}

  std::string run(StringRef pattern, StringRef resultName) {
    text_ = escapeSnippet(op_.name);
    SmallVector<StringRef, 32> pieces;
    pattern.split(pieces, '`');
    for (const auto& [position, piece] : llvm::enumerate(pieces)) {
      if (position % 2 == 0) {
        text_ += escapeSnippet(piece);
      } else if (piece == "(") {
        optional_ = {.start = text_.size()};
      } else if (piece == ")") {
        // What has no group to go by is tried both ways.
        if (optional_.isEmpty.value_or(false) || (!optional_.isEmpty && choices_.pick(2) == 1)) {
          text_.resize(optional_.start);
        }
      } else {
        text_ += fill(piece);
      }
    }
    const size_t results = groupNamed("results", true).size();
    if (site_.namedResults > 0 || results == 0) return text_;
    return stop(resultName) + (results > 1 ? formatted(":{0}", results) : "") + " = " + text_;
  }

  const OpValues& values() const { return values_; }

 private:
  using Values = SmallVector<const OpValues::Value*, 4>;

  Values groupNamed(StringRef name, bool meansAll = false) const {
    const std::optional<unsigned> own = meansAll ? std::nullopt : op_.findGroup(name);
    Values found;
    for (const auto& [position, group] : llvm::enumerate(values_.groups)) {
      const StringRef side = position < op_.operandGroupCount ? "operands" : "results";
      if (own ? *own == position : name == side)
        llvm::append_range(found, llvm::make_pointer_range(group));
    }
    return found;
  }

  /// The outputs of a structured op, or the first shaped operand of another; null if there is none.
  Type shapedOperand() const {
    for (const OpValues::Value* value :
         groupNamed(op_.has(ir::Trait::Structured) ? "outputs" : "operands")) {
      if (value->type.isShaped()) return value->type;
    }
    return {};
  }

  std::string stop(StringRef text) {
    return text.empty() ? formatted("${0}", ++stops_)
                        : formatted("${{{0}:{1}}", ++stops_, escapeSnippet(text));
  }

  /// Stops with one key are edited together.
  std::string sharedStop(const std::string& key, StringRef text) {
    const auto [entry, isNew] = shared_.try_emplace(key);
    if (isNew) entry->second = stop(text);
    return entry->second;
  }

  std::string newName(StringRef stem) const {
    std::string name = "%" + stem.str();
    for (unsigned number = 1; !site_.scope.typesOf(name).empty(); ++number) {
      name = formatted("%{0}_{1}", stem, number);
    }
    return name;
  }

  std::string perDimension(function_ref<std::string(unsigned)> item) const {
    const Type shaped = shapedOperand();
    SmallVector<std::string> items;
    while (items.size() < (shaped ? shaped.rank() : 1)) items.push_back(item(items.size()));
    return llvm::join(items, ", ");
  }

  std::string types(StringRef group) {
    const Values values = groupNamed(group);
    optional_.isEmpty = values.empty();
    const bool areOutputs = op_.has(ir::Trait::Structured) && group != "inputs";
    SmallVector<std::string> stops;
    for (const auto& [position, value] : llvm::enumerate(values)) {
      // A structured op's results have the types of its outputs.
      stops.push_back(areOutputs ? sharedStop(formatted("output {0}", position), value->typeText)
                                 : stop(value->typeText));
    }
    return llvm::join(stops, ", ");
  }

  std::string resultTypes(StringRef group) {
    return groupNamed(group).size() == 1 ? types(group) : "(" + types(group) + ")";
  }

  std::string operands(StringRef group) {
    const Values values = groupNamed(group);
    optional_.isEmpty = values.empty();
    SmallVector<std::string> stops;
    for (const OpValues::Value* value : values) stops.push_back(stop(value->name));
    return values.empty() ? stop("") : llvm::join(stops, ", ");
  }

  std::string valueOfType(const std::string& type) {
    const std::vector<StringRef> names = site_.scope.nearestOfType(type, 1);
    if (!names.empty()) return names.front().str();
    values_.madeUp.push_back({"%value", type});
    return "%value";
  }

  std::string symbol(bool isNew) const {
    if (values_.callee != nullptr && !isNew) return symbolReference(site_.file, *values_.callee);
    const auto isTaken = [&](StringRef name) {
      return llvm::any_of(site_.scope.symbols, [&](const ir::Op* op) {
        return symbolReference(site_.file, *op) == name;
      });
    };
    for (const ir::Op* op : site_.scope.symbols) {
      if (!isNew && !op->has(ir::Trait::FunctionLike)) return symbolReference(site_.file, *op);
    }
    std::string name = "@name";
    while (isNew && isTaken(name)) name += "_";
    return name;
  }

  std::string derived(StringRef word) {
    const Type shaped = shapedOperand();
    const std::string element = shaped ? shaped.element().str().str() : "f32";
    if (word == "element") return sharedStop("element", element);
    if (word == "output") return stop(newName("out"));
    if (word == "elements") {
      const Type input = groupNamed("inputs").front()->type;
      const std::string first = newName("in") + ": " + stop(input ? input.element().str() : "f32");
      return first + ", " + newName("out") + ": " + derived("element");
    }
    if (word == "indices") {
      return perDimension(
          [&](unsigned dim) { return newName(formatted("i{0}", dim)) + ": index"; });
    }
    if (word == "reversed") {
      const unsigned last = shaped ? shaped.rank() - 1 : 0;
      return perDimension([&](unsigned dim) { return stop(std::to_string(last - dim)); });
    }
    if (word == "sizes") {
      const Type result = groupNamed("results", true).front()->type;
      return stop(llvm::join(llvm::map_range(result ? result.shape() : ArrayRef<int64_t>(),
                                             [](int64_t size) { return std::to_string(size); }),
                             ", "));
    }
    const std::string dims = perDimension([](unsigned dim) { return formatted("d{0}", dim); });
    const std::string identity = formatted("affine_map<({0}) -> ({0})>", dims);
    const std::string first = stop(identity);
    return first + ", " + stop(identity);
  }

  std::string fill(StringRef hole) {
    if (hole == ".") return std::exchange(hasEnd_, true) ? stop("") : "$0";
    if (hole == "^") return stop(site_.scope.labels.empty() ? "^next" : site_.scope.labels.front());
    if (hole.consume_front("@")) return stop(symbol(hole == "+"));
    if (hole.consume_front("%")) return operands(hole);
    if (hole.consume_front("!")) return types(hole);
    if (hole.consume_front(">")) return resultTypes(hole);
    if (hole.consume_front("->")) return groupNamed(hole).empty() ? "" : " -> " + resultTypes(hole);
    if (hole.consume_front("~")) return sharedStop(hole.str(), hole);
    if (hole.consume_front("+")) return stop(newName(hole));
    if (hole.consume_front("*")) return perDimension([&](unsigned) { return stop(hole); });
    if (hole.consume_front("?")) {
      const Type shaped = hole == "element" ? shapedOperand() : Type();
      return stop(valueOfType((shaped ? shaped.element().str() : hole).str()));
    }
    if (!hole.consume_front("=")) return derived(hole);
    SmallVector<StringRef> options;
    hole.split(options, '|');
    return stop(options[choices_.pick(options.size())]);
  }

  const ir::OpDefinition& op_;
  const OpSite& site_;
  OpValues values_;
  Choices& choices_;

  std::string text_;
  unsigned stops_ = 0;
  std::map<std::string, std::string> shared_;
  bool hasEnd_ = false;
  /// The part that the last `(` opened.
  struct {
    size_t start = 0;
    std::optional<bool> isEmpty;  ///< Of the last group in it.
  } optional_;
};

}  // namespace

OpSnippets::OpSnippets(const OpSite& site)
    : site_(site),
      trial_(site.file, site.unit, site.scope),
      resultName_(ir::FreshNames(site.scope.namespaceRange.in(site.file.text())).take("%result")),
      trialsLeft_(kTrialsPerList) {}

std::string OpSnippets::of(const ir::OpDefinition& op, StringRef name) {
  std::string snippet = search(op);
  const std::string full = escapeSnippet(op.name);
  return snippet.replace(snippet.find(full), full.size(), escapeSnippet(name));
}

std::string OpSnippets::search(const ir::OpDefinition& op) {
  const std::string pattern = patternOf(op, site_.file.dialects(), site_.unit.release);
  const std::string results =
      site_.namedResults == 0 ? "" : formatted("{0}:{1} = ", resultName_, site_.namedResults);
  const size_t mostTrials = trialsLeft_ == kTrialsPerList ? kTrialsForFirstOp : kTrialsForOtherOps;
  std::string best;
  std::pair<Fit, bool> bestFit;  // And whether all its values exist.
  for (const bool inventsValues : {false, true}) {
    Choices choices;
    size_t trials = 0;
    do {
      Filler filler(op, site_, chooseValues(op, pattern, site_, choices, inventsValues), choices);
      std::string snippet = filler.run(pattern, resultName_);
      if (trialsLeft_ == 0) return best.empty() ? snippet : best;
      --trialsLeft_;
      const ArrayRef<MadeUpValue> madeUp = filler.values().madeUp;
      const std::pair fit(trial_.of(results + snippetAsText(snippet), madeUp), madeUp.empty());
      if (best.empty() || fit > bestFit)
        std::tie(best, bestFit) = std::pair(std::move(snippet), fit);
      if (fit.first == Fit::Sound && (fit.second || inventsValues)) return best;
    } while (++trials < mostTrials && choices.advance());
    if (bestFit.first >= Fit::Unfinished) break;
  }
  return best;
}

}  // namespace oplens::lsp
