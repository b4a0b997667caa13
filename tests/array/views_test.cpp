#include <algorithm>
#include <thread>

#include "array/support.hpp"

namespace clrecur::test {
namespace {

Array counted(const Context& context, std::size_t count) {
  return Array::arange(host(), count).to(context).copy();
}

TEST_CASE("slices, transposes and strides select what NumPy's do") {
  const Array x = counted(host(), 12);
  CHECK(wholes(x.slice(0, {-3})) == Wholes{9, 10, 11});
  CHECK(wholes(x.slice(0, {100, 2, -4})) == Wholes{11, 7, 3});
  CHECK(wholes(x.slice(0, {.step = PTRDIFF_MIN})) == Wholes{11});
  CHECK_EQ(x.slice(0, {5, 5}).size(), 0);
  CHECK(wholes(x.reshape({3, -1}).transpose()[-1]) == Wholes{3, 7, 11});
  CHECK(wholes(x.slice(0, {2}).as_strided({3, 2}, {1, 4}, -1)) == Wholes{1, 5, 2, 6, 3, 7});
  CHECK(wholes(concatenate(
            {x.reshape({2, 6}).slice(1, {4}), digits({2, 0}), x.slice(0, {0, 2}).reshape({2, 1})}, 1)) ==
        Wholes{4, 5, 0, 10, 11, 1});

  CHECK_EQ(error_of<InputError>([&] { x[12]; }), "index 12 is out of bounds for axis 0 of length 12");
  CHECK_EQ(error_of<InputError>([&] {
             (void)x.reshape({5, -1});
           }),
           "cannot reshape an array of size 12 into the shape (5, -1)");
  CHECK_THROWS_AS((void)x.slice(0, {.step = 0}), InputError);
  CHECK_THROWS_AS((void)x.reshape({2, 6}).transpose(Axes{0, 0}), InputError);
  CHECK_THROWS_AS((void)x.as_strided({4}, {4}), InputError);
  CHECK_THROWS_AS((void)x.broadcast_to({12, 2}), InputError);
  CHECK_THROWS_AS(x.broadcast_to({2, 12}).assign(0), InputError);
  CHECK_THROWS_AS(x.assign(digits({5})), InputError);
  CHECK_THROWS_AS(concatenate({x, x.reshape({1, 12})}), InputError);
}

/// Reads by the definition of strides, from an array whose values are their own places.
Wholes places_of(const Array& view) {
  Wholes places{view.size() == 0 ? 0 : view.as_strided({}, {}).item<std::int64_t>()};
  for (std::size_t axis = 0; axis < view.ndim(); ++axis) {
    Wholes longer;
    for (const std::int64_t place : places) {
      for (std::size_t i = 0; i < view.shape()[axis]; ++i)
        longer.push_back(place + static_cast<std::int64_t>(i) * view.strides()[axis]);
    }
    places = longer;
  }
  return places;
}

TEST_CASE("random views read, reshape and write the places that their strides name") {
  std::mt19937 engine(3);
  const auto below = [&](std::size_t bound) { return static_cast<std::ptrdiff_t>(engine() % bound); };
  for (int round = 0; round < 200; ++round) {
    const Array base = counted(host(), 4 * 6 * 30);
    Axes order{0, 1, 2};
    std::shuffle(order.begin(), order.end(), engine);
    Array view = base.reshape({4, 6, 30}).transpose(order);
    const std::ptrdiff_t steps[] = {1, 2, -1, -3};
    for (std::ptrdiff_t cuts = below(3); cuts > 0; --cuts)
      view = view.slice(below(3), {below(9) - 4, {}, steps[below(4)]});
    const Wholes places = places_of(view);
    REQUIRE(wholes(view) == places);
    const std::ptrdiff_t divisor = view.size() % 4 == 0 ? 4 : 1;
    CHECK(wholes(view.reshape({divisor, 1, -1})) == places);
    CHECK(wholes(view.reshape({-1, divisor})) == places);

    Wholes expected = wholes(base);
    for (const std::int64_t place : places) expected[static_cast<std::size_t>(place)] *= -1;
    view *= -1;
    CHECK(wholes(base) == expected);
  }
}

TEST_CASE("small: assignment reaches all views, but no copy and no pending result") {
  for (const Context& context : {host(), device()}) {
    const Array x = counted(context, 6);
    const Array tail = x.slice(0, {3});
    const Array before = x.copy();
    const Array pending = x + x;
    x.slice(0, {1}).assign(x.slice(0, {0, -1}));
    CHECK(wholes(tail) == Wholes{2, 3, 4});
    x.slice(0, {.step = -2}).assign(-1);
    CHECK(wholes(x) == Wholes{0, -1, 1, -1, 3, -1});
    CHECK_FALSE(pending.is_evaluated());
    CHECK(wholes(pending) == Wholes{0, 2, 4, 6, 8, 10});
    CHECK(wholes(before) == Wholes{0, 1, 2, 3, 4, 5});
  }
}

TEST_CASE("assignment works in place unless the memory is lent") {
  const Array x = Array::full(host(), {4}, 1, DType::int64);
  x[0].assign(2);
  const void* memory = x.host_values().get();
  x.slice(0, {2}) += x.slice(0, {0, 2});
  std::shared_ptr<const void> lent = x.host_values();
  CHECK_EQ(lent.get(), memory);
  x[0].assign(9);
  CHECK_EQ(*static_cast<const std::int64_t*>(lent.get()), 2);
  CHECK(wholes(x + 0) == Wholes{9, 1, 3, 2});
}

TEST_CASE("an operation in place cannot add axes") {
  const Array row = Array::full(host(), {3}, 1, DType::int64);
  CHECK_THROWS_WITH_AS(row += row.reshape({1, 3}), doctest::Contains("(1, 3)"), InputError);
}

TEST_CASE("threads that change their own rows lose nothing") {
  constexpr std::size_t rows = 4;
  constexpr std::size_t columns = 20'000;
  constexpr std::size_t rounds = 100;
  const Array x = Array::full(host(), {rows, columns}, 0, DType::int64);
  std::vector<std::thread> threads;
  threads.reserve(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    threads.emplace_back([own = x[static_cast<std::ptrdiff_t>(row)]] {
      for (std::size_t round = 0; round < rounds; ++round) own += 1;
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(wholes(sum(x, {.axes = Axes{1}})) == Wholes(rows, columns * rounds));
}

TEST_CASE("small: strided and broadcast operands agree with the twin at awkward sizes") {
  for (const KernelShape shape : {KernelShape::automatic, KernelShape::gpu}) {
    const InShape in_shape(shape);
    for (const std::size_t columns : {33, 47, 1030}) {
      const auto work = [&](const Context& context) {
        const Array x =
            digits({3, 2 * columns, 2}).to(context).slice(1, {.step = -2}).transpose(Axes{2, 0, 1});
        const Array index = Array::arange(context, columns, DType::int64);
        return (x * digits({3, 1}).to(context) + digits({columns}).to(context)).astype(DType::int64) - index;
      };
      CHECK_EQ(twin_difference(work), "");
    }
  }
}

TEST_CASE("small: a transposed operand agrees with the twin in the shape for GPUs") {
  const InShape in_shape(KernelShape::gpu);
  for (const Shape& shape : {Shape{33, 35}, Shape{71, 65}}) {
    CHECK_EQ(twin_difference([&](const Context& context) { return -digits(shape).to(context).transpose(); }),
             "");
  }
}

TEST_CASE("places beyond 2^32 are reached" * doctest::skip(!thorough())) {
  constexpr std::ptrdiff_t count = (std::ptrdiff_t{1} << 32) + 7;
  if (device().device().max_allocation_bytes <= count) {
    MESSAGE("skipped: the device is too small");
    return;
  }
  const Array flags = Array::arange(device(), count) >= count - 3;
  flags.evaluate();
  flags[-3].assign(false);
  CHECK_EQ(argmax(flags).item<std::int64_t>(), count - 2);
  CHECK_EQ(sum(flags.slice(0, {.step = -1})).item(), 2);
}

}  // namespace
}  // namespace clrecur::test
