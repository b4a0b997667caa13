#include "plot/ticks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

namespace clrecur::plot {
namespace {

/// The numbers `first`, `first` + `step`, ... `last`, each times 10^`exponent`. Labels are made from these
/// integers, so no rounding error reaches them.
struct TickSequence {
  std::int64_t first = 0;
  std::int64_t last = 0;
  std::int64_t step = 1;
  int exponent = 0;
  [[nodiscard]] std::int64_t count() const { return (last - first) / step + 1; }
};

TickSequence multiples_between(double low, double high, std::int64_t step, int exponent) {
  const double size = static_cast<double>(step) * std::pow(10.0, exponent);
  constexpr double slack = 1e-9;
  return {std::llround(std::ceil(low / size - slack)) * step,
          std::llround(std::floor(high / size + slack)) * step, step, exponent};
}

TickSequence choose_sequence(double low, double high, const TickOptions& options) {
  const auto max_count = static_cast<std::int64_t>(std::clamp<std::size_t>(options.max_count, 2, 12));
  // Halves, since the difference itself can overflow.
  int exponent = static_cast<int>(std::floor(std::log10(high / 2 - low / 2))) - 1;
  if (options.whole_numbers) exponent = std::max(exponent, 0);
  TickSequence chosen = multiples_between(low, high, 1, exponent);
  for (;; ++exponent) {
    for (const std::int64_t step : {1, 2, 5}) {
      if (chosen.count() <= max_count) return chosen;
      if (!std::isfinite(static_cast<double>(step) * std::pow(10.0, exponent))) return chosen;
      const TickSequence coarser = multiples_between(low, high, step, exponent);
      if (coarser.count() < 2) return chosen;
      chosen = coarser;
    }
  }
}

/// `digits` times 10^`exponent`, written out.
std::string decimal(std::int64_t digits, int exponent) {
  std::string text = std::to_string(std::abs(digits));
  const auto places = static_cast<std::size_t>(std::abs(exponent));
  if (exponent < 0) {
    if (text.size() <= places) text.insert(0, places + 1 - text.size(), '0');
    text.insert(text.size() - places, 1, '.');
  } else if (digits != 0) {
    text.append(places, '0');
  }
  return digits < 0 ? fmt::format("-{}", text) : text;
}

/// The shorter of the plain and the scientific form of a positive number.
std::string compact(std::int64_t digits, int exponent) {
  for (; digits % 10 == 0; digits /= 10) ++exponent;
  const int places = static_cast<int>(std::to_string(digits).size()) - 1;
  const std::string plain = decimal(digits, exponent);
  const std::string scientific = fmt::format("{}e{}", decimal(digits, -places), exponent + places);
  return plain.size() <= scientific.size() ? plain : scientific;
}

std::string with_minus_signs(std::string text) {
  for (std::size_t at = 0; (at = text.find('-', at)) != std::string::npos;) text.replace(at, 1, "−");
  return text;
}

/// The roundest number that leaves short labels when it is taken from the ticks.
std::int64_t common_offset(const TickSequence& ticks) {
  const std::int64_t span = ticks.last - ticks.first;
  if (std::max(std::abs(ticks.first), std::abs(ticks.last)) < 1000) return 0;
  const std::int64_t middle = ticks.first + span / 2;
  for (std::int64_t unit = 100'000'000'000'000'000; unit > 1; unit /= 10) {
    const std::int64_t offset = (std::abs(middle) + unit / 2) / unit * unit * (middle < 0 ? -1 : 1);
    if (std::abs(offset - middle) + span / 2 < 900) return offset;
  }
  return middle;
}

Ticks labelled(const TickSequence& sequence, std::size_t max_characters) {
  const auto fits = [&](std::int64_t offset, int exponent) {
    return decimal(sequence.first - offset, exponent).size() <= max_characters &&
           decimal(sequence.last - offset, exponent).size() <= max_characters;
  };
  const std::int64_t offset = fits(0, sequence.exponent) ? 0 : common_offset(sequence);
  int scale = 0;
  if (!fits(offset, sequence.exponent)) {
    const std::int64_t largest =
        std::max(std::abs(sequence.first - offset), std::abs(sequence.last - offset));
    scale = sequence.exponent + static_cast<int>(std::to_string(largest).size()) - 1;
  }

  Ticks ticks;
  for (std::int64_t digits = sequence.first; digits <= sequence.last; digits += sequence.step) {
    ticks.marks.push_back({static_cast<double>(digits) * std::pow(10.0, sequence.exponent),
                           with_minus_signs(decimal(digits - offset, sequence.exponent - scale))});
  }
  if (scale != 0) ticks.note = fmt::format("×1e{}{}", scale, offset != 0 ? " " : "");
  if (offset != 0)
    ticks.note += fmt::format("{} {}", offset < 0 ? '-' : '+', compact(std::abs(offset), sequence.exponent));
  ticks.note = with_minus_signs(ticks.note);
  return ticks;
}

}  // namespace

bool indistinct(double low, double high) {
  return high / 2 - low / 2 <= std::max(1e-305, 2e-15 * std::max(std::abs(low), std::abs(high)));
}

Ticks linear_ticks(double low, double high, const TickOptions& options) {
  if (!indistinct(low, high)) return labelled(choose_sequence(low, high, options), options.max_characters);
  const std::string label = with_minus_signs(fmt::format("{:.15g}", low));
  if (label.size() <= options.max_characters) return {{{low, label}}};
  return {{{low, "0"}}, low < 0 ? label : fmt::format("+ {}", label)};
}

Ticks log_ticks(double low, double high, const TickOptions& options) {
  const double decades = std::log10(high) - std::log10(low);
  const auto room = static_cast<double>(std::max<std::size_t>(options.max_count, 2));
  const int stride = std::max(1, static_cast<int>(std::ceil(decades / room)));
  const bool plain = low >= 0.005 && high < 10'000;
  const bool label_2_and_5 = plain && 3 * decades <= room + 1;

  Ticks ticks;
  for (auto power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high); ++power) {
    for (int digit = 1; digit <= (stride == 1 ? 9 : 1); ++digit) {
      Tick tick{digit * std::pow(10.0, power)};
      if (tick.value < low || tick.value > high) continue;
      if (digit == 1 ? power % stride == 0 : label_2_and_5 && (digit == 2 || digit == 5)) {
        tick.label = plain ? decimal(digit, power) : "10";
        if (!plain) tick.exponent = with_minus_signs(std::to_string(power));
      }
      if (!tick.label.empty() || stride <= 5) ticks.marks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace clrecur::plot
