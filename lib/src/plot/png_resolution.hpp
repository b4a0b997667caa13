#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>

namespace clrecur::plot {

/// Adds the pHYs chunk, from which publishers read a PNG's size on paper, and which cairo cannot write.
inline std::string with_resolution(std::string png, double dpi) {
  const auto big_endian = [](std::uint32_t value) {
    std::string bytes;
    for (int shift = 24; shift >= 0; shift -= 8) bytes += static_cast<char>(value >> shift);
    return bytes;
  };
  const std::string per_metre = big_endian(static_cast<std::uint32_t>(std::lround(dpi / 0.0254)));
  const std::string chunk = "pHYs" + per_metre + per_metre + '\1';
  std::uint32_t crc = 0xffffffff;
  for (const char byte : chunk) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0xedb88320);
  }
  constexpr std::size_t signature_and_header = 33;
  png.insert(signature_and_header, big_endian(9) + chunk + big_endian(~crc));
  return png;
}

}  // namespace clrecur::plot
