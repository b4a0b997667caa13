#pragma once

#include <cstdint>
#include <vector>

#include "surrogates/generator.hpp"

namespace clrecur::surrogate {

/// A series of categories as a graph, in which each sample is an edge from its category to that of the next.
/// Any path that takes each edge once has the series' own counts of all transitions. A missing sample is a
/// vertex by itself, and each stretch between two has vertices of its own, so gaps stay where they are.
struct Chain {
  Chain(runtime::Stream& stream, const Original& original);

  /// The samples in the order of such a path, of which all are equally likely. The host twin of walk_chain.
  [[nodiscard]] std::vector<std::uint32_t> walk(const Original& original, std::uint64_t number) const;

  [[nodiscard]] std::uint32_t vertices() const { return base::uint32(first_edges.size() - 1); }

  /// For each sample, in the order in which they first appear; and 0 for the end.
  std::vector<std::uint32_t> vertex_of;
  /// Where each vertex's samples begin in `edges`, and their end.
  std::vector<std::uint32_t> first_edges;
  /// The last sample is the first of its vertex.
  std::vector<std::uint32_t> edges;
};

}  // namespace clrecur::surrogate
