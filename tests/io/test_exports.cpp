#include <chrono>
#include <functional>
#include <random>

#include "clrecur/io/write.hpp"
#include "support.hpp"

// Tables as instruments, archives, R and pandas write them.
namespace clrecur::test {
namespace {

using Spell = std::function<std::string(int)>;

std::string lines_of(int count, const Spell& line) {
  std::string text;
  for (int i = 0; i < count; ++i) text += line(i) + '\n';
  return text;
}

std::string wave_at(int i) { return fmt::format("{:.2f}", 5 * std::sin(i)); }

std::string kinds_of(std::string_view text, const io::ReadOptions& options = {}) {
  std::string kinds;
  for (const Caution& caution : io::parse_recording(text, options).cautions) kinds += caution.kind;
  return kinds;
}

std::ptrdiff_t count_missing(const std::vector<double>& values, const io::ReadOptions& options = {}) {
  std::string bytes;
  io::encode_series(
      {values, 1}, [&](std::string_view piece) { bytes += piece; }, io::SeriesFormat::npy);
  return std::ranges::count_if(io::parse_recording(bytes, options).values,
                               [](double v) { return std::isnan(v); });
}

std::string_view month_name(int i) {
  return std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec")
      .substr(3 * static_cast<std::size_t>(i % 12), 3);
}

/// `form` has the year, the month and the day.
std::string day_at(int day, const char* form = "{0}-{1:02}-{2:02}") {
  using namespace std::chrono;
  const year_month_day date = sys_days(2024y / January / 1) + days(day);
  return fmt::format(fmt::runtime(form), static_cast<int>(date.year()), static_cast<unsigned>(date.month()),
                     static_cast<unsigned>(date.day()));
}

}  // namespace

TEST_CASE("rows that are absent from even times are missing samples, however time is written") {
  const auto workday = [](int i) { return i / 5 * 7 + i % 5; };
  const std::pair<const char*, Spell> clocks[] = {
      {"time", [](int i) { return fmt::format("{}", i); }},
      {"time", [](int i) { return fmt::format("{}", 500 - i); }},
      {"time", [](int i) { return fmt::format("{:.2f}", i / 100.0); }},
      {"time", [](int i) { return fmt::format("{:.3f}", i / 256.0); }},
      {"clock", [](int i) { return fmt::format("{:.4f}", 1.7e9 + (i + 0.1 * std::sin(i * i)) / 50); }},
      {"Sample Index", [](int i) { return fmt::format("{}", (i + 100) % 128); }},
      {"time", [](int i) { return fmt::format("{:02}:{:02}", (23 + i / 60) % 24, i % 60); }},
      {"time", [](int i) { return fmt::format("{}:{:02}.0", i / 60, i % 60); }},
      {"time", [](int i) { return fmt::format("9{:02}{:02}", i / 60, i % 60); }},
      {"year", [](int i) { return fmt::format("{}", 1900 + i); }},
      {"date", [](int i) { return fmt::format("{}-07-01", 1800 + i); }},
      {"date", [](int i) { return fmt::format("{}-{:02}", 1990 + i / 12, i % 12 + 1); }},
      {"date", [](int i) { return fmt::format("{}/1/{}", i % 12 + 1, 1990 + i / 12); }},
      {"date", [](int i) { return fmt::format("{}{:02}", 1990 + i / 12, i % 12 + 1); }},
      {"year,month", [](int i) { return fmt::format("{},{}", 1990 + i / 12, i % 12 + 1); }},
      {"date", [](int i) { return day_at(i); }},
      {"date", [](int i) { return day_at(7 * i); }},
      {"date", [](int i) { return day_at(i, "{2}.{1}.{0}"); }},
      {"date", [](int i) { return day_at(i, "{1}/{2}/24"); }},
      {"date", [](int i) { return day_at(i, "{0}{1:02}{2:02}"); }},
      {"YR,MO,DY", [](int i) { return day_at(i, "{0},{1},{2}"); }},
      {"date", [&](int i) { return day_at(workday(i)); }},
      {"date", [&](int i) { return day_at(workday(i) - 1); }},
      {"date", [&](int i) { return day_at(workday(i), "{0}{1:02}{2:02}"); }},
      {"date", [&](int i) { return fmt::format("{}T{:02}:00+0100", day_at(workday(i / 24)), 1 + i % 24); }},
      {"date",
       [](int i) {
         return fmt::format("{} Jan 2024 {}:00 {}M", 1 + i / 24, (i + 11) % 12 + 1, "AP"[i % 24 / 12]);
       }},
      {"date", [](int i) { return fmt::format("{}Q{}", 1950 + i / 4, i % 4 + 1); }},
      {"date", [](int i) { return fmt::format("{}-{}", month_name(i), 60 + i / 12); }},
      {"date",
       [](int i) {
         return fmt::format("{}-{}", month_name(std::stoi(day_at(59 + i + 1, "{1}")) - 1),
                            day_at(59 + i + 1, "{2:02}"));
       }},
      {"", [](int i) { return fmt::format("{} days {:02}:00:00", i / 24, i % 24); }},
      {"date", [](int i) { return fmt::format("Mon Jan {:2} {:02}:00:00 2024", 1 + i / 24, i % 24); }},
      {"date",
       [](int i) {
         const int hour = i < 50 ? i : i + 1;
         return fmt::format("{} {:02}:00 E{}T", day_at(hour / 24), hour % 24, i < 50 ? 'S' : 'D');
       }},
      {"date", [](int i) { return fmt::format("{}{:02}", day_at(i / 24, "{0}{1:02}{2:02}"), i % 24); }},
      {"YEAR,DOY", [](int i) { return fmt::format("{},{}", 2021 + (i + 300) / 365, (i + 300) % 365 + 1); }},
      {"date,time", [](int i) { return fmt::format("{},{}:00", day_at(i / 24), i % 24); }}};
  constexpr int rows = 150;
  std::mt19937 engine(1);
  for (const auto& clock : clocks) {
    for (const unsigned odds : {0U, 30U, 5U}) {
      const std::string header = std::string(clock.first) + ",x\n";
      std::string holed = header;
      std::string marked = "x\n";
      std::string closed = "x\n";
      for (int i = 0; i < rows; ++i) {
        const bool absent = odds > 0 && i > 1 && i < rows - 1 && (i == 70 || engine() % odds == 0);
        if (!absent) holed += clock.second(i) + ',' + wave_at(i) + '\n';
        if (!absent) closed += wave_at(i) + '\n';
        marked += absent ? "NA\n" : wave_at(i) + '\n';
      }
      INFO(holed.substr(0, 90), odds);
      REQUIRE(outcome(holed) == outcome(marked));
      CHECK(outcome(holed, {.samples = "20:140:3"}) == outcome(marked, {.samples = "20:140:3"}));
      CHECK(outcome(holed, {.gaps = io::Gaps::close}) == outcome(closed));
      CHECK((kinds_of(holed).find("absent-rows") != std::string::npos) == (odds > 0));
      CHECK(kinds_of(holed).find("irregular") == std::string::npos);
    }
  }
}

TEST_CASE("absent samples get their times, in any format and layout") {
  const io::Recording months =
      io::parse_recording("2024-01-31,5\n2024-02-29,3\n2024-03-31,4\n2024-07-31,1\n");
  CHECK(joined(months.values) == "5 3 4 NA NA NA 1");
  CHECK(months.time(4) - months.time(0) == doctest::Approx(121).epsilon(0.01));
  const io::Recording days = io::parse_recording("2024-01-03,5\n2024-01-04,3\n2024-01-05,4\n2024-01-09,1\n");
  CHECK(joined(days.times) == "0 1 2 5 6");
  CHECK(io::parse_recording("date,x\n20240129,5\n20240130,3\n20240131,4\n20240202,1\n").time(3) == 20240201);
  CHECK(io::parse_recording("t,x\n0,5\n1,7\n2,6\n9,1\n", {.samples = "2:5"}).time(3) == 4);
  check_values(
      {{"year a b\n2001 1 2\n2002 4 9\n2003 7 1\n2005 3 8\n", "1 2 4 9 7 1 NA NA 3 8", {.flatten = true}},
       {"t,s\n0,a\n1,b\n2,a\n4,b\n", "0 1 0 NA 1", {.categorical = true}}});
  check_errors({{"t,x\n0,5\n1,7\n2,6\n1e9,1\n", "<gaps close>"}});

  std::vector<double> table;
  for (int i = 0; i < 20; ++i) table.insert(table.end(), {i + (i > 9 ? 2.0 : 0.0), std::sin(i)});
  std::string bytes;
  io::encode_series(
      {table, 2}, [&](std::string_view piece) { bytes += piece; }, io::SeriesFormat::npy);
  CHECK(outcome(bytes, {.samples = "10:13"}) == joined({std::sin(9), NAN, NAN, std::sin(10)}));
}

TEST_CASE("events, rounded times and row numbers have no holes") {
  const auto table = [](const char* header, const Spell& time) {
    return header + lines_of(200, [&](int i) { return time(i) + ',' + wave_at(i); });
  };
  std::mt19937 engine(2);
  double beat = 0;
  const auto beats = [&](int i) {
    return fmt::format("{:.3f}", beat += i == 90 ? 1.7 : 0.8 + 0.1 * std::sin(i / 15.0));
  };
  const auto events = [&](int) { return fmt::format("{}", beat += 1 + static_cast<double>(engine() % 40)); };
  for (const std::string& text : {table("time,x\n", beats), table("time,x\n", events),
                                  table(",x\n", [](int i) { return fmt::format("{}", i + i / 50); })}) {
    CHECK(io::parse_recording(text).length() == 200);
    CHECK(kinds_of(text) == "irregular-times");
  }
  for (const double rate : {30.0, 60.0, 90.0}) {
    const std::string text = table("time,x\n", [&](int i) { return fmt::format("{:.2f}", i / rate); });
    CHECK(io::parse_recording(text).length() == 200);
    CHECK(kinds_of(text).empty());
  }
  for (const double rate : {550.0, 600.0, 750.0, 960.0}) {
    const auto stamp = [&](int i) { return fmt::format("{:.0f}", 1.7e12 + 1000 * i / rate); };
    CHECK(io::parse_recording(table("time (ms),x\n", stamp)).length() == 200);
    CHECK(kinds_of(table("time (ms),x\n", stamp)) == (rate > 550 ? "irregular-times" : ""));
  }
}

TEST_CASE("holes are found among rounded times, and beside a time that is wrong") {
  const auto table = [](const Spell& time) {
    return "time,x\n" + lines_of(300, [&](int i) { return time(i < 150 ? i : i + 50) + ',' + wave_at(i); });
  };
  const auto with = [](int place, const char* odd) {
    return [=](int i) { return i == place ? odd : fmt::format("{}", i); };
  };
  const std::string expected = outcome(table(with(-1, "")));
  for (const Spell& time :
       std::initializer_list<Spell>{with(0, ""), with(40, ""), with(40, "4"), with(40, "400"),
                                    [](int i) { return fmt::format("{}", i < 60 ? i : i - 10); },
                                    [](int i) { return fmt::format("{:.2f}", i / 60.0); }}) {
    INFO(time(0), " ", time(40), " ", time(70));
    CHECK(outcome(table(time)) == expected);
  }
  CHECK(io::parse_recording(table(with(-1, ""))).length() == 350);
  const auto huddled = [](int i) {
    return fmt::format("{:.2f},{}", (i + std::clamp(i / 3 - 30, 0, 4)) / 100.0, wave_at(i));
  };
  CHECK(io::parse_recording("time,x\n" + lines_of(300, huddled)).length() == 304);
}

TEST_CASE("totals, counters and headers that look like samples are none") {
  const std::string samples = lines_of(40, wave_at);
  const std::string dated = lines_of(40, [](int i) { return day_at(i) + ',' + wave_at(i); });
  const std::string counted =
      lines_of(40, [](int i) { return fmt::format("{},{},{}", day_at(i), 70 + i, wave_at(i)); });
  for (const std::string& text : {"date,x\n" + dated + ",500\n,12.5\n", "date,RECORD,x\n" + counted}) {
    CHECK(outcome(text) == outcome(samples));
    CHECK(outcome(text, {.samples = "2:"}) == outcome(samples, {.samples = "2:"}));
    CHECK(io::parse_recording(text).epoch);
  }

  const auto column = [](const char* form, double mean) {
    return lines_of(40, [&](int i) { return fmt::format(fmt::runtime(form), mean + std::sin(i * i + 1)); });
  };
  for (const std::string& text : {column("{}", 10), column("{:.2f}", 0)})
    CHECK(outcome("0\n" + text) == outcome(text));
  CHECK(kinds_of("0\n" + column("{}", 0)) == "possible-header");
  const std::string sine = lines_of(40, [](int i) { return fmt::format("{}", std::sin(i / 10.0)); });
  CHECK(io::parse_recording(sine).length() == 40);
  CHECK(kinds_of(sine).empty());
  check_holds(outcome("40\n" + column("{:.2f}", 10)), "<skip_lines>");

  const io::ReadOptions labels{.categorical = true};
  CHECK(outcome("word\nto\nbe\nor\n", labels) == "0 1 2");
  check_holds(outcome("b\n#a\nc\n#a\nb\n", labels), "a comment or a label");
  CHECK(outcome("b\n\"#a\"\n# next\nb\n# next\nb\n", labels) == "0 1 0 0");
}

TEST_CASE("a named zone has its offset, and days without a year are no years") {
  const io::Recording zoned = io::parse_recording("t,x\n2024-01-01 07:00 EST,1\n2024-01-01 08:00 EST,5\n");
  CHECK(zoned.utc_offset == -5 * 3600.0);
  CHECK(*zoned.epoch - *zoned.utc_offset == 1704110400);
  const auto day = [](int i) { return fmt::format("Jan-{:02},{}", i + 1, wave_at(i)); };
  CHECK_FALSE(io::parse_recording("date,x\n" + lines_of(31, day)).epoch);
}

TEST_CASE("a column that may be a time is doubted aloud") {
  const auto total = [](int i) { return fmt::format("{:.2f},{}", 10 * i + std::sin(i * i), wave_at(i)); };
  CHECK(kinds_of("total,x\n" + lines_of(40, total)) == "column-left-out");
  CHECK(kinds_of("total,x\n" + lines_of(40, total), {.column = "x"}).empty());
  const auto week = [](int i) { return fmt::format("2024-W{:02},{}", i + 1, wave_at(i)); };
  CHECK(kinds_of("date,x\n" + lines_of(40, week)) == "unread-times");
}

TEST_CASE("sentinels are missing samples, and true values are not") {
  std::mt19937 engine(3);
  const auto uniform = [&](unsigned count) { return static_cast<double>(engine() % count); };
  const auto series = [](const std::function<double(int)>& value, std::optional<double> sentinel = {}) {
    std::vector<double> values;
    values.reserve(400);
    for (int i = 0; i < 400; ++i) values.push_back(sentinel && i % 37 == 9 ? *sentinel : value(i));
    return values;
  };
  const auto wave = [](int i) { return 20 * std::sin(i * 0.3); };
  for (const double sentinel :
       {-9999.0, -99.99, static_cast<double>(-99.99F), -99.0, 999.9, 9999.0, -7999.0, -32768.0, 1e20}) {
    CHECK(count_missing(series(wave, sentinel)) == 11);
    CHECK(count_missing(series(wave, sentinel), {.missing = {"none"}}) == 0);
  }
  for (const auto& [lone, missing] : {std::pair(9.96921e36, 1), std::pair(-1e20, 1), std::pair(-32768.0, 0)})
    CHECK(count_missing(series([&, lone = lone](int i) { return i == 7 ? lone : wave(i); }, std::nullopt)) ==
          missing);
  const std::function<double(int)> never_negative[] = {
      [&](int) { return uniform(1000) / 100; }, [&](int) { return 60 + uniform(40); },
      [&](int) { return 1 + uniform(5); }, [&](int) { return std::max(0.0, uniform(60) - 40); },
      [](int i) { return std::round(50 + 50 * std::sin(i * 0.05)); }};
  for (const auto& value : never_negative) CHECK(count_missing(series(value, -1)) == 11);

  const std::function<double(int)> truly[] = {
      [&](int) { return 2 * uniform(2) - 1; },
      [&](int) { return uniform(3) - 1; },
      [&](int) { return uniform(12) - 1; },
      [&, stage = 0.0](int i) mutable { return i % 5 == 0 ? stage = uniform(7) - 1 : stage; },
      [&](int) { return uniform(100); },
      [&](int) { return uniform(199) - 99; },
      [&](int) { return 999 * uniform(2); },
      [](int i) { return std::max(-1.0, 2 * std::sin(i)); },
      [](int i) { return i == 7 ? 99 : 20 + i % 9; },
      [](int i) { return std::round(20 + 21.4 * std::sin(i * 0.05)); }};
  for (const auto& value : truly) CHECK(count_missing(series(value)) == 0);
  CHECK(count_missing(series([](int) { return 0; }, -9999)) == 11);
  check_values({{"3\n-999\n4\n9999\n5\n", "3 NA 4 NA 5"},
                {"a,b\n3,-1500\n-999,-999\n4,200\n", "3 -1500 NA -999 4 200", {.column = "all"}},
                {"3\n-999\n4\n", "0 1 2", {.categorical = true}}});
}

TEST_CASE("numbers above the samples are no samples") {
  const std::string samples = lines_of(20, wave_at);
  const io::Recording wrist = io::parse_recording("1700000000.000\n64.000\n" + samples);
  CHECK(joined(wrist.values) == outcome(samples));
  CHECK(wrist.sampling_rate == 64.0);
  CHECK(wrist.epoch == 1.7e9);
  for (const std::string above : {"1700000000\n", "1700000000\n64\n", "1000\n", "1\n4096\n"}) {
    check_holds(outcome(above + samples), "<skip_lines>");
    CHECK(outcome(above + samples, {.header = io::Header::no}).ends_with(outcome(samples)));
  }
  CHECK(outcome("9999\n" + samples) == "NA " + outcome(samples));
  CHECK(outcome("730.25\n" + samples) == "730.25 " + outcome(samples));
}

TEST_CASE("headers of several rows, repeated or quoted") {
  constexpr std::string_view groups = "Unit,,\n250,,\n,left,right\nt,x,y\ns,V,V\n0,5,1\n1,7,2\n2,6,9\n";
  check_values({{groups, "5 7 6", {.column = "x"}},
                {groups, "1 2 9", {.column = "right"}},
                {"Title=\ta\tb\nRange=\t10 V\t5 V\nTop=\t10\t5\n0\t5\t1\n1\t7\t2\n2\t6\t9\n",
                 "1 2 9",
                 {.column = "b"}},
                {"'t','a','b'\n's','mV','mV'\n0,5,1\n1,7,2\n", "1 2", {.column = "b"}},
                {"t,x\ns,V\n0,5\n1,7\n\nt,x\ns,V\n2,6\n", "5 7 6"},
                {"Daily report\n\"\"\n5\n7\n", "5 7"},
                {"x\n5\n7\n\nx\n6\n", "5 7 6"}});
  CHECK(io::parse_recording(groups, {.column = "x"}).units[0] == "V");
  CHECK(kinds_of("x\n5\n7\nx\n6\n") == "joined-rows");
}

TEST_CASE("words from R and pandas") {
  const io::ReadOptions labels{.categorical = true};
  check_values(
      {{",0\n0,red\n1,tan\n2,red\n", "0 1 0", labels},
       {",word\n7,red\n2,tan\n5,red\n", "0 1 0", labels},
       {"0\nred\ntan\nred\n", "0 1 0", labels},
       {"\"x\"\n\"red\"\n\"tan\"\n\"red\"\n", "0 1 0", labels},
       {"x\n1 red\n2 tan\n3 red\n", "0 1 0", labels},
       {"\"x\"\n\"1\" \"dark red\"\n\"2\" \"tan\"\n\"3\" \"dark red\"\n", "0 1 0", labels},
       {"x\ny\nz\ny\n", "0 1 2 1", labels},
       {"go\na\nb\na\nb\na\nb\na\nb\n", "0 1 2 1 2 1 2 1 2", {.categorical = true, .categories = {"go"}}},
       {"9007199254740992\n9007199254740993\n+9007199254740992\n", "0 1 0", labels}});
  const std::string rows =
      lines_of(12, [](int i) { return fmt::format("{},{}", i, i % 3 == 0 ? "red" : "tan"); });
  CHECK(outcome("Report,\n,\nid,state\n" + rows, labels) == outcome(rows, labels));
  CHECK(outcome("who\n" + lines_of(9, [](int) { return "7"; }), labels) == "0 0 0 0 0 0 0 0 0");
  const std::string ids = integer_bytes(1ULL << 60U, 8) + integer_bytes((1ULL << 60U) + 1, 8);
  CHECK(outcome(ids + ids, {.categorical = true, .raw_type = io::RawType::int64}) == "0 1 0 1");
  check_errors({{"state\na\nb\na\nb\na\nb\na\nb\n", "<header yes>", labels},
                {",0\n0,red\n1,tan\n2,red\n", "<categorical>"},
                {"\"x\"\n\"1\" \"red\"\n\"2\" \"tan\"\n\"3\" \"red\"\n", "<categorical>"},
                {"1,red\n2,tan\n3,red\n", "<categorical>"}});
}

TEST_CASE("values decide between a signal and a time or an index") {
  const auto channels = [](const char* header, const Spell& row) {
    const std::string text = header + lines_of(700, [&](int i) { return row(i) + ',' + wave_at(i); });
    return io::parse_recording(text, {.column = "all"}).channels;
  };
  for (const char* header : {"index,x\n", "day,x\n", "time,x\n"}) {
    CHECK(channels(header, [](int i) { return wave_at(i * i); }) == 2);
    CHECK(channels(header, [](int i) { return fmt::format("{:.0f}", 9 + 9 * std::sin(i * 0.2)); }) == 2);
    CHECK(channels(header, [](int i) { return fmt::format("{}", i % 30); }) == 1);
  }
  CHECK(channels("year,index,x\n", [](int i) { return fmt::format("{},{}", 1300 + i, i * i); }) == 2);
  CHECK(channels("y,lsl,x\n",
                 [](int i) { return fmt::format("{},{}", wave_at(i * i), 1.7e9 + i - i % 4); }) == 2);
  CHECK(channels("", [](int i) { return fmt::format("{}", i % 256); }) == 1);
  CHECK(channels("", [](int i) { return day_at(i, "{0},{1},{2},") + fmt::format("{}", 2024 + i / 366.0); }) ==
        1);
}

TEST_CASE("what spreadsheets and keyboards leave in cells") {
  check_values({{"1\n#####\n#SPILL!\n#HIÁNYZIK\n#N/D\nErr:502\n# note\n2\n", "1 NA NA NA NA NA 2"},
                {"#####\n#FS 250\n1 5\n#####\n7 2\n#### 3\n", "5 2 3", {.column = "2"}},
                {"x\n１２.５\n－３\n7\n", "12.5 -3 7"}});
  check_errors({{"t;x\n0;5,639\n1;5,712\n2;6,100\n", "<decimal point> or <decimal comma>"},
                {"{\n \"x\": [\n 1,\n 2\n ]\n}\n", "JSON"},
                {"[{\"x\": 1},\n{\"x\": 2}]", "JSON"},
                {"[[1, 2], [3, 4]]", "JSON"}});
}

}  // namespace clrecur::test
