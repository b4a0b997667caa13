#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "base/arithmetic.hpp"
#include "base/png_writer.hpp"
#include "clrecur/error.hpp"
#include "io/matrix_encoder.hpp"

namespace clrecur::io {

void encode_png(const MatrixRows& rows, const ByteSink& sink, std::size_t band_bytes) {
  // libpng's own limit, which the programs that read with it share.
  constexpr std::size_t longest_side = 1000000;

  const Region& region = rows.region;
  if (std::max(region.rows, region.columns) > longest_side) {
    throw InputError(
        fmt::format("a PNG of {} x {} pixels is past the limit of {} a side: export a smaller region",
                    region.rows, region.columns, longest_side));
  }
  base::PngWriter png(sink);
  png.start_bits(region.rows, region.columns);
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
