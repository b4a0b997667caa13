#include "clrecur/io/info.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "clrecur/io/time.hpp"
#include "io/formats.hpp"

namespace clrecur::io {
namespace {

/// Joins a channel's missing samples, which come in order, to gaps.
class GapCounter {
 public:
  explicit GapCounter(ChannelInfo& channel) : channel_(&channel) {}

  void add(std::size_t first, std::size_t count) {
    if (count == 0) return;
    if (channel_->gap_count == 0 || first != end_) {
      if (++channel_->gap_count <= most_listed_gaps) channel_->gaps.push_back({first});
    }
    if (channel_->gap_count <= most_listed_gaps) channel_->gaps.back().samples += count;
    channel_->missing += count;
    end_ = first + count;
  }

 private:
  ChannelInfo* channel_;
  std::size_t end_ = 0;
};

void place_in_time(ChannelInfo& channel, const Timeline& line) {
  const Recording& axis = line.recording();
  channel.samples = line.length();
  if (axis.time_name.empty() || line.length() == 0) return;
  const auto moment = [&](std::size_t i) { return Moment{axis.time(i), line.date(i)}; };
  channel.time_name = axis.time_name;
  channel.sampling_rate = axis.sampling_rate;
  channel.first = moment(0);
  channel.last = moment(line.length() - 1);
  for (Gap& gap : channel.gaps) gap.start = moment(gap.first);
  if (!axis.seconds_per_unit && !line.has_clock()) return;
  channel.span_seconds = line.seconds(line.length() - 1) - line.seconds(0);
  if (const auto spacing = line.spacing()) channel.step_seconds = spacing->step;
}

void add_recording(FileInfo& info, const Recording& recording, const std::string& variable = {}) {
  std::vector<ChannelInfo> channels;
  channels.reserve(recording.columns.size());
  for (const FileColumn& column : recording.columns) channels.push_back({column, printable(variable)});
  const Timeline line(recording);
  for (std::size_t c = 0; c < recording.channels; ++c) {
    ChannelInfo& channel = channels[c];
    if (recording.channels == 1 && !recording.names[0].starts_with("column "))
      channel.column.name = recording.names[0];
    GapCounter gaps(channel);
    for (std::size_t i = 0; i < recording.length(); ++i) {
      if (std::isnan(recording.values[i * recording.channels + c])) gaps.add(i, 1);
    }
    place_in_time(channel, line);
  }
  std::ranges::sort(channels, {}, [](const ChannelInfo& channel) { return channel.column.place; });
  std::ranges::move(channels, std::back_inserter(info.channels));
  info.notes.insert(info.notes.end(), recording.notes.begin(), recording.notes.end());
  info.cautions.insert(info.cautions.end(), recording.cautions.begin(), recording.cautions.end());
}

/// Goes through the channels of one rate without holding their samples.
void find_stored_gaps(const ChannelFile& file, const std::vector<std::size_t>& members, FileInfo& info) {
  const std::size_t per_frame = file.channels[members.front()].per_frame;
  std::vector<GapCounter> gaps;
  gaps.reserve(members.size());
  for (const std::size_t c : members) gaps.emplace_back(info.channels[c]);
  std::size_t end = 0;
  for (std::size_t s = 0; s < file.stretches.size(); ++s) {
    const std::size_t first = std::max(end, file.first_of(file.stretches[s], per_frame));
    const std::size_t count = file.stretches[s].frames * per_frame;
    for (GapCounter& counter : gaps) counter.add(end, first - end);
    for (std::size_t i = 0; file.stores_missing && i < count; ++i) {
      for (std::size_t k = 0; k < members.size(); ++k) {
        if (std::isnan(file.value_at(s, i, members[k]))) gaps[k].add(first + i, 1);
      }
    }
    end = first + count;
  }
}

void add_channel_file(FileInfo& info, const ChannelFile& file, const ReadOptions& options) {
  info.notes = file.notes;
  info.cautions = file.cautions;
  double frames = 0;
  double frame_size = 0;
  for (const Stretch& stretch : file.stretches) frames += static_cast<double>(stretch.frames);
  std::map<std::size_t, std::vector<std::size_t>> by_rate;
  for (std::size_t c = 0; c < file.channels.size(); ++c) {
    const Channel& channel = file.channels[c];
    info.channels.push_back({file_column(channel.column, c)});
    by_rate[channel.per_frame].push_back(c);
    frame_size += static_cast<double>(channel.per_frame);
    for (const std::string& remark : {channel.fault, channel.doubt}) {
      if (!remark.empty()) info.notes.push_back(fmt::format("column {} {}", c + 1, remark));
    }
  }
  if (frames * frame_size > static_cast<double>(file.most_values())) {
    throw InputError(
        fmt::format("damaged file: it states far more samples than its {} bytes hold", file.bytes));
  }
  for (const auto& [per_frame, members] : by_rate) {
    find_stored_gaps(file, members, info);
    const Recording axis = file.axis_of(file.channels[members.front()], options);
    for (const std::size_t c : members)
      place_in_time(info.channels[c], Timeline(axis, file.length(per_frame)));
  }
}

void add_array_file(FileInfo& info, ArrayFile& file, ReadOptions options) {
  const auto add = [&] {
    const auto read = [&](const ReadOptions& counted) { return read_variable(file, counted); };
    add_recording(info, read_with_times(options, read), options.variable);
  };
  if (!options.variable.empty()) return add();
  for (const ArrayEntry& entry : file.entries) {
    if (entry.count == 1) continue;
    options.variable = entry.name;
    try {
      add();
    } catch (const InputError& error) {
      info.notes.push_back(fmt::format("{} is left out: {}", excerpt(entry.name), error.what()));
    }
  }
  if (options.variable.empty()) add();
}

FileInfo describe_input(Input& input, ReadOptions options) {
  FileInfo info{choose_format(input, options)};
  const bool is_whole = (options.column.empty() || options.column == "all") && options.samples.empty() &&
                        options.missing.empty() && !options.flatten;
  if (options.column.empty() && !options.flatten) options.column = "all";
  if (const auto channels = is_whole ? open_channels(input, info.format, options.gaps) : std::nullopt) {
    add_channel_file(info, *channels, options);
  } else if (const auto arrays = open_arrays(input, info.format)) {
    add_array_file(info, *arrays, options);
  } else {
    add_recording(info, read_as(input, info.format, options));
  }
  return info;
}

}  // namespace

FileInfo describe_file(const std::filesystem::path& path, const ReadOptions& options) {
  validate(options);
  return read_naming(Input(path), [&](Input& input) { return describe_input(input, options); });
}

}  // namespace clrecur::io
