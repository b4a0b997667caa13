#include <algorithm>
#include <numeric>

#include "array/support.hpp"

namespace clrecur::test {
namespace {

constexpr Reduction all_reductions[] = {Reduction::sum,      Reduction::product,  Reduction::min,
                                        Reduction::max,      Reduction::any,      Reduction::all,
                                        Reduction::argmin,   Reduction::argmax,   Reduction::mean,
                                        Reduction::variance, Reduction::logsumexp};

double by_definition(Reduction reduction, const Reals& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  const auto total = [&](const auto& term) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [&](double sum, double x) { return sum + term(x); });
  };
  switch (reduction) {
    case Reduction::sum: return total([](double x) { return x; });
    case Reduction::product: return std::accumulate(values.begin(), values.end(), 1.0, std::multiplies<>());
    case Reduction::min: return *std::min_element(values.begin(), values.end());
    case Reduction::max: return *std::max_element(values.begin(), values.end());
    case Reduction::any: return total([](double x) { return x != 0; }) > 0;
    case Reduction::all: return total([](double x) { return x != 0; }) == count;
    case Reduction::argmin:
      return static_cast<double>(std::min_element(values.begin(), values.end()) - values.begin());
    case Reduction::argmax:
      return static_cast<double>(std::max_element(values.begin(), values.end()) - values.begin());
    case Reduction::mean: return mean;
    case Reduction::variance: return total([&](double x) { return (x - mean) * (x - mean); }) / count;
    default: return std::log(total([](double x) { return std::exp(x); }));
  }
}

TEST_CASE("the twin's reductions follow their definitions over any axes") {
  std::mt19937 engine(5);
  const std::size_t lengths[] = {1, 2, 3, 5, 25, 600};
  for (unsigned round = 0; round < 40; ++round) {
    Shape shape{lengths[engine() % 4], lengths[engine() % 5], lengths[engine() % 6]};
    std::shuffle(shape.begin(), shape.end(), engine);
    const Array values = digits(shape, DType::float64, round) / 1024 + (round % 2);
    Axes kept;
    Axes reduced;
    std::ptrdiff_t count = 1;
    for (std::ptrdiff_t axis = 0; axis < 3; ++axis) {
      const bool reduces = engine() % 2 == 0;
      (reduces ? reduced : kept).push_back(axis);
      if (reduces) count *= static_cast<std::ptrdiff_t>(shape[static_cast<std::size_t>(axis)]);
    }
    kept.insert(kept.end(), reduced.begin(), reduced.end());
    const Reals rows = reals(values.transpose(kept));
    for (const Reduction reduction : all_reductions) {
      Reals expected;
      for (auto row = rows.begin(); row != rows.end(); row += count)
        expected.push_back(by_definition(reduction, {row, row + count}));
      const Array actual = reduce(reduction, values, {reduced}).astype(DType::float64).reshape({-1});
      INFO(std::string(to_name(reduction)), " in round ", round);
      CHECK_EQ(difference(actual, Array(host(), expected), 1e-11, 1e-3), "");
    }
  }
}

TEST_CASE("reductions have NumPy's types, and its answers for nothing and for NaN") {
  const auto type = [](Reduction reduction, DType given) {
    return reduce(reduction, digits({2}, given)).dtype();
  };
  CHECK(type(Reduction::sum, DType::boolean) == DType::int64);
  CHECK(type(Reduction::product, DType::uint32) == DType::uint64);
  CHECK(type(Reduction::mean, DType::int32) == DType::float64);
  CHECK(type(Reduction::variance, DType::complex64) == DType::float32);
  CHECK(sum(digits({2, 3, 4}), {Axes{-1, 0}, true}).shape() == Shape{1, 3, 1});

  const Array none = digits({2, 0});
  CHECK(reals(product(none, {Axes{1}})) == Reals{1, 1});
  CHECK_EQ(sum(none).item(), 0);
  CHECK(all(none).item<bool>());
  CHECK(std::isnan(mean(none).item()));
  CHECK_EQ(logsumexp(none).item(), -inf);
  CHECK_EQ(max(none, {Axes{0}}).size(), 0);
  CHECK_EQ(error_of<InputError>([&] { max(none); }), "cannot take the max over an axis of length 0");
  CHECK_EQ(error_of<InputError>([&] { sum(none, {Axes{2}}); }),
           "axis 2 is out of bounds for an array of dimension 2");
  CHECK_EQ(error_of<InputError>([&] { sum(none, {Axes{1, -1}}); }), "axis 1 is named twice");

  const Array gaps(host(), Reals{1, -inf, nan, 5, nan});
  CHECK_EQ(argmin(gaps).item(), 2);
  CHECK(std::isnan(max(gaps).item()));
  CHECK_EQ(logsumexp(gaps.slice(0, {0, 2})).item(), 1);
  CHECK_EQ(logsumexp(Array(host(), Reals{1000, 1000})).item(), doctest::Approx(1000 + std::log(2)));
  CHECK_EQ(variance(Array(host(), Reals{1, 2, 6}), {.ddof = 1}).item(), 7);
}

TEST_CASE("dot follows NumPy's shapes") {
  const Array matrix = Array::arange(host(), 6).reshape({2, 3});
  CHECK(wholes(dot(matrix, matrix.transpose())) == Wholes{5, 14, 14, 50});
  CHECK(wholes(dot(matrix, matrix[1])) == Wholes{14, 50});
  CHECK(wholes(dot(matrix.at(1, 1), matrix)) == Wholes{12, 17, 22});
  CHECK(dot(digits({5, 2, 3}), digits({7, 3, 4})).shape() == Shape{5, 2, 7, 4});
  CHECK_EQ(error_of<InputError>([&] { dot(matrix, matrix); }),
           "the shapes (2, 3) and (2, 3) are not aligned for dot: 3 is not 2");
}

/// Rows with ties, of which the second has NaN and the third infinities.
Array awkward_rows(std::size_t rows, std::size_t columns, DType type) {
  Array values = digits({rows, columns}, type);
  if (arrays::is_whole(type) || rows < 3 || columns < 3) return values;
  values[1].slice(0, {static_cast<std::ptrdiff_t>(columns / 2), {}, 5}).assign(nan);
  values[2].slice(0, {1, {}, 7}).assign(-inf);
  return values;
}

void check_reduction(Reduction reduction, DType type, std::ptrdiff_t axis,
                     std::initializer_list<Shape> shapes) {
  for (const Shape& shape : shapes) {
    Array values = awkward_rows(shape[0], shape[1], type);
    if (reduction == Reduction::product && !arrays::is_whole(type)) values = digits(shape, type) / 1024 + 1;
    if (axis == 0) values = values.transpose();
    INFO(std::string(to_name(reduction)), " of ", arrays::name_of(type), " along ", axis, " in ",
         arrays::shape_text(values.shape()));
    const auto work = [&](const Context& context) {
      return reduce(reduction, values.to(context), {Axes{axis}});
    };
    CHECK_EQ(twin_difference(work, reduction == Reduction::product ? 1e-3 : 2e-6, 1e-3), "");
  }
}

TEST_CASE("small: a reduction agrees with the twin in one pass and in several") {
  check_reduction(Reduction::argmax, DType::float32, 1, {{3, 33}, {3, 2101}});
}

TEST_CASE("sums and variances agree with the twin in one pass and in several") {
  check_reduction(Reduction::sum, DType::float32, 1, {{3, 33}, {3, 2101}});
  check_reduction(Reduction::variance, DType::float32, 0, {{35, 3}, {35, 70}});
}

TEST_CASE("small: reductions in the shape for GPUs agree with the twin") {
  const InShape in_shape(KernelShape::gpu);
  check_reduction(Reduction::logsumexp, DType::float32, 1, {{5, 37}, {1, 16501}});
  check_reduction(Reduction::argmin, DType::int32, 0, {{3, 5}, {3, 110}});
}

TEST_CASE("all reductions agree with the twin for all types" * doctest::skip(!thorough())) {
  for (const DType type : {DType::float32, DType::boolean, DType::uint32, DType::int64, DType::float64,
                           DType::complex64, DType::float_float}) {
    for (const Reduction reduction : all_reductions) {
      if (reduction == Reduction::logsumexp && (arrays::is_complex(type) || type == DType::float_float))
        continue;
      for (const std::ptrdiff_t axis : {0, 1})
        check_reduction(reduction, type, axis, {{35, 41}, {35, 17001}});
    }
  }
}

TEST_CASE("long sums and variances of float32 keep their digits, and their bits from run to run") {
  const std::size_t count = 1'000'003;
  const Array tenths = Array::full(host(), {1, count}, 0.1, DType::float32).broadcast_to({3, count});
  const Array offset = (digits({count / 10, 1}) / 64 + 10000).broadcast_to({count / 10, 9});
  const double exact = variance(offset.at(1, 0).astype(DType::float64)).item();
  for (const Context& context : {host(), device()}) {
    const Array values = tenths.to(context).copy();
    values.evaluate();
    const Reals sums = reals(sum(values, {Axes{1}}));
    CHECK(is_close(sums[2], static_cast<double>(0.1F) * count, 5e-6));
    CHECK(reals(sum(values, {Axes{1}})) == sums);
    CHECK(is_close(reals(variance(offset.to(context), {Axes{0}}))[8], exact, 1e-6));
  }
}

}  // namespace
}  // namespace clrecur::test
