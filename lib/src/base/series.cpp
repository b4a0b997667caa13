#include "clrecur/series.hpp"

#include <fmt/core.h>

#include <utility>

#include "clrecur/error.hpp"

namespace clrecur {

Series::Series(std::span<const double> values, std::size_t channels) : values_(values), channels_(channels) {
  if (channels == 0) throw InputError("a series needs at least one channel");
  if (values.size() % channels != 0) {
    throw InputError(fmt::format("{} values do not divide into {} channels", values.size(), channels));
  }
}

Series Series::owning(std::vector<double> values, std::size_t channels) {
  auto kept = std::make_shared<const std::vector<double>>(std::move(values));
  Series series(*kept, channels);
  series.owner_ = std::move(kept);
  return series;
}

Series::Series(DeviceSamples samples) : channels_(samples.channels), device_(std::move(samples)) {
  if (channels_ == 0) throw InputError("a series needs at least one channel");
  if (device_->buffer == nullptr) throw InputError("the series' cl_mem is null");
}

}  // namespace clrecur
