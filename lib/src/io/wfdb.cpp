#include <fmt/core.h>

#include <cmath>
#include <map>
#include <utility>

#include "base/arithmetic.hpp"
#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "io/companions.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"
#include "io/wfdb_header.hpp"

namespace clrecur::io {
namespace {

/// How a signal format stores a sample. Its lowest value marks a missing one.
struct WfdbCoding {
  enum Kind { plain, swapped, biased, packed, flac };
  std::size_t format;
  unsigned bits;
  Kind kind;
};

WfdbCoding wfdb_coding(std::size_t format) {
  constexpr WfdbCoding codings[] = {{16, 16, WfdbCoding::plain},   {24, 24, WfdbCoding::plain},
                                    {32, 32, WfdbCoding::plain},   {61, 16, WfdbCoding::swapped},
                                    {80, 8, WfdbCoding::biased},   {160, 16, WfdbCoding::biased},
                                    {212, 12, WfdbCoding::packed}, {508, 8, WfdbCoding::flac},
                                    {516, 16, WfdbCoding::flac},   {524, 24, WfdbCoding::flac}};
  for (const WfdbCoding& coding : codings) {
    if (coding.format == format) return coding;
  }
  throw InputError(
      fmt::format("WFDB's signal format {} is not read: convert the record to format 16", format));
}

/// A signal file: frames that hold the samples of its signals in turn.
class WfdbSignalFile {
 public:
  WfdbSignalFile(std::shared_ptr<Input> input, std::vector<WfdbSignal> signals)
      : input_(std::move(input)),
        signals_(std::move(signals)),
        coding_(wfdb_coding(signals_.front().format)) {
    for (const WfdbSignal& signal : signals_) {
      if (signal.format != coding_.format) fail("has signals of several formats");
      places_.push_back(frame_size_);
      frame_size_ += signal.per_frame;
    }
    const std::uint64_t offset = signals_.front().offset;
    if (coding_.kind == WfdbCoding::flac) {
      open_flac();
      frames_ =
          (flac_.length(1) - std::min<std::uint64_t>(flac_.length(1), offset)) / signals_.front().per_frame;
    } else {
      windows_.assign(signals_.size(), InputWindow(*input_, std::size_t{1} << 14U));
      frames_ = (input_->size() - std::min(input_->size(), offset)) * 8 / coding_.bits / frame_size_;
    }
  }

  [[nodiscard]] std::size_t frames() const { return frames_; }
  [[nodiscard]] std::uint64_t bytes() const { return input_->size(); }

  void shorten(std::size_t frames) {
    if (frames > frames_)
      fail(fmt::format("holds {} of the {} samples that the header promises", frames_, frames));
    frames_ = frames;
  }

  double value_at(std::size_t sample, std::size_t k) {
    const WfdbSignal& signal = signals_[k];
    const std::size_t frame = sample / signal.per_frame + signal.skew;
    if (frame >= frames_) return base::not_a_number;
    const double digital = coding_.kind == WfdbCoding::flac
                               ? flac_.value_at(0, signals_.front().offset + sample, k) * flac_scale_
                               : static_cast<double>(digital_at(
                                     frame * frame_size_ + places_[k] + sample % signal.per_frame, k));
    if (digital == -static_cast<double>(lowest())) return base::not_a_number;
    return (digital - signal.baseline) / signal.gain;
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw InputError(
        fmt::format("truncated or damaged WFDB record: {} {}", excerpt(signals_.front().file), what));
  }

  /// The magnitude of the lowest value.
  [[nodiscard]] std::int64_t lowest() const { return std::int64_t{1} << (coding_.bits - 1); }

  void open_flac() {
    const std::string head = input_->read(0, 22);
    if (head.size() < 22 || !head.starts_with("fLaC")) fail("is not FLAC");
    flac_ = open_sound(*input_);
    // The decoder scales the samples to the range from -1 to 1, by the bits that the stream states.
    flac_scale_ = std::ldexp(1.0, static_cast<int>(load_unsigned(&head[20], 2, true) >> 4U & 0x1FU));
    const auto fits = [&](const WfdbSignal& signal) {
      return signal.skew == 0 && signal.per_frame == signals_.front().per_frame;
    };
    if (flac_.channels.size() != signals_.size() || !std::all_of(signals_.begin(), signals_.end(), fits)) {
      fail("does not hold the signals that the header lists");
    }
  }

  /// `index` counts the samples of all signals.
  std::int64_t digital_at(std::uint64_t index, std::size_t k) {
    const std::size_t size = (coding_.bits + 7) / 8;
    const char* bytes = windows_[k].at(signals_.front().offset + index * coding_.bits / 8, size);
    const std::uint64_t word = load_unsigned(bytes, size, coding_.kind == WfdbCoding::swapped);
    if (coding_.kind == WfdbCoding::biased) return static_cast<std::int64_t>(word) - lowest();
    // Two samples of 12 bits share the byte between them for their high bits.
    const std::uint64_t bits = coding_.kind != WfdbCoding::packed ? word
                               : index % 2 == 0                   ? word & 0xFFFU
                                                                  : (word & 0xF0U) << 4U | word >> 8U;
    return (static_cast<std::int64_t>(bits) ^ lowest()) - lowest();
  }

  std::shared_ptr<Input> input_;
  std::vector<WfdbSignal> signals_;
  WfdbCoding coding_;
  std::vector<std::size_t> places_;  ///< of each signal in a frame
  std::size_t frame_size_ = 0;
  std::size_t frames_ = 0;
  std::vector<InputWindow> windows_;
  ChannelFile flac_;
  double flac_scale_ = 1;
};

/// The open signal files of a record without segments.
class WfdbSamples {
 public:
  WfdbSamples(const WfdbHeader& header, const Companions& companions)
      : frames_(header.frames), places_(header.signals.size()) {
    std::map<std::string_view, std::vector<std::size_t>> by_file;
    for (std::size_t k = 0; k < header.signals.size(); ++k) {
      if (header.signals[k].format != 0 && header.signals[k].file != "~")
        by_file[header.signals[k].file].push_back(k);
    }
    for (const auto& [name, members] : by_file) {
      std::vector<WfdbSignal> signals;
      for (const std::size_t k : members) {
        places_[k] = {files_.size(), signals.size()};
        signals.push_back(header.signals[k]);
      }
      files_.emplace_back(companions.open(name), std::move(signals));
      if (header.frames == 0) frames_ = std::max(frames_, files_.back().frames());
      bytes_ += files_.back().bytes();
    }
    for (WfdbSignalFile& file : files_) file.shorten(frames_);
  }

  [[nodiscard]] std::size_t frames() const { return frames_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

  double value_at(std::size_t sample, std::size_t signal) {
    const auto& place = places_[signal];
    return place ? files_[place->first].value_at(sample, place->second) : base::not_a_number;
  }

 private:
  std::size_t frames_;
  std::uint64_t bytes_ = 0;
  std::vector<WfdbSignalFile> files_;
  /// The file of each signal that has one, and its place there.
  std::vector<std::optional<std::pair<std::size_t, std::size_t>>> places_;
};

/// A record as a row of segments, of which one is open at a time.
class WfdbReader {
 public:
  WfdbReader(const WfdbHeader& header, Companions companions, ChannelFile& file)
      : companions_(std::move(companions)), frame_rate_(header.frame_rate) {
    file.epoch = header.epoch;
    file.stores_missing = true;
    if (header.segments.empty()) {
      const Part& part = *parts_of_stretches_.emplace_back(make_part(header, file));
      file.stretches = {{0, part.header.frames}};
    }
    double start = 0;
    for (const WfdbSegment& segment : header.segments) {
      add_segment(segment, start, file);
      start += static_cast<double>(segment.frames);
    }
    if (file.channels.empty()) throw InputError("the WFDB record holds only pauses");
  }

  double operator()(std::size_t stretch, std::size_t sample, std::size_t channel) {
    const Part& part = *parts_of_stretches_[stretch];
    // The samples of FLAC are decoded forward, so another pass starts anew.
    if (!open_ || stretch != stretch_ || sample < sample_) {
      open_ = std::make_shared<WfdbSamples>(part.header, companions_);
    }
    stretch_ = stretch;
    sample_ = sample;
    const auto signal = part.signals.find(channel);
    return signal == part.signals.end() ? base::not_a_number : open_->value_at(sample, signal->second);
  }

 private:
  struct Part {
    WfdbHeader header;
    /// Its signal for each channel that it has.
    std::map<std::size_t, std::size_t> signals;
  };

  void add_channels(const WfdbHeader& header, ChannelFile& file) {
    for (const WfdbSignal& signal : header.signals) {
      by_name_.emplace(signal.name, file.channels.size());
      file.channels.push_back({{signal.name, signal.unit},
                               signal.per_frame,
                               as_rate(frame_rate_ * static_cast<double>(signal.per_frame))});
    }
    has_unit_.resize(file.channels.size());
  }

  void add_segment(const WfdbSegment& segment, double start, ChannelFile& file) {
    if (segment.name == "~") {
      file.stretches.push_back({start + static_cast<double>(segment.frames), 0});
      parts_of_stretches_.emplace_back();
      return;
    }
    std::shared_ptr<const Part>& part = parts_[segment.name];
    if (!part) {
      WfdbHeader header = parse_wfdb_header(*companions_.open(segment.name + ".hea"));
      if (!header.segments.empty()) misfit(segment, "has segments itself");
      if (std::abs(header.frame_rate - frame_rate_) > 1e-6 * frame_rate_) misfit(segment, "has another rate");
      // A first segment without samples lists the signals, of which each other segment has some.
      if (segment.frames == 0) {
        has_layout_ = has_layout_ || file.channels.empty();
        if (file.channels.empty()) add_channels(header, file);
        part = std::make_shared<const Part>();
        return;
      }
      if (header.frames == 0) header.frames = segment.frames;
      part = make_part(std::move(header), file);
    }
    if (part->header.frames < segment.frames) misfit(segment, "is shorter than the record says");
    file.stretches.push_back({start, segment.frames});
    parts_of_stretches_.push_back(part);
  }

  [[noreturn]] static void misfit(const WfdbSegment& segment, std::string_view what) {
    throw InputError(fmt::format("damaged WFDB record: its segment {} {}", excerpt(segment.name), what));
  }

  std::shared_ptr<const Part> make_part(WfdbHeader header, ChannelFile& file) {
    if (file.channels.empty()) add_channels(header, file);
    const WfdbSamples samples(header, companions_);
    header.frames = samples.frames();
    file.bytes += samples.bytes();
    Part part{std::move(header)};
    for (std::size_t k = 0; k < part.header.signals.size(); ++k) {
      const WfdbSignal& signal = part.header.signals[k];
      const std::size_t c = has_layout_ ? free_channel(part, signal.name) : k;
      if (c >= file.channels.size()) continue;
      part.signals[c] = k;
      Channel& channel = file.channels[c];
      if (signal.per_frame != channel.per_frame) channel.fault = "changes its rate between segments";
      if (has_unit_[c] && !same_word(signal.unit, channel.column.unit)) {
        channel.fault = fmt::format("changes its unit from {} to {}: read the segments one by one",
                                    excerpt(channel.column.unit), excerpt(signal.unit));
      }
      channel.column.unit = signal.unit;
      has_unit_[c] = true;
    }
    return std::make_shared<const Part>(std::move(part));
  }

  /// The first channel of this name that the part has no signal for yet.
  [[nodiscard]] std::size_t free_channel(const Part& part, const std::string& name) const {
    for (auto [named, end] = by_name_.equal_range(name); named != end; ++named) {
      if (!part.signals.contains(named->second)) return named->second;
    }
    return SIZE_MAX;
  }

  Companions companions_;
  double frame_rate_;
  bool has_layout_ = false;
  std::multimap<std::string, std::size_t> by_name_;
  std::vector<bool> has_unit_;
  std::map<std::string, std::shared_ptr<const Part>> parts_;
  std::vector<std::shared_ptr<const Part>> parts_of_stretches_;

  std::shared_ptr<WfdbSamples> open_;
  std::size_t stretch_ = 0;
  std::size_t sample_ = 0;
};

}  // namespace

ChannelFile open_wfdb(Input& input) {
  ChannelFile file;
  const std::unique_ptr<Input> beside = input.extension() == "hea" ? nullptr : find_wfdb_header(input);
  if (beside) file.notes.push_back("read as the WFDB record of " + excerpt(base::utf8(plain_name(*beside))));
  const WfdbHeader header = parse_wfdb_header(beside ? *beside : input);
  file.value_at = WfdbReader(header, Companions(input), file);
  return file;
}

}  // namespace clrecur::io
