#include <cstdlib>

#include "codes.hpp"
#include "ldpc/code.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {
namespace {

constexpr std::string_view small_alist =
    "4 2\n2 3\n1 2 1 1\n3 2\n"
    "1 0\n1 2\n1 0\n2 0\n"
    "1 2 3\n2 4 0\n";

std::string fault_in(std::string_view text) {
  return refusal<InputError>([&] { ldpc::parse_code(text); });
}

/// The small file with another text in its line `number`.
std::string with_line(int number, std::string_view line) {
  std::string text(small_alist);
  std::size_t start = 0;
  while (--number > 0) start = text.find('\n', start) + 1;
  return text.replace(start, text.find('\n', start) - start, line);
}

}  // namespace

TEST_CASE("alist files are read in all their forms") {
  const Checks expected{{0, 1, 2}, {1, 3}};
  CHECK(checks_of(ldpc::parse_code(small_alist)) == expected);
  CHECK(checks_of(ldpc::parse_code("\xEF\xBB\xBF# a code\r\n4\t2 # sizes\r\n2 3\r\n\r\n1 2 1 1\r\n3 2\r\n"
                                   "1\r\n2 1\r1\r 2 \n3 1 2\n4 2")) == expected);
  for (const std::string empty : {"0\n", "\n", ""}) {
    CHECK(checks_of(ldpc::parse_code("3 1\n1 2\n1 0 1\n2\n1\n" + empty + "1\n1 3\n")) == Checks{{0, 2}});
  }
}

TEST_CASE("a QC file shifts each block's ones to the right, and may puncture blocks") {
  const ldpc::Code code = ldpc::parse_code("3 1 3\n\n1 -1 0\n\n1 1 0\n");
  CHECK(checks_of(code) == Checks{{1, 6}, {2, 7}, {0, 8}});
  CHECK(std::vector(code.punctured().begin(), code.punctured().end()) == std::vector<std::uint32_t>{6, 7, 8});
  CHECK(code.rate() == 1);
  CHECK(ldpc::parse_code("3 1 3\n1 -1 0\n").punctured().empty());
}

TEST_CASE("a faulty file is refused with its line") {
  CHECK(fault_in("") == "line 1: the file ends before its header");
  CHECK(fault_in(with_line(1, "4 two")) == "line 1: 'two' is not a whole number");
  CHECK(fault_in(with_line(1, "4 2 1 1")).starts_with("line 1: expected 'columns rows'"));
  CHECK(fault_in(with_line(1, "4000000000 2")).starts_with("line 1: the number of columns must be"));
  CHECK(fault_in(with_line(2, "2 99999999999999999999")) == "line 2: '99999999999999999999' is too large");
  CHECK(fault_in(with_line(3, "1 2 1")) == "line 3: expected 4 numbers for the column weights, found 3");
  CHECK(fault_in(with_line(4, "4 2")) == "line 4: a row weight must be from 0 to 3, not 4");
  CHECK(fault_in(with_line(5, "3 0")) == "line 5: a row index must be from 1 to 2, not 3");
  CHECK(fault_in(with_line(6, "1 0")) ==
        "line 6: column 2 lists 1 of the rows, but line 3 gives it the weight 2");
  CHECK(fault_in(with_line(6, "1 1")) == "line 6: column 2 lists row 1 twice");
  CHECK(fault_in(with_line(10, "2 3")) ==
        "line 10: row 2 lists column 3, but column 3 on line 7 does not list it");
  CHECK(fault_in(with_line(10, "")) == "line 10: the file ends before the list of row 2");
  CHECK(fault_in(with_line(10, "2 4\n1")) == "line 11: numbers follow the last of the 2 rows");
  CHECK(fault_in("2 1 3\n0 -3\n") == "line 2: a shift is -3, but only -1 may be negative");
  CHECK(fault_in("2 2 3\n0 1\n") == "line 2: the file ends before block row 2");
  CHECK(fault_in("2 1 3\n0 1\n1 2\n").starts_with("line 3: an entry of the puncturing mask"));
  CHECK(fault_in("2 1 3\n0 1\n0 0\n") == "line 3: the puncturing mask sends no bit");
  CHECK(fault_in("#\n1 1 3\n0\n").starts_with("line 2: the 3 checks leave none"));
}

TEST_CASE("shifts may lie past the block's size, be summed, and stand without a header") {
  const Checks expected{{0, 1, 5}, {1, 2, 3}, {0, 2, 4}, {4}, {5}, {3}};
  CHECK(checks_of(ldpc::parse_code("3 2 3\n0+4 5 -1\n- 1 -\n")) == expected);
  CHECK(checks_of(ldpc::parse_code("0+1,2,-,-\r\n-1,1,-1,-1\r\n", {.lifting = 3})) == expected);
  CHECK(ldpc::parse_code("0 1 -1 0\n", {.length = 20}).checks() == 5);
  CHECK(fault_in("0 1 -1 0\n") == "line 1: a table of shifts without a header needs lifting or length");
  CHECK(ldpc::parse_code("0 1 2 3 4 5\n0 2 4 6 1 3\n", {.length = 42}).checks() == 14);
  CHECK(fault_in("2 1 3\n2&5 1\n") == "line 2: a sum has the shift 2 twice");
  CHECK(fault_in("4 2 5\n0 1 -1\n0 2 4 1\n") == "line 2: expected 4 numbers for block row 1, found 3");
  CHECK(fault_in("2 1 3\n0+ 1\n") == "line 2: '' is not a whole number");
  CHECK(refusal<InputError>([] { ldpc::parse_code("0 1 -1 0\n0 1 0\n", {.lifting = 5}); }) ==
        "line 2: expected 4 numbers for block row 2, found 3");
  CHECK(refusal<InputError>([] { ldpc::parse_code(small_alist, {.length = 5}); }) ==
        "length is 5, but the file's code has 4");
}

TEST_CASE("a table of addresses joins groups of 360 bits to a staircase") {
  const ldpc::Code code = ldpc::parse_code("0 15000 7\n1 2 3\n", {.length = 16200});
  CHECK((code.length() == 16200 && code.dimension() == 720));
  CHECK(checks_of(code)[0] == std::vector<std::uint32_t>{0, 720});
  CHECK(checks_of(code)[44] == std::vector<std::uint32_t>{361, 763, 764});
  CHECK(fault_in("0 15000 7\n1 2 3\n").starts_with("line 2: no table of DVB-S2 has 2 lines"));
  const auto fault = [](std::string_view text, std::size_t length = 16200) {
    return refusal<InputError>([&] { ldpc::parse_code(text, {length}); });
  };
  CHECK(fault("0 15000 7 1\n1 2 2\n") == "line 2: the address 2 stands twice");
  CHECK(fault("0 15000 7 1\n1 -5 2\n") == "line 2: an address must be from 0 to 15479, not -5");
  CHECK(fault("0 15000 7 1\n19001 2 3\n") == "line 2: an address must be from 0 to 15479, not 19001");
  CHECK(fault("0 15000 7 1\n1 2 3\n", 64800).starts_with("line 2: addresses up to 15000 are too small"));
}

TEST_CASE("a damaged file gives a code or a line, and nothing else") {
  std::mt19937 random(3);
  constexpr std::string_view letters = "0123456789- \n#x\xff";
  for (int trial = 0; trial < 2000; ++trial) {
    std::string text(trial % 2 == 0 ? small_alist : "3 2 4\n0 1 -1\n2 3 0\n1 1 0\n");
    for (int change = 0; change <= trial % 3; ++change) {
      text.replace(random() % text.size(), random() % 2, 1, letters[random() % letters.size()]);
    }
    const std::string fault = fault_in(text);
    CHECK_MESSAGE((fault.starts_with("line ") || fault == "nothing was thrown"), text);
  }
}

TEST_CASE("a code that is written is read back") {
  const ScratchFolder folder;
  const ldpc::Code code(27, checks_of(awkward_code()));
  code.write_alist(folder / "code.alist");
  CHECK(checks_of(ldpc::Code::read(folder / "code.alist")) == checks_of(code));
  CHECK_THROWS_AS(awkward_code().write_alist(folder / "punctured.alist"), InputError);
  CHECK_THROWS_AS(ldpc::Code::read(folder / "punctured.alist"), FileError);
  CHECK_THROWS_AS(ldpc::Code::read(folder.path()), FileError);
}

TEST_CASE("published codes have their sizes, and those of standards begin with the information" *
          doctest::skip(std::getenv("CLRECUR_TEST_DATA") == nullptr)) {
  std::mt19937 random(4);
  for (const auto& [name, dimension, sent] :
       std::vector<std::tuple<std::string, std::size_t, double>>{{"AR4JA_4096_8192.qc", 4096, 8192},
                                                                 {"CCSDS_64_128.alist", 64, 128},
                                                                 {"MACKAY_4000_8000.alist", 4000, 8000},
                                                                 {"MACKAY_504_1008.alist", 504, 1008},
                                                                 {"WIFI_540_648.alist", 540, 648},
                                                                 {"WIMAX_288_576.alist", 288, 576}}) {
    CAPTURE(name);
    const auto code =
        ldpc::Code::read(std::filesystem::path(std::getenv("CLRECUR_TEST_DATA")) / "data/ldpc" / name);
    CHECK(code.dimension() == dimension);
    CHECK(code.rate() == static_cast<double>(dimension) / sent);
    CHECK(is_codeword(code, code.encode(random_bits(dimension, random)).data()));
    if (!name.starts_with("MACKAY")) CHECK(code.information_bits().back() == dimension - 1);
  }
}

}  // namespace clrecur::test
