// Has several threads prepare the memory of NumPy's largest arrays, and keeps it for the next ones. The
// system hands such memory out page by page, which takes longer than most of what NumPy does with it.
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <mutex>
#include <thread>
#include <vector>

#include "bindings.hpp"

namespace clrecur::python {
namespace {

namespace nb = nanobind;

/// As PyDataMem_Handler of NumPy.
struct MemoryHandler {
  char name[127];
  std::uint8_t version;
  void* context;
  void* (*allocate)(void* context, std::size_t bytes);
  void* (*allocate_zeros)(void* context, std::size_t count, std::size_t size);
  void* (*reallocate)(void* context, void* memory, std::size_t bytes);
  void (*release)(void* context, void* memory, std::size_t bytes);
};

// The C library itself reuses smaller blocks.
constexpr std::size_t large_block = std::size_t{32} << 20;
constexpr std::size_t block_step = std::size_t{2} << 20;

class LargeBlocks {
 public:
  const MemoryHandler* plain = nullptr;
  std::size_t threads = 1;
  std::size_t capacity = 0;  ///< of the idle blocks

  [[nodiscard]] bool takes(std::size_t bytes) const { return bytes >= large_block && bytes <= capacity / 2; }

  /// Arrays of nearly one size, such as a signal and its spectrum, get blocks of one size.
  [[nodiscard]] std::size_t room_for(std::size_t bytes) const {
    return takes(bytes) ? (bytes / block_step + 1) * block_step : bytes;
  }

  void* allocate(std::size_t bytes) {
    const std::size_t room = room_for(bytes);
    void* memory = nullptr;
    bool prepares = false;
    if (const std::unique_lock lock{mutex_, std::try_to_lock}) {
      const auto found = std::ranges::find(idle_, room, &Block::bytes);
      if (found != idle_.end()) {
        memory = found->memory;
        idle_bytes_ -= room;
        idle_.erase(found);
      } else if (fresh_bytes_ + room <= capacity) {
        // A script may never touch what it allocates, so only this much is made real in advance.
        fresh_bytes_ += room;
        prepares = true;
      }
    }
    prepares = prepares || memory != nullptr;
    if (memory == nullptr) memory = plain->allocate(plain->context, room);
    if (memory != nullptr && prepares) clear(static_cast<char*>(memory), bytes);
    return memory;
  }

  void release(void* memory, std::size_t bytes) {
    // A lock that is never waited for cannot hang a forked child.
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock || memory == nullptr) return plain->release(plain->context, memory, bytes);
    const Block block{memory, room_for(bytes)};
    while (idle_bytes_ + block.bytes > capacity) {
      plain->release(plain->context, idle_.front().memory, idle_.front().bytes);
      idle_bytes_ -= idle_.front().bytes;
      idle_.erase(idle_.begin());
    }
    idle_.push_back(block);
    idle_bytes_ += block.bytes;
  }

 private:
  struct Block {
    void* memory;
    std::size_t bytes;
  };

  /// Scripts that read what they have not written then still find the zeros of fresh pages.
  void clear(char* memory, std::size_t bytes) const {
    const std::size_t share = std::max(bytes / threads + 1, 2 * block_step);
    std::vector<std::thread> helpers;
    try {
      for (; bytes > share; bytes -= share)
        helpers.emplace_back([part = memory + bytes - share, share] { std::memset(part, 0, share); });
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): this thread does the rest
    }
    std::memset(memory, 0, bytes);
    for (std::thread& helper : helpers) helper.join();
  }

  std::mutex mutex_;
  std::vector<Block> idle_;
  std::size_t idle_bytes_ = 0;
  std::size_t fresh_bytes_ = 0;
};

// Arrays may be freed at any time until the process ends, so it is never destroyed.
LargeBlocks* large_blocks = nullptr;

MemoryHandler memory_handler{
    "clrecur",
    1,
    nullptr,
    [](void* context, std::size_t bytes) {
      return large_blocks->takes(bytes) ? large_blocks->allocate(bytes)
                                        : large_blocks->plain->allocate(context, bytes);
    },
    [](void* context, std::size_t count, std::size_t size) {
      return large_blocks->takes(count * size)
                 ? large_blocks->plain->allocate_zeros(context, large_blocks->room_for(count * size), 1)
                 : large_blocks->plain->allocate_zeros(context, count, size);
    },
    [](void* context, void* memory, std::size_t bytes) {
      return large_blocks->plain->reallocate(context, memory, large_blocks->room_for(bytes));
    },
    [](void* context, void* memory, std::size_t bytes) {
      large_blocks->takes(bytes) ? large_blocks->release(memory, bytes)
                                 : large_blocks->plain->release(context, memory, bytes);
    }};

/// `api` is the table of NumPy's functions for arrays, whose order is fixed. It holds for this thread's
/// arrays.
void keep_large_blocks(const nb::capsule& api, std::size_t capacity, std::size_t threads) {
  constexpr std::size_t set_handler = 304;
  constexpr std::size_t get_handler = 305;
  if (large_blocks != nullptr) return;
  void** functions = static_cast<void**>(api.data());
  // The reference is kept, since the plain handler is used from now on.
  PyObject* plain = reinterpret_cast<PyObject* (*)()>(functions[get_handler])();
  if (plain == nullptr) throw nb::python_error();
  large_blocks = new LargeBlocks;
  large_blocks->plain = static_cast<const MemoryHandler*>(nb::borrow<nb::capsule>(plain).data());
  large_blocks->threads = threads;
  large_blocks->capacity = capacity;
  memory_handler.context = large_blocks->plain->context;
  const nb::capsule own(&memory_handler, "mem_handler");
  if (!nb::steal(reinterpret_cast<PyObject* (*)(PyObject*)>(functions[set_handler])(own.ptr())).is_valid())
    throw nb::python_error();
}

}  // namespace

void bind_array_memory(nb::module_& module) { module.def("keep_large_blocks", keep_large_blocks); }

}  // namespace clrecur::python
