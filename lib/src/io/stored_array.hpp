#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "io/array.hpp"
#include "io/collector.hpp"
#include "io/input.hpp"

namespace clrecur::io {

/// The frames and channels of an array that lies in an input. A file is loaded as a whole only when single
/// values are asked for.
class StoredArray {
 public:
  struct Strides {
    std::size_t frame = 1;
    std::size_t channel = 1;
  };

  /// Its values begin at `offset`, and the strides count values. `array.bytes` is not used.
  StoredArray(const Array& array, Input& input, std::uint64_t offset, Strides strides);

  const char* bytes_at(std::size_t frame, std::size_t channel) {
    input_.bytes();
    return loaded_.at(place(frame, channel), size_);
  }
  double value_at(std::size_t frame, std::size_t channel) {
    return load_value(bytes_at(frame, channel), type_, big_endian_);
  }
  /// The same, for a look at a few.
  double peek_at(std::size_t frame, std::size_t channel);

  /// As collect_frames, but on several threads. The collector must neither flatten nor take labels.
  void collect(Collector& collector, const std::vector<std::size_t>& chosen, std::size_t frames);

 private:
  [[nodiscard]] std::uint64_t place(std::size_t frame, std::size_t channel) const {
    return offset_ + std::uint64_t{size_} * (frame * strides_.frame + channel * strides_.channel);
  }
  void load_samples(InputPieces& pieces, std::size_t first_frame, std::size_t step,
                    const std::vector<std::size_t>& chosen, std::span<double> values) const;

  RawType type_;
  std::size_t size_;
  bool big_endian_;
  Input& input_;
  std::uint64_t offset_;
  Strides strides_;
  InputWindow window_;
  InputPieces loaded_{input_};
  std::size_t peeks_ = 0;
};

}  // namespace clrecur::io
