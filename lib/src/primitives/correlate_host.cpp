#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "base/arithmetic.hpp"
#include "primitives/correlate.hpp"
#include "primitives/fft.hpp"
#include "primitives/host_fft.hpp"
#include "primitives/host_values.hpp"

namespace clrecur::primitives {
namespace {

/// Result k is the sum over n of a[k + n] * w[n], from the lag `first` on.
template <class Value>
struct HostCorrelation {
  std::vector<Value> a;
  std::vector<Value> w;
  std::ptrdiff_t first = 0;
  std::vector<Value> results;

  /// Four sums at once hide the latency of an addition.
  [[nodiscard]] Value at_lag(std::ptrdiff_t lag) const {
    std::array<Value, 4> sums{};
    const auto add = [&](Value& sum, std::ptrdiff_t n) {
      sum = add_values(sum, multiply_values(a.data()[lag + n], w.data()[n]));
    };
    std::ptrdiff_t n = std::max<std::ptrdiff_t>(0, -lag);
    const std::ptrdiff_t end = std::min(std::ssize(w), std::ssize(a) - lag);
    for (; n + 4 <= end; n += 4) {
      add(sums[0], n);
      add(sums[1], n + 1);
      add(sums[2], n + 2);
      add(sums[3], n + 3);
    }
    for (; n < end; ++n) add(sums[0], n);
    return add_values(add_values(sums[0], sums[1]), add_values(sums[2], sums[3]));
  }

  void directly(Stream& stream, const char* stage) {
    for (std::size_t index = 0; index < results.size(); ++index) {
      if (index % 256 == 0 || w.size() > 65536) stream.progress(stage, base::ratio(index, results.size()));
      results[index] = at_lag(first + static_cast<std::ptrdiff_t>(index));
    }
  }

  /// Whether all results are finite.
  bool by_fft(HostFft& plan, std::size_t length) {
    std::vector<Complex> signal(a.begin(), a.end());
    signal.resize(length);
    std::vector<Complex> filter(length);
    for (std::size_t n = 0; n < w.size(); ++n) filter[n == 0 ? 0 : length - n] = w[n];
    plan.forward(signal);
    plan.forward(filter);
    for (std::size_t k = 0; k < length; ++k) signal[k] = multiply_values(signal[k], filter[k]);
    plan.inverse(signal);

    bool finite = true;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const std::ptrdiff_t lag = first + static_cast<std::ptrdiff_t>(index);
      const bool overlaps = lag > -std::ssize(w) && lag < std::ssize(a);
      const Complex result = overlaps ? signal.data()[lag < 0 ? lag + std::ssize(signal) : lag] : 0;
      finite = finite && std::isfinite(result.real()) && std::isfinite(result.imag());
      if constexpr (is_complex_value<Value>) {
        results[index] = result;
      } else {
        results[index] = result.real();
      }
    }
    return finite;
  }
};

}  // namespace

void correlate_on_host(Stream& stream, Type type, const Correlation& what, Bytes a, Bytes v,
                       MutableBytes results) {
  const bool uses_fft = correlation_work(DeviceKind::host, type, what).uses_fft;
  const Layout v_layout = what.one_v ? Layout{1, what.v_length, 1} : what.layout.with_length(what.v_length);
  const Lags lags{first_correlation_lag(what), what.lags.count};
  if (what.layout.rows() * lags.count == 0) return;
  const std::size_t length = fast_fft_length(circular_length(what.layout.length, what.v_length, lags));
  const char* stage = what.convolves ? "convolve" : "correlate";
  std::optional<HostFft> plan;
  if (uses_fft) plan.emplace(length);

  with_value_type(type, [&]<class Value>(Value) {
    using Sums = std::vector<Wide<Value>>;
    HostCorrelation<Wide<Value>> one{Sums(what.layout.length), Sums(what.v_length), lags.first,
                                     Sums(lags.count)};
    for (std::size_t row = 0; row < what.layout.rows(); ++row) {
      const Stream::Part part(stream, stage, row, what.layout.rows());
      const HostRow<const Value> a_row(a, what.layout, row);
      const HostRow<const Value> v_row(v, v_layout, what.one_v ? 0 : row);
      for (std::size_t i = 0; i < one.a.size(); ++i) one.a[i] = a_row[i];
      for (std::size_t n = 0; n < one.w.size(); ++n) {
        one.w[n] = v_row[what.convolves ? one.w.size() - 1 - n : n];
        if constexpr (is_complex_value<Value>) one.w[n] = what.convolves ? one.w[n] : std::conj(one.w[n]);
      }
      bool done = false;
      if constexpr (!std::is_integral_v<Value>) {
        stream.progress(stage, 0);
        done = plan && (one.by_fft(*plan, length) || what.method == ConvolutionMethod::fft);
      }
      if (!done) one.directly(stream, stage);
      const HostRow<Value> to(results, what.layout.with_length(lags.count), row);
      for (std::size_t k = 0; k < lags.count; ++k) to[k] = static_cast<Value>(one.results[k]);
    }
  });
}

}  // namespace clrecur::primitives
