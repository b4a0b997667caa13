#include "primitives/host_fft.hpp"

#include <algorithm>
#include <array>
#include <numbers>

#include "primitives/fft.hpp"
#include "primitives/host_values.hpp"

namespace clrecur::primitives {
namespace {

constexpr std::size_t largest_host_radix = 7;
constexpr std::size_t fine_unit_roots = 1024;

/// A stage of Stockham's transform, which makes `radix` transforms of each of `stride` interleaved ones.
template <std::size_t radix>
void host_stage(const Complex* from, Complex* to, std::span<const Complex> roots, std::size_t stride) {
  const std::size_t butterflies = roots.size() / radix;
  std::array<Complex, radix> turns;
  for (std::size_t k = 0; k < radix; ++k) turns[k] = roots[k * butterflies];
  for (std::size_t set = 0; set < butterflies; set += stride) {
    for (std::size_t at = set; at < set + stride; ++at) {
      std::array<Complex, radix> in;
      std::array<Complex, radix> out;
#pragma GCC unroll 7
      for (std::size_t k = 0; k < radix; ++k) in[k] = from[at + k * butterflies];
      if constexpr (radix == 2) {
        out = {in[0] + in[1], in[0] - in[1]};
      } else if constexpr (radix == 4) {
        const Complex turned{in[1].imag() - in[3].imag(), in[3].real() - in[1].real()};
        out = {(in[0] + in[2]) + (in[1] + in[3]), in[0] - in[2] + turned, (in[0] + in[2]) - (in[1] + in[3]),
               in[0] - in[2] - turned};
      } else {
        // Outputs j and radix - j share their cosines, and have opposite sines.
        out[0] = in[0];
#pragma GCC unroll 7
        for (std::size_t j = 1; j <= radix / 2; ++j) {
          Complex even = in[0];
          Complex odd = 0;
#pragma GCC unroll 7
          for (std::size_t k = 1; k <= radix / 2; ++k) {
            const Complex root = turns[j * k % radix];
            even += (in[k] + in[radix - k]) * root.real();
            odd += (in[k] - in[radix - k]) * root.imag();
          }
          out[0] += in[j] + in[radix - j];
          out[j] = even + Complex{-odd.imag(), odd.real()};
          out[radix - j] = even - Complex{-odd.imag(), odd.real()};
        }
      }
      Complex* first = to + set * radix + (at - set);
      first[0] = out[0];
#pragma GCC unroll 7
      for (std::size_t k = 1; k < radix; ++k) first[k * stride] = multiply_values(out[k], roots[set * k]);
    }
  }
}

template <class Real>
void fft_rows_on_host(Layout layout, Transform transform, Bytes input, MutableBytes output) {
  using Stored = std::complex<Real>;
  const bool real_input = transform == Transform::real_forward;
  const bool real_output = transform == Transform::real_inverse;
  const Layout spectra = spectrum_layout(layout, transform);
  HostFft plan(layout.length);
  std::vector<Complex> values(spectra.length);
  std::vector<double> signal(real_input || real_output ? layout.length : 0);
  for (std::size_t row = 0; row < layout.rows(); ++row) {
    if (real_input) {
      const HostRow<const Real> from(input, layout, row);
      for (std::size_t i = 0; i < signal.size(); ++i) signal[i] = from[i];
      plan.real_forward(signal, values);
    } else {
      const HostRow<const Stored> from(input, spectra, row);
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = from[i];
    }
    if (transform == Transform::forward) plan.forward(values);
    if (transform == Transform::inverse) plan.inverse(values);
    if (real_output) {
      plan.real_inverse(values, signal);
      const HostRow<Real> to(output, layout, row);
      for (std::size_t i = 0; i < signal.size(); ++i) to[i] = static_cast<Real>(signal[i]);
    } else {
      const HostRow<Stored> to(output, spectra, row);
      for (std::size_t i = 0; i < values.size(); ++i) to[i] = static_cast<Stored>(values[i]);
    }
  }
}

}  // namespace

Complex unit_root(std::size_t index, std::size_t length) {
  // The angle is taken from the nearest quarter turn, where it is small and the result is exact.
  const std::size_t quarters = (4 * index + length / 2) / length;
  const double rest = static_cast<double>(4 * index) - static_cast<double>(quarters * length);
  const Complex root = std::polar(1.0, -std::numbers::pi / 2 * rest / static_cast<double>(length));
  const Complex turned = quarters % 2 == 0 ? root : Complex{root.imag(), -root.real()};
  return quarters % 4 < 2 ? turned : -turned;
}

UnitRoots::UnitRoots(std::size_t length) {
  for (std::size_t k = 0; k < std::min(length, fine_unit_roots); ++k) fine_.push_back(unit_root(k, length));
  for (std::size_t k = 0; k < length; k += fine_unit_roots) coarse_.push_back(unit_root(k, length));
}

Complex UnitRoots::operator()(std::size_t index) const {
  return multiply_values(fine_[index % fine_unit_roots], coarse_[index / fine_unit_roots]);
}

std::vector<Complex> bluestein_chirp(std::size_t length) {
  const UnitRoots root(2 * length);
  std::vector<Complex> chirp(length);
  for (std::size_t k = 0; k < length; ++k) chirp[k] = root(k * k % (2 * length));
  return chirp;
}

std::vector<Complex> bluestein_filter(std::span<const Complex> chirp, std::size_t outputs,
                                      std::size_t padded_length) {
  std::vector<Complex> filter(padded_length);
  for (std::size_t k = 0; k < outputs; ++k) filter[k] = std::conj(chirp[k]);
  for (std::size_t k = 1; k < chirp.size(); ++k) filter[padded_length - k] = std::conj(chirp[k]);
  return filter;
}

std::vector<std::size_t> fft_radices(std::size_t length) {
  std::vector<std::size_t> radices;
  for (const std::size_t radix : std::array<std::size_t, 5>{4, 2, largest_host_radix, 5, 3}) {
    for (; length % radix == 0; length /= radix) radices.push_back(radix);
  }
  if (length > 1) radices.clear();
  return radices;
}

std::size_t fast_fft_length(std::size_t length) {
  std::size_t best = 2;
  while (best < length) best *= 2;
  for (std::size_t fives = 2; fives < best; fives *= 5) {
    for (std::size_t threes = fives; threes < best; threes *= 3) {
      std::size_t candidate = threes;
      while (candidate < length) candidate *= 2;
      best = std::min(best, candidate);
    }
  }
  return best;
}

HostFft::HostFft(std::size_t length) : length_(length), radices_(fft_radices(length)) {
  if (length == 1 || !radices_.empty()) {
    scratch_.resize(length);
    roots_.resize(length);
    const UnitRoots root(length);
    for (std::size_t k = 0; k < length; ++k) roots_[k] = root(k);
    return;
  }
  scratch_.resize(fast_fft_length(2 * length - 1));
  padded_.emplace_back(scratch_.size());
  chirp_ = bluestein_chirp(length);
  chirp_spectrum_ = bluestein_filter(chirp_, length, scratch_.size());
  padded_.front().forward(chirp_spectrum_);
}

void HostFft::by_stages(std::span<Complex> values) {
  Complex* from = values.data();
  Complex* to = scratch_.data();
  std::size_t stride = 1;
  for (const std::size_t radix : radices_) {
    const auto stage = radix == 2   ? host_stage<2>
                       : radix == 3 ? host_stage<3>
                       : radix == 4 ? host_stage<4>
                       : radix == 5 ? host_stage<5>
                                    : host_stage<largest_host_radix>;
    stage(from, to, roots_, stride);
    std::swap(from, to);
    stride *= radix;
  }
  if (from != values.data()) std::copy_n(from, length_, values.data());
}

void HostFft::by_convolution(std::span<Complex> values) {
  std::fill(scratch_.begin(), scratch_.end(), 0);
  for (std::size_t k = 0; k < length_; ++k) scratch_[k] = multiply_values(values[k], chirp_[k]);
  padded_.front().forward(scratch_);
  for (std::size_t k = 0; k < scratch_.size(); ++k)
    scratch_[k] = multiply_values(scratch_[k], chirp_spectrum_[k]);
  padded_.front().inverse(scratch_);
  for (std::size_t k = 0; k < length_; ++k) values[k] = multiply_values(scratch_[k], chirp_[k]);
}

void HostFft::forward(std::span<Complex> values) {
  padded_.empty() ? by_stages(values) : by_convolution(values);
}

void HostFft::inverse(std::span<Complex> values) {
  for (Complex& value : values) value = std::conj(value);
  forward(values);
  for (Complex& value : values) value = std::conj(value) / static_cast<double>(length_);
}

void HostFft::real_forward(std::span<const double> signal, std::span<Complex> spectrum) {
  whole_.assign(signal.begin(), signal.end());
  forward(whole_);
  whole_[0].imag(0);
  if (length_ % 2 == 0) whole_[length_ / 2].imag(0);
  std::copy_n(whole_.begin(), spectrum.size(), spectrum.begin());
}

void HostFft::real_inverse(std::span<const Complex> spectrum, std::span<double> signal) {
  whole_.resize(length_);
  for (std::size_t k = 0; k < length_; ++k) {
    whole_[k] = k < spectrum.size() ? spectrum[k] : std::conj(spectrum[length_ - k]);
    if (k == 0 || 2 * k == length_) whole_[k].imag(0);
  }
  inverse(whole_);
  for (std::size_t k = 0; k < length_; ++k) signal[k] = whole_[k].real();
}

void fft_on_host(Type type, Layout layout, Transform transform, Bytes input, MutableBytes output) {
  check_fft_length(layout.length);
  if (layout.size() == 0) return;
  (is_double(type) ? fft_rows_on_host<double> : fft_rows_on_host<float>)(layout, transform, input, output);
}

}  // namespace clrecur::primitives
