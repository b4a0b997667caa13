#include "files.hpp"

// EDF and BDF, with their pauses.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  fuzz::check_files(fuzz::as_text(data, size), {"r.edf"});
  return 0;
}
