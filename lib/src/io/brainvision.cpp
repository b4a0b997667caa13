#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "io/cell.hpp"
#include "io/companions.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

// BrainVision: a header (.vhdr), the samples (.eeg) and markers (.vmrk).
namespace clrecur::io {
namespace {

/// The lines "key=value" of a header or a marker file, whose keys do not repeat between the sections that
/// are needed. The file must outlive this.
class VisionSettings {
 public:
  explicit VisionSettings(Input& file) : stem_(base::utf8(plain_name(file).stem())) {
    bool is_needed = false;
    for (const std::string_view line : header_lines(file)) {
      if (same_word(line, "[Comment]")) break;
      if (line.starts_with('[')) {
        is_needed = is_one_of(
            line, {"[Common Infos]", "[Binary Infos]", "[ASCII Infos]", "[Channel Infos]", "[Marker Infos]"});
      }
      const std::size_t equals = line.find('=');
      if (!is_needed || equals == std::string_view::npos) continue;
      values_.emplace(base::lower_case(trim(line.substr(0, equals))), trim(line.substr(equals + 1)));
    }
  }

  /// Empty if it is absent.
  [[nodiscard]] std::string_view text(std::string_view key) const {
    const auto found = values_.find(base::lower_case(key));
    return found == values_.end() ? "" : found->second;
  }

  [[nodiscard]] bool is(std::string_view key, std::string_view value) const {
    return same_word(text(key), value);
  }

  /// 0 if it is absent.
  [[nodiscard]] std::size_t count(std::string_view key) const {
    const auto number = text(key).empty() ? 0 : parse_count(text(key));
    if (!number) refuse(key);
    return *number;
  }

  /// By their numbers, of which an edited file lacks some.
  [[nodiscard]] std::map<std::size_t, std::string_view> markers() const {
    std::map<std::size_t, std::string_view> found;
    for (const auto& [key, value] : values_) {
      if (const auto number = key.starts_with("mk") ? parse_count(key.substr(2)) : std::nullopt)
        found.emplace(*number, value);
    }
    return found;
  }

  /// "$b" stands for the header's own name.
  [[nodiscard]] std::string file_name(std::string_view key) const {
    std::string_view name = text(key);
    const std::string start = consume(name, "$b") ? stem_ : "";
    return start + std::string(name);
  }

  /// The header's own name, with the extension of that file.
  [[nodiscard]] std::string namesake(std::string_view key) const {
    return stem_ + base::utf8(base::path_of(file_name(key)).extension());
  }

  [[noreturn]] void refuse(std::string_view key) const {
    throw InputError(
        fmt::format("damaged or unsupported BrainVision header: its {} is {}", key, excerpt(text(key))));
  }

 private:
  std::string stem_;
  std::map<std::string, std::string_view> values_;
};

/// Adds the channels, each of which is "name,reference,resolution,unit", and returns their resolutions.
std::vector<double> add_vision_channels(const VisionSettings& settings, ChannelFile& file) {
  const std::size_t count = settings.count("NumberOfChannels");
  if (count == 0 || count > most_columns) settings.refuse("NumberOfChannels");
  const auto rate = as_rate(1e6 / header_number(settings.text("SamplingInterval")).value_or(-1));
  if (!rate) settings.refuse("SamplingInterval");
  std::vector<double> resolutions;
  for (std::size_t c = 0; c < count; ++c) {
    const std::string key = fmt::format("Ch{}", c + 1);
    std::vector<std::string_view> fields = base::split_at(settings.text(key), ',');
    fields.resize(4);
    const auto resolution = fields[2].empty() ? 1 : header_number(fields[2]);
    if (settings.text(key).empty() || !resolution) settings.refuse(key);
    std::string name = header_text(fields[0]);
    for (std::size_t comma = 0; (comma = name.find("\\1", comma)) != std::string::npos;)
      name.replace(comma, 2, ",");
    file.channels.push_back({{name, fields[3].empty() ? "\u00B5V" : header_text(fields[3])}, 1, rate});
    resolutions.push_back(*resolution);
  }
  return resolutions;
}

struct VisionSamples {
  std::size_t frames = 0;
  ValueAt value_at;
};

/// `width` is the number of channels in the file.
VisionSamples binary_vision_samples(const VisionSettings& settings, const std::shared_ptr<Input>& data,
                                    std::size_t width, ChannelFile& file) {
  constexpr std::pair<std::string_view, RawType> types[] = {{"INT_16", RawType::int16},
                                                            {"UINT_16", RawType::uint16},
                                                            {"INT_32", RawType::int32},
                                                            {"IEEE_FLOAT_32", RawType::float32}};
  const auto* named = std::find_if(std::begin(types), std::end(types),
                                   [&](const auto& type) { return settings.is("BinaryFormat", type.first); });
  if (named == std::end(types)) settings.refuse("BinaryFormat");
  for (const std::string_view key : {"DataOffset", "SegmentHeaderSize", "TrailerSize"}) {
    if (settings.count(key) != 0) settings.refuse(key);
  }
  const RawType type = named->second;
  const std::size_t size = size_of(type);
  const std::size_t frames = data->size() / size / width;
  const std::size_t stated = settings.count("DataPoints");
  const bool is_whole = data->size() == frames * size * width && (stated == 0 || stated == frames);
  const bool big_endian = settings.is("UseBigEndianOrder", "YES");
  file.stores_missing = file.stores_float32 = type == RawType::float32;
  const std::string misfit =
      fmt::format("the {} bytes of samples are not {} of {}", data->size(),
                  stated == 0 ? "whole samples" : counted(stated, "sample"), counted(width, "channel"));

  if (settings.is("DataOrientation", "VECTORIZED")) {
    if (!is_whole) throw InputError("truncated or damaged BrainVision recording: " + misfit);
    return {frames, [=, keep = data, windows = std::vector(width, InputWindow(*data, 4096))](
                        std::size_t frame, std::size_t channel) mutable {
              return load_value(windows[channel].at((channel * frames + frame) * size, size), type,
                                big_endian);
            }};
  }
  if (!is_whole) file.caution("file-length", fmt::format("{}; {} samples are read", misfit, frames));
  return {
      frames, [=, keep = data, window = InputWindow(*data)](std::size_t frame, std::size_t channel) mutable {
        return load_value(window.at(frame * width * size, width * size) + channel * size, type, big_endian);
      }};
}

/// Appends the numbers of a line, but for its first `skipped` cells.
void add_vision_line(std::string_view line, char decimal, std::size_t skipped, std::vector<double>& values) {
  const std::string_view separators = decimal == ',' ? " \t\r;" : " \t\r;,";
  for (std::size_t cells = 0, end = 0; end != std::string_view::npos; line.remove_prefix(end + 1)) {
    end = line.find_first_of(separators);
    const std::string_view cell = line.substr(0, end);
    if (cell.empty() || cells++ < skipped) continue;
    const auto number = parse_number(cell, contains(cell, ',') ? ',' : '.');
    if (!number)
      throw InputError(fmt::format("damaged BrainVision recording: a sample is {}", excerpt(cell)));
    values.push_back(number->value);
  }
}

VisionSamples text_vision_samples(const VisionSettings& settings, Input& data, std::size_t width) {
  const bool by_channel = settings.is("DataOrientation", "VECTORIZED");
  const char decimal = settings.is("DecimalSymbol", ",") ? ',' : '.';
  const std::size_t skipped_lines = settings.count("SkipLines");
  const std::size_t skipped_cells = settings.count("SkipColumns");
  std::vector<double> values;
  std::size_t rows = 0;
  std::size_t row_size = by_channel ? 0 : width;
  std::string_view text = data.bytes();
  for (std::size_t line = 1, end = 0; end != std::string_view::npos; ++line, text.remove_prefix(end + 1)) {
    end = text.find('\n');
    if (line > skipped_lines) add_vision_line(text.substr(0, end), decimal, skipped_cells, values);
    if (values.size() == rows * row_size) continue;
    if (row_size == 0) row_size = values.size();
    if (values.size() != ++rows * row_size) {
      throw InputError(fmt::format("damaged BrainVision recording: line {} does not hold {}", line,
                                   counted(row_size, "sample")));
    }
  }
  if (by_channel && rows != width) settings.refuse("NumberOfChannels");
  return {by_channel ? row_size : rows,
          [by_channel, row_size, values = std::move(values)](std::size_t frame, std::size_t channel) {
            return by_channel ? values[channel * row_size + frame] : values[frame * row_size + channel];
          }};
}

/// From "19990311140312003012", which ends in microseconds.
std::optional<double> vision_date(std::string_view text) {
  if (text.size() != 20 || !std::all_of(text.begin(), text.end(), is_digit)) return std::nullopt;
  const auto part = [&](std::size_t from, std::size_t size) { return *parse_count(text.substr(from, size)); };
  const auto minutes = static_cast<double>(part(8, 2) * 60 + part(10, 2));
  return epoch_at(part(0, 4), part(4, 2), part(6, 2), minutes * 60 + static_cast<double>(part(12, 8)) / 1e6);
}

/// A recording starts, and goes on after each pause, with "New Segment,,position,1,0,date". Returns the place
/// in the file of each stretch.
std::vector<std::size_t> place_vision_segments(const VisionSettings& markers, ChannelFile& file) {
  const double rate = *file.channels.front().rate;
  const std::size_t frames = file.stretches.front().frames;
  std::vector<std::size_t> firsts{0};
  std::size_t unplaced = 0;
  for (const auto& [number, marker] : markers.markers()) {
    std::vector<std::string_view> fields = base::split_at(marker, ',');
    fields.resize(6);
    if (fields[0] != "New Segment") continue;
    const std::size_t first = std::max<std::size_t>(parse_count(fields[2]).value_or(1), 1) - 1;
    const std::optional<double> date = vision_date(fields[5]);
    if (first == 0 && !file.epoch) file.epoch = date;
    if (first <= firsts.back() || first >= frames) continue;
    const double start = date && file.epoch ? std::round((*date - *file.epoch) * rate) : -1;
    const double due = file.stretches.back().start + static_cast<double>(first - firsts.back());
    if (start < due) ++unplaced;
    if (start <= due) continue;
    file.stretches.back().frames = first - firsts.back();
    file.stretches.push_back({start, frames - first});
    firsts.push_back(first);
  }
  if (unplaced > 0) {
    file.caution("joined-parts",
                 fmt::format("the time of {} is absent or out of order, so a pause may have been closed up",
                             counted(unplaced, "segment")));
  }
  return firsts;
}

/// People rename the three files, and leave the old names inside the header.
std::shared_ptr<Input> find_vision_file(const VisionSettings& settings, std::string_view key,
                                        const Companions& companions, ChannelFile& file) {
  const std::string name = settings.file_name(key);
  if (auto named = companions.find(name); named || name.empty()) return named;
  auto namesake = companions.find(settings.namesake(key));
  if (namesake) {
    file.notes.push_back(
        fmt::format("there is no {}, so {} is read", excerpt(name), excerpt(settings.namesake(key))));
  }
  return namesake;
}

}  // namespace

bool is_brainvision(std::string_view head) {
  consume(head, "\uFEFF");
  const std::string_view line = head.substr(0, head.find('\n'));
  return (line.starts_with("Brain Vision ") || line.starts_with("BrainVision ")) &&
         (line.find("Header File") != std::string_view::npos ||
          line.find("Marker File") != std::string_view::npos);
}

std::unique_ptr<Input> find_brainvision_header(const Input& input) {
  if (input.location().empty()) return nullptr;
  std::unique_ptr<Input> header = open_header(input, plain_name(input).replace_extension(".vhdr"));
  if (!header || input.extension() == "vmrk") return header;
  const bool is_its_data = VisionSettings(*header).namesake("DataFile") == base::utf8(plain_name(input));
  return is_its_data ? std::move(header) : nullptr;
}

ChannelFile open_brainvision(Input& input) {
  ChannelFile file;
  const std::unique_ptr<Input> beside = find_brainvision_header(input);
  if (beside)
    file.notes.push_back("read as the BrainVision recording of " + excerpt(base::utf8(plain_name(*beside))));
  const VisionSettings settings(beside ? *beside : input);
  if (!settings.text("DataType").empty() && !settings.is("DataType", "TIMEDOMAIN"))
    settings.refuse("DataType");
  if (!is_one_of(settings.text("DataOrientation"), {"MULTIPLEXED", "VECTORIZED"}))
    settings.refuse("DataOrientation");
  std::vector<double> resolutions = add_vision_channels(settings, file);

  const Companions companions(input);
  const bool is_data = beside && input.extension() != "vmrk";
  std::shared_ptr<Input> data = is_data ? companions.open(base::utf8(plain_name(input)))
                                        : find_vision_file(settings, "DataFile", companions, file);
  if (!data) data = companions.open(settings.file_name("DataFile"));
  // The samples of an .ahdr header have one more channel than it lists.
  const std::size_t width = file.channels.size() + (input.extension() == "ahdr" ? 1 : 0);
  const bool is_text = settings.is("DataFormat", "ASCII");
  file.stores_missing = is_text;
  VisionSamples samples = is_text ? text_vision_samples(settings, *data, width)
                                  : binary_vision_samples(settings, data, width, file);
  file.bytes = data->size();
  file.stretches = {{0, samples.frames}};

  std::vector<std::size_t> firsts{0};
  if (const auto markers = find_vision_file(settings, "MarkerFile", companions, file)) {
    firsts = place_vision_segments(VisionSettings(*markers), file);
  } else if (!settings.text("MarkerFile").empty()) {
    file.caution("joined-parts", "the marker file is absent, and with it the date and any pauses");
  }
  file.value_at = [firsts = std::move(firsts), resolutions = std::move(resolutions),
                   stored = std::move(samples.value_at)](std::size_t stretch, std::size_t sample,
                                                         std::size_t channel) {
    return stored(firsts[stretch] + sample, channel) * resolutions[channel];
  };
  return file;
}

}  // namespace clrecur::io
