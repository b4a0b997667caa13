#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/arithmetic.hpp"

// Vectors in an order that keeps near ones together, and nested boxes around them.
namespace clrecur::embedding {

/// Where the components of vectors lie in memory.
template <class Value>
struct VectorLayout {
  const Value* values;
  std::size_t pitch;                     ///< from one vector to the next
  std::span<const std::size_t> offsets;  ///< of a vector's components from its start

  [[nodiscard]] Value at(std::size_t vector, std::size_t component) const {
    return values[vector * pitch + offsets[component]];
  }
};

/// Parts the vectors along their widest component, and each part likewise, down to `least_part` of them.
/// For each higher power of two, so many vectors in a row are one part, from the first on.
template <class Value>
void sort_in_space(std::span<std::uint32_t> vectors, const VectorLayout<Value>& layout,
                   std::size_t least_part) {
  std::vector<std::pair<Value, std::uint32_t>> keyed(vectors.size());
  std::vector<std::span<std::uint32_t>> parts{vectors};
  while (!parts.empty()) {
    const std::span<std::uint32_t> part = parts.back();
    parts.pop_back();
    if (part.size() <= least_part) continue;
    std::size_t widest = 0;
    Value greatest_width = 0;
    for (std::size_t component = 0; component < layout.offsets.size(); ++component) {
      Value least = layout.at(part.back(), component);
      Value greatest = least;
      for (std::size_t place = 0; place < part.size(); place += 1 + part.size() / 32) {
        least = std::min(least, layout.at(part[place], component));
        greatest = std::max(greatest, layout.at(part[place], component));
      }
      if (greatest - least <= greatest_width) continue;
      widest = component;
      greatest_width = greatest - least;
    }
    for (std::size_t place = 0; place < part.size(); ++place)
      keyed[place] = {layout.at(part[place], widest), part[place]};
    const std::size_t half = std::bit_floor(part.size() - 1);
    std::nth_element(keyed.data(), keyed.data() + half, keyed.data() + part.size());
    for (std::size_t place = 0; place < part.size(); ++place) part[place] = keyed[place].second;
    parts.insert(parts.end(), {part.first(half), part.subspan(half)});
  }
}

/// The vectors of a leaf, and the children of a node. Bit k of a mask stands for the k-th.
inline constexpr std::size_t tree_fan = 32;
using FanMask = std::uint32_t;

template <class Value>
class BoxTree {
 public:
  /// `order` lists at least one vector, and has been sorted in space.
  BoxTree(const VectorLayout<Value>& layout, std::vector<std::uint32_t> order)
      : components_(layout.offsets.size()), order_(std::move(order)), counts_{order_.size()} {
    order_.resize(base::round_up(size(), tree_fan), order_.back());
    leaves_.resize(order_.size() * components_);
    for (std::size_t place = 0; place < order_.size(); ++place) {
      for (std::size_t component = 0; component < components_; ++component) {
        leaves_[(place / tree_fan * components_ + component) * tree_fan + place % tree_fan] =
            layout.at(order_[place], component);
      }
    }
    while (counts_.back() > tree_fan) add_level();
  }

  [[nodiscard]] std::size_t size() const { return counts_.front(); }
  [[nodiscard]] std::span<const std::uint32_t> order() const { return std::span(order_).first(size()); }

  /// The `tree_fan` vectors of a leaf, and their values, one component after another.
  [[nodiscard]] const std::uint32_t* vectors(std::size_t leaf) const { return &order_[leaf * tree_fan]; }
  [[nodiscard]] const Value* values(std::size_t leaf) const {
    return &leaves_[leaf * components_ * tree_fan];
  }
  /// Those that the leaf really has.
  [[nodiscard]] FanMask members(std::size_t leaf) const { return children(0, leaf); }

  /// Calls `visit(leaf)`, from the leaf `start` outwards, unless `reach(boxes)` leaves out a box around it.
  /// For each component, `boxes` has the least values of a node's children, and then their greatest.
  template <class Reach, class Visit>
  void search(std::size_t start, Reach reach, Visit visit) const {
    visit(start);
    for (std::size_t level = 1; level < counts_.size(); ++level, start /= tree_fan)
      descend(level, start / tree_fan, FanMask{1} << start % tree_fan, reach, visit);
  }

 private:
  [[nodiscard]] FanMask children(std::size_t level, std::size_t node) const {
    return ~FanMask{0} >> (tree_fan - std::min(tree_fan, counts_[level] - node * tree_fan));
  }

  [[nodiscard]] const Value* boxes(std::size_t level, std::size_t node) const {
    return &boxes_[level - 1][node * components_ * 2 * tree_fan];
  }

  void add_level() {
    const std::size_t level = counts_.size() - 1;
    const std::size_t nodes = base::divide_up(counts_.back(), tree_fan);
    std::vector<Value> added(base::round_up(nodes, tree_fan) * components_ * 2);
    for (std::size_t node = 0; node < nodes; ++node) {
      const auto count = static_cast<std::size_t>(std::popcount(children(level, node)));
      for (std::size_t component = 0; component < components_; ++component) {
        const Value* least =
            level == 0 ? values(node) + component * tree_fan : boxes(level, node) + component * 2 * tree_fan;
        const Value* greatest = level == 0 ? least : least + tree_fan;
        Value* box = &added[(node / tree_fan * components_ + component) * 2 * tree_fan + node % tree_fan];
        box[0] = std::ranges::min(std::span(least, count));
        box[tree_fan] = std::ranges::max(std::span(greatest, count));
      }
    }
    boxes_.push_back(std::move(added));
    counts_.push_back(nodes);
  }

  template <class Reach, class Visit>
  void descend(std::size_t level, std::size_t node, FanMask done, Reach& reach, Visit& visit) const {
    for (FanMask open = reach(boxes(level, node)) & children(level, node) & ~done; open != 0;
         open &= open - 1) {
      const std::size_t child = node * tree_fan + static_cast<std::size_t>(std::countr_zero(open));
      level == 1 ? visit(child) : descend(level - 1, child, 0, reach, visit);
    }
  }

  std::size_t components_;
  std::vector<std::uint32_t> order_;  // filled up to whole leaves
  std::vector<std::size_t> counts_;   // of the vectors, the leaves, and the nodes of each level but the root
  std::vector<Value> leaves_;
  std::vector<std::vector<Value>> boxes_;
};

}  // namespace clrecur::embedding
