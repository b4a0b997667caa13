#include "files.hpp"

// BrainVision's header, markers and samples.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  fuzz::check_files(fuzz::as_text(data, size), {"r.vhdr", "r.vmrk", "r.eeg"});
  return 0;
}
