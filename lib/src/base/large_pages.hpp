#pragma once

#include <cstddef>
#include <memory>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace clrecur::base {

/// A hint for fresh memory that will be filled at once, where faults of small pages cost more than the
/// filling.
inline void prefer_large_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
  constexpr std::size_t large_page = std::size_t{2} << 20;
  if (bytes >= 2 * large_page && std::align(large_page, large_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / large_page * large_page, MADV_HUGEPAGE);
  }
#endif
}

/// A hint that has the system supply the pages of fresh memory now, so that several threads can share that
/// work.
inline void fetch_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  constexpr int populate_write = 23;  // which older headers lack, and older kernels refuse
  constexpr std::size_t page = std::size_t{64} << 10;
  if (std::align(page, page, memory, bytes) != nullptr) madvise(memory, bytes / page * page, populate_write);
#endif
}

template <class Values>
void reserve_large(Values& values, std::size_t count) {
  values.reserve(count);
  prefer_large_pages(values.data(), count * sizeof *values.data());
}

}  // namespace clrecur::base
