#include "random/streams.hpp"

#include <fmt/core.h>

#include "base/checks.hpp"
#include "clrecur/error.hpp"
#include "random/mwc.hpp"

namespace clrecur {
namespace random {
namespace {

constexpr std::uint64_t counter_words = std::uint64_t{1} << 63;
/// Less than the period of every multiplier.
constexpr std::uint64_t mwc_words = std::uint64_t{1} << 62;
constexpr std::uint64_t most_multipliers = 65'536;
constexpr std::size_t most_div = 4096;
constexpr std::size_t most_batch = std::size_t{1} << 31;
/// About ten seconds' worth.
constexpr std::uint64_t most_skipped_batches = 1'000'000'000;

std::size_t row_count(const RandomSpec& spec) { return spec.streams.value_or(1); }
Partition partition_of(const RandomSpec& spec) { return spec.partition.value_or(Partition::block_splitting); }
std::uint64_t block_length_of(const RandomSpec& spec) {
  return spec.block_length.value_or(std::uint64_t{1} << 40);
}
std::uint64_t stride_of(const RandomSpec& spec) {
  return partition_of(spec) == Partition::leapfrog ? spec.stride.value_or(row_count(spec)) : 1;
}

void check_option(std::string_view name, std::optional<std::uint64_t> value, std::uint64_t most, bool applies,
                  std::string_view owner) {
  if (!value) return;
  if (!applies) throw OptionError(mention(name) + " belongs to " + owner + " alone");
  base::check_range(name, *value, 1, most);
}

void check_last_stream(const RandomSpec& spec, std::uint64_t last, std::string_view reason) {
  if (spec.stream <= last && row_count(spec) - 1 <= last - spec.stream) return;
  throw OptionError(mention("stream") +
                    fmt::format(" {}{} is out of range: the last is {}{}", spec.stream,
                                spec.streams ? fmt::format(" with {} streams", *spec.streams) : "", last,
                                reason));
}

void add_mwc_states(runtime::Stream& stream, const RandomSpec& spec, Rows& rows) {
  const Partition partition = partition_of(spec);
  rows.fill.leap = mwc_jump(stride_of(spec));
  rows.fill.states_per_row = 2;
  for (std::size_t row = 0; row < rows.count; ++row) {
    stream.progress("seeding", static_cast<double>(row) / static_cast<double>(rows.count));
    const std::uint64_t number = spec.stream + row;
    const std::uint32_t multiplier =
        partition == Partition::parameterisation ? mwc_multiplier_of(number) : mwc_multiplier;
    std::uint64_t word = 4 * rows.fill.first_block() * stride_of(spec);
    if (partition == Partition::block_splitting) word += number * block_length_of(spec);
    if (partition == Partition::leapfrog) word += number;
    const std::uint64_t start =
        mwc_start(spec.seed, partition == Partition::seeding ? number : 0, multiplier);
    rows.states.insert(rows.states.end(), {mwc_skip(start, word + 1, multiplier), multiplier});
  }
}

void add_bashkirov_states(runtime::Stream& stream, const RandomSpec& spec, SavedStates saved, Rows& rows) {
  Fill& fill = rows.fill;
  fill.div = low_word(spec.div.value_or(2));
  fill.batch = low_word(spec.batch.value_or(8000));
  const std::uint64_t first = 4 * fill.first_block() / fill.batch;
  const std::uint64_t end = (4 * fill.end_block() - 1) / fill.batch + 1;
  const bool goes_on = !saved.states.empty() && saved.batch <= first;
  const std::uint64_t known = goes_on ? saved.batch : 0;
  if (first - known > most_skipped_batches / rows.count) {
    throw OptionError(mention("position") +
                      fmt::format(" {} is too far: bashkirov cannot jump, and skips at most {} batches",
                                  fill.first_word, most_skipped_batches));
  }
  fill.states_per_row = end - first;
  rows.states.reserve(rows.count * fill.states_per_row);
  for (std::size_t row = 0; row < rows.count; ++row) {
    std::uint64_t state = goes_on ? saved.states[row] : mwc_start(spec.seed, spec.stream + row);
    for (std::uint64_t batch = known; batch < end; ++batch) {
      if (batch % 4096 == 0) {
        const double part = static_cast<double>(batch - known) / static_cast<double>(end - known);
        stream.progress("seeding", (static_cast<double>(row) + part) / static_cast<double>(rows.count));
      }
      if (batch >= first) rows.states.push_back(state);
      state = bashkirov_state(state, fill.div, fill.batch - 1);
    }
  }
  saved.states.resize(rows.count);
  saved.batch = first;
  for (std::size_t row = 0; row < rows.count; ++row)
    saved.states[row] = rows.states[row * fill.states_per_row];
}

}  // namespace

std::uint64_t stream_length(const RandomSpec& spec) {
  if (spec.generator != Generator::mwc) return counter_words;
  return partition_of(spec) == Partition::block_splitting ? block_length_of(spec)
                                                          : mwc_words / stride_of(spec);
}

Rows rows_of(const RandomSpec& spec, const Fill& fill) {
  Rows rows{.fill = fill, .count = row_count(spec), .generator = spec.generator};
  rows.fill.seed = spec.seed;
  rows.fill.first_stream = spec.stream;
  return rows;
}

void add_states(runtime::Stream& stream, const RandomSpec& spec, SavedStates saved, Rows& rows) {
  if (rows.bytes() == 0) return;
  if (spec.generator == Generator::mwc) add_mwc_states(stream, spec, rows);
  if (spec.generator == Generator::bashkirov) add_bashkirov_states(stream, spec, saved, rows);
}

}  // namespace random

std::span<const std::string_view> value_names(Generator) {
  static constexpr std::string_view names[] = {"philox", "threefry", "mwc", "bashkirov"};
  return names;
}

std::span<const std::string_view> value_names(Partition) {
  static constexpr std::string_view names[] = {"block-splitting", "leapfrog", "seeding", "parameterisation"};
  return names;
}

void validate(const RandomSpec& spec) {
  using namespace random;
  const bool is_mwc = spec.generator == Generator::mwc;
  const bool is_bashkirov = spec.generator == Generator::bashkirov;
  const auto splits_by = [&](Partition partition) { return is_mwc && partition_of(spec) == partition; };
  if (spec.partition && !is_mwc)
    throw OptionError(mention("partition") + " belongs to the generator mwc alone");
  check_option("streams", spec.streams, std::uint64_t{1} << 32, true, "");
  check_option("block_length", spec.block_length, mwc_words, splits_by(Partition::block_splitting),
               "mwc with block splitting");
  check_option("stride", spec.stride, mwc_words, splits_by(Partition::leapfrog), "mwc with leapfrog");
  check_option("div", spec.div, most_div, is_bashkirov, "the generator bashkirov");
  check_option("batch", spec.batch, most_batch, is_bashkirov, "the generator bashkirov");

  check_last_stream(spec, UINT64_MAX, "");
  if (splits_by(Partition::block_splitting)) {
    check_last_stream(spec, mwc_words / block_length_of(spec) - 1, " at this block length");
  }
  if (splits_by(Partition::leapfrog)) check_last_stream(spec, stride_of(spec) - 1, " at this stride");
  if (splits_by(Partition::parameterisation))
    check_last_stream(spec, most_multipliers - 1, " in this partition");
}

}  // namespace clrecur
