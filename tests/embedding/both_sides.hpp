#pragma once

#include "embedding/samples.hpp"
#include "series/summaries.hpp"
#include "support/device.hpp"

namespace clrecur::test {

/// One series, prepared on the host and on the device.
struct BothSides {
  explicit BothSides(const Series& series, Normalize normalize = Normalize::none)
      : on_host(embedding::prepare_samples(twin, series, normalize)),
        uploaded(stream.upload(series.values())),
        on_device(embedding::prepare_samples(
            stream, series::series_in(uploaded, series.length(), series.channels()), normalize)) {}

  runtime::Stream twin{host()};
  runtime::Stream stream{device()};
  embedding::Samples on_host;
  runtime::Buffer uploaded;
  embedding::Samples on_device;
};

}  // namespace clrecur::test
