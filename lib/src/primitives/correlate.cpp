#include "primitives/correlate.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "primitives/fft.hpp"
#include "primitives/program.hpp"
#include "primitives/transpose.hpp"
#include "runtime/quirks.hpp"

namespace clrecur::primitives {
namespace {

constexpr std::uint64_t segments_added_at_once = 64;

// As in correlate.cl.
struct Pairing {
  std::uint64_t rows;
  std::int64_t a_length, w_length;
  std::uint64_t a_step, w_step;
  std::int64_t first_lag;
  std::uint64_t lags, reversed;
};
struct Blocks {
  std::uint64_t count, length;
  std::int64_t start, hop;
};

/// Turns each request into a correlation of rows `a` with rows `w` that are no longer, and runs that.
class Correlator {
 public:
  Correlator(Stream& stream, Type type, const Correlation& what, const Buffer& a, const Buffer& v,
             KernelShape shape)
      : stream_(stream),
        type_(type),
        shape_(shape),
        on_cpu_(group_for(stream, shape) == 1),
        a_(gather_rows(stream, type, what.layout, a, shape)),
        w_(what.one_v ? v : gather_rows(stream, type, what.layout.with_length(what.v_length), v, shape)),
        pairing_{what.layout.rows(),
                 static_cast<std::int64_t>(what.layout.length),
                 static_cast<std::int64_t>(what.v_length),
                 what.layout.length,
                 what.one_v ? 0 : what.v_length,
                 first_correlation_lag(what),
                 what.lags.count} {
    Pairing& p = pairing_;
    if (what.convolves || is_complex(type)) {
      const Blocks whole{1, what.v_length, what.convolves ? p.w_length - 1 : 0};
      w_ = cut(w_, rows_of(p.w_step), p.w_length, whole, what.convolves ? -1 : 1, !what.convolves);
    }
    if (p.w_length > p.a_length) {
      std::swap(a_, w_);
      const std::int64_t last_lag = p.first_lag + static_cast<std::int64_t>(p.lags) - 1;
      p = {p.rows, p.w_length, p.a_length, p.w_step, p.a_step, -last_lag, p.lags, 1};
    }
  }

  void directly(const Buffer& results) {
    const std::uint64_t rows = pairing_.rows;
    const std::uint64_t lags = pairing_.lags;
    const auto terms = static_cast<std::size_t>(pairing_.w_length);
    const std::size_t items = rows * base::divide_up(lags, width());
    // Where the lags are few, segments give the device its work.
    const std::size_t wanted = base::divide_up(plenty_of_groups(stream_, on_cpu_ ? 1 : 256) * 64, items);
    const std::size_t longest = runtime::ends_long_loops(stream_.device()) ? 2048 : 65536;
    const std::uint64_t length = std::clamp<std::size_t>(base::divide_up(terms, wanted), 256, longest);
    std::uint64_t segments = base::divide_up(terms, length);
    const auto sums_for = [&](std::size_t count) {
      return count == 1 ? results : allocate(rows * count * lags);
    };

    Buffer sums = sums_for(segments);
    launch_each(stream_, kernel("correlate_directly"), "correlate", items * segments,
                static_cast<double>(std::min<std::size_t>(terms, length) * width()) / 8,
                {a_, w_, sums, pairing_, segments, length});
    while (segments > 1) {
      const std::uint64_t left = base::divide_up(segments, segments_added_at_once);
      const Buffer fewer = sums_for(left);
      launch_each(stream_, kernel("add_segments"), "correlate", rows * left * lags,
                  base::ratio(segments, left), {sums, fewer, rows, segments, lags, segments_added_at_once});
      sums = fewer;
      segments = left;
    }
  }

  /// By overlap and save. Returns a buffer that holds 1 if a result is not finite, and else 0.
  Buffer by_fft(const Buffer& results) {
    const Pairing& p = pairing_;
    const Blocks blocks = plan_blocks();
    const bool real = is_real(type_);
    const std::uint64_t bins = real ? blocks.length / 2 + 1 : blocks.length;
    const std::uint64_t lines = p.rows * blocks.count;
    const std::uint64_t a_lines = rows_of(p.a_step) * blocks.count;
    const std::uint64_t w_lines = rows_of(p.w_step);
    const auto spectra_for = [&](std::size_t count) {
      return stream_.allocate(count * bins * item_size(complex_of(type_)));
    };
    const auto transform = [&](std::size_t step, std::size_t count, const Buffer& from, const Buffer& to) {
      const Stream::Part part(stream_, "correlate", step, 3);
      const Transform forward = real ? Transform::real_forward : Transform::forward;
      const Transform inverse = real ? Transform::real_inverse : Transform::inverse;
      fft(stream_, type_, {count, blocks.length, 1}, step < 2 ? forward : inverse, from, to,
          FftEngine::automatic, shape_);
      return to;
    };

    const Buffer products = spectra_for(lines);
    {
      const Buffer w = transform(0, w_lines, cut(w_, w_lines, p.w_length, {1, blocks.length}, 1, true),
                                 spectra_for(w_lines));
      const Buffer a = transform(1, a_lines, cut(a_, rows_of(p.a_step), p.a_length, blocks, 1, false),
                                 spectra_for(a_lines));
      copy("multiply_spectra", lines, bins, {a, w, products, lines, a_lines, w_lines, bins});
    }
    const Buffer circular = transform(2, lines, products, allocate(lines * blocks.length));
    Buffer not_finite = stream_.zeros(sizeof(std::uint32_t));
    copy("paste_blocks", lines, static_cast<std::size_t>(blocks.hop),
         {circular, results, not_finite, p, blocks});
    return not_finite;
  }

 private:
  [[nodiscard]] std::size_t width() const { return on_cpu_ && is_real(type_) ? 32 : 4; }
  [[nodiscard]] std::size_t run() const { return on_cpu_ ? 256 : 1; }
  [[nodiscard]] std::size_t rows_of(std::size_t step) const { return step == 0 ? 1 : pairing_.rows; }

  Buffer allocate(std::size_t values) { return stream_.allocate(values * item_size(type_)); }

  runtime::Kernel kernel(const char* name) {
    runtime::Source source = typed_source(stream_, "correlation", 1, type_);
    source.define("WIDTH", width()).define("RUN", run());
    return stream_.kernel(source.add("primitives/products.cl").add("primitives/correlate.cl"), name);
  }

  /// Gives each item `run()` of the `length` values of each line.
  void copy(const char* name, std::size_t lines, std::size_t length,
            std::initializer_list<runtime::Argument> arguments) {
    launch_each(stream_, kernel(name), "correlate", lines * base::divide_up(length, run()),
                static_cast<double>(std::min(length, run())), arguments);
  }

  Buffer cut(const Buffer& values, std::uint64_t rows, std::int64_t length, const Blocks& blocks,
             std::int32_t direction, bool conjugates) {
    Buffer copies = allocate(rows * blocks.count * blocks.length);
    copy("cut_blocks", rows * blocks.count, blocks.length,
         {values, copies, rows, length, blocks, direction, std::uint32_t{conjugates}});
    return copies;
  }

  [[nodiscard]] Blocks plan_blocks() const {
    const Pairing& p = pairing_;
    const auto terms = static_cast<std::size_t>(p.w_length);
    const std::size_t whole =
        circular_length(static_cast<std::size_t>(p.a_length), terms, {p.first_lag, p.lags});
    const std::size_t block = block_length(terms);
    if (whole > 2 * block) {
      const std::size_t hop = block - terms + 1;
      return {base::divide_up(p.lags, hop), block, p.first_lag, static_cast<std::int64_t>(hop)};
    }
    // VkFFT is fastest at powers of two, and builds programs for each length.
    const std::size_t length = on_cpu_ ? fast_fft_length(whole) : std::bit_ceil(whole);
    return {1, length, 0, static_cast<std::int64_t>(p.lags)};
  }

  Stream& stream_;
  Type type_;
  KernelShape shape_;
  bool on_cpu_;
  Buffer a_;
  Buffer w_;
  Pairing pairing_;
};

}  // namespace

void correlate(Stream& stream, Type type, const Correlation& what, const Buffer& a, const Buffer& v,
               const Buffer& results, KernelShape shape) {
  const bool uses_fft = correlation_work(stream.device().kind, type, what).uses_fft;
  const Layout result_layout = what.layout.with_length(what.lags.count);
  if (result_layout.size() == 0) return;
  Correlator correlator(stream, type, what, a, v, shape);
  const RowOutput output(stream, type, result_layout, results, shape);
  bool done = false;
  if (uses_fft) {
    const Buffer not_finite = correlator.by_fft(output.rows());
    done =
        what.method == ConvolutionMethod::fft || stream.download<std::uint32_t>(not_finite, 1).front() == 0;
  }
  if (!done) correlator.directly(output.rows());
  output.deliver();
}

}  // namespace clrecur::primitives
