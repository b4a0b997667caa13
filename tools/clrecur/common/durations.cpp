#include "common/durations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

namespace clrecur::cli {
namespace {

using CountOf = std::function<std::size_t(double seconds)>;

/// A range in time is rounded value by value, so that it does not drift. Without a step it takes every count.
std::string counted_item(const Argument& item, const CountOf& count_of) {
  if (!io::is_in_time(item.text)) return std::string(item.text);
  const std::vector<Argument> parts = item.split(':');
  std::vector<double> seconds;
  for (const Argument& part : parts) {
    if (!io::is_in_time(part.text)) item.refuse("a unit on each part of a range, as in 10ms:50ms:10ms");
    seconds.push_back(io::parse_duration(part.text, item.option));
  }
  if (parts.size() > 3 || (parts.size() > 1 && seconds[1] < seconds[0]) ||
      (parts.size() == 3 && seconds[2] == 0))
    item.refuse("a rising range from:to:step");
  if (parts.size() == 3) {
    const std::string range = fmt::format("{:.15g}:{:.15g}:{:.15g}", seconds[0], seconds[1], seconds[2]);
    seconds.clear();
    parse({item.option, range}, seconds);
  }
  std::vector<std::size_t> counts(seconds.size());
  std::ranges::transform(seconds, counts.begin(), count_of);
  return fmt::to_string(fmt::join(counts, parts.size() == 2 ? ":" : ","));
}

std::string counted_list(const Argument& argument, const CountOf& count_of) {
  std::vector<std::string> items;
  for (const Argument& item : argument.split(',')) items.push_back(counted_item(item, count_of));
  return fmt::to_string(fmt::join(items, ","));
}

}  // namespace

std::string in_samples(const Argument& argument, const io::Timeline& time) {
  const std::string given = fmt::format("{} {}", argument.option, argument.text);
  return counted_list(argument, [&](double seconds) { return time.count(seconds, given); });
}

std::string stand_in(const Argument& argument) {
  const std::string text = counted_list(argument, [](double seconds) { return seconds > 0 ? 1U : 0U; });
  return is_list(argument.text) && !is_list(text) ? fmt::format("{0}:{0}", text) : text;
}

std::string Durations::add(const Argument& argument) {
  texts_.emplace(argument.option, argument.text);
  return stand_in(argument);
}

std::string Durations::counted(std::string_view name, const io::Timeline& time, Console& console,
                               bool is_period) const {
  const auto given = texts_.find("--" + dashed(name));
  if (given == texts_.end()) return {};
  const auto& [option, text] = *given;
  std::string counts = is_period ? fmt::format("{}", time.period(io::parse_duration(text, option),
                                                                 fmt::format("{} {}", option, text)))
                                 : in_samples({option, text}, time);
  console.note(fmt::format("{} {} is {} {}", option, text, counts, counts == "1" ? "sample" : "samples"));
  return counts;
}

}  // namespace clrecur::cli
