/* Makes MPI as strict as its standard allows, through its profiling interface: no send is buffered, and with
   NO_THREADS in the environment no thread is allowed. */
#include <mpi.h>
#include <stdlib.h>

int MPI_Send(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm ranks) {
  return PMPI_Ssend(data, count, type, rank, tag, ranks);
}

int MPI_Isend(const void* data, int count, MPI_Datatype type, int rank, int tag, MPI_Comm ranks,
              MPI_Request* request) {
  return PMPI_Issend(data, count, type, rank, tag, ranks, request);
}

int MPI_Init_thread(int* count, char*** words, int wanted, int* provided) {
  return PMPI_Init_thread(count, words, getenv("NO_THREADS") ? MPI_THREAD_SINGLE : wanted, provided);
}
