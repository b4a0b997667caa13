#include "surrogates/chain.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace clrecur::surrogate {

Chain::Chain(runtime::Stream& stream, const Original& original) : first_edges{0}, edges(original.length) {
  std::vector<double> storage;
  const std::span<const double> values = stream.host_values(original.series, storage);
  std::map<std::vector<double>, std::uint32_t> known;
  for (std::size_t sample = 0; sample < original.length; ++sample) {
    const std::span own = values.subspan(sample * original.channels, original.channels);
    const bool is_missing = std::ranges::any_of(own, [](double value) { return std::isnan(value); });
    if (is_missing) known.clear();
    vertex_of.push_back(is_missing ? vertices()
                                   : known.try_emplace({own.begin(), own.end()}, vertices()).first->second);
    if (vertex_of.back() == vertices()) first_edges.push_back(0);
    ++first_edges[vertex_of.back() + 1];
  }
  std::partial_sum(first_edges.begin(), first_edges.end(), first_edges.begin());
  std::vector<std::uint32_t> next = first_edges;
  for (std::size_t sample = original.length; sample-- > 0;)
    edges[next[vertex_of[sample]]++] = base::uint32(sample);
  vertex_of.push_back(0);
}

// The edges by which a path leaves each vertex for the last time form a tree. Wilson's algorithm draws that
// tree, and any order of the other edges then makes a path.
std::vector<std::uint32_t> Chain::walk(const Original& original, std::uint64_t number) const {
  std::uint64_t draws = 0;
  const auto below = [&](std::uint32_t bound) { return original.below(number, draws++, bound); };
  std::vector<std::uint32_t> own = edges;       // the first of each vertex is its last way out
  std::vector<std::uint32_t> left(vertices());  // 0 until the vertex is in the tree
  const auto size_of = [&](std::uint32_t vertex) { return first_edges[vertex + 1] - first_edges[vertex]; };
  const auto after = [&](std::uint32_t vertex) { return vertex_of[own[first_edges[vertex]] + 1]; };
  const std::uint32_t root = vertex_of[edges.size() - 1];
  left[root] = size_of(root);
  for (std::uint32_t start = vertices(); start-- > 0;) {
    for (std::uint32_t at = start; left[at] == 0; at = after(at))
      std::swap(own[first_edges[at]], own[first_edges[at] + below(size_of(at))]);
    for (std::uint32_t at = start; left[at] == 0; at = after(at)) left[at] = size_of(at);
  }
  std::vector<std::uint32_t> path;
  for (std::uint32_t at = 0; path.size() < edges.size(); at = vertex_of[path.back() + 1]) {
    const std::uint32_t last = --left[at];
    std::uint32_t& edge = own[first_edges[at] + (last > 0 ? 1 + below(last) : 0)];
    path.push_back(edge);
    edge = own[first_edges[at] + last];
  }
  return path;
}

}  // namespace clrecur::surrogate
