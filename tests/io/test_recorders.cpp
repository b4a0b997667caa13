#include "support.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

/// Records of half a second. Fz and Cz have two samples in each, and Resp one. A step is half a unit.
/// With `onsets` it is EDF+D.
std::string edf_file(bool bdf, const std::vector<std::string>& onsets = {}) {
  const bool plus = !onsets.empty();
  const auto fields = [&](std::size_t width, std::initializer_list<const char*> texts) {
    std::string bytes;
    for (const char* text : texts) bytes += fmt::format("{:{}}", text, width);
    return bytes.substr(0, width * (plus ? 4 : 3));
  };
  const auto same = [&](std::size_t width, const char* text) {
    return fields(width, {text, text, text, ""});
  };
  const std::size_t records = plus ? onsets.size() : 2;
  std::string bytes =
      fmt::format("{:8}{:80}{:80}01.02.2412.00.00{:<8}{:44}{:<8}{:8}{:<4}", bdf ? "\377BIOSEMI" : "0", "X",
                  "X", plus ? 1280 : 1024, plus ? "EDF+D" : "", records, "0.5", plus ? 4 : 3);
  bytes += fields(16, {"Fz", "Cz", "Resp", "EDF Annotations"}) + same(80, "");
  for (const char* field : {"uV", "-50", "50", "-100", "100"}) bytes += same(8, field);
  bytes += same(80, "") + fields(8, {"2", "2", "1", "8"}) + same(32, "");
  const int values[2][5] = {{2, 4, -2, -4, 20}, {6, 8, -6, -8, -400}};
  for (std::size_t record = 0; record < records; ++record) {
    for (const int value : values[record % 2])
      bytes += integer_bytes(static_cast<std::uint64_t>(value), bdf ? 3 : 2);
    if (plus) bytes += (onsets[record] + "\x14\x14").append(16, '\0').substr(0, 16);
  }
  return bytes;
}

std::string changed_at(std::string bytes, std::size_t offset, std::string_view text) {
  return bytes.replace(offset, text.size(), text);
}

std::string caution_kinds(const io::Recording& recording) {
  std::string kinds;
  for (const Caution& caution : recording.cautions) kinds += caution.kind;
  return kinds;
}

class RecordFolder {
 public:
  void put(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((root_ / "inner" / name).parent_path());
    std::ofstream(root_ / "inner" / name, std::ios::binary) << bytes;
  }
  [[nodiscard]] std::filesystem::path path(const std::string& name) const { return root_ / "inner" / name; }

  [[nodiscard]] std::string read(const std::string& name, const io::ReadOptions& options = {}) const {
    try {
      return joined(io::read_recording(path(name), options).values);
    } catch (const InputError& error) {
      return error.what();
    }
  }

 private:
  ScratchFolder root_;
};

std::string vision_header(std::string_view common, std::string_view data = "r.eeg") {
  return fmt::format(
      "Brain Vision Data Exchange Header File Version 1.0\r\n[Common Infos]\r\nDataFile={}\r\n{}\r\n"
      "MarkerFile=$b.vmrk\r\nDataOrientation=MULTIPLEXED\r\nNumberOfChannels=2\r\nSamplingInterval=500000\r\n"
      "[Binary Infos]\r\nBinaryFormat=INT_16\r\n[Channel Infos]\r\n; "
      "Ch1=<Name>\r\nCh1=a\\1b,,0.5,\xB5S\r\nCh2=c\r\n"
      "[Coordinates]\r\nCh1=1,2,3\r\n",
      data, common);
}

constexpr double noon = 1706788800;  // 2024-02-01T12:00

}  // namespace

TEST_CASE("EDF and BDF give physical values, by channel name") {
  for (const bool bdf : {false, true}) {
    const std::string bytes = edf_file(bdf);
    const io::Recording recording = io::parse_recording(bytes, {.column = "cz,1"});
    CHECK(joined(recording.values) == "-1 1 -2 2 -3 3 -4 4");
    CHECK(recording.names == std::vector<std::string>{"Cz", "Fz"});
    CHECK(recording.units[0] == "uV");
    CHECK(recording.sampling_rate == 4.0);
    CHECK(recording.seconds_per_unit == 1.0);
    CHECK(recording.epoch == noon);
    // It is below the header's digital minimum, and must not be clipped.
    CHECK(outcome(bytes, {.column = "Resp", .samples = "2:2"}) == "-200");
    check_holds(outcome(bytes, {.column = "all"}), "'Fz' is sampled at 4 Hz and column 3 'Resp' at 2 Hz");
  }
}

TEST_CASE("an EDF file of another length than stated gives its whole records, and says so") {
  const std::string bytes = edf_file(false);
  const io::ReadOptions fz{.column = "Fz"};
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    INFO(size);
    const std::string part = bytes.substr(0, size);
    if (size < 1034) {
      check_holds(outcome(part, {.column = "Fz", .format = io::FileFormat::edf}), "error: ");
    } else {
      CHECK(outcome(part, fz) == "1 2");
      CHECK(caution_kinds(io::parse_recording(part, fz)) == "file-length");
    }
  }
  CHECK(outcome(changed_at(bytes, 236, "1"), fz) == "1 2 3 4");
  CHECK(caution_kinds(io::parse_recording(changed_at(bytes, 236, "-1"), fz)).empty());
  CHECK(outcome(bytes + std::string(512, '\0'), fz) == "1 2 3 4");
  CHECK(outcome(edf_file(false, {"+0", "+0.5"}) + "a note that is longer than a record", fz) == "1 2 3 4");
  check_holds(outcome(changed_at(bytes, 252, "9999"), fz), "promises 2560000 bytes");
  check_holds(outcome(changed_at(bytes, 904, "99999999"), fz), "promises");
}

TEST_CASE("a damaged scale in EDF concerns only its channel") {
  const std::string bytes = changed_at(edf_file(false), 568, "low");
  check_holds(outcome(bytes, {.column = "Fz"}), "'Fz' has no scale: a limit of its range is 'low'");
  CHECK(outcome(bytes, {.column = "Cz"}) == "-1 -2 -3 -4");
  CHECK(caution_kinds(io::parse_recording(changed_at(bytes, 568, "50 "), {.column = "Fz"})) == "no-scale");
}

TEST_CASE("the pauses of EDF+D are missing samples") {
  const std::string bytes = edf_file(false, {"+0.25", "+1.75", "+2.25"});
  CHECK(outcome(bytes, {.column = "Fz"}) == "1 2 NA NA NA NA 3 4 1 2");
  CHECK(outcome(bytes, {.column = "Resp"}) == "10 NA NA -200 10");
  const io::Recording closed = io::parse_recording(bytes, {.column = "Resp", .gaps = io::Gaps::close});
  CHECK(joined(closed.values) == "10 -200 10");
  CHECK(!closed.epoch);
  CHECK(outcome(bytes, {.column = "Fz", .samples = "6:9:2"}) == "NA 4");
  CHECK(io::parse_recording(bytes, {.column = "Fz"}).epoch == noon + 0.25);
  CHECK(outcome(edf_file(false, {"+0", "+0.75"}), {.column = "Fz"}) == "1 2 NA 3 4");
  CHECK(outcome(edf_file(false, {"+0", "+0.4", "+1.1"}), {.column = "Fz"}) == "1 2 3 4 1 2");
  CHECK(caution_kinds(io::parse_recording(edf_file(false, {"+0", "+0"}), {.column = "Fz"})) ==
        "joined-parts");

  const std::string years = edf_file(false, {"+0", "+100000000"});
  check_holds(outcome(years, {.column = "Fz"}), "choose a part with <samples>");
  CHECK(outcome(years, {.column = "Fz", .samples = "400000000:"}) == "NA 3 4");
  CHECK(outcome(years, {.column = "Fz", .samples = "0.25s:0.5s"}) == "2 NA");
}

TEST_CASE("WFDB: defaults, skew, several samples in a frame, and the formats that wfdb cannot write") {
  const RecordFolder folder;
  folder.put("r.dat", "skip" + int16_bytes({200, 1, 2, 400, 3, -32768, 600, 5, 6}));
  folder.put("r.hea",
             "# note\nr 2 10/1000(0) 0 12:00:00.5 01/02/2024\nr.dat 16:1+4\nr.dat 16x2 2/K 12 1 0 0 0 a b\n");
  CHECK(folder.read("r.hea", {.column = "1"}) == "2 3 NA");
  const io::Recording fast = io::read_recording(folder.path("r.dat"), {.column = "a b"});
  CHECK(joined(fast.values) == "0 0.5 1 NA 2 2.5");
  CHECK(fast.units[0] == "K");
  CHECK(fast.sampling_rate == 20.0);
  CHECK(fast.epoch == noon + 0.5);

  folder.put("r.dat", "\1\2");
  for (const auto& [line, answer] :
       {std::pair{"61 1", "258"}, {"160 1", "-32255"}, {"310", "format 310 is not read"}}) {
    folder.put("r.hea", fmt::format("r 1\nr.dat {}\n", line));
    check_holds(folder.read("r.hea"), answer);
  }
}

TEST_CASE("no value of a calibrated channel is taken for a sentinel") {
  const RecordFolder folder;
  std::string samples;
  for (int i = 0; i < 200; ++i) samples += int16_bytes({i % 10 == 3 ? -9999 : 20 + i * 7 % 13});
  folder.put("r.dat", samples);
  folder.put("r.hea", "r 1\nr.dat 16 1\n");
  CHECK(io::read_recording(folder.path("r.hea")).values[3] == -9999);
}

TEST_CASE("a damaged WFDB record is refused") {
  const RecordFolder folder;
  folder.put("r.dat", int16_bytes({1, 2}));
  folder.put("s.hea", "s 1 250 2\nr.dat 16 1/mV\n");
  folder.put("t.hea", "t 1 250 2\nr.dat 16 1/K\n");
  for (const auto& [header, cause] : {std::pair{"r 1 250 3\nr.dat 16", "holds 2 of the 3 samples"},
                                      {"r 2\nr.dat 16", "promises 2 signals"},
                                      {"r 99999999\nr.dat 16", "limit of 4096"},
                                      {"r 1\nr.dat 16x999999999", "limit"},
                                      {"r 1\nq.dat 16", "'q.dat', which is not in its folder"},
                                      {"r 1\nr.dat 16 high", "gain is 'high'"},
                                      {"r 1\nr.dat 516", "is not FLAC"},
                                      {"r 1 250 999999999\n~ 0", "far more than"},
                                      {"r/1 1\nr 2", "has segments itself"},
                                      {"r/2 1\ns 2\n~ 999999999", "far more than"},
                                      {"r/2 1\ns 2\nt 2", "changes its unit"},
                                      {"r/1 1 100\ns 2", "another rate"}}) {
    folder.put("r.hea", header);
    check_holds(folder.read("r.hea"), cause);
  }
  CHECK_THROWS_WITH_AS(io::parse_recording("r 1\nr.dat 16", {}, "r.hea"), doctest::Contains("give its path"),
                       InputError);
}

TEST_CASE("a header does not lead outside its folder") {
  const RecordFolder folder;
  const std::string samples = int16_bytes({200, 400});
  folder.put("../outer.dat", samples);
  folder.put("below/r.dat", samples);
  folder.put("r.hea", "r 1\nbelow/r.dat 16\n");
  CHECK(folder.read("r.hea") == "1 2");
  std::vector<std::string> names{"../outer.dat", "below/../../outer.dat", "../absent",
                                 folder.path("../outer.dat").string()};
#if !defined(_WIN32)  // where links need a privilege
  std::filesystem::create_symlink("../outer.dat", folder.path("link.dat"));
  std::filesystem::create_directory_symlink("..", folder.path("up"));
  names.insert(names.end(), {"link.dat", "up/outer.dat"});
#endif
  for (const std::string& name : names) {
    folder.put("r.hea", fmt::format("r 1\n{} 16\n", name));
    check_holds(folder.read("r.hea"), "leads outside its folder");
    folder.put("r.vhdr", vision_header("", name));
    check_holds(folder.read("r.vhdr"), "leads outside its folder");
  }
  folder.put("r.hea", "r/1 1\n../outer 2\n");
  check_holds(folder.read("r.hea"), "leads outside its folder");
#if !defined(_WIN32)
  // A link that the user names is the user's choice.
  folder.put("link.hea", "link 1\nlink.dat 16\n");
  CHECK(folder.read("link.dat") == "1 2");
#endif
}

TEST_CASE("BrainVision: layouts, pauses and renamed files") {
  const RecordFolder folder;
  const io::ReadOptions first{.column = "a,b"};
  folder.put("r.eeg", int16_bytes({2, 10, 4, 20, 6, 30}));
  folder.put("r.vhdr", vision_header("", "old name.eeg"));
  CHECK(folder.read("r.vhdr", {.column = "all"}) == "1 10 2 20 3 30");
  CHECK(io::read_recording(folder.path("r.eeg"), first).units[0] == "\u00B5S");
  folder.put("r.vhdr", vision_header("DataOrientation=VECTORIZED"));
  CHECK(folder.read("r.vhdr", first) == "1 5 2");
  folder.put("r.vhdr", vision_header("DataOrientation=VECTORIZED\nDataPoints=4"));
  check_holds(folder.read("r.vhdr", first), "truncated");
  folder.put("r.vhdr", vision_header("NumberOfChannels=999999"));
  check_holds(folder.read("r.vhdr", first), "its Ch3 is ''");
  folder.put("r.vhdr", vision_header("DataType=FREQUENCYDOMAIN"));
  check_holds(folder.read("r.vhdr", first), "FREQUENCYDOMAIN");

  folder.put("r.vhdr", vision_header(""));
  const std::string start =
      "[Marker Infos]\nMk1=New Segment,,1,1,0,20240201120000000000\nMk2=Stimulus,S 1,2,1,0\n";
  folder.put("r.vmrk", start + "Mk3=New Segment,,3,1,0,20240201120002000000\n");
  CHECK(folder.read("r.vmrk", first) == "1 2 NA NA 3");
  CHECK(io::read_recording(folder.path("r.vhdr"), first).epoch == noon);
  folder.put("r.vmrk", start + "Mk3=New Segment,,3,1,0\n");
  CHECK(caution_kinds(io::read_recording(folder.path("r.vhdr"), first)) == "joined-parts");

  folder.put("r.vhdr", vision_header("DataFormat=ASCII\nDecimalSymbol=,\nSkipLines=1"));
  folder.put("r.eeg", "a c\r\n1,5  7\r\n-3 8\r\n");
  CHECK(folder.read("r.vhdr", first) == "0.75 -1.5");
  folder.put("r.vhdr", vision_header("DataFormat=ASCII\nDataOrientation=VECTORIZED\nSkipColumns=1"));
  folder.put("r.eeg", "a 1 2 3\nc 4 5 6\n");
  CHECK(folder.read("r.vhdr", {.column = "c"}) == "4 5 6");
  folder.put("r.eeg", "a 1 2 3\nc 4 5\n");
  check_holds(folder.read("r.vhdr", first), "line 2 does not hold 3 samples");
}

}  // namespace clrecur::test
