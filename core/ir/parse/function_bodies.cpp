// In a large unit, the bodies of functions are read last and on several threads. A body sees
// nothing around it but aliases, so the unit's parser only finds its closing brace and goes on.
// What the threads find is merged in the order of the text, whatever their number.
#include <memory>
#include <mutex>

#include "core/ir/parse/op_parser.h"
#include "core/source/parallel.h"

namespace oplens::ir {
namespace {

constexpr size_t kLeastBytesToShare = size_t{512} << 10;
constexpr size_t kBytesPerBatch = size_t{128} << 10;

}  // namespace

/// Some bodies in a row, and all that reading them has found.
struct OpParser::Batch {
  ArrayRef<PostponedBody> bodies;
  Unit unit;
  std::vector<Range> comments;
  std::optional<Cursor> cursor;
  ReadOps read;
};

bool OpParser::postponeBody(Draft& draft) {
  Op& op = *draft.op;
  if (!mayPostpone_ || in.unit().range.size() < kLeastBytesToShare || op.isBroken ||
      op.isGenericForm || !op.has(Trait::FunctionLike) || !op.surelyHas(Trait::IsolatedFromAbove) ||
      op.definition->regions.size() != 1 || !draft.regions.empty() || file_.names.hasValues()) {
    return false;
  }
  // A lost brace is best placed by reading on, which also keeps it from being sought again.
  const std::optional<Offset> end =
      Lexer(in.text(), {in.here(), in.unit().range.end}).endOfBraces();
  const std::optional<size_t> closerColumn = end ? columnOf(in.text(), *end - 1) : std::nullopt;
  mayPostpone_ = end && (!closerColumn || closerColumn == columnOf(in.text(), op.range.begin));
  if (!mayPostpone_) return false;

  const Range braces{in.here(), *end};
  postponed_.push_back({&op, braces, storage.copy(draft.arguments), in.depth()});
  draft.arguments.clear();
  draft.regions.push_back({.range = braces});
  in.skipTo(*end);
  return true;
}

void OpParser::readBody(const PostponedBody& body) {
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

void OpParser::readBatch(Batch& batch, FileState& file) const {
  Cursor& cursor = batch.cursor.emplace(in.text(), batch.unit, batch.comments);
  OpParser parser(cursor, file);
  parser.mayPostpone_ = false;
  file.tables.spareNodes =
      spareNodesFor(batch.bodies.back().braces.end - batch.bodies.front().braces.begin);
  file.opNames.startUnit(file_.opNames.unitFits());
  file.names.startUnit(cursor);
  for (const PostponedBody& body : batch.bodies) parser.readBody(body);
  parser.finishNames();
  batch.read = std::move(parser.read_);
}

void OpParser::readPostponedBodies() {
  std::deque<Batch> batches;
  for (ArrayRef<PostponedBody> rest = postponed_; !rest.empty();) {
    const size_t end = rest.front().braces.begin + kBytesPerBatch;
    batches.push_back({rest.take_while([&](const auto& body) { return body.braces.begin < end; })});
    rest = rest.drop_front(batches.back().bodies.size());
  }
  if (batches.empty()) return;

  Jobs jobs(batches.size());
  std::mutex adding;
  onThreads(batches.size(), [&] {
    std::unique_lock lock(adding);
    Storage& own = *storage.ofThreads.emplace_back(std::make_unique<Storage>(storage.sharedTypes));
    lock.unlock();
    FileState file(in.text(), own, file_.options, file_.tables.aliases);
    file.tables.blobs = file_.tables.blobs;
    while (const std::optional<size_t> job = jobs.take()) readBatch(batches[*job], file);
  });

  for (Batch& batch : batches) {
    in.absorb(*batch.cursor);
    llvm::append_range(read_.ops, batch.read.ops);
    read_.fitting &= batch.read.fitting;
  }
  in.restoreOrder();
}

}  // namespace oplens::ir
