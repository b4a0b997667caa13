#include "common/ranks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>
#include <utility>

#include "common/system.hpp"

namespace clrecur::cli {
namespace {

// A message goes in parts that MPI can count in an int. All but the last have the first tag.
enum Tag : int { part_tag, message_tag, farewell_tag };
constexpr std::size_t part_bytes = std::size_t{1} << 30;

constexpr const char* independent_advice = "For runs that are independent of each other, set CLRECUR_MPI=0";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

struct Launched {
  std::string rank;
  std::string size;  // may be empty
  bool has_mpi = true;
};

// As Open MPI, MPICH and Slurm tell it. Unset for a process that is alone.
std::optional<Launched> launched_rank() {
  if (variable("CLRECUR_MPI") == "0") return std::nullopt;
  constexpr const char* launchers[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                          {"PMI_RANK", "PMI_SIZE"},
                                          {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"}};
  for (const auto& [rank, size] : launchers) {
    if (variable(rank).empty()) continue;
    return variable(size) == "1" ? std::nullopt : std::optional(Launched{variable(rank), variable(size)});
  }
  // Only srun sets this, so a batch script's own commands count as alone. So do those typed into a shell.
  const std::string tasks = variable("SLURM_STEP_NUM_TASKS");
  if (tasks.empty() || tasks == "1" || variable("SLURM_PROCID").empty() ||
      !variable("SLURM_PTY_PORT").empty())
    return std::nullopt;
  return Launched{variable("SLURM_PROCID"), tasks, false};
}

// Processes that build kernels in one folder of PoCL's can read each other's unfinished files.
void part_pocl_cache(std::size_t rank) {
  std::string folder = variable("POCL_CACHE_DIR");
  if (folder.empty() && !variable("XDG_CACHE_HOME").empty()) folder = variable("XDG_CACHE_HOME") + "/pocl";
  if (folder.empty() && !variable("HOME").empty()) folder = variable("HOME") + "/.cache/pocl";
  if (!folder.empty()) set_variable("POCL_CACHE_DIR", fmt::format("{}/rank-{}", folder, rank));
}

}  // namespace

bool Ranks::is_follower() { return launched_rank().value_or(Launched{"0"}).rank != "0"; }

std::shared_ptr<Ranks> Ranks::join() {
  const std::optional<Launched> launched = launched_rank();
  if (!launched) return nullptr;
  if (!launched->has_mpi) {
    throw Error(
        fmt::format("srun has started {} tasks without MPI, and each would do the whole job: give srun "
                    "--mpi=pmix or --mpi=pmi2, or start one task. {}",
                    launched->size, independent_advice));
  }
  try {
    const auto ranks = std::make_shared<Ranks>(
        *static_cast<const mpi::Link*>(load_symbol("clrecur_mpi.so", mpi::link_symbol)));
    if (ranks->place().ranks == 1 && !launched->size.empty()) {
      throw Error("it was built for another MPI than the launcher's");
    }
    if (ranks->place().rank > 0) part_pocl_cache(ranks->place().rank);
    return ranks;
  } catch (const Error& error) {
    throw Error(fmt::format("several ranks were started, but this clrecur cannot use MPI: {}. {}",
                            error.what(), independent_advice));
  }
}

Ranks::Ranks(const mpi::Link& link) : link_(link) {
  const auto [rank, count, node_rank, node_count, allows_threads] = link.start();
  if (!allows_threads) {
    link.finish();
    throw Error("this MPI allows no threads, and MPI_THREAD_FUNNELED is needed");
  }
  const auto size = [](int number) { return static_cast<std::size_t>(number); };
  place_ = {size(rank), size(count), size(node_rank), size(node_count)};
  unfinished_.resize(place_.ranks);
  farewells_.resize(place_.ranks);
}

void Ranks::send_part(std::size_t rank, int tag, std::string_view bytes) {
  link_.start_sending(static_cast<int>(rank), tag, bytes.data(), static_cast<int>(bytes.size()));
  while (!link_.is_sent()) {
    if (!take_in()) std::this_thread::yield();
  }
}

void Ranks::send(std::size_t rank, std::string_view bytes) {
  for (; bytes.size() > part_bytes; bytes.remove_prefix(part_bytes))
    send_part(rank, part_tag, bytes.substr(0, part_bytes));
  send_part(rank, message_tag, bytes);
}

bool Ranks::take_in() {
  mpi::Envelope envelope{};
  if (!link_.probe(&envelope)) return false;
  const auto sender = static_cast<std::size_t>(envelope.sender);
  std::string& bytes = unfinished_[sender];
  const std::size_t known = bytes.size();
  bytes.resize(known + static_cast<std::size_t>(envelope.bytes));
  link_.receive(&envelope, bytes.data() + known);
  if (envelope.tag == farewell_tag) {
    const std::size_t end = bytes.find('\0');
    farewells_[sender] = {bytes.substr(0, end), bytes.substr(end + 1)};
  }
  if (envelope.tag != part_tag)
    inbox_.push_back({{sender, std::exchange(bytes, {})}, envelope.tag == farewell_tag});
  return true;
}

std::optional<Ranks::Parcel> Ranks::next_parcel() {
  while (inbox_.empty()) {
    if (!take_in()) return std::nullopt;
  }
  Parcel parcel = std::move(inbox_.front());
  inbox_.pop_front();
  return parcel;
}

std::optional<Cluster::Message> Ranks::receive() {
  std::optional<Parcel> parcel = next_parcel();
  if (!parcel) return std::nullopt;
  if (!parcel->is_farewell) return std::move(parcel->message);
  const std::size_t rank = parcel->message.sender;
  const std::string& error = farewells_[rank]->error;
  throw Error(error.empty() ? fmt::format("rank {} has ended early: its data or arguments differ", rank)
                            : fmt::format("rank {}: {}", rank, error));
}

bool Ranks::is_alone() const {
  if (place_.rank > 0) return farewells_.front().has_value();
  return std::all_of(farewells_.begin() + 1, farewells_.end(),
                     [](const auto& said) { return said.has_value(); });
}

std::string Ranks::leave(const Farewell& own) {
  const std::string words = place_.rank == 0 ? std::string(1, '\0') : own.error + '\0' + own.skipped;
  for (std::size_t rank = 0; rank < place_.ranks; ++rank) {
    if ((rank == 0) != (place_.rank == 0)) send_part(rank, farewell_tag, words);
  }
  while (!is_alone()) {
    if (!next_parcel()) std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  link_.finish();
  for (std::size_t rank = 1; place_.rank == 0 && rank < place_.ranks; ++rank) {
    const auto& [error, skipped] = *farewells_[rank];
    if (!error.empty()) return fmt::format("rank {}: {}", rank, error);
    if (skipped != own.skipped) {
      return fmt::format("rank {} was given other arguments than rank 0, and did nothing. {}", rank,
                         independent_advice);
    }
  }
  return "";
}

}  // namespace clrecur::cli
