#include "dispatch/shards/crew.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <thread>
#include <utility>

#include "base/clock.hpp"
#include "clrecur/error.hpp"
#include "runtime/diverted_log.hpp"

namespace clrecur::shards {

struct Crew::Hand {
  explicit Hand(const Context& device)
      : context(device.with_progress([this](const Progress&) { return !stopping; })), stream(context) {}

  std::atomic<bool> stopping = false;
  Context context;
  runtime::Stream stream;
  std::thread thread;
  Timings timings;  // up to the end of its latest shard
  bool has_failed = false;
};

Crew::Crew(std::span<const Context> devices) {
  for (const Context& device : devices) hands_.push_back(std::make_unique<Hand>(device));
}

Crew::~Crew() = default;

std::vector<Member> Crew::members(const Stage& stage) const {
  std::vector<Member> members;
  for (const auto& hand : hands_) {
    const DeviceInfo& device = hand->stream.device();
    const std::uint64_t fill = stage.fill ? std::max<std::uint64_t>(stage.fill(device), 1) : 1;
    members.push_back({hand->has_failed ? 0 : fill, device.kind == DeviceKind::gpu});
  }
  return members;
}

void Crew::obey(const Stage& stage, const Message& order) {
  Hand& hand = *hands_.at(order.worker);
  hand.stopping = order.kind == Message::Kind::stop;
  if (hand.stopping) return;
  if (hand.thread.joinable()) hand.thread.join();
  hand.thread = std::thread([this, &stage, order] { work(stage, order); });
}

void Crew::work(const Stage& stage, const Message& order) {
  Hand& hand = *hands_[order.worker];
  const LogCallback log = [this](LogLevel level, std::string_view text) {
    const std::lock_guard lock(mutex_);
    log_.emplace_back(level, text);
  };
  runtime::diverted_log = &log;
  Message answer{Message::Kind::done, order.worker};
  const auto start = std::chrono::steady_clock::now();
  try {
    answer.bytes = stage.compute({order.worker, hand.context, hand.stream}, order.assignment);
    const Timings before = std::exchange(hand.timings, hand.stream.timings());
    // Building kernels says nothing of the device's speed.
    const double seconds = base::seconds_since(start);
    answer.seconds = std::max(seconds - (hand.timings.compile - before.compile), seconds / 1000);
  } catch (const DeviceError& error) {
    hand.has_failed = true;
    answer.error = std::make_exception_ptr(
        DeviceError(fmt::format("{} failed: {}", hand.stream.device().name, error.what())));
    answer.kind = Message::Kind::failed;
  } catch (...) {
    answer.error = std::current_exception();
    answer.kind = hand.stopping ? Message::Kind::stopped : Message::Kind::failed;
  }
  const std::lock_guard lock(mutex_);
  answers_.push_back(std::move(answer));
  answered_.notify_one();
}

std::vector<Message> Crew::collect(std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  answered_.wait_for(lock, patience, [&] { return !answers_.empty(); });
  return std::exchange(answers_, {});
}

void Crew::pass_log(const runtime::Stream& caller) {
  std::unique_lock lock(mutex_);
  const auto lines = std::exchange(log_, {});
  lock.unlock();
  for (const auto& [level, text] : lines) caller.log(level, text);
}

Crew::Shift::~Shift() {
  for (const auto& hand : crew_.hands_) hand->stopping = true;
  for (const auto& hand : crew_.hands_) {
    if (hand->thread.joinable()) hand->thread.join();
  }
  crew_.answers_.clear();
}

Timings Crew::timings() const {
  const auto busy = [](const Timings& own) { return std::pair(own.kernel + own.transfer, own.compile); };
  Timings busiest;
  for (const auto& hand : hands_) {
    if (busy(hand->timings) > busy(busiest)) busiest = hand->timings;
  }
  return busiest;
}

}  // namespace clrecur::shards
