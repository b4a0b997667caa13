#include "ldpc/encoder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <optional>
#include <utility>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"

namespace clrecur::ldpc {
namespace {

/// Elimination takes time that is cubic in the gap: some seconds for this one.
constexpr std::size_t max_gap = 8192;

/// A device takes the pivots of a chain one after another, so long chains are cut if that leaves a small gap.
constexpr std::uint32_t long_chain = 128;
constexpr std::size_t small_gap = 512;

struct Pivot {
  std::uint32_t row;
  std::uint32_t bit;
};

struct Triangle {
  /// Each gives its bit from bits that are no pivots, and from those of earlier pivots.
  std::vector<Pivot> pivots;
  std::vector<std::uint32_t> gap_checks;
};

/// Takes pivots among the bits from `first_unknown` on. The check with the fewest unknown bits goes next.
Triangle triangulate(const Matrix& matrix, std::size_t first_unknown) {
  const Matrix checks_of = matrix.transposed();
  std::vector<bool> unknown(matrix.columns);
  std::vector<std::uint32_t> unknowns(matrix.rows());
  for (std::size_t bit = first_unknown; bit < matrix.columns; ++bit) {
    unknown[bit] = true;
    for (const std::uint32_t check : checks_of.row(bit)) ++unknowns[check];
  }
  // A check waits once for each count that it has had. First in, first out keeps the levels few.
  std::vector<std::deque<std::uint32_t>> waiting(max_weight + 1);
  for (std::uint32_t check = 0; check < matrix.rows(); ++check) waiting[unknowns[check]].push_back(check);

  Triangle triangle;
  std::vector<bool> is_pivot(matrix.rows());
  for (std::size_t count = 1; count < waiting.size();) {
    if (waiting[count].empty()) {
      ++count;
      continue;
    }
    const std::uint32_t check = waiting[count].front();
    waiting[count].pop_front();
    if (unknowns[check] != count) continue;
    Pivot pivot{check, 0};
    for (const std::uint32_t bit : matrix.row(check)) {
      if (!unknown[bit]) continue;
      unknown[bit] = false;
      pivot.bit = bit;
      for (const std::uint32_t other : checks_of.row(bit)) waiting[--unknowns[other]].push_back(other);
    }
    triangle.pivots.push_back(pivot);
    is_pivot[check] = true;
    count = 1;
  }
  for (std::uint32_t check = 0; check < matrix.rows(); ++check) {
    if (!is_pivot[check] && !matrix.row(check).empty()) triangle.gap_checks.push_back(check);
  }
  return triangle;
}

/// Moves into the gap each check that ends a chain of more than `limit` pivots, unless no other needs its
/// bit. Returns the longest chain that is left.
std::uint32_t cut_chains(const Matrix& matrix, Triangle& triangle, std::uint32_t limit) {
  const Matrix checks_of = matrix.transposed();
  std::vector<std::uint32_t> depths(matrix.columns);
  for (const Pivot& pivot : std::exchange(triangle.pivots, {})) {
    std::uint32_t before = 0;
    for (const std::uint32_t bit : matrix.row(pivot.row)) before = std::max(before, depths[bit]);
    if (before >= limit && checks_of.row(pivot.bit).size() > 1) {
      triangle.gap_checks.push_back(pivot.row);
    } else {
      depths[pivot.bit] = before + 1;
      triangle.pivots.push_back(pivot);
    }
  }
  return std::ranges::max(depths);
}

/// A staircase is one chain, and the first parity bits of 5G are another.
std::optional<Triangle> with_short_chains(const Matrix& matrix, Triangle triangle) {
  const std::uint32_t longest = cut_chains(matrix, triangle, max_checks);
  if (longest <= long_chain) return std::nullopt;
  cut_chains(matrix, triangle, std::max<std::uint32_t>(longest / (small_gap / 2), 16));
  return triangle.gap_checks.size() <= small_gap ? std::optional(std::move(triangle)) : std::nullopt;
}

/// A dense binary matrix.
class BitRows {
 public:
  BitRows(std::size_t rows, std::size_t columns)
      : words_(base::divide_up(columns, 64)), bits_(rows * words_) {}

  void set(std::size_t row, std::size_t column) { bits_[row * words_ + column / 64] |= 1ULL << column % 64; }
  [[nodiscard]] bool get(std::size_t row, std::size_t column) const {
    return (bits_[row * words_ + column / 64] >> column % 64 & 1) != 0;
  }
  void add(std::size_t from, std::size_t to) {
    const std::size_t words = words_;
    for (std::size_t word = 0; word < words; ++word) bits_[to * words + word] ^= bits_[from * words + word];
  }
  [[nodiscard]] bool dot(std::size_t row, const BitRows& other, std::size_t other_row) const {
    std::uint64_t sum = 0;
    for (std::size_t word = 0; word < words_; ++word) {
      sum ^= bits_[row * words_ + word] & other.bits_[other_row * words_ + word];
    }
    return (std::popcount(sum) & 1) != 0;
  }

 private:
  std::size_t words_;
  std::vector<std::uint64_t> bits_;
};

/// For each bit that is no pivot, the gap checks that change with it once the pivots have followed.
BitRows effects_on_gap(const Matrix& matrix, const Triangle& triangle) {
  BitRows effects(matrix.columns, triangle.gap_checks.size());
  for (std::size_t index = 0; index < triangle.gap_checks.size(); ++index) {
    for (const std::uint32_t bit : matrix.row(triangle.gap_checks[index])) effects.set(bit, index);
  }
  for (auto pivot = triangle.pivots.rbegin(); pivot != triangle.pivots.rend(); ++pivot) {
    for (const std::uint32_t bit : matrix.row(pivot->row)) {
      if (bit != pivot->bit) effects.add(pivot->bit, bit);
    }
  }
  return effects;
}

struct GapSolution {
  /// A pivot's bit is its row of `inverse` times the parities that the gap checks have without these bits.
  std::vector<Pivot> pivots;
  BitRows inverse;
};

/// Gauss-Jordan elimination from the last bit to the first, among those that are not `barred` and no pivots
/// yet. Rows that find no pivot are redundant checks.
GapSolution solve_gap(const Matrix& matrix, const Triangle& triangle, std::vector<bool> barred) {
  for (const Pivot& pivot : triangle.pivots) barred[pivot.bit] = true;
  const std::size_t gap = triangle.gap_checks.size();
  const BitRows effects = effects_on_gap(matrix, triangle);
  GapSolution solution{{}, BitRows(gap, gap)};
  std::vector<std::uint32_t> open_rows;
  for (std::uint32_t row = 0; row < gap; ++row) {
    solution.inverse.set(row, row);
    open_rows.push_back(row);
  }
  for (auto bit = static_cast<std::uint32_t>(matrix.columns); bit-- > 0 && !open_rows.empty();) {
    if (barred[bit]) continue;
    const auto holds_bit = [&](std::uint32_t row) { return solution.inverse.dot(row, effects, bit); };
    const auto found = std::find_if(open_rows.begin(), open_rows.end(), holds_bit);
    if (found == open_rows.end()) continue;
    for (std::uint32_t row = 0; row < gap; ++row) {
      if (row != *found && holds_bit(row)) solution.inverse.add(*found, row);
    }
    solution.pivots.push_back({*found, bit});
    open_rows.erase(found);
  }
  return solution;
}

/// Steps that follow all earlier ones, and of which each may use those before it.
class Phase {
 public:
  explicit Phase(Encoder& encoder) : encoder_(encoder), ready_at_(encoder.slots()) {}

  void add(std::size_t target, std::span<const std::uint32_t> sources) {
    std::uint32_t level = 0;
    for (const std::uint32_t source : sources) level = std::max(level, ready_at_[source]);
    ready_at_[target] = level + 1;
    levels_.push_back(level);
    targets_.push_back(static_cast<std::uint32_t>(target));
    sources_.add_row(sources);
  }

  /// Sets `target` to the XOR of the check's other bits, of which those in `zeros` count as 0.
  void add_check(std::size_t target, std::span<const std::uint32_t> check, const std::vector<bool>& zeros) {
    std::vector<std::uint32_t> sources;
    for (const std::uint32_t bit : check) {
      if (bit != target && !zeros[bit]) sources.push_back(bit);
    }
    add(target, sources);
  }

  void finish() {
    const std::vector<std::uint32_t> order = order_by(levels_);
    for (std::size_t place = 0; place < order.size(); ++place) {
      encoder_.sources.add_row(sources_.row(order[place]));
      encoder_.targets.push_back(targets_[order[place]]);
      if (place + 1 == order.size() || levels_[order[place + 1]] != levels_[order[place]]) {
        encoder_.level_starts.push_back(static_cast<std::uint32_t>(encoder_.targets.size()));
      }
    }
  }

 private:
  Encoder& encoder_;
  std::vector<std::uint32_t> ready_at_;
  std::vector<std::uint32_t> levels_;
  std::vector<std::uint32_t> targets_;
  Matrix sources_;
};

/// The bits on which the gap checks depend, directly or through pivots.
std::vector<bool> bits_behind_gap(const Matrix& matrix, const Triangle& triangle) {
  std::vector<bool> needed(matrix.columns);
  const auto need = [&](std::uint32_t check) {
    for (const std::uint32_t bit : matrix.row(check)) needed[bit] = true;
  };
  std::ranges::for_each(triangle.gap_checks, need);
  for (auto pivot = triangle.pivots.rbegin(); pivot != triangle.pivots.rend(); ++pivot) {
    if (needed[pivot->bit]) need(pivot->row);
  }
  return needed;
}

/// Encodes as if the gap's bits were 0, and sets them so that they repair the checks that then fail.
void add_gap_steps(Encoder& encoder, const Matrix& matrix, const Triangle& triangle, const GapSolution& gap) {
  std::vector<bool> is_gap_bit(matrix.columns);
  for (const Pivot& pivot : gap.pivots) is_gap_bit[pivot.bit] = true;
  Phase trial(encoder);
  const std::vector<bool> needed = bits_behind_gap(matrix, triangle);
  for (const Pivot& pivot : triangle.pivots) {
    if (needed[pivot.bit]) trial.add_check(pivot.bit, matrix.row(pivot.row), is_gap_bit);
  }
  for (std::size_t index = 0; index < triangle.gap_checks.size(); ++index) {
    trial.add_check(matrix.columns + index, matrix.row(triangle.gap_checks[index]), is_gap_bit);
  }
  trial.finish();

  Phase repair(encoder);
  for (const Pivot& pivot : gap.pivots) {
    std::vector<std::uint32_t> parities;
    for (std::size_t index = 0; index < triangle.gap_checks.size(); ++index) {
      if (gap.inverse.get(pivot.row, index)) {
        parities.push_back(static_cast<std::uint32_t>(matrix.columns + index));
      }
    }
    repair.add(pivot.bit, parities);
  }
  repair.finish();
}

}  // namespace

void Encoder::run(std::span<std::uint8_t> values) const {
  for (std::size_t step = 0; step < targets.size(); ++step) {
    std::uint8_t sum = 0;
    for (const std::uint32_t source : sources.row(step)) sum ^= values[source];
    values[targets[step]] = sum;
  }
}

Encoder make_encoder(const Matrix& matrix) {
  // Standards put the parity last. Pivots from anywhere leave a smaller gap, and serve if that fails.
  Triangle triangle = triangulate(matrix, matrix.columns - std::min(matrix.rows(), matrix.columns));
  if (triangle.gap_checks.size() > max_gap) triangle = triangulate(matrix, 0);
  if (triangle.gap_checks.size() > max_gap) {
    throw InputError(fmt::format(
        "the matrix is too dense to encode: {} of its checks need elimination, and the limit is {}",
        triangle.gap_checks.size(), max_gap));
  }
  GapSolution gap = solve_gap(matrix, triangle, std::vector<bool>(matrix.columns));
  std::vector<bool> is_information(matrix.columns, true);
  for (const Pivot& pivot : triangle.pivots) is_information[pivot.bit] = false;
  for (const Pivot& pivot : gap.pivots) is_information[pivot.bit] = false;
  if (std::optional<Triangle> shallow = with_short_chains(matrix, triangle)) {
    triangle = std::move(*shallow);
    gap = solve_gap(matrix, triangle, is_information);
  }

  Encoder encoder;
  encoder.sources.columns = matrix.columns + triangle.gap_checks.size();
  for (std::uint32_t bit = 0; bit < matrix.columns; ++bit) {
    if (is_information[bit]) encoder.information_bits.push_back(bit);
  }
  if (!gap.pivots.empty()) add_gap_steps(encoder, matrix, triangle, gap);
  Phase last(encoder);
  const std::vector<bool> no_zeros(matrix.columns);
  for (const Pivot& pivot : triangle.pivots) last.add_check(pivot.bit, matrix.row(pivot.row), no_zeros);
  last.finish();
  return encoder;
}

}  // namespace clrecur::ldpc
