#include "clrecur/images.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>

#include "dispatch/call.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/own_series.hpp"
#include "runtime/threads.hpp"

namespace clrecur {
namespace studies {
namespace {

// The cells whose plots share an analysis.
constexpr std::size_t cells_at_once = std::size_t{1} << 20;

using EightPixels = std::array<double, 8>;

std::array<EightPixels, 256> pixels_of_bytes() {
  std::array<EightPixels, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (std::size_t bit = 0; bit < 8; ++bit) table[byte][bit] = static_cast<double>(byte >> (7 - bit) & 1);
  }
  return table;
}

/// Threads may share it, as long as they draw different series.
struct ImageDrawer {
  const RqaSpec& spec;
  ImageKind kind;
  std::size_t side;
  std::span<double> images;
  std::vector<RqaInput> inputs;     ///< of the series that have vectors
  std::vector<std::size_t> places;  ///< of those in the batch
  std::vector<char> is_drawn;       ///< for each series of the batch
  std::atomic<bool> has_equal_values = false;
  std::array<EightPixels, 256> pixels = pixels_of_bytes();

  [[nodiscard]] std::span<double> image(std::size_t place) const {
    return images.subspan(place * side * side, side * side);
  }

  void draw(runtime::Stream& stream, std::size_t first, std::size_t count) {
    recurrence::Analysis analysis(stream, std::span(inputs).subspan(first, count), spec);
    std::optional<recurrence::ResolvedPlots> resolved;
    if (kind == ImageKind::recurrences) resolved = analysis.resolve(analysis.tasks(), spec);
    for (std::size_t k = 0; k < count; ++k) {
      const recurrence::Task& task = analysis.tasks()[k];
      const recurrence::ValidVectors& valid = analysis.engine().validity().rows;
      const std::size_t valid_vectors = valid.count(task.first_row, task.rows);
      if (valid_vectors == 0 || (resolved && resolved->ties[k].has_no_plot)) continue;
      is_drawn[places[first + k]] = 1;
      if (resolved && resolved->ties[k].takes_equal_values) has_equal_values = true;
      const std::span<double> own = image(places[first + k]);
      if (task.rows < side) std::ranges::fill(own, base::not_a_number);
      if (!resolved) {
        analysis.engine().distance_rows(task, [&](std::size_t i, std::span<const double> distances) {
          std::ranges::copy(distances, &own[i * side]);
        });
        continue;
      }
      const auto draw_row = [&](std::size_t i, std::span<const std::uint8_t> bits) {
        double* const row = &own[i * side];
        for (std::size_t byte = 0; byte < task.columns / 8; ++byte)
          std::memcpy(row + 8 * byte, pixels[bits[byte]].data(), sizeof(EightPixels));
        std::copy_n(pixels[bits.back()].data(), task.columns % 8, row + task.columns / 8 * 8);
        for (std::size_t j = 0; valid_vectors < task.rows && j < task.columns; ++j) {
          if (!valid.contains(task.first_row + i) || !valid.contains(task.first_row + j))
            row[j] = base::not_a_number;
        }
      };
      analysis.engine(*resolved, k)
          .bit_rows(resolved->plots[k], resolved->recurrent_band, {0, task.rows, 0, task.columns}, draw_row);
    }
  }
};

}  // namespace
}  // namespace studies

std::size_t image_side(std::span<const Series> batch, const RqaSpec& spec) {
  validate(spec);
  if (has_auto(spec) || is_precomputed(spec))
    throw OptionError("images need one embedding of series for all, so nothing can be auto or precomputed");
  const std::size_t reach = recurrence::vector_reach(spec);
  std::size_t longest = reach;
  for (const Series& series : batch) longest = std::max(longest, series.length());
  return longest - reach;
}

std::vector<Caution> recurrence_images(const Context& context, std::span<const Series> batch,
                                       const RqaSpec& given, ImageKind kind, std::span<double> images) {
  const std::size_t side = image_side(batch, given);
  if (static_cast<double>(batch.size()) * static_cast<double>(side * side) !=
      static_cast<double>(images.size())) {
    throw OptionError(fmt::format("{} images of {} pixels a side do not fill {} values", batch.size(), side,
                                  images.size()));
  }
  if (kind == ImageKind::distances && given.match == Match::order_pattern)
    throw OptionError(mention("match", "order-pattern") + " has no distances");
  RqaSpec spec = given;
  spec.precision = Precision::exact;
  if (kind == ImageKind::distances) spec.neighbours.reset();
  studies::ImageDrawer drawer{spec, kind, side, images};
  drawer.is_drawn.resize(batch.size());
  const std::size_t neighbours_need = spec.neighbours ? *spec.neighbours + spec.theiler.value_or(1) - 1 : 0;
  const double least_length =
      std::max(static_cast<double>(recurrence::vector_reach(spec) + 1 + neighbours_need),
               2 * spec.deseason.value_or(0));
  for (std::size_t place = 0; place < batch.size(); ++place) {
    if (static_cast<double>(batch[place].length()) < least_length) continue;
    RqaInput& input = drawer.inputs.emplace_back(recurrence::in_host_memory(context, batch[place]));
    recurrence::check_input(input, spec, mention_series(place));
    recurrence::adjust(context, input, spec);
    drawer.places.push_back(place);
    if (input.series.channels() == drawer.inputs.front().series.channels()) continue;
    throw InputError(mention_series(place) + " and " + mention_series(drawer.places.front()) +
                     " differ in their number of channels");
  }

  // The images are as large as the work, so a device would spend longer on sending them than it saves.
  dispatch::Call call(context, {.kind = "images", .only = placement::Side::host});
  const std::size_t step = studies::cells_at_once / std::max<std::size_t>(side * side, 1) + 1;
  const auto draw_range = [&](runtime::Stream& stream, const runtime::UnitRange& range) {
    for (std::size_t first = range.first; first < range.end; first += step) {
      range.report(base::ratio(first - range.first, range.end - range.first));
      const runtime::Stream::Part part(stream, "images", first, drawer.inputs.size());
      drawer.draw(stream, first, std::min(step, range.end - first));
    }
  };
  if (call.on_host() && drawer.inputs.size() >= call.stream().threads()) {
    const Context one_thread("host", {.threads = 1});
    runtime::run_ranges(call.stream(), "images", drawer.inputs.size(), 4 * static_cast<double>(images.size()),
                        [&](const runtime::UnitRange& range) {
                          runtime::Stream stream(one_thread);
                          draw_range(stream, range);
                        });
  } else {
    draw_range(call.stream(), {0, drawer.inputs.size(), 0, [](double) {}});
  }
  call.finish();

  std::vector<Caution> cautions;
  for (std::size_t place = 0; place < batch.size(); ++place) {
    if (drawer.is_drawn[place] != 0) continue;
    std::ranges::fill(drawer.image(place), base::not_a_number);
    if (!cautions.empty()) continue;
    cautions.push_back({"no-plot", fmt::format("{} of {} images are NaN, the first for ",
                                               std::ranges::count(drawer.is_drawn, 0), batch.size()) +
                                       mention_series(place) +
                                       ": such a series is too short, has no valid vector, or has ties that "
                                       "leave no plot with the rate"});
  }
  if (drawer.has_equal_values) {
    cautions.push_back({"equal-values",
                        "ties leave some series no plot with the default rate, so equal values recur in "
                        "their images: to compare images, give them all one " +
                            mention("threshold")});
  }
  return cautions;
}

}  // namespace clrecur
