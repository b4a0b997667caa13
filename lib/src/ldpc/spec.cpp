#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/checks.hpp"
#include "clrecur/ldpc.hpp"
#include "ldpc/channel.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::string_view decoder_names[] = {"sum-product", "min-sum", "normalized-min-sum",
                                              "offset-min-sum"};
constexpr std::string_view schedule_names[] = {"flooding", "layered"};
constexpr std::string_view counted_names[] = {"information", "code"};
constexpr std::string_view noise_names[] = {"philox", "mwc-div", "host"};

constexpr std::uint64_t most_iterations = 10'000;
constexpr std::uint64_t most_frames = 1'000'000'000'000'000;
constexpr std::uint64_t largest_div = 256;
constexpr double largest_ebn0_db = 50;
constexpr double largest_offset = 100;

}  // namespace

std::span<const std::string_view> value_names(Decoder) { return decoder_names; }
std::span<const std::string_view> value_names(Schedule) { return schedule_names; }
std::span<const std::string_view> value_names(Counted) { return counted_names; }
std::span<const std::string_view> value_names(Noise) { return noise_names; }

void validate(const DecodeSpec& spec) {
  base::check_range("iterations", spec.iterations, 1, most_iterations);
  if (std::isnan(spec.factor) || spec.factor <= 0 || spec.factor > 1) {
    throw OptionError(mention("factor") + fmt::format(" must be above 0 and at most 1, not {}", spec.factor));
  }
  base::check_number("offset", spec.offset, 0, largest_offset);
}

void validate(const SweepSpec& spec) {
  validate(spec.decoding);
  if (spec.ebn0_db.empty()) throw OptionError(mention("ebn0") + " needs at least one value");
  std::vector<std::int32_t> keys;
  for (const double ebn0_db : spec.ebn0_db) {
    base::check_number("ebn0", ebn0_db, -largest_ebn0_db, largest_ebn0_db);
    keys.push_back(point_key(ebn0_db));
  }
  std::sort(keys.begin(), keys.end());
  const auto repeated = std::adjacent_find(keys.begin(), keys.end());
  if (repeated != keys.end())
    throw OptionError(mention("ebn0") + fmt::format(" holds {} twice", point_ebn0_db(*repeated)));
  base::check_range("frame_errors", spec.frame_errors, 1, most_frames);
  base::check_range("max_frames", spec.max_frames, 1, most_frames);
  base::check_range("div", spec.div, 1, largest_div);
  base::check_range("batch", spec.batch.value_or(1), 1, most_frames);
}

}  // namespace clrecur::ldpc
