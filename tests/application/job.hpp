#pragma once

#include <vector>

#include "clrecur/rqa.hpp"
#include "clrecur/signals.hpp"

namespace clrecur::test {

inline const RqaSpec job_spec{.dim = 3, .delay = 6, .threshold = 1.2};

inline std::vector<double> job_signal(std::uint64_t seed = 0) { return roessler(500, seed); }

/// Whether `result` has the counts that the host finds in `signal`.
inline bool is_right(const RqaResult& result, const std::vector<double>& signal,
                     const RqaSpec& spec = job_spec) {
  const RqaResult expected = rqa(Context("host"), signal, spec);
  return result.recurrent_cells == expected.recurrent_cells && result.diagonal == expected.diagonal &&
         result.vertical == expected.vertical;
}

inline bool gives_right_answer(const Context& context, std::uint64_t seed = 0) {
  const std::vector<double> signal = job_signal(seed);
  return is_right(rqa(context, signal, job_spec), signal);
}

}  // namespace clrecur::test
