#include "ldpc/circulant_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <utility>

namespace clrecur::ldpc {
namespace {

using Block = Circulants::Block;
using Row = Circulants::Row;

/// The tables must fit in constant memory, and the code for all kinds of row in the cache for instructions.
constexpr std::size_t max_blocks = 2048;
constexpr std::size_t max_coded_blocks = 360;

// As in the kernel.
enum BlockFlag : unsigned { in_local = 1, leaf = 2, stair = 4, from_stair = 8, heavy_next = 16, hole = 32 };
constexpr std::size_t mask_bits = 9;
constexpr std::uint8_t no_turn = 255;

std::string listed(const std::vector<unsigned>& numbers) {
  std::string text;
  for (const unsigned number : numbers) text += fmt::format("{}, ", number);
  return text;
}

std::size_t words_of(const Row& row) { return row.blocks.size() <= mask_bits ? 2 : 4; }

std::size_t count_blocks(const Circulants& circulants) {
  std::size_t blocks = 0;
  for (const Row& row : circulants.rows) blocks += row.blocks.size();
  return blocks;
}

auto blocks_in(const Row& row, std::uint32_t column) {
  return std::ranges::count(row.blocks, column, &Block::column);
}

/// The blocks that have been written since the last barrier. Within a column, an item knows only what it has
/// written itself, which is at its own shift.
class Unsettled {
 public:
  [[nodiscard]] bool holds_up(const Block& block) const {
    const auto found = shifts_.find(block.column);
    return found != shifts_.end() && found->second != std::set{block.shift};
  }
  void add(const Row& row) {
    for (const Block& block : row.blocks) shifts_[block.column].insert(block.shift);
  }
  void clear() { shifts_.clear(); }

 private:
  std::map<std::uint32_t, std::set<std::uint32_t>> shifts_;
};

}  // namespace

std::optional<CirculantPlan> CirculantPlan::make(const Matrix& matrix, const Layers& layers,
                                                 const CirculantRoom& room) {
  std::optional<Circulants> found;
  if (layers.rule == Layering::circulants) found = dealt_circulants(matrix);
  if (layers.rule == Layering::matrix) found = plain_circulants(matrix, room.least_size, room.most_size);
  if (!found || found->size > room.most_size) return std::nullopt;
  if (count_blocks(*found) > max_blocks || layers_in_order(matrix, found->order()) != layers.of_check)
    return std::nullopt;
  CirculantPlan plan(matrix, std::move(*found), room);
  std::size_t coded_blocks = 0;
  for (const std::vector<unsigned>& kind : plan.kinds_) coded_blocks += kind.size();
  return coded_blocks <= max_coded_blocks ? std::optional(std::move(plan)) : std::nullopt;
}

CirculantPlan::CirculantPlan(const Matrix& matrix, Circulants circulants, const CirculantRoom& room)
    : circulants_(std::move(circulants)),
      information_(matrix.columns - matrix.rows()),
      weights_(circulants_.columns()),
      homes_(circulants_.columns()) {
  for (const Row& row : circulants_.rows) {
    for (const Block& block : row.blocks) ++weights_[block.column];
    words_ += words_of(row);
  }
  unrolled_ = words_ <= room.registers && count_blocks(circulants_) <= max_coded_blocks;
  place_columns(room.local_bytes);
  sort_into_kinds();
}

void CirculantPlan::place_columns(std::size_t local_bytes) {
  // The heaviest columns gain most from local memory, of which unrolled code takes one's room for offsets.
  const std::size_t fitting = local_bytes / (group() * sizeof(std::int32_t));
  std::vector<std::uint32_t> columns(circulants_.columns());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, std::greater(), [&](std::uint32_t column) { return weights_[column]; });
  for (std::uint32_t home = 0; home < columns.size(); ++home) {
    homes_[columns[home]] = home;
    if (home + (unrolled_ ? 1 : 0) < fitting && weights_[columns[home]] > 1) ++near_homes_;
  }
}

std::size_t CirculantPlan::turn_count(const Row& row) const {
  const std::size_t last = std::ranges::max(row.turns);
  return last == 0 && row.turns.size() == group() ? 0 : last + 1;
}

// The last column, if any, of parity bits that each item has in this row and the one before, and no check
// else.
std::optional<std::uint32_t> CirculantPlan::stair_into(std::size_t row) const {
  if (row == 0 || row == circulants_.rows.size()) return std::nullopt;
  const Row& own = circulants_.rows[row];
  if (own.turns.size() < group()) return std::nullopt;
  std::optional<std::uint32_t> last;
  for (const Block& block : own.blocks) {
    if (!is_far_parity(block) || weights_[block.column] != 2) continue;
    for (const Block& other : circulants_.rows[row - 1].blocks) {
      if (other.column == block.column && other.shift == block.shift && !other.hole)
        last = std::max(last.value_or(0), block.column);
    }
  }
  return last;
}

std::vector<std::uint8_t> CirculantPlan::turns() const {
  std::vector<std::uint8_t> turns;
  for (const Row& row : circulants_.rows) turns.insert(turns.end(), row.turns.begin(), row.turns.end());
  turns.resize(circulants_.rows.size() * group(), no_turn);
  return turns;
}

bool CirculantPlan::is_far_parity(const Block& block) const {
  return block.column >= circulants_.information_columns && homes_[block.column] >= near_homes_ &&
         !block.hole;
}

unsigned CirculantPlan::flags_of(std::size_t row, const Block& block) const {
  if (stair_into(row) == block.column) return from_stair;
  if (stair_into(row + 1) == block.column)
    return stair | (circulants_.rows[row + 1].blocks.size() > mask_bits ? heavy_next : 0U);
  if (is_far_parity(block) && weights_[block.column] == 1) return leaf;
  return (homes_[block.column] < near_homes_ ? in_local : 0U) | (block.hole ? hole : 0U);
}

// The order of a check's edges changes no message of min-sum.
void CirculantPlan::sort_into_kinds() {
  for (std::size_t row = 0; row < circulants_.rows.size(); ++row) {
    const auto flags = [&](const Block& block) { return flags_of(row, block); };
    std::vector<Block> blocks = circulants_.rows[row].blocks;
    std::ranges::stable_sort(
        blocks, {}, [&](const Block& block) { return std::pair(flags(block) != from_stair, flags(block)); });
    std::vector<unsigned> kind(blocks.size());
    std::ranges::transform(blocks, kind.begin(), flags);
    circulants_.rows[row].blocks = std::move(blocks);
    const auto same = unrolled_ ? kinds_.end() : std::ranges::find(kinds_, kind);
    kind_of_.push_back(static_cast<std::size_t>(same - kinds_.begin()));
    if (same == kinds_.end()) kinds_.push_back(std::move(kind));
  }
}

void CirculantPlan::define_rows(runtime::Source& source) const {
  const std::vector<Row>& rows = circulants_.rows;
  std::string row_table;
  std::vector<unsigned> blocks;
  std::size_t words = 0;
  Unsettled unsettled;
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const Row& row = rows[index];
    const auto is_held_up = [&](const Block& block) { return unsettled.holds_up(block); };
    const auto is_late = [&](const Block& block) {
      return (flags_of(index, block) & (in_local | from_stair)) == 0 &&
             (is_held_up(block) || blocks_in(row, block.column) > 1 ||
              blocks_in(rows[index - 1], block.column) > 0);
    };
    const bool waits = std::ranges::any_of(row.blocks, is_held_up);
    const bool early = index > 0 && std::ranges::none_of(row.blocks, is_late);
    row_table += fmt::format("{{{}, {}, {}, {}, {:d}, {:d}}}, ", kind_of_[index], blocks.size(), words / 2,
                             turn_count(row), waits, early);
    for (const Block& block : row.blocks) blocks.push_back(homes_[block.column] << 16 | block.shift);
    if (waits) unsettled.clear();
    unsettled.add(row);
    words += words_of(row);
  }
  source.define("ROW_TABLE", row_table).define("BLOCK_TABLE", listed(blocks));
}

void CirculantPlan::define(runtime::Source& source) const {
  source.define("INFORMATION", information_).define("DEALT", int{circulants_.dealt});
  source.define("ROWS", circulants_.rows.size()).define("COLUMNS", circulants_.columns());
  source.define("NEAR_HOMES", near_homes_).define("HOME_TABLE", listed(homes_));
  source.define("WORDS", words_).define("UNROLLED", int{unrolled_});
  define_rows(source);

  std::string each_kind;
  std::string kind_table;
  std::vector<unsigned> flags;
  std::size_t weight = 0;
  for (std::size_t kind = 0; kind < kinds_.size(); ++kind) {
    each_kind += fmt::format("DO({}) ", kind);
    kind_table += fmt::format("{{{}, {}}}, ", kinds_[kind].size(), flags.size());
    flags.insert(flags.end(), kinds_[kind].begin(), kinds_[kind].end());
    weight = std::max(weight, kinds_[kind].size());
  }
  source.define("EACH_KIND(DO)", each_kind).define("KIND_TABLE", kind_table);
  source.define("FLAG_TABLE", listed(flags)).define("MAX_WEIGHT", weight);
}

}  // namespace clrecur::ldpc
