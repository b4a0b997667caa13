#include "plot/line.hpp"

#include <array>
#include <optional>
#include <vector>

namespace clrecur::plot {
namespace {

bool has_place(Point pixel) { return std::isfinite(pixel.x) && std::isfinite(pixel.y); }

/// The points of a line within one pixel's width.
struct Envelope {
  struct Member {
    std::size_t index;
    double value;
    Point pixel;
  };
  double column;
  Member first, lowest, highest, last;

  void add(const Member& member) {
    if (member.value < lowest.value) lowest = member;
    if (member.value > highest.value) highest = member;
    last = member;
  }

  void append_to(std::vector<Point>& line) const {
    const bool rising = lowest.index < highest.index;
    const std::array members{first, rising ? lowest : highest, rising ? highest : lowest, last};
    for (std::size_t k = 0; k < members.size(); ++k) {
      if (k == 0 || members[k].index != members[k - 1].index) line.push_back(members[k].pixel);
    }
  }
};

}  // namespace

void draw_line(Page& page, const Panel& panel, std::size_t count, const PointAt& at, const Pen& pen) {
  std::vector<Point> line;
  const auto end_line = [&] {
    if (line.size() == 1) page.canvas().disc(line[0], pen.width, pen.colour);
    if (line.size() > 1) page.canvas().stroke(line, pen);
    line.clear();
  };

  std::optional<Envelope> envelope;
  for (std::size_t k = 0; k < count; ++k) {
    const Point value = at(k);
    const Envelope::Member member{k, value.y, panel.pixel(value)};
    if (!has_place(member.pixel)) continue;
    const double column = std::floor(panel.turned ? member.pixel.y : member.pixel.x);
    if (envelope && envelope->column == column) {
      envelope->add(member);
      continue;
    }
    if (envelope) {
      envelope->append_to(line);
      if (envelope->last.index + 1 != k) end_line();
    }
    envelope = Envelope{column, member, member, member, member};
  }
  if (envelope) envelope->append_to(line);
  end_line();
}

void draw_markers(Page& page, const Panel& panel, std::size_t count, const PointAt& at, double radius,
                  Colour colour) {
  Point drawn{base::infinity, base::infinity};
  for (std::size_t k = 0; k < count; ++k) {
    const Point pixel = panel.pixel(at(k));
    if (!has_place(pixel) || std::hypot(pixel.x - drawn.x, pixel.y - drawn.y) < radius / 4) continue;
    page.canvas().disc(pixel, radius, colour);
    drawn = pixel;
  }
}

}  // namespace clrecur::plot
