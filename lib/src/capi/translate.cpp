#include "capi/translate.hpp"

#include <fmt/core.h>

#include <new>
#include <string>

#include "clrecur/error.hpp"
#include "clrecur/memory.hpp"
#include "clrecur/version.hpp"

namespace clrecur::capi {
namespace {

constexpr const char* out_of_memory = "out of memory";

thread_local const char* last_error = "";

thread_local std::string last_option;

clrecur_status remember(clrecur_status status, const char* message, std::string_view option = {}) noexcept {
  thread_local std::string storage;
  last_option.clear();
  try {
    storage = message;
    last_error = storage.c_str();
    last_option = option;
  } catch (const std::bad_alloc&) {
    last_error = out_of_memory;
  }
  return status;
}

}  // namespace

clrecur_status current_exception_status() noexcept {
  try {
    throw;
  } catch (const OptionError& error) {
    return remember(CLRECUR_OPTION_ERROR, error.what(), error.option());
  } catch (const MemoryError& error) {
    return remember(CLRECUR_OUT_OF_MEMORY, error.what(), error.option());
  } catch (const InputError& error) {
    return remember(CLRECUR_INPUT_ERROR, error.what(), error.option());
  } catch (const FileError& error) {
    return remember(CLRECUR_FILE_ERROR, error.what(), error.option());
  } catch (const DeviceError& error) {
    return remember(CLRECUR_DEVICE_ERROR, error.what(), error.option());
  } catch (const Cancelled& error) {
    return remember(CLRECUR_CANCELLED, error.what());
  } catch (const std::bad_alloc&) {
    return remember(CLRECUR_OUT_OF_MEMORY, out_of_memory);
  } catch (const std::exception& error) {
    return remember(CLRECUR_OTHER_ERROR, error.what());
  } catch (...) {
    return remember(CLRECUR_OTHER_ERROR, "a callback threw an exception of unknown type");
  }
}

void refuse_null(std::string_view name) { throw OptionError(fmt::format("{} is NULL", name)); }

void check_index(std::size_t index, std::size_t count, std::string_view things) {
  if (index >= count) throw OptionError(fmt::format("index {} is past the {} {}", index, count, things));
}

}  // namespace clrecur::capi

const char* clrecur_last_error() { return clrecur::capi::last_error; }

const char* clrecur_last_error_option() { return clrecur::capi::last_option.c_str(); }

const char* clrecur_version() { return clrecur::version(); }
