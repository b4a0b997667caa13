#include "recurrence/host/lines.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <utility>

#include "recurrence/host/row_window.hpp"
#include "recurrence/terms/histogram.hpp"
#include "recurrence/terms/plot_cuts.hpp"

// A thread walks down a chunk of rows, and looks only at the cells where runs begin and end. Most single
// cells are not even looked at: they are what remains of all recurrent cells after the longer runs.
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

class LengthCounts {
 public:
  void add(std::size_t length, std::uint64_t count = 1) {
    if (length >= counts_.size()) counts_.resize(length + length / 2 + 64);
    counts_[length] += count;
  }
  void add_each(std::span<const std::uint32_t> lengths) {
    std::span<std::uint64_t> known = counts_;
    for (const std::uint32_t length : lengths) {
      if (length < known.size()) [[likely]] {
        ++known[length];
      } else {
        add(length);
        known = counts_;
      }
    }
  }
  void take_back(std::size_t length) { --counts_[length]; }
  void include(const LengthCounts& more) {
    for (std::size_t length = more.counts_.size(); length-- > 0;) add(length, more.counts_[length]);
  }
  /// Of `cells` in all, those that are on no line yet become lines of one cell.
  void add_single_cells(std::uint64_t cells) { add(1, cells - points_on(histogram())); }

  [[nodiscard]] LineHistogram histogram(std::uint64_t copies = 1) const {
    LineHistogram lines = histogram_of(counts_);
    for (LineCount& line : lines) line.count *= copies;
    return lines;
  }

 private:
  std::vector<std::uint64_t> counts_;
};

/// Where a run on a column or a diagonal begins or ends.
struct Edge {
  std::uint32_t line;
  std::uint32_t row;
};

/// Of the runs that cross the borders of a chunk, the edges within it.
struct LooseEdges {
  std::vector<Edge> ends;
  std::vector<Edge> starts;
};

/// The runs that are open on the columns, or on the diagonals.
class OpenRuns {
 public:
  explicit OpenRuns(std::size_t lines) : marks_(lines) {}

  using Columns = std::span<const std::uint32_t>;

  // In these, the line of a column is `shift` more.
  void inherit(Columns columns, std::size_t shift) {
    for (const std::uint32_t column : columns) marks_[column + shift] = inherited;
  }

  void begin(Columns columns, std::size_t shift, std::size_t i) {
    std::uint32_t* const marks = marks_.data() + shift;
    for (const std::uint32_t column : columns) marks[column] = uint32(i);
  }

  /// Ends runs before row i, and returns their lengths, with the cell before their start, in place of the
  /// columns. But for whole runs that end less than `band` from column i, it calls `count(line, start, end)`.
  template <class Count>
  Columns end(std::span<std::uint32_t> columns, std::size_t shift, std::size_t i, std::size_t band,
              LooseEdges& loose, Count count) {
    const std::uint32_t* const marks = marks_.data() + shift;
    const std::size_t band_size = band == 0 ? 0 : 2 * band - 1;
    std::uint32_t* next = columns.data();
    for (const std::uint32_t column : columns) {
      const std::uint32_t mark = marks[column];
      if (mark == inherited) [[unlikely]] {
        loose.ends.push_back({uint32(column + shift), uint32(i)});
      } else if (column + band - i - 1 < band_size) [[unlikely]] {
        count(column + shift, mark, i);
      } else {
        *next++ = uint32(i + 1) - mark;
      }
    }
    return {columns.data(), next};
  }

  void hand_on(Columns columns, std::size_t shift, LooseEdges& loose) {
    for (const std::uint32_t column : columns) {
      const std::uint32_t mark = marks_[column + shift];
      if (mark != inherited) loose.starts.push_back({uint32(column + shift), mark});
    }
  }

  /// Takes the chunks in order, once all have been walked.
  template <class Count>
  void join(const LooseEdges& loose, Count count) {
    for (const auto [line, row] : loose.ends) count(line, marks_[line], row);
    for (const auto [line, row] : loose.starts) marks_[line] = row;
  }

 private:
  static constexpr std::uint32_t inherited = std::numeric_limits<std::uint32_t>::max();

  std::vector<std::uint32_t> marks_;  // the row in which each line's last run began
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
  [[nodiscard]] bool needs_single_diagonals() const { return request.border || request.profile; }

  const Samples& samples;
  const Plot& plot;
  const LineRequest& request;
  Pass pass;
  std::size_t diagonal_band = 0;
  std::vector<std::pair<std::size_t, std::size_t>> valid_columns;  ///< the first and end of each stretch
  /// Of the run through each cell of the main diagonal, the cells in its column and in its row.
  std::vector<std::uint32_t> above, beside;
  struct Chunk {
    LooseEdges columns, diagonals;
  };
  std::vector<Chunk> chunks;
};

/// One thread's part of a pass. The line of the diagonal j - i is j - i + rows.
class ChunkWalker {
 public:
  explicit ChunkWalker(Walk* walk)
      : walk_(*walk),
        task_(walk->plot.task),
        kernels_(walk->samples.kernels()),
        diagonal_runs_(walk->needs_single_diagonals() ? kernels_.runs : kernels_.long_runs),
        window_(walk->samples, walk->plot, walk->pass.area),
        lists_(4 * (task_.columns + 64)),
        columns_(walk->has_hooks() ? task_.columns : 0),
        diagonals_(walk->pass.diagonals ? task_.rows + task_.columns + 1 : 0),
        profile_(walk->pass.diagonals && walk->request.profile ? task_.rows + task_.columns : 0) {}

  void walk_chunk(std::size_t first, std::size_t end, Walk::Chunk& loose,
                  const std::function<void(double)>& report) {
    // Two rows above the chunk tell which runs are open at its start.
    const std::size_t top = first - std::min<std::size_t>(first, walk_.pass.diagonals ? 2 : 0);
    window_.start(top, end);
    for (std::size_t i = top; i < end; ++i) {
      if ((i - top) % strip_rows == 0) report(base::ratio(i - top, end - top));
      if (i == first && walk_.pass.diagonals) {
        diagonals_.inherit(open_runs(diagonal_runs_), task_.rows - i);
        if (walk_.has_hooks()) columns_.inherit(open_runs(kernels_.long_column_runs), 0);
      }
      window_.move_down();
      if (i < first) continue;
      count_cells(i);
      if (walk_.pass.verticals) count_along_row(i);
      if (walk_.pass.diagonals) count_across_row(window_.cells(), i, loose);
    }
    if (!walk_.pass.diagonals) return;
    if (end == task_.rows) return count_across_row(window_.before_blank(), end, loose);
    diagonals_.hand_on(open_runs(diagonal_runs_), task_.rows - end, loose.diagonals);
    if (walk_.has_hooks()) columns_.hand_on(open_runs(kernels_.long_column_runs), 0, loose.columns);
  }

  void include(const ChunkWalker& other) {
    diagonal_.include(other.diagonal_);
    border_.include(other.border_);
    vertical_.include(other.vertical_);
    gaps_.include(other.gaps_);
    for (std::size_t line = 0; line < profile_.size(); ++line) profile_[line] += other.profile_[line];
    vertical_cells_ += other.vertical_cells_;
    diagonal_cells_ += other.diagonal_cells_;
  }

  /// Once it includes all other walkers.
  void finish(LineCounts& counts) {
    for (const Walk::Chunk& chunk : walk_.chunks) {
      diagonals_.join(chunk.diagonals, [this](auto... run) { count_diagonal(run...); });
      columns_.join(chunk.columns, [this](auto... run) { count_column(run...); });
    }
    if (walk_.pass.verticals) {
      for (std::size_t i = 0; i < walk_.above.size(); ++i) {
        if (const std::size_t more = walk_.above[i] + walk_.beside[i]; more > 0) vertical_.add(1 + more);
      }
      vertical_.add_single_cells(vertical_cells_);
      counts.vertical = vertical_.histogram();
      counts.gaps = gaps_.histogram();
    }
    if (!walk_.pass.diagonals) return;
    if (!walk_.needs_single_diagonals()) diagonal_.add_single_cells(diagonal_cells_);
    const bool is_mirrored = walk_.pass.is_mirrored;
    counts.diagonal = diagonal_.histogram(is_mirrored ? 2 : 1);
    counts.border = border_.histogram(is_mirrored ? 2 : 1);
    for (std::size_t line = 1; line < profile_.size(); ++line) {
      counts.profile[line - 1].recurrent_cells =
          profile_[is_mirrored && line < task_.rows ? 2 * task_.rows - line : line];
    }
  }

 private:
  std::uint32_t* list(std::size_t place) { return &lists_[place * lists_.size() / 4]; }

  // The columns of the runs that reach the last row, as if they ended in the next.
  OpenRuns::Columns open_runs(RunFinder find) {
    find(window_.before_blank(), starts_, ends_);
    return ends_.span();
  }

  void count_cells(std::size_t i) {
    const std::uint64_t cells = window_.count();
    const std::size_t band = walk_.diagonal_band;
    vertical_cells_ += walk_.has_hooks() ? 2 * cells - kernels_.count_bits(window_.row(), i, i + 1) : cells;
    diagonal_cells_ += cells - kernels_.count_bits(window_.row(), i + 1 - std::min(i + 1, band),
                                                   std::min(i + band, task_.columns));
  }

  void count_along_row(std::size_t i) {
    if (walk_.request.gaps) {
      if (!walk_.samples.validity().rows.contains(task_.first_row + i)) return;
      return count_gaps({lists_.data(), kernels_.edges(window_.row(), window_.first_word(),
                                                       window_.end_word(), lists_.data())});
    }
    kernels_.long_row_runs(window_.cells(), starts_);
    vertical_.add_each(starts_.span());
    // The run from the main diagonal on is only a part of its hook's.
    if (const std::size_t length = walk_.has_hooks() ? run_from(window_.row(), i) : 0; length > 1) {
      vertical_.take_back(length);
      walk_.beside[i] = uint32(length - 1);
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

  void count_across_row(const LineCells& cells, std::size_t i, Walk::Chunk& loose) {
    const std::size_t band = walk_.needs_single_diagonals() ? task_.slots() : walk_.diagonal_band;
    diagonal_runs_(cells, starts_, ends_);
    diagonals_.begin(starts_.span(), task_.rows - i, i);
    diagonal_.add_each(diagonals_.end(ends_.span(), task_.rows - i, i, band, loose.diagonals,
                                      [this](auto... run) { count_diagonal(run...); }));
    if (!walk_.has_hooks()) return;
    kernels_.long_column_runs(cells, starts_, ends_);
    columns_.begin(starts_.span(), 0, i);
    vertical_.add_each(
        columns_.end(ends_.span(), 0, i, 2, loose.columns, [this](auto... run) { count_column(run...); }));
  }

  void count_column(std::size_t column, std::size_t start, std::size_t end) {
    if (end == column + 1) {
      walk_.above[column] = uint32(end - start);
    } else {
      vertical_.add(end - start + 1);
    }
  }

  void count_diagonal(std::size_t line, std::size_t start, std::size_t end) {
    if (std::max(line, task_.rows) - std::min(line, task_.rows) < walk_.diagonal_band) return;
    if (!walk_.needs_single_diagonals()) return diagonal_.add(end - start + 1);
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
  RunFinder diagonal_runs_;
  RowWindow window_;
  std::vector<std::uint32_t> lists_;
  ColumnList starts_{list(0), list(1)};
  ColumnList ends_{list(2), list(3)};
  OpenRuns columns_, diagonals_;

  LengthCounts diagonal_, border_, vertical_, gaps_;
  std::vector<std::uint32_t> profile_;  // the recurrent cells of each diagonal
  std::uint64_t vertical_cells_ = 0;
  std::uint64_t diagonal_cells_ = 0;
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
  // With the two rows above it, a chunk is whole strips.
  const std::size_t height =
      most == 1 ? rows
                : base::round_up(rows / (most * chunks_for_each_thread) + 2 * strip_rows, strip_rows) - 2;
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
