#include <fmt/core.h>
#include <sndfile.h>

#include <cstring>
#include <memory>
#include <mutex>

#include "clrecur/error.hpp"
#include "io/containers.hpp"
#include "io/formats.hpp"

namespace clrecur::io {
namespace {

/// The part of an input that libsndfile sees as a file.
struct SoundBytes {
  Input& input;
  ByteRange range;
  sf_count_t place = 0;

  static SoundBytes& of(void* self) { return *static_cast<SoundBytes*>(self); }
  static sf_count_t length(void* self) { return static_cast<sf_count_t>(of(self).range.size); }
  static sf_count_t tell(void* self) { return of(self).place; }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    const sf_count_t from = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : length(self);
    return of(self).place = from + std::clamp(offset, -from, length(self) - from);
  }

  static sf_count_t read(void* target, sf_count_t count, void* self) {
    SoundBytes& bytes = of(self);
    try {
      const std::string piece =
          bytes.input.read(bytes.range.offset + static_cast<std::uint64_t>(bytes.place),
                           static_cast<std::size_t>(std::min(count, length(self) - bytes.place)));
      std::memcpy(target, piece.data(), piece.size());
      bytes.place += static_cast<sf_count_t>(piece.size());
      return static_cast<sf_count_t>(piece.size());
    } catch (const std::exception&) {
      return 0;  // It must not pass through C. The file then seems to end early.
    }
  }
};

/// Decodes a block of frames at a time, going forward.
class SoundFile {
 public:
  SoundFile(Input& input, ByteRange range) : bytes_{input, range} {
    // libsndfile keeps the cause of a failed open in a global.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    SF_VIRTUAL_IO access{SoundBytes::length, SoundBytes::seek, SoundBytes::read, nullptr, SoundBytes::tell};
    file_.reset(sf_open_virtual(&access, SFM_READ, &info_, &bytes_));
    if (!file_) throw InputError(fmt::format("damaged or unsupported sound file: {}", sf_strerror(nullptr)));
    block_.resize(block_frames * channels());
  }

  [[nodiscard]] const SF_INFO& info() const { return info_; }
  [[nodiscard]] std::size_t channels() const { return static_cast<std::size_t>(info_.channels); }

  double value_at(std::size_t frame, std::size_t channel) {
    while (frame >= end_) {
      if (advance()) continue;
      throw InputError(fmt::format("truncated or damaged sound file: it ends after {} samples", end_));
    }
    return block_[(frame - begin_) * channels() + channel];
  }

  /// Decodes the whole file, but stops past `most` frames.
  std::size_t count_frames(std::size_t most) {
    for (bool more = true; more && end_ <= most;) more = advance();
    return end_;
  }

 private:
  static constexpr std::size_t block_frames = 1024;

  bool advance() {
    const sf_count_t count = sf_readf_double(file_.get(), block_.data(), block_frames);
    if (sf_error(file_.get()) != SF_ERR_NO_ERROR) {
      throw InputError(fmt::format("truncated or damaged sound file: after {} samples, {}", end_,
                                   sf_strerror(file_.get())));
    }
    if (count <= 0) return false;
    begin_ = end_;
    end_ += static_cast<std::size_t>(count);
    return true;
  }

  SoundBytes bytes_;
  SF_INFO info_{};
  std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file_{nullptr, sf_close};
  std::vector<double> block_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace

ChannelFile open_wav(Input& input, ByteRange range) {
  const auto sound = std::make_shared<SoundFile>(input, range);
  const SF_INFO& info = sound->info();
  const int coding = info.format & SF_FORMAT_SUBMASK;
  ChannelFile file{.channels = std::vector(sound->channels(), Channel{.rate = as_rate(info.samplerate)}),
                   .stores_missing = coding == SF_FORMAT_FLOAT || coding == SF_FORMAT_DOUBLE,
                   .stores_float32 = coding == SF_FORMAT_FLOAT,
                   .bytes = input.size()};
  // An encoder that writes FLAC to a pipe cannot go back to fill in the length.
  const std::size_t most = file.most_values() / sound->channels();
  const std::size_t frames = info.frames == SF_COUNT_MAX ? SoundFile(input, range).count_frames(most)
                                                         : static_cast<std::size_t>(info.frames);
  if (frames > most) {
    throw InputError(
        fmt::format("damaged sound file: {} bytes cannot hold {} samples", input.size(), frames));
  }
  file.stretches = {{0, frames}};
  file.value_at = [sound](std::size_t /*stretch*/, std::size_t frame, std::size_t channel) {
    return sound->value_at(frame, channel);
  };
  return file;
}

}  // namespace clrecur::io
