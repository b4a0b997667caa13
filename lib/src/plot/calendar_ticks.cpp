#include "plot/calendar_ticks.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>

namespace clrecur::plot {
namespace {

namespace chrono = std::chrono;

constexpr std::int64_t seconds_a_day = chrono::seconds(chrono::days(1)).count();
constexpr std::int64_t seconds_a_month = chrono::seconds(chrono::months(1)).count();
constexpr std::int64_t seconds_a_year = 12 * seconds_a_month;

/// In seconds, finest first. Those from a month on follow the calendar.
std::vector<std::int64_t> calendar_steps() {
  std::vector<std::int64_t> steps;
  const auto add = [&](std::int64_t unit, std::initializer_list<std::int64_t> counts) {
    for (const std::int64_t count : counts) steps.push_back(unit * count);
  };
  add(1, {1, 2, 5, 10, 15, 30});
  add(60, {1, 2, 5, 10, 15, 30});
  add(3600, {1, 2, 3, 6, 12});
  add(seconds_a_day, {1, 2, 4, 7, 14});
  add(seconds_a_month, {1, 2, 3, 6});
  add(seconds_a_year, {1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000});
  return steps;
}

chrono::year_month_day calendar_day(std::int64_t time) {
  return chrono::floor<chrono::days>(chrono::sys_seconds(chrono::seconds(time)));
}

std::vector<std::int64_t> round_times(std::int64_t low, std::int64_t high, std::int64_t step) {
  std::vector<std::int64_t> times;
  if (step < seconds_a_month) {
    for (std::int64_t time = low / step * step; time <= high; time += step) times.push_back(time);
  } else {
    const auto months = static_cast<int>(step / seconds_a_month);
    for (int month = 12 * int{calendar_day(low).year()} / months * months;
         times.empty() || times.back() < high; month += months) {
      const chrono::sys_seconds start = chrono::sys_days(chrono::year(month / 12) / (month % 12 + 1) / 1);
      times.push_back(start.time_since_epoch().count());
    }
  }
  std::erase_if(times, [&](std::int64_t time) { return time < low || time > high; });
  return times;
}

std::tm calendar_fields(std::int64_t time) {
  const chrono::year_month_day day = calendar_day(time);
  const auto into = static_cast<int>((time % seconds_a_day + seconds_a_day) % seconds_a_day);
  std::tm fields{};
  fields.tm_year = int{day.year()} - 1900;
  fields.tm_mon = static_cast<int>(unsigned{day.month()}) - 1;
  fields.tm_mday = static_cast<int>(unsigned{day.day()});
  fields.tm_hour = into / 3600;
  fields.tm_min = into / 60 % 60;
  fields.tm_sec = into % 60;
  return fields;
}

std::string calendar_label(std::int64_t time, std::int64_t step, bool time_of_day) {
  const std::tm fields = calendar_fields(time);
  if (step < 60) return fmt::format("{:%H:%M:%S}", fields);
  if (time_of_day || time % seconds_a_day != 0) return fmt::format("{:%H:%M}", fields);
  if (step < seconds_a_month) return fmt::format("{:%b} {}", fields, fields.tm_mday);
  return step < seconds_a_year ? fmt::format("{:%Y-%m}", fields) : fmt::format("{:%Y}", fields);
}

}  // namespace

CalendarTicks calendar_ticks(double low, double high, std::size_t max_count, bool time_of_day) {
  if (!(low >= -1970.0 * seconds_a_year && high < 8030.0 * seconds_a_year && low <= high)) return {};
  const auto first = static_cast<std::int64_t>(std::ceil(low - 1e-6));
  const auto last = static_cast<std::int64_t>(std::floor(high + 1e-6));
  std::vector<std::int64_t> times;
  std::int64_t chosen = 0;
  for (const std::int64_t step : calendar_steps()) {
    if ((last - first) / step > 4 * static_cast<std::int64_t>(max_count)) continue;
    std::vector<std::int64_t> coarser = round_times(first, last, step);
    if (coarser.size() < 2) break;
    times = std::move(coarser);
    chosen = step;
    if (times.size() <= max_count) break;
  }
  const std::tm start = calendar_fields(static_cast<std::int64_t>(std::floor(low + 1e-6)));
  if (times.empty()) return {{}, time_of_day ? fmt::format("{:%T}", start) : fmt::format("{:%F %T}", start)};
  if (time_of_day && chosen >= seconds_a_day) return {};

  CalendarTicks ticks;
  for (const std::int64_t time : times)
    ticks.marks.push_back({static_cast<double>(time), calendar_label(time, chosen, time_of_day)});
  ticks.label = time_of_day                ? "Time of day"
                : chosen >= seconds_a_year ? "Year"
                : chosen >= seconds_a_month
                    ? "Month"
                    : fmt::format("{}, from {:%F}", chosen >= seconds_a_day ? "Date" : "Time", start);
  return ticks;
}

}  // namespace clrecur::plot
