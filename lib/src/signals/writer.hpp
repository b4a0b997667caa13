#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "clrecur/signals.hpp"
#include "runtime/stream.hpp"

// Where an ensemble is made, on the host or on a device, and the steps that make one.
namespace clrecur::signals {

/// As in cl/signals/common.cl.
struct Ensemble {
  std::uint64_t seed;
  std::uint64_t first;
  std::uint64_t count;
  std::uint64_t length;
};

/// Each file is a program of its own, since some compilers are slow on large ones.
struct KernelName {
  const char* file;
  const char* kernel;
};

struct EnsembleWriter {
  runtime::Stream& stream;
  Ensemble ensemble;
  /// The samples are in one of these.
  std::span<double> values;
  runtime::Buffer buffer;
  /// False makes a device emulate float64.
  bool fp64 = true;

  /// Launches a kernel of cl/signals in slices. Its last argument, the Items, is added here.
  void launch(KernelName kernel, std::size_t items, double work_each,
              std::initializer_list<runtime::Argument> arguments) const;

  /// For a kernel whose items each follow one member in time. It gets the times `begin` and `end` too.
  /// `loops_each` counts the iterations of all loops for one time.
  void launch_in_time(KernelName kernel, std::size_t times, double work_each, std::size_t loops_each,
                      std::initializer_list<runtime::Argument> arguments) const;

  /// On the host: calls `visit(member, begin, end)` for runs of `times` in order, with progress between them.
  /// A run begins at a multiple of 256.
  void for_each_run(
      std::size_t times,
      const std::function<void(std::size_t member, std::size_t begin, std::size_t end)>& visit) const;

  [[nodiscard]] std::span<double> row(std::size_t member) const {
    return values.subspan(member * ensemble.length, ensemble.length);
  }
};

/// The samples that are added up in order, before the sums of these chunks are.
inline constexpr std::size_t sum_chunk = 256;

/// Row k, of `order + 1` places, holds the scale of the innovation and the k coefficients that give a
/// stationary sample after k others. Empty if the process is not stationary.
std::vector<double> predictors_of(std::span<const double> coefficients);

void make_white(const EnsembleWriter& writer);
void make_power_law(const EnsembleWriter& writer, double beta);
void make_autoregressive(const EnsembleWriter& writer, std::span<const double> coefficients);
void make_sines(const EnsembleWriter& writer, const SignalSpec& spec);
void make_orbits(const EnsembleWriter& writer, const SignalSpec& spec);
void add_noise(const EnsembleWriter& writer, double snr, std::size_t component);

/// All steps for a valid spec.
void make_signal(const EnsembleWriter& writer, const SignalSpec& spec);

}  // namespace clrecur::signals
