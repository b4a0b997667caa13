#include "clrecur/recurrence_plot.hpp"

#include <fmt/core.h>

#include "clrecur/memory.hpp"
#include "recurrence/analysis.hpp"
#include "recurrence/cautions.hpp"
#include "recurrence/intervals.hpp"
#include "recurrence/limits.hpp"
#include "recurrence/placing.hpp"
#include "recurrence/rqa_call.hpp"

namespace clrecur {
namespace {

std::vector<double> valid_shares(const recurrence::ValidVectors& valid, std::size_t first,
                                 std::size_t vectors, std::size_t pixels) {
  std::vector<double> shares;
  for (std::size_t pixel = 0; valid.count(first, vectors) < vectors && pixel < pixels; ++pixel) {
    const std::size_t from = pixel * vectors / pixels;
    const std::size_t count = (pixel + 1) * vectors / pixels - from;
    shares.push_back(base::ratio(valid.count(first + from, count), count));
  }
  return shares;
}

}  // namespace

struct RecurrencePlot::State {
  State(const Context& context, const RqaInput& input, const RqaSpec& options)
      : spec(options),
        has_distances(input.joint.empty() && options.match != Match::order_pattern &&
                      options.match != Match::precomputed),
        call(context, recurrence::work_of(input, options), {input}, recurrence::describe_sweep(options, {})),
        whole(analysis().tasks().front()) {
    analysis().check_not_empty(whole);
    cautions = recurrence::input_cautions(call.stream(), call.inputs().front(), spec);
    call.stream().finish();
  }

  recurrence::Analysis& analysis() {
    if (!prepared) prepared.emplace(call.stream(), call.inputs(), spec, recurrence::shared_over(call.run()));
    return *prepared;
  }

  // The job may be stopped on the device, and run again on the host.
  void run(const std::function<void()>& job) {
    call.run_or_hand_back([&](runtime::Stream&) { job(); },
                          [&] {
                            found.reset();
                            prepared.reset();
                          });
    call.stream().finish_builds();
  }

  // Distance plots need no threshold, so it is found only on demand.
  const recurrence::ResolvedPlots& resolved() {
    if (!found) found = analysis().resolve(analysis().tasks(), spec);
    if (found->ties.front().has_no_plot) throw InputError(recurrence::no_plot_message());
    return *found;
  }

  [[nodiscard]] Region checked(const std::optional<Region>& wanted) const {
    const Region region = wanted.value_or(Region{0, whole.rows, 0, whole.columns});
    const auto check = [](std::size_t first, std::size_t count, std::size_t vectors, std::string_view axis) {
      if (count == 0 || first >= vectors || count > vectors - first) {
        throw InputError(
            fmt::format("a region of {} vectors from {} = {} is not within the plot's {} vectors", count,
                        axis, first, vectors));
      }
    };
    check(region.first_row, region.rows, whole.rows, "i");
    check(region.first_column, region.columns, whole.columns, "j");
    return region;
  }

  [[nodiscard]] recurrence::Task distance_task(const Region& region) const {
    if (!has_distances)
      throw OptionError("joint plots, order patterns and recurrence matrices have no distances");
    return {region.first_row, region.rows, region.first_column, region.columns};
  }

  [[nodiscard]] Picture empty_picture(std::size_t max_rows, std::size_t max_columns,
                                      const std::optional<Region>& wanted) const {
    const Region region = checked(wanted);
    Picture picture{region, std::min(region.rows, max_rows), std::min(region.columns, max_columns)};
    for (const auto& [pixels, asked] : {std::pair{picture.rows, max_rows}, {picture.columns, max_columns}}) {
      if (pixels > 0 && pixels <= recurrence::max_picture_pixels) continue;
      throw OptionError(fmt::format("a picture has from 1 to {} pixels along a side, not {}",
                                    recurrence::max_picture_pixels, asked));
    }
    check_memory(static_cast<double>(picture.rows * picture.columns * 2 * sizeof(double)),
                 fmt::format("a picture of {} x {} pixels", picture.rows, picture.columns),
                 "take fewer " + mention("pixels"));
    return picture;
  }

  RqaSpec spec;
  bool has_distances;
  recurrence::RqaCall call;
  std::optional<recurrence::Analysis> prepared;
  recurrence::Task whole;
  std::optional<recurrence::ResolvedPlots> found;
  std::vector<Caution> cautions;
};

RecurrencePlot::RecurrencePlot(const Context& context, const RqaInput& given, const RqaSpec& options) {
  const auto [input, spec, choices] = settle(context, given, options);
  recurrence::check_input(input, spec);
  state_ = std::make_unique<State>(context, input, spec);
}

RecurrencePlot::RecurrencePlot(RecurrencePlot&&) noexcept = default;
RecurrencePlot& RecurrencePlot::operator=(RecurrencePlot&&) noexcept = default;
RecurrencePlot::~RecurrencePlot() = default;

std::size_t RecurrencePlot::rows() const { return state_->whole.rows; }

std::size_t RecurrencePlot::columns() const { return state_->whole.columns; }

const std::vector<Caution>& RecurrencePlot::cautions() const { return state_->cautions; }

std::optional<double> RecurrencePlot::threshold() {
  state_->run([&] { state_->resolved(); });
  return state_->resolved().thresholds.front().outer.front();
}

bool RecurrencePlot::has_spread_ties() {
  threshold();
  return state_->resolved().ties.front().is_spread;
}

RqaResult RecurrencePlot::analyse() {
  const bool is_whole_job = !state_->found;
  state_->call.restart();
  RqaResult result;
  state_->run([&] { result = std::move(state_->analysis().results(state_->resolved()).front()); });
  recurrence::add_cautions({&result, 1}, state_->call.inputs().front(), state_->cautions);
  recurrence::add_intervals(state_->call.stream(), state_->call.inputs().front(), {&result, 1});
  state_->call.complete({&result, 1});
  if (is_whole_job) state_->call.finish();
  return result;
}

Picture RecurrencePlot::picture(std::size_t max_pixels, const std::optional<Region>& region) {
  return picture(max_pixels, max_pixels, state_->checked(region));
}

Picture RecurrencePlot::picture(std::size_t max_rows, std::size_t max_columns, const Region& region) {
  Picture picture = state_->empty_picture(max_rows, max_columns, region);
  std::vector<std::uint64_t> areas;
  state_->run([&] {
    const recurrence::ResolvedPlots& resolved = state_->resolved();
    areas = state_->analysis().engine(resolved).shade(resolved.plots.front(), resolved.recurrent_band,
                                                      picture.region, {picture.rows, picture.columns});
  });
  picture.values.reserve(areas.size());
  for (const std::uint64_t area : areas)
    picture.values.push_back(base::ratio(area, picture.region.rows * picture.region.columns));
  const recurrence::Validity& validity = state_->analysis().engine().validity();
  const Region& cells = picture.region;
  picture.valid_rows = valid_shares(validity.rows, cells.first_row, cells.rows, picture.rows);
  picture.valid_columns = valid_shares(validity.columns, cells.first_column, cells.columns, picture.columns);
  return picture;
}

Picture RecurrencePlot::distance_picture(std::size_t max_pixels, const std::optional<Region>& region) {
  Picture picture = state_->empty_picture(max_pixels, max_pixels, region);
  const recurrence::Task task = state_->distance_task(picture.region);
  state_->run([&] {
    picture.values = state_->analysis().mean_distances(0, {&task, 1}, 0, {picture.rows, picture.columns});
  });
  return picture;
}

void RecurrencePlot::for_each_row(const BitRowCallback& receive, const std::optional<Region>& region) {
  const Region cells = state_->checked(region);
  const recurrence::ResolvedPlots& resolved = state_->resolved();
  state_->analysis().engine(resolved).bit_rows(resolved.plots.front(), resolved.recurrent_band, cells,
                                               receive);
  state_->call.stream().finish_builds();
}

void RecurrencePlot::for_each_distance_row(const DistanceRowCallback& receive,
                                           const std::optional<Region>& region) {
  const Region cells = state_->checked(region);
  state_->analysis().engine().distance_rows(
      state_->distance_task(cells),
      [&](std::size_t row, std::span<const double> distances) { receive(cells.first_row + row, distances); });
  state_->call.stream().finish_builds();
}

}  // namespace clrecur
