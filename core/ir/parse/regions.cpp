#include <utility>

#include "core/ir/parse/function_bodies.h"
#include "core/ir/parse/op_parser.h"
#include "core/ir/parse/units.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

ScopeKind scopeOf(const Op& op) {
  return {.isIsolated = op.surelyHas(Trait::IsolatedFromAbove),
          .mayShadow = op.reading != Reading::Exact || (!op.isGenericForm && !op.isCertain())};
}

}  // namespace

void OpParser::region(Draft& draft) {
  if (!in.at(Tok::LBrace)) return in.expect(Tok::LBrace);
  // What is read from here on cannot be taken back.
  const bool isDoubtful =
      in.isGuessing() && draft.op->reading == Reading::Approximate && !statements().atRegion(false);
  if (isDoubtful || (in.isGuessing() && !in.guessHolds())) return in.abandon();
  if (bodies_ != nullptr && bodies_->postpone(draft)) return;
  const Cursor::OutsideGuess outside(in);
  const Cursor::Level level(in);
  const Range opener = in.bump();
  if (in.previous().kind != Tok::LBrace) return;  // It nests too deeply.
  const Op* const outer = std::exchange(in.enclosingOp, draft.op);
  file_.names.open(scopeOf(*draft.op));
  for (const MutableArrayRef<Value> values : draft.guessedValues) {
    file_.names.define(values.front().nameRange, values, Certainty::Guessed);
  }
  // Carrying them all on to every later region would take quadratic time.
  constexpr size_t kMostCarried = 256;
  if (draft.guessedValues.size() > kMostCarried) {
    draft.guessedValues.erase(draft.guessedValues.begin(),
                              draft.guessedValues.end() - kMostCarried);
  }

  const std::optional<size_t> indent = columnOf(in.text(), draft.op->range.begin);
  SmallVector<Block*, 1> blocks;
  if (!in.at(Tok::RBrace) || !draft.op->isGenericForm) {
    do {
      blocks.push_back(parseBlock(draft, blocks.empty(), indent));
    } while (in.at(Tok::BlockId));
  }
  if (std::exchange(draft.lostItsBrace, false) || !in.eat(Tok::RBrace)) {
    in.report(FaultKind::SyntaxError, opener, "this '{' is never closed");
    draft.op->isBroken = true;
  }
  draft.regions.push_back({.range = in.since(opener.begin),
                           .blocks = storage.copy(blocks),
                           .slotCount = file_.names.close()});
  in.enclosingOp = outer;
  in.openBraces = 0;
}

Block* OpParser::parseBlock(Draft& draft, bool isEntry, std::optional<size_t> indent) {
  Block& block = *storage.make<Block>();
  const Offset begin = in.at(Tok::BlockId) ? in.here() : in.lastEnd();
  if (in.at(Tok::BlockId)) {
    const bool hasOwnArguments = llvm::any_of(draft.arguments, [](const Argument& argument) {
      return argument.certainty == Certainty::Sure;
    });
    if (isEntry && hasOwnArguments && !draft.op->isBroken) {
      in.report(FaultKind::SyntaxError, in.token().range,
                "the op has named the arguments of this block, so it takes no label");
    }
    blockHeader(draft, block);
  }
  addArguments(draft, block);

  const size_t first = openOps_.size();
  const std::optional<size_t> bodyIndent = columnOf(in.text(), in.here());
  const bool isIndented = indent && bodyIndent > indent;
  while (!in.at(Tok::BlockId) && !in.at(Tok::End)) {
    draft.lostItsBrace = isIndented && lacksClosingBrace(*indent);
    if (draft.lostItsBrace || in.at(Tok::RBrace)) break;
    openOps_.push_back(parseOp(block));
  }
  block.ops = storage.copy(ArrayRef(openOps_).drop_front(first));
  openOps_.resize(first);
  block.range = {begin, in.lastEnd()};
  return &block;
}

void OpParser::blockHeader(Draft& draft, Block& block) {
  block.labelRange = in.bump();
  file_.names.defineBlock(block);
  if (in.at(Tok::LParen)) in.list(Tok::LParen, Tok::RParen, [&] { typedArgument(draft); });
  in.expect(Tok::Colon);
  if (!in.isHalted()) return;
  draft.op->isBroken = true;
  in.resume();
  while (!in.at(Tok::End) && !in.at(Tok::RBrace) && !statements().atNextItem(false, true)) {
    if (in.at(Tok::ValueId)) draft.arguments.push_back({in.token().range, {}, Certainty::Guessed});
    in.bump();
  }
}

void OpParser::addArguments(Draft& draft, Block& block) {
  block.arguments = storage.makeArray<Value>(draft.arguments.size());
  for (auto [position, argument] : llvm::enumerate(draft.arguments)) {
    Value& value = block.arguments[position];
    value = {.nameRange = argument.name,
             .typeRange = argument.type.range,
             .type = argument.type.type,
             .ownerBlock = &block,
             .position = static_cast<uint32_t>(position)};
    file_.names.assignSlot(value);
    if (argument.name.empty()) continue;
    file_.names.define(argument.name, value, argument.certainty);
    if (argument.certainty == Certainty::Guessed) draft.guessedValues.push_back(value);
  }
  draft.arguments.clear();
}

// Without this, one lost `}` would put all the rest of the file into the region. Indentation shows
// where it was, and is believed only as often as the unit is short of braces.
bool OpParser::lacksClosingBrace(size_t opIndent) {
  if (!in.token().startsLine) return false;
  const size_t column = columnOf(in.text(), in.here()).value_or(SIZE_MAX);
  if (column > opIndent || (column == opIndent && in.at(Tok::RBrace))) return false;
  if (!missingBraces_) missingBraces_ = unclosedBraces(in.text(), in.unit().range);
  return (*missingBraces_)-- > 0;
}

Op* OpParser::payload(Draft& draft) {
  const Offset begin = in.bump().begin;
  ++in.openBraces;
  if (!in.at(Tok::BareId)) {
    in.expected("the name of an op, such as 'arith.addf'");
    return nullptr;
  }
  Block* block = storage.make<Block>();
  Op& op = newOp(*block);
  in.op = &op;
  file_.opNames.read(in, op);
  read_.fitting &= op.fitting;
  SmallVector<NamedAttr, 2> attributes;
  if (in.at(Tok::LBrace)) terms.dictionary(attributes, Placement::Dictionary);
  op.attributes = storage.copy(attributes);
  op.range.end = in.lastEnd();
  in.op = draft.op;

  block->range = op.range;
  block->ops = storage.copy(ArrayRef<Op*>(&op));
  in.expect(Tok::RBrace);
  if (!in.isHalted()) --in.openBraces;
  op.isBroken = true;  // Until it is complete.
  draft.regions.push_back({.range = in.since(begin), .blocks = storage.copy(ArrayRef(block))});
  return &op;
}

void OpParser::completePayload(Draft& draft, Op& payload) {
  const ArrayRef<WrittenType> inputs = draft.group("inputs").types;
  const ArrayRef<WrittenType> outputs = draft.group("outputs").types;
  if (in.isHalted() || outputs.empty()) return;
  Block& block = *payload.parent;
  for (const WrittenType& operand : llvm::concat<const WrittenType>(inputs, outputs)) {
    draft.arguments.push_back({.type = {operand.type.element()}});
  }
  addArguments(draft, block);

  const auto setOperands = [&](Op& user, ArrayRef<Value*> values) {
    user.operands = storage.makeArray<Use>(values.size());
    for (auto [use, value] : llvm::zip(user.operands, values)) {
      use = {.range = Range::at(payload.range.end), .type = value->type, .user = &user};
      Names::link(use, *value);
    }
  };
  SmallVector<Value*, 4> operands;
  const bool isReduction = draft.op->kind == OpKind::LinalgReduce;
  if (isReduction) operands.push_back(&block.arguments.back());
  for (Value& argument : block.arguments.drop_back()) operands.push_back(&argument);
  setOperands(payload, operands);
  if (payload.kind == OpKind::Scalar) {
    payload.segmentSizes = storage.copy(GroupSizes(operands.size(), 1));
  }
  payload.results =
      *storage.make<Value>({.type = block.arguments.back().type, .definingOp = &payload});
  file_.names.assignSlot(payload.results.front());

  const OpDefinition* definition = payload.definition;
  if (payload.kind == OpKind::None) payload.reading = Reading::Skimmed;
  payload.isBroken = payload.kind != OpKind::None &&
                     (payload.kind != OpKind::Scalar || definition->results().size() != 1);
  if (payload.kind == OpKind::Scalar && definition->operandGroupCount != operands.size()) {
    in.report(&payload, FaultKind::OperandCount, payload.nameRange,
              formatted("'{0}' takes {1}, but gets {2} here", payload.name,
                        counted(definition->operandGroupCount, "operand"), operands.size()));
  }

  Op& yield = newOp(block);
  yield.define(*file_.opNames.find("linalg.yield"));
  yield.range = yield.nameRange = Range::at(payload.range.end);
  setOperands(yield, &payload.results.front());
  block.ops = storage.copy(ArrayRef<Op*>{&payload, &yield});
}

}  // namespace oplens::ir
