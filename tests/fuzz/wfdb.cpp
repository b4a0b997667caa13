#include "files.hpp"

// A WFDB record, the header of a segment, and samples.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  fuzz::check_files(fuzz::as_text(data, size), {"r.hea", "s.hea", "r.dat"});
  return 0;
}
