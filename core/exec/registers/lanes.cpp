#include "core/exec/registers/lanes.h"

#include <cstring>

#include <llvm/Support/MathExtras.h>

namespace oplens::exec::registers {

Lanes Lanes::ofNumber(TypedRegister number) {
  const uint32_t start = number.id * sizeof(Register);
  return {.header = number.id,
          .data = start,
          .origins = static_cast<uint32_t>(start + offsetof(Register, undefined)),
          .count = 1,
          .laneBytes = laneBytesOf(number.type),
          .element = number.type};
}

bool Lanes::findPoison(Register* r) const {
  OriginId any = 0;
  for (const OriginId origin : ArrayRef(originsIn(r), count)) any |= origin;
  if (any == 0) setDefined(r);
  return any != 0;
}

bool Lanes::isAllTrue(Register* r) const {
  const std::byte* lanes = dataIn(r);
  uint32_t all = 1;
  for (size_t lane = 0; lane < count; ++lane) all &= readWord<uint32_t>(lanes + 4 * lane);
  return all != 0;
}

void Lanes::read(Register* r, const View& view, Origins& table) const {
  const uint64_t mask = llvm::maxUIntN(element.width());
  withWordOf(bytesOf(element), [&]<typename Word>(Word) {
    const std::byte* from = view.data();
    for (size_t lane = 0; lane < count; ++lane) {
      setBits(r, lane, readWord<Word>(from + lane * sizeof(Word)) & mask);
    }
  });
  setDefined(r);
  if (view.buffer->isDefined()) return;
  OriginId* ids = trackOrigins(r);
  for (size_t lane = 0; lane < count; ++lane) {
    ids[lane] = table.idOf(view.buffer->originAt(view.byteAt(lane), bytesOf(element)));
  }
}

void Lanes::write(Register* r, const View& view, const Origins& table) const {
  withWordOf(bytesOf(element), [&]<typename Word>(Word) {
    std::byte* to = view.data();
    for (size_t lane = 0; lane < count; ++lane) {
      writeWord(to + lane * sizeof(Word), static_cast<Word>(bitsAt(r, lane)));
    }
  });
  view.setOrigin(table[originAt(r, 0)]);
  for (size_t lane = 1; mayHavePoison(r) && lane < count; ++lane) {
    view.buffer->setOrigin(view.byteAt(lane), bytesOf(element), table[originAt(r, lane)]);
  }
}

void copyLanes(Register* r, const Lanes& from, const Lanes& to) {
  r[to.header].undefined = r[from.header].undefined;
  if (from.data == to.data) return;
  std::memcpy(to.dataIn(r), from.dataIn(r), size_t{to.count} * to.laneBytes);
  if (from.mayHavePoison(r)) std::copy_n(from.originsIn(r), to.count, to.originsIn(r));
}

}  // namespace oplens::exec::registers
