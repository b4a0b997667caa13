#include "plot/draw_axis.hpp"

namespace clrecur::plot {
namespace {

// In em.
constexpr double tick_text_size = 0.92;
constexpr double superscript_size = 0.68;
constexpr double tick_text_gap = 0.65;

double tick_length(const Page& page, const Tick& tick) {
  return page.hairline() + std::round((tick.label.empty() ? 0.17 : 0.33) * page.em());
}

double tick_text_width(const Page& page, const Tick& tick) {
  return page.width_of(tick.label, tick_text_size * page.em()) +
         page.width_of(tick.exponent, superscript_size * page.em());
}

void write_tick(Page& page, Point anchor, const Tick& tick, Align align) {
  const double size = tick_text_size * page.em();
  if (tick.exponent.empty()) return page.write(anchor, tick.label, {size, align});
  const double share = align == Align::start ? 0 : align == Align::middle ? 0.5 : 1;
  const double joint = anchor.x - share * tick_text_width(page, tick) + page.width_of(tick.label, size);
  page.write({joint, anchor.y}, tick.label, {size, Align::end});
  page.write({joint, anchor.y - 0.32 * page.em()}, tick.exponent, {superscript_size * page.em()});
}

double x_of_tick(const Box& box, const Axis& axis, const Tick& tick) {
  return box.left + std::clamp(axis.place(tick.value), 0.0, 1.0) * box.width();
}

double y_of_tick(const Box& box, const Axis& axis, const Tick& tick) {
  return box.bottom - std::clamp(axis.place(tick.value), 0.0, 1.0) * box.height();
}

/// Writes the label, and the note too if both fit. Returns whether the note still needs a place: it is never
/// cut short, since the ticks are wrong without it.
bool write_axis_label(Page& page, Point centre, const Axis& axis, bool upward, double length) {
  const std::string& note = axis.ticks.note;
  const std::string both = axis.label + " (" + note + ")";
  const bool together = !note.empty() && page.width_of(both) <= length;
  page.write(centre, together ? both : axis.label, {.align = Align::middle, .upward = upward},
             std::max(length, std::min(length + page.em(), 6 * page.em())));
  return !note.empty() && !together;
}

}  // namespace

double tick_label_width(const Page& page, const Axis& axis) {
  double widest = 0;
  for (const Tick& tick : axis.ticks.marks) widest = std::max(widest, tick_text_width(page, tick));
  return widest;
}

void draw_bottom_ticks(Page& page, const Box& box, const Axis& axis) {
  for (const Tick& tick : axis.ticks.marks) {
    const double left = std::round(x_of_tick(box, axis, tick) - page.hairline() / 2);
    page.fill({left, box.bottom, left + page.hairline(), box.bottom + tick_length(page, tick)}, black);
  }
}

void draw_side_ticks(Page& page, const Box& box, const Axis& axis, Side side) {
  for (const Tick& tick : axis.ticks.marks) {
    const double top = std::round(y_of_tick(box, axis, tick) - page.hairline() / 2);
    const double length = tick_length(page, tick);
    const double left = side == Side::left ? box.left - length : box.right;
    page.fill({left, top, left + length, top + page.hairline()}, black);
  }
}

void draw_bottom_axis(Page& page, const Box& box, const Axis& axis) {
  const double em = page.em();
  draw_bottom_ticks(page, box, axis);
  double taken = -base::infinity;
  for (const Tick& tick : axis.ticks.marks) {
    const double x = x_of_tick(box, axis, tick);
    const double half = tick_text_width(page, tick) / 2;
    if (tick.label.empty() || x - half < taken + 0.4 * em) continue;
    write_tick(page, {x, box.bottom + 1.2 * em}, tick, Align::middle);
    taken = x + half;
  }
  if (write_axis_label(page, {box.left + box.width() / 2, box.bottom + 2.7 * em}, axis, false, box.width())) {
    page.write({box.right + 0.65 * em, box.bottom}, axis.ticks.note, {.size = 0.8 * em, .upward = true});
  }
}

void draw_top_axis(Page& page, const Box& box, const Axis& axis) {
  const double em = page.em();
  const std::vector<Tick>& ticks = axis.ticks.marks;
  const double widest = tick_label_width(page, axis);
  const bool upward =
      ticks.size() > 1 && x_of_tick(box, axis, ticks[1]) - x_of_tick(box, axis, ticks[0]) < widest + 0.1 * em;
  for (const Tick& tick : ticks) {
    const double x = x_of_tick(box, axis, tick);
    const double left = std::round(x - page.hairline() / 2);
    page.fill({left, box.top - tick_length(page, tick), left + page.hairline(), box.top}, black);
    page.write({x, box.top - (upward ? tick_text_gap : 1.1) * em}, tick.label,
               {tick_text_size * em, upward ? Align::start : Align::middle, upward});
  }
  const double y = box.top - (tick_text_gap + 0.9) * em - (upward ? widest : 0.9 * em);
  if (write_axis_label(page, {box.left + box.width() / 2, y}, axis, false, box.width())) {
    page.write({box.right + 0.65 * em, box.top}, axis.ticks.note, {0.8 * em, Align::end, true});
  }
}

void draw_side_axis(Page& page, const Box& box, const Axis& axis, Side side,
                    std::optional<double> tick_width) {
  const double em = page.em();
  const auto outside = [&](double by) { return side == Side::left ? box.left - by : box.right + by; };
  draw_side_ticks(page, box, axis, side);
  double taken = base::infinity;
  for (const Tick& tick : axis.ticks.marks) {
    const double y = y_of_tick(box, axis, tick);
    if (tick.label.empty() || y > taken - 0.95 * em) continue;
    write_tick(page, {outside(tick_text_gap * em), y}, tick, side == Side::left ? Align::end : Align::start);
    taken = y;
  }
  const double x =
      outside((tick_text_gap + 1) * em + (tick_width ? *tick_width : tick_label_width(page, axis)));
  if (write_axis_label(page, {x, box.top + box.height() / 2}, axis, true, box.height())) {
    page.write({box.left, box.top - 0.55 * em}, axis.ticks.note, {.size = 0.8 * em});
  }
}

}  // namespace clrecur::plot
