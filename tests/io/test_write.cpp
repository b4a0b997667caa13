#include <stdexcept>

#include "clrecur/io/write.hpp"
#include "io/matrix_encoder.hpp"
#include "support.hpp"
#include "support/scratch.hpp"

#if CLRECUR_WITH_PNG
#include <png.h>
#endif

namespace clrecur::test {
namespace {

using Cell = std::function<bool(std::size_t i, std::size_t j)>;

/// Stands in for a plot; the distance of a cell is 10 i + j.
io::MatrixRows matrix_of(const Region& region, const Cell& recurs) {
  const auto bits = [recurs](const BitRowCallback& receive, const Region& part) {
    for (std::size_t i = part.first_row; i < part.first_row + part.rows; ++i) {
      std::vector<std::uint8_t> row((part.columns + 7) / 8);
      for (std::size_t c = 0; c < part.columns; ++c) {
        if (recurs(i, part.first_column + c)) row[c / 8] |= static_cast<std::uint8_t>(0x80U >> (c % 8));
      }
      receive(i, row);
    }
  };
  const auto distances = [region](const DistanceRowCallback& receive) {
    for (std::size_t i = region.first_row; i < region.first_row + region.rows; ++i) {
      std::vector<double> row(region.columns);
      for (std::size_t c = 0; c < row.size(); ++c)
        row[c] = static_cast<double>(10 * i + region.first_column + c);
      receive(i, row);
    }
  };
  return {region, bits, distances};
}

std::string encoded(const io::MatrixRows& rows, io::MatrixFormat format, std::uint64_t max_bytes = 1 << 30) {
  std::string bytes;
  io::encode_rows(
      rows, [&](std::string_view piece) { bytes += piece; }, format, max_bytes);
  return bytes;
}

bool two_corners(std::size_t i, std::size_t j) { return (i == 1 && j == 2) || (i == 2 && j >= 10); }

}  // namespace

TEST_CASE("a region in each matrix format") {
  const io::MatrixRows rows = matrix_of({1, 2, 2, 10}, two_corners);
  const std::string bits("\x80\0\0\xC0", 4);
  CHECK(encoded(rows, io::MatrixFormat::pbm) == "P4\n10 2\n" + bits);
  CHECK(encoded(rows, io::MatrixFormat::npy) ==
        std::string("\x93NUMPY\1\0\x76\0", 10) +
            fmt::format("{:117}\n", "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }") + bits);
  CHECK(encoded(rows, io::MatrixFormat::csv) == "i,j\n1,2\n2,10\n2,11\n");
  CHECK(encoded(rows, io::MatrixFormat::mtx) ==
        "%%MatrixMarket matrix coordinate pattern general\n2 10 3\n1 1\n2 9\n2 10\n");
  CHECK(outcome(encoded(matrix_of({1, 3, 4, 2}, two_corners), io::MatrixFormat::distances),
                {.column = "1,2"}) == "14 15 24 25 34 35");
}

TEST_CASE("a matrix past the limit is refused, before any work where its size is known") {
  const io::MatrixRows huge = matrix_of({0, 1000000, 0, 1000000}, [](std::size_t, std::size_t) -> bool {
    throw std::logic_error("a cell was computed");
  });
  for (const auto format :
       {io::MatrixFormat::npy, io::MatrixFormat::pbm, io::MatrixFormat::png, io::MatrixFormat::distances}) {
    CHECK_THROWS_WITH_AS(encoded(huge, format), doctest::Contains("GiB"), InputError);
  }
  const io::MatrixRows full = matrix_of({0, 1000000, 0, 100}, [](std::size_t, std::size_t) { return true; });
  CHECK_THROWS_AS(encoded(full, io::MatrixFormat::csv, 1000), InputError);
  CHECK_THROWS_AS(encoded(full, io::MatrixFormat::mtx, 1000), InputError);
}

#if CLRECUR_WITH_PNG
TEST_CASE("a PNG has i rightward and j upward") {
  const auto speckle = [](std::size_t i, std::size_t j) { return (i * 7 + j * j * 3 + i * j) % 5 == 0; };
  for (const Region& region : {Region{0, 1, 0, 1}, Region{3, 8, 5, 9}, Region{0, 65, 2, 31}}) {
    for (const std::size_t band_bytes : {20U, 1000U}) {
      std::string bytes;
      io::encode_png(
          matrix_of(region, speckle), [&](std::string_view piece) { bytes += piece; }, band_bytes);
      png_image image{.version = PNG_IMAGE_VERSION};
      REQUIRE(png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) != 0);
      REQUIRE(image.width == region.rows);
      REQUIRE(image.height == region.columns);
      std::vector<std::uint8_t> pixels(region.rows * region.columns);
      REQUIRE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr) != 0);
      std::vector<std::uint8_t> expected;
      for (std::size_t y = 0; y < region.columns; ++y) {
        for (std::size_t x = 0; x < region.rows; ++x) {
          expected.push_back(
              speckle(region.first_row + x, region.first_column + region.columns - 1 - y) ? 0 : 255);
        }
      }
      CHECK(pixels == expected);
    }
  }
}

TEST_CASE("a sink's error comes out of the PNG encoder") {
  const auto full_disk = [](std::string_view) { throw FileError("full"); };
  CHECK_THROWS_WITH(
      io::encode_rows(matrix_of({0, 9, 0, 9}, two_corners), full_disk, io::MatrixFormat::png, 1000), "full");
}
#endif

TEST_CASE("a series is written in the format of its extension, and names stay text") {
  const ScratchFolder folder;
  const std::vector<double> values{0.1, NAN, -3, 1e-300};
  const std::vector<std::string> names{"=cmd()", "a \"b\", c"};
  io::write_series({values, 2}, folder / "x.CSV", names);
  CHECK(file_bytes(folder / "x.CSV") == "'=cmd(),\"a \"\"b\"\", c\"\n0.1,NaN\n-3,1e-300\n");
  io::write_series(values, folder / "x.dat");
  CHECK(file_bytes(folder / "x.dat") == "0.1\nNaN\n-3\n1e-300\n");
  CHECK_THROWS_AS(io::write_series(values, folder / "x.dat", names), OptionError);
  CHECK(file_bytes(folder / "x.dat").size() == 18);
  CHECK(io::matrix_format_for("a.b.PBM") == io::MatrixFormat::pbm);
  CHECK_THROWS_AS(io::matrix_format_for("matrix.txt"), OptionError);
}

}  // namespace clrecur::test
