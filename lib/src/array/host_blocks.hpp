#pragma once

#include <memory>
#include <span>
#include <vector>

#include "array/host_loops.hpp"
#include "array/walk.hpp"

namespace clrecur::arrays {

/// Runs a program on the host, step by step over a block of columns that stays in the cache.
class HostBlocks {
 public:
  /// `stream` gets the progress, unless it is null.
  HostBlocks(runtime::Stream* stream, const Evaluation& evaluation,
             std::span<const std::shared_ptr<const void>> inputs);

  [[nodiscard]] const Walk& walk() const { return walk_; }
  /// The most columns in a block.
  [[nodiscard]] std::size_t width() const { return width_; }

  /// The program's values for `count` columns, which last until the next call. They may be put at `wish`.
  const void* compute(std::size_t row, std::size_t column, std::size_t count, void* wish = nullptr);

 private:
  struct Slot {
    Loop loop = nullptr;
    std::byte* block = nullptr;
    const void* values = nullptr;
  };

  const void* load(const Step& step, std::byte* block, std::size_t row, std::size_t column,
                   std::size_t count) const;

  runtime::Stream* stream_;
  const Program& program_;
  std::span<const std::shared_ptr<const void>> inputs_;
  Walk walk_;
  std::size_t width_;
  std::shared_ptr<void> memory_;
  std::vector<Slot> slots_;  ///< for each step
  std::size_t done_ = 0;
  std::size_t reported_ = 0;
};

/// Writes the reduction's results in row-major order.
void reduce_on_host(HostBlocks& blocks, const Closing& closing, DType type, void* output);

}  // namespace clrecur::arrays
