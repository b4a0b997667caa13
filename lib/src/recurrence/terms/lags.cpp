#include "recurrence/terms/lags.hpp"

#include <fmt/core.h>

#include <charconv>

#include "clrecur/error.hpp"

namespace clrecur::recurrence {

Lags parse_lags(std::string_view text) {
  constexpr std::size_t longest_lag = 1'000'000'000;
  Lags lags(1);
  const char* const end = text.data() + text.size();
  for (const char* next = text.data();; ++next) {
    std::size_t lag = 0;
    const auto [stop, error] = std::from_chars(next, end, lag);
    const bool rises = lags.back().empty() || lag > lags.back().back();
    if (error != std::errc() || lag > longest_lag || !rises ||
        (stop != end && *stop != ',' && *stop != '/')) {
      throw OptionError(mention("lags") + fmt::format(" takes rising counts of samples, as in 0,3,7, with / "
                                                      "between the lists of channels; not '{}'",
                                                      text));
    }
    lags.back().push_back(lag);
    if (stop == end) return lags;
    if (*stop == '/') lags.emplace_back();
    next = stop;
  }
}

}  // namespace clrecur::recurrence
