#include "hmm/excerpt.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::hmm {

Excerpt::Excerpt(runtime::Stream& stream, const Observations& data)
    : channels_(data.channels), width_(data.width()) {
  std::size_t length = 64 + data.order;
  std::size_t stretches = std::clamp<std::size_t>(16384 / channels_, 1, 64);
  if (data.steps <= stretches * length) {
    length = data.steps;
    stretches = 1;
  }
  for (std::size_t stretch = 0; stretch < stretches; ++stretch) {
    const std::size_t first = stretch * (data.steps - length) / std::max<std::size_t>(stretches - 1, 1);
    for (std::size_t t = data.order; t < length; ++t) {
      if (data.pattern(first + t) != skipped_step)
        places_.push_back(values_.size() + (t - data.order) * channels_);
    }
    const std::vector<double> rows = data.read(stream, first, length);
    values_.insert(values_.end(), rows.begin(), rows.end());
  }
}

std::vector<double> Excerpt::sorted(std::size_t channel) const {
  std::vector<double> column;
  for (std::size_t i = channel; i < values_.size(); i += channels_) {
    if (!std::isnan(values_[i])) column.push_back(values_[i]);
  }
  std::sort(column.begin(), column.end());
  return column;
}

}  // namespace clrecur::hmm
