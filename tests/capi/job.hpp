#pragma once

#include <doctest/doctest.h>

#include <memory>
#include <string>
#include <vector>

#include "clrecur/clrecur.h"
#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"
#include "support/device.hpp"

namespace clrecur::test {

/// Owns the handle that `make` creates, which must succeed.
template <class Handle, class Make, class... Arguments>
std::shared_ptr<Handle> made(void (*destroy)(Handle*), Make make, Arguments... arguments) {
  Handle* handle = nullptr;
  const clrecur_status status = make(arguments..., &handle);
  REQUIRE_MESSAGE(status == CLRECUR_OK, std::string(clrecur_last_error()));
  return {handle, destroy};
}

inline const clrecur_context* c_host() {
  static const auto context = made(clrecur_context_destroy, clrecur_context_create, "host", nullptr);
  return context.get();
}

inline clrecur_series c_series(const std::vector<double>& values) {
  return {.struct_size = sizeof(clrecur_series), .length = values.size(), .values = values.data()};
}

inline bool last_error_has(std::string_view part) {
  return std::string_view(clrecur_last_error()).find(part) != std::string_view::npos;
}

inline clrecur_rqa_result c_result(const clrecur_results* results, std::size_t index = 0) {
  clrecur_rqa_result result{sizeof result};
  REQUIRE(clrecur_results_get(results, index, &result) == CLRECUR_OK);
  return result;
}

inline LineHistogram lines_of(const clrecur_line_histogram& histogram) {
  LineHistogram lines;
  for (const clrecur_line_count& line : std::span(histogram.lines, histogram.count)) {
    lines.push_back({line.length, line.count});
  }
  return lines;
}

inline void check_same(const clrecur_results* results, const std::vector<RqaResult>& expected) {
  REQUIRE(clrecur_results_count(results) == expected.size());
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const clrecur_rqa_result result = c_result(results, i);
    CHECK(result.recurrent_cells > 0);
    CHECK(result.recurrent_cells == expected[i].recurrent_cells);
    CHECK(result.counted_cells == expected[i].counted_cells);
    CHECK(result.samples == expected[i].samples);
    CHECK(result.vectors == expected[i].vectors);
    CHECK(result.column_vectors == expected[i].column_vectors);
    CHECK(result.invalid_vectors == expected[i].invalid_vectors);
    CHECK(result.start == expected[i].start.value_or(CLRECUR_UNSET));
    CHECK(lines_of(result.diagonal) == expected[i].diagonal);
    CHECK(lines_of(result.vertical) == expected[i].vertical);
    CHECK(lines_of(result.recurrence_times) == expected[i].recurrence_times);
  }
}

/// One job, stated in both languages.
struct Job {
  Job() {
    REQUIRE(clrecur_rqa_spec_init(&spec, sizeof spec) == CLRECUR_OK);
    spec.dim = cpp_spec.dim;
    spec.delay = cpp_spec.delay;
    spec.threshold = *cpp_spec.threshold;
  }

  [[nodiscard]] std::shared_ptr<clrecur_results> run(const clrecur_context* context = c_host()) const {
    return made(clrecur_results_destroy, clrecur_rqa, context, &input, &spec);
  }

  /// For a job that must fail.
  [[nodiscard]] clrecur_status failure(const clrecur_context* context = c_host()) {
    auto* results = reinterpret_cast<clrecur_results*>(this);
    const clrecur_status status = clrecur_rqa(context, &input, &spec, &results);
    CHECK(results == nullptr);
    return status;
  }

  std::vector<double> signal = roessler(300);
  RqaSpec cpp_spec{.dim = 3, .delay = 6, .threshold = 1.2};
  clrecur_series series = c_series(signal);
  clrecur_rqa_input input{sizeof(clrecur_rqa_input), &series};
  clrecur_rqa_spec spec{};
};

}  // namespace clrecur::test
