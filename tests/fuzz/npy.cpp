#include "check.hpp"

// A byte of options, then the file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  std::string_view input = fuzz::as_text(data, size);
  io::ReadOptions options = fuzz::take_options(input);
  options.format = io::FileFormat::npy;
  fuzz::check_reading(input, options);
  return 0;
}
