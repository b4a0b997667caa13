#pragma once

#include <exception>
#include <span>
#include <vector>

#include "dispatch/shards/planner.hpp"

namespace clrecur::shards {

/// What rank 0 and a worker or another rank tell each other during a stage.
struct Message {
  enum class Kind {
    // To rank 0.
    hello,    ///< `bytes` holds a Greeting
    done,     ///< `bytes` holds the result, which took `seconds`
    stopped,  ///< the answer to `stop`, unless `done` was quicker
    failed,   ///< with `error`
    // From rank 0. The last two end the stage, and go out only when no worker is busy.
    work,
    stop,
    results,  ///< `bytes` holds the pieces
    error,
  };

  Kind kind = Kind::hello;
  std::size_t worker = 0;
  Assignment assignment;
  double seconds = 0;
  Bytes bytes;
  std::exception_ptr error;
};

/// An error keeps its text, and its class if that is one of the library's.
Bytes encode(const Message& message);
Message decode_message(std::string_view bytes);

std::string text_of(const std::exception_ptr& error);
bool is_device_error(const std::exception_ptr& error);

struct Greeting {
  std::uint64_t stage = 0;  ///< a fingerprint of the job and the stage
  std::vector<Member> members;
};

Bytes encode(const Greeting& greeting);
Greeting decode_greeting(std::string_view bytes);

void write_pieces(Writer& writer, std::span<const Piece> pieces);
std::vector<Piece> read_pieces(Reader& reader);

}  // namespace clrecur::shards
