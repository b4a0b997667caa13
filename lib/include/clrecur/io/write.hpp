#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "clrecur/export.h"
#include "clrecur/recurrence_plot.hpp"
#include "clrecur/series.hpp"

namespace clrecur::io {

/// Receives a file's bytes in order, in pieces of any size.
using ByteSink = std::function<void(std::string_view bytes)>;

/// How a recurrence matrix is stored; docs/files.md has the details.
enum class MatrixFormat {
  npy,        ///< packed bits: a row of uint8 for each i, which numpy.unpackbits(axis=1) expands
  pbm,        ///< packed bits as a binary PBM image: a row for each i, from the top
  csv,        ///< the recurrent cells as "i,j" from 0, counted in the whole plot
  mtx,        ///< the recurrent cells in Matrix Market's pattern format, from 1, counted in the region
  png,        ///< one pixel for each cell, black where it recurs; i runs rightward and j upward
  distances,  ///< the unthresholded distances as a float64 NPY array
};

/// `text` is one sample a line, with tabs between channels. `csv` has commas instead.
enum class SeriesFormat { text, csv, npy };

/// For to_name() and from_name() of clrecur/names.hpp.
CLRECUR_API std::span<const std::string_view> value_names(MatrixFormat);
CLRECUR_API std::span<const std::string_view> value_names(SeriesFormat);

/// Throws OptionError if the extension promises a format that is not among those `written`. Any other name,
/// such as x.dat, promises nothing. `advice` names the extensions that work.
CLRECUR_API void check_extension(const std::filesystem::path& path,
                                 std::initializer_list<std::string_view> written, std::string_view advice);

/// The format for the extension .npy (packed bits), .pbm, .csv, .mtx or .png. Any other throws OptionError.
CLRECUR_API MatrixFormat matrix_format_for(const std::filesystem::path& path);
/// `npy` or `csv` for those extensions, otherwise `text`. That of another format, such as .wav or .json,
/// throws OptionError.
CLRECUR_API SeriesFormat series_format_for(const std::filesystem::path& path);

/// Whether this build has the library that the format needs.
CLRECUR_API bool is_available(MatrixFormat format);

struct MatrixOptions {
  MatrixFormat format = MatrixFormat::npy;
  /// Unset: the whole plot.
  std::optional<Region> region;
  /// A larger file is refused with InputError: at once where its size is known beforehand, and a sparse list
  /// as soon as it grows past the limit. A PNG counts as its packed bits.
  std::uint64_t max_bytes = std::uint64_t{4} << 30;
};

/// Streams the matrix; memory does not grow with its area. The file appears whole or not at all.
CLRECUR_API void write_matrix(RecurrencePlot& plot, const std::filesystem::path& path,
                              const MatrixOptions& options);
CLRECUR_API void encode_matrix(RecurrencePlot& plot, const ByteSink& sink, const MatrixOptions& options);

/// Writes what recurrence_images() has drawn as a float64 NPY array of the shape (count, side, side).
CLRECUR_API void encode_images(std::span<const double> images, std::size_t count, std::size_t side,
                               const ByteSink& sink);

/// Writes a series in host memory, in the format that the extension asks for. Text has the fewest digits that
/// read back to the same float64, "NaN" for a missing sample, and a header row if `names` is not empty.
CLRECUR_API void write_series(const Series& series, const std::filesystem::path& path,
                              std::span<const std::string> names = {});
CLRECUR_API void encode_series(const Series& series, const ByteSink& sink, SeriesFormat format,
                               std::span<const std::string> names = {});

}  // namespace clrecur::io
