#include <edflib.h>
#include <fmt/core.h>

#include <cmath>
#include <memory>
#include <mutex>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/axis.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"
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

class EdfFile {
 public:
  explicit EdfFile(const std::string& path) {
    if (edfopen_file_readonly(path.c_str(), header_.get(), EDFLIB_DO_NOT_READ_ANNOTATIONS) != 0) {
      throw InputError(edf_error_text(header_->filetype));
    }
    blocks_.resize(static_cast<std::size_t>(header_->edfsignals));
  }
  EdfFile(const EdfFile&) = delete;
  EdfFile& operator=(const EdfFile&) = delete;
  ~EdfFile() { edfclose_file(header_->handle); }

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
    Block& block = blocks_[channel];
    if (frame - block.first >= block.values.size()) {
      block.first = frame;
      block.values.resize(std::min<std::size_t>(4096, length(channel) - frame));
      const auto signal = static_cast<int>(channel);
      const auto count = static_cast<int>(block.values.size());
      if (edfseek(header_->handle, signal, static_cast<long long>(frame), EDFSEEK_SET) < 0 ||
          edfread_physical_samples(header_->handle, signal, count, block.values.data()) != count) {
        throw InputError(fmt::format("damaged EDF file: cannot read from sample {}", frame + 1));
      }
    }
    return block.values[frame - block.first];
  }

 private:
  struct Block {
    std::size_t first = 0;
    std::vector<double> values;
  };

  std::unique_ptr<edf_hdr_struct> header_ = std::make_unique<edf_hdr_struct>();
  std::vector<Block> blocks_;
};

}  // namespace

Recording read_edf(Input& input, const ReadOptions& options) {
  // EDFlib keeps a global table of open files, and refuses to open one twice.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  EdfFile file(input.path());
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
  collect_frames(collector, chosen, file.length(first), value_at, options.flatten);
  if (!options.flatten && std::isfinite(file.rate(first))) {
    set_sampling_rate(collector.recording(), file.rate(first), collector.range());
  }
  return collector.finish();
}

}  // namespace clrecur::io
