#include "support.hpp"

namespace clrecur::test {

TEST_CASE("a lone column or row is the signal, even a ramp") {
  check_values({{"0\n1\n2\n3\n", "0 1 2 3"},
                {"0 1 2 3", "0 1 2 3"},
                {"0,1,2,3\n", "0 1 2 3"},
                {"1;2;3;\n", "1 2 3"},
                {"[1, 2, 3.5]\n", "1 2 3.5"},
                {"pulse,7,5,9\n", "7 5 9"},
                {"5\n", "5"}});
}

TEST_CASE("numbers are read as people and programs spell them") {
  check_values({{"+1\n\u22122\n1D3\n2.5d-1\n1e-999\n.5\n5.\n1E+2\n", "1 -2 1000 0.25 0 0.5 5 100"},
                {"1,234.5\n12.5\n2,000.25\n", "1234.5 12.5 2000.25"},
                {"a;b\n1.234,5;1\n2.000,25;7\n", "1234.5 2000.25", {.column = "a"}},
                {"a;b\n1\u00A0234,5;1\n2'000,25;7\n", "1234.5 2000.25", {.column = "a"}},
                {"t;x\n0.001;2,5\n0.002;3,5\n0.003;1,5\n", "2.5 3.5 1.5"},
                {"1,5 2,5\n3,5 1,5\n", "2.5 1.5", {.column = "2"}},
                {"\"1,5\",7\n\"2,25\",8\n", "1.5 2.25", {.column = "1"}},
                {"\"1,234\"\n\"2,345\"\n", "1234 2345", {.decimal = "point"}}});
  check_errors({{"\"1,234\"\n\"2,345\"\n", "<decimal point> or <decimal comma>"},
                {"1.5\n2,5\n3.5\n", "line 2, column 1: '2,5'"},
                {"1.5\n2,500\n3.5\n", "line 2, column 1: '2,500'"},
                {"1\n12 345\n3\n4\n", "line 2"},
                {"1\n0x10\n3\n", "'0x10' is not a number"},
                {"1\n--2\n3\n", "'--2' is not a number"}});
}

TEST_CASE("a comma between digits is settled by evidence, or else by the user") {
  check_errors({{"1,5\n2,7\n1,3\n", "<delimiter comma> or <decimal comma>"},
                {"1,5\n2,7\n1,3\n", "<decimal comma>", {.column = "1"}}});
  check_values({{"1,5\n2,7\n1,3\n", "1.5 2.7 1.3", {.decimal = "comma"}},
                {"1,5\n2,7\n1,3\n", "1 2 1", {.column = "1", .delimiter = "comma"}},
                {"1,5\n2,7\n1,3\n", "5 7 3", {.column = "2"}},
                {"1,5\n2,7\n3,3\n", "5 7 3"},
                {"1,5\n2\n1,3\n", "1.5 2 1.3"},
                {"1,05\n2,50\n", "1.05 2.5"},
                {"rr\n1,5\n2,7\n1,3\n", "1.5 2.7 1.3"},
                {"a,b\n1,5\n7,3\n", "1 7", {.column = "a"}}});
}

TEST_CASE("gaps are never closed up") {
  check_values({{"1\n\n2\nNA\n3\n\n\n", "1 NA 2 NA 3"},
                {"NA\nnan\n1\n#N/A\n2\nNaN\n", "NA NA 1 NA 2 NA"},
                {"x\n\"\"\n1\n\"\"\n3\n", "NA 1 NA 3"},
                {"1,2,,4", "1 2 NA 4"},
                {"a,b\n1,\n,\n3,4\n,\n,\n", "1 NA NA NA 3 4", {.column = "all"}},
                {"t\tx\n0\t1\n1\t\n2\t3\n", "1 NA 3"},
                {"1\n-9\n3\nM\n-99.00\n4\n", "1 NA 3 NA NA 4", {.missing = {"-9", "M", "-99"}}},
                {"1\n-inf\n3\n", "1 NA 3", {.missing = {"inf"}}},
                {"1\n\n2\n\n3\n\n\n\n4\n", "1 2 3 NA 4"},
                {"t,x\n0,5\n\n1,7\n,\n2,6\n", "5 7 6"}});
  check_notes({{"1\n\n2\n3\n", "line 2 is empty, and is read as a missing sample"},
               {"1\n#7\n2\n3\n", "skipped 1 comment between rows, the first above line 3"}});
}

TEST_CASE("damage inside a table is an error that names the line") {
  check_errors({{"1\nabc\n2\n", "line 2, column 1: 'abc' is not a number"},
                {"1\n2\n3x\n", "line 3, column 1: '3x'"},
                {"value\nabout 1.5\n2\n3\n", "line 2"},
                {"a,b\nx1,2\n3,4\n5,6\n", "line 2", {.column = "a"}},
                {"1 2\n3 4 5\n6 7\n8 9\n", "line 2 has 3 cells where most rows have 2", {.column = "1"}},
                {"1 2\n3\n6 7\n8 9\n", "line 2 has 1 cell", {.column = "1"}},
                {"time,x\n0,5\n1,7\ntime,x\n0,3\n", "line 5, where time starts again", {.column = "x"}},
                {"1\n2\n3\n1 2\n3 4\n5 6\n7 8\n", "line 1 has 1 cell", {.column = "1"}},
                {"t,x\n0,5\n1,Inf\n2,3\n", "line 3, column 2 is 'Inf': an infinity"},
                {"1\n1e999\n", "line 2, column 1 is '1e999': an infinity"},
                {"1,2,x,4", "line 1, column 3"},
                {"", "the file is empty"},
                {"# nothing\n\n", "no samples"},
                {"a,b\n", "found no numbers"},
                {"t,x\n0,NA\n1,NA\n", "every sample of 'x' is missing", {.column = "x"}},
                {"\1\2\3\4\5\6", "binary"},
                {"PK\3\4", "ZIP"}});
  const std::string zeros = std::string(5000, '\n') + "1\n2" + '\0';
  check_holds(outcome(zeros), "line 5002 holds a zero byte");
}

TEST_CASE("titles, units and footers are skipped with a note") {
  check_values({{"Report 7\nRate,250,Hz\n\nt,x\n0,5\n1,7\n2,6\nTotal,18\nEnd\n", "5 7 6"},
                {"Report,,\n,,\nsite,x,y\nA,5,1\nB,7,2\nTotal,12,3\n", "5 7", {.column = "x"}},
                {"Report\n\"\"\nx\n5\n7\n", "5 7"},
                {"t,x\n-,-\n0,5\n1,7\n", "5 7"},
                {"sep=;\na;b\n1;2\n3;4\n", "2 4", {.column = "b"}},
                {"| t | x |\n|---|---|\n| 0 | 5 |\n| 1 | 3 |\n", "5 3"},
                {"% a\n// b\n1 # one\n2\n", "1 2"},
                {"x,note\n1,\"two\nlines, here\"\n2,ok\n", "1 2"},
                {"x,note\n1,\"open\n2,\"shut\"\n3,ok\n", "1 2 3"},
                {"9\n8\n1\n2\n7\n", "1 2", {.skip_lines = 2, .skip_footer = 1}}});
  check_notes({{"Title\nMore of it\nt,x\n0,5\n1,7\n", "skipped lines 1 to 2, starting 'Title'"},
               {"1\n2\n3\nabc\n", "skipped line 4: 'abc'"}});
  const io::Recording recording = io::parse_recording("Time;U\n[s];[mV]\n0;5\n0,5;7\n1;6\n");
  CHECK(recording.names == std::vector<std::string>{"U"});
  CHECK(recording.units == std::vector<std::string>{"mV"});
  CHECK(recording.time_name == "Time (s)");
  CHECK(recording.sampling_rate == 2.0);
}

TEST_CASE("headers of numbers") {
  check_values({{",0,1\n0,1.5,2.5\n1,3.5,1.5\n2,1.0,7.5\n", "1.5 3.5 1", {.column = "2"}},
                {"0,1,2,3\n.5,.6,.7,.8\n.1,.9,.2,.3\n", "0.6 0.9", {.column = "2"}},
                {"0,1\n1.5,2.5\n3.5,1.5\n", "0 1.5 3.5", {.column = "1"}},
                {"400 550\n1.5 2.5\n3.5 1.5\n", "2.5 1.5", {.column = "550", .header = io::Header::yes}}});
  check_notes({{"0,1\n1.5,2.5\n3.5,1.5\n", "header yes", {.column = "1"}}});
}

TEST_CASE("a time or index column is never taken silently") {
  check_values({{"0 5\n0.5 3\n1 4\n", "5 3 4"},
                {"5 0\n3 1\n4 2\n", "5 3 4"},
                {"0 0\n1 1\n2 4\n3 9\n", "0 1 4 9"},
                {",x\n0,5\n1,3\n2,9\n", "5 3 9"},
                {"\"x\"\n\"1\" 5\n\"2\" 3\n\"3\" 8\n", "5 3 8"},
                {"31.01.2024;A;5\n01.02.2024;B;3\n", "5 3"},
                {"year,month,x\n2020,12,5\n2021,1,3\n", "5 3"},
                {"t,a,b\n0,5,1\n1,3,9\n2,4,2\n", "5 1 3 9 4 2", {.column = "all"}}});
  check_errors({{"t,a,b\n0,5,1\n1,3,9\n2,4,2\n", "1 't' (time or index), 2 'a', 3 'b'"},
                {"T,p\n21,5\n19,3\n20,4\n", "2 columns could be the signal"}});
  check_notes({{"0 5\n1 3\n2 4\n", "using column 2; column 1 holds a time or an index"},
               {"0 5\n1 3\n2 4\n", "column 1 is read as a signal, but", {.column = "1"}},
               {"time\n0\n1\n2\n", "looks like a time"}});
}

TEST_CASE("the time axis") {
  const io::Recording even = io::parse_recording("t x\n10 5\n10.25 3\n10.5 4\n10.75 1\n", {.samples = "2:"});
  CHECK(even.first_sample == 1);
  CHECK(even.time(2) == 10.75);
  CHECK(even.times.empty());
  const io::Recording months = io::parse_recording("2024-01-01,5\n2024-02-01,3\n2024-03-01,4\n2024-07-01,1\n",
                                                   {.gaps = io::Gaps::close});
  CHECK(joined(months.times) == "0 31 60 182");
  CHECK(months.time_name == "days since 2024-01-01");
  CHECK(io::parse_recording("2024-03-31T01:59:59.5+01:00,5\n2024-03-31T03:00:00+02:00,3\n").sampling_rate ==
        2.0);
  CHECK(io::parse_recording("1\n2\n3\n4\n5\n", {.samples = "3::2", .sampling_rate = 4}).time(1) == 1.0);
}

TEST_CASE("columns go by name, number and range") {
  constexpr std::string_view table = "a,\"b, c\",ECG (mV),d,d\n1,2,3,4,5\n6,7,8,9,0\n";
  check_values({{table, "3 1 8 6", {.column = "3,a"}},
                {table, "2 7", {.column = "b, c"}},
                {table, "3 8", {.column = "ecg"}},
                {table, "1 3 5 6 8 0", {.column = "1:5:2"}},
                {table, "4 5 9 0", {.column = "4:"}},
                {table, "6 7 8", {.column = "a:ECG", .samples = "2:2"}},
                {"# t x y\n0 5 1\n1 3 2\n", "1 2", {.column = "y"}}});
  check_errors({{table, "columns 4 and 5 are both named 'd'", {.column = "d"}},
                {table, "the file has 5 columns", {.column = "2:6"}},
                {table, "no column is named 'z'. The columns are: 1 'a'", {.column = "z"}},
                {table, "twice", {.column = "1,a"}},
                {table, "reaches sample 3, but the file has 2", {.column = "a", .samples = "1:3"}},
                {"y;y;a;b;\n1 5 7\n2 6 8\n", "line 1 does not fit the 3 columns", {.column = "a"}}});
  for (const io::ReadOptions& options : std::vector<io::ReadOptions>{{.column = "0"},
                                                                     {.column = "1,,2"},
                                                                     {.column = "3:2"},
                                                                     {.samples = "0:5"},
                                                                     {.samples = "7"},
                                                                     {.samples = "1:9:0"},
                                                                     {.sampling_rate = 0},
                                                                     {.encoding = "klingon"},
                                                                     {.delimiter = "commas"},
                                                                     {.decimal = ";"},
                                                                     {.raw_channels = 0}}) {
    CHECK_THROWS_AS(io::validate(options), OptionError);
  }
}

TEST_CASE("flattening reads row by row") {
  constexpr std::string_view years = "2001 2003\n2001 1 2 3\n2002 4 5 6\n2003 7 8 9\n-99\nSource: here\n";
  check_values(
      {{"2001 1 2 3\n2002 4 9 6\n2003 7 1 2\n2004 5\n", "1 2 3 4 9 6 7 1 2 5", {.flatten = true}},
       {"2001 1 2\n2002 4 9\n2003 7 1\n", "2 4 9", {.column = "2:3", .samples = "2:4", .flatten = true}},
       {"0 1 2\n3 4 5\n6 7 8\n9\n", "0 1 2 3 4 5 6 7 8 9", {.flatten = true}},
       {"a 1 2 3\nb 4 5 6\n", "4 5 6", {.column = "b", .layout = io::Layout::rows}}});
  check_values({{years, "1 2 3 4 5 6 7 8 9", {.column = "2:4", .flatten = true}}});
  check_errors({{"2001 1 2\n2002 4\n2003 7 1\n", "line 2 has 2 cells", {.column = "2:3", .flatten = true}}});
}

TEST_CASE("labels become codes, which two files can share") {
  const io::ReadOptions labels{.categorical = true};
  check_values({{"a\nb\n\na\nNA\nnone\n", "0 1 NA 0 NA 2", labels},
                {"a b a c", "0 1 0 2", labels},
                {"W\n1\n2\nR\n1.0\nW\n", "0 1 2 3 1 0", labels},
                {"deep sleep\nREM\ndeep sleep\n", "0 1 0", labels},
                {"t,state\n0,a\n1,b\n2,a\n", "0 1 0", labels},
                {"p,q\na,x\nb,x\n", "0 0", {.column = "q", .categorical = true}},
                {"the cat sat\non the\nmat\n", "0 1 2 3 0 4", {.flatten = true, .categorical = true}}});
  const io::Recording first = io::parse_recording("sit\nwalk\nsit\n", labels);
  const io::Recording second =
      io::parse_recording("run\nwalk\nsit\n", {.categorical = true, .categories = first.categories});
  CHECK(joined(second.values) == "2 1 0");
  CHECK(second.categories == std::vector<std::string>{"sit", "walk", "run"});
}

TEST_CASE("an error carries the option at fault") {
  const auto option = [](std::string_view text, const io::ReadOptions& options) -> std::string {
    try {
      io::parse_recording(text, options);
    } catch (const Error& error) {
      CHECK_MESSAGE(std::string(error.what()).find("--") == std::string::npos, error.what());
      return std::string(error.option());
    }
    return "no error";
  };
  CHECK(option("a,b\n5,1\n3,9\n", {}) == "column");
  CHECK(option("1\n2\n", {.column = "3"}) == "column");
  CHECK(option("1\n2\n", {.samples = "2:1"}) == "samples");
  CHECK(option("1\n2\n", {.samples = "1:3"}) == "samples");
  CHECK(option("1\n2\n", {.sampling_rate = -1}) == "sampling_rate");
  CHECK(option("1\nx\n2\n", {}) == "missing");
  CHECK(option("1\ninf\n2\n", {}) == "missing");
  CHECK(option("a\nb\n", {}) == "categorical");
  CHECK(option("1 2\n3 4 5\n6 7\n8 9\n", {.column = "1"}) == "delimiter");
  CHECK(option("abc", {.raw_type = io::RawType::int16}) == "raw_type");
  CHECK(option("abc", {.raw_type = io::RawType::int8, .raw_offset = 3}) == "raw_offset");
}

TEST_CASE("the columns of a table are listed without reading its rows") {
  const io::TextColumns columns = io::parse_columns("Title\nt;\"a;b\";c\n0;1,5;2\n1;x;3\n2;2,5;1\n");
  CHECK(columns.names == std::vector<std::string>{"t", "a;b", "c"});
  CHECK(columns.delimiter == ";");
  CHECK(io::parse_columns("x\n1\n2\n").delimiter == "none");
  CHECK(io::parse_columns("1 2\n3 5\n").names.empty());
  CHECK(io::parse_columns("a,b\n1,2\n", {.raw_type = io::RawType::int8}).names.empty());
}

TEST_CASE("names and messages are valid UTF-8 with no control characters") {
  CHECK(io::parse_recording("Z\xFCrich\n1\n2\n").names[0] == "Z\u00FCrich");
  CHECK(io::parse_recording({"\xFF\xFE\x3D\xD8\x00\xDE\n\0001\0", 10}).names[0] == "\U0001F600");
  check_holds(outcome("1\na\33[2J\n2\n", {.format = io::FileFormat::text}), "'a [2J'");
}

}  // namespace clrecur::test
