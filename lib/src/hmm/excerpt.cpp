#include "hmm/excerpt.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::hmm {

Excerpt::Excerpt(const Reals& reals, const Observations& data)
    : channels_(data.channels), width_(data.width()) {
  constexpr std::size_t stretch = 64;
  const std::size_t wanted = stretch * std::clamp<std::size_t>(16384 / channels_, 1, 64);
  const auto add = [&](std::size_t first, std::size_t end) {
    for (std::size_t t = 0; t < end - first; ++t) places_.push_back(values_.size() + t * channels_);
    const std::vector<double> rows = data.read(reals.stream(), first - data.order, end - first + data.order);
    values_.insert(values_.end(), rows.begin(), rows.end());
  };
  // Stretches are laid out evenly over the runs, as if those were joined.
  const auto runs = data.telling_runs(reals);
  std::size_t telling = 0;
  for (const auto& run : runs) telling += run.second - run.first;
  const std::size_t stretches = telling <= wanted ? 1 : wanted / stretch;
  const std::size_t length = telling <= wanted ? telling : stretch;
  auto run = runs.begin();
  std::size_t before_run = 0;
  for (std::size_t index = 0; index < stretches; ++index) {
    std::size_t place = index * (telling - length) / std::max<std::size_t>(stretches - 1, 1);
    for (const std::size_t end = place + length; place < end;) {
      for (; before_run + run->second - run->first <= place; ++run) before_run += run->second - run->first;
      const std::size_t first = run->first + place - before_run;
      const std::size_t count = std::min(end - place, run->second - first);
      add(first, first + count);
      place += count;
    }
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
