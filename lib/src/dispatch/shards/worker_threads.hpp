#pragma once

#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "dispatch/shards/message.hpp"

namespace clrecur::shards {

/// The devices of this process, each with a stream and, while it has a shard, a thread.
class WorkerThreads {
 public:
  explicit WorkerThreads(std::span<const Context> devices);
  WorkerThreads(const WorkerThreads&) = delete;
  WorkerThreads& operator=(const WorkerThreads&) = delete;
  ~WorkerThreads();

  [[nodiscard]] std::size_t size() const { return threads_.size(); }
  [[nodiscard]] std::vector<Member> members(const Stage& stage) const;

  /// Takes `work` and `stop`. Each `work` is answered by one message.
  void obey(const Stage& stage, const Message& order);

  /// The answers that have come. Waits up to `patience` for the first.
  std::vector<Message> collect(std::chrono::microseconds patience);

  /// Passes on what the workers have logged.
  void pass_log(const runtime::Stream& caller);

  /// While it lives, workers may use the stage. It stops them as it ends.
  class StageScope {
   public:
    explicit StageScope(WorkerThreads& owner) : owner_(owner) {}
    StageScope(const StageScope&) = delete;
    StageScope& operator=(const StageScope&) = delete;
    ~StageScope();

   private:
    WorkerThreads& owner_;
  };

  /// Of the device that was busy longest. Sums over devices that work side by side would pass the clock's
  /// time. Not during a stage.
  [[nodiscard]] Timings timings() const;

 private:
  struct Thread;
  void work(const Stage& stage, const Message& order);

  std::vector<std::unique_ptr<Thread>> threads_;
  std::mutex mutex_;
  std::condition_variable answered_;
  std::vector<Message> answers_;
  std::vector<std::pair<LogLevel, std::string>> log_;
};

}  // namespace clrecur::shards
