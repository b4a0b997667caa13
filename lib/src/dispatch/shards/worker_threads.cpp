#include "dispatch/shards/worker_threads.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "base/clock.hpp"
#include "clrecur/error.hpp"
#include "runtime/diverted_log.hpp"

namespace clrecur::shards {

struct WorkerThreads::Thread {
  explicit Thread(const Context& device)
      : stream(device.with_progress([this](const Progress&) { return !stopping; })) {}

  std::atomic<bool> stopping = false;
  runtime::Stream stream;
  std::thread thread;
  Timings timings;  // up to the end of its latest shard
  bool has_failed = false;
};

WorkerThreads::WorkerThreads(std::span<const Context> devices) {
  for (const Context& device : devices) threads_.push_back(std::make_unique<Thread>(device));
}

WorkerThreads::~WorkerThreads() = default;

std::vector<Member> WorkerThreads::members(const Stage& stage) const {
  std::vector<Member> members;
  for (const auto& own : threads_) {
    const DeviceInfo& device = own->stream.device();
    const std::uint64_t fill = stage.fill ? std::max<std::uint64_t>(stage.fill(device), 1) : 1;
    members.push_back({own->has_failed ? 0 : fill, device.kind == DeviceKind::gpu});
  }
  return members;
}

void WorkerThreads::obey(const Stage& stage, const Message& order) {
  Thread& own = *threads_.at(order.worker);
  own.stopping = order.kind == Message::Kind::stop;
  if (own.stopping) return;
  if (own.thread.joinable()) own.thread.join();
  own.thread = std::thread([this, &stage, order] { work(stage, order); });
}

void WorkerThreads::work(const Stage& stage, const Message& order) {
  Thread& own = *threads_[order.worker];
  const LogCallback log = [this](LogLevel level, std::string_view text) {
    const std::lock_guard lock(mutex_);
    log_.emplace_back(level, text);
  };
  runtime::diverted_log = &log;
  Message answer{Message::Kind::done, order.worker};
  const auto start = std::chrono::steady_clock::now();
  try {
    answer.bytes = stage.compute({order.worker, own.stream}, order.assignment);
    const Timings before = std::exchange(own.timings, own.stream.timings());
    // Building kernels says nothing of the device's speed.
    const double seconds = base::seconds_since(start);
    answer.seconds = std::max(seconds - (own.timings.compile - before.compile), seconds / 1000);
  } catch (const DeviceError& error) {
    own.has_failed = true;
    answer.error = std::make_exception_ptr(
        DeviceError(fmt::format("{} failed: {}", own.stream.device().name, error.what())));
    answer.kind = Message::Kind::failed;
  } catch (...) {
    answer.error = std::current_exception();
    answer.kind = own.stopping ? Message::Kind::stopped : Message::Kind::failed;
  }
  const std::lock_guard lock(mutex_);
  answers_.push_back(std::move(answer));
  answered_.notify_one();
}

std::vector<Message> WorkerThreads::collect(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  answered_.wait_for(lock, patience, [&] { return !answers_.empty(); });
  return std::exchange(answers_, {});
}

void WorkerThreads::pass_log(const runtime::Stream& caller) {
  std::unique_lock lock(mutex_);
  const auto lines = std::exchange(log_, {});
  lock.unlock();
  for (const auto& [level, text] : lines) caller.log(level, text);
}

WorkerThreads::StageScope::~StageScope() {
  for (const auto& own : owner_.threads_) own->stopping = true;
  for (const auto& own : owner_.threads_) {
    if (own->thread.joinable()) own->thread.join();
  }
  owner_.answers_.clear();
}

Timings WorkerThreads::timings() const {
  const auto busy = [](const Timings& of) { return std::pair(of.kernel + of.transfer, of.compile); };
  Timings busiest;
  for (const auto& own : threads_) {
    if (busy(own->timings) > busy(busiest)) busiest = own->timings;
  }
  return busiest;
}

}  // namespace clrecur::shards
