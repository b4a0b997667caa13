#pragma once

#include <vector>

#include "recurrence/device/layout.hpp"
#include "recurrence/device/limits.hpp"
#include "recurrence/device/tuning.hpp"
#include "recurrence/terms/validity.hpp"
#include "runtime/stream.hpp"

namespace clrecur::recurrence {

/// A job's samples on the device: as they were given, for exact distances, and in float32, for the filter.
struct ResidentJob {
  ResidentJob(runtime::Stream& own_stream, const Job& own_job, const Tuning& own_tuning);

  struct Raw {
    runtime::Buffer values;
    layout::RawLayout layout;
    bool is_float32 = false;
  };

  /// The start of a program that reads raw samples.
  [[nodiscard]] runtime::Source sample_source(std::string name) const;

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
  std::vector<Filter> filters;  ///< for each embedding

 private:
  Raw place(const Series& series);
  ValidVectors survey(const Series& series, const Raw& raw, std::vector<series::ValueRange>& ranges,
                      std::string_view name);
  ValidVectors survey_on_device(const Series& series, const Raw& raw, std::vector<series::ValueRange>& ranges,
                                std::string_view name);
  void make_planes();
  void make_valid_bits();
};

}  // namespace clrecur::recurrence
