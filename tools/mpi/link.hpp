#pragma once

// All that the command needs of MPI. It lives in a module of its own, which only a run of several ranks
// loads.
namespace clrecur::mpi {

struct Ranks {
  int rank;
  int count;
  int node_rank;
  int node_count;
  /// Whether MPI lets the process have other threads than the one that calls it.
  bool allows_threads;
};

struct Envelope {
  int sender;
  int tag;
  int bytes;
};

/// MPI ends the whole run where one of these fails.
struct Link {
  Ranks (*start)();
  /// One message at a time. Its data must stay until is_sent(), which may wait for the other rank to receive
  /// it.
  void (*start_sending)(int rank, int tag, const char* data, int bytes);
  bool (*is_sent)();
  /// Whether a message has come from any rank.
  bool (*probe)(Envelope* envelope);
  void (*receive)(const Envelope* envelope, char* data);
  void (*finish)();
};

/// The module's one symbol, a Link. Its number rises with any change to the above.
inline constexpr const char* link_symbol = "clrecur_mpi_link_2";

}  // namespace clrecur::mpi
