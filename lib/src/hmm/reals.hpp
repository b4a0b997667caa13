#pragma once

#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
#include "runtime/quirks.hpp"
#include "runtime/stream.hpp"

namespace clrecur::hmm {

/// The floating-point type of the kernels, and buffers of it.
class Reals {
 public:
  Reals(runtime::Stream& stream, bool is_float64) : stream_(stream), is_float64_(is_float64) {}

  [[nodiscard]] runtime::Stream& stream() const { return stream_; }
  [[nodiscard]] bool is_float64() const { return is_float64_; }
  [[nodiscard]] std::size_t bytes() const { return is_float64_ ? sizeof(double) : sizeof(float); }

  [[nodiscard]] runtime::Buffer allocate(std::size_t count) const {
    return stream_.allocate(count * bytes());
  }
  [[nodiscard]] runtime::Buffer zeros(std::size_t count) const { return stream_.zeros(count * bytes()); }
  [[nodiscard]] runtime::Buffer upload(const std::vector<double>& values) const {
    return is_float64_ ? stream_.upload(values)
                       : stream_.upload(std::vector<float>(values.begin(), values.end()));
  }

  [[nodiscard]] std::vector<double> download(const runtime::Buffer& buffer, std::size_t count,
                                             std::size_t first = 0) const {
    if (is_float64_) return stream_.download<double>(buffer, count, first);
    const std::vector<float> narrow = stream_.download<float>(buffer, count, first);
    return {narrow.begin(), narrow.end()};
  }

  /// What uploading rounds away.
  [[nodiscard]] double remainder(double value) const {
    const auto rounded = static_cast<float>(value);
    return is_float64_ || std::isinf(rounded) ? 0 : value - rounded;
  }

  /// Opens with cl/hmm/numbers.cl.
  [[nodiscard]] runtime::Source source(const char* name) const {
    runtime::Source source(name);
    source.define("MULTIPLY_ADD", runtime::emulates_fma(stream_.device()) ? "mad" : "fma");
    source.define("FLOAT64", is_float64_ ? 1 : 0).add("hmm/numbers.cl");
    return source;
  }

  /// A kernel of emissions.cl or counts.cl, or the survey. Their program serves every model.
  [[nodiscard]] runtime::Kernel row_kernel(const char* name) const {
    return stream_.kernel(
        source("hmm-rows").add("hmm/observations.cl").add("hmm/emissions.cl").add("hmm/counts.cl"), name);
  }

  /// For kernels whose items share nothing.
  void launch(const runtime::Kernel& kernel, const std::array<std::size_t, 3>& items,
              std::initializer_list<runtime::Argument> arguments) const {
    stream_.launch(kernel, {items, stream_.group_size(kernel)}, arguments);
  }

 private:
  runtime::Stream& stream_;
  bool is_float64_;
};

// Kernels take counts in 32 bits, and limits.hpp keeps them in range.
using base::uint32;

}  // namespace clrecur::hmm
