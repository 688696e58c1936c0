// Makes kernels from functions of single values. The loops are plain, and the compiler vectorizes
// each once for any processor and once for AVX2 with FMA, which only `math.fma` uses.
#pragma once

#include <type_traits>

#include "core/exec/fast/kernels/kernels.h"

#if defined(__x86_64__)
#define OPLENS_FOR_AVX2 gnu::target("avx2,fma")
#else
#define OPLENS_FOR_AVX2
#endif

namespace oplens::exec::fast {

/// `Loop::run<VectorBytes>` has the parameters of a `KernelFunction`.
template <typename Loop>
struct Compiled {
  [[gnu::flatten]] static bool portable(void* __restrict out, const void* __restrict a,
                                        const void* __restrict b, const void* __restrict c,
                                        size_t count, const Parameters& parameters) {
    return Loop::template run<16>(out, a, b, c, count, parameters);
  }
  [[gnu::flatten, OPLENS_FOR_AVX2]] static bool avx2(void* __restrict out, const void* __restrict a,
                                                     const void* __restrict b,
                                                     const void* __restrict c, size_t count,
                                                     const Parameters& parameters) {
    return Loop::template run<32>(out, a, b, c, count, parameters);
  }
};

template <typename Loop>
Kernel compile() {
  return {Compiled<Loop>::portable, Compiled<Loop>::avx2};
}

/// Calls a function with as many of the lanes as it takes, and the parameters if it takes them.
template <typename Function, typename A, typename B>
[[gnu::always_inline]] inline auto applyAt(size_t i, const void* a, const void* b, const void* c,
                                           const Parameters& parameters) {
  const A x = static_cast<const A*>(a)[i];
  if constexpr (std::is_invocable_v<Function, A>) {
    return Function{}(x);
  } else if constexpr (std::is_invocable_v<Function, A, Parameters>) {
    return Function{}(x, parameters);
  } else if constexpr (std::is_invocable_v<Function, A, B>) {
    return Function{}(x, static_cast<const B*>(b)[i]);
  } else if constexpr (std::is_invocable_v<Function, A, B, Parameters>) {
    return Function{}(x, static_cast<const B*>(b)[i], parameters);
  } else {
    return Function{}(x, static_cast<const B*>(b)[i], static_cast<const B*>(c)[i]);
  }
}

template <typename Function, typename Out, typename A, typename B>
struct LanewiseLoop {
  template <size_t>
  [[gnu::always_inline]] static bool run(void* out, const void* a, const void* b, const void* c,
                                         size_t count, const Parameters& parameters) {
    for (size_t i = 0; i < count; ++i) {
      static_cast<Out*>(out)[i] = static_cast<Out>(applyAt<Function, A, B>(i, a, b, c, parameters));
    }
    return true;
  }
};

template <typename Function, typename T>
struct GuardLoop {
  template <size_t>
  [[gnu::always_inline]] static bool run(void* /*out*/, const void* a, const void* b, const void* c,
                                         size_t count, const Parameters& parameters) {
    uint32_t failures = 0;
    for (size_t i = 0; i < count; ++i) {
      failures += applyAt<Function, T, T>(i, a, b, c, parameters) ? 0 : 1;
    }
    return failures == 0;
  }
};

template <typename Function, typename T>
struct FoldLoop {
  template <size_t>
  [[gnu::always_inline]] static bool run(void* out, const void* a, const void* /*b*/,
                                         const void* /*c*/, size_t count,
                                         const Parameters& /*parameters*/) {
    T value = *static_cast<T*>(out);
    for (size_t i = 0; i < count; ++i) value = Function{}(value, static_cast<const T*>(a)[i]);
    *static_cast<T*>(out) = value;
    return true;
  }
};

/// From a lambda without captures. Its first value is an `A`, and any others are `B`s.
template <typename Out, typename A = Out, typename B = A, typename Function>
Kernel lanewise(Function /*function*/) {
  return compile<LanewiseLoop<Function, Out, A, B>>();
}

template <typename Out, typename In>
Kernel conversion() {
  return lanewise<Out, In>([](In value) { return value; });
}

/// Fails unless the lambda holds for every lane.
template <typename T, typename Function>
Kernel guard(Function /*function*/) {
  return compile<GuardLoop<Function, T>>();
}

template <typename T, typename Function>
Arithmetic commutative(Function function) {
  return {lanewise<T>(function), compile<FoldLoop<Function, T>>()};
}

template <typename T>
Kernel comparison() {
  return lanewise<uint32_t, T>([](T a, T b, const Parameters& parameters) {
    const uint32_t relation = a < b ? Less : a == b ? Equal : a > b ? Greater : Unordered;
    return (relation & static_cast<uint32_t>(parameters.numbers[0])) != 0;
  });
}

/// Calls a generic lambda with a value of the type that has the lane's width.
template <typename NarrowType, typename WideType, typename Choose>
auto forLane(Lane lane, Choose choose) {
  return lane == Lane::Wide ? choose(WideType{}) : choose(NarrowType{});
}

template <typename Choose>
auto forIntegers(Lane lane, Choose choose) {
  return forLane<uint32_t, uint64_t>(lane, choose);
}

template <typename Choose>
auto forFloats(Lane lane, Choose choose) {
  return forLane<float, double>(lane, choose);
}

}  // namespace oplens::exec::fast
