#include "clrecur/surrogates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/access.hpp"
#include "clrecur/error.hpp"
#include "dispatch/placed.hpp"
#include "surrogates/generator.hpp"

namespace clrecur {
namespace {

// Of one call, whose result is held whole.
constexpr std::size_t max_surrogate_values = std::size_t{1} << 32;

}  // namespace

Array surrogates(const Context& context, const Series& series, const SurrogateSpec& spec, std::size_t count,
                 std::size_t first) {
  validate(spec);
  surrogate::check_range(first, count);
  if (series.length() > max_surrogate_values / series.channels() / count) {
    throw InputError(fmt::format("{} surrogates of {} samples are past the limit of {} values for one call",
                                 count, series.length(), max_surrogate_values));
  }
  placement::Placed placed(context, surrogate::job_for(series, spec, count));
  runtime::Stream stream(placed.context());
  const surrogate::Original original(stream, series, spec);
  const std::size_t bytes_each = original.values() * sizeof(double);
  const runtime::Buffer on_device =
      stream.is_host() ? runtime::Buffer{} : stream.allocate(count * bytes_each);
  const std::shared_ptr<void> on_host =
      stream.is_host() ? arrays::allocate_host(count * bytes_each) : nullptr;

  const std::size_t batch =
      surrogate::batch_size(stream.device(), original.values(), original.channels, count);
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
  placed.done();

  Shape shape{count, original.length};
  if (original.channels > 1) shape.push_back(original.channels);
  return on_host ? arrays::wrap(context, shape, DType::float64, on_host, placed.placement().reason)
                 : arrays::wrap(context, shape, DType::float64, stream, on_device, placed.placement().reason);
}

}  // namespace clrecur
