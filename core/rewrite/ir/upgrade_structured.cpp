// A named op is migrated by its meaning. We instantiate it in its own release, then look for an op
// of the target that computes the same on these operands, and failing that write the generic. So no
// table here says which op changed when: the built-in library does.

#include <optional>
#include <string>
#include <utility>

#include <llvm/ADT/StringExtras.h>

#include "core/ir/tokens.h"
#include "core/op/derived.h"
#include "core/op/library.h"
#include "core/rewrite/ir/equivalence.h"
#include "core/rewrite/ir/generic_writer.h"
#include "core/rewrite/ir/upgrades.h"
#include "core/source/text.h"

namespace oplens::rewrite {
namespace {

using ir::OpKind;
using ir::Tok;

/// An op of the target release, and what it needs besides the old op's operands and attributes.
struct Successor {
  const op::BuiltinOp* op = nullptr;
  std::string kind;  ///< Of `elementwise`.
  bool castsUnsigned = false;
  bool hasOwnMaps = false;
  bool swapsInputs = false;
};

bool isCallStyle(const Editor& editor, const ir::Op& op) {
  const ir::Tokens& tokens = editor.file().tokens();
  return !op.isGenericForm && tokens.kind(tokens.firstFrom(op.nameRange.end)) == Tok::LParen;
}

bool takesCallStyle(StringRef name, Release release) {
  return (name == "fill" && has(release, Feature::FillIsCall)) ||
         (name == "copy" && has(release, Feature::CopyIsCall));
}

class NamedOpUpgrade {
 public:
  NamedOpUpgrade(Editor& editor, const ir::Op& op, const op::BuiltinOp& builtin, Move move)
      : editor_(editor), op_(op), builtin_(builtin), move_(move) {}

  void run() {
    Result<Meaning, std::string> meaning = meaningOf(op_, move_.from);
    if (!meaning || !meaning->instance.body) return keepWithoutComparing(meaning);
    old_ = *std::move(meaning);
    if (const std::optional<Successor> successor = findSuccessor()) return write(*successor);
    if (builtin_.name == "fill" && castBeforeFill()) return;
    writeGeneric(editor_, op_, old_, move_.to);
  }

 private:
  bool isInTarget(const op::BuiltinOp* op) const {
    return op != nullptr && op->releases.contains(move_.to);
  }
  const op::BuiltinOp* replacement() const {
    return builtin_.replacement ? op::findBuiltinOp(builtin_.replacement->op) : nullptr;
  }

  /// Whether an op that brings its own region would index alike under that name, and be accepted.
  bool takesRegion(const op::BuiltinOp& next, const Meaning& meaning) const {
    const op::StructuredOp* definition = next.definitionIn(move_.to);
    if (definition == nullptr) return true;
    op::StructuredOp withRegion = *definition;
    withRegion.region = meaning.model.definition->region;
    if (withRegion.region != nullptr) withRegion.body.clear();
    op::Arguments arguments = meaning.model.arguments;
    arguments.release = move_.to;
    if (next.name == "fill" && has(move_.to, Feature::FillKeepsType) &&
        op_.operands.front().type != op_.operands.back().type.element()) {
      return false;
    }
    const auto instance = op::instantiate(withRegion, arguments);
    return instance && indexAlike(meaning.instance, *instance);
  }

  /// For an op that is faulty, has its own region, or works on a dialect's types.
  void keepWithoutComparing(const Result<Meaning, std::string>& meaning) {
    const auto mayBecome = [&](const op::BuiltinOp* next) {
      return isInTarget(next) && (!meaning || takesRegion(*next, *meaning));
    };
    // No later op reads a permutation, so one that we cannot apply must stay in sight.
    if (!meaning && (op_.attr("inputPermutation") || op_.attr("outputPermutation"))) return;
    if (mayBecome(&builtin_)) return write({&builtin_});
    if (mayBecome(replacement()) && builtin_.replacement->isRename) return write({replacement()});
    if (meaning) writeGeneric(editor_, op_, *meaning, move_.to);
  }

  /// The function that the body applies last.
  std::string outermostFunction() const {
    const op::Expr& body = old_.model.definition->body[0];
    return body.attribute ? old_.instance.attributes[*body.attribute].fn : body.fnName;
  }

  bool fits(const Successor& successor) const {
    op::Arguments arguments = old_.model.arguments;
    arguments.release = move_.to;
    if (successor.castsUnsigned) arguments.attributes.push_back({"cast", "cast_unsigned", {}});
    if (successor.hasOwnMaps) arguments.indexingMaps = old_.instance.maps;
    if (successor.swapsInputs) std::swap(arguments.operands[0], arguments.operands[1]);
    const auto matches = [&](const op::StructuredOp& definition) {
      const auto instance = op::instantiate(definition, arguments);
      return instance && instance->body &&
             computeTheSame(old_.instance, *instance, successor.swapsInputs);
    };
    if (const op::StructuredOp* definition = successor.op->definitionIn(move_.to)) {
      return (!arguments.indexingMaps || definition->takesOwnMaps()) && matches(*definition);
    }
    if (successor.kind.empty()) return false;
    arguments.attributes = {{"kind", successor.kind, {}}};
    const auto derived = op::deriveOp(successor.op->name, arguments);
    return derived && matches(*derived);
  }

  /// The plainest first.
  std::optional<Successor> findSuccessor() const {
    if (isInTarget(&builtin_) && fits({&builtin_})) return Successor{&builtin_};
    if (const op::BuiltinOp* next = replacement(); isInTarget(next)) {
      const std::string kind = next->name == "elementwise" ? outermostFunction() : "";
      for (const Successor& successor :
           {Successor{next, kind}, Successor{.op = next, .kind = kind, .castsUnsigned = true},
            Successor{.op = next, .kind = kind, .swapsInputs = op_.inputs().size() == 2},
            Successor{.op = next, .kind = kind, .hasOwnMaps = true}}) {
        if (fits(successor)) return successor;
      }
    }
    // A layout may live on under another name, as that of `conv_2d_ngchw_fgchw` does.
    const StringRef family = builtin_.name.split('_').first;
    for (const op::BuiltinOp& other : op::builtinOps()) {
      if (other.name.starts_with(family) && isInTarget(&other) && fits({&other})) {
        return Successor{&other};
      }
    }
    return std::nullopt;
  }

  /// Keeps the `fill`, and converts its value in front of it.
  bool castBeforeFill() {
    if (op_.isGenericForm || op_.operands.size() != 2 || !op_.operands[0].type.isScalar()) {
      return false;
    }
    const ir::Use& value = op_.operands[0];
    const ScalarProgram& body = *old_.instance.body;
    std::vector<std::string> names{editor_.written(value.range).str(), ""};
    const auto lines = programLines(body, move_.to, names,
                                    [&](StringRef wish) { return editor_.reserveName(op_, wish); });
    if (!lines || lines->empty()) return false;
    editor_.insertBefore(op_, *lines);
    editor_.replace(value.range, names[body.yields[0]]);
    editor_.replace(value.typeRange, body.typeOf(body.yields[0]).str());
    write({&builtin_});
    return true;
  }

  /// An attribute that only one of the two ops obeys must not reach the other.
  bool survives(StringRef attribute, const Successor& successor) const {
    return llvm::is_contained(builtin_.attributeNames(move_.from), attribute) ==
               llvm::is_contained(successor.op->attributeNames(move_.to), attribute) &&
           !attribute.ends_with("putPermutation");
  }

  std::string clauses(const Successor& successor) const {
    std::string text;
    if (!successor.kind.empty()) {
      text = formatted(has(move_.to, Feature::BareElementwiseKind)
                           ? " <{0}>"
                           : " kind=#linalg.elementwise_kind<{0}>",
                       successor.kind);
    }
    if (successor.hasOwnMaps) {
      const std::string line = "\n" + indentAt(editor_.file().text(), op_.range.begin).str();
      text += " indexing_maps = [" + line + "  " +
              llvm::join(mapTexts(old_.instance), "," + line + "  ") + line + "]";
    }
    return text;
  }

  /// Everything after the name, anew.
  std::string operandsText(const Successor& successor, const std::string& head) {
    if (takesCallStyle(successor.op->name, move_.to)) {
      const std::string operands = typedOperands(editor_, op_.operands);
      const auto [names, types] = StringRef(operands).split(" : ");
      return formatted("({0}){1} : {2}{3}", names, head, types, resultClause(editor_, op_));
    }
    SmallVector<ir::Use, 4> inputs(op_.inputs());
    if (successor.swapsInputs) std::swap(inputs[0], inputs[1]);
    return head + insAndOuts(editor_, inputs, op_.outputs()) + resultClause(editor_, op_);
  }

  /// The dictionary between the name and `ins`, with the blanks before it; else an empty range.
  std::optional<Range> leadingDictionary() const {
    Range range = Range::at(op_.nameRange.end);
    const auto tokens = outerTokens(editor_.file().text(), {op_.nameRange.end, op_.range.end});
    if (!tokens.empty() && tokens[0].kind == Tok::LBrace) range.end = tokens[0].range.end;
    const bool holdsAll = llvm::all_of(op_.attributes, [&](const ir::NamedAttr& attribute) {
      return range.contains(attribute.nameRange);
    });
    return holdsAll ? std::optional(range) : std::nullopt;
  }

  void write(const Successor& successor) {
    const auto keeps = [&](StringRef name) { return survives(name, successor); };
    const bool keepsDictionary =
        !successor.castsUnsigned &&
        llvm::all_of(op_.attributes, [&](const ir::NamedAttr& entry) { return keeps(entry.name); });
    const bool keepsOperands =
        !successor.swapsInputs &&
        isCallStyle(editor_, op_) == takesCallStyle(successor.op->name, move_.to);
    renameOp(editor_, op_, "linalg." + successor.op->name.str(), move_.to);
    if (op_.operands.empty()) return;
    if (op_.isGenericForm) {
      // These had no operand segments, and their region could only yield the input.
      if (!takesCallStyle(builtin_.name, move_.from) || op_.fitting.contains(move_.to)) return;
      const std::string rest =
          operandsText(successor, dictionaryText(dictionaryEntries(editor_, op_, keeps)));
      return editor_.replace({op_.nameRange.begin, endOfForm(editor_.file().text(), op_)},
                             op_.name.str() + rest, &op_);
    }
    std::string head = clauses(successor);
    if (keepsDictionary && keepsOperands) {
      if (!head.empty()) editor_.insert(op_.nameRange.end, head);
      return;
    }
    std::vector<std::string> entries = dictionaryEntries(editor_, op_, keeps);
    if (successor.castsUnsigned) entries.emplace_back("cast = #linalg.type_fn<cast_unsigned>");
    head += dictionaryText(entries);
    if (const std::optional<Range> dictionary = leadingDictionary(); dictionary && keepsOperands) {
      return editor_.replace(*dictionary, head, &op_);
    }
    editor_.replace({op_.nameRange.end, endOfForm(editor_.file().text(), op_)},
                    operandsText(successor, head), &op_);
  }

  Editor& editor_;
  const ir::Op& op_;
  const op::BuiltinOp& builtin_;
  const Move move_;
  Meaning old_;
};

/// `"window"` was a reduction over a window; the generic form now takes attributes for strings.
void respellIterators(Editor& editor, const ir::Op& op) {
  const ir::NamedAttr* iterators = op.findAttr("iterator_types");
  if (iterators == nullptr) return;
  Range list = iterators->valueRange;
  if (editor.written(list).starts_with("#")) {
    for (const ir::AliasDef& alias : editor.file().unitAt(op.range.begin).aliases) {
      if (editor.written(alias.nameRange) == editor.written(list)) list = alias.valueRange;
    }
  }
  for (const ir::FileToken& token : editor.file().tokens().in(list)) {
    if (token.kind != Tok::String) continue;
    const StringRef written = editor.written(token.range).trim('"');
    const StringRef name = written == "window" ? "reduction" : written;
    if (op.isGenericForm) {
      editor.replace(token.range, formatted("#linalg.iterator_type<{0}>", name));
    } else if (name != written) {
      editor.replace(token.range, formatted("\"{0}\"", name));
    }
  }
}

void addOutputArgument(Editor& editor, const ir::Op& map) {
  if (map.regions.empty() || map.regions[0].blocks.empty() || map.outputs().size() != 1) return;
  const ir::Region& region = map.regions[0];
  const ir::Block& block = *region.blocks[0];
  const bool isShortForm = !block.ops.empty() && block.ops.back()->range.empty();
  if (isShortForm || block.arguments.size() != map.inputs().size()) return;
  const std::string argument =
      formatted("{0}: {1}", editor.unusedName(map, "init", {}), map.outputs()[0].type.element());
  const StringRef text = editor.file().text();
  if (!map.isGenericForm) {
    const ir::Token list = outerTokens(text, {map.range.begin, region.range.begin}).back();
    if (list.kind != Tok::LParen) return;
    editor.insert(list.range.end - 1, block.arguments.empty() ? argument : ", " + argument);
  } else if (!block.arguments.empty()) {
    editor.insert(block.arguments.back().typeRange.end, ", " + argument);
  } else if (block.labelRange.empty()) {
    editor.insert(region.range.begin + 1, " ^bb0(" + argument + "):");
  }
}

}  // namespace

void upgradeStructuredOp(Editor& editor, const ir::Op& op, Move move) {
  if (op.kind == OpKind::LinalgGeneric && has(move.to, Feature::IteratorAttributes))
    respellIterators(editor, op);
  if (op.kind == OpKind::LinalgMap && has(move.to, Feature::MapHasOutputArgument))
    addOutputArgument(editor, op);
  if (move.from == move.to || !ir::isBuiltin(op)) return;
  const op::BuiltinOp* builtin = op.definition->builtin;
  if (op.model != nullptr) {
    NamedOpUpgrade(editor, op, *builtin, move).run();
  } else if (!builtin->releases.contains(move.to)) {
    if (const auto meaning = meaningOf(op, move.from)) writeGeneric(editor, op, *meaning, move.to);
  }
}

}  // namespace oplens::rewrite
