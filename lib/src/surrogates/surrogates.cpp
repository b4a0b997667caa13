#include "clrecur/surrogates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/access.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/rqa.hpp"
#include "dispatch/call.hpp"
#include "surrogates/generator.hpp"

namespace clrecur {
namespace {

// Of one call, whose result is held whole.
constexpr std::size_t max_surrogate_values = std::size_t{1} << 32;

}  // namespace

Array surrogates(const Context& context, const Series& raw, const SurrogateSpec& given, std::size_t count,
                 std::size_t first) {
  validate(given);
  surrogate::check_range(first, count);
  SurrogateSpec spec = given;
  spec.method = surrogate::method_for(spec.method, Match::distance);
  const SettledPlot plot = spec.twins ? settle(context, raw, *spec.twins) : SettledPlot{raw};
  if (spec.twins) spec.twins = plot.spec;
  const Series& series = plot.input.series;
  const Message advice =
      "take a smaller " + mention("count") + ", and make the rest with " + mention("first");
  if (series.length() > max_surrogate_values / series.channels() / count) {
    throw InputError(fmt::format("{} surrogates of {} samples are past the limit of {} values for one call",
                                 count, series.length(), max_surrogate_values) +
                     ": " + advice);
  }
  dispatch::Call call(context, surrogate::work_for(series, spec, count));
  runtime::Stream& stream = call.stream();
  const surrogate::Original original(stream, series, spec);
  const std::size_t bytes_each = original.values() * sizeof(double);
  if (stream.device().shares_host_memory) {
    check_memory(static_cast<double>(count * bytes_each),
                 fmt::format("{} surrogates of {} samples", count, series.length()), advice);
  }
  const auto [on_host, on_device] = arrays::allocate_values(call, count * bytes_each);

  const std::size_t batch =
      surrogate::batch_size(stream.device(), spec.method, original.values(), original.channels, count);
  const std::unique_ptr<surrogate::Generator> generator = surrogate::make_generator(stream, original, batch);
  for (std::size_t done = 0; done < count; done += batch) {
    const std::size_t taken = std::min(batch, count - done);
    const runtime::Stream::Part part(stream, "surrogates", done, count, taken);
    const Series made = generator->make(first + done, taken);
    if (on_host) {
      std::copy(made.values().begin(), made.values().end(),
                static_cast<double*>(on_host.get()) + done * original.values());
    } else {
      stream.copy(stream.borrow(*made.device_samples()), 0, on_device, done * bytes_each, taken * bytes_each);
      stream.finish();
    }
    stream.progress("surrogates", 1);
  }

  Shape shape{count, original.length};
  if (original.channels > 1) shape.push_back(original.channels);
  return arrays::finish_with(call, shape, DType::float64, {on_host, on_device});
}

}  // namespace clrecur
