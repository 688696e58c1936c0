#include <string>
#include <vector>

#include "core/ir/file.h"
#include "core/ir/lexer.h"
#include "core/source/text.h"

namespace oplens::ir {
namespace {

class Printer {
 public:
  explicit Printer(StringRef text) : text_(text) {
    if (text.starts_with(kByteOrderMark)) ownTextTo(kByteOrderMark.size());
  }

  std::string finish() && { return std::move(printed_); }

  void unit(const Unit& unit) {
    struct Item {
      Range range;
      const Op* op = nullptr;
    };
    if (unit.foreignSize > 0) ownTextTo(unit.code().begin);
    std::vector<Item> items;
    for (const AliasDef& alias : unit.aliases) items.push_back({alias.range});
    for (const Range metadata : unit.metadata) items.push_back({metadata});
    for (const Op* topLevel : unit.body->ops) items.push_back({topLevel->range, topLevel});
    llvm::sort(items, [](const Item& a, const Item& b) { return a.range < b.range; });
    for (const Item& item : items) {
      if (item.op != nullptr) {
        op(*item.op);
      } else {
        triviaTo(item.range.begin);
        ownTextTo(item.range.end);
      }
    }
    triviaTo(unit.range.end);
  }

 private:
  void op(const Op& op) {
    triviaTo(op.range.begin);
    SmallVector<const Region*, 2> written;
    for (const Region& each : op.regions) {
      if (!each.range.empty()) written.push_back(&each);
    }
    llvm::sort(written, [](const Region* a, const Region* b) { return a->range < b->range; });
    for (const Region* each : written) {
      ownTextTo(each->range.begin);
      region(*each);
    }
    ownTextTo(op.range.end);
  }

  void region(const Region& region) {
    mark("{");
    for (const Block* block : region.blocks) {
      if (!block->labelRange.empty()) {
        triviaTo(block->labelRange.begin);
        ownTextTo(block->ops.empty() ? block->range.end : block->ops.front()->range.begin);
      }
      for (const Op* inner : block->ops) op(*inner);
    }
    const bool isClosed = at_ < region.range.end;
    if (!isClosed) return;
    triviaTo(region.range.end - 1);
    mark("}");
  }

  void mark(StringRef punctuation) {
    printed_ += punctuation;
    at_ += punctuation.size();
  }

  void ownTextTo(Offset end) {
    printed_ += text_.slice(at_, end);
    at_ = end;
  }

  /// A token that lies between nodes is not part of the tree, and so is not printed.
  void triviaTo(Offset end) {
    Lexer lexer(text_, {at_, end});
    for (Token token = lexer.next(); token.kind != Tok::End; token = lexer.next()) {
      ownTextTo(token.kind == Tok::Comment ? token.range.end : token.range.begin);
      at_ = token.range.end;
    }
    ownTextTo(end);
  }

  StringRef text_;
  Offset at_ = 0;
  std::string printed_;
};

}  // namespace

std::string print(const File& file) {
  Printer printer(file.text());
  for (const Unit& unit : file.units()) printer.unit(unit);
  return std::move(printer).finish();
}

}  // namespace oplens::ir
