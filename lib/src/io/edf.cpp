#include <fmt/core.h>

#include <array>
#include <cmath>
#include <utility>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/containers.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

// EDF, EDF+, BDF and BDF+. Recorders break the standard in many fields, so only those are checked that the
// samples depend on.
namespace clrecur::io {
namespace {

/// The header has a block for the file, and as many bytes for each signal.
constexpr std::size_t edf_block = 256;

/// A field is padded with blanks or zeros.
std::string_view edf_field(std::string_view header, std::size_t offset, std::size_t size) {
  const std::string_view field = header.substr(offset, size);
  return trim(field.substr(0, field.find('\0')));
}

std::optional<std::size_t> edf_count(std::string_view field) {
  const auto number = header_number(field);
  if (!number || *number < 0 || *number >= 1e8 || *number != std::floor(*number)) return std::nullopt;
  return static_cast<std::size_t>(*number);
}

std::size_t required_edf_count(std::string_view field, std::string_view what) {
  if (const auto count = edf_count(field)) return *count;
  throw InputError(fmt::format("damaged EDF file: its {} is {}", what, excerpt(field)));
}

/// The three numbers of "31.12.99", whatever parts them.
std::optional<std::array<std::size_t, 3>> edf_triple(std::string_view field) {
  std::array<std::size_t, 3> numbers{};
  for (std::size_t& number : numbers) {
    field = trim(field);
    const std::size_t end = std::min(field.size(), field.find_first_not_of("0123456789"));
    const auto count = parse_count(field.substr(0, end));
    if (!count) return std::nullopt;
    number = *count;
    field.remove_prefix(std::min(field.size(), end + 1));
  }
  return numbers;
}

/// EDF+ repeats the date as "Startdate 31-DEC-1999", or withholds it as "Startdate X".
std::optional<double> edf_epoch(std::string_view head) {
  const auto time = edf_triple(edf_field(head, 176, 8));
  if (!time || (*time)[0] > 23 || (*time)[1] > 59 || (*time)[2] > 60) return std::nullopt;
  const auto seconds = static_cast<double>((*time)[0] * 3600 + (*time)[1] * 60 + (*time)[2]);
  const std::vector<std::string_view> words = base::split_at(edf_field(head, 88, 80), ' ');
  const std::string_view stated = words.size() > 1 && same_word(words[0], "Startdate") ? words[1] : "";
  if (const auto parts = base::split_at(stated, '-'); parts.size() == 3 && parts[1].size() == 3) {
    constexpr std::string_view months = "jan feb mar apr may jun jul aug sep oct nov dec";
    const std::size_t month = months.find(base::lower_case(parts[1])) / 4 + 1;
    const std::size_t year = parts[2].size() == 4 ? parse_count(parts[2]).value_or(0) : 0;
    if (const auto epoch = epoch_at(year, month, parse_count(parts[0]).value_or(0), seconds)) return epoch;
  }
  const auto date = edf_triple(edf_field(head, 168, 8));
  if (!date) return std::nullopt;
  const auto [day, month, year] = *date;
  if (stated == "X" && day == 1 && month == 1 && year == 85) return std::nullopt;
  return epoch_at(year + (year < 85 ? 2000 : 1900), month, day, seconds);
}

struct EdfSignal {
  InputWindow window;
  /// Samples of other signals before it in a record.
  std::uint64_t place = 0;
  std::size_t samples = 0;
  double step = 1;
  double offset = 0;
  /// BioSemi's Status has the event codes in its low bits, and the state of the amplifier above them.
  bool holds_codes = false;
};

class EdfReader {
 public:
  EdfReader(Input& input, ChannelFile& file) : input_(input), header_(input.read(0, edf_block)) {
    if (header_.size() < edf_block) throw InputError("truncated EDF file: it ends in its header");
    count_ = required_edf_count(edf_field(header_, 252, 4), "number of signals");
    require_bytes(input, edf_block * (count_ + 1), "EDF");
    header_ = input.read(0, edf_block * (count_ + 1));
    if (header_.size() < edf_block * (count_ + 1)) throw InputError("truncated EDF file");
    duration_ = header_number(edf_field(header_, 244, 8)).value_or(0);
    for (std::size_t k = 0; k < count_; ++k) add_signal(k, file);
    if (file.channels.empty() || record_samples_ == 0) {
      throw InputError("the EDF file holds no signals, or annotations only");
    }
    if (is_24_bit()) sample_size_ = 3;
    for (std::size_t c = 0; c < signals_.size(); ++c) {
      signals_[c].holds_codes = sample_size_ == 3 && file.channels[c].column.role == Role::marker;
    }
    if (!(duration_ > 0)) file.notes.emplace_back("the header gives no duration, and so no sampling rate");
    file.bytes = input.size();
    file.epoch = edf_epoch(header_);
    const std::size_t records = count_records(file);
    const std::optional<double> origin = onset_of(0);
    if (file.epoch && origin) *file.epoch += *origin;
    file.stretches = {{0, records}};
    if (header_.substr(193, 4) == "DF+D" && duration_ > 0) find_pauses(file, origin.value_or(0));
  }

  double operator()(std::size_t stretch, std::size_t sample, std::size_t channel) {
    EdfSignal& signal = signals_[channel];
    const std::uint64_t record = first_records_[stretch] + sample / signal.samples;
    const std::uint64_t offset = offset_of(record, signal.place + sample % signal.samples);
    const std::int64_t digital = load_signed(signal.window.at(offset, sample_size_), sample_size_);
    if (signal.holds_codes) return static_cast<double>(digital & 0x1FFFF);
    return static_cast<double>(digital) * signal.step + signal.offset;
  }

 private:
  /// `offset` is that of the field in a header of one signal.
  [[nodiscard]] std::string_view field_of(std::size_t signal, std::size_t offset, std::size_t size) const {
    return edf_field(header_, edf_block + offset * count_ + signal * size, size);
  }

  [[nodiscard]] std::uint64_t offset_of(std::uint64_t record, std::uint64_t place) const {
    return header_.size() + (record * record_samples_ + place) * sample_size_;
  }

  [[nodiscard]] std::optional<std::size_t> stated_records() const {
    return edf_count(edf_field(header_, 236, 8));
  }

  /// Whether the file is exactly as long as its header says.
  [[nodiscard]] bool fits(std::size_t sample_size) const {
    const std::uint64_t data = input_.size() - header_.size();
    const std::uint64_t record = record_samples_ * sample_size;
    return data % record == 0 && stated_records() == data / record;
  }

  [[nodiscard]] bool is_24_bit() const {
    if (header_.starts_with('\377')) return true;
    const std::string_view kind = edf_field(header_, 192, 44);
    return (input_.extension() == "bdf" || kind.starts_with("BDF") || kind == "24BIT") && !fits(2);
  }

  void add_signal(std::size_t k, ChannelFile& file) {
    const std::size_t samples = required_edf_count(field_of(k, 216, 8), "number of samples in a record");
    EdfSignal signal{InputWindow(input_, std::clamp<std::size_t>(3 * samples, 4096, 1U << 16U)),
                     record_samples_, samples};
    record_samples_ += samples;
    const std::string_view label = field_of(k, 0, 16);
    if (is_one_of(label, {"EDF Annotations", "BDF Annotations"})) {
      if (!annotations_) annotations_ = std::move(signal);
      return;
    }
    const std::string_view unit = field_of(k, 96, 8);
    const Role role = samples == 0 ? Role::empty : same_word(label, "Status") ? Role::marker : Role::signal;
    // Japanese recorders write the micro sign in Shift JIS.
    Channel channel{{header_text(label), unit == "\x83\xCAV" ? "\u00B5V" : header_text(unit), role}, samples};
    if (duration_ > 0) channel.rate = as_rate(static_cast<double>(samples) / duration_);
    set_scale(k, signal, channel);
    signals_.push_back(std::move(signal));
    file.channels.push_back(std::move(channel));
  }

  void set_scale(std::size_t k, EdfSignal& signal, Channel& channel) const {
    double limits[4]{};
    for (std::size_t i = 0; i < 4; ++i) {
      const std::string_view field = field_of(k, 104 + 8 * i, 8);
      const auto limit = header_number(field);
      if (!limit) channel.fault = fmt::format("has no scale: a limit of its range is {}", excerpt(field));
      limits[i] = limit.value_or(0);
    }
    const double physical = limits[1] - limits[0];
    const double digital = limits[3] - limits[2];
    if (physical == 0 || digital == 0) channel.doubt = "has an empty range, so its scale is arbitrary";
    signal.step = (physical == 0 ? 1 : physical) / (digital == 0 ? 1 : digital);
    signal.offset = limits[0] - limits[2] * signal.step;
  }

  /// The seconds from the header's start to a record, with which its annotations begin.
  std::optional<double> onset_of(std::uint64_t record) {
    if (!annotations_) return std::nullopt;
    const std::size_t size = std::min<std::size_t>(annotations_->samples * sample_size_, 64);
    const std::string_view text(annotations_->window.at(offset_of(record, annotations_->place), size), size);
    const std::size_t end = text.find_first_of("\x14\x15");
    const auto onset = end == std::string_view::npos ? std::nullopt : header_number(text.substr(0, end));
    return onset && std::abs(*onset) < 1e10 ? onset : std::nullopt;
  }

  /// Whether a record that the header does not count is one, and not padding.
  bool is_record(std::uint64_t record) {
    if (annotations_) return onset_of(record).has_value();
    const std::string bytes =
        input_.read(offset_of(record, 0), std::min<std::uint64_t>(record_samples_ * sample_size_, 1U << 20U));
    return !bytes.empty() && bytes.find_first_not_of(bytes.front()) != std::string::npos;
  }

  /// A recorder that was not stopped properly leaves the count at -1, or at what it last wrote.
  std::size_t count_records(ChannelFile& file) {
    const std::string_view size_field = edf_field(header_, 184, 8);
    if (edf_count(size_field) != header_.size() && !fits(sample_size_)) {
      throw InputError(fmt::format("damaged EDF file: the size of its header is {}, and should be {}",
                                   excerpt(size_field), header_.size()));
    }
    require_bytes(input_, offset_of(1, 0), "EDF");
    std::size_t records = (input_.size() - header_.size()) / (record_samples_ * sample_size_);
    const std::size_t stated = stated_records().value_or(0);
    if (stated > 0 && records > stated && !is_record(stated)) records = stated;
    if (stated > 0 && records != stated) {
      file.caution("file-length", fmt::format("the header counts {}, but the file holds {}, which are read",
                                              counted(stated, "record"), records));
    }
    if (const std::uint64_t rest = input_.size() - offset_of(records, 0); rest > 0) {
      file.notes.push_back(fmt::format("skipped {} after the last record", counted(rest, "byte")));
    }
    return records;
  }

  /// A record follows a pause if it is late both by the record before it and by the start of their stretch.
  /// Rounded onsets are late by only one of them.
  void find_pauses(ChannelFile& file, double origin) {
    std::size_t fastest = 1;
    for (const EdfSignal& signal : signals_) fastest = std::max(fastest, signal.samples);
    const double half_sample = 0.5 / static_cast<double>(fastest);
    const std::size_t records = std::exchange(file.stretches.front().frames, 1);
    std::size_t unplaced = 0;
    double previous = 0;
    for (std::size_t record = 1; record < records; ++record) {
      const std::optional<double> onset = onset_of(record);
      const double start = onset ? (*onset - origin) / duration_ : previous + 1;
      if (!onset || start < previous + 0.5) ++unplaced;
      const Stretch last = file.stretches.back();
      if (start > std::max(previous + 1, last.start + static_cast<double>(last.frames)) + half_sample) {
        file.stretches.push_back({start, 0});
        first_records_.push_back(record);
      }
      ++file.stretches.back().frames;
      previous = start;
    }
    if (unplaced == 0) return;
    file.caution("joined-parts",
                 fmt::format("the time of {} is absent or out of order, so a pause may have been closed up",
                             counted(unplaced, "record")));
  }

  Input& input_;
  std::string header_;
  std::size_t count_ = 0;  ///< of signals, with those of annotations
  double duration_ = 0;    ///< of a record
  std::size_t sample_size_ = 2;
  std::uint64_t record_samples_ = 0;
  std::vector<EdfSignal> signals_;
  std::optional<EdfSignal> annotations_;
  std::vector<std::size_t> first_records_{0};  ///< of each stretch
};

}  // namespace

bool is_edf(std::string_view head) {
  if (head.starts_with("\377BIOSEMI")) return true;
  // A table padded with spaces can start as EDF does, but has line ends.
  if (head.size() < edf_block || head.substr(168, 88).find_first_of("\r\n") != std::string_view::npos) {
    return false;
  }
  const std::size_t signals = edf_count(edf_field(head, 252, 4)).value_or(0);
  if (signals > 0 && edf_count(edf_field(head, 184, 8)) == edf_block * (signals + 1)) return true;
  return head.starts_with("0       ") && head[170] == '.' && head[173] == '.' && is_digit(head[184]) &&
         head.find_first_of("\r\n") >= edf_block;
}

ChannelFile open_edf(Input& input) {
  ChannelFile file;
  file.value_at = EdfReader(input, file);
  return file;
}

}  // namespace clrecur::io
