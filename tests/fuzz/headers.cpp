#include "check.hpp"

// Format detection and the checks on WAV, EDF and MAT headers. The libraries behind them are not linked.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace clrecur;
  std::string_view input = fuzz::as_text(data, size);
  fuzz::check_reading(input, {});
  for (const auto format : {io::FileFormat::wav, io::FileFormat::edf, io::FileFormat::mat}) {
    fuzz::check_reading(input, {.format = format});
  }
  return 0;
}
