#include "core/exec/fast/kernels/compile.h"

namespace oplens::exec::fast {
namespace {

template <typename Element>
using LaneFor = std::conditional_t<sizeof(Element) == 8, uint64_t, uint32_t>;

/// A kernel whose lambda does the work of one lane, given its position.
template <typename Function>
struct IndexedLoop {
  template <size_t>
  [[gnu::always_inline]] static bool run(void* out, const void* a, const void* b, const void* /*c*/,
                                         size_t count, const Parameters& parameters) {
    const auto stride = static_cast<int64_t>(parameters.numbers[0]);
    for (int64_t i = 0; i < static_cast<int64_t>(count); ++i) Function{}(out, a, b, i, stride);
    return true;
  }
};

template <typename Function>
Kernel indexed(Function /*function*/) {
  return compile<IndexedLoop<Function>>();
}

template <typename T>
const T& elementAt(const void* base, int64_t bytes) {
  return *reinterpret_cast<const T*>(static_cast<const std::byte*>(base) + bytes);
}

template <typename Choose>
Kernel forElements(size_t bytes, Choose choose) {
  if (bytes == 1) return choose(uint8_t{});
  if (bytes == 2) return choose(uint16_t{});
  return bytes == 4 ? choose(uint32_t{}) : choose(uint64_t{});
}

}  // namespace

InstructionSet bestInstructionSet() {
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return InstructionSet::Avx2;
#endif
  return InstructionSet::Portable;
}

Kernel loadKernel(size_t bytes, bool isDense) {
  return forElements(bytes, [&]<typename T>(T) {
    if (isDense) return conversion<LaneFor<T>, T>();
    return indexed([](void* out, const void* a, const void*, int64_t i, int64_t stride) {
      static_cast<LaneFor<T>*>(out)[i] = elementAt<T>(a, i * stride);
    });
  });
}

Kernel storeKernel(size_t bytes, bool isDense) {
  return forElements(bytes, [&]<typename T>(T) {
    if (isDense) return conversion<T, LaneFor<T>>();
    return indexed([](void* out, const void* a, const void*, int64_t i, int64_t stride) {
      *reinterpret_cast<T*>(static_cast<std::byte*>(out) + i * stride) =
          static_cast<T>(static_cast<const LaneFor<T>*>(a)[i]);
    });
  });
}

Kernel gatherKernel(size_t bytes) {
  return forElements(bytes, []<typename T>(T) {
    return indexed([](void* out, const void* a, const void* b, int64_t i, int64_t) {
      static_cast<LaneFor<T>*>(out)[i] = elementAt<T>(a, static_cast<const int64_t*>(b)[i]);
    });
  });
}

Kernel splatKernel(Lane lane) {
  return forIntegers(lane, []<typename T>(T) {
    return indexed([](void* out, const void* a, const void*, int64_t i, int64_t) {
      static_cast<T*>(out)[i] = elementAt<T>(a, 0);
    });
  });
}

Kernel countKernel(Lane lane) {
  return forIntegers(lane, []<typename T>(T) {
    return indexed([](void* out, const void* a, const void*, int64_t i, int64_t) {
      static_cast<T*>(out)[i] = static_cast<T>(elementAt<int64_t>(a, 0)) + static_cast<T>(i);
    });
  });
}

Kernel resizeKernel(Lane from, Lane to) {
  return forIntegers(from, [&]<typename From>(From) {
    return forIntegers(to, []<typename To>(To) { return conversion<To, From>(); });
  });
}

Kernel selectKernel(Lane lane) {
  return forIntegers(lane, []<typename T>(T) {
    return lanewise<T, uint32_t, T>([](uint32_t chooseFirst, T a, T b) {
      const T mask = T{0} - chooseFirst;
      return (a & mask) | (b & ~mask);
    });
  });
}

}  // namespace oplens::exec::fast
