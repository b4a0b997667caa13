#include <fmt/core.h>
#include <sndfile.h>

#include <memory>
#include <mutex>

#include "clrecur/error.hpp"
#include "io/array.hpp"
#include "io/axis.hpp"
#include "io/formats.hpp"
#include "io/input.hpp"

namespace clrecur::io {
namespace {

/// Decodes a block of frames at a time, going forward.
class SoundFile {
 public:
  explicit SoundFile(const std::string& path) {
    // libsndfile keeps the cause of a failed open in a global.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    file_.reset(sf_open(path.c_str(), SFM_READ, &info_));
    if (!file_) throw InputError(fmt::format("damaged or unsupported sound file: {}", sf_strerror(nullptr)));
    block_.resize(block_frames * channels());
  }

  [[nodiscard]] const SF_INFO& info() const { return info_; }
  [[nodiscard]] std::size_t channels() const { return static_cast<std::size_t>(info_.channels); }
  [[nodiscard]] std::size_t frames() const { return static_cast<std::size_t>(info_.frames); }

  double value_at(std::size_t frame, std::size_t channel) {
    while (frame >= end_) {
      const sf_count_t count = sf_readf_double(file_.get(), block_.data(), block_frames);
      if (count <= 0) {
        throw InputError(
            fmt::format("truncated or damaged sound file: it ends after {} of {} samples", end_, frames()));
      }
      begin_ = end_;
      end_ += static_cast<std::size_t>(count);
    }
    return block_[(frame - begin_) * channels() + channel];
  }

 private:
  static constexpr std::size_t block_frames = 1024;

  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
  std::vector<double> block_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

Recording read_wav(Input& input, const ReadOptions& options) {
  SoundFile file(input.path());
  // Only FLAC's silence packs tighter than this, and a damaged length must not size an allocation.
  constexpr std::uint64_t most_values_per_byte = 1000;
  if (file.frames() > input.size() * most_values_per_byte / file.channels()) {
    throw InputError(
        fmt::format("damaged sound file: {} bytes cannot hold {} samples", input.size(), file.frames()));
  }
  Collector collector(options);
  if ((file.info().format & SF_FORMAT_SUBMASK) == SF_FORMAT_FLOAT) collector.round_sentinels_to_float();
  const std::vector<std::size_t> chosen = collector.choose(std::vector<Column>(file.channels()));
  const auto value_at = [&](std::size_t frame, std::size_t channel) { return file.value_at(frame, channel); };
  collect_frames(collector, chosen, file.frames(), value_at);
  if (!options.flatten) set_sampling_rate(collector.recording(), file.info().samplerate, collector.range());
  return collector.finish();
}

}  // namespace clrecur::io
