#include "primitives/histogram.hpp"

#include <numeric>

#include "clrecur/error.hpp"
#include "support.hpp"

namespace clrecur::test {
namespace {

using Counts = std::vector<std::uint64_t>;

template <class Value>
Counts counted(const std::vector<Value>& values, const std::vector<double>& edges) {
  Counts counts(std::max<std::size_t>(edges.size(), 1) - 1);
  primitives::histogram_on_host(dtype_of<Value>(), {1, values.size(), 1}, edges, data_of(values), counts);
  return counts;
}

std::vector<double> even_edges(std::size_t bins, double reach) {
  std::vector<double> edges;
  for (std::size_t k = 0; k <= bins; ++k) {
    edges.push_back(reach * (2 * static_cast<double>(k) / static_cast<double>(bins) - 1));
  }
  return edges;
}

void check_histogram(Type type, Layout layout, const std::vector<double>& edges, KernelShape shape) {
  INFO(describe(type, layout), ", ", edges.size(), " edges, shape ", static_cast<int>(shape));
  Data data = random_data(type, layout.size());
  if (type == Type::float32) {
    auto* values = reinterpret_cast<float*>(data.data());
    for (std::size_t i = 0; i < layout.size(); i += 3) {
      values[i] = i % 30 == 0 ? NAN : static_cast<float>(edges[i / 3 % edges.size()]);
    }
  }
  Counts expected(layout.rows() * (edges.size() - 1));
  primitives::histogram_on_host(type, layout, edges, data, expected);
  if (layout.size() > 0) CHECK(std::accumulate(expected.begin(), expected.end(), std::uint64_t{0}) > 0);
  Stream stream(device());
  const Buffer counts = spoiled(stream, expected.size() * sizeof(std::uint64_t));
  primitives::histogram(stream, type, layout, edges, stream.upload(data), counts, shape);
  CHECK((fetch(stream, counts) == data_of(expected)));
}

}  // namespace

TEST_CASE("the twin's bins hold their lower edges, and the last its upper one") {
  CHECK(counted<double>({0, 1, 1, 2, 2.5, 3, 3.5, -1, NAN}, {0, 1, 1, 2, 3}) == Counts{1, 0, 2, 3});
  CHECK(counted<float>({-INFINITY, INFINITY, 3e38F}, {-INFINITY, -1e300, 1e300, INFINITY}) ==
        Counts{1, 1, 1});
  // As a float, 0.1 is above the double 0.1, and 0.7 below the double 0.7.
  CHECK(counted<float>({0.1F, 0.7F}, {0, 0.1, 0.7, 1}) == Counts{0, 2, 0});
  CHECK(counted<std::int64_t>({INT64_MIN, (1LL << 60) - 1, 1LL << 60, INT64_MAX},
                              {-1e30, 0x1p60, 0x1p63, 1e30}) == Counts{2, 2, 0});
  CHECK(counted<unsigned>({0, 1}, {-3, -2, -0.5}) == Counts{0, 0});
  CHECK(counted<int>({0, 1}, {0.2, 0.4, 0.6}) == Counts{0, 0});
}

TEST_CASE("edges that fall, are NaN or are too few are refused") {
  CHECK_THROWS_WITH(counted<int>({}, {0, 2, 1}), doctest::Contains("1 follows 2 at index 2"));
  CHECK_THROWS_AS(counted<int>({}, {0, NAN}), InputError);
  CHECK_THROWS_AS(counted<int>({}, {0}), InputError);
}

TEST_CASE("small: histograms in shared counters and in global ones") {
  for (const KernelShape shape : both_shapes) {
    check_histogram(Type::float32, {2, 150, 1}, {-HUGE_VAL, -1, 0, 0, 0.1, 2}, shape);
    check_histogram(Type::float32, {1, 600, 1}, even_edges(4097, 2), shape);
  }
}

TEST_CASE("histograms of long rows, of empty ones and of columns") {
  for (const KernelShape shape : both_shapes) {
    check_histogram(Type::float32, {2, 70'001, 1}, even_edges(100, 1.7), shape);
    check_histogram(Type::float32, {2, 0, 1}, even_edges(3, 1), shape);
  }
  check_histogram(Type::float32, {2, 50, 3}, even_edges(7, 1), KernelShape::automatic);
}

TEST_CASE("thorough: histograms of every type" * doctest::skip(!thorough())) {
  for (const Type type : all_types) {
    if (is_complex(type)) continue;
    const double reach = type == Type::boolean || is_real(type) ? 2 : item_size(type) == 4 ? 5e9 : 2e19;
    check_histogram(type, {3, 100'000, 1}, even_edges(50, reach), KernelShape::automatic);
  }
}

}  // namespace clrecur::test
