#include "recurrence/terms/views.hpp"

#include <algorithm>
#include <cmath>

namespace clrecur::recurrence {
namespace {

// Outliers matter once they widen the range so many times.
constexpr double harmful_widening = 16;

// Ties matter at this share of the pairs of samples, and with so many cells for each sample.
constexpr double harmful_tied_share = 2e-4;
constexpr double cells_that_repay_untying = 1000;

}  // namespace

Views::Views(const Job& job, std::vector<ChannelSurvey> channels, Fetch fetch)
    : job_(job), channels_(std::move(channels)), fetch_(std::move(fetch)), untied_(job.embeddings.size()) {
  for (const Embedding& embedding : job.embeddings) {
    std::vector<ShiftedChannel> unmoved;
    for (const ChannelSurvey& channel : channels_of(embedding)) unmoved.push_back({{}, channel.range});
    plain_.push_back(std::make_shared<View>(view_of(embedding, std::move(unmoved), base::infinity)));
    without_outliers_.push_back(job.exact && !job.matrix ? without_outliers(embedding) : nullptr);
  }
}

std::span<const ChannelSurvey> Views::channels_of(const Embedding& embedding) const {
  return std::span(channels_).subspan(embedding.first_channel, embedding.channels);
}

View Views::view_of(const Embedding& embedding, std::vector<ShiftedChannel> channels,
                    double untrusted) const {
  std::vector<series::ValueRange> ranges;
  std::vector<std::vector<Shift>> shifts;
  for (ShiftedChannel& channel : channels) {
    ranges.push_back(channel.range);
    shifts.push_back(std::move(channel.shifts));
  }
  return {std::move(shifts), Filter(job_, embedding, ranges, untrusted)};
}

std::shared_ptr<const View> Views::without_outliers(const Embedding& embedding) const {
  double usual_reach = 0;
  double reach = 0;
  for (const ChannelSurvey& channel : channels_of(embedding)) {
    if (channel.range.empty()) return nullptr;
    const series::ValueRange usual = usual_range(channel.specimens);
    usual_reach = std::max(usual_reach, (usual.empty() ? channel.range : usual).half_width());
    reach = std::max(reach, channel.range.half_width());
  }
  if (reach <= harmful_widening * usual_reach) return nullptr;

  // Few limits are more than half the greatest distance between usual vectors.
  const double untrusted = usual_reach * std::max(2.0, norm_of_ones(embedding));
  double bulk_reach = usual_reach;
  std::vector<ShiftedChannel> moved;
  for (const ChannelSurvey& channel : channels_of(embedding)) {
    const std::size_t place = moved.size();
    moved.push_back(
        without_wide_gaps(fetch_(embedding.first_channel + place), channel.specimens, 1.25 * untrusted));
    moved.back().range.whole_numbers = channel.range.whole_numbers;
    bulk_reach = std::max(bulk_reach, moved.back().bulk_reach);
    if (!(moved.back().range.half_width() < reach)) return nullptr;
  }
  View view = view_of(embedding, std::move(moved), untrusted);
  view.zoom = static_cast<float>(std::max(1.0, 1 / (1.5 * bulk_reach * view.filter.scale())));
  return std::make_shared<View>(std::move(view));
}

// Null unless single differences decide the cells, and many of them are in doubt.
std::shared_ptr<const View> Views::untied(std::size_t embedding, const Limit& limit) const {
  const Embedding& own = job_.embeddings[embedding];
  const Filter& filter = plain_[embedding]->filter;
  const bool goes_by_differences = (own.metric == Metric::maximum || own.components() == 1) &&
                                   !job_.float32_arithmetic && limit.treats_ties_alike() &&
                                   limit.distance > 1e-100 && limit.distance < 1e100;
  if (!job_.exact || !goes_by_differences || filter.untrusted_key() == 0 || filter.has_whole_keys())
    return nullptr;
  const double margin =
      8 * (filter.absolute_error() / filter.scale() + filter.relative_error() * limit.distance);
  const auto is_tied = [&](const ChannelSurvey& channel) {
    return tied_share(channel.specimens, limit.distance, margin) > harmful_tied_share;
  };
  if (std::ranges::none_of(channels_of(own), is_tied)) return nullptr;
  std::vector<ShiftedChannel> moved;
  for (const ChannelSurvey& channel : channels_of(own)) {
    moved.push_back(without_ties(fetch_(own.first_channel + moved.size()), limit, margin)
                        .value_or(ShiftedChannel{{}, channel.range}));
    moved.back().range.whole_numbers = false;
  }
  return std::make_shared<View>(view_of(own, std::move(moved), base::infinity));
}

std::shared_ptr<const View> Views::for_distance(std::size_t embedding, double distance) const {
  const std::shared_ptr<const View>& view = without_outliers_[embedding];
  return view && std::isfinite(view->filter.doubt({distance}).high) ? view : plain_[embedding];
}

std::shared_ptr<const View> Views::for_plots(std::size_t embedding, std::span<const Plot> plots) {
  // A few limits stand for those of all rows.
  constexpr std::size_t most_of_a_rule = 64;
  std::vector<Limit> limits;
  double cells = 0;
  bool has_one_limit = true;
  bool has_limits_of_rows = false;
  for (const Plot& plot : plots) {
    cells += plot.task.cells();
    for (const Rule& rule : plot.rules) {
      if (rule.embedding != embedding) continue;
      for (std::size_t row = 0; row < rule.limits.size(); row += rule.limits.size() / most_of_a_rule + 1)
        limits.push_back(rule.limits[row]);
      has_limits_of_rows = has_limits_of_rows || rule.per_row;
      has_one_limit = has_one_limit && !rule.per_row && limits.back() == limits.front();
    }
  }
  if (limits.empty()) return plain_[embedding];
  const auto usual = limits.begin() + static_cast<std::ptrdiff_t>(has_limits_of_rows || plots.size() > 1
                                                                      ? limits.size() * 3 / 4
                                                                      : limits.size() - 1);
  std::ranges::nth_element(limits, usual, {}, &Limit::distance);
  std::shared_ptr<const View> view = for_distance(embedding, usual->distance);
  if (view != plain_[embedding] || !has_one_limit ||
      cells < cells_that_repay_untying * static_cast<double>(job_.rows.length()))
    return view;
  auto& [limit, better] = untied_[embedding];
  if (limit != *usual) {
    better = untied(embedding, *usual);
    limit = *usual;
  }
  return better ? better : view;
}

}  // namespace clrecur::recurrence
