#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "recurrence/device/layout.hpp"
#include "recurrence/device/limits.hpp"
#include "recurrence/device/tuning.hpp"
#include "recurrence/terms/validity.hpp"
#include "recurrence/terms/views.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// A job's samples on the device: as they were given, for exact distances, and in float32, for the filter.
struct ResidentJob {
  ResidentJob(runtime::Stream& own_stream, const Job& own_job, const Tuning& own_tuning);
  ResidentJob(const ResidentJob&) = delete;
  ResidentJob& operator=(const ResidentJob&) = delete;

  struct Raw {
    runtime::Buffer values;
    layout::RawLayout layout;
    bool is_float32 = false;
  };

  /// The start of a program that reads raw samples.
  [[nodiscard]] runtime::Source sample_source(std::string name) const;

  /// Each request that reads the float32 samples starts with one of these. See Views.
  void suit(std::size_t embedding, double distance);
  void suit(std::span<const Plot> plots);

  [[nodiscard]] const Filter& filter(std::size_t embedding) const { return shown_[embedding]->filter; }
  [[nodiscard]] float zoom(const Embedding& embedding) const;

  runtime::Stream& stream;
  const Job& job;
  Tuning tuning;
  Raw rows;
  Raw columns;
  layout::Scene scene;
  runtime::Buffer planes;
  runtime::Buffer image;  ///< over `planes`; null unless the tuning asks for one and the device can make it
  runtime::Buffer valid_bits;
  Validity validity;

 private:
  Raw place(const Series& series);
  ValidVectors survey(const Series& series, const Raw& raw, std::vector<ChannelSurvey>& channels,
                      std::string_view name);
  ValidVectors survey_on_device(const Series& series, const Raw& raw, std::vector<ChannelSurvey>& channels,
                                std::string_view name);
  void make_planes();
  void make_valid_bits();
  std::vector<series::Channels> values_of(std::size_t channel);
  void show(std::vector<std::shared_ptr<const View>> views);

  std::array<std::vector<double>, 2>
      fetched_;  // the rows and the columns, if they had to come from the device
  std::optional<Views> views_;
  std::vector<std::shared_ptr<const View>> shown_;  // for each embedding
};

}  // namespace clrecur::recurrence
