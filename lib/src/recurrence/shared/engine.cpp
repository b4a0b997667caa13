#include "recurrence/shared/engine.hpp"

#include <algorithm>

#include "recurrence/device/engine.hpp"
#include "recurrence/device/tuning_file.hpp"
#include "recurrence/host/engine.hpp"
#include "recurrence/shared/stored_counts.hpp"
#include "recurrence/terms/plot_cuts.hpp"

namespace clrecur::recurrence {
namespace {

using shards::Bytes;
using shards::Stage;

void add_numbers(Bytes& result, std::string_view more) {
  shards::Writer sum;
  shards::Reader other(more);
  for (shards::Reader own(result); !own.at_end();) sum.number(own.number() + other.number());
  result = std::move(sum.bytes);
}

class SharedEngine final : public Engine {
 public:
  SharedEngine(runtime::Stream& stream, const Job& job, shards::Run* run, std::uint64_t scope)
      : stream_(stream),
        job_(job),
        run_(*run),
        scope_(scope),
        validity_{{job.rows.values(), job.rows.channels(), job.embeddings},
                  {job.columns.value_or(job.rows).values(), job.rows.channels(), job.embeddings}},
        engines_(run_.workers()) {
    if (!job.is_spread) return;
    if (run_.is_earlier()) refuse_included_ties();
    scope_ = shards::Fingerprint()
                 .number(scope)
                 .reals(job.rows.values())
                 .reals(job.columns.value_or(job.rows).values())
                 .value();
  }

  [[nodiscard]] const Validity& validity() const override { return validity_; }

  std::vector<Ranked> ranked_distances(std::size_t embedding, Tasks tasks, std::size_t band,
                                       std::span<const std::uint64_t> ranks) override {
    std::vector<Ranked> found;
    for (const Task& task : tasks) {
      RankSearch search(validity_, task, band, ranks[found.size()], !job_.columns);
      if (!search.done) {
        search.bracket = guess_bracket(embedding, task, band, search.share,
                                       task.cells() / static_cast<double>(run_.breadth()));
      }
      while (!search.done) {
        const Binning binning(search.bracket, inner_bins_for(task.cells(), 1));
        search.narrow(binning, bin_distances(embedding, task, band, binning, {}));
      }
      found.push_back(search.result());
    }
    return found;
  }

  // It is stored like any result, since the passes of a resumed run must have the same brackets.
  Bracket guess_bracket(std::size_t embedding, const Task& task, std::size_t band, double share,
                        double cells) override {
    Stage stage = stage_of("threshold", task, {0, 1}, [&](Engine& engine, const LineRange&) {
      const Bracket bracket = engine.guess_bracket(embedding, task, band, share, cells);
      return shards::Writer().word(bracket.least).word(bracket.greatest).bytes;
    });
    stage.key.number(embedding).number(band).real(share);
    const Bytes bytes = steering_result(stage);
    shards::Reader reader(bytes);
    return {reader.word(), reader.word()};
  }

  std::vector<Bin> bin_distances(std::size_t embedding, const Task& task, std::size_t band,
                                 const Binning& binning, const LineRange& diagonals) override {
    if (diagonals != LineRange{}) return own().bin_distances(embedding, task, band, binning, diagonals);
    Stage stage = pair_stage("threshold", task, band, [&](Engine& engine, const Blocks& blocks) {
      std::vector<Bin> sum(binning.bins);
      for (const PairCut::Block& block : blocks) {
        const std::vector<Bin> bins =
            engine.bin_distances(embedding, block.task, block.band, binning, block.diagonals);
        for (std::size_t place = 0; place < sum.size(); ++place) sum[place].include(bins[place]);
      }
      return bytes_of(sum);
    });
    stage.key.number(embedding).number(band).number(binning.bins);
    stage.key.number(binning.bracket.least).number(binning.bracket.greatest);
    stage.join = [&](Bytes& result, std::string_view more) {
      std::vector<Bin> sum(binning.bins);
      add_bins(sum, result);
      add_bins(sum, more);
      result = bytes_of(sum);
    };
    std::vector<Bin> bins(binning.bins);
    add_bins(bins, steering_result(stage));
    return bins;
  }

  std::vector<std::vector<Limit>> nearest(std::size_t embedding, Tasks tasks, std::size_t band,
                                          std::size_t count, const LineRange& rows) override {
    std::vector<std::vector<Limit>> limits;
    for (const Task& task : tasks) {
      Stage stage =
          stage_of("neighbours", task, task.rows_in(rows), [&](Engine& engine, const LineRange& own) {
            shards::Writer writer;
            const auto found = engine.nearest(embedding, {&task, 1}, band, count, own);
            for (const Limit& limit : found.front()) writer.real(limit.distance).number(limit.tie_end);
            return std::move(writer.bytes);
          });
      stage.key.number(embedding).number(band).number(count);
      const Bytes bytes = steering_result(stage);
      shards::Reader reader(bytes);
      for (Limit& limit : limits.emplace_back(stage.units)) {
        limit = {reader.real(), static_cast<std::uint32_t>(reader.number())};
      }
    }
    return limits;
  }

  std::vector<DistanceSum> distance_sums(std::size_t embedding, Tasks tasks, std::size_t band,
                                         std::span<const int> unit_exponents, Pixels pixels,
                                         const LineRange& rows) override {
    if (pixels.count() > 1) return own().distance_sums(embedding, tasks, band, unit_exponents, pixels, rows);
    std::vector<DistanceSum> sums;
    for (const Task& task : tasks) {
      const std::span<const int> exponent = unit_exponents.subspan(sums.size(), 1);
      Stage stage =
          stage_of("distances", task, task.rows_in(rows), [&](Engine& engine, const LineRange& part) {
            const auto [high, low, cells] =
                engine.distance_sums(embedding, {&task, 1}, band, exponent, {}, part).front();
            return shards::Writer().number(high + (low >> 32)).number(low & 0xffffffff).number(cells).bytes;
          });
      stage.key.number(embedding).number(band).real(exponent.front());
      stage.join = add_numbers;
      const Bytes bytes = steering_result(stage);
      shards::Reader reader(bytes);
      sums.push_back({reader.number(), reader.number(), reader.number()});
    }
    return sums;
  }

  std::vector<std::uint64_t> cells_inside(const Task& task, std::size_t band, std::span<const Limit> limits,
                                          const LineRange& diagonals) override {
    if (diagonals != LineRange{}) return own().cells_inside(task, band, limits, diagonals);
    Stage stage = pair_stage("rates", task, band, [&](Engine& engine, const Blocks& blocks) {
      std::vector<std::uint64_t> sum(limits.size());
      for (const PairCut::Block& block : blocks) {
        const std::vector<std::uint64_t> cells =
            engine.cells_inside(block.task, block.band, limits, block.diagonals);
        for (std::size_t place = 0; place < sum.size(); ++place)
          sum[place] += cells[place] * (block.is_mirrored ? 2 : 1);
      }
      shards::Writer writer;
      for (const std::uint64_t cells : sum) writer.number(cells);
      return std::move(writer.bytes);
    });
    stage.join = add_numbers;
    std::vector<std::uint64_t> inside(limits.size());
    for (const shards::Piece& piece : run_.compute(stage)) {
      shards::Reader reader(piece.bytes);
      for (std::uint64_t& cells : inside) cells += reader.number();
    }
    return inside;
  }

  std::vector<LineCounts> lines(std::span<const Plot> plots, const LineRequest& request) override {
    std::vector<LineCounts> all;
    for (const Plot& plot : plots) {
      LineCounts& counts = all.emplace_back();
      add_lines_of(counts, plot, verticals_stage(plot, request), Cut::verticals);
      add_lines_of(counts, plot, diagonals_stage(plot, request), Cut::diagonals);
      if (request.profile) counts.profile = whole_profile(counts.profile, plot.task, request.symmetric);
    }
    return all;
  }

  Network network(const Plot& plot, std::size_t band, const LineRange& nodes) override {
    const LineRange wanted = plot.task.rows_in(nodes);
    Stage stage = stage_of("network", plot.task, wanted, [&](Engine& engine, const LineRange& part) {
      const Network found = engine.network(plot, band, part);
      shards::Writer writer;
      for (auto node = static_cast<std::size_t>(part.first); node < static_cast<std::size_t>(part.end);
           ++node) {
        writer.number(found.degree[node]).number(found.triangles[node]);
      }
      return std::move(writer.bytes);
    });
    add_rules(stage, plot);
    Network network{0, std::vector<std::uint64_t>(plot.task.rows),
                    std::vector<std::uint64_t>(plot.task.rows)};
    for (const shards::Piece& piece : run_.compute(stage)) {
      shards::Reader reader(piece.bytes);
      for (std::uint64_t unit = piece.range.first; unit < piece.range.end; ++unit) {
        network.degree[static_cast<std::size_t>(wanted.first) + unit] = reader.number();
        network.triangles[static_cast<std::size_t>(wanted.first) + unit] = reader.number();
      }
    }
    return network;
  }

  std::vector<std::uint64_t> shade(const Plot& plot, std::size_t band, const Region& region,
                                   Pixels pixels) override {
    return own().shade(plot, band, region, pixels);
  }

  void bit_rows(const Plot& plot, std::size_t band, const Region& region,
                const BitRowCallback& receive) override {
    own().bit_rows(plot, band, region, receive);
  }

  void distance_rows(const Task& task, const DistanceRowCallback& receive) override {
    own().distance_rows(task, receive);
  }

 private:
  using Count = std::function<Bytes(Engine&, const LineRange&)>;
  using Blocks = std::vector<PairCut::Block>;

  Engine& own() {
    if (!own_) own_ = make_engine(stream_, job_);
    return *own_;
  }

  // Each of `lines` is a unit.
  Stage stage_of(std::string name, const Task& task, const LineRange& lines, Count count) {
    Stage stage{.name = std::move(name), .units = lines.size()};
    stage.key.number(scope_).number(task.first_row).number(task.rows);
    stage.key.number(task.first_column).number(task.columns).number(static_cast<std::uint64_t>(lines.first));
    stage.fill = [](const DeviceInfo& device) { return busy_lines(device, Cut::rows); };
    stage.compute = [this, lines, count = std::move(count)](const shards::Worker& worker,
                                                            const shards::Assignment& shard) {
      std::unique_ptr<Engine>& engine = engines_[worker.index];
      if (!engine) engine = make_engine(worker.stream, job_);
      return count(*engine, {lines.first + static_cast<std::int64_t>(shard.range.first),
                             lines.first + static_cast<std::int64_t>(shard.range.end)});
    };
    return stage;
  }

  Stage pair_stage(std::string name, const Task& task, std::size_t band,
                   std::function<Bytes(Engine&, const Blocks&)> count) {
    const PairCut cut(job_, task, band);
    Stage stage = stage_of(std::move(name), task, cut.lines(),
                           [cut, count = std::move(count)](Engine& engine, const LineRange& lines) {
                             return count(engine, cut.blocks(lines));
                           });
    stage.work_before = [cut](std::uint64_t unit) {
      return cut.work_before(cut.lines().first + static_cast<std::int64_t>(unit));
    };
    stage.fill = [](const DeviceInfo& device) { return busy_lines(device, Cut::pairs); };
    return stage;
  }

  Stage verticals_stage(const Plot& plot, LineRequest request) {
    request.profile = false;
    request.diagonals = {0, 0};
    return stage_of("verticals", plot.task, plot.task.rows_in(request.verticals),
                    [&plot, request](Engine& engine, const LineRange& rows) {
                      LineRequest part = request;
                      part.verticals = rows;
                      return bytes_of(engine.lines({&plot, 1}, part).front());
                    });
  }

  Stage diagonals_stage(const Plot& plot, LineRequest request) {
    request.gaps = false;
    request.verticals = {0, 0};
    const LineRange lags = lags_in(plot.task, request.diagonals, request.symmetric ? 1 : LineRange{}.first);
    Stage stage =
        stage_of("diagonals", plot.task, lags, [&plot, request](Engine& engine, const LineRange& own) {
          LineRequest part = request;
          part.diagonals = own;
          LineCounts counts = std::move(engine.lines({&plot, 1}, part).front());
          std::erase_if(counts.profile,
                        [&](const DiagonalCount& diagonal) { return !own.contains(diagonal.lag); });
          return bytes_of(counts);
        });
    stage.work_before = [&plot, lags](std::uint64_t unit) {
      return work_below_lag(plot.task, lags.first + static_cast<std::int64_t>(unit));
    };
    return stage;
  }

  // A limit for each row follows from the job alone, and may differ among devices that take in the same
  // cells.
  static void add_rules(Stage& stage, const Plot& plot) {
    for (const Rule& rule : plot.rules) {
      if (!rule.per_row) stage.key.real(rule.limit(0).distance);
    }
  }

  void add_lines_of(LineCounts& counts, const Plot& plot, Stage stage, Cut kind) {
    add_rules(stage, plot);
    stage.fill = [kind, columns = plot.task.columns](const DeviceInfo& device) {
      return busy_lines(device, kind, columns);
    };
    stage.join = [](Bytes& result, std::string_view more) {
      LineCounts sum = read_line_counts(result);
      add_counts(sum, read_line_counts(more));
      result = bytes_of(sum);
    };
    for (const shards::Piece& piece : run_.compute(stage)) add_counts(counts, read_line_counts(piece.bytes));
  }

  static std::vector<DiagonalCount> whole_profile(const std::vector<DiagonalCount>& counted, const Task& task,
                                                  bool symmetric) {
    const std::int64_t least = 1 - static_cast<std::int64_t>(task.rows);
    std::vector<DiagonalCount> profile;
    for (std::int64_t lag = least; lag < static_cast<std::int64_t>(task.columns); ++lag)
      profile.push_back({lag});
    for (const auto& [lag, recurrent, cells] : counted) {
      for (const std::int64_t side : {lag, symmetric ? -lag : lag}) {
        profile.at(static_cast<std::size_t>(side - least)) = {side, recurrent, cells};
      }
    }
    return profile;
  }

  Bytes steering_result(Stage& stage) {
    stage.steers = true;
    std::vector<shards::Piece> pieces = run_.compute(stage);
    return pieces.empty() ? Bytes() : std::move(pieces.front().bytes);
  }

  runtime::Stream& stream_;
  const Job& job_;
  shards::Run& run_;
  std::uint64_t scope_;
  Validity validity_;
  std::vector<std::unique_ptr<Engine>> engines_;  // of each worker, from its first shard on
  std::unique_ptr<Engine> own_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(runtime::Stream& stream, const Job& job) {
  if (stream.is_host() || job.matrix) return host_engine()(stream, job);
  Tuning tuning = tuning_for(stream);
  // Only baked programs have tiles in local memory.
  if (stream.input_path() != InputPath::local) tuning.baking = Baking::when_repaid;
  return std::make_unique<DeviceEngine>(stream, job, tuning);
}

EngineMaker shared_over(shards::Run* run, std::uint64_t scope) {
  return run != nullptr ? engine_of<SharedEngine>(run, scope) : make_engine;
}

}  // namespace clrecur::recurrence
