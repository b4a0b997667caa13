#include <random>

#include "clrecur/io/write.hpp"
#include "support.hpp"

namespace clrecur::test {
namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t odds) { return below(odds) == 0; }
  std::string pick(std::initializer_list<const char*> choices) {
    return choices.begin()[below(choices.size())];
  }
  /// Never a whole number, which in some dialects would be rightly ambiguous.
  double sample() { return (static_cast<double>(below(200000)) - 100000) / 16 + 1.0 / 32; }

 private:
  std::mt19937 engine_;
};

struct Dialect {
  explicit Dialect(Dice& dice)
      : delimiter(dice.pick({",", ", ", ";", "\t", " ", "   ", "|"})),
        line_end(dice.pick({"\n", "\r\n", "\r"})),
        missing(is_blank() ? dice.pick({"NA", "nan"}) : dice.pick({"", "NA", "NaN", "#N/A"})),
        quoted(dice.one_in(4)),
        decimal_comma((quoted || delimiter[0] != ',') && dice.one_in(2)),
        exponent(dice.one_in(4)) {}

  [[nodiscard]] bool is_blank() const { return delimiter[0] == ' '; }

  [[nodiscard]] std::string number(double value) const {
    if (std::isnan(value)) return missing;
    std::string text = exponent ? fmt::format("{:+.12E}", value) : fmt::format("{}", value);
    if (decimal_comma) std::replace(text.begin(), text.end(), '.', ',');
    return text;
  }

  [[nodiscard]] std::string line(const std::vector<std::string>& cells) const {
    std::string text;
    for (std::size_t c = 0; c < cells.size(); ++c) {
      text += fmt::format("{0}{1}{2}{1}", c == 0 ? "" : delimiter, quoted ? "\"" : "", cells[c]);
    }
    return text + line_end;
  }

  std::string delimiter;
  std::string line_end;
  std::string missing;
  bool quoted;
  bool decimal_comma;
  bool exponent;
};

/// `text` is ASCII. An encoding without a mark is named in `options`.
std::string in_random_encoding(const std::string& text, Dice& dice, io::ReadOptions& options) {
  const std::size_t encoding = dice.below(8);
  if (encoding > 3) return (encoding == 4 ? "\xEF\xBB\xBF" : "") + text;
  const std::size_t size = encoding == 3 ? 4 : 2;
  if (encoding == 2) options.encoding = "utf-16le";
  std::string bytes = encoding == 2 ? "" : integer_bytes(0xFEFF, size, encoding == 1);
  for (const char c : text) bytes += integer_bytes(static_cast<std::uint64_t>(c), size, encoding == 1);
  return bytes;
}

}  // namespace

TEST_CASE("tables in random dialects read back equal") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    Dice dice(seed);
    const Dialect dialect(dice);
    const std::size_t rows = dice.one_in(30) ? 700 : 12 + dice.below(30);
    const std::size_t channels = 1 + dice.below(4);
    const std::size_t axis = dice.below(3);

    std::string text = dice.one_in(3) ? "Exported by the logger" + dialect.line_end : "";
    if (dice.one_in(3)) text += "# gain 2, offset 0.5" + dialect.line_end + dialect.line_end;
    std::vector<std::string> cells(axis > 0 ? 1 : 0, "Time");
    for (std::size_t c = 0; c < channels; ++c) cells.push_back(fmt::format("lead_{}", c));
    if (dice.one_in(2)) text += dialect.line(cells);
    std::vector<double> values;
    for (std::size_t i = 0; i < rows; ++i) {
      cells.clear();
      if (axis == 1) cells.push_back(dialect.number(0.25 * static_cast<double>(i)));
      if (axis == 2) cells.push_back(fmt::format("2024-02-01T{:02}:{:02}:00", i / 60, i % 60));
      for (std::size_t c = 0; c < channels; ++c) {
        values.push_back(i > 0 && i + 1 < rows && dice.one_in(10) ? NAN : dice.sample());
        cells.push_back(dialect.number(values.back()));
      }
      text += dialect.line(cells);
    }
    if (dice.one_in(3)) text += dialect.line_end + "End of data" + dialect.line_end;

    INFO("seed ", seed, "\n", text.substr(0, 400));
    io::ReadOptions options{.column = "all"};
    const std::string bytes = in_random_encoding(text, dice, options);
    const std::string found = outcome(bytes, options);
    const bool lone_comma = dialect.decimal_comma && channels == 1 && axis == 0;
    if (lone_comma && found.find("either two columns or one number") != std::string::npos) {
      CHECK(outcome(text, {.decimal = "comma"}) == joined(values));
    } else {
      CHECK(found == joined(values));
    }
  }
}

TEST_CASE("damage to one row is an error, or leaves all other rows in place") {
  constexpr std::size_t rows = 14;
  for (unsigned seed = 0; seed < 1500; ++seed) {
    Dice dice(seed);
    const Dialect dialect(dice);
    const std::size_t channels = 1 + dice.below(3);
    const std::size_t damaged = 1 + dice.below(rows - 2);
    std::string text;
    std::vector<double> values;
    for (std::size_t i = 0; i < rows; ++i) {
      std::vector<std::string> cells;
      cells.reserve(channels);
      for (std::size_t c = 0; c < channels; ++c)
        cells.push_back(dialect.number(values.emplace_back(dice.sample())));
      std::string line = dialect.line(cells);
      if (i == damaged) {
        const std::size_t place = dice.below(line.size() - dialect.line_end.size());
        line.replace(place, dice.below(2),
                     dice.pick({"", "x", ",", ".", ";", " ", "\t", "\"", "-", ":", "?"}));
      }
      text += line;
    }
    INFO("seed ", seed, "\n", text);
    // A range of samples is read cell by cell, and a whole table by the quick way.
    const std::string whole = outcome(text, {.column = "all"});
    CHECK(whole == outcome(text, {.column = "all", .samples = "1:14"}));
    if (whole.starts_with("error")) continue;
    std::vector<double> found = io::parse_recording(text, {.column = "all"}).values;
    CHECK(found.size() == values.size());
    if (found.size() != values.size()) continue;
    std::copy_n(&values[damaged * channels], channels, &found[damaged * channels]);
    CHECK(joined(found) == joined(values));
  }
}

TEST_CASE("a written series reads back bit for bit") {
  std::mt19937_64 engine(1);
  for (const io::SeriesFormat format :
       {io::SeriesFormat::text, io::SeriesFormat::csv, io::SeriesFormat::npy}) {
    for (const std::size_t channels : {1U, 2U, 5U}) {
      std::vector<double> values(1500 * channels);
      for (double& value : values) {
        value = std::ldexp(static_cast<double>(engine() >> 11U) - 0x1p52,
                           static_cast<int>(engine() % 2000) - 1100);
      }
      values[7] = NAN;
      std::string bytes;
      io::encode_series(
          {values, channels}, [&](std::string_view piece) { bytes += piece; }, format);
      const io::Recording recording = io::parse_recording(bytes, {.column = "all"});
      CHECK(recording.channels == channels);
      CHECK(joined(recording.values) == joined(values));
    }
  }
}

}  // namespace clrecur::test
