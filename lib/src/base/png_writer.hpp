#pragma once

#include <png.h>

#include <bit>
#include <cmath>
#include <csetjmp>
#include <cstdint>
#include <exception>
#include <functional>
#include <new>
#include <optional>
#include <string_view>
#include <utility>

#include "clrecur/error.hpp"

namespace clrecur::base {

/// An image, written from the top. libpng reports errors by longjmp, and no exception may cross it.
class PngWriter {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  explicit PngWriter(Sink sink) : sink_(std::move(sink)) {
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

  /// Rows have a bit for each pixel, and a set bit is black.
  void start_bits(std::size_t width, std::size_t height) {
    guarded([&] {
      png_set_compression_level(png_, 3);
      write_header(width, height, 1, PNG_COLOR_TYPE_GRAY);
      png_set_invert_mono(png_);
    });
  }
  /// Rows have a 32-bit word 0xRRGGBB for each pixel. Publishers read the size on paper from `dpi`.
  void start_colours(std::size_t width, std::size_t height, std::optional<double> dpi) {
    const auto per_metre = static_cast<png_uint_32>(std::lround(dpi.value_or(0) / 0.0254));
    guarded([&] {
      if (dpi) png_set_pHYs(png_, info_, per_metre, per_metre, PNG_RESOLUTION_METER);
      write_header(width, height, 8, PNG_COLOR_TYPE_RGB);
      constexpr bool blue_first = std::endian::native == std::endian::little;
      png_set_filler(png_, 0, blue_first ? PNG_FILLER_AFTER : PNG_FILLER_BEFORE);
      if (blue_first) png_set_bgr(png_);
    });
  }
  void write_row(const std::uint8_t* row) {
    guarded([&] { png_write_row(png_, row); });
  }
  void finish() {
    guarded([&] { png_write_end(png_, nullptr); });
  }

 private:
  void write_header(std::size_t width, std::size_t height, int depth, int type) {
    png_set_IHDR(png_, info_, static_cast<png_uint_32>(width), static_cast<png_uint_32>(height), depth, type,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png_, info_);
  }

  static void receive(png_structp png, png_bytep bytes, std::size_t size) {
    auto& self = *static_cast<PngWriter*>(png_get_io_ptr(png));
    try {
      if (!self.sink_error_) self.sink_({reinterpret_cast<const char*>(bytes), size});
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

  Sink sink_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
  std::exception_ptr sink_error_;
};

}  // namespace clrecur::base
