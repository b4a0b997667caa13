#include "files.hpp"

// NPZ, and gzip around any format.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  fuzz::check_files(fuzz::as_text(data, size), {"r"});
  return 0;
}
