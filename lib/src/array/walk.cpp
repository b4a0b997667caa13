#include "array/walk.hpp"

#include <algorithm>

namespace clrecur::arrays {
namespace {

struct Axis {
  std::size_t length = 1;
  Strides strides;  ///< for each place
};

/// The axes that are reduced, or those that are not, joined where every place runs on evenly. Never empty.
std::vector<Axis> joined_axes(const Evaluation& evaluation, const std::vector<Place>& places, bool reduced) {
  std::vector<Axis> axes;
  for (std::size_t index = 0; index < evaluation.program.shape.size(); ++index) {
    Axis axis{evaluation.program.shape[index]};
    if (axis.length == 1 || (evaluation.closing && evaluation.closing->axes[index]) != reduced) continue;
    for (const Place& place : places) axis.strides.push_back(place.strides[index]);
    const auto runs_on = [&](std::ptrdiff_t inner, std::ptrdiff_t outer) {
      return outer == inner * static_cast<std::ptrdiff_t>(axis.length);
    };
    if (!axes.empty() &&
        std::equal(axis.strides.begin(), axis.strides.end(), axes.back().strides.begin(), runs_on)) {
      axis.length *= axes.back().length;
      axes.pop_back();
    }
    axes.push_back(std::move(axis));
  }
  if (axes.empty()) axes.push_back({1, Strides(places.size(), 1)});
  return axes;
}

bool innermost_is_kept(const Evaluation& evaluation) {
  for (std::size_t axis = evaluation.program.shape.size(); axis-- > 0;) {
    if (evaluation.program.shape[axis] > 1) return !evaluation.closing->axes[axis];
  }
  return false;
}

/// Puts the reduced axes among the kept ones in `axes`.
void add_reduced_axes(const Evaluation& evaluation, std::size_t few_columns, Walk& walk,
                      std::vector<Axis>& axes) {
  const std::vector<Axis> reduced = joined_axes(evaluation, walk.places, true);
  walk.across = innermost_is_kept(evaluation);
  const std::size_t columns = (walk.across ? axes : reduced).back().length;
  const std::size_t other = (walk.across ? reduced : axes).back().length;
  if (columns < few_columns && other >= few_columns) walk.across = !walk.across;
  for (const Axis& axis : reduced) walk.reduced_rows *= axis.length;
  if (!walk.across) walk.reduced_rows /= reduced.back().length;
  if (!walk.across && axes.back().length == 1) axes.clear();
  axes.insert(axes.end() - (walk.across ? 1 : 0), reduced.begin(), reduced.end());
}

}  // namespace

std::ptrdiff_t Walk::row_offset(std::size_t index, std::size_t row) const {
  const Place& place = places[index];
  std::ptrdiff_t offset = place.offset;
  for (std::size_t axis = shape.size() - 1; axis-- > 1;) {
    offset += static_cast<std::ptrdiff_t>(row % shape[axis]) * place.strides[axis];
    row /= shape[axis];
  }
  return offset + static_cast<std::ptrdiff_t>(row) * place.strides[0];
}

Walk plan_walk(const Evaluation& evaluation, std::size_t few_columns) {
  Walk walk{.places = evaluation.program.places};
  if (!evaluation.closing) walk.places.push_back(evaluation.output);
  std::vector<Axis> axes = joined_axes(evaluation, walk.places, false);
  if (evaluation.closing) {
    add_reduced_axes(evaluation, few_columns, walk, axes);
  } else if (axes.back().length < few_columns) {
    const auto is_long = [&](const Axis& axis) { return axis.length >= few_columns; };
    const auto found = std::find_if(axes.rbegin(), axes.rend(), is_long);
    if (found != axes.rend()) std::swap(*found, axes.back());
  }
  for (Place& place : walk.places) place.strides.clear();
  for (const Axis& axis : axes) {
    if (&axis != &axes.back()) walk.rows *= axis.length;
    walk.shape.push_back(axis.length);
    for (std::size_t index = 0; index < walk.places.size(); ++index) {
      walk.places[index].strides.push_back(axis.strides[index]);
    }
  }
  return walk;
}

}  // namespace clrecur::arrays
