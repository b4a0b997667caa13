#include "link.hpp"

#define OMPI_SKIP_MPICXX 1
#define MPICH_SKIP_MPICXX 1
#include <mpi.h>

namespace clrecur::mpi {
namespace {

Ranks start() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  Ranks ranks{.allows_threads = provided >= MPI_THREAD_FUNNELED};
  MPI_Comm_rank(MPI_COMM_WORLD, &ranks.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks.count);
  MPI_Comm node = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, ranks.rank, MPI_INFO_NULL, &node);
  MPI_Comm_rank(node, &ranks.node_rank);
  MPI_Comm_size(node, &ranks.node_count);
  MPI_Comm_free(&node);
  return ranks;
}

MPI_Request sending = MPI_REQUEST_NULL;

void start_sending(int rank, int tag, const char* data, int bytes) {
  MPI_Isend(data, bytes, MPI_BYTE, rank, tag, MPI_COMM_WORLD, &sending);
}

bool is_sent() {
  int is_done = 0;
  MPI_Test(&sending, &is_done, MPI_STATUS_IGNORE);
  return is_done != 0;
}

// Open MPI takes in new messages only after a probe has failed, hence the second.
bool probe(Envelope* envelope) {
  int found = 0;
  MPI_Status status;
  for (int attempt = 0; attempt < 2 && found == 0; ++attempt) {
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &found, &status);
  }
  if (found == 0) return false;
  *envelope = {status.MPI_SOURCE, status.MPI_TAG, 0};
  MPI_Get_count(&status, MPI_BYTE, &envelope->bytes);
  return true;
}

void receive(const Envelope* envelope, char* data) {
  MPI_Recv(data, envelope->bytes, MPI_BYTE, envelope->sender, envelope->tag, MPI_COMM_WORLD,
           MPI_STATUS_IGNORE);
}

void finish() { MPI_Finalize(); }

}  // namespace

extern "C" [[gnu::visibility("default")]] const Link clrecur_mpi_link_2{start, start_sending, is_sent,
                                                                        probe, receive,       finish};

}  // namespace clrecur::mpi
