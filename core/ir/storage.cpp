#include "core/ir/storage.h"

#include <llvm/Support/MemAlloc.h>

#include "core/source/huge_pages.h"

namespace oplens::ir {
namespace {

size_t alignmentOf(size_t size, size_t least) { return size >= kHugePage ? kHugePage : least; }

}  // namespace

void* SlabAllocator::Allocate(size_t size, size_t alignment) {
  void* slab = llvm::allocate_buffer(size, alignmentOf(size, alignment));
  preferHugePages(slab, size);
  return slab;
}

void SlabAllocator::Deallocate(const void* slab, size_t size, size_t alignment) {
  llvm::deallocate_buffer(const_cast<void*>(slab), size, alignmentOf(size, alignment));
}

}  // namespace oplens::ir
