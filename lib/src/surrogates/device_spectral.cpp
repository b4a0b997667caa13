// Surrogates that go through the Fourier transform. Signals have a row for each channel of each surrogate.

#include <fmt/core.h>

#include <algorithm>

#include "primitives/fft.hpp"
#include "primitives/sort.hpp"
#include "surrogates/device_batch.hpp"

namespace clrecur::surrogate {
namespace {

using primitives::Transform;
using runtime::Buffer;

class SpectralGenerator final : public Generator {
 public:
  SpectralGenerator(runtime::Stream& stream, const Original& original, std::size_t batch)
      : stream_(stream),
        batch_(stream, original, batch),
        real_(stream.device().fp64 ? DType::float64 : DType::float32),
        length_(original.length),
        bins_(original.bins()),
        channels_(original.channels),
        count_(batch),
        rows_(batch * channels_),
        signals_(allocate(rows_ * length_, real_)),
        spectra_(allocate(2 * rows_ * bins_, real_)) {
    const SurrogateMethod method = original.spec.method;
    if (real_ == DType::float32) {
      stream.log(LogLevel::warning,
                 fmt::format("{} has no float64: the Fourier transforms of surrogates take float32",
                             stream.device().name));
    }
    if (method != SurrogateMethod::aaft) find_own_spectra();
    if (method != SurrogateMethod::fourier) sort_own_values();
  }

  // A whole batch is always made, since a Fourier transform may need new programs for another number of rows.
  Series make(std::uint64_t first, std::size_t count) override {
    batch_.start_at(first);
    const SurrogateMethod method = batch_.original.spec.method;
    if (method == SurrogateMethod::fourier) {
      fourier();
    } else {
      method == SurrogateMethod::aaft ? aaft() : iaaft();
      batch_.launch("place_own_values", length_, rows_, {sorted_, order_, batch_.output});
    }
    return batch_.made(count);
  }

 private:
  Buffer allocate(std::size_t values, DType type) { return stream_.allocate(values * item_size(type)); }

  void transform(Transform direction, std::size_t rows, const Buffer& from, const Buffer& to) {
    primitives::fft(stream_, real_, {rows, length_}, direction, from, to);
  }

  void find_own_spectra() {
    standard_ = allocate(channels_ * length_, real_);
    batch_.launch("split_reals", length_, channels_, {batch_.copy_of_samples(Normalize::zscore), standard_});
    own_spectra_ = allocate(2 * channels_ * bins_, real_);
    transform(Transform::real_forward, channels_, standard_, own_spectra_);
  }

  void sort_own_values() {
    const Buffer planes = allocate(channels_ * length_, DType::float64);
    const Buffer own_order = allocate(channels_ * length_, DType::uint32);
    sorted_ = allocate(channels_ * length_, DType::float64);
    batch_.launch("split_channels", length_, channels_, {batch_.samples, planes});
    primitives::argsort(stream_, DType::float64, {channels_, length_}, planes, own_order, sorted_);
    keys_ = allocate(rows_ * length_, DType::float32);
    order_ = allocate(rows_ * length_, DType::uint32);
    if (!standard_.memory) return;
    sorted_standard_ = allocate(channels_ * length_, real_);
    batch_.launch("pick_reals", length_, channels_,
                  {standard_, own_order, std::uint32_t{1}, sorted_standard_});
  }

  void fourier() {
    batch_.launch("turn_at_random", bins_, count_, {own_spectra_, spectra_});
    transform(Transform::real_inverse, rows_, spectra_, signals_);
    std::vector<double> moments;
    for (const series::Summary& summary : batch_.original.summaries)
      moments.insert(moments.end(), {summary.mean, summary.deviation});
    batch_.launch("restore_scale", length_, rows_, {signals_, stream_.upload(moments), batch_.output});
  }

  // Leaves the order of the signals that have `spectra_`.
  void rank_signals(const Buffer& scratch) {
    transform(Transform::real_inverse, rows_, spectra_, scratch);
    batch_.launch("narrow_keys", length_, rows_, {scratch, keys_});
    primitives::argsort(stream_, DType::float32, {rows_, length_}, keys_, order_);
  }

  void aaft() {
    const Buffer rank_keys = allocate(rows_ * length_, DType::uint64);
    const Buffer normals = allocate(rows_ * length_, DType::float32);
    batch_.launch("draw_gaussian", length_, rows_, {batch_.samples, sorted_, rank_keys, keys_});
    primitives::argsort(stream_, DType::float32, {rows_, length_}, keys_, order_, normals);
    primitives::argsort(stream_, DType::uint64, {rows_, length_}, rank_keys, order_);
    batch_.launch("place_gaussian", length_, rows_, {normals, order_, signals_});
    transform(Transform::real_forward, rows_, signals_, spectra_);
    batch_.launch("turn_at_random", bins_, count_, {Buffer{}, spectra_});
    rank_signals(signals_);
  }

  // A surrogate that has settled stays as it is, so it does not matter how long its batch goes on.
  void iaaft() {
    const std::size_t rounds = batch_.original.spec.iterations;
    const std::size_t rounds_between_checks = std::clamp<std::size_t>(
        (std::size_t{1} << (stream_.device().kind == DeviceKind::gpu ? 26 : 21)) / (rows_ * length_), 1, 8);
    const Buffer smooth = allocate(rows_ * length_, real_);
    batch_.launch(
        "pick_reals", length_, rows_,
        {standard_, batch_.permutations(count_, length_), static_cast<std::uint32_t>(channels_), signals_});
    for (std::size_t round = 1; round <= rounds; ++round) {
      const runtime::Stream::Part part(stream_, "surrogates", round - 1, rounds);
      transform(Transform::real_forward, rows_, signals_, spectra_);
      batch_.launch("impose_spectra", bins_, count_, {own_spectra_, spectra_});
      rank_signals(smooth);
      const Buffer changed =
          round % rounds_between_checks == 0 ? stream_.zeros(sizeof(std::uint32_t)) : Buffer{};
      batch_.launch("impose_values", length_, rows_, {sorted_standard_, order_, signals_, changed});
      if (changed.memory && stream_.download<std::uint32_t>(changed, 1).front() == 0) return;
      stream_.progress("surrogates", 1);
    }
  }

  runtime::Stream& stream_;
  DeviceBatch batch_;
  DType real_;
  std::size_t length_;
  std::size_t bins_;
  std::size_t channels_;
  std::size_t count_;
  std::size_t rows_;

  // Of the original, with a row for each channel.
  Buffer standard_;     // the samples with mean 0 and deviation 1
  Buffer own_spectra_;  // of those
  Buffer sorted_standard_;
  Buffer sorted_;

  Buffer signals_;
  Buffer spectra_;
  Buffer keys_;
  Buffer order_;
};

}  // namespace

std::unique_ptr<Generator> make_spectral_generator(runtime::Stream& stream, const Original& original,
                                                   std::size_t batch) {
  return std::make_unique<SpectralGenerator>(stream, original, batch);
}

}  // namespace clrecur::surrogate
