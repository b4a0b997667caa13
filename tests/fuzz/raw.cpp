#include "check.hpp"

// Four bytes of options, then the values.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  std::string_view input = fuzz::as_text(data, size);
  io::ReadOptions options = fuzz::take_options(input);
  const unsigned type = fuzz::take_byte(input);
  options.raw_type = static_cast<io::RawType>(type % value_names(io::RawType{}).size());
  options.big_endian = type >= 128;
  options.raw_channels = fuzz::take_byte(input);
  options.raw_offset = fuzz::take_byte(input);
  fuzz::check_reading(input, options);
  return 0;
}
