#include "clrecur/io/write.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/paths.hpp"
#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "io/matrix_encoder.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

/// Quoted, and with an apostrophe before what a spreadsheet would run as a formula.
std::string header_cell(std::string_view name) {
  const std::string text = printable(name);
  const std::string_view start = trim(text);
  std::string cell = !start.empty() && contains("=+-@", start.front()) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell.find_first_of(",;\" #%") == std::string::npos ? cell : '"' + cell + '"';
}

void encode_text(const Series& series, const ByteSink& sink, char delimiter,
                 std::span<const std::string> names) {
  constexpr std::size_t piece_size = std::size_t{1} << 16U;
  std::string text;
  std::size_t column = 0;
  const auto end_cell = [&] {
    column = column + 1 == series.channels() ? 0 : column + 1;
    text += column == 0 ? '\n' : delimiter;
  };
  for (const std::string& name : names) {
    text += header_cell(name);
    end_cell();
  }
  for (const double value : series.values()) {
    char digits[32];
    if (std::isnan(value)) {
      text += "NaN";
    } else {
      text.append(digits, std::to_chars(digits, std::end(digits), value).ptr);
    }
    end_cell();
    if (text.size() < piece_size) continue;
    sink(text);
    text.clear();
  }
  sink(text);
}

}  // namespace

std::span<const std::string_view> value_names(MatrixFormat) {
  static constexpr std::string_view names[] = {"npy", "pbm", "csv", "mtx", "png", "distances"};
  return names;
}

std::span<const std::string_view> value_names(SeriesFormat) {
  static constexpr std::string_view names[] = {"text", "csv", "npy"};
  return names;
}

void check_extension(const std::filesystem::path& path, std::initializer_list<std::string_view> written,
                     std::string_view advice) {
  constexpr std::string_view formats[] = {".csv", ".json", ".npy",  ".npz",     ".wav",  ".flac", ".mp3",
                                          ".edf", ".bdf",  ".mat",  ".f32",     ".f64",  ".pbm",  ".mtx",
                                          ".png", ".svg",  ".pdf",  ".jpg",     ".jpeg", ".h5",   ".hdf5",
                                          ".nc",  ".xls",  ".xlsx", ".parquet", ".pkl",  ".gz",   ".zip"};
  const std::string extension = base::lower_case(base::utf8(path.extension()));
  if (std::ranges::find(formats, extension) == std::end(formats)) return;
  if (std::ranges::find(written, extension) != written.end()) return;
  throw OptionError(fmt::format("cannot write {} in the format {}: {}", base::utf8(path), extension, advice));
}

MatrixFormat matrix_format_for(const std::filesystem::path& path) {
  const std::string extension = base::lower_case(base::utf8(path.extension()));
  if (extension == ".npy") return MatrixFormat::npy;
  if (extension == ".pbm") return MatrixFormat::pbm;
  if (extension == ".csv") return MatrixFormat::csv;
  if (extension == ".mtx") return MatrixFormat::mtx;
  if (extension == ".png") return MatrixFormat::png;
  throw OptionError(
      fmt::format("cannot tell a matrix format from {}: end it in .npy, .pbm, .csv, .mtx or .png",
                  printable(base::utf8(path))));
}

SeriesFormat series_format_for(const std::filesystem::path& path) {
  check_extension(path, {".npy", ".csv"}, "end the name in .npy, .csv or .txt");
  const std::string extension = base::lower_case(base::utf8(path.extension()));
  return extension == ".npy"   ? SeriesFormat::npy
         : extension == ".csv" ? SeriesFormat::csv
                               : SeriesFormat::text;
}

bool is_available(MatrixFormat format) { return format != MatrixFormat::png || CLRECUR_WITH_PNG != 0; }

void encode_series(const Series& series, const ByteSink& sink, SeriesFormat format,
                   std::span<const std::string> names) {
  if (series.device_samples()) throw InputError("a series in device memory cannot be written to a file");
  if (!names.empty() && names.size() != series.channels()) {
    throw OptionError(
        fmt::format("{} given for {}", counted(names.size(), "name"), counted(series.channels(), "channel")));
  }
  if (format != SeriesFormat::npy)
    return encode_text(series, sink, format == SeriesFormat::csv ? ',' : '\t', names);
  sink(npy_header(npy_float64(), series.channels() == 1
                                     ? fmt::format("{},", series.length())
                                     : fmt::format("{}, {}", series.length(), series.channels())));
  sink(bytes_of(series.values()));
}

void encode_images(std::span<const double> images, std::size_t count, std::size_t side,
                   const ByteSink& sink) {
  sink(npy_header(npy_float64(), fmt::format("{0}, {1}, {1}", count, side)));
  for (std::size_t row = 0; row < count * side; ++row) sink(bytes_of(images.subspan(row * side, side)));
}

void write_series(const Series& series, const std::filesystem::path& path,
                  std::span<const std::string> names) {
  const SeriesFormat format = series_format_for(path);
  OutputFile file(path);
  encode_series(
      series, [&](std::string_view bytes) { file.write(bytes); }, format, names);
  file.commit();
}

void encode_matrix(RecurrencePlot& plot, const ByteSink& sink, const MatrixOptions& options) {
  const Region region = options.region.value_or(Region{0, plot.rows(), 0, plot.columns()});
  const auto inside = [](std::size_t first, std::size_t count, std::size_t side) {
    return count > 0 && first < side && count <= side - first;
  };
  if (!inside(region.first_row, region.rows, plot.rows()) ||
      !inside(region.first_column, region.columns, plot.columns())) {
    throw InputError(fmt::format("the region of {} x {} cells at ({}, {}) is not inside the plot of {} x {}",
                                 region.rows, region.columns, region.first_row, region.first_column,
                                 plot.rows(), plot.columns()));
  }
  const MatrixRows rows{
      region, [&](const BitRowCallback& receive, const Region& part) { plot.for_each_row(receive, part); },
      [&](const DistanceRowCallback& receive) { plot.for_each_distance_row(receive, region); }};
  encode_rows(rows, sink, options.format, options.max_bytes);
}

void write_matrix(RecurrencePlot& plot, const std::filesystem::path& path, const MatrixOptions& options) {
  OutputFile file(path);
  encode_matrix(
      plot, [&](std::string_view bytes) { file.write(bytes); }, options);
  file.commit();
}

}  // namespace clrecur::io
