#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <csetjmp>
#include <exception>
#include <new>
#include <vector>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"
#include "io/matrix_encoder.hpp"

namespace clrecur::io {
namespace {

/// A 1-bit image, written from the top. libpng reports errors by longjmp, and no exception may cross it.
class PngWriter {
 public:
  explicit PngWriter(const ByteSink& sink) : sink_(sink) {
    const auto fail = [](png_structp png, png_const_charp) { png_longjmp(png, 1); };
    png_ = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, [](png_structp, png_const_charp) {});
    if (png_ != nullptr) info_ = png_create_info_struct(png_);
    if (info_ == nullptr) {
      png_destroy_write_struct(&png_, nullptr);
      throw std::bad_alloc();
    }
    png_set_write_fn(png_, this, receive, [](png_structp) {});
  }
  PngWriter(const PngWriter&) = delete;
  PngWriter& operator=(const PngWriter&) = delete;
  ~PngWriter() { png_destroy_write_struct(&png_, &info_); }

  void start(std::size_t width, std::size_t height) {
    guarded([&] {
      png_set_IHDR(png_, info_, static_cast<png_uint_32>(width), static_cast<png_uint_32>(height), 1,
                   PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                   PNG_FILTER_TYPE_DEFAULT);
      png_set_compression_level(png_, 3);
      png_write_info(png_, info_);
      png_set_invert_mono(png_);
    });
  }
  /// A set bit is black.
  void write_row(const std::uint8_t* bits) {
    guarded([&] { png_write_row(png_, bits); });
  }
  void finish() {
    guarded([&] { png_write_end(png_, nullptr); });
  }

 private:
  static void receive(png_structp png, png_bytep bytes, std::size_t size) {
    auto& self = *static_cast<PngWriter*>(png_get_io_ptr(png));
    try {
      if (!self.sink_error_) self.sink_(bytes_of(std::span<const std::uint8_t>(bytes, size)));
    } catch (...) {
      self.sink_error_ = std::current_exception();
    }
  }

  template <class Step>
  void guarded(const Step& step) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw FileError("libpng could not encode the image");
    step();
    if (sink_error_) std::rethrow_exception(sink_error_);
  }

  const ByteSink& sink_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::exception_ptr sink_error_;
};

}  // namespace

void encode_png(const MatrixRows& rows, const ByteSink& sink, std::size_t band_bytes) {
  // libpng's own limit, which the programs that read with it share.
  constexpr std::size_t longest_side = 1000000;

  const Region& region = rows.region;
  if (std::max(region.rows, region.columns) > longest_side) {
    throw InputError(
        fmt::format("a PNG of {} x {} pixels is past the limit of {} a side: export a smaller region",
                    region.rows, region.columns, longest_side));
  }
  PngWriter png(sink);
  png.start(region.rows, region.columns);
  // The image's rows are the plot's columns from the highest j down, so it is turned a band at a time.
  const std::size_t stride = base::divide_up(region.rows, 8);
  std::vector<std::uint8_t> band;
  for (std::size_t left = region.columns; left > 0;) {
    const std::size_t height = std::min(left, band_bytes / stride);
    left -= height;
    band.assign(height * stride, 0);
    const auto turn = [&](std::size_t i, std::span<const std::uint8_t> bits) {
      const std::size_t x = i - region.first_row;
      const auto pixel = static_cast<std::uint8_t>(0x80U >> (x % 8));
      for_each_set_bit(bits, [&](std::size_t j) { band[j * stride + x / 8] |= pixel; });
    };
    rows.bits(turn, {region.first_row, region.rows, region.first_column + left, height});
    for (std::size_t j = height; j-- > 0;) png.write_row(&band[j * stride]);
  }
  png.finish();
}

}  // namespace clrecur::io
