#include <bit>

#include "clrecur/names.hpp"
#include "support.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

std::string npy_file(std::string_view type, std::string_view shape, const std::string& data,
                     bool fortran = false, std::size_t version = 1) {
  const std::string header = fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type,
                                         fortran ? "True" : "False", shape);
  return "\x93NUMPY" + integer_bytes(version, 2) + integer_bytes(header.size(), version == 1 ? 2 : 4) +
         header + data;
}

std::string wav_file(std::size_t channels, const std::string& data) {
  return "RIFF" + integer_bytes(36 + data.size(), 4) + "WAVEfmt " + integer_bytes(16, 4) +
         integer_bytes(1, 2) + integer_bytes(channels, 2) + integer_bytes(8000, 4) +
         integer_bytes(16000 * channels, 4) + integer_bytes(2 * channels, 2) + integer_bytes(16, 2) + "data" +
         integer_bytes(data.size(), 4) + data;
}

std::string mat4_variable(const std::string& name, std::size_t rows, std::size_t columns,
                          const std::string& data) {
  constexpr std::uint64_t int16_matrix = 30;
  return integer_bytes(int16_matrix, 4) + integer_bytes(rows, 4) + integer_bytes(columns, 4) +
         integer_bytes(0, 4) + integer_bytes(name.size() + 1, 4) + name + '\0' + data;
}

std::string mat5_element(std::uint64_t type, std::string data) {
  const std::string tag = integer_bytes(type, 4) + integer_bytes(data.size(), 4);
  data.resize((data.size() + 7) / 8 * 8);
  return tag + data;
}

std::string mat5_matrix(std::uint64_t matlab_class, const std::string& name, std::size_t rows,
                        std::size_t columns, const std::string& content) {
  return mat5_element(14, mat5_element(6, integer_bytes(matlab_class, 8)) +
                              mat5_element(5, integer_bytes(rows, 4) + integer_bytes(columns, 4)) +
                              mat5_element(1, name) + content);
}

/// A struct `eeg` with the fields `data`, of class double but stored as int16 as MATLAB does, and `srate`.
std::string mat5_file(std::size_t claimed_columns = 3) {
  const std::string names =
      integer_bytes(0x00040005, 4) + integer_bytes(8, 4) + mat5_element(1, {"data\0\0\0\0srate\0\0\0", 16});
  return fmt::format("{:124}", "MATLAB 5.0 MAT-file") + integer_bytes(0x0100, 2) + "IM" +
         mat5_matrix(2, "eeg", 1, 1,
                     names +
                         mat5_matrix(6, "", 1, claimed_columns, mat5_element(3, int16_bytes({7, -5, 9}))) +
                         mat5_matrix(6, "", 1, 1, mat5_element(3, int16_bytes({250}))));
}

/// The variable of a version 5 file in a zlib stream of one stored block.
std::string compressed_mat5(const std::string& file) {
  const std::string variable = file.substr(128);
  std::uint64_t low = 1;
  std::uint64_t high = 0;
  for (const char byte : variable) {
    low = (low + static_cast<unsigned char>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  const std::string stream = "\x78\1\1" + integer_bytes(variable.size(), 2) +
                             integer_bytes(~variable.size(), 2) + variable +
                             integer_bytes(high << 16U | low, 4, true);
  return file.substr(0, 128) + integer_bytes(15, 4) + integer_bytes(stream.size(), 4) + stream;
}

/// One stored block.
std::string gzip_file(const std::string& content) {
  std::uint32_t crc = ~0U;
  for (const char byte : content) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1U ^ (0xEDB88320U * (crc & 1U));
  }
  return "\x1F\x8B\x08" + std::string(7, '\0') + '\1' + integer_bytes(content.size(), 2) +
         integer_bytes(~content.size(), 2) + content + integer_bytes(~crc, 4) +
         integer_bytes(content.size(), 4);
}

void check_every_truncation_fails(const std::string& bytes, io::FileFormat format) {
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    INFO(size);
    check_holds(outcome(bytes.substr(0, size), {.column = "1", .format = format}), "error: ");
  }
}

/// Where the library is absent, checks that the error names it.
bool has_library(io::FileFormat format, const std::string& bytes, std::string_view library) {
  if (!io::is_available(format)) check_holds(outcome(bytes), library);
  return io::is_available(format);
}

}  // namespace

TEST_CASE("NPY holds any real type in either byte order") {
  struct Typed {
    const char* code;
    std::uint64_t bits;
    const char* value;
  };
  for (const Typed& typed :
       std::initializer_list<Typed>{{"b1", 1, "1"},
                                    {"i1", 0xFE, "-2"},
                                    {"u1", 0xFE, "254"},
                                    {"i2", 0xFFFE, "-2"},
                                    {"u2", 0xFFFE, "65534"},
                                    {"i4", 0xFFFFFFFE, "-2"},
                                    {"u4", 0xFFFFFFFE, "4294967294"},
                                    {"i8", ~std::uint64_t{1}, "-2"},
                                    {"u8", std::uint64_t{1} << 63U, "9.223372036854776e+18"},
                                    {"f2", 0xC100, "-2.5"},
                                    {"f2", 1, "5.960464477539063e-08"},
                                    {"f4", std::bit_cast<std::uint32_t>(-2.5F), "-2.5"},
                                    {"f8", std::bit_cast<std::uint64_t>(0.1), "0.1"}}) {
    for (const bool big_endian : {false, true}) {
      const std::string data =
          integer_bytes(typed.bits, static_cast<std::size_t>(typed.code[1] - '0'), big_endian);
      CHECK(outcome(npy_file(fmt::format("{}{}", big_endian ? '>' : '<', typed.code), "1,", data)) ==
            typed.value);
    }
  }
}

TEST_CASE("NPY shapes, orders and versions") {
  const std::string data = int16_bytes({5, 1, 7, 9, 2, 3});
  for (const std::size_t version : {1U, 2U, 3U})
    CHECK(outcome(npy_file("<i2", "6,", data, false, version)) == "5 1 7 9 2 3");
  CHECK(outcome(npy_file("<i2", "3, 2", data), {.column = "2"}) == "1 9 3");
  CHECK(outcome(npy_file("<i2", "3L, 2L", data, true), {.column = "2"}) == "9 2 3");
  CHECK(outcome(npy_file("<i2", "2, 3", data), {.column = "2"}) == "9 2 3");
  CHECK(outcome(npy_file("<i2", "2, 3", data), {.column = "2", .layout = io::Layout::columns}) == "1 2");
  CHECK(outcome(npy_file("<i2", "3, 2", data, true), {.flatten = true}) == "5 9 1 2 7 3");
  CHECK(outcome(npy_file("<i2", "1, 6, 1", data), {.samples = "2:6:2"}) == "1 9 3");
  CHECK(outcome(npy_file("<i2", "3, 2", int16_bytes({0, 5, 2, 1, 4, 7}))) == "5 1 7");
  CHECK(outcome(npy_file("<i2", "3,", int16_bytes({7, 3, 7})), {.categorical = true}) == "0 1 0");

  const std::string floats = integer_bytes(std::bit_cast<std::uint32_t>(-99.99F), 4) + integer_bytes(0, 4);
  CHECK(outcome(npy_file("<f4", "2,", floats), {.missing = {"-99.99"}}) == "NA 0");
}

TEST_CASE("a damaged or foreign NPY file is refused") {
  const std::string data = int16_bytes({1, 2, 3, 4, 5, 6, 7, 8});
  check_every_truncation_fails(npy_file("<i2", "8,", data), io::FileFormat::npy);
  check_holds(outcome(npy_file("<f8", "1000000000000,", data)),
              "promises 1000000000000 values, and it holds 2");
  check_holds(outcome(npy_file("<f8", "4294967296, 4294967296", data)), "impossibly large");
  check_holds(outcome(npy_file("<f8", "0, 99999999999", data)), "empty");
  check_holds(outcome(npy_file("<i2", "2, 2, 2", data)), "3 dimensions");
  check_holds(outcome(npy_file("<c16", "1,", data)), "'<c16'");
  check_holds(outcome(npy_file("|O", "1,", data)), "'|O'");
  check_holds(outcome(npy_file("<i2", "8,", data, false, 4)), "version 4");
  check_holds(outcome(npy_file("<f2", "2,", int16_bytes({0, 0x7C00}))), "sample 2, column 1: an infinity");
}

TEST_CASE("raw binary") {
  const std::string bytes = "HDR" + int16_bytes({5, -1, 2, -7, 9, -3}, true);
  io::ReadOptions options{.column = "2",
                          .sampling_rate = 10,
                          .raw_type = from_name<io::RawType>("int16", "type"),
                          .raw_channels = 2,
                          .raw_offset = 3,
                          .big_endian = true};
  CHECK(outcome(bytes, options) == "-1 -7 -3");
  CHECK(io::parse_recording(bytes, options).time(2) == 0.2);
  options.raw_channels = 4;
  check_holds(outcome(bytes, options), "12 bytes do not divide");
  check_holds(outcome(bytes), "<raw_type>");
  CHECK_THROWS_AS(io::parse_recording(bytes, {.format = io::FileFormat::raw}), OptionError);
}

TEST_CASE("WAV samples are scaled to the range from -1 to 1") {
  const std::string bytes = wav_file(2, int16_bytes({16384, -32768, 0, 8192, -8192, 0}));
  if (!has_library(io::FileFormat::wav, bytes, "libsndfile")) return;
  const io::Recording recording = io::parse_recording(bytes, {.column = "2,1", .samples = "2:"});
  CHECK(joined(recording.values) == "0.25 0 0 -0.25");
  CHECK(recording.sampling_rate == 8000.0);
  CHECK(recording.start_time == 1.0 / 8000);
  check_holds(outcome(bytes), "2 columns could be the signal");
  check_every_truncation_fails(bytes, io::FileFormat::wav);

  std::string ramp;
  for (int i = 0; i < 3000; ++i) ramp += int16_bytes({i});
  CHECK(outcome(wav_file(1, ramp), {.samples = "1025:2049:1024"}) == "0.03125 0.0625");
}

TEST_CASE("MAT variables, with channels in rows or columns") {
  const std::string data = int16_bytes({5, 1, 7, 9, 2, 3});
  const std::string wide = mat4_variable("wide", 2, 3, data);
  if (!has_library(io::FileFormat::mat, wide, "matio")) return;
  CHECK(outcome(wide, {.column = "2"}) == "1 9 3");
  const std::string both = wide + mat4_variable("tall", 3, 2, data);
  CHECK(outcome(both, {.column = "2", .variable = "tall"}) == "9 2 3");
  check_holds(outcome(both), "<variable>: wide (2 x 3), tall (3 x 2)");
  check_holds(outcome(both, {.variable = "x"}), "no real array is named 'x'");

  const io::Recording recording = io::parse_recording(mat5_file());
  CHECK(joined(recording.values) == "7 -5 9");
  CHECK(recording.names[0] == "eeg.data");
  CHECK(recording.sampling_rate == 250.0);

  check_every_truncation_fails(wide, io::FileFormat::mat);
  check_every_truncation_fails(mat5_file(), io::FileFormat::mat);
  check_holds(outcome(mat4_variable("x", 2000000000, 2000000000, data)), "truncated or damaged");
  check_holds(outcome(mat5_file(2000000000)), "damaged");
  check_holds(outcome(mat5_file(12)), "damaged");

  std::string packed = compressed_mat5(mat5_file());
  CHECK(outcome(packed) == "7 -5 9");
  packed[packed.find(int16_bytes({7, -5}))] = 8;
  check_holds(outcome(packed), "corrupt");
}

TEST_CASE("gzip may be around any format") {
  const std::string array = gzip_file(npy_file("<i2", "2,", int16_bytes({4, 2})));
  CHECK(outcome(array) == "4 2");
  CHECK(outcome(gzip_file("4\n2") + gzip_file("1\n7\n") + std::string(9, '\0')) == "4 21 7");
  CHECK(joined(io::parse_recording(gzip_file(integer_bytes(0x40200000, 4)), {}, "x.F32.gz").values) == "2.5");
  check_every_truncation_fails(array, io::FileFormat::npy);
  check_holds(outcome(array + "5\n"), "damaged gzip file");
  check_holds(outcome(gzip_file(array)), "gzip twice");
  check_holds(outcome(gzip_file("")), "empty");
  std::string changed = gzip_file("4\n2\n");
  changed[15] = '5';
  check_holds(outcome(changed), "damaged gzip file");
}

TEST_CASE("a format that is not read is named, and text that starts like one is text") {
  using namespace std::string_literals;
  check_holds(outcome("PAR1\x15\4\x15"), "Parquet");
  check_holds(outcome("CDF\1\0\0\0\0"s), "NetCDF");
  check_holds(outcome("\x89HDF\r\n\x1A\n"), "HDF5");
  check_holds(outcome("PK\3\4" + std::string(26, '\0') + "[Content_Types].xml"), "Excel");
  check_holds(outcome("PK\3\4" + std::string(26, '\0') + "x.csv"), "ZIP");
  check_holds(outcome("ID3\3\0\0\0\0\0\1x\xFF\xFB"s), "MP3");
  for (const std::string name : {"PAR1", "CDF", "ID3 of the ten", "Brain Vision"}) {
    CHECK(outcome(name + "\n4\n2\n") == "4 2");
  }
}

TEST_CASE("content decides the format, and errors name the file") {
  const ScratchFolder folder;
  std::ofstream(folder / "array.txt", std::ios::binary) << npy_file("<i2", "2,", int16_bytes({4, 2}));
  std::ofstream(folder / "text.mat") << "4\n2\n";
  std::ofstream(folder / "junk.wav") << "\1\2\3\4";
  CHECK(joined(io::read_recording(folder / "array.txt").values) == "4 2");
  CHECK(joined(io::read_recording(folder / "text.mat").values) == "4 2");
  CHECK_THROWS_WITH_AS(io::read_recording(folder / "junk.wav"), doctest::Contains("junk.wav: not a WAV"),
                       InputError);
  CHECK_THROWS_WITH_AS(io::read_recording(folder / "absent"), doctest::Contains("absent"), FileError);
  CHECK_THROWS_WITH_AS(io::read_recording(folder.path()), doctest::Contains("directory"), FileError);
}

}  // namespace clrecur::test
