#include "clrecur/random.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "array/access.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "dispatch/call.hpp"
#include "primitives/sort.hpp"
#include "random/streams.hpp"

namespace clrecur {
namespace random {
namespace {

void check_real_type(DType type) {
  if (primitives::is_real(type)) return;
  throw OptionError(fmt::format("dtype must be float32 or float64, not {}", to_name(type)));
}

void check_integer_range(std::int64_t low, std::int64_t high, DType type) {
  if (!primitives::is_signed(type) && type != DType::uint32 && type != DType::uint64) {
    throw OptionError(fmt::format("dtype must be a type of integer, not {}", to_name(type)));
  }
  if (low >= high) throw OptionError(fmt::format("high must be above low, which is {}, not {}", low, high));
  const std::int64_t least = type == DType::int64 ? INT64_MIN : type == DType::int32 ? INT32_MIN : 0;
  const std::int64_t most = type == DType::int32 ? INT32_MAX : type == DType::uint32 ? UINT32_MAX : INT64_MAX;
  if (low < least || high - 1 > most) {
    throw OptionError(fmt::format("dtype {} cannot hold {} to {}", to_name(type), low, high - 1));
  }
}

placement::Work draw_work(const Rows& rows, bool sorts) {
  const auto bytes = static_cast<double>(rows.bytes());
  return {.kind = sorts ? "permutation" : "random",
          .program = 2 * static_cast<std::uint64_t>(rows.generator) + rows.fill.width,
          .builds = sorts ? 4.0 : 1.0,
          .launches = sorts ? 25.0 : 1.0,
          .operations = bytes / 4 * (rows.word_cost() + (sorts ? 50 : 0)),
          .bytes = bytes * (sorts ? 25 : 1)};
}

/// The order that sorts each run of keys.
runtime::Buffer order_of(runtime::Stream& stream, const runtime::Buffer& keys, primitives::Layout layout) {
  runtime::Buffer order = stream.allocate(layout.size() * sizeof(std::uint32_t));
  primitives::argsort(stream, DType::uint64, layout, keys, order);
  return order;
}

std::shared_ptr<void> order_on_host(const void* keys, primitives::Layout layout) {
  std::shared_ptr<void> order = arrays::allocate_host(layout.size() * sizeof(std::uint32_t));
  primitives::argsort_on_host(DType::uint64, layout,
                              {static_cast<const std::byte*>(keys), layout.size() * sizeof(std::uint64_t)},
                              {static_cast<std::uint32_t*>(order.get()), layout.size()});
  return order;
}

}  // namespace
}  // namespace random

struct Random::Request {
  DType type;
  random::Distribution distribution;
  std::uint64_t low = 0;
  std::uint64_t bound = 0;
  /// The result is the order that sorts the values along the last axis.
  bool sorts = false;
};

Random::Random(Context context, const RandomSpec& spec) : context_(std::move(context)), spec_(spec) {
  validate(spec);
}

void Random::seek(std::uint64_t position) {
  if (position > random::stream_length(spec_)) {
    throw OptionError(mention("position") + fmt::format(" must be at most {}, the length of a stream, not {}",
                                                        random::stream_length(spec_), position));
  }
  position_ = position;
  last_unit_ = 0;
}

Array Random::bits(const Shape& shape) { return draw(shape, {DType::uint32, random::Distribution::bits}); }

Array Random::uniform(const Shape& shape, DType type) {
  random::check_real_type(type);
  return draw(shape, {type, random::Distribution::uniform});
}

Array Random::normal(const Shape& shape, DType type) {
  random::check_real_type(type);
  return draw(shape, {type, random::Distribution::normal});
}

Array Random::integers(const Shape& shape, std::int64_t low, std::int64_t high, DType type) {
  random::check_integer_range(low, high, type);
  const auto least = static_cast<std::uint64_t>(low);
  return draw(shape, {type, random::Distribution::integers, least, static_cast<std::uint64_t>(high) - least});
}

Array Random::permutation(const Shape& shape) {
  if (shape.empty()) throw InputError("a permutation needs an axis to lie along");
  primitives::check_sortable(DType::uint64, {.length = shape.back()});
  return draw(shape, {.type = DType::uint64, .distribution = random::Distribution::bits, .sorts = true})
      .astype(DType::int64);
}

Array Random::draw(const Shape& shape, const Request& request) {
  Shape whole = shape;
  if (spec_.streams) whole.insert(whole.begin(), *spec_.streams);
  const std::size_t size = arrays::checked_size(whole);

  // Only a draw of the same kind may use the rest of a pair of Box-Muller's.
  const std::size_t width = item_size(request.type) / sizeof(std::uint32_t);
  const std::uint64_t unit = request.distribution == random::Distribution::normal ? 2 * width : width;
  const bool goes_on = last_unit_ == 0 || (unit == last_unit_ && width == last_width_);
  const std::uint64_t alignment = goes_on ? width : std::max(unit, last_unit_);
  random::Rows rows =
      random::rows_of(spec_, {.first_word = (position_ + alignment - 1) / alignment * alignment,
                              .words = arrays::checked_size(shape) * width,
                              .low = request.low,
                              .bound = request.bound,
                              .distribution = request.distribution,
                              .width = random::low_word(width)});
  const std::uint64_t end = rows.fill.first_word + rows.fill.words;
  if (end > random::stream_length(spec_)) {
    throw OptionError(fmt::format("{} words from position {} run past the end of a stream, which has {}",
                                  rows.fill.words, rows.fill.first_word, random::stream_length(spec_)));
  }

  dispatch::Call call(context_, random::draw_work(rows, request.sorts));
  runtime::Stream& stream = call.stream();
  const DType type = request.sorts ? DType::uint32 : request.type;
  const primitives::Layout runs{size == 0 || shape.empty() ? 0 : size / shape.back(),
                                shape.empty() ? 0 : shape.back()};
  arrays::NewValues values =
      size == 0 ? arrays::NewValues{arrays::allocate_host(0)} : arrays::allocate_values(call, rows.bytes());
  random::add_states(stream, spec_, {saved_batch_, saved_states_}, rows);
  if (values.on_device.memory) {
    random::fill(stream, rows, values.on_device);
    if (request.sorts) values.on_device = random::order_of(stream, values.on_device, runs);
  } else {
    random::fill_on_host(stream, rows, values.on_host.get());
    if (request.sorts) values.on_host = random::order_on_host(values.on_host.get(), runs);
  }
  Array result = arrays::finish_with(call, whole, type, std::move(values));
  position_ = end;
  last_unit_ = unit;
  last_width_ = width;
  return result;
}

}  // namespace clrecur
