#include "core/ir/parse/op_parser.h"

#include <utility>

#include <llvm/Support/SaveAndRestore.h>

#include "core/ir/parse/dominance.h"
#include "core/ir/parse/format_reader.h"
#include "core/ir/parse/function_bodies.h"
#include "core/ir/parse/skimmer.h"
#include "core/source/text.h"
#include "core/types/feature.h"

namespace oplens::ir {
namespace {

/// Whether the token can start no op, and was meant as a part of the one before it.
bool atLeftover(const Cursor& in) {
  using enum Tok;
  if (in.at(Arrow) || in.at(Colon) || in.at(Comma)) return true;
  return !in.token().startsLine &&
         llvm::is_contained({LParen, RParen, LSquare, RSquare, Less, Greater, Equal}, in.kind());
}

}  // namespace

ReadOps OpParser::parseUnit() {
  Unit& unit = in.unit();
  unit.body = storage.make<Block>({.range = unit.range});
  file_.tables.shared.blobs.clear();
  file_.opNames.startUnit();
  file_.names.startUnit(in);
  FunctionBodies bodies(in, file_);
  const llvm::SaveAndRestore postponing(bodies_, &bodies);
  while (!in.at(Tok::End)) {
    if (atOp()) {
      bodies.readAlongside([&] {
        while (atOp()) openOps_.push_back(parseOp(*unit.body));
      });
    } else if (in.at(Tok::MetadataBegin)) {
      metadata();
    } else {
      aliasDefinition();
    }
  }
  unit.body->ops = storage.copy(openOps_);
  bodies.mergeInto(read_);
  finishNames();
  file_.tables.shared.aliases.finishUnit(in);
  return std::move(read_);
}

ReadOps OpParser::parseBodies(ArrayRef<PostponedBody> bodies) {
  file_.tables.spareNodes = spareNodesFor(bodies.back().braces.end - bodies.front().braces.begin);
  file_.names.startUnit(in);
  for (const PostponedBody& body : bodies) parseBody(body);
  finishNames();
  return std::move(read_);
}

void OpParser::parseBody(const PostponedBody& body) {
  in.restart(body.braces, body.depth);
  missingBraces_ = 0;
  if (drafts_.empty()) drafts_.emplace_back();
  Draft& draft = drafts_.front();
  draft.start(*body.function);
  draft.arguments.assign(body.arguments.begin(), body.arguments.end());
  depth_ = 1;
  in.op = body.function;
  region(draft);
  // After a syntax error, the body may seem to end before its brace.
  while (!in.at(Tok::End)) terms.skipToken();
  if (draft.regions.empty()) return;
  Region& own = body.function->regions.front();
  own.blocks = draft.regions.front().blocks;
  own.slotCount = draft.regions.front().slotCount;
  link(own, *body.function);
}

bool OpParser::atOp() const {
  return !llvm::is_contained({Tok::End, Tok::MetadataBegin, Tok::HashId, Tok::BangId}, in.kind());
}

void OpParser::aliasDefinition() {
  const bool isType = in.at(Tok::BangId);
  const bool isAlias = isAliasName(in.spelling());
  AliasDef alias{.nameRange = in.bump()};
  if (!isAlias) in.fail(alias.nameRange, "the name of an alias cannot hold '.' or '<'");
  in.expect(Tok::Equal);
  const bool hasKeyword = isType && in.atWord("type");
  if (hasKeyword) {
    in.note(SpellingKind::TypeKeyword, in.bump(), releasesWith(Feature::TypeAliasKeyword));
  }
  if (in.token().startsLine && statements().atTopLevelItem())
    in.expected(isType ? "a type" : "an attribute");
  const Offset begin = in.here();
  const size_t faults = in.faults.size();
  const Type type = isType ? terms.type() : Type();
  const Attr attribute = isType ? Attr() : terms.attribute();
  alias.valueRange = in.since(begin);
  if (isType && !hasKeyword) {
    in.note(SpellingKind::NoTypeKeyword, alias.valueRange,
            releasesWithout(Feature::TypeAliasKeyword));
  }
  if (!in.isHalted() && in.faults.size() == faults) {
    alias.type = type;
    alias.attribute = attribute;
  }
  skipToTopLevelItem();
  alias.range = in.since(alias.nameRange.begin);
  file_.tables.shared.aliases.define(in, std::move(alias));
}

void OpParser::metadata() {
  const Offset begin = in.here();
  terms.metadata();
  if (in.isHalted()) {
    in.resume();
    while (!in.at(Tok::End) && !in.eat(Tok::MetadataEnd)) in.bump();
  }
  in.unit().metadata.push_back(in.since(begin));
}

void OpParser::skipToTopLevelItem() {
  if (!in.isHalted()) return;
  in.resume();
  while (!in.at(Tok::End) && !statements().atNextItem(false, true)) {
    const bool isName = in.at(Tok::HashId) || in.at(Tok::BangId);
    const Range skipped = in.bump();
    if (isName) Aliases::mentionAllIn(in, skipped);
  }
}

Op& OpParser::newOp(Block& block) {
  Op* op = storage.make<Op>({.range = Range::at(in.here()), .parent = &block});
  read_.ops.push_back(op);
  return *op;
}

void OpParser::finishNames() {
  file_.names.finishUnit();
  checkDominance(in, file_.names.earlyUses(), branchingRegions_);
}

Op* OpParser::parseOp(Block& block) {
  Op& op = newOp(block);
  if (depth_ == drafts_.size()) drafts_.emplace_back();
  Draft& draft = drafts_[depth_++];
  draft.start(op);
  Op* const outer = std::exchange(in.op, &op);
  in.openBraces = 0;

  if (in.at(Tok::ValueId)) resultNames(draft);
  const bool hasName =
      in.at(Tok::String) || (in.at(Tok::BareId) && !(in.token().startsLine && in.atWord("return") &&
                                                     !draft.resultNames.empty()));
  if (hasName) {
    file_.opNames.read(in, op);
  } else {
    op.nameRange = Range::at(std::max(in.lastEnd(), op.range.begin));
    in.expected(draft.resultNames.empty() ? "an op" : "the name of an op");
  }

  draft.makeGroups(op.isGenericForm ? nullptr : op.definition);
  if (op.isGenericForm) {
    genericForm(draft);
  } else if (op.definition != nullptr) {
    readCustomForm(*this, draft);
  } else {
    op.reading = Reading::Skimmed;
    if (hasName) skimRestOfOp(*this, draft);
  }
  draft.formEnd = in.lastEnd();
  terms.optionalLocation();
  if (atLeftover(in)) {
    in.fail(in.token().range,
            formatted("'{0}' is complete before this '{1}'", op.name, in.spelling()));
  }
  if (in.isHalted()) recover(draft);

  op.range.end = in.lastEnd();
  finish(draft);
  read_.fitting &= op.fitting;
  in.op = outer;
  --depth_;
  return &op;
}

void OpParser::resultNames(Draft& draft) {
  do {
    if (!in.at(Tok::ValueId)) {
      in.expected("a name such as '%x'");
      return;
    }
    ResultName& result = draft.resultNames.emplace_back(ResultName{in.bump()});
    if (!in.eat(Tok::Colon)) continue;
    const Offset begin = in.here();
    const int64_t count = terms.integer();
    if (count < 1) in.fail(in.since(begin), "a name stands for at least one result");
    if (in.isHalted() || !terms.spend(count, in.since(begin))) return;
    result.count = count;
  } while (in.eat(Tok::Comma));
  in.expect(Tok::Equal);
}

void OpParser::recover(Draft& draft) {
  draft.op->isBroken = true;
  in.resume();
  // Whatever else happens, the op must take a token. A region that it opens is better skimmed.
  const bool isEmpty = in.lastEnd() <= draft.op->range.begin;
  if (isEmpty && !in.at(Tok::LBrace)) in.bump();
  skimBrokenOp(*this, draft);
}

}  // namespace oplens::ir
