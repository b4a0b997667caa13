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

bool is_id3(std::string_view head) {
  return head.size() >= 10 && head.starts_with("ID3") && head[3] >= 2 && head[3] <= 4;
}

/// A ZIP archive starts with the name of its first file.
bool is_npz(std::string_view head) {
  if (head.size() < 30 || !head.starts_with("PK\3\4")) return false;
  return head.substr(30, load_unsigned(&head[26], 2, false)).ends_with(".npy");
}

ByteRange without_tags(Input& input) {
  ByteRange range{0, input.size()};
  for (int k = 0; k < most_chunks; ++k) {
    const std::string tag = input.read(range.offset, 10);
    if (!is_id3(tag)) break;
    std::uint64_t size = 0;
    for (const char digit : tag.substr(6)) size = size << 7U | (static_cast<unsigned char>(digit) & 0x7FU);
    const bool has_footer = (static_cast<unsigned char>(tag[5]) & 0x10U) != 0;
    range.offset += size + (has_footer ? 20 : 10);
  }
  require_bytes(input, range.offset, "sound");
  range.size -= range.offset;
  const bool is_flac = input.read(range.offset, 4) == "fLaC";
  if (range.offset > 0 && !is_flac) {
    throw InputError("the file has an ID3 tag and is no FLAC, so it is probably MP3: convert it to WAV");
  }
  constexpr std::uint64_t last_tag = 128;
  if (is_flac && range.size > last_tag && input.read(input.size() - last_tag, 3) == "TAG")
    range.size -= last_tag;
  return range;
}

void refuse_foreign_format(std::string_view head) {
  using namespace std::string_view_literals;
  struct Foreign {
    std::string_view magic;
    std::string_view name;
    std::string_view cure;
    std::size_t offset = 0;
  };
  constexpr std::string_view as_table = "save the table as CSV";
  constexpr std::string_view as_array = "save the variable as NPY or CSV";
  constexpr std::string_view as_edf = "export it as EDF, or pass MNE's Raw to clrecur in Python";
  constexpr std::string_view unpack = "unpack it first";
  constexpr std::string_view as_wav = "convert it to WAV or FLAC";
  constexpr std::string_view samples = "give the file with the samples";
  constexpr Foreign formats[] = {{"PAR1\x15", "a Parquet table", as_table},
                                 {"ARROW1\0"sv, "an Arrow or Feather table", as_table},
                                 {"\xD0\xCF\x11\xE0", "an Excel file", as_table},
                                 {"SQLite format 3\0"sv, "an SQLite database", as_table},
                                 {"$FL2@", "an SPSS file", as_table},
                                 {"<stata_dta>", "a Stata file", as_table},
                                 {"X\n\0\0\0"sv, "an RDS file of R", as_table},
                                 {"RDX2\nX\n", "an RData file", as_table},
                                 {"RDX3\nX\n", "an RData file", as_table},
                                 {"TDSm\x0E", "a TDMS file of LabVIEW", as_table},
                                 {"SR_RESEARCH_", "an EDF file of EyeLink", "export the samples as text"},
                                 {"\x89HDF", "an HDF5 or NetCDF file", as_array},
                                 {"CDF\1", "a NetCDF file", as_array},
                                 {"CDF\2", "a NetCDF file", as_array},
                                 {"CDF\5", "a NetCDF file", as_array},
                                 {"SIMPLE  = ", "a FITS file", as_array},
                                 {"\x80\4\x95", "a pickle of Python", as_array},
                                 {"\x80\5\x95", "a pickle of Python", as_array},
                                 {"\0\0\0\x64\0\0\0\x1F"sv, "a FIF recording", as_edf},
                                 {"GDF 1.", "a GDF recording", as_edf},
                                 {"GDF 2.", "a GDF recording", as_edf},
                                 {"XDF:\1", "an XDF recording", "export the stream as EDF or CSV"},
                                 {"\x1F\x8B\x08", "packed with gzip twice", unpack},
                                 {"1AY&SY", "packed with bzip2", unpack, 4},
                                 {"\3757zXZ", "packed with xz", unpack},
                                 {"\x28\xB5\x2F\xFD", "packed with zstd", unpack},
                                 {"7z\xBC\xAF", "a 7z archive", unpack},
                                 {"Rar!\x1A", "a RAR archive", unpack},
                                 {"ustar\0"sv, "a tar archive", unpack, 257},
                                 {"ustar  \0"sv, "a tar archive", unpack, 257},
                                 {"OggS\0"sv, "Ogg sound", as_wav},
                                 {"\x89PNG", "a PNG picture", samples},
                                 {"\xFF\xD8\xFF\xE0", "a JPEG picture", samples},
                                 {"%PDF-", "a PDF document", samples}};
  const auto refuse = [](std::string_view name, std::string_view cure) {
    throw InputError(fmt::format("the file is {}, which is not read: {}", name, cure));
  };
  for (const Foreign& format : formats) {
    if (holds_at(head, format.offset, format.magic)) refuse(format.name, format.cure);
  }
  if (!head.starts_with("PK\3\4")) return;
  for (const std::string_view part : {"[Content_Types].xml", "docProps/", "xl/", "_rels/", "mimetype"}) {
    if (holds_at(head, 30, part)) refuse("an Excel workbook or another office document", as_table);
  }
  refuse("a ZIP archive", unpack);
}

void check_wave_chunks(Input& input, std::string_view head) {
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

}  // namespace

void require_bytes(const Input& input, std::uint64_t promised, std::string_view format) {
  if (promised <= input.size()) return;
  throw InputError(fmt::format("truncated or damaged {} file: its header promises {} bytes, and it has {}",
                               format, promised, input.size()));
}

std::optional<FileFormat> recognise_format(std::string_view head) {
  if (head.starts_with(npy_magic)) return FileFormat::npy;
  if (is_npz(head)) return FileFormat::npz;
  if (is_sound(head) || is_id3(head)) return FileFormat::wav;
  if (is_edf(head)) return FileFormat::edf;
  if (is_mat(head)) return FileFormat::mat;
  if (is_brainvision(head)) return FileFormat::brainvision;
  refuse_foreign_format(head);
  return std::nullopt;
}

ByteRange check_wav(Input& input) {
  const ByteRange range = without_tags(input);
  const std::string head = input.read(range.offset, 36);
  if (!is_sound(head)) throw InputError("not a WAV, AIFF or FLAC file");
  if (is_aiff(head)) require_bytes(input, 8 + load_unsigned(head.data() + 4, 4, true), "AIFF");
  if (is_wave(head)) check_wave_chunks(input, head);
  return range;
}

}  // namespace clrecur::io
