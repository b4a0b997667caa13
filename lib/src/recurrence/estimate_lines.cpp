#include "recurrence/estimate_lines.hpp"

#include <algorithm>
#include <span>

#include "recurrence/limits.hpp"

namespace clrecur::recurrence::estimate {
namespace {

using Steps = std::array<std::size_t, most_thresholds>;

// One recurrent cell. It recurs for the thresholds from `first` on.
class LineWalker {
 public:
  LineWalker(const Neighbourhood& neighbourhood, Tile& tile, GroupCounts& counts, std::size_t i,
             std::size_t j, std::size_t first)
      : neighbourhood_(neighbourhood), tile_(tile), counts_(counts), i_(i), j_(j), first_(first) {}

  // The line has room for so many cells on each side.
  void follow(bool is_diagonal, std::size_t room_before, std::size_t room_after) {
    const std::size_t head = is_diagonal ? neighbourhood_.diagonal_head : neighbourhood_.vertical_head;
    const Steps before = walk(is_diagonal, true, std::min(room_before, head));
    const std::size_t most = before[first_] < head ? max_followed_line - before[first_] : 0;
    const Steps after = walk(is_diagonal, false, std::min(room_after, most));
    for (std::size_t threshold = first_; threshold < neighbourhood_.last_keys.size(); ++threshold) {
      MetLines& lines = (is_diagonal ? counts_.diagonal : counts_.vertical)[threshold];
      if (before[threshold] == head) {
        ++lines.deep_cells;
        continue;
      }
      std::size_t length = before[threshold] + 1 + after[threshold];
      if (length > max_followed_line) length = 0;
      if (length >= lines.head_cells.size()) lines.head_cells.resize(length + 1);
      ++lines.head_cells[length];
    }
  }

 private:
  // The recurrent cells in a row next to this one, up to `most`. Most lines are short, so the first are taken
  // one by one.
  Steps walk(bool is_diagonal, bool backwards, std::size_t most) {
    constexpr std::size_t single_cells = 8;
    constexpr std::size_t most_at_once = 64;
    const std::span<const double> last_keys = neighbourhood_.last_keys;
    std::array<double, most_at_once> keys;  // NOLINT(*-member-init): each is written before it is read
    Steps steps;
    steps.fill(most);
    std::size_t open = first_;
    ++counts_.walks;
    for (std::size_t done = 0, count = 0; done < most; done += count) {
      count = done < single_cells ? 1 : std::min({done, most_at_once, most - done});
      const std::size_t shift = backwards ? 0 - (done + count) : done + 1;
      tile_.line_keys(is_diagonal ? i_ + shift : i_, j_ + shift, is_diagonal, {keys.data(), count});
      counts_.followed_cells += count;
      for (std::size_t step = 0; step < count; ++step) {
        const double key = keys[backwards ? count - 1 - step : step];
        while (!(key <= last_keys[open] && key > neighbourhood_.last_inner_key)) {
          steps[open] = done + step;
          if (++open == last_keys.size()) return steps;
        }
      }
    }
    return steps;
  }

  const Neighbourhood& neighbourhood_;
  Tile& tile_;
  GroupCounts& counts_;
  std::size_t i_;
  std::size_t j_;
  std::size_t first_;
};

}  // namespace

void count_lines(const Cells& cells, const Neighbourhood& neighbourhood, Tile& tile, GroupCounts& counts) {
  const std::size_t band = neighbourhood.recurrent_band;
  const double last_key = neighbourhood.last_keys.back();
  for (std::size_t place = 0; place < tile.side(); ++place) {
    const std::size_t open = tile.take_row(place, band);
    counts.counted_cells += neighbourhood.counts_band ? tile.side() : open;
    const std::span<const double> keys = tile.keys();
    for (std::size_t other = 0; other < keys.size(); ++other) {
      if (!(keys[other] <= last_key && keys[other] > neighbourhood.last_inner_key)) continue;
      std::size_t first = 0;
      while (keys[other] > neighbourhood.last_keys[first]) ++first;
      const std::size_t i = tile.row(place);
      const std::size_t j = tile.column(other);
      LineWalker walker(neighbourhood, tile, counts, i, j, first);
      const std::size_t lag = std::max(i, j) - std::min(i, j);
      const std::size_t columns_after = cells.columns.count() - 1 - j;
      if (lag >= neighbourhood.diagonal_band)
        walker.follow(true, std::min(i, j), std::min(cells.rows.count() - 1 - i, columns_after));
      walker.follow(false, band > 0 && j > i ? lag - band : j,
                    band > 0 && j < i ? std::min(lag - band, columns_after) : columns_after);
    }
  }
}

}  // namespace clrecur::recurrence::estimate
