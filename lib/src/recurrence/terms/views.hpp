#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "recurrence/terms/filter.hpp"
#include "recurrence/terms/shifts.hpp"

namespace clrecur::recurrence {

/// The samples of an embedding as the filter is to see them.
struct View {
  std::vector<std::vector<Shift>> shifts;  ///< for each of its channels
  Filter filter;
  float zoom = 1;  ///< what fills [-1, 1] with the float32 samples but for outliers
};

/// What is known of a channel without a further pass over it.
struct ChannelSurvey {
  series::ValueRange range;
  std::vector<double> specimens;  ///< some samples from all over, or none of a short series
};

/// Chooses the views that leave the fewest cells in doubt. Mostly that is the plain one, with no shifts.
class Views {
 public:
  /// Gives a channel of the rows, and of the columns if there are any. It is called only where shifts may
  /// pay.
  using Fetch = std::function<std::vector<series::Channels>(std::size_t channel)>;

  Views(const Job& job, std::vector<ChannelSurvey> channels, Fetch fetch);

  /// A view that is right for any limit, and fast for those up to about `distance`.
  [[nodiscard]] std::shared_ptr<const View> for_distance(std::size_t embedding, double distance) const;

  /// A view that is right for these plots, and perhaps for no others.
  [[nodiscard]] std::shared_ptr<const View> for_plots(std::size_t embedding, std::span<const Plot> plots);

 private:
  [[nodiscard]] std::span<const ChannelSurvey> channels_of(const Embedding& embedding) const;
  [[nodiscard]] View view_of(const Embedding& embedding, std::vector<ShiftedChannel> channels,
                             double untrusted) const;
  [[nodiscard]] std::shared_ptr<const View> without_outliers(const Embedding& embedding) const;
  [[nodiscard]] std::shared_ptr<const View> untied(std::size_t embedding, const Limit& limit) const;

  const Job& job_;
  std::vector<ChannelSurvey> channels_;
  Fetch fetch_;
  // For each embedding. The second are null where there are no outliers.
  std::vector<std::shared_ptr<const View>> plain_;
  std::vector<std::shared_ptr<const View>> without_outliers_;
  // The latest limit that was to be untied, and its view or null. Strips, tiles and shards ask again and
  // again.
  std::vector<std::pair<Limit, std::shared_ptr<const View>>> untied_;
};

}  // namespace clrecur::recurrence
