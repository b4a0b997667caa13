#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <string_view>

#include "clrecur/rqa_spec.hpp"
#include "surrogates/generator.hpp"

namespace clrecur::surrogate {

/// What the generators on a device share: the original's samples, the program, and the surrogates in the
/// making.
class DeviceBatch {
 public:
  DeviceBatch(runtime::Stream& own_stream, const Original& own_original, std::size_t batch);

  /// The original as interleaved float64.
  [[nodiscard]] runtime::Buffer copy_of_samples(Normalize normalize) const;

  /// Launches a kernel of cl/surrogates on `items` by `rows` items. Its first argument, the Batch, is added
  /// here.
  void launch(const char* name, std::size_t items, std::size_t rows,
              std::initializer_list<runtime::Argument> arguments);

  /// Launches a kernel in which an item makes one surrogate, step by step.
  void launch_each(const char* name, std::size_t count, std::initializer_list<runtime::Argument> arguments);

  /// Calls `launch(begin, end)` for ranges of `steps`, which are short enough for drivers that end long
  /// loops. A step takes about `loops` passes of a loop.
  void in_steps(std::size_t steps, std::size_t loops,
                const std::function<void(std::uint32_t, std::uint32_t)>& launch);

  /// For each of `rows` surrogates, a random order of `units` things. Samples that `gaps` shows to be missing
  /// come last and in order. Unless `random`, so do the others.
  runtime::Buffer permutations(std::size_t rows, std::size_t units, const runtime::Buffer& gaps = {},
                               bool random = true);

  /// Later launches draw for the surrogates from `first` on.
  void start_at(std::uint64_t first) { layout_.first = first; }
  /// The first `count` surrogates in `output`.
  [[nodiscard]] Series made(std::size_t count) const;

  runtime::Stream& stream;
  const Original& original;
  runtime::Buffer samples;
  runtime::Buffer output;

 private:
  /// Mirrors batch.cl.
  struct Layout {
    std::uint64_t seed;
    std::uint64_t first;
    std::uint64_t first_block;
    std::uint32_t length;
    std::uint32_t channels;
  };

  void launch_groups(const char* name, runtime::Grid grid,
                     std::initializer_list<runtime::Argument> arguments);

  Layout layout_;
  runtime::Source source_;
  std::map<std::string_view, runtime::Kernel> kernels_;
};

}  // namespace clrecur::surrogate
