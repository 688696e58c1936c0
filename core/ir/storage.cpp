#include "core/ir/storage.h"

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <llvm/Support/MemAlloc.h>

namespace oplens::ir {
namespace {

constexpr size_t kHugePage = size_t{2} << 20;

size_t alignmentOf(size_t size, size_t least) { return size >= kHugePage ? kHugePage : least; }

}  // namespace

void* SlabAllocator::Allocate(size_t size, size_t alignment) {
  void* slab = llvm::allocate_buffer(size, alignmentOf(size, alignment));
#ifdef MADV_HUGEPAGE
  if (size >= kHugePage) madvise(slab, size, MADV_HUGEPAGE);
#endif
  return slab;
}

void SlabAllocator::Deallocate(const void* slab, size_t size, size_t alignment) {
  llvm::deallocate_buffer(const_cast<void*>(slab), size, alignmentOf(size, alignment));
}

}  // namespace oplens::ir
