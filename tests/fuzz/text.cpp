#include "check.hpp"

// Two bytes of options, then the text.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  std::string_view input = fuzz::as_text(data, size);
  constexpr const char* delimiters[] = {"", "", "", "", "comma", "space", "tab", "none"};
  constexpr const char* decimals[] = {"", "", "point", "comma"};
  io::ReadOptions options = fuzz::take_options(input);
  const unsigned bits = fuzz::take_byte(input);
  options.format = io::FileFormat::text;
  options.delimiter = delimiters[bits % 8];
  options.decimal = decimals[bits / 8 % 4];
  options.header = static_cast<io::Header>(bits / 32 % 4 % 3);
  options.skip_lines = options.skip_footer = bits / 128;
  fuzz::check_reading(input, options);
  return 0;
}
