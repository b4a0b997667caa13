#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <future>
#include <system_error>
#include <vector>

#include "base/arithmetic.hpp"
#include "clrecur/threads.hpp"

namespace clrecur::base {

/// For passes over memory, which report no progress: calls `work(first, end)` for ranges of `piece` units
/// that cover `units`. It uses up to `threads`, or the default number for 0. An exception ends the work and
/// is thrown here.
inline void in_parallel(std::size_t units, std::size_t piece,
                        const std::function<void(std::size_t first, std::size_t end)>& work,
                        std::size_t threads = 0) {
  if (units <= piece) return work(0, units);
  std::atomic<std::size_t> next = 0;
  const auto take_pieces = [&] {
    try {
      for (std::size_t first = next.fetch_add(piece); first < units; first = next.fetch_add(piece))
        work(first, std::min(first + piece, units));
    } catch (...) {
      next = units;
      throw;
    }
  };
  const std::size_t crew = std::min(threads > 0 ? threads : default_threads(), divide_up(units, piece));
  std::vector<std::future<void>> helpers;
  try {
    while (helpers.size() + 1 < crew && next < units)
      helpers.push_back(std::async(std::launch::async, take_pieces));
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that have started do it all
  }
  take_pieces();
  for (std::future<void>& helper : helpers) helper.get();
}

}  // namespace clrecur::base
