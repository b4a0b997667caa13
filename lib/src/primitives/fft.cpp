#include "primitives/fft.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "primitives/fft_parts.hpp"
#include "primitives/program.hpp"
#include "primitives/transpose.hpp"

namespace clrecur::primitives {
namespace {

// As in fft_rows.cl.
constexpr std::size_t fine_roots = 4096;
enum RowForm : std::uint32_t { complex_form, real_form, half_form };

/// Rows as they are stored.
struct StoredRows {
  Buffer buffer;
  std::size_t size = 0;
  RowForm form = complex_form;
};

using TablePair = std::array<Buffer, 2>;

/// Reduces any transform of whole rows to those that an engine takes.
class Transformer {
 public:
  Transformer(Stream& stream, Type type, std::size_t rows, bool uses_vkfft, KernelShape shape)
      : stream_(stream),
        type_(type),
        rows_(rows),
        uses_vkfft_(uses_vkfft),
        shape_(shape),
        group_(group_for(stream, shape)),
        run_(group_ == 1 ? 256 : 1) {}

  void run(std::size_t length, Transform transform, const Buffer& input, const Buffer& output) {
    const RowTransform what{type_, rows_, length, transform, shape_};
    if (uses_vkfft_ && transform_by_vkfft(stream_, what, input, output)) return;
    if (is_real(transform)) {
      length % 2 == 0 ? by_half_length(what, input, output) : by_recasting(what, input, output);
    } else if (length == 1) {
      stream_.copy(input, 0, output, 0, rows_ * item_size(type_));
    } else if (fft_radices(length).empty()) {
      by_recasting(what, input, output);
    } else {
      transform_by_stages(stream_, what, input, output);
    }
  }

 private:
  static Transform complex_transform(bool inverse) {
    return inverse ? Transform::inverse : Transform::forward;
  }

  StoredRows allocate(std::size_t size) { return {stream_.allocate(rows_ * size * item_size(type_)), size}; }

  /// Gives each item `run_` of the `size` values of each row.
  void launch(const char* name, std::size_t size, std::initializer_list<runtime::Argument> arguments) {
    runtime::Source source = fft_source(stream_, type_, group_);
    source.define("RUN", run_).add("primitives/fft_rows.cl");
    launch_each(stream_, stream_.kernel(source, name), "fft", rows_ * base::divide_up(size, run_),
                2.0 * static_cast<double>(std::min(size, run_)), arguments);
  }

  TablePair tables(std::string_view kind, std::size_t length, const std::function<TablePair()>& make) {
    const auto kept = stream_.kept(fmt::format("fft {} {} {}", kind, item_size(type_), length), [&] {
      const auto pair = std::make_shared<TablePair>(make());
      return runtime::Kept{pair, (*pair)[0].bytes + (*pair)[1].bytes};
    });
    return *std::static_pointer_cast<const TablePair>(kept);
  }

  void by_half_length(const RowTransform& what, const Buffer& input, const Buffer& output) {
    const std::size_t half = what.length / 2;
    const std::size_t pairs = half / 2 + 1;
    const TablePair roots = tables("roots", what.length, [&] {
      std::vector<Complex> fine;
      std::vector<Complex> coarse;
      fine.reserve(std::min(pairs, fine_roots));
      for (std::size_t k = 0; k < std::min(pairs, fine_roots); ++k) fine.push_back(unit_root(k, what.length));
      for (std::size_t k = 0; k < pairs; k += fine_roots) coarse.push_back(unit_root(k, what.length));
      return TablePair{upload_complex(stream_, type_, fine), upload_complex(stream_, type_, coarse)};
    });
    const bool inverse = is_inverse(what.transform);
    const Buffer tangled = allocate(half).buffer;
    if (!inverse) run(half, Transform::forward, input, tangled);
    launch("fft_untangle", pairs,
           {inverse ? input : tangled, inverse ? tangled : output, roots[0], roots[1], std::uint64_t{rows_},
            static_cast<std::uint32_t>(half), std::uint32_t{inverse}});
    if (inverse) run(half, Transform::inverse, tangled, output);
  }

  void recast(const StoredRows& from, const StoredRows& to, std::size_t length, const Buffer& factors = {},
              bool conjugates = false) {
    const std::array<std::uint32_t, 6> how{base::uint32(length),  from.form, base::uint32(from.size), to.form,
                                           base::uint32(to.size), conjugates};
    launch("fft_recast", to.size, {from.buffer, to.buffer, factors, std::uint64_t{rows_}, how});
  }

  /// VkFFT is much the fastest at powers of two.
  [[nodiscard]] std::size_t padded_length(std::size_t least) const {
    const std::size_t power = std::bit_ceil(least);
    return uses_vkfft_ && 2 * power <= 3 * least ? power : fast_fft_length(least);
  }

  /// The chirp, and the spectrum of the filter for `bins` outputs. An inverse conjugates both where they are
  /// used, which also mirrors the filter, and so makes it that for `bins` inputs.
  TablePair bluestein_tables(std::size_t length, std::size_t bins, std::size_t padded, bool inverse) {
    return tables(fmt::format("chirp {} {} {}", bins, padded, inverse), length, [&] {
      const std::vector<Complex> chirp = bluestein_chirp(length);
      std::vector<Complex> filter = bluestein_filter(chirp, bins, padded);
      if (inverse) {
        for (Complex& value : filter) value /= static_cast<double>(length);
      }
      const Buffer spectrum = stream_.allocate(padded * item_size(type_));
      transform_by_stages(stream_, {type_, 1, padded, Transform::forward, shape_},
                          upload_complex(stream_, type_, filter), spectrum);
      return TablePair{upload_complex(stream_, type_, chirp), spectrum};
    });
  }

  /// For real rows of odd length, and by Bluestein's method for lengths with large factors.
  void by_recasting(const RowTransform& what, const Buffer& input, const Buffer& output) {
    const std::size_t length = what.length;
    const bool inverse = is_inverse(what.transform);
    StoredRows from{input, length};
    StoredRows to{output, length};
    if (is_real(what.transform)) {
      (inverse ? to : from).form = real_form;
      (inverse ? from : to) = {inverse ? input : output, length / 2 + 1, half_form};
    }
    const bool is_easy = length == 1 || !fft_radices(length).empty();
    const std::size_t bins = std::min(from.size, to.size);
    const StoredRows signal = allocate(is_easy ? length : padded_length(length + bins - 1));
    const StoredRows spectrum = allocate(signal.size);
    if (is_easy) {
      recast(from, signal, length);
      run(length, complex_transform(inverse), signal.buffer, spectrum.buffer);
      recast(spectrum, to, length);
      return;
    }
    const auto [chirp, filter] = bluestein_tables(length, bins, signal.size, inverse);
    recast(from, signal, length, chirp, inverse);
    run(signal.size, Transform::forward, signal.buffer, spectrum.buffer);
    recast(spectrum, spectrum, signal.size, filter, inverse);
    run(signal.size, Transform::inverse, spectrum.buffer, signal.buffer);
    recast(signal, to, length, chirp, inverse);
  }

  Stream& stream_;
  Type type_;
  std::size_t rows_;
  bool uses_vkfft_;
  KernelShape shape_;
  std::size_t group_;
  std::size_t run_;
};

}  // namespace

void check_fft_length(std::size_t length) {
  if (length > longest_fft) {
    throw InputError(
        fmt::format("cannot transform {} values along one axis: the limit is {}", length, longest_fft));
  }
}

void fft(Stream& stream, Type type, Layout layout, Transform transform, const Buffer& input,
         const Buffer& output, FftEngine engine, KernelShape shape) {
  check_fft_length(layout.length);
  check_device_has(stream, type, "fft");
  if (layout.size() == 0) return;
  const Type spectrum_type = complex_of(type);
  const Type signal_type = is_real(transform) ? part_type(type) : spectrum_type;
  const Layout spectra = spectrum_layout(layout, transform);
  const bool inverse = is_inverse(transform);
  const Buffer rows =
      gather_rows(stream, inverse ? spectrum_type : signal_type, inverse ? spectra : layout, input, shape);
  const RowOutput results(stream, inverse ? signal_type : spectrum_type, inverse ? layout : spectra, output,
                          shape);
  const bool uses_vkfft = engine == FftEngine::vkfft ||
                          (engine == FftEngine::automatic && stream.device().kind != DeviceKind::cpu);
  Transformer(stream, spectrum_type, layout.rows(), uses_vkfft, shape)
      .run(layout.length, transform, rows, results.rows());
  results.deliver();
}

}  // namespace clrecur::primitives
