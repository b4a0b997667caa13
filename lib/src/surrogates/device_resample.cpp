// Surrogates that are a selection of the original's samples.

#include <algorithm>

#include "surrogates/chain.hpp"
#include "surrogates/device_batch.hpp"
#include "surrogates/twins.hpp"

namespace clrecur::surrogate {
namespace {

using runtime::Buffer;

class Resampler final : public Generator {
 public:
  Resampler(runtime::Stream& stream, const Original& original, std::size_t batch)
      : batch_(stream, original, batch), length_(original.length) {
    if (original.spec.method == SurrogateMethod::twin) {
      const Twins twins(stream, original);
      vectors_ = twins.vectors;
      families_ = stream.upload(twins.families);
      members_ = stream.upload(twins.members);
    } else if (original.spec.method == SurrogateMethod::markov) {
      const Chain chain(stream, original);
      vertices_ = chain.vertices();
      vertex_of_ = stream.upload(chain.vertex_of);
      first_edges_ = stream.upload(chain.first_edges);
      edges_ = stream.upload(chain.edges);
    } else if (original.spec.method == SurrogateMethod::shuffle && original.has_gaps) {
      gaps_ = batch_.samples;
      places_ = batch_.permutations(1, length_, gaps_, false);
    }
  }

  Series make(std::uint64_t first, std::size_t count) override {
    batch_.start_at(first);
    const SurrogateSpec& spec = batch_.original.spec;
    if (spec.method == SurrogateMethod::block_shuffle) {
      const Buffer slots = batch_.permutations(count, base::divide_up(length_, *spec.block));
      batch_.launch("place_blocks", length_, count,
                    {batch_.samples, slots, static_cast<std::uint32_t>(*spec.block), batch_.output});
    } else if (spec.method == SurrogateMethod::shift) {
      batch_.launch("place_shifted", length_, count, {batch_.samples, batch_.output});
    } else {
      const Buffer picks = spec.method == SurrogateMethod::twin ? walks(count)
                           : spec.method == SurrogateMethod::markov
                               ? paths(count)
                               : batch_.permutations(count, length_, gaps_);
      batch_.launch("place_samples", length_, count, {batch_.samples, picks, places_, batch_.output});
    }
    return batch_.made(count);
  }

 private:
  // The loops of a random draw.
  static constexpr std::size_t draw_loops = 16;

  Buffer indices(std::size_t count) { return batch_.stream.allocate(count * sizeof(std::uint32_t)); }

  Buffer walks(std::size_t count) {
    Buffer picks = indices(count * length_);
    batch_.in_steps(length_, draw_loops, [&](std::uint32_t begin, std::uint32_t end) {
      batch_.launch_each("walk_twins", count,
                         {base::uint32(count), families_, members_, vectors_, begin, end, picks});
    });
    return picks;
  }

  Buffer paths(std::size_t count) {
    // Mirrors ChainWalk in chain.cl.
    struct Walk {
      std::uint32_t before[6];
      std::uint32_t step;
      std::uint32_t unused;
    };
    Buffer picks = indices(count * length_);
    const Buffer edges = indices(count * length_);
    const Buffer left = indices(count * vertices_);
    const Buffer walks = batch_.stream.zeros(count * sizeof(Walk));
    batch_.launch("start_chains", length_, count, {first_edges_, edges_, vertex_of_, vertices_, edges, left});
    // How many moves a tree takes is a matter of chance.
    while (std::ranges::min(batch_.stream.download<Walk>(walks, count), {}, &Walk::step).step < length_) {
      batch_.stream.progress("surrogates", 0);
      batch_.in_steps(length_, draw_loops, [&](std::uint32_t begin, std::uint32_t end) {
        batch_.launch_each("walk_chains", count,
                           {base::uint32(count), first_edges_, vertex_of_, vertices_, end - begin, walks,
                            edges, left, picks});
      });
    }
    return picks;
  }

  DeviceBatch batch_;
  std::size_t length_;
  Buffer gaps_;    // null unless samples stay in place for being missing
  Buffer places_;  // then the places of the samples that are present, and after them the others
  Buffer families_;
  Buffer members_;
  std::uint32_t vectors_ = 0;
  Buffer vertex_of_;  // these four as in Chain
  Buffer first_edges_;
  Buffer edges_;
  std::uint32_t vertices_ = 0;
};

}  // namespace

std::unique_ptr<Generator> make_resampler(runtime::Stream& stream, const Original& original,
                                          std::size_t batch) {
  return std::make_unique<Resampler>(stream, original, batch);
}

}  // namespace clrecur::surrogate
