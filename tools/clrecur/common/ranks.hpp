#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "../mpi/link.hpp"
#include "clrecur/shards.hpp"

namespace clrecur::cli {

/// The processes that mpirun or srun has started together. Each rank ends by telling rank 0 how it fared, and
/// rank 0 by telling all to stop; so none waits for a rank that has gone.
class Ranks final : public Cluster {
 public:
  /// Null unless a launcher has started several ranks, and CLRECUR_MPI is not 0. Throws if they cannot talk.
  static std::shared_ptr<Ranks> join();

  /// By the launcher's variables alone: whether this is one of several ranks, and not the first.
  static bool is_follower();

  explicit Ranks(const mpi::Link& link);

  [[nodiscard]] Place place() const override { return place_; }
  void send(std::size_t rank, std::string_view bytes) override;
  /// Throws if a rank has ended.
  std::optional<Message> receive() override;

  struct Farewell {
    std::string error;  ///< empty after success
    /// The arguments of a rank that has left the work to rank 0, which must have been given the same.
    std::string skipped;
  };

  /// Waits for the other ranks, and ends MPI. Rank 0 gets the first of their errors, or an empty text.
  std::string leave(const Farewell& own);

 private:
  struct Parcel {
    Message message;
    bool is_farewell = false;
  };

  /// Takes in what others send meanwhile, since they may be waiting for just that.
  void send_part(std::size_t rank, int tag, std::string_view bytes);
  /// Returns whether a part of a message had come.
  bool take_in();
  std::optional<Parcel> next_parcel();
  [[nodiscard]] bool is_alone() const;

  const mpi::Link& link_;
  Place place_;
  std::deque<Parcel> inbox_;
  // For each rank.
  std::vector<std::string> unfinished_;
  std::vector<std::optional<Farewell>> farewells_;
};

}  // namespace clrecur::cli
