#include "io/containers.hpp"

#include <fmt/core.h>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

bool holds_at(std::string_view bytes, std::size_t offset, std::string_view text) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(text);
}

bool is_wave(std::string_view head) {
  return (head.starts_with("RIFF") || head.starts_with("RIFX") || head.starts_with("RF64")) &&
         holds_at(head, 8, "WAVE");
}

bool is_aiff(std::string_view head) { return head.starts_with("FORM") && holds_at(head, 8, "AIF"); }

bool is_sound(std::string_view head) { return is_wave(head) || is_aiff(head) || head.starts_with("fLaC"); }

bool is_bdf(std::string_view head) { return head.starts_with("\377BIOSEMI"); }

/// A table padded with spaces can start as EDF does, but has line ends.
bool is_edf(std::string_view head) {
  return head.size() >= 256 && head.starts_with("0       ") && head[170] == '.' && head[173] == '.' &&
         is_digit(head[184]) && head.substr(0, 256).find_first_of("\r\n") == std::string_view::npos;
}

}  // namespace

void require_bytes(const Input& input, std::uint64_t promised, std::string_view format) {
  if (promised <= input.size()) return;
  throw InputError(fmt::format("truncated or damaged {} file: its header promises {} bytes, and it has {}",
                               format, promised, input.size()));
}

std::optional<FileFormat> recognise_format(std::string_view head) {
  if (head.starts_with(npy_magic)) return FileFormat::npy;
  if (is_sound(head)) return FileFormat::wav;
  if (is_edf(head) || is_bdf(head)) return FileFormat::edf;
  if (is_mat(head)) return FileFormat::mat;
  constexpr std::string_view foreign[][2] = {
      {"PK\3\4", "a ZIP archive, such as a spreadsheet or NPZ: save the table as CSV, or one array as NPY"},
      {"\xD0\xCF\x11\xE0", "an Excel file: save the table as CSV"},
      {"\x1F\x8B\x08", "compressed with gzip: unpack it, or pipe it in and give - as the file"},
      {"\x89HDF", "an HDF5 or NetCDF file: save the variable as NPY or CSV"},
      {"\x89PNG", "a picture"},
      {"%PDF-", "a PDF document"}};
  for (const auto& [magic, description] : foreign) {
    if (head.starts_with(magic)) throw InputError(fmt::format("the file is {}", description));
  }
  return std::nullopt;
}

void check_wav(Input& input) {
  const std::string head = input.read(0, 36);
  if (!is_sound(head)) throw InputError("not a WAV, AIFF or FLAC file");
  if (is_aiff(head)) require_bytes(input, 8 + load_unsigned(head.data() + 4, 4, true), "AIFF");
  if (!is_wave(head)) return;
  if (head.starts_with("RF64") && head.size() == 36)
    require_bytes(input, load_unsigned(&head[28], 8, false), "WAV");
  const bool big_endian = head.starts_with("RIFX");
  std::uint64_t offset = 12;
  for (int k = 0; k < most_chunks; ++k) {
    const std::string chunk = input.read(offset, 10);
    if (chunk.size() < 8) break;
    const std::uint64_t size = load_unsigned(chunk.data() + 4, 4, big_endian);
    // The MP3 decoder writes its complaints to standard error.
    if (chunk.starts_with("fmt ") && chunk.size() == 10 && load_unsigned(&chunk[8], 2, big_endian) == 0x55) {
      throw InputError("the WAV file holds MP3 data: convert it to PCM");
    }
    if (chunk.starts_with("data")) {
      // Programs that write to a pipe cannot know the size, and give one of these.
      const bool unknown = size == 0xFFFFFFFF || (size >= 0x7FFF0000 && size <= 0x80000000);
      if (!unknown) require_bytes(input, offset + 8 + size, "WAV");
      return;
    }
    offset += 8 + size + size % 2;
  }
  throw InputError("truncated or damaged WAV file: it has no data chunk");
}

EdfLayout check_edf(Input& input) {
  const std::string head = input.read(0, 256);
  if (!head.starts_with("0       ") && !is_bdf(head)) throw InputError("not an EDF or BDF file");
  if (head.size() < 256) throw InputError("truncated EDF file: it ends in its header");
  const auto field = [](std::string_view text, std::size_t offset, std::size_t size, std::string_view what) {
    const auto value = parse_count(trim(text.substr(offset, size)));
    if (value) return std::uint64_t{*value};
    throw InputError(fmt::format("damaged EDF file: its {} is {}", what, excerpt(text.substr(offset, size))));
  };
  const std::uint64_t records = field(head, 236, 8, "number of records");
  const std::uint64_t signals = field(head, 252, 4, "number of signals");
  const std::uint64_t header_size = 256 * (signals + 1);
  require_bytes(input, header_size, "EDF");
  const std::string fields = input.read(256, 256 * signals);
  if (fields.size() < 256 * signals) throw InputError("truncated EDF file: it ends in its header");
  EdfLayout layout{.sample_size = is_bdf(head) ? 3U : 2U};
  for (std::size_t k = 0; k < signals; ++k) {
    const std::uint64_t samples = field(fields, 216 * signals + 8 * k, 8, "number of samples in a record");
    layout.signals.push_back(
        {header_size + layout.record_size, samples,
         holds_at(fields, 16 * k, is_bdf(head) ? "BDF Annotations " : "EDF Annotations ")});
    layout.record_size += samples * layout.sample_size;
  }
  require_bytes(input, header_size + layout.record_size, "EDF");
  require_bytes(input, header_size + records * layout.record_size, "EDF");
  return layout;
}

}  // namespace clrecur::io
