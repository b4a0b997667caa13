#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "hmm/observations.hpp"
#include "hmm/plan.hpp"
#include "hmm/reals.hpp"
#include "runtime/pacer.hpp"

namespace clrecur::hmm {

/// As Tile of cl/hmm/numbers.cl.
struct TileArguments {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t rows;
  std::uint32_t row_capacity;
  std::uint32_t all_segments;
  std::uint32_t all_nodes;
};

/// As Table of cl/hmm/emissions.cl.
struct TableArguments {
  std::uint64_t size = 0;
  std::uint32_t states = 0;
  std::uint32_t blocks = 0;
  std::uint32_t symbols = 0;
  std::uint32_t is_full = 0;
  std::uint32_t has_patterns = 0;
  std::uint32_t order = 0;
  std::uint32_t components = 1;
  std::uint32_t part = 0;
};

/// The walks of one algebra over all tiles of a plan, for several models at once. Only one tile's rows are in
/// memory; the vectors at the ends of the segments are the checkpoints from which they are computed again.
class Lattice {
 public:
  using Visit = std::function<void(const Tile&)>;

  /// Plans for as many models as are given, and loads them.
  Lattice(const Reals& reals, const Observations& data, const Spec& spec, std::span<const Model> models,
          Algebra algebra);

  void load(std::span<const Model> models);

  /// Finds the scores alone.
  void run_forward();
  /// Also calls `visit` for each tile from the last to the first, with its rows as the kernel `backward`
  /// leaves them. In the algebra `best`, they are as the kernel `forward` leaves them.
  void run_both_ways(const Visit& visit);

  /// Whether run_both_ways has found that scaling may have lost a path that matters.
  [[nodiscard]] bool has_doubts() const;
  /// For each model, the log-probability of each sequence.
  [[nodiscard]] std::vector<std::vector<double>> scores() const;

  /// In the algebra `best`, fills in a tile's part of the path. The parts of later tiles must be there.
  void trace(const Tile& tile, std::span<std::uint32_t> path);

  [[nodiscard]] Algebra algebra() const { return algebra_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] std::span<const Segment> segments(const Tile& tile) const {
    return std::span(plan_.segments).subspan(tile.first, tile.count);
  }
  [[nodiscard]] TileArguments arguments(const Tile& tile) const;

  /// What the kernels of counts.cl read.
  struct Memory {
    runtime::Buffer models;
    runtime::Buffer tables;
    TableArguments table;
    runtime::Buffer steps;
    runtime::Buffer emissions;
    runtime::Buffer shares;
    runtime::Buffer alphas;
    runtime::Buffer departures;
    runtime::Buffer starts;
  };
  [[nodiscard]] const Memory& memory() const { return memory_; }

 private:
  /// As in cl/hmm/walk.cl.
  enum Mode : std::uint32_t { keep_rows = 1, carry = 2, from_each_state = 4 };

  void build_kernels(Problem problem);
  [[nodiscard]] std::size_t nodes() const { return plan_.segments.size() + plan_.joins.size(); }
  [[nodiscard]] bool scans() const { return !plan_.joins.empty(); }
  [[nodiscard]] runtime::Buffer allocate_rows(std::size_t for_each_step = 1) const;
  [[nodiscard]] runtime::Grid team_grid(std::size_t teams) const;
  [[nodiscard]] double work(const Tile& tile, std::size_t walks) const;

  void emit(const Tile& tile);
  void forward(const Tile& tile, std::uint32_t mode);
  void backward(const Tile& tile);
  /// The scan, which gives every segment its entry and its exit.
  void scan(runtime::Pacer& pacer);

  const Reals& reals_;
  runtime::Stream& stream_;
  const Observations& data_;
  Algebra algebra_;
  std::size_t most_models_;
  std::size_t models_ = 0;
  Plan plan_;
  const Tile* emitted_ = nullptr;

  runtime::Kernel emit_;
  runtime::Kernel forward_;
  runtime::Kernel backward_;  // or `trace`

  Memory memory_;
  runtime::Buffer segments_;
  runtime::Buffer joins_;
  runtime::Buffer shifts_;
  runtime::Buffer entries_;
  runtime::Buffer exits_;
  runtime::Buffer scores_;
  runtime::Buffer transfers_;
  runtime::Buffer scales_;
  runtime::Buffer exchange_;
  runtime::Buffer doubts_;
};

}  // namespace clrecur::hmm
