#pragma once

#include <cstddef>

#include "clrecur/array_options.hpp"
#include "primitives/values.hpp"

// Correlation and convolution of each row `a` with a row `v`, for any type. No row is empty.
namespace clrecur::primitives {

/// The results from `first` on. Those past the ends of the full result are 0.
struct Lags {
  std::ptrdiff_t first = 0;
  std::size_t count = 0;
};

struct Correlation {
  Layout layout;             ///< of `a`
  std::size_t v_length = 0;  ///< `v` has the layout of `a` but for this length
  bool one_v = false;        ///< `v` is a single row, which serves for all
  /// Result k is the sum over n of a[k - n] * v[n] if set, and else of a[k + n] * conj(v[n]).
  bool convolves = false;
  Lags lags;  ///< the results have the layout of `a` but for their length, `lags.count`
  ConvolutionMethod method = ConvolutionMethod::automatic;
};

/// The lags of numpy.correlate and numpy.convolve.
Lags correlation_lags(Overlap overlap, std::size_t a_length, std::size_t v_length);
Lags convolution_lags(Overlap overlap, std::size_t a_length, std::size_t v_length);

/// A convolution is a correlation with `v` reversed. This is the first lag of that, or of a plain
/// correlation.
std::ptrdiff_t first_correlation_lag(const Correlation& what);

/// The least length at which a circular correlation equals the straight one at those of `lags` where rows
/// overlap.
std::size_t circular_length(std::size_t a_length, std::size_t w_length, Lags lags);

/// Of the blocks into which a device cuts a row that is much longer than `w_length`.
std::size_t block_length(std::size_t w_length);

struct CorrelationWork {
  bool uses_fft = false;
  double products = 0;  ///< or as many as take the time of the transforms
};

/// Chooses the method. Throws OptionError if integers are to be transformed.
CorrelationWork correlation_work(DeviceKind kind, Type type, const Correlation& what);

void correlate(Stream& stream, Type type, const Correlation& what, const Buffer& a, const Buffer& v,
               const Buffer& results, KernelShape shape = KernelShape::automatic);

void correlate_on_host(Stream& stream, Type type, const Correlation& what, Bytes a, Bytes v,
                       MutableBytes results);

}  // namespace clrecur::primitives
