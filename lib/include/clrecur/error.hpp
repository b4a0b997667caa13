#pragma once

#include <memory>
#include <stdexcept>
#include <string_view>

#include "clrecur/export.h"
#include "clrecur/message.hpp"

namespace clrecur {

/// The base of everything that clrecur throws, std::bad_alloc aside.
class CLRECUR_API Error : public std::runtime_error {
 public:
  explicit Error(Message message);

  /// what(), for a caller that has names of its own for the options.
  [[nodiscard]] const Message& message() const { return *message_; }
  /// The option at fault, such as "max_dim"; or empty.
  [[nodiscard]] std::string_view option() const { return message_->option(); }

 private:
  std::shared_ptr<const Message> message_;
};

/// An option is out of range or contradicts another, whatever the data.
class CLRECUR_API OptionError : public Error {
 public:
  using Error::Error;
};

/// The data cannot be analysed as asked: too few samples, an infinity, a damaged file.
class CLRECUR_API InputError : public Error {
 public:
  using Error::Error;
};

/// A checkpoint or a shard's file is damaged, too new, or of another job.
class CLRECUR_API CheckpointError : public InputError {
 public:
  using InputError::InputError;
};

/// The system refused to open, read or write a file.
class CLRECUR_API FileError : public Error {
 public:
  using Error::Error;
};

/// A device is absent, or its driver failed.
class CLRECUR_API DeviceError : public Error {
 public:
  using Error::Error;
};

/// The progress callback asked to stop.
class CLRECUR_API Cancelled : public Error {
 public:
  Cancelled() : Error("cancelled") {}
};

}  // namespace clrecur
