#include "recurrence/host/tree_neighbours.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "clrecur/memory.hpp"
#include "embedding/box_tree.hpp"
#include "recurrence/host/exact_keys.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence::host {
namespace {

using embedding::FanMask;
using embedding::tree_fan;
using Tree = embedding::BoxTree<double>;
using Order = std::vector<std::uint32_t>;

// A tree holds each component of each vector.
constexpr std::size_t most_tree_components = 32;

struct Cell {
  std::uint64_t distance;  ///< its bits
  std::uint32_t column;

  auto operator<=>(const Cell&) const = default;
};

// The cell that has `rank` before it. The list loses most others.
Cell select(std::vector<Cell>& cells, std::size_t rank) {
  // Counting into bins takes no branch that depends on the cells, unlike partitioning.
  constexpr int bin_bits = 6;
  while (cells.size() > 12) {
    std::uint64_t least = UINT64_MAX;
    std::uint64_t greatest = 0;
    for (const Cell& cell : cells) {
      least = std::min(least, cell.distance);
      greatest = std::max(greatest, cell.distance);
    }
    if (least == greatest) break;
    const int shift = std::max(static_cast<int>(std::bit_width(greatest - least)) - bin_bits, 0);
    std::array<std::uint32_t, 1 << bin_bits> counts{};
    for (const Cell& cell : cells) ++counts[(cell.distance - least) >> shift];
    std::size_t bin = 0;
    while (rank >= counts[bin]) rank -= counts[bin++];
    std::size_t kept = 0;
    for (const Cell cell : cells) {
      cells[kept] = cell;
      kept += (cell.distance - least) >> shift == bin ? 1 : 0;
    }
    cells.resize(kept);
  }
  const auto found = cells.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(cells.begin(), found, cells.end());
  return *found;
}

/// One thread's search. Rows come sorted in space, so the limit of one suggests a bracket for the next. Cells
/// below the bracket are only counted.
class TreeFinder {
 public:
  struct Request {
    const Tree& tree;
    const Kernels& kernels;
    const Vectors& vectors;
    const Task& task;
    const ValidVectors& valid_columns;
    std::size_t band;
    std::size_t count;
  };

  explicit TreeFinder(const Request& request) : request_(request), vector_(request.vectors.components()) {}

  /// Unset if the row has too few open cells. The search begins in the leaf `start`.
  std::optional<Limit> find(std::size_t i, std::size_t start) {
    if (!shares_last_limit(i)) last_limit_ = search(i, start);
    last_row_ = i;
    return last_limit_;
  }

  /// As run_ranges counts them, since the last call.
  double take_operations() {
    const auto components = static_cast<double>(vector_.size());
    return static_cast<double>(std::exchange(fans_, 0)) * 10 * (components + 3) +
           static_cast<double>(std::exchange(listed_, 0)) * 24;
  }

 private:
  // Rounded samples make many equal vectors. Their open cells differ only by their bands.
  [[nodiscard]] bool shares_last_limit(std::size_t i) const {
    constexpr std::size_t widest_band = 256;
    const Vectors& vectors = request_.vectors;
    const auto is_equal = [&](std::size_t offset) {
      return vectors.row(i)[offset] == vectors.row(last_row_)[offset];
    };
    if (!last_limit_ || request_.band > widest_band || !std::ranges::all_of(vectors.offsets(), is_equal))
      return false;
    const auto barred_inside = [&](std::size_t row) {
      const auto [first, end] = band_of(row);
      std::size_t cells = 0;
      for (std::size_t j = first; j < end; ++j)
        cells += request_.valid_columns.contains(request_.task.first_column + j) &&
                         last_limit_->holds(vectors.distance(i, j), j)
                     ? 1
                     : 0;
      return cells;
    };
    const auto [first, end] = band_of(i);
    return (last_limit_->tie_end <= first || last_limit_->tie_end > end) &&
           barred_inside(i) == barred_inside(last_row_);
  }

  // The first column and the end.
  [[nodiscard]] std::pair<std::size_t, std::size_t> band_of(std::size_t i) const {
    const std::size_t end = std::min(i + request_.band, request_.task.columns);
    return {std::min(i + 1 - std::min(i + 1, request_.band), end), end};
  }

  std::optional<Limit> search(std::size_t i, std::size_t start) {
    // A bracket that has missed with this much room around the guess becomes open.
    constexpr double most_room = 8;
    aim_at(i);
    double room = 3 * drift_ + 1.0 / 128;
    double least = guess_ == base::infinity || request_.count <= tree_fan / 2 ? 0 : guess_ / (1 + room);
    double greatest = guess_ * (1 + room);
    for (room *= 2; !sift(least, greatest, start); room *= 3) {
      if (below_ >= request_.count) {
        greatest = stepped(least, -1);
        least = room < most_room ? greatest / (1 + room) : 0;
      } else if (greatest == base::infinity) {
        return std::nullopt;
      } else {
        least = stepped(greatest, 1);
        greatest = room < most_room ? std::max(least, least_radius_) * (1 + room) : base::infinity;
      }
    }
    const Cell last = select(within_, request_.count - below_ - 1);
    const auto radius = std::bit_cast<double>(last.distance);
    const double change = std::abs(radius - guess_) / std::max(radius, guess_);
    drift_ += ((std::isnan(change) ? 0 : change) - drift_) / 8;
    guess_ = radius;
    if (radius > 0 && (least_radius_ == 0 || radius < least_radius_)) least_radius_ = radius;
    return Limit{radius, last.column + 1};
  }

  void aim_at(std::size_t i) {
    const Vectors& vectors = request_.vectors;
    for (std::size_t component = 0; component < vector_.size(); ++component)
      vector_[component] = vectors.row(i)[vectors.offsets()[component]];
    const auto [first, end] = band_of(i);
    probe_ = {.metric = vectors.metric(),
              .vector = vector_,
              .band_first = base::uint32(first),
              .band_size = base::uint32(end - first)};
  }

  // Whether the last neighbour is in the bracket.
  bool sift(double least, double greatest, std::size_t start) {
    probe_.last_below = last_key_before(probe_.metric, least);
    probe_.last_within = last_key_within(probe_.metric, greatest);
    below_ = 0;
    within_.clear();
    request_.tree.search(
        start,
        [&](const double* boxes) {
          ++fans_;
          return below_ < request_.count ? request_.kernels.reach(probe_, boxes) : 0;
        },
        [&](std::size_t leaf) { sift_leaf(leaf); });
    return below_ < request_.count && below_ + within_.size() >= request_.count;
  }

  void sift_leaf(std::size_t leaf) {
    const Tree& tree = request_.tree;
    const std::uint32_t* columns = tree.vectors(leaf);
    const SiftedLeaf sifted =
        request_.kernels.sift_leaf(probe_, tree.values(leaf), columns, tree.members(leaf), keys_.data());
    ++fans_;
    below_ += sifted.below;
    for (FanMask open = sifted.within; open != 0; open &= open - 1, ++listed_) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(open));
      within_.push_back(
          {std::bit_cast<std::uint64_t>(distance_of_key(probe_.metric, keys_[lane])), columns[lane]});
    }
    if (within_.size() >= 2 * request_.count + 2 * tree_fan) tighten();
  }

  // Only the nearest cells can matter, however wide the bracket is and however many tie.
  void tighten() {
    const auto last = within_.begin() + static_cast<std::ptrdiff_t>(request_.count - 1);
    std::nth_element(within_.begin(), last, within_.end());
    probe_.last_within = last_key_within(probe_.metric, std::bit_cast<double>(last->distance));
    within_.resize(request_.count);
  }

  Request request_;
  std::vector<double> vector_;
  RowProbe probe_{};
  std::array<double, tree_fan> keys_{};
  std::size_t below_ = 0;
  std::vector<Cell> within_;

  std::size_t last_row_ = 0;
  std::optional<Limit> last_limit_;
  double guess_ = base::infinity;
  double drift_ = 0.05;      // by what share the radius has lately changed from row to row
  double least_radius_ = 0;  // of those above 0
  std::size_t fans_ = 0;
  std::size_t listed_ = 0;
};

Order sorted_valid(const ValidVectors& valid, std::size_t origin, const LineRange& wanted,
                   const embedding::VectorLayout<double>& layout) {
  Order order;
  for (auto place = static_cast<std::size_t>(wanted.first); place < static_cast<std::size_t>(wanted.end);
       ++place) {
    if (valid.contains(origin + place)) order.push_back(base::uint32(place));
  }
  embedding::sort_in_space<double>(order, layout, tree_fan / 4);
  return order;
}

}  // namespace

bool find_nearest_in_tree(const Samples& samples, const Vectors& vectors, const Task& task, std::size_t band,
                          std::size_t count, const LineRange& rows, double operations_for_a_row,
                          Threads& threads, std::span<Limit> limits) {
  constexpr double sorting_operations = 500;  // for each vector
  constexpr std::size_t trial_rows = 12;
  const Shortcuts shortcuts = samples.shortcuts();
  const bool is_worth_a_trial = 4 * sorting_operations * static_cast<double>(task.columns) <
                                operations_for_a_row * static_cast<double>(rows.size());
  if (!vectors.has_plain_arithmetic() || vectors.components() > most_tree_components ||
      !takes(shortcuts, is_worth_a_trial)) {
    return false;
  }
  // The tree has a copy of every vector, its boxes and two orders.
  const auto tree_bytes = static_cast<double>(task.columns * (vectors.components() + 2) * sizeof(double));
  if (tree_bytes > 1e7 && 2 * tree_bytes > free_memory()) return false;
  const Validity& validity = samples.validity();
  const embedding::VectorLayout<double> across{vectors.column(0), 1, vectors.offsets()};
  Order columns =
      sorted_valid(validity.columns, task.first_column, {0, static_cast<std::int64_t>(task.columns)}, across);
  const bool is_own_order = is_symmetric(samples.job(), task) && rows.size() == task.rows;
  const Order order = is_own_order ? columns
                                   : sorted_valid(validity.rows, task.first_row, rows,
                                                  {vectors.row(0), 1, vectors.offsets()});
  if (columns.size() < count || order.empty()) return true;
  const Tree tree(across, std::move(columns));
  const TreeFinder::Request request{
      tree, samples.kernels(), vectors, task, validity.columns, std::min(band, task.slots()), count};
  const auto find = [&](TreeFinder& finder, std::size_t place) {
    return finder.find(order[place], place * tree.size() / order.size() / tree_fan);
  };

  double operations = 0;
  const std::size_t trials = std::min(trial_rows, order.size() / 64 + 1);
  for (std::size_t trial = 0; trial < trials; ++trial) {
    const std::size_t place = (2 * trial + 1) * order.size() / (2 * trials);
    TreeFinder finder(request);
    find(finder, place - std::min<std::size_t>(place, 1));
    finder.take_operations();
    find(finder, place);
    operations += finder.take_operations() / static_cast<double>(trials);
  }
  if (!takes(shortcuts, operations < operations_for_a_row)) return false;

  operations *= static_cast<double>(order.size());
  PerThread<TreeFinder> finders(threads.count(order.size(), operations));
  threads.run(order.size(), operations, [&](const runtime::UnitRange& range) {
    TreeFinder& finder = finders.of(range.thread, request);
    for (std::size_t place = range.first; place < range.end; ++place) {
      if (place % 128 == 127) range.report(base::ratio(place - range.first, range.end - range.first));
      if (const std::optional<Limit> limit = find(finder, place))
        limits[order[place] - static_cast<std::size_t>(rows.first)] = *limit;
    }
  });
  return true;
}

}  // namespace clrecur::recurrence::host
