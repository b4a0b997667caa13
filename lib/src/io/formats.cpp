#include "io/formats.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "clrecur/io/time.hpp"
#include "io/text_encoding.hpp"

namespace clrecur::io {
namespace {

RawType choose_raw_type(const Input& input, const ReadOptions& options) {
  if (options.raw_type) return *options.raw_type;
  if (input.extension() == "f32") return RawType::float32;
  if (input.extension() == "f64") return RawType::float64;
  throw OptionError("raw binary input needs " + mention("raw_type") + ", such as int16 or float32");
}

[[noreturn]] void lacks_library(std::string_view format, std::string_view library) {
  throw InputError(fmt::format("this build of clrecur cannot read {} files: install {} and build it again",
                               format, library));
}

/// Bare samples can start with anything, so a header beside them is asked first. An EDF or WAV file that has
/// one says as much itself.
std::optional<FileFormat> format_of_header(const Input& input, const ReadOptions& options) {
  const std::string extension = input.extension();
  if (extension == "hea") return FileFormat::wfdb;
  if (is_one_of(extension, {"vhdr", "ahdr"}) || find_brainvision_header(input))
    return FileFormat::brainvision;
  if (is_one_of(extension, {"edf", "bdf", "wav"}) || !options.variable.empty()) return std::nullopt;
  return find_wfdb_header(input) ? std::optional(FileFormat::wfdb) : std::nullopt;
}

}  // namespace

FileFormat choose_format(Input& input, const ReadOptions& options) {
  const bool is_given = options.format != FileFormat::automatic || options.raw_type;
  const std::optional<FileFormat> of_header = is_given ? std::nullopt : format_of_header(input, options);
  if (!of_header || without_gz(input.name()) != input.name()) input.unpack();
  if (input.size() == 0) throw InputError("the file is empty");
  if (options.format != FileFormat::automatic) return options.format;
  if (options.raw_type) return FileFormat::raw;
  if (of_header) return *of_header;
  const std::string head = input.read(0, 4096);
  if (const auto format = recognise_format(head)) return *format;
  const std::string extension = input.extension();
  if (is_one_of(extension, {"f32", "f64"})) return FileFormat::raw;
  if (is_one_of(extension, {"edf", "bdf"}) && head.find_first_of("\r\n") > 255) return FileFormat::edf;
  if (looks_like_text(head) || !asks_for_detection(options.encoding)) return FileFormat::text;
  if (extension == "npy") return FileFormat::npy;
  if (extension == "wav") return FileFormat::wav;
  if (extension == "mat") return FileFormat::mat;
  const std::string_view header = extension == "dat"   ? "a WFDB signal file needs its .hea beside it; "
                                  : extension == "eeg" ? "BrainVision samples need their .vhdr beside them; "
                                                       : "";
  throw InputError(
      fmt::format(
          "the file is binary, but of no known format; {}if it holds bare numbers, give their type with ",
          header) +
      mention("raw_type") + ", and if it is text, its " + mention("encoding"));
}

ChannelFile open_sound(Input& input) {
  [[maybe_unused]] const ByteRange range = check_wav(input);
  if constexpr (CLRECUR_WITH_SNDFILE != 0) return open_wav(input, range);
  lacks_library("WAV and FLAC", "libsndfile");
}

std::optional<ChannelFile> open_channels(Input& input, FileFormat format, Gaps gaps) {
  std::optional<ChannelFile> file;
  if (format == FileFormat::wav) file = open_sound(input);
  if (format == FileFormat::edf) file = open_edf(input);
  if (format == FileFormat::wfdb) file = open_wfdb(input);
  if (format == FileFormat::brainvision) file = open_brainvision(input);
  if (file) file->settle_pauses(gaps);
  return file;
}

std::unique_ptr<ArrayFile> open_arrays(Input& input, FileFormat format) {
  if (format == FileFormat::npz) {
    if constexpr (CLRECUR_WITH_ZIP != 0) return open_npz(input);
    lacks_library("NPZ", "libzip");
  }
  if (format != FileFormat::mat) return nullptr;
  const MatLayout layout = check_mat(input);
  if (layout.hdf5) {
    if constexpr (CLRECUR_WITH_HDF5 != 0) return open_mat73(input);
    lacks_library("MAT 7.3", "HDF5");
  }
  if constexpr (CLRECUR_WITH_MATIO != 0) return open_mat(input, layout);
  lacks_library("MAT", "matio");
}

Recording read_with_times(const ReadOptions& options,
                          const std::function<Recording(const ReadOptions&)>& read) {
  ReadOptions counted = options;
  if (is_in_time(options.samples)) counted.samples.clear();
  Recording recording = read(counted);
  if (options.sampling_rate) {
    recording.seconds_per_unit = 1;
    recording.epoch = recording.utc_offset = std::nullopt;
    recording.calendar = Calendar::epoch;
  }
  interpret_time_axis(recording, options.time_unit);
  if (is_in_time(options.samples))
    crop(recording, Timeline(recording).span(options.samples, mention("samples")));
  return recording;
}

Recording read_as(Input& input, FileFormat format, const ReadOptions& options) {
  if (const auto channels = open_channels(input, format, options.gaps))
    return read_channels(*channels, options);
  return read_with_times(options, [&](const ReadOptions& counted) {
    if (const auto arrays = open_arrays(input, format)) return read_variable(*arrays, counted);
    if (format == FileFormat::npy) return read_npy(input, counted);
    if (format != FileFormat::raw) return read_text(input.bytes(), counted);
    return read_raw(input, choose_raw_type(input, counted), counted);
  });
}

bool is_available(FileFormat format) {
  if (format == FileFormat::wav) return CLRECUR_WITH_SNDFILE != 0;
  if (format == FileFormat::npz) return CLRECUR_WITH_ZIP != 0;
  return format != FileFormat::mat || CLRECUR_WITH_MATIO != 0;
}

}  // namespace clrecur::io
