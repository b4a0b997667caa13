#include "io/matrix_encoder.hpp"

#include <fmt/core.h>

#include <bit>
#include <charconv>

#include "base/arithmetic.hpp"
#include "clrecur/error.hpp"

namespace clrecur::io {
namespace {

[[noreturn]] void too_large(const Region& region, std::string_view size, std::uint64_t max_bytes) {
  throw InputError(
      fmt::format("exporting {} x {} cells takes {} the limit of {} bytes: export a smaller region",
                  region.rows, region.columns, size, max_bytes));
}

void require_size(const Region& region, std::uint64_t row_bytes, std::uint64_t max_bytes) {
  if (region.rows <= max_bytes / row_bytes) return;
  const double gibibytes = static_cast<double>(region.rows) * static_cast<double>(row_bytes) / 0x1p30;
  too_large(region, fmt::format("{:.3g} GiB, above", gibibytes), max_bytes);
}

void encode_bits(const MatrixRows& rows, const ByteSink& sink) {
  rows.bits([&](std::size_t, std::span<const std::uint8_t> bits) { sink(bytes_of(bits)); }, rows.region);
}

/// A line for each recurrent cell; `origin` is the number that the region's first cell gets.
void encode_cells(const MatrixRows& rows, const ByteSink& sink, char separator, const Region& origin,
                  std::uint64_t max_bytes) {
  std::uint64_t written = 0;
  std::string text;
  rows.bits(
      [&](std::size_t i, std::span<const std::uint8_t> bits) {
        const std::string start =
            fmt::format("{}{}", i - rows.region.first_row + origin.first_row, separator);
        text.clear();
        for_each_set_bit(bits, [&](std::size_t j) {
          char digits[24];
          text.append(start).append(
              digits, std::to_chars(digits, std::end(digits), origin.first_column + j).ptr) += '\n';
        });
        written += text.size();
        if (written > max_bytes) too_large(rows.region, "more than", max_bytes);
        sink(text);
      },
      rows.region);
}

/// The header holds the number of cells, so the matrix is streamed twice.
void encode_matrix_market(const MatrixRows& rows, const ByteSink& sink, std::uint64_t max_bytes) {
  constexpr std::uint64_t shortest_line = 4;
  std::uint64_t cells = 0;
  rows.bits(
      [&](std::size_t, std::span<const std::uint8_t> bits) {
        for (const std::uint8_t byte : bits) cells += static_cast<std::uint64_t>(std::popcount(byte));
        if (cells > max_bytes / shortest_line) too_large(rows.region, "more than", max_bytes);
      },
      rows.region);
  sink(fmt::format("%%MatrixMarket matrix coordinate pattern general\n{} {} {}\n", rows.region.rows,
                   rows.region.columns, cells));
  encode_cells(rows, sink, ' ', {.first_row = 1, .first_column = 1}, max_bytes);
}

}  // namespace

std::string npy_header(std::string_view type, std::string_view shape) {
  constexpr std::size_t prefix_size = 10;
  constexpr std::size_t alignment = 64;
  std::string entries =
      fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, shape);
  entries.resize(base::round_up(prefix_size + entries.size() + 1, alignment) - prefix_size, ' ');
  entries.back() = '\n';
  return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(entries.size() % 256) +
         static_cast<char>(entries.size() / 256) + entries;
}

std::string_view npy_float64() { return std::endian::native == std::endian::big ? ">f8" : "<f8"; }

void encode_rows(const MatrixRows& rows, const ByteSink& sink, MatrixFormat format, std::uint64_t max_bytes) {
  const Region& region = rows.region;
  const std::size_t row_bytes = base::divide_up(region.columns, 8);
  switch (format) {
    case MatrixFormat::npy:
      require_size(region, row_bytes, max_bytes);
      sink(npy_header("|u1", fmt::format("{}, {}", region.rows, row_bytes)));
      return encode_bits(rows, sink);
    case MatrixFormat::pbm:
      require_size(region, row_bytes, max_bytes);
      sink(fmt::format("P4\n{} {}\n", region.columns, region.rows));
      return encode_bits(rows, sink);
    case MatrixFormat::csv: sink("i,j\n"); return encode_cells(rows, sink, ',', region, max_bytes);
    case MatrixFormat::mtx: return encode_matrix_market(rows, sink, max_bytes);
    case MatrixFormat::png:
      require_size(region, row_bytes, max_bytes);
      if constexpr (CLRECUR_WITH_PNG != 0) return encode_png(rows, sink);
      throw OptionError(
          "this build of clrecur cannot write a matrix as PNG: install libpng and build it again, or write "
          "PBM");
    case MatrixFormat::distances:
      require_size(region, region.columns * sizeof(double), max_bytes);
      sink(npy_header(npy_float64(), fmt::format("{}, {}", region.rows, region.columns)));
      return rows.distances(
          [&](std::size_t, std::span<const double> distances) { sink(bytes_of(distances)); });
  }
}

}  // namespace clrecur::io
