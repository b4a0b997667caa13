#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "clrecur/export.h"
#include "clrecur/opencl_handles.h"

namespace clrecur {

class Array;

enum class SampleType { float32, float64 };

/// Samples in an application's cl_mem, which belongs to the OpenCL context of the Context that reads it.
struct DeviceSamples {
  _cl_mem* buffer = nullptr;
  SampleType type = SampleType::float32;
  std::size_t offset = 0;  ///< in values, not bytes
  std::size_t length = 0;  ///< samples in each channel
  std::size_t channels = 1;
  /// The buffer is read only after these cl_events are complete.
  std::vector<_cl_event*> wait_for;
};

/// A view of a time series in host or device memory; it owns only what an Array or owning() gave it. Channels
/// are interleaved: the values of sample 0, then those of sample 1. NaN is a missing sample.
class CLRECUR_API Series {
 public:
  /// Throws InputError unless `values` holds a whole number of samples.
  Series(std::span<const double> values, std::size_t channels = 1);
  /// A std::vector, a std::array or the like.
  template <std::convertible_to<std::span<const double>> Values>
  Series(const Values& values, std::size_t channels = 1)
      : Series(std::span<const double>(values), channels) {}
  Series(DeviceSamples samples);
  /// One that keeps its values, and shares them with its copies.
  static Series owning(std::vector<double> values, std::size_t channels = 1);

  /// Samples in each channel.
  [[nodiscard]] std::size_t length() const { return device_ ? device_->length : values_.size() / channels_; }
  [[nodiscard]] std::size_t channels() const { return channels_; }
  /// Empty for a series in device memory.
  [[nodiscard]] std::span<const double> values() const { return values_; }
  [[nodiscard]] const std::optional<DeviceSamples>& device_samples() const { return device_; }

 private:
  friend class Array;

  std::span<const double> values_;
  std::size_t channels_ = 1;
  std::optional<DeviceSamples> device_;
  std::shared_ptr<const void> owner_;
};

}  // namespace clrecur
