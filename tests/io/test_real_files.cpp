#include <cstdlib>
#include <numeric>

#include "support.hpp"

namespace clrecur::test {
namespace {

const char* const data_folder = std::getenv("CLRECUR_TEST_DATA");

io::Recording read_signal(const char* name, const io::ReadOptions& options = {}) {
  return io::read_recording(std::filesystem::path(data_folder) / "data" / "signals" / name, options);
}

double sum_of(const io::Recording& recording) {
  return std::accumulate(recording.values.begin(), recording.values.end(), 0.0,
                         [](double sum, double value) { return std::isnan(value) ? sum : sum + value; });
}

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-11); }

}  // namespace

// The sums are NumPy's and SciPy's.
TEST_CASE("real text files" * doctest::skip(data_folder == nullptr)) {
  const io::Recording breath = read_signal("br1.dat");
  CHECK(breath.length() == 4096);
  CHECK(sum_of(breath) == near(22012557));
  CHECK(breath.sampling_rate == 2.0);

  const io::Recording sunspots = read_signal("sunspots_monthly.dat", {.column = "2:13", .flatten = true});
  CHECK(sunspots.length() == 3126);
  CHECK(sum_of(sunspots) == near(162984.9));
  CHECK(sunspots.time(12) == 1750.0);
  CHECK(read_signal("sunspots_monthly.dat", {.flatten = true}).values == sunspots.values);

  const io::Recording nino =
      read_signal("nina34.data", {.column = "2:13", .flatten = true, .missing = {"-99.99"}});
  CHECK(nino.length() == 864);
  CHECK(sum_of(nino) == near(22491.03));
  check_holds(notes_of(nino), "28 of 864 values are missing");
  CHECK(nino.cautions.empty());
  CHECK(joined(read_signal("nina34.data", {.flatten = true}).values) == joined(nino.values));

  const io::Recording germany = read_signal("regional_averages_tm_year.txt", {.column = "18"});
  CHECK(germany.length() == 137);
  CHECK(sum_of(germany) == near(1140.2));
  CHECK_THROWS_WITH_AS(read_signal("regional_averages_tm_year.txt", {.column = "Bayern"}),
                       doctest::Contains("line 2 does not fit"), InputError);
}

TEST_CASE("real binary files" * doctest::skip(data_folder == nullptr)) {
  const io::Recording beats = read_signal("SampleNNISeriesLong.npy");
  CHECK(beats.length() == 4684);
  CHECK(sum_of(beats) == near(3599365));
  if (io::is_available(io::FileFormat::mat)) {
    CHECK(joined(read_signal("a103l.mat", {.column = "all", .samples = "1:1"}).values) == "-171 9127 6042");
    CHECK(sum_of(read_signal("a103l.mat", {.column = "1", .samples = "1:5000"})) == near(-782455));
  }
  if (io::is_available(io::FileFormat::wav)) {
    const io::Recording sleep = read_signal("SC4001E0-PSG.wav", {.column = "7"});
    CHECK(sleep.length() == 79500);
    CHECK(sum_of(sleep) * 32768 == near(2181168512));
  }
  CHECK(read_signal("test.edf", {.column = "all"}).channels == 138);
  const io::Recording eeg = read_signal("test.edf", {.column = "B3"});
  CHECK(eeg.length() == 3072);
  CHECK(eeg.sampling_rate == 512.0);
  CHECK(sum_of(eeg) == near(-27881));
}

}  // namespace clrecur::test
