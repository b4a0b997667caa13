// Runs NumPy's own inner loops on several threads, which leaves every bit of their results as it is.
#include <algorithm>
#include <array>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <cstdint>
#include <thread>
#include <vector>

#include "bindings.hpp"
#include "clrecur/threads.hpp"

namespace clrecur::python {
namespace {

namespace nb = nanobind;

using InnerLoop = void (*)(char** places, const Py_intptr_t* count, const Py_intptr_t* steps, void* data);

constexpr std::size_t most_operands = 3;
constexpr std::size_t most_loops = 128;
// Pieces start at multiples of these, so that the same values meet in NumPy's vectors.
constexpr Py_intptr_t long_piece = 4096;
constexpr Py_intptr_t short_piece = 64;
// A thread is started for each such share of the time that the first piece predicts.
constexpr std::chrono::microseconds time_for_a_thread{300};

struct SharedLoop {
  InnerLoop original = nullptr;
  std::size_t operands = 0;  ///< the last is the output
  Py_intptr_t input_bytes = 0;
  Py_intptr_t output_bytes = 0;
  Py_intptr_t least_values = 0;
  std::size_t threads = 1;
  std::atomic<std::size_t> shared_calls{0};

  /// Reductions and running results read what they have written.
  [[nodiscard]] bool are_independent(char** places, Py_intptr_t count, const Py_intptr_t* steps) const {
    const std::size_t out = operands - 1;
    const auto extent = [&](std::size_t k) {
      const auto first = reinterpret_cast<Py_intptr_t>(places[k]);
      const Py_intptr_t last = first + (count - 1) * steps[k];
      return std::pair(std::min(first, last),
                       std::max(first, last) + (k == out ? output_bytes : input_bytes));
    };
    for (std::size_t k = 0; k < out; ++k) {
      const bool is_in_place =
          places[k] == places[out] && steps[k] == steps[out] && input_bytes == output_bytes;
      if (!is_in_place && extent(k).first < extent(out).second && extent(out).first < extent(k).second)
        return false;
    }
    return std::abs(steps[out]) >= output_bytes;
  }

  void run(char** places, const Py_intptr_t* count, const Py_intptr_t* steps, void* data) {
    // Whoever counts arrays this small as large wants to see the threads at work.
    const bool is_forced = least_values < long_piece;
    const Py_intptr_t piece_values = is_forced ? short_piece : long_piece;
    if (*count < std::max(least_values, 4 * piece_values) || !are_independent(places, *count, steps))
      return original(places, count, steps, data);
    const auto run_part = [&](Py_intptr_t first, Py_intptr_t end) {
      std::array<char*, most_operands> own{};
      for (std::size_t k = 0; k < operands; ++k) own[k] = places[k] + first * steps[k];
      const Py_intptr_t length = end - first;
      original(own.data(), &length, steps, data);
      return std::fetestexcept(FE_ALL_EXCEPT);
    };
    // The first piece pays for the first touch of a large page, so the second is timed.
    std::atomic<int> flags = run_part(0, piece_values);
    const auto start = std::chrono::steady_clock::now();
    flags |= run_part(piece_values, 2 * piece_values);
    const Py_intptr_t pieces = *count / piece_values;
    const auto worth = (std::chrono::steady_clock::now() - start) * pieces / time_for_a_thread;
    const auto crew = std::clamp<Py_intptr_t>(worth, is_forced ? 2 : 1, static_cast<Py_intptr_t>(threads));

    const Py_intptr_t share = crew == 1 ? pieces : pieces / (8 * crew) + 1;
    std::atomic<Py_intptr_t> next = 2;
    const auto work = [&] {
      for (Py_intptr_t first = next.fetch_add(share); first < pieces; first = next.fetch_add(share))
        flags |=
            run_part(first * piece_values, first + share < pieces ? (first + share) * piece_values : *count);
    };
    std::vector<std::thread> helpers;
    try {
      while (std::ssize(helpers) + 1 < crew) helpers.emplace_back(work);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): those that have started do it all
    }
    work();
    for (std::thread& helper : helpers) helper.join();
    shared_calls += helpers.empty() ? 0 : 1;
    // NumPy reads them on this thread, for its warnings and errstate.
    std::feraiseexcept(flags);
  }
};

std::array<SharedLoop, most_loops> shared_loops;
std::size_t shared_loop_count = 0;

// NumPy passes a loop nothing of ours, so each needs a function of its own.
template <std::size_t place>
void shared_loop_at(char** places, const Py_intptr_t* count, const Py_intptr_t* steps, void* data) {
  shared_loops[place].run(places, count, steps, data);
}

constexpr auto shared_loop_functions = []<std::size_t... places>(std::index_sequence<places...>) {
  return std::array<InnerLoop, most_loops>{shared_loop_at<places>...};
}
(std::make_index_sequence<most_loops>());

/// `api` is the table of NumPy's functions for ufuncs, whose order is fixed. All inputs have one dtype.
bool share_loop(const nb::capsule& api, nb::handle ufunc, nb::handle input, nb::handle output,
                Py_intptr_t least_values, std::size_t threads) {
  const auto operands = nb::cast<std::size_t>(ufunc.attr("nargs"));
  constexpr std::size_t replace_loop_by_signature = 30;
  using Replace = int (*)(PyObject*, InnerLoop, const int*, InnerLoop*);
  if (operands > most_operands || shared_loop_count == most_loops) return false;
  SharedLoop& loop = shared_loops[shared_loop_count];
  loop.operands = operands;
  loop.input_bytes = nb::cast<Py_intptr_t>(input.attr("itemsize"));
  loop.output_bytes = nb::cast<Py_intptr_t>(output.attr("itemsize"));
  loop.least_values = least_values;
  loop.threads = threads;
  const auto replace = reinterpret_cast<Replace>(static_cast<void**>(api.data())[replace_loop_by_signature]);
  std::array<int, most_operands> types{};
  types.fill(nb::cast<int>(input.attr("num")));
  types.at(operands - 1) = nb::cast<int>(output.attr("num"));
  if (replace(ufunc.ptr(), shared_loop_functions[shared_loop_count], types.data(), &loop.original) != 0)
    return false;
  ++shared_loop_count;
  return true;
}

}  // namespace

void bind_ufunc_loops(nb::module_& module) {
  module.def("default_threads", default_threads);
  module.def("share_loop", share_loop);
  module.def("shared_calls", [](std::size_t place) { return shared_loops.at(place).shared_calls.load(); });
}

}  // namespace clrecur::python
