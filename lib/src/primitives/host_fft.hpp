#pragma once

#include <complex>
#include <cstddef>
#include <span>
#include <vector>

namespace clrecur::primitives {

using Complex = std::complex<double>;

/// exp(-2 pi i index / length).
Complex unit_root(std::size_t index, std::size_t length);

/// The same for many indices below one length, each as the product of two from short tables.
class UnitRoots {
 public:
  explicit UnitRoots(std::size_t length);
  Complex operator()(std::size_t index) const;

 private:
  std::vector<Complex> fine_;
  std::vector<Complex> coarse_;
};

/// The radices of the stages for a length; none if it has a prime factor above 7.
std::vector<std::size_t> fft_radices(std::size_t length);

/// Bluestein's method: the first `outputs` values of a transform are the chirp times the circular
/// convolution, at a length of at least length + outputs - 1, of the filter with the chirp times the signal.
std::vector<Complex> bluestein_chirp(std::size_t length);
std::vector<Complex> bluestein_filter(std::span<const Complex> chirp, std::size_t outputs,
                                      std::size_t padded_length);

/// Transforms of one length, at least 1, in O(n log n) on the host. An inverse divides by the length.
/// An object serves one thread.
class HostFft {
 public:
  explicit HostFft(std::size_t length);

  void forward(std::span<Complex> values);
  void inverse(std::span<Complex> values);

  /// `spectrum` has `length / 2 + 1` values.
  void real_forward(std::span<const double> signal, std::span<Complex> spectrum);
  void real_inverse(std::span<const Complex> spectrum, std::span<double> signal);

 private:
  void by_stages(std::span<Complex> values);
  void by_convolution(std::span<Complex> values);

  std::size_t length_;
  std::vector<std::size_t> radices_;
  std::vector<Complex> roots_;
  std::vector<Complex> scratch_;
  std::vector<Complex> whole_;

  // Bluestein's method, for a length with a large prime factor.
  std::vector<HostFft> padded_;  // one or none
  std::vector<Complex> chirp_;
  std::vector<Complex> chirp_spectrum_;
};

}  // namespace clrecur::primitives
