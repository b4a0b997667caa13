// Times array expressions on the device that CLRECUR_DEVICE names: clrecur-bench-arrays [LOG2_SIZE [CASE...]]
// tools/bench/arrays.py times the same work in NumPy, numexpr and CuPy.

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <string>
#include <vector>

#include "clrecur/array_math.hpp"
#include "timing.hpp"

namespace {

using namespace clrecur;

struct Case {
  std::string name;
  double passes;  ///< how often it must read or write an array of the size
  std::function<Array()> make;
};

/// The median, by the clock, of building the expression and evaluating it.
double seconds_of(const Case& job) {
  job.make().evaluate();
  const std::vector<double> times = sorted_seconds(15, [&] { job.make().evaluate(); });
  return times[times.size() / 2];
}

void run(std::size_t size, const std::vector<std::string>& chosen) {
  const Context context;
  const auto ramp = [&](int period) {
    Array values = (Array::arange(context, size, DType::int32) % period).astype(DType::float32) / period + 1;
    values.to_device();
    return values;
  };
  const Array a = ramp(1009);
  const Array b = ramp(1013);
  const Array c = ramp(1019);
  const Array matrix = a.reshape({-1, 1024});
  const std::vector<Case> cases{
      // Concatenation of one array is the driver's own copy.
      {"copy", 2, [&] { return concatenate({a}); }},
      {"add", 3, [&] { return a + b; }},
      {"ten", 4, [&] { return (a * b + c) * (a - b) / (c * c + 1.5) + a * 0.5 - b; }},
      {"sum", 1, [&] { return sum(a); }},
      {"scale", 2, [&] { return a * 2; }},
      {"sin", 2, [&] { return sin(a); }},
      {"dot", 2, [&] { return dot(a, b); }},
      {"variance", 1, [&] { return variance(a); }},
      {"argmax", 1, [&] { return argmax(a); }},
      {"logsumexp", 1, [&] { return logsumexp(a); }},
      {"row-sums", 1, [&] { return sum(matrix, {Axes{1}}); }},
      {"column-sums", 1, [&] { return sum(matrix, {Axes{0}}); }},
      {"broadcast", 2, [&] { return matrix - matrix[0]; }},
      {"difference", 2,
       [&] {
         return a.slice(0, {1}) - a.slice(0, {0, -1});
       }},
      {"transpose", 2, [&] { return matrix.transpose().copy(); }}};

  fmt::print("{}, {} float32 values\n{:12} {:>9} {:>8} {:>8}\n", context.device().name, size, "case", "ms",
             "GB/s", "of copy");
  double copy_rate = 0;
  for (const Case& job : cases) {
    const bool is_copy = &job == &cases.front();
    if (!is_copy && !chosen.empty() && std::find(chosen.begin(), chosen.end(), job.name) == chosen.end())
      continue;
    const double seconds = seconds_of(job);
    const double rate = job.passes * static_cast<double>(size * sizeof(float)) / seconds;
    if (is_copy) copy_rate = rate;
    fmt::print("{:12} {:9.3f} {:8.1f} {:7.0f}%\n", job.name, seconds * 1e3, rate / 1e9,
               100 * rate / copy_rate);
    std::fflush(stdout);
  }
}

}  // namespace

int main(int count, char** arguments) {
  try {
    const int exponent = count > 1 ? std::stoi(arguments[1]) : 24;
    run(std::size_t{1} << std::clamp(exponent, 10, 31), {arguments + std::min(count, 2), arguments + count});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
