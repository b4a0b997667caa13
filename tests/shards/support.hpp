#pragma once

#include <deque>
#include <fstream>
#include <functional>
#include <mutex>
#include <thread>

#include "dispatch/several.hpp"
#include "dispatch/shards/run.hpp"
#include "recurrence/harness.hpp"
#include "support/scratch.hpp"

namespace clrecur::test {

/// The context with shards of at most `most_units`, in which a CPU helps a GPU with any job.
inline Context in_small_shards(const Context& context, std::uint64_t most_units) {
  shards::Resources resources = dispatch::resources_of(context);
  resources.policy.most_units = most_units;
  resources.policy.too_short_to_help = 0;
  return resources.context_like(context);
}

inline Context hosts(std::uint64_t most_units) {
  return in_small_shards(Context("host,host,host"), most_units);
}

inline void check_same_results(const std::vector<RqaResult>& found, const std::vector<RqaResult>& expected) {
  REQUIRE_EQ(found.size(), expected.size());
  for (std::size_t place = 0; place < found.size(); ++place) {
    const RqaResult& own = found[place];
    const RqaResult& other = expected[place];
    check_same_counts(own, other);
    CHECK(std::tie(own.start, own.samples, own.vectors, own.column_vectors, own.invalid_vectors) ==
          std::tie(other.start, other.samples, other.vectors, other.column_vectors, other.invalid_vectors));
    CHECK(std::tie(own.recurrent_cells, own.min_threshold, own.spec.dim, own.spec.rate, own.spec.lmin) ==
          std::tie(other.recurrent_cells, other.min_threshold, other.spec.dim, other.spec.rate,
                   other.spec.lmin));
    CHECK(std::pair(own.has_plot, own.cautions.size()) == std::pair(other.has_plot, other.cautions.size()));
    CHECK_EQ(fmt::format("{}", own.trend.value_or(-1)), fmt::format("{}", other.trend.value_or(-1)));
  }
}

inline std::string contents_of(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

/// A cluster whose ranks are threads.
class ThreadRank final : public Cluster {
 public:
  struct Post {
    std::mutex mutex;
    std::vector<std::deque<Message>> boxes;
  };

  ThreadRank(Post& post, std::size_t rank) : post_(post), rank_(rank) {}

  [[nodiscard]] Place place() const override {
    return {rank_, post_.boxes.size(), rank_, post_.boxes.size()};
  }
  void send(std::size_t rank, std::string_view bytes) override {
    const std::lock_guard lock(post_.mutex);
    post_.boxes[rank].push_back({rank_, std::string(bytes)});
  }
  std::optional<Message> receive() override {
    const std::lock_guard lock(post_.mutex);
    if (post_.boxes[rank_].empty()) return std::nullopt;
    Message message = std::move(post_.boxes[rank_].front());
    post_.boxes[rank_].pop_front();
    return message;
  }

 private:
  Post& post_;
  std::size_t rank_;
};

/// Calls `work` on each of `ranks` threads, and returns what each has thrown, or an empty text.
inline std::vector<std::string> on_ranks(std::size_t ranks, const std::string& devices,
                                         const std::function<void(const Context&, std::size_t rank)>& work) {
  ThreadRank::Post post;
  post.boxes.resize(ranks);
  std::vector<std::string> errors(ranks);
  std::vector<std::thread> threads;
  threads.reserve(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    threads.emplace_back([&, rank] {
      try {
        work(cluster_context(std::make_shared<ThreadRank>(post, rank), devices), rank);
      } catch (const std::exception& error) {
        errors[rank] = error.what();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  return errors;
}

/// Makes `calls` in each of `count` shards, and returns their files in a random order.
inline std::vector<std::filesystem::path> shard_files(const ScratchFolder& folder, const Context& context,
                                                      std::size_t count,
                                                      const std::function<void(const Context&)>& calls,
                                                      const std::filesystem::path& exchange = {}) {
  std::vector<std::filesystem::path> files;
  for (std::size_t number = 1; number <= count; ++number) {
    const Shard shard(context, number, count, exchange);
    calls(shard.context());
    shard.save(files.emplace_back(folder / std::to_string(number)), "note " + std::to_string(number));
  }
  std::shuffle(files.begin(), files.end(), Random(count));
  return files;
}

/// A host that counts the shards which it computes.
struct CountingHost {
  std::size_t shards = 0;
  Context context{"host", {.log = [this](LogLevel, std::string_view line) {
                    shards += line.starts_with("shard of") ? 1 : 0;
                  }}};
};

}  // namespace clrecur::test
