#include "plot/legend.hpp"

namespace clrecur::plot {
namespace {

// In em.
constexpr double key_gap = 0.35;
constexpr double entry_gap = 0.8;
constexpr double legend_row_height = 1.35;
constexpr double legend_text_size = 0.92;

std::size_t legend_columns(const Legend& legend) {
  std::size_t longest = 0;
  for (const Curve& entry : legend.entries) longest = std::max(longest, entry.name.size());
  return longest <= 12 ? 4 : longest <= 28 ? 2 : 1;
}

double key_length(const Curve& entry) {
  return entry.mark == Mark::ring || entry.mark == Mark::markers ? 0.7 : 1.3;
}

void draw_entry(Page& page, Point left, double width, const Curve& entry) {
  const double em = page.em();
  const double indent = (key_length(entry) + key_gap) * em;
  draw_key(page, left, key_length(entry) * em, entry);
  page.write({left.x + indent, left.y}, entry.name, {legend_text_size * em}, width - indent);
}

}  // namespace

double Legend::height() const {
  const std::size_t rows = base::divide_up(entries.size(), legend_columns(*this)) + (remark.empty() ? 0 : 1);
  return rows == 0 ? 0 : 0.5 + legend_row_height * static_cast<double>(rows);
}

void Legend::draw(Page& page, const Box& box) const {
  const std::size_t columns = legend_columns(*this);
  const double width = box.width() / static_cast<double>(columns);
  const auto cell = [&](std::size_t row, std::size_t column) {
    return Point{box.left + width * static_cast<double>(column),
                 box.top + (1.2 + legend_row_height * static_cast<double>(row)) * page.em()};
  };
  for (std::size_t k = 0; k < entries.size(); ++k)
    draw_entry(page, cell(k / columns, k % columns), width, entries[k]);
  page.write(cell(base::divide_up(entries.size(), columns), 0), remark, {legend_text_size * page.em()},
             box.width());
}

double draw_legend_row(Page& page, Point right, double max_width, std::span<const Curve> entries) {
  const double em = page.em();
  double left = right.x;
  for (auto entry = entries.rbegin(); entry != entries.rend(); ++entry) {
    if (entry->name.empty()) continue;
    const double width =
        (key_length(*entry) + key_gap) * em + page.width_of(entry->name, legend_text_size * em);
    if (left - width < right.x - max_width) break;
    draw_entry(page, {left - width, right.y}, width + 1, *entry);
    left -= width + entry_gap * em;
  }
  return left;
}

}  // namespace clrecur::plot
