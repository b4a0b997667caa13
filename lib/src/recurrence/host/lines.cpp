#include "recurrence/host/lines.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <optional>
#include <utility>

#include "recurrence/host/run_counts.hpp"
#include "recurrence/host/strip.hpp"
#include "recurrence/host/tile_list.hpp"
#include "recurrence/terms/histogram.hpp"
#include "recurrence/terms/plot_cuts.hpp"

// A thread walks down a chunk of rows, a strip at a time. Short runs follow from counts of bits, so it looks
// only at the cells where long ones begin and end.
namespace clrecur::recurrence::host {
namespace {

using base::uint32;

/// One walk down the rows of a plot.
struct Pass {
  LineRange rows;
  Area area;
  bool verticals = false;
  bool diagonals = false;
  /// Whether the area lies above the main diagonal of a symmetric plot, and stands for its mirror image too.
  /// Vertical i is then a hook: down column i to the main diagonal, and on along row i.
  bool is_mirrored = false;
};

/// What the threads of a pass share. Each entry is written by one of them.
struct Walk {
  Walk(const Samples& own_samples, const Plot& own_plot, const LineRequest& own_request, const Pass& own_pass)
      : samples(own_samples), plot(own_plot), request(own_request), pass(own_pass) {
    const Task& task = plot.task;
    diagonal_band = std::clamp<std::size_t>(request.diagonal_band, request.symmetric ? 1 : 0, task.slots());
    above.resize(has_hooks() ? task.rows : 0);
    beside.resize(above.size());
    for (std::size_t j = 0; request.gaps && pass.verticals && j < task.columns; ++j) {
      if (!samples.validity().columns.contains(task.first_column + j)) continue;
      if (valid_columns.empty() || valid_columns.back().second < j) valid_columns.emplace_back(j, j);
      ++valid_columns.back().second;
    }
  }

  [[nodiscard]] bool has_hooks() const { return pass.is_mirrored && pass.verticals; }
  /// Whether each run must be looked at, since its place matters.
  [[nodiscard]] bool scans_verticals() const { return pass.verticals && request.gaps; }
  [[nodiscard]] bool scans_diagonals() const { return pass.diagonals && (request.border || request.profile); }

  const Samples& samples;
  const Plot& plot;
  const LineRequest& request;
  Pass pass;
  std::size_t diagonal_band = 0;
  std::vector<std::pair<std::size_t, std::size_t>> valid_columns;  ///< the first and end of each stretch
  /// Of the run through each cell of the main diagonal, the cells in its column and in its row. Both
  /// include that cell.
  std::vector<std::uint32_t> above, beside;
  struct Chunk {
    LooseEdges columns, diagonals;
  };
  std::vector<Chunk> chunks;
};

/// What it takes to look at each run, for the few requests that need that.
struct RowScan {
  explicit RowScan(std::size_t columns)
      : now(columns), above(columns), starts(columns + 1), ends(columns + 1) {}

  StripRows now, above;
  BitList starts, ends;
};

/// One thread's part of a pass. The line of the diagonal j - i is j - i + rows.
class ChunkWalker {
 public:
  explicit ChunkWalker(Walk* walk)
      : walk_(*walk),
        task_(walk->plot.task),
        kernels_(walk->samples.kernels()),
        strip_(walk->samples, task_, walk->pass.area),
        above_(task_.columns),
        list_(kernels_, above_),
        columns_(walk->has_hooks() ? task_.columns : 0),
        diagonals_(walk->pass.diagonals ? task_.rows + task_.columns + 1 : 0),
        profile_(walk->pass.diagonals && walk->request.profile ? task_.rows + task_.columns : 0) {
    if (walk->scans_verticals() || walk->scans_diagonals()) scan_.emplace(task_.columns);
  }

  /// Where there are diagonals, `first` is a multiple of `strip_rows`, and so is `end` unless it is the last.
  void walk_chunk(std::size_t first, std::size_t end, Walk::Chunk& loose,
                  const std::function<void(double)>& report) {
    // The strip above the chunk tells which runs are open at its start.
    const bool inherits = walk_.pass.diagonals && first > 0;
    next_strip(inherits ? first - strip_rows : 0, inherits ? strip_rows : 0);
    if (inherits) {
      for_open_runs(
          first, [](OpenRuns& runs, std::size_t line, LooseEdges&) { runs.inherit(line); }, loose);
    }
    std::size_t i = first;
    for (; i < end; i += strip_rows) {
      report(base::ratio(i - first, end - first));
      count_strip(i, std::min(strip_rows, end - i), loose);
    }
    if (!walk_.pass.diagonals) return;
    if (end == task_.rows) return count_strip(i, 0, loose);
    for_open_runs(
        end, [](OpenRuns& runs, std::size_t line, LooseEdges& edges) { runs.hand_on(line, edges); }, loose);
  }

  void include(const ChunkWalker& other) {
    diagonal_.include(other.diagonal_);
    border_.include(other.border_);
    vertical_.include(other.vertical_);
    gaps_.include(other.gaps_);
    for (std::size_t line = 0; line < profile_.size(); ++line) profile_[line] += other.profile_[line];
    for (std::size_t level = 0; level < vertical_levels_.cells.size(); ++level) {
      vertical_levels_.cells[level] += other.vertical_levels_.cells[level];
      diagonal_levels_.cells[level] += other.diagonal_levels_.cells[level];
    }
  }

  /// Once it includes all other walkers.
  void finish(LineCounts& counts) {
    for (const Walk::Chunk& chunk : walk_.chunks) {
      diagonals_.join(chunk.diagonals, [this](std::size_t line, std::size_t start, std::size_t end) {
        walk_.scans_diagonals() ? count_diagonal(line, start, end) : diagonal_.add(long_length(start, end));
      });
      columns_.join(chunk.columns, [this](auto... run) { vertical_.add(column_length(run...)); });
    }
    if (walk_.pass.verticals) {
      if (!walk_.scans_verticals()) vertical_.add_short_runs(vertical_levels_);
      for (std::size_t i = 0; i < walk_.above.size(); ++i) {
        if (walk_.above[i] == 0) continue;
        vertical_.take_back(walk_.above[i]);
        vertical_.take_back(walk_.beside[i]);
        vertical_.add(walk_.above[i] + walk_.beside[i] - 1);
      }
      counts.vertical = vertical_.histogram();
      counts.gaps = gaps_.histogram();
    }
    if (!walk_.pass.diagonals) return;
    if (!walk_.scans_diagonals()) diagonal_.add_short_runs(diagonal_levels_);
    const bool is_mirrored = walk_.pass.is_mirrored;
    counts.diagonal = diagonal_.histogram(is_mirrored ? 2 : 1);
    counts.border = border_.histogram(is_mirrored ? 2 : 1);
    for (std::size_t line = 1; line < profile_.size(); ++line) {
      counts.profile[line - 1].recurrent_cells =
          profile_[is_mirrored && line < task_.rows ? 2 * task_.rows - line : line];
    }
  }

 private:
  // Of a run that became long in the row `start`.
  static std::uint32_t long_length(std::size_t start, std::size_t end) {
    return uint32(end - start + long_run - 1);
  }

  [[nodiscard]] std::size_t diagonal_of(std::size_t i, std::size_t j) const { return j + task_.rows - i; }

  void next_strip(std::size_t i, std::size_t count) {
    strip_.swap_tiles(above_);
    strip_.find_recurrences(walk_.plot.rules, i, count);
    if (!scan_) return;
    std::swap(scan_->now, scan_->above);
    scan_->now.take(strip_.tiles());
  }

  void count_strip(std::size_t i, std::size_t count, Walk::Chunk& loose) {
    next_strip(i, count);
    const Pass& pass = walk_.pass;
    if (!pass.diagonals) above_.clear_for({0, 0});
    list_.gather(strip_.tiles(), above_, i);
    if (walk_.scans_verticals()) {
      scan_verticals(i, count);
    } else if (pass.verticals) {
      list_.find_row_runs(kernels_.count_along_rows, vertical_levels_,
                          [this](auto found) { vertical_.add_each(found); });
    }
    if (walk_.has_hooks()) count_columns(i, count, loose.columns);
    if (walk_.scans_diagonals()) {
      scan_diagonals(i, loose.diagonals);
    } else if (pass.diagonals) {
      count_diagonals(loose.diagonals);
    }
  }

  // Calls `take(runs, line, edges)` for those that reach the end of the last strip, which is above row i.
  template <class Take>
  void for_open_runs(std::size_t i, Take take, Walk::Chunk& loose) {
    const auto for_ends = [&](TileCounter count, auto visit) {
      RunLevels unused{};
      list_.find_runs(
          count, unused, [](auto...) {}, [&](std::size_t, std::size_t j) { return visit(j), 0U; },
          [](auto) {});
    };
    const auto take_diagonal = [&](std::size_t j) { take(diagonals_, diagonal_of(i, j), loose.diagonals); };
    above_.clear_for({0, 0});
    list_.gather(above_, strip_.tiles(), i);
    if (walk_.has_hooks())
      for_ends(kernels_.count_down_columns, [&](std::size_t j) { take(columns_, j, loose.columns); });
    if (walk_.scans_diagonals()) {
      scan_->above.take(above_);
      find_diagonal_edges(scan_->above[0], scan_->now[strip_rows - 1]);
      std::ranges::for_each(scan_->ends.span(), take_diagonal);
    } else {
      list_.clear_band(walk_.diagonal_band);
      for_ends(kernels_.count_down_diagonals, take_diagonal);
    }
  }

  void count_columns(std::size_t i, std::size_t count, LooseEdges& loose) {
    const std::size_t tile = i / tile_columns;
    const Word* const cells = &strip_.tiles().cells[tile];
    for (std::size_t row = 0; row < count; ++row) {
      walk_.beside[i + row] = uint32(TileList::run_along_row(cells, row * tile_columns + row));
      // The column's 8 cells up to this row are the lowest bits of the bytes. A longer run's end tells more.
      const Word column = (*cells << 8 * (7 - row) | above_.cells[tile] >> 8 >> 8 * row) >> row;
      walk_.above[i + row] = uint32(std::countl_zero(~column & each_row) / 8);
    }
    list_.find_runs(
        kernels_.count_down_columns, vertical_levels_,
        [&](std::size_t row, std::size_t j) { columns_.begin(j, row); },
        [&](std::size_t row, std::size_t j) {
          std::uint32_t length = 0;
          columns_.end(j, row, loose, [&](auto... run) { length = column_length(run...); });
          return length;
        },
        [this](auto found) { vertical_.add_each(found); });
  }

  std::uint32_t column_length(std::size_t column, std::size_t start, std::size_t end) {
    if (end == column + 1) [[unlikely]]
      walk_.above[column] = long_length(start, end);
    return long_length(start, end);
  }

  void count_diagonals(LooseEdges& loose) {
    list_.clear_band(walk_.diagonal_band);
    list_.find_runs(
        kernels_.count_down_diagonals, diagonal_levels_,
        [&](std::size_t i, std::size_t j) { diagonals_.begin(diagonal_of(i, j), i); },
        [&](std::size_t i, std::size_t j) {
          std::uint32_t length = 0;
          diagonals_.end(diagonal_of(i, j), i, loose, [&](std::size_t, std::size_t start, std::size_t end) {
            length = long_length(start, end);
          });
          return length;
        },
        [this](auto found) { diagonal_.add_each(found); });
  }

  void scan_verticals(std::size_t i, std::size_t count) {
    const StripRows& rows = scan_->now;
    std::uint32_t* const edges = scan_->starts.places.data();
    for (std::size_t row = 0; row < count; ++row) {
      if (walk_.samples.validity().rows.contains(task_.first_row + i + row))
        count_gaps({edges, kernels_.edges(rows[row], rows.first_word(), rows.end_word() + 1, edges)});
    }
  }

  void count_gaps(std::span<const std::uint32_t> runs) {
    const bool at_borders = walk_.request.border_gaps;
    const std::size_t centres = walk_.request.centres ? ~std::size_t{0} : 0;
    std::size_t place = 0;
    for (const auto& [first, end] : walk_.valid_columns) {
      std::size_t blank = first;
      std::size_t before = 0;
      for (; place < runs.size() && runs[place] < end; place += 2) {
        const std::size_t length = runs[place + 1] - runs[place];
        vertical_.add(length);
        if (before > 0 || (at_borders && runs[place] > blank)) {
          gaps_.add(runs[place] - blank + (centres & (before / 2 + length / 2)));
        }
        blank = runs[place + 1];
        before = length;
      }
      if (at_borders && end > blank) gaps_.add(end - blank + (centres & before / 2));
    }
  }

  void find_diagonal_edges(const Word* row, const Word* previous) {
    kernels_.diagonal_edges(row, previous, std::min(scan_->now.first_word(), scan_->above.first_word()),
                            std::max(scan_->now.end_word(), scan_->above.end_word()) + 1, scan_->starts,
                            scan_->ends);
  }

  void scan_diagonals(std::size_t top, LooseEdges& loose) {
    for (std::size_t row = 0, i = top; row < strip_rows; ++row, ++i) {
      find_diagonal_edges(scan_->now[row], row == 0 ? scan_->above[strip_rows - 1] : scan_->now[row - 1]);
      for (const std::uint32_t j : scan_->starts.span()) diagonals_.begin(diagonal_of(i, j), i);
      for (const std::uint32_t j : scan_->ends.span())
        diagonals_.end(diagonal_of(i, j), i, loose, [this](auto... run) { count_diagonal(run...); });
    }
  }

  void count_diagonal(std::size_t line, std::size_t start, std::size_t end) {
    if (std::max(line, task_.rows) - std::min(line, task_.rows) < walk_.diagonal_band) return;
    const std::size_t length = end - start;
    const std::size_t end_column = line + end - task_.rows;
    const bool at_border =
        end == task_.rows || end_column == task_.columns || length == std::min(end, end_column);
    (walk_.request.border && at_border ? border_ : diagonal_).add(length);
    if (!profile_.empty()) profile_[line] += uint32(length);
  }

  Walk& walk_;
  const Task task_;
  const Kernels& kernels_;
  Strip strip_;
  Tiles above_;
  TileList list_;
  std::optional<RowScan> scan_;
  OpenRuns columns_, diagonals_;

  LengthCounts diagonal_, border_, vertical_, gaps_;
  std::vector<std::uint32_t> profile_;  // the recurrent cells of each diagonal
  RunLevels vertical_levels_{};
  RunLevels diagonal_levels_{};
};

void run_pass(Walk walk, Threads& threads, LineCounts& counts) {
  // More chunks share the work more evenly, but leave more edges to join.
  constexpr std::size_t chunks_for_each_thread = 8;
  const Pass& pass = walk.pass;
  const std::size_t rows = pass.rows.size();
  const std::size_t width = std::min(lags_in(walk.plot.task, pass.area.lags, LineRange{}.first).size(),
                                     walk.plot.task.columns / (walk.has_hooks() ? 2 : 1) + 1);
  if (rows == 0 || width == 0) return;
  const double operations = screening_operations(static_cast<double>(rows) * static_cast<double>(width + 200),
                                                 components_of(walk.samples.job(), walk.plot));
  const std::size_t most = threads.count(base::divide_up(rows, 4 * strip_rows), operations);
  const std::size_t height =
      most == 1 ? rows : base::round_up(rows / (most * chunks_for_each_thread) + 3 * strip_rows, strip_rows);
  walk.chunks.resize(base::divide_up(rows, height));
  PerThread<ChunkWalker> walkers(threads.count(walk.chunks.size(), operations));
  threads.run(walk.chunks.size(), operations, [&](const runtime::UnitRange& range) {
    const auto top = static_cast<std::size_t>(pass.rows.first);
    walkers.of(range.thread, &walk)
        .walk_chunk(top + range.first * height, top + std::min(range.end * height, rows),
                    walk.chunks[range.first], range.report);
  });
  ChunkWalker* all = nullptr;
  walkers.for_each([&](ChunkWalker& walker) {
    if (all != nullptr) return all->include(walker);
    all = &walker;
  });
  all->finish(counts);
}

// The lags, and the open cells of the wanted diagonals.
std::vector<DiagonalCount> blank_profile(const Samples& samples, const Task& task, const LineRequest& request,
                                         const LineRange& lags, Threads& threads) {
  const auto main = static_cast<std::int64_t>(task.rows) - 1;
  std::vector<DiagonalCount> profile(task.rows + task.columns - 1);
  for (std::size_t place = 0; place < profile.size(); ++place) {
    profile[place].lag = static_cast<std::int64_t>(place) - main;
  }
  const Validity& validity = samples.validity();
  const BitRows rows = valid_bits(validity.rows, task.first_row, task.rows);
  const BitRows columns = valid_bits(validity.columns, task.first_column, task.columns);
  const double operations = validity.has_gaps() ? static_cast<double>(lags.size() * task.slots()) / 16 : 0;
  threads.run(lags.size(), operations, [&](const runtime::UnitRange& range) {
    std::vector<Word> shifted;
    for (std::size_t place = range.first; place < range.end; ++place) {
      const std::int64_t lag = lags.first + static_cast<std::int64_t>(place);
      const auto apart = static_cast<std::size_t>(std::abs(lag));
      if (apart < request.diagonal_band) continue;
      std::uint64_t cells = std::min(task.rows - (lag < 0 ? apart : 0), task.columns - (lag < 0 ? 0 : apart));
      if (validity.has_gaps()) {
        shifted.resize(base::divide_up(cells, 64));
        for (std::size_t word = 0; word < shifted.size(); ++word) {
          shifted[word] = word_at((lag < 0 ? rows : columns)[0], apart + 64 * word);
        }
        cells = samples.kernels().common_bits(shifted.data(), (lag < 0 ? columns : rows)[0], shifted.size());
      }
      profile[static_cast<std::size_t>(main + lag)].counted_cells = cells;
      if (request.symmetric) profile[static_cast<std::size_t>(main - lag)].counted_cells = cells;
    }
  });
  return profile;
}

// Whether the cells of the verticals hold those of the diagonals.
bool takes_one_walk(const LineRequest& request) {
  return request.verticals == LineRange{} && request.diagonals == LineRange{} &&
         request.vertical_band <= request.diagonal_band;
}

}  // namespace

std::size_t components_of(const Job& job, const Plot& plot) {
  std::size_t components = 0;
  for (const Rule& rule : plot.rules) components += job.embeddings[rule.embedding].components();
  return components;
}

std::size_t passes_for(const LineRequest& request) {
  return (takes_one_walk(request) ? 1 : 2) + (request.profile ? 1 : 0);
}

LineCounts count_lines(const Samples& samples, const Plot& plot, const LineRequest& request,
                       Threads& threads) {
  const Task& task = plot.task;
  const LineRange lags = lags_in(task, request.diagonals, request.symmetric ? 1 : LineRange{}.first);
  LineCounts counts;
  if (request.profile) counts.profile = blank_profile(samples, task, request, lags, threads);
  const auto run = [&](const Pass& pass) { run_pass(Walk(samples, plot, request, pass), threads, counts); };
  if (takes_one_walk(request)) {
    // Recurrence times need whole rows.
    const bool is_mirrored = request.symmetric && !request.gaps;
    run({.rows = task.rows_in({}),
         .area = {request.vertical_band, is_mirrored ? LineRange{.first = 0} : LineRange{}},
         .verticals = true,
         .diagonals = true,
         .is_mirrored = is_mirrored});
  } else {
    run({.rows = task.rows_in(request.verticals), .area = {request.vertical_band}, .verticals = true});
    run({.rows = task.rows_in({}),
         .area = {request.diagonal_band, lags},
         .diagonals = true,
         .is_mirrored = request.symmetric});
  }
  return counts;
}

}  // namespace clrecur::recurrence::host
