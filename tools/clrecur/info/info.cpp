#include "clrecur/io/info.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "common/commands.hpp"
#include "common/reading.hpp"
#include "common/run_options.hpp"
#include "common/tables.hpp"

namespace clrecur::cli {
namespace {

Value unless_empty(const std::string& text) { return text.empty() ? Value() : Value(text); }

Record channel_fields(const io::ChannelInfo& channel) {
  const auto if_read = [&](std::size_t count) { return channel.samples == 0 ? Value() : Value(count); };
  return {{"variable", unless_empty(channel.variable)},
          {"column", channel.column.place + 1},
          {"name", unless_empty(channel.column.name)},
          {"unit", unless_empty(channel.column.unit)},
          {"kind", channel.column.kind},
          {"samples", if_read(channel.samples)},
          {"missing", if_read(channel.missing)},
          {"gap_count", if_read(channel.gap_count)},
          {"time_name", unless_empty(channel.time_name)},
          {"sampling_rate", channel.sampling_rate},
          {"step_seconds", channel.step_seconds},
          {"span_seconds", channel.span_seconds},
          {"time", channel.first.time},
          {"end_time", channel.last.time},
          {"date", unless_empty(channel.first.date)},
          {"end_date", unless_empty(channel.last.date)}};
}

Record channel_with_gaps(const io::ChannelInfo& channel) {
  const auto describe = [](const io::Gap& gap) {
    return Record{{"start", gap.first},
                  {"samples", gap.samples},
                  {"time", gap.start.time},
                  {"date", unless_empty(gap.start.date)}};
  };
  return channel_fields(channel) + Record{{"gaps", list_of(channel.gaps, describe)}};
}

/// In the largest unit of which it has two, or exactly one.
std::string duration_for_eye(double seconds) {
  constexpr std::pair<const char*, double> units[] = {
      {"y", 31556952}, {"d", 86400}, {"h", 3600}, {"min", 60}};
  for (const auto& [name, size] : units) {
    if (seconds >= 2 * size || seconds == size) return fmt::format("{:.4g} {}", seconds / size, name);
  }
  return fmt::format("{:.6g} s", seconds);
}

std::string rate_for_eye(const io::ChannelInfo& channel) {
  const double step = channel.step_seconds.value_or(0);
  if (step > 1)
    return fmt::format("{} {}", channel.sampling_rate ? "every" : "about every", duration_for_eye(step));
  if (step > 0) return fmt::format("{}{:.6g} Hz", channel.sampling_rate ? "" : "about ", 1 / step);
  if (channel.sampling_rate) return fmt::format("every {:.6g}", 1 / *channel.sampling_rate);
  return channel.time_name.empty() ? "" : "uneven";
}

std::string moment_for_eye(const io::Moment& moment) {
  return !moment.date.empty() || !moment.time ? moment.date : fmt::format("{:.10g}", *moment.time);
}

void write_span(Output& output, const std::vector<io::ChannelInfo>& channels) {
  const auto longest = std::ranges::max_element(channels, {}, &io::ChannelInfo::samples);
  if (longest == channels.end() || longest->time_name.empty()) return;
  output.write(fmt::format("{} from {} to {}{}\n",
                           longest->first.date.empty() ? printable(longest->time_name) : "time",
                           moment_for_eye(longest->first), moment_for_eye(longest->last),
                           longest->span_seconds ? ", " + duration_for_eye(*longest->span_seconds) : ""));
}

void write_channel_table(Output& output, const std::vector<io::ChannelInfo>& channels) {
  TextTable table;
  for (const io::ChannelInfo& channel : channels) {
    const auto if_read = [&](std::size_t count) { return channel.samples == 0 ? "" : std::to_string(count); };
    const Record variable = channel.variable.empty() ? Record{} : Record{{"variable", channel.variable}};
    table.record(variable + Record{{"column", channel.column.place + 1},
                                   {"name", channel.column.name},
                                   {"unit", channel.column.unit},
                                   {"kind", channel.column.kind},
                                   {"rate", rate_for_eye(channel)},
                                   {"samples", if_read(channel.samples)},
                                   {"missing", if_read(channel.missing)},
                                   {"gaps", if_read(channel.gap_count)}});
  }
  output.write("\n");
  table.write(output);
}

/// The first gaps of each channel, unless the channel before it has the same.
void write_gap_lists(Output& output, const std::vector<io::ChannelInfo>& channels) {
  constexpr std::size_t most_shown = 10;
  std::string previous;
  for (const io::ChannelInfo& channel : channels) {
    std::string list;
    for (std::size_t k = 0; k < std::min(channel.gaps.size(), most_shown); ++k) {
      const io::Gap& gap = channel.gaps[k];
      list += fmt::format("  samples {}:{}{}{}\n", gap.first + 1, gap.first + gap.samples,
                          gap.start.time ? ", from " : "", moment_for_eye(gap.start));
    }
    if (channel.gap_count > most_shown)
      list += fmt::format("  and {} more\n", channel.gap_count - most_shown);
    if (list.empty()) continue;
    const std::string title = fmt::format("gaps of column {}{}{}", channel.column.place + 1,
                                          channel.variable.empty() ? "" : " of ", channel.variable);
    output.write(list == previous ? title + ": the same\n" : fmt::format("\n{}:\n{}", title, list));
    previous = std::move(list);
  }
}

}  // namespace

int run_info(Words words, Console& console) {
  OptionSet options("info FILE [OPTION...]",
                    "Lists the channels of FILE, with their units, rates, span and gaps.");
  io::ReadOptions read;
  ReportOptions destination;
  add_reading_options(options, read);
  options.add_switch("categorical", "text: read words as labels", read.categorical);
  destination.add_to(options);
  if (!options.parse(words)) return exit_success;

  Source source{options.only_operand("FILE")};
  check_outputs({destination.path}, {source.file});
  const io::FileInfo info = io::describe_file(source.file, read);
  source.recording = {.notes = info.notes, .cautions = info.cautions};
  source.tell(console);
  destination.write(
      [&](Output& output) {
        output.write(
            fmt::format("file {}, format {}\n", printable(source.file_label()), to_name(info.format)));
        write_span(output, info.channels);
        write_channel_table(output, info.channels);
        write_gap_lists(output, info.channels);
      },
      [&](Output& output) {
        const Record rest{{"file", source.file},
                          {"format", info.format},
                          {"notes", info.notes},
                          {"cautions", schema::caution_list(info.cautions, console.spelling())}};
        write_json(
            output, "channels", info.channels.size(),
            [&](std::size_t c) { return channel_with_gaps(info.channels[c]); },
            rest + schema::version_record());
      },
      [&](Output& output) {
        CsvWriter csv(output);
        for (const io::ChannelInfo& channel : info.channels) csv.row(channel_fields(channel));
      });
  return exit_success;
}

}  // namespace clrecur::cli
