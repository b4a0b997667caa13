#include <fmt/core.h>

#include <cmath>

#include "clrecur/embedding.hpp"
#include "dispatch/call.hpp"
#include "embedding/methods.hpp"
#include "series/outliers.hpp"
#include "series/summaries.hpp"

namespace clrecur {
namespace embedding {
namespace {

constexpr std::size_t most_dim_samples = 10'000'000;
/// A work item keeps its vector in registers.
constexpr std::size_t most_components = 256;

void check_dim_limits(const Series& series, const EmbedSpec& spec) {
  if (series.length() > most_dim_samples) {
    throw InputError(fmt::format("the search for the dimension takes at most {} samples, not {}: use a part",
                                 most_dim_samples, series.length()));
  }
  if (series.channels() > most_components / spec.max_dim) {
    throw InputError(fmt::format("{} channels times ", series.channels()) +
                     mention("max_dim", std::to_string(spec.max_dim)) +
                     fmt::format(" exceed the limit of {}: lower one of them", most_components));
  }
}

/// On the stream's side.
Samples fetch_samples(runtime::Stream& stream, const Series& series, Normalize normalize) {
  if (stream.is_host() || series.device_samples()) return prepare_samples(stream, series, normalize);
  const runtime::Buffer values = stream.upload(series.values());
  return prepare_samples(stream, series::series_in(values, series.length(), series.channels()), normalize);
}

/// Whether a device has room to sort the samples of a series on the host.
bool fits_device(const runtime::Stream& stream, const Series& series) {
  return series.values().size_bytes() <= stream.device().max_allocation_bytes / 4;
}

placement::Work delay_work(const Series& series, const EmbedSpec& spec) {
  constexpr std::size_t usual_lags = 100;
  // Those of a lag's blurred histogram.
  constexpr double entropy_operations = 2e5;
  const auto lags =
      static_cast<double>(std::min(spec.max_delay.value_or(usual_lags), series.length() / 2) + 1);
  const auto samples = static_cast<double>(series.length());
  const auto channels = static_cast<double>(series.channels());
  placement::Work work{.kind = "delay",
                       .builds = 10,
                       .launches = channels * (40 + lags / 8),
                       .operations = channels * (samples * (10 * std::log2(samples + 2) + 4 * lags) +
                                                 entropy_operations * lags),
                       .upload_bytes = static_cast<double>(series.values().size_bytes())};
  if (series.device_samples()) work.only = placement::Side::device;
  return work;
}

placement::Work embed_work(const Series& series, const EmbedSpec& spec) {
  const auto samples = static_cast<double>(series.length());
  const std::size_t components = spec.max_dim * series.channels();
  const double passes = spec.all_methods ? 2.5 : 1.5;
  placement::Work work = delay_work(series, spec);
  work.kind = "embed";
  work.program = components << 16 | series.channels();
  work.builds += 6;
  work.launches += 30 + (spec.all_methods ? 12 * static_cast<double>(spec.max_dim) : 0);
  const double differences = passes * samples * samples * static_cast<double>(components);
  work.host_operations = work.operations + (differences + 16 * samples * samples) / 20;
  work.host_uses_threads = true;
  work.operations += 3 * differences;
  return work;
}

}  // namespace
}  // namespace embedding

DelayResult choose_delay(const Context& context, const Series& series, const EmbedSpec& spec) {
  validate(spec);
  dispatch::Call call(context, embedding::delay_work(series, spec));
  runtime::Stream& stream = call.stream();
  const embedding::Samples samples = embedding::fits_device(stream, series)
                                         ? embedding::fetch_samples(stream, series, spec.normalize)
                                         : embedding::prepare_samples(stream, series, spec.normalize);
  DelayResult result = embedding::search_delay(stream, samples, {stream, samples}, spec);
  call.finish(result);
  return result;
}

EmbedResult embed(const Context& context, const Series& series, const EmbedSpec& spec) {
  validate(spec);
  embedding::check_dim_limits(series, spec);
  dispatch::Call call(context, embedding::embed_work(series, spec));
  runtime::Stream& stream = call.stream();
  const embedding::Samples samples = embedding::fetch_samples(stream, series, spec.normalize);
  const embedding::LagStatistics statistics(stream, samples);
  EmbedResult result{embedding::search_delay(stream, samples, statistics, spec)};
  result.spec = spec;
  embedding::search_dim(stream, samples, embedding::time_scales(samples, statistics, result.autocorrelation),
                        result);
  if (const std::optional<Caution> outliers = series::outlier_caution(series))
    result.cautions.push_back(*outliers);
  call.finish(result);
  return result;
}

}  // namespace clrecur
