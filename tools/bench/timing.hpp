#pragma once

#include <algorithm>
#include <chrono>
#include <functional>
#include <vector>

/// The times of so many runs by the clock, from the shortest to the longest.
inline std::vector<double> sorted_seconds(std::size_t runs, const std::function<void()>& work) {
  std::vector<double> times(runs);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    work();
    time = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times;
}
