#include "dispatch/shards/coordinator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/clock.hpp"

namespace clrecur::shards {
namespace {

using Kind = Message::Kind;
using std::chrono::microseconds;

// Ranks look for messages between naps: a blocking receive spins, and so takes a core from a CPU device.
constexpr microseconds short_nap{200};
constexpr microseconds lead_nap{1000};
constexpr microseconds long_nap{20'000};

class Coordinator {
 public:
  Coordinator(const Workplace& place, const Stage& stage, std::uint64_t name, Quota quota,
              const Bookkeeping& books)
      : place_(place),
        stage_(stage),
        name_(name),
        books_(books),
        cluster_(place.resources.cluster.get()),
        first_seats_(cluster_ == nullptr ? 1 : cluster_->place().ranks),
        ledger_(stage, std::move(quota)),
        planner_(stage, ledger_, place.resources.policy, first_seats_.size() * place.threads.size()) {}

  std::vector<Piece> run() {
    const WorkerThreads::StageScope scope(place_.threads);
    guarded([&] { books_.open(ledger_); });
    enrol(0, place_.threads.members(stage_));
    while (true) {
      give_orders();
      guarded([&] { report(); });
      if (is_over()) break;
      listen();
    }
    guarded([&] { has_news_ = has_news_ && !books_.keep(ledger_, true); });
    return conclude();
  }

 private:
  struct Seat {
    std::size_t rank = 0;
    std::size_t worker = 0;
    bool told_to_stop = false;
  };

  // An error must wait until no device is busy and every rank listens.
  void guarded(const std::function<void()>& action) {
    try {
      action();
    } catch (...) {
      if (!error_) error_ = std::current_exception();
    }
  }

  [[nodiscard]] double now() const { return base::seconds_since(place_.began); }

  [[nodiscard]] bool is_over() const {
    for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
      if (planner_.assignment(seat)) return false;
    }
    return enrolled_ == first_seats_.size() && (error_ || ledger_.is_complete());
  }

  void enrol(std::size_t rank, const std::vector<Member>& members) {
    ++enrolled_;
    first_seats_[rank] = seats_.size();
    for (std::size_t worker = 0; worker < members.size(); ++worker) {
      planner_.add(members[worker]);
      seats_.push_back({rank, worker});
    }
    if (!error_ && !has_device(rank))
      error_ = std::make_exception_ptr(DeviceError("every device has failed"));
  }

  [[nodiscard]] bool has_device(std::size_t rank) const {
    for (std::size_t seat = first_seats_[rank]; seat < seats_.size() && seats_[seat].rank == rank; ++seat) {
      if (planner_.is_alive(seat)) return true;
    }
    return false;
  }

  void order(Seat& seat, Kind kind, const Assignment& assignment = {}) {
    seat.told_to_stop = kind == Kind::stop;
    const Message message{kind, seat.worker, assignment};
    seat.rank == 0 ? place_.threads.obey(stage_, message) : cluster_->send(seat.rank, encode(message));
  }

  void give_orders() {
    for (std::size_t place = 0; place < seats_.size(); ++place) {
      Seat& seat = seats_[place];
      if (planner_.assignment(place)) {
        if (!seat.told_to_stop && (error_ || !planner_.is_needed(place))) order(seat, Kind::stop);
      } else if (const std::optional<Assignment> next = error_ ? std::nullopt : planner_.next(place, now())) {
        order(seat, Kind::work, *next);
      }
    }
  }

  void report() {
    place_.threads.pass_log(place_.stream);
    if (error_) return;
    has_news_ = has_news_ && !books_.keep(ledger_, false);
    const Piece* prefix = ledger_.prefix();
    if (stage_.watch && prefix != nullptr &&
        std::exchange(watched_, prefix->range.end) != prefix->range.end) {
      stage_.watch(prefix->bytes);
    }
    fraction_ = std::max(fraction_, planner_.fraction(now()));
    place_.stream.progress(stage_.name, fraction_);
  }

  void listen() {
    for (Message& answer : place_.threads.collect(cluster_ == nullptr ? long_nap : lead_nap)) {
      guarded([&] { take(0, std::move(answer)); });
    }
    while (const std::optional<Cluster::Message> received = cluster_ ? cluster_->receive() : std::nullopt) {
      guarded([&] { take(received->sender, decode_message(received->bytes)); });
      // The sender should not wait while the results of others are joined.
      give_orders();
    }
  }

  void take(std::size_t rank, Message message) {
    if (message.kind == Kind::hello) {
      const Greeting greeting = decode_greeting(message.bytes);
      enrol(rank, greeting.members);
      if (greeting.stage == name_) return;
      throw Error(fmt::format("rank {} has other data or parameters than rank 0", rank));
    }
    const std::size_t seat = first_seats_[rank] + message.worker;
    if (message.kind == Kind::stopped) return planner_.drop(seat);
    if (message.kind == Kind::failed) return take_failure(seat, message.error);

    const Assignment assignment = *planner_.assignment(seat);
    const bool is_needed = planner_.is_needed(seat);
    planner_.finish(seat, message.seconds);
    place_.stream.log(
        LogLevel::debug,
        fmt::format("shard of {}: units {} to {} of {} in {:.4f} s on rank {} device {}, {} bytes",
                    stage_.name, assignment.range.first, assignment.range.end, stage_.units, message.seconds,
                    rank, message.worker, message.bytes.size()));
    if (!is_needed) return;
    ledger_.add({assignment, std::move(message.bytes)});
    has_news_ = true;
  }

  void take_failure(std::size_t seat, const std::exception_ptr& error) {
    planner_.retire(seat);
    if (!is_device_error(error)) std::rethrow_exception(error);
    const std::size_t rank = seats_[seat].rank;
    const std::string text = (cluster_ == nullptr ? "" : fmt::format("rank {}: ", rank)) + text_of(error);
    if (!has_device(rank)) throw DeviceError(text);
    place_.stream.log(LogLevel::warning, text + "; the other devices take its shards");
  }

  std::vector<Piece> conclude() {
    std::vector<Piece> pieces = error_ ? std::vector<Piece>() : ledger_.pieces();
    if (first_seats_.size() > 1) {
      Writer results;
      write_pieces(results, pieces);
      const Bytes last = encode(Message{
          .kind = error_ ? Kind::error : Kind::results, .bytes = std::move(results.bytes), .error = error_});
      for (std::size_t rank = 1; rank < first_seats_.size(); ++rank) cluster_->send(rank, last);
    }
    if (error_) std::rethrow_exception(error_);
    return pieces;
  }

  const Workplace& place_;
  const Stage& stage_;
  std::uint64_t name_;
  const Bookkeeping& books_;
  Cluster* cluster_;
  std::vector<std::size_t> first_seats_;  // for each rank
  std::size_t enrolled_ = 0;
  std::vector<Seat> seats_;  // for each of the planner's devices
  Ledger ledger_;
  Planner planner_;
  std::exception_ptr error_;
  bool has_news_ = false;
  std::uint64_t watched_ = 0;
  double fraction_ = 0;
};

}  // namespace

std::vector<Piece> lead_stage(const Workplace& place, const Stage& stage, std::uint64_t name, Quota quota,
                              const Bookkeeping& books) {
  return Coordinator(place, stage, name, std::move(quota), books).run();
}

std::vector<Piece> follow_stage(const Workplace& place, const Stage& stage, std::uint64_t name) {
  Cluster& cluster = *place.resources.cluster;
  const WorkerThreads::StageScope scope(place.threads);
  cluster.send(0, encode(Message{.bytes = encode(Greeting{name, place.threads.members(stage)})}));
  std::size_t busy = 0;
  for (microseconds nap = short_nap;;) {
    // An idle device is mostly answered at once, but may also wait long for the others.
    const std::vector<Message> answers = place.threads.collect(busy == place.threads.size() ? long_nap : nap);
    nap = answers.empty() ? std::min(nap + nap / 16, long_nap) : short_nap;
    for (const Message& answer : answers) cluster.send(0, encode(answer));
    busy -= answers.size();
    place.threads.pass_log(place.stream);
    while (const std::optional<Cluster::Message> received = cluster.receive()) {
      const Message message = decode_message(received->bytes);
      if (message.kind == Kind::error) std::rethrow_exception(message.error);
      if (message.kind == Kind::results) {
        Reader reader(message.bytes);
        return read_pieces(reader);
      }
      place.threads.obey(stage, message);
      busy += message.kind == Kind::work ? 1 : 0;
    }
  }
}

}  // namespace clrecur::shards
