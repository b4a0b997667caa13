#include "hmm/lattice.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/arithmetic.hpp"
#include "hmm/emissions.hpp"
#include "hmm/engine.hpp"

namespace clrecur::hmm {
namespace {

// As Tree of cl/hmm/scan.cl.
struct TreeArguments {
  std::uint32_t states;
  std::uint32_t all_segments;
  std::uint32_t all_nodes;
  std::uint32_t best_only;
};

// Probabilities that the kernels would hold as denormals, which are slow, count as 0.
double stored(const Reals& reals, Algebra algebra, double probability) {
  if (algebra != Algebra::scaled) return std::log(probability);
  const double smallest =
      reals.is_float64() ? std::numeric_limits<double>::min() : std::numeric_limits<float>::min();
  return probability < smallest ? 0 : probability;
}

void append_chain(const Reals& reals, Algebra algebra, const Model& model, std::size_t stride,
                  std::vector<double>& out) {
  const std::size_t start = out.size();
  const std::size_t states = model.states();
  out.resize(start + (2 * stride + 1) * stride, stored(reals, algebra, 0));
  for (std::size_t i = 0; i < states; ++i) {
    out[start + i] = stored(reals, algebra, model.startprob[i]);
    for (std::size_t j = 0; j < states; ++j) {
      const double entry = stored(reals, algebra, model.transmat[i * states + j]);
      out[start + (1 + i) * stride + j] = entry;
      out[start + (1 + stride + j) * stride + i] = entry;
    }
  }
}

// The rows of symbols are stored as `emit` gives them out, and are followed by their shifts.
std::vector<double> device_table(const Reals& reals, Algebra algebra, const Model& model,
                                 const Observations& data, std::size_t stride) {
  std::vector<double> table = density_table(model, data, stride);
  for (std::size_t k = 0; k < model.components() * data.width() && has_covars(data.emission); ++k) {
    double* means =
        &table[k / data.width() * (table.size() / model.components()) + 2 * (k % data.width()) * stride];
    for (std::size_t state = 0; state < stride; ++state)
      means[stride + state] = reals.remainder(means[state]);
  }
  if (model.emission() != Emission::categorical) return table;
  const std::size_t shifts = table.size();
  table.resize(shifts + base::round_up(model.symbols() + 1, 8));
  for (std::size_t symbol = 0; symbol <= model.symbols(); ++symbol) {
    const std::span<double> row = std::span(table).subspan(symbol * stride, stride);
    const double shift = *std::max_element(row.begin(), row.end());
    table[shifts + symbol] = shift;
    for (double& value : row) {
      if (std::isfinite(shift)) value -= shift;
      if (algebra == Algebra::scaled) value = stored(reals, algebra, std::exp(value));
    }
  }
  return table;
}

}  // namespace

Lattice::Lattice(const Reals& reals, const Observations& data, const Spec& spec,
                 std::span<const Model> models, Algebra algebra)
    : reals_(reals), stream_(reals.stream()), data_(data), algebra_(algebra), most_models_(models.size()) {
  const Model& model = models.front();
  build_kernels({.lengths = data.lengths,
                 .states = model.states(),
                 .models = models.size(),
                 .emission_work = emission_work(expectation_of(model), data.channels),
                 .shares = model.weights.size() / model.states(),
                 .algebra = algebra,
                 .real_bytes = reals.bytes(),
                 .strategy = spec.strategy,
                 .workspace_bytes = spec.workspace_bytes,
                 .group_limit = stream_.device().max_work_group_size});
  const TeamShape& shape = plan_.shape;
  memory_.emissions = allocate_rows();
  if (!model.weights.empty()) memory_.shares = allocate_rows(model.components());
  memory_.steps = stream_.allocate(plan_.most_rows * sizeof(std::uint32_t));
  segments_ = stream_.upload(plan_.segments);
  shifts_ = reals.allocate(most_models_ * plan_.most_rows);
  scores_ = reals.allocate(most_models_ * plan_.segments.size() * 2);
  // Nothing is written at the two ends of a sequence, whose vectors stay the logarithms of 1.
  entries_ = reals.zeros(most_models_ * nodes() * shape.stride);
  exits_ = reals.zeros(most_models_ * nodes() * shape.stride);
  if (scans()) {
    joins_ = stream_.upload(plan_.joins);
    transfers_ = reals.allocate(most_models_ * nodes() * shape.stride * shape.stride);
    scales_ = reals.allocate(most_models_ * nodes() * shape.stride * 2);
  }
  if (!shape.vector_in_local) {
    const std::size_t teams = base::round_up(plan_.most_segments * (scans() ? shape.stride : 1), shape.teams);
    exchange_ = reals.allocate(most_models_ * teams * shape.stride);
  }
  load(models);
}

// Only a kernel that has been built tells how large its groups may be.
void Lattice::build_kernels(Problem problem) {
  emit_ = reals_.row_kernel("emit");
  for (;;) {
    plan_ = make_plan(stream_.device(), problem);
    const TeamShape& shape = plan_.shape;
    runtime::Source source = reals_.source("hmm-walk");
    source.define("ALGEBRA", static_cast<int>(algebra_))
        .define("STATES", shape.stride)
        .define("LANES", shape.lanes)
        .define("TEAM", shape.team)
        .define("TEAMS", shape.teams)
        .define("KEPT_ROWS", shape.kept_rows)
        .define("MODEL_IN_LOCAL", shape.model_in_local ? 1 : 0)
        .define("VECTOR_IN_LOCAL", shape.vector_in_local ? 1 : 0)
        .add("hmm/team.cl")
        .add("hmm/walk.cl");
    forward_ = stream_.kernel(source, "forward");
    backward_ = stream_.kernel(source, algebra_ == Algebra::best ? "trace" : "backward");
    problem.group_limit = std::min(forward_.max_group_size, backward_.max_group_size);
    if (shape.group_size() <= problem.group_limit) return;
  }
}

void Lattice::load(std::span<const Model> models) {
  const std::size_t stride = plan_.shape.stride;
  std::vector<double> chains;
  std::vector<double> tables;
  for (const Model& model : models) {
    append_chain(reals_, algebra_, model, stride, chains);
    const std::vector<double> table = device_table(reals_, algebra_, model, data_, stride);
    tables.insert(tables.end(), table.begin(), table.end());
  }
  const Model& model = models.front();
  models_ = models.size();
  memory_.models = reals_.upload(chains);
  memory_.tables = reals_.upload(tables);
  memory_.table = {tables.size() / 8 / models_,
                   uint32(model.states()),
                   uint32(stride / 8),
                   uint32(model.symbols()),
                   has_matrices(model.covariance_type) ? 1U : 0U,
                   data_.pattern_of_step.empty() ? 0U : 1U,
                   uint32(data_.order),
                   uint32(model.components()),
                   uint32(tables.size() / 8 / models_ / model.components())};
  doubts_ = stream_.zeros(sizeof(std::uint32_t));
  emitted_ = nullptr;
}

runtime::Buffer Lattice::allocate_rows(std::size_t for_each_step) const {
  return reals_.allocate(most_models_ * plan_.most_rows * for_each_step * plan_.shape.stride);
}

TileArguments Lattice::arguments(const Tile& tile) const {
  return {tile.first,     tile.count, tile.rows, uint32(plan_.most_rows), uint32(plan_.segments.size()),
          uint32(nodes())};
}

runtime::Grid Lattice::team_grid(std::size_t teams) const {
  return {{teams * plan_.shape.team, models_, 1}, plan_.shape.group_size()};
}

double Lattice::work(const Tile& tile, std::size_t walks) const {
  return plan_.row_work * static_cast<double>(tile.rows * walks);
}

void Lattice::emit(const Tile& tile) {
  if (emitted_ == &tile) return;
  emitted_ = &tile;
  const std::size_t run =
      stream_.device().kind == DeviceKind::cpu ? base::divide_up(1024, plan_.shape.stride) : 1;
  reals_.launch(emit_, {base::divide_up(tile.rows, run), models_, 1},
                {segments_, arguments(tile), uint32(run), uint32(algebra_ == Algebra::scaled ? 0 : 1),
                 data_.buffer, data_.arguments, data_.pattern_buffer, memory_.tables, memory_.table,
                 memory_.emissions, shifts_, memory_.steps, memory_.shares});
}

void Lattice::forward(const Tile& tile, std::uint32_t mode) {
  emit(tile);
  const std::size_t copies = (mode & from_each_state) != 0 ? plan_.shape.stride : 1;
  stream_.launch(forward_, team_grid(tile.count * copies),
                 {segments_, arguments(tile), mode, memory_.models, memory_.emissions, shifts_, entries_,
                  memory_.alphas, scores_, transfers_, scales_, exchange_});
}

void Lattice::backward(const Tile& tile) {
  emitted_ = nullptr;
  stream_.launch(backward_, team_grid(tile.count),
                 {segments_, arguments(tile), scans() ? 0U : carry, memory_.models, memory_.emissions,
                  entries_, exits_, memory_.alphas, memory_.departures, memory_.starts, doubts_, exchange_});
}

void Lattice::scan(runtime::Pacer& pacer) {
  const std::size_t stride = plan_.shape.stride;
  for (const Tile& tile : plan_.tiles) pacer.run(work(tile, stride), [&] { forward(tile, from_each_state); });

  const runtime::Source source = reals_.source("hmm-scan").add("hmm/scan.cl");
  const runtime::Kernel join = stream_.kernel(source, "join");
  const runtime::Kernel split = stream_.kernel(source, "split");
  const TreeArguments tree{uint32(stride), uint32(plan_.segments.size()), uint32(nodes()),
                           algebra_ == Algebra::best ? 1U : 0U};
  const std::vector<std::size_t>& ends = plan_.level_ends;
  const auto first = [&](std::size_t level) { return uint32(level == 0 ? 0 : ends[level - 1]); };
  const auto count = [&](std::size_t level) { return uint32(ends[level] - first(level)); };
  // Nothing reads the matrices of the top level.
  for (std::size_t level = 0; level + 1 < ends.size(); ++level) {
    reals_.launch(join, {count(level) * stride, 1, models_},
                  {tree, joins_, first(level), count(level), transfers_, scales_});
  }
  for (std::size_t level = ends.size(); level-- > 0;) {
    reals_.launch(split, {count(level), algebra_ == Algebra::best ? 1U : 2U, models_},
                  {tree, joins_, first(level), count(level), transfers_, scales_, entries_, exits_});
  }
}

void Lattice::run_forward() {
  double total = 0;
  for (const Tile& tile : plan_.tiles) total += work(tile, scans() ? plan_.shape.stride + 1 : 1);
  runtime::Pacer pacer(stream_, "steps", total);
  if (scans()) scan(pacer);
  for (const Tile& tile : plan_.tiles) pacer.run(work(tile, 1), [&] { forward(tile, scans() ? 0U : carry); });
}

void Lattice::run_both_ways(const Visit& visit) {
  const bool smooths = algebra_ != Algebra::best;
  if (!memory_.alphas.memory) {
    memory_.alphas = allocate_rows();
    if (smooths) memory_.departures = allocate_rows();
    if (smooths) memory_.starts = reals_.allocate(most_models_ * plan_.most_segments * plan_.shape.stride);
  }
  double total = 0;
  for (const Tile& tile : plan_.tiles)
    total += work(tile, 3 + (scans() ? plan_.shape.stride : tile.is_continued));
  runtime::Pacer pacer(stream_, "steps", total);
  if (scans()) scan(pacer);
  for (const Tile& tile : plan_.tiles) {
    if (!scans() && tile.is_continued) pacer.run(work(tile, 1), [&] { forward(tile, carry); });
  }
  for (auto tile = plan_.tiles.rbegin(); tile != plan_.tiles.rend(); ++tile) {
    pacer.run(work(*tile, 3), [&] {
      forward(*tile, keep_rows);
      if (smooths) backward(*tile);
      visit(*tile);
    });
  }
}

bool Lattice::has_doubts() const {
  return algebra_ == Algebra::scaled && stream_.download<std::uint32_t>(doubts_, 1).front() != 0;
}

std::vector<std::vector<double>> Lattice::scores() const {
  const std::size_t count = plan_.segments.size();
  const std::vector<double> halves = reals_.download(scores_, models_ * count * 2);
  std::vector<std::vector<double>> scores(models_);
  for (std::size_t model = 0; model < models_; ++model) {
    std::vector<WideSum> sums(data_.lengths.size());
    for (std::size_t index = 0; index < count; ++index) {
      const double* score = &halves[2 * (model * count + index)];
      sums[plan_.sequence_of_segment[index]].add(score[0] + score[1]);
    }
    for (const WideSum& sum : sums) scores[model].push_back(sum.value());
  }
  return scores;
}

// Where a tile holds neighbours, the state after a segment is not yet known. So each segment is first traced
// from every state, and the host follows those links. Choosing by alpha times beta could mix tied paths.
void Lattice::trace(const Tile& tile, std::span<std::uint32_t> path) {
  const std::span<const Segment> own = segments(tile);
  const std::size_t states = memory_.table.states;
  const runtime::Buffer rows = stream_.allocate(tile.rows * sizeof(std::uint32_t));
  const auto launch = [&](std::size_t choices, const runtime::Buffer& after) {
    runtime::Buffer firsts = stream_.allocate(tile.count * choices * sizeof(std::uint32_t));
    reals_.launch(backward_, {tile.count * choices, 1, 1},
                  {segments_, arguments(tile), uint32(states), uint32(choices), memory_.models,
                   memory_.alphas, after, firsts, rows});
    return firsts;
  };
  std::vector<std::uint32_t> links;
  if (scans() && states > 1) links = stream_.download<std::uint32_t>(launch(states, {}), tile.count * states);
  std::vector<std::uint32_t> after(tile.count);
  for (std::size_t index = tile.count; index-- > 0;) {
    if (own[index].next != no_segment) after[index] = path[own[index].step + own[index].length];
    if (!links.empty()) path[own[index].step] = links[index * states + after[index]];
  }
  launch(1, stream_.upload(after));
  const std::vector<std::uint32_t> found = stream_.download<std::uint32_t>(rows, tile.rows);
  for (const Segment& segment : own) std::copy_n(&found[segment.row], segment.length, &path[segment.step]);
}

}  // namespace clrecur::hmm
