#include "dispatch/shards/message.hpp"

#include <new>

#include "clrecur/error.hpp"

namespace clrecur::shards {
namespace {

enum class Cause : std::uint8_t { none, option, checkpoint, input, file, device, cancelled, memory, other };

struct Failure {
  Cause cause = Cause::none;
  std::string text;
};

Failure failure_of(const std::exception_ptr& error) {
  try {
    if (error) std::rethrow_exception(error);
    return {};
  } catch (const OptionError& known) {
    return {Cause::option, known.what()};
  } catch (const CheckpointError& known) {
    return {Cause::checkpoint, known.what()};
  } catch (const InputError& known) {
    return {Cause::input, known.what()};
  } catch (const FileError& known) {
    return {Cause::file, known.what()};
  } catch (const DeviceError& known) {
    return {Cause::device, known.what()};
  } catch (const Cancelled& known) {
    return {Cause::cancelled, known.what()};
  } catch (const std::bad_alloc&) {
    return {Cause::memory, "out of memory"};
  } catch (const std::exception& other) {
    return {Cause::other, other.what()};
  } catch (...) {
    return {Cause::other, "an unknown error"};
  }
}

std::exception_ptr error_of(Cause cause, const std::string& text) {
  switch (cause) {
    case Cause::none: return nullptr;
    case Cause::option: return std::make_exception_ptr(OptionError(text));
    case Cause::checkpoint: return std::make_exception_ptr(CheckpointError(text));
    case Cause::input: return std::make_exception_ptr(InputError(text));
    case Cause::file: return std::make_exception_ptr(FileError(text));
    case Cause::device: return std::make_exception_ptr(DeviceError(text));
    case Cause::cancelled: return std::make_exception_ptr(Cancelled());
    case Cause::memory: return std::make_exception_ptr(std::bad_alloc());
    case Cause::other: break;
  }
  return std::make_exception_ptr(Error(text));
}

void write_assignment(Writer& writer, const Assignment& assignment) {
  // Adding 1 turns `no_goal` into a single byte.
  writer.number(assignment.range.first).number(assignment.range.end).number(assignment.event_limit + 1);
}

Assignment read_assignment(Reader& reader) {
  return {{reader.number(), reader.number()}, reader.number() - 1};
}

}  // namespace

Bytes encode(const Message& message) {
  const Failure failure = failure_of(message.error);
  Writer writer;
  writer.number(static_cast<std::uint64_t>(message.kind)).number(message.worker);
  write_assignment(writer, message.assignment);
  writer.real(message.seconds).text(message.bytes);
  writer.number(static_cast<std::uint64_t>(failure.cause)).text(failure.text);
  return std::move(writer.bytes);
}

Message decode_message(std::string_view bytes) {
  Reader reader(bytes);
  Message message{static_cast<Message::Kind>(reader.number()), reader.number(), read_assignment(reader),
                  reader.real(), Bytes(reader.text())};
  const auto cause = static_cast<Cause>(reader.number());
  message.error = error_of(cause, std::string(reader.text()));
  return message;
}

std::string text_of(const std::exception_ptr& error) { return failure_of(error).text; }

bool is_device_error(const std::exception_ptr& error) { return failure_of(error).cause == Cause::device; }

Bytes encode(const Greeting& greeting) {
  Writer writer;
  writer.word(greeting.stage);
  for (const Member& member : greeting.members) writer.number(member.fill).number(member.is_gpu ? 1 : 0);
  return std::move(writer.bytes);
}

Greeting decode_greeting(std::string_view bytes) {
  Reader reader(bytes);
  Greeting greeting{reader.word()};
  while (!reader.at_end()) greeting.members.push_back({reader.number(), reader.number() != 0});
  return greeting;
}

void write_pieces(Writer& writer, std::span<const Piece> pieces) {
  writer.number(pieces.size());
  for (const Piece& piece : pieces) {
    write_assignment(writer, piece);
    writer.text(piece.bytes);
  }
}

std::vector<Piece> read_pieces(Reader& reader) {
  std::vector<Piece> pieces(reader.count());
  for (Piece& piece : pieces) piece = {read_assignment(reader), Bytes(reader.text())};
  return pieces;
}

}  // namespace clrecur::shards
