#pragma once

#include <cstddef>
#include <initializer_list>
#include <span>
#include <vector>

#include "base/arithmetic.hpp"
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
  [[nodiscard]] runtime::Buffer upload(const std::vector<double>& values) const;
  [[nodiscard]] std::vector<double> download(const runtime::Buffer& buffer, std::size_t count,
                                             std::size_t first = 0) const;
  /// What uploading rounds away.
  [[nodiscard]] double remainder(double value) const;

  /// Opens with cl/hmm/numbers.cl.
  [[nodiscard]] runtime::Source source(const char* name) const;

  /// A kernel of emissions.cl or counts.cl, or the survey. Their program serves every model.
  [[nodiscard]] runtime::Kernel row_kernel(const char* name) const;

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
