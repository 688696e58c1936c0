#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/exec/fast/aligned_bytes.h"
#include "core/exec/fast/schedule.h"

namespace oplens::exec::fast {

/// A graph, arranged into the loops of a schedule, with the strips it works on. Each thread has
/// its own.
class Machine {
 public:
  Machine(const Graph& graph, const Schedule& schedule, InstructionSet instructions);
  Machine(Machine&&) noexcept = default;

  /// Loops that the schedule lacks stay at the start of the box. False if a kernel failed.
  bool run(const Box& box);

 private:
  friend class MachineBuilder;

  /// A position in `registers_`, each of which points at a strip or at an operand's elements.
  using Register = uint32_t;

  enum class Count : uint8_t {
    One,      ///< The value is the same in every lane.
    Current,  ///< The iterations that are left of the lane loop, up to a strip.
    Full,
  };

  struct Step {
    enum class Kind : uint8_t { Call, Address, Swap };

    Kind kind = Kind::Call;
    Count count = Count::One;
    Register result = 0;
    std::array<Register, 3> operands{};
    KernelFunction kernel = nullptr;
    unsigned cursor = 0;  ///< For `Address`: the cursor whose current element it points at.
    Parameters parameters;
  };

  /// A stream, with only the loops that move it.
  struct Cursor {
    std::byte* base = nullptr;
    bool startsAtBox = false;
    std::byte* const* anchor = nullptr;
    SmallVector<std::pair<unsigned, int64_t>, 4> strides;
    int64_t bias = 0;
  };

  /// Level 0 is outside all loops, and level N is the body of the Nth.
  struct Level {
    std::vector<Step> enter;
    std::vector<Step> leave;  ///< After the loops inside.
  };

  bool runLevel(size_t level, const Box& box);
  bool runSteps(const std::vector<Step>& steps);

  Schedule schedule_;
  std::vector<Level> levels_;
  std::vector<Cursor> cursors_;
  std::vector<AlignedBytes> strips_;
  std::vector<void*> registers_;
  std::vector<int64_t> position_;
  std::array<size_t, 3> counts_{};  ///< By `Count`.
};

}  // namespace oplens::exec::fast
