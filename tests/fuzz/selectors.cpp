#include "check.hpp"

// A byte of options, a list of columns, a line end and a range of samples.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  std::string_view input = fuzz::as_text(data, size);
  io::ReadOptions options = fuzz::take_options(input);
  const std::size_t end = input.find('\n');
  options.column = input.substr(0, end);
  options.samples = end == std::string_view::npos ? "" : input.substr(end + 1);
  fuzz::check_reading("t,x,y (mV),\"a,b\",y\n0,5,1,2,3\n1,3,9,,4\n2,4,2,7,1\n3,1\n", options);
  fuzz::check_reading("5 3 4 1 7 9", options);
  return 0;
}
