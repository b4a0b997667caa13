#include "clrecur/io/read.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/text.hpp"
#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/containers.hpp"
#include "io/duration.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
#include "io/selection.hpp"
#include "io/strings.hpp"
#include "io/text_dialect.hpp"
#include "io/text_encoding.hpp"

namespace clrecur::io {
namespace {

std::string extension_of(const Input& input) {
  const std::size_t dot = input.name().rfind('.');
  return dot == std::string::npos ? "" : base::lower_case(input.name().substr(dot + 1));
}

FileFormat choose_format(Input& input, const ReadOptions& options) {
  if (input.size() == 0) throw InputError("the file is empty");
  if (options.format != FileFormat::automatic) return options.format;
  if (options.raw_type) return FileFormat::raw;
  const std::string head = input.read(0, 4096);
  if (const auto format = recognise_format(head)) return *format;
  const std::string extension = extension_of(input);
  if (is_one_of(extension, {"f32", "f64"})) return FileFormat::raw;
  if (is_one_of(extension, {"edf", "bdf"}) && head.find_first_of("\r\n") > 255) return FileFormat::edf;
  if (looks_like_text(head) || !asks_for_detection(options.encoding)) return FileFormat::text;
  if (extension == "npy") return FileFormat::npy;
  if (extension == "wav") return FileFormat::wav;
  if (extension == "mat") return FileFormat::mat;
  throw InputError(
      "the file is binary, but not NPY, WAV, EDF, BDF or MAT; if it holds bare numbers, give their type "
      "with " +
      mention("raw_type") + ", and if it is text, its " + mention("encoding"));
}

RawType choose_raw_type(const Input& input, const ReadOptions& options) {
  if (options.raw_type) return *options.raw_type;
  if (extension_of(input) == "f32") return RawType::float32;
  if (extension_of(input) == "f64") return RawType::float64;
  throw OptionError("raw binary input needs " + mention("raw_type") + ", such as int16 or float32");
}

[[noreturn]] void lacks_library(std::string_view format, std::string_view library) {
  throw InputError(fmt::format("this build of clrecur cannot read {} files: install {} and build it again",
                               format, library));
}

Recording read_format(Input& input, const ReadOptions& options) {
  switch (choose_format(input, options)) {
    case FileFormat::npy: return read_npy(input.bytes(), options);
    case FileFormat::raw: {
      const RawType type = choose_raw_type(input, options);
      return read_raw(input.bytes(), type, options);
    }
    case FileFormat::wav:
      check_wav(input);
      if constexpr (CLRECUR_WITH_SNDFILE != 0) return read_wav(input, options);
      lacks_library("WAV", "libsndfile");
    case FileFormat::edf:
      check_edf(input);
      if constexpr (CLRECUR_WITH_EDFLIB != 0) return read_edf(input, options);
      lacks_library("EDF", "EDFlib");
    case FileFormat::mat:
      check_mat(input);
      if constexpr (CLRECUR_WITH_MATIO != 0) return read_mat(input, options);
      lacks_library("MAT", "matio");
    default: return read_text(input.bytes(), options);
  }
}

/// A range of times is cut from all the samples, since only the whole axis tells where it lies.
Recording read_with_times(Input& input, const ReadOptions& options) {
  ReadOptions counted = options;
  if (is_in_time(options.samples)) counted.samples.clear();
  Recording recording = read_format(input, counted);
  if (options.sampling_rate) {
    recording.seconds_per_unit = 1;
    recording.epoch = recording.utc_offset = std::nullopt;
  }
  interpret_time_axis(recording, options.time_unit);
  if (is_in_time(options.samples))
    crop(recording, Timeline(recording).span(options.samples, mention("samples")));
  return recording;
}

/// Puts the file's name before the message of an InputError.
template <class Read>
auto read_naming(Input input, const ReadOptions& options, Read read) {
  try {
    return read(input, options);
  } catch (const InputError& error) {
    throw InputError(printable(input.name()) + ": " + error.message());
  }
}

TextColumns read_columns_of(Input& input, const ReadOptions& options) {
  if (choose_format(input, options) != FileFormat::text) return {};
  return read_text_columns(input.bytes(), options);
}

}  // namespace

std::span<const std::string_view> value_names(FileFormat) {
  static constexpr std::string_view names[] = {"auto", "text", "npy", "wav", "edf", "mat", "raw"};
  return names;
}

std::span<const std::string_view> value_names(Header) {
  static constexpr std::string_view names[] = {"auto", "yes", "no"};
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
  return read_naming(Input(path), options, read_with_times);
}

Recording parse_recording(std::string_view bytes, const ReadOptions& options, const std::string& name) {
  validate(options);
  return read_naming(Input(bytes, name), options, read_with_times);
}

std::string read_bytes(const std::filesystem::path& path) { return Input(path).take_bytes(); }

TextColumns parse_columns(std::string_view bytes, const ReadOptions& options, const std::string& name) {
  validate(options);
  return read_naming(Input(bytes, name), options, read_columns_of);
}

bool is_available(FileFormat format) {
  if (format == FileFormat::wav) return CLRECUR_WITH_SNDFILE != 0;
  if (format == FileFormat::edf) return CLRECUR_WITH_EDFLIB != 0;
  return format != FileFormat::mat || CLRECUR_WITH_MATIO != 0;
}

}  // namespace clrecur::io
