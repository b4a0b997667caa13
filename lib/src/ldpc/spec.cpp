#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/checks.hpp"
#include "clrecur/ldpc.hpp"
#include "clrecur/names.hpp"
#include "ldpc/channel.hpp"

namespace clrecur::ldpc {
namespace {

constexpr std::string_view decoder_names[] = {"sum-product", "min-sum", "normalized-min-sum",
                                              "offset-min-sum"};
constexpr std::string_view schedule_names[] = {"flooding", "layered", "first-fit"};
constexpr std::string_view counted_names[] = {"information", "code"};
constexpr std::string_view noise_names[] = {"philox", "mwc-div", "host"};
constexpr std::string_view channel_names[] = {"awgn", "rayleigh", "bsc", "bec"};
constexpr std::string_view modulation_names[] = {"bpsk", "qpsk", "16-qam", "64-qam", "256-qam"};
constexpr std::string_view demapper_names[] = {"exact", "max-log"};
constexpr std::string_view axis_names[] = {"ebn0_db", "esn0_db", "probability"};

constexpr std::uint64_t most_iterations = 10'000;
constexpr std::uint64_t most_frames = 1'000'000'000'000'000;
constexpr std::uint64_t largest_div = 256;
constexpr double largest_ebn0_db = 50;
constexpr double largest_offset = 100;

void check_points(const SweepSpec& spec) {
  constexpr std::string_view options[] = {"ebn0", "esn0", "probability"};
  const std::vector<double>* lists[] = {&spec.ebn0_db, &spec.esn0_db, &spec.probability};
  const std::string_view own = options[static_cast<std::size_t>(spec.axis())];
  const bool is_binary = spec.axis() == Axis::probability;
  for (std::size_t index = 0; index < 3; ++index) {
    if (options[index] == own || lists[index]->empty()) continue;
    if (index == 2)
      throw OptionError(mention("probability") + " needs " + mention("channel", "bsc") + " or " +
                        mention("channel", "bec"));
    throw OptionError((is_binary ? mention("channel", to_name(spec.channel)) + " takes " : "give ") +
                      mention(own) + (is_binary ? ", not " : " or ") + mention(options[index]));
  }
  if (levels_of(spec).empty()) throw OptionError(mention(own) + " needs at least one value");
  std::vector<double> levels;
  for (const double level : levels_of(spec)) {
    base::check_number(own, level, is_binary ? 1e-9 : -largest_ebn0_db,
                       !is_binary                         ? largest_ebn0_db
                       : spec.channel == ChannelKind::bsc ? 0.5
                                                          : 1);
    levels.push_back(is_binary ? static_cast<float>(level) : std::round(level * 1e6) / 1e6);
  }
  std::sort(levels.begin(), levels.end());
  const auto repeated = std::adjacent_find(levels.begin(), levels.end());
  if (repeated != levels.end())
    throw OptionError(mention(own) + fmt::format(" holds {:.7g} twice", *repeated));
}

}  // namespace

std::span<const std::string_view> value_names(Decoder) { return decoder_names; }
std::span<const std::string_view> value_names(Schedule) { return schedule_names; }
std::span<const std::string_view> value_names(Counted) { return counted_names; }
std::span<const std::string_view> value_names(Noise) { return noise_names; }
std::span<const std::string_view> value_names(ChannelKind) { return channel_names; }
std::span<const std::string_view> value_names(Modulation) { return modulation_names; }
std::span<const std::string_view> value_names(Demapper) { return demapper_names; }
std::span<const std::string_view> value_names(Axis) { return axis_names; }

void validate(const DecodeSpec& spec) {
  base::check_range("iterations", spec.iterations, 0, most_iterations);
  if (std::isnan(spec.factor) || spec.factor <= 0 || spec.factor > 1) {
    throw OptionError(mention("factor") + fmt::format(" must be above 0 and at most 1, not {}", spec.factor));
  }
  base::check_number("offset", spec.offset, 0, largest_offset);
  if (spec.message_step && !spec.message_bits)
    throw OptionError(mention("message_step") + " needs " + mention("message_bits"));
  if (!spec.message_bits) return;
  if (spec.decoder == Decoder::sum_product)
    throw OptionError(mention("message_bits") + " needs a min-sum " + mention("decoder"));
  base::check_range("message_bits", *spec.message_bits, 2, 16);
  base::check_number("message_step", spec.message_step.value_or(1), 1e-6, 1e6);
}

void validate(const SweepSpec& spec) {
  validate(spec.decoding);
  check_points(spec);
  if (spec.axis() == Axis::probability && spec.modulation != Modulation::bpsk)
    throw OptionError(mention("channel", to_name(spec.channel)) + " carries bits, and has no " +
                      mention("modulation"));
  if (spec.all_zero && spec.modulation > Modulation::qpsk)
    throw OptionError(mention("all_zero") + " would send only one point of " +
                      mention("modulation", to_name(spec.modulation)));
  base::check_range("frame_errors", spec.frame_errors, 1, most_frames);
  base::check_range("max_frames", spec.max_frames, 1, most_frames);
  base::check_range("div", spec.div, 1, largest_div);
  base::check_range("batch", spec.batch.value_or(1), 1, most_frames);
}

}  // namespace clrecur::ldpc
