#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "clrecur/rqa_spec.hpp"
#include "series/summaries.hpp"

namespace clrecur::series {

/// A series, and its place among others that are joined into one.
struct Piece {
  const Series* series = nullptr;
  const RqaSpec* spec = nullptr;
  std::string_view name;  ///< stands for the series in errors
  std::size_t first_sample = 0;
  std::size_t first_channel = 0;

  [[nodiscard]] std::size_t end_sample() const { return first_sample + series->length(); }
};

/// Whether `transformed` changes anything.
bool needs_transform(const RqaSpec& spec, Rounding rounding);

/// A normalised sample is (x / 2 - origin) / unit. A constant channel becomes zeros.
struct Scaling {
  double origin = 0;
  double unit = 1;
};
/// For each channel of a series that `spec` normalises.
std::vector<Scaling> scalings_of(std::span<const Summary> channels, const RqaSpec& spec);

/// The samples that distances are taken from: normalised, then rounded, and for order patterns the number of
/// the pattern that starts at each sample.
std::vector<double> transformed(runtime::Stream& stream, const Piece& piece, Rounding rounding);

/// The transformed pieces as one float64 series. They fill it, and the last one reaches its end.
std::vector<double> joined_on_host(runtime::Stream& stream, std::span<const Piece> pieces,
                                   std::size_t channels, Rounding rounding);
/// The same values, computed on the device.
runtime::Buffer joined_on_device(runtime::Stream& stream, std::span<const Piece> pieces, std::size_t channels,
                                 Rounding rounding);

/// Infinite past float32's range.
double rounded_to_float32(double value);

}  // namespace clrecur::series
