#include <edflib.h>
#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/axis.hpp"
#include "io/containers.hpp"
#include "io/formats.hpp"
#include "io/strings.hpp"

namespace clrecur::io {
namespace {

std::string edf_error_text(int code) {
  if (code == EDFLIB_FILE_IS_DISCONTINUOUS) {
    return "the recording has interruptions (EDF+D), which must not be closed up: export one continuous part";
  }
  if (code == EDFLIB_FILE_CONTAINS_FORMAT_ERRORS) {
    return "damaged EDF file: its header breaks the format's rules; EDFbrowser can name and repair the field";
  }
  return fmt::format("EDFlib cannot open the file (error {})", code);
}

std::unique_ptr<edf_hdr_struct> read_edf_header(const std::string& path) {
  // EDFlib keeps a global table of open files, and refuses to open one twice.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  auto header = std::make_unique<edf_hdr_struct>();
  if (edfopen_file_readonly(path.c_str(), header.get(), EDFLIB_DO_NOT_READ_ANNOTATIONS) != 0) {
    throw InputError(edf_error_text(header->filetype));
  }
  edfclose_file(header->handle);
  return header;
}

/// EDFlib checks and interprets the header. Its sample readers are not used: they clip to the header's
/// digital range, which real recordings exceed.
class EdfFile {
 public:
  explicit EdfFile(Input& input)
      : input_(input), layout_(check_edf(input)), header_(read_edf_header(input.path())) {
    if (header_->filetype == EDFLIB_FILETYPE_EDFPLUS || header_->filetype == EDFLIB_FILETYPE_BDFPLUS) {
      std::erase_if(layout_.signals, [](const EdfLayout::Signal& signal) { return signal.annotations; });
    }
    if (layout_.signals.size() != static_cast<std::size_t>(header_->edfsignals)) {
      throw InputError(edf_error_text(EDFLIB_FILE_CONTAINS_FORMAT_ERRORS));
    }
    blocks_.resize(layout_.signals.size());
  }

  [[nodiscard]] std::vector<Column> columns() const {
    std::vector<Column> columns;
    for (std::size_t c = 0; c < blocks_.size(); ++c) {
      const auto& signal = header_->signalparam[c];
      const std::string_view label = trim(signal.label);
      columns.push_back({printable(label), printable(trim(signal.physdimension)),
                         label == "Status" ? Role::marker : Role::signal});
    }
    return columns;
  }

  [[nodiscard]] std::size_t length(std::size_t channel) const {
    return static_cast<std::size_t>(header_->signalparam[channel].smp_in_file);
  }

  [[nodiscard]] double rate(std::size_t channel) const {
    return static_cast<double>(header_->signalparam[channel].smp_in_datarecord * EDFLIB_TIME_DIMENSION) /
           static_cast<double>(header_->datarecord_duration);
  }

  double value_at(std::size_t frame, std::size_t channel) {
    const auto& signal = header_->signalparam[channel];
    const double step = (signal.phys_max - signal.phys_min) / (signal.dig_max - signal.dig_min);
    return signal.phys_min + step * static_cast<double>(digital_at(frame, channel) - signal.dig_min);
  }

 private:
  /// A channel's bytes in one record.
  struct Block {
    std::size_t record = 0;
    std::string bytes;
  };

  std::int64_t digital_at(std::size_t frame, std::size_t channel) {
    const EdfLayout::Signal& signal = layout_.signals[channel];
    const std::size_t size = layout_.sample_size;
    const std::size_t record = frame / signal.samples;
    Block& block = blocks_[channel];
    if (block.bytes.empty() || block.record != record) {
      block = {record, input_.read(signal.offset + record * layout_.record_size, signal.samples * size)};
      if (block.bytes.size() < signal.samples * size) throw InputError("truncated EDF file");
    }
    const auto bits =
        static_cast<std::int64_t>(load_unsigned(&block.bytes[frame % signal.samples * size], size, false));
    const std::int64_t sign = std::int64_t{1} << (8 * size - 1);
    return (bits ^ sign) - sign;
  }

  Input& input_;
  EdfLayout layout_;
  std::unique_ptr<edf_hdr_struct> header_;
  std::vector<Block> blocks_;
};

}  // namespace

Recording read_edf(Input& input, const ReadOptions& options) {
  EdfFile file(input);
  const std::vector<Column> columns = file.columns();
  if (columns.empty()) throw InputError("the EDF file holds annotations only");

  Collector collector(options);
  const std::vector<std::size_t> chosen = collector.choose(columns);
  const std::size_t first = chosen.front();
  for (const std::size_t c : chosen) {
    if (file.length(c) == file.length(first)) continue;
    throw InputError(fmt::format("{} is sampled at {} Hz and {} at {} Hz: choose channels of one rate",
                                 describe_column(columns, first), file.rate(first),
                                 describe_column(columns, c), file.rate(c)));
  }
  const auto value_at = [&](std::size_t frame, std::size_t channel) { return file.value_at(frame, channel); };
  collect_frames(collector, chosen, file.length(first), value_at);
  if (!options.flatten && std::isfinite(file.rate(first))) {
    set_sampling_rate(collector.recording(), file.rate(first), collector.range());
  }
  return collector.finish();
}

}  // namespace clrecur::io
