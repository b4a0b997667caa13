#include "clrecur/io/read.hpp"

#include <fmt/core.h>

#include <cmath>

#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/duration.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
#include "io/selection.hpp"
#include "io/strings.hpp"
#include "io/text_dialect.hpp"
#include "io/text_encoding.hpp"

namespace clrecur::io {
namespace {

Recording read_input(Input& input, const ReadOptions& options) {
  return read_as(input, choose_format(input, options), options);
}

}  // namespace

std::span<const std::string_view> value_names(FileFormat) {
  static constexpr std::string_view names[] = {"auto", "text", "npy", "wav",  "edf",
                                               "mat",  "raw",  "npz", "wfdb", "brainvision"};
  return names;
}

std::span<const std::string_view> value_names(Header) {
  static constexpr std::string_view names[] = {"auto", "yes", "no"};
  return names;
}

std::span<const std::string_view> value_names(Gaps) {
  static constexpr std::string_view names[] = {"keep", "close"};
  return names;
}

std::span<const std::string_view> value_names(Layout) {
  static constexpr std::string_view names[] = {"auto", "columns", "rows"};
  return names;
}

std::span<const std::string_view> value_names(RawType) {
  static constexpr std::string_view names[] = {"int8",  "uint8",  "int16",   "uint16",  "int32",  "uint32",
                                               "int64", "uint64", "float16", "float32", "float64"};
  return names;
}

void validate(const ReadOptions& options) {
  if (!trim(options.column).empty()) split_column_list(options.column);
  if (is_in_time(options.samples)) {
    check_time_range(options.samples, mention("samples"));
  } else {
    SampleRange::parse(options.samples);
  }
  check_time_unit(options.time_unit);
  check_encoding(options.encoding);
  parse_delimiter(options.delimiter);
  parse_decimal(options.decimal);
  if (options.sampling_rate && !(std::isnormal(*options.sampling_rate) && *options.sampling_rate > 0)) {
    throw OptionError(mention("sampling_rate") +
                      fmt::format(" must be a positive number, not {}", *options.sampling_rate));
  }
  if (options.raw_channels == 0) throw OptionError(mention("raw_channels") + " must be at least 1");
}

Recording read_recording(const std::filesystem::path& path, const ReadOptions& options) {
  validate(options);
  return read_naming(Input(path), [&](Input& input) { return read_input(input, options); });
}

Recording parse_recording(std::string_view bytes, const ReadOptions& options, const std::string& name) {
  validate(options);
  return read_naming(Input(bytes, name), [&](Input& input) { return read_input(input, options); });
}

std::string read_bytes(const std::filesystem::path& path) { return Input(path).take_bytes(); }

TextColumns parse_columns(std::string_view bytes, const ReadOptions& options, const std::string& name) {
  validate(options);
  return read_naming(Input(bytes, name), [&](Input& input) {
    if (choose_format(input, options) != FileFormat::text) return TextColumns{};
    return read_text_columns(input.bytes(), options);
  });
}

FileFormat detect_format(const std::filesystem::path& path, const ReadOptions& options) {
  return read_naming(Input(path), [&](Input& input) { return choose_format(input, options); });
}

std::vector<std::filesystem::path> companion_files(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return {};
  try {
    Input input(path);
    const FileFormat format = choose_format(input, {});
    if (format == FileFormat::wfdb || format == FileFormat::brainvision)
      open_channels(input, format, Gaps::keep);
    return input.companions;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace clrecur::io
