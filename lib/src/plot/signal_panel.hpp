#pragma once

#include <cstddef>
#include <optional>

#include "clrecur/plot/figure.hpp"
#include "plot/axis.hpp"
#include "plot/page.hpp"

namespace clrecur::plot {

/// Throws InputError unless the values are a whole number of samples.
std::size_t samples_in(const Signal& signal);

/// In em, across the time axis; 0 for a signal with no values.
double signal_depth(const Signal& signal);

/// In em: what the labels of these texts need beside a box, and at least the room of an axis.
double label_room(std::span<const std::string> labels);
/// That of a signal's lanes.
double signal_label_room(const Signal& signal);

/// Draws the samples that `time`, a sample_axis(), covers: one channel with an axis for its values, or
/// several in named lanes that are scaled one by one. Categories are coloured bands. Time runs to the right,
/// or upward if `turned`.
void draw_signal(Page& page, const Box& box, const Signal& signal, const Axis& time, bool turned,
                 std::optional<double> tick_width = std::nullopt);

/// The tick_label_width() of the axis that draw_signal() gives to a lone channel; 0 where there is none.
double signal_tick_width(const Page& page, const Signal& signal, const Axis& time);

}  // namespace clrecur::plot
