#include "cli/heap.h"

#include <malloc.h>

#include <cstdlib>

#include <llvm/Support/Alignment.h>

#include "core/source/huge_pages.h"

namespace oplens::cli {

void prepareHeapForShortRun() {
#ifdef __GLIBC__
  constexpr int kReserve = 24 << 20;
  mallopt(M_MMAP_THRESHOLD, kReserve + kHugePage);
  mallopt(M_TRIM_THRESHOLD, 2 * kReserve);
  mallopt(M_TOP_PAD, kReserve / 2);  // Or another thread's heap grows a page at a time.
  static void* block = std::malloc(kReserve);
  if (block == nullptr) return;
  preferHugePages(block, kReserve);
  // Keeps only what lies before the first huge page, so that the next allocations start there.
  void* head = std::realloc(block, llvm::offsetToAlignedAddr(block, llvm::Align(kHugePage)) + 1);
  if (head != nullptr) block = head;
#endif
}

}  // namespace oplens::cli
