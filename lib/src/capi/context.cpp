#include <string>

#include "capi/handles.hpp"
#include "capi/structs.hpp"
#include "clrecur/shards.hpp"

struct clrecur_devices {
  std::vector<clrecur::DeviceInfo> devices;
};

namespace clrecur::capi {
namespace {

void write_device(clrecur_device_info* theirs, const DeviceInfo& info) {
  write_struct(theirs,
               {.index = or_unset(info.index),
                .name = info.name.c_str(),
                .vendor = info.vendor.c_str(),
                .platform = info.platform.c_str(),
                .opencl_version = info.opencl_version.c_str(),
                .driver_version = info.driver_version.c_str(),
                .unusable_reason = info.unusable_reason.c_str(),
                .kind = static_cast<std::int32_t>(info.kind),
                .is_default = info.is_default,
                .shares_host_memory = info.shares_host_memory,
                .images = info.images,
                .fp64 = info.fp64,
                .atomics64 = info.atomics64,
                .compute_units = info.compute_units,
                .clock_mhz = info.clock_mhz,
                .global_memory_bytes = info.global_memory_bytes,
                .max_allocation_bytes = info.max_allocation_bytes,
                .local_memory_bytes = info.local_memory_bytes,
                .constant_memory_bytes = info.constant_memory_bytes,
                .max_work_group_size = info.max_work_group_size,
                .max_image_texels = info.max_image_texels,
                .max_image_width = info.max_image_width,
                .max_image_height = info.max_image_height},
               "info");
}

ContextOptions options_from_c(const clrecur_context_options* theirs) {
  if (theirs == nullptr) return {};
  const clrecur_context_options given = read_struct(theirs, "options");
  ContextOptions options{utf8_path(given.cache_dir), utf8_path(given.dump_kernels),
                         to_enum<InputPath>(given.input_path, "input_path")};
  options.threads = given.threads;
  if (given.log != nullptr) {
    options.log = [log = given.log, user_data = given.log_user_data](LogLevel level,
                                                                     std::string_view message) {
      log(user_data, static_cast<std::int32_t>(level), std::string(message).c_str());
    };
  }
  return options;
}

}  // namespace

extern "C" {

CLRECUR_API clrecur_status clrecur_list_devices(clrecur_devices** devices) {
  return create(devices, [] {
    std::vector<DeviceInfo> all;
    for (const PlatformInfo& platform : list_platforms()) {
      all.insert(all.end(), platform.devices.begin(), platform.devices.end());
    }
    return all;
  });
}

CLRECUR_API size_t clrecur_devices_count(const clrecur_devices* devices) {
  return devices == nullptr ? 0 : devices->devices.size();
}

CLRECUR_API clrecur_status clrecur_devices_get(const clrecur_devices* devices, size_t index,
                                               clrecur_device_info* info) {
  return translated([&] {
    check_index(index, required(devices, "devices").devices.size(), "devices");
    write_device(info, devices->devices[index]);
  });
}

CLRECUR_API void clrecur_devices_destroy(clrecur_devices* devices) { delete devices; }

CLRECUR_API const char* clrecur_driver_advice() { return driver_advice(); }

CLRECUR_API clrecur_status clrecur_context_create(const char* device, const clrecur_context_options* options,
                                                  clrecur_context** context) {
  return create(context, [&] { return Context(device == nullptr ? "" : device, options_from_c(options)); });
}

CLRECUR_API clrecur_status clrecur_context_adopt(_cl_command_queue* queue,
                                                 const clrecur_context_options* options,
                                                 clrecur_context** context) {
  return create(context, [&] { return Context::adopt(queue, options_from_c(options)); });
}

CLRECUR_API clrecur_status clrecur_context_with_progress(const clrecur_context* context,
                                                         clrecur_progress_callback progress, void* user_data,
                                                         clrecur_context** reporting) {
  return create(reporting, [&] {
    if (progress == nullptr) return from_c(context).with_progress({});
    return from_c(context).with_progress([progress, user_data](const Progress& now) {
      return progress(user_data, std::string(now.stage).c_str(), now.fraction) != 0;
    });
  });
}

CLRECUR_API clrecur_status clrecur_context_with_checkpoint(const clrecur_context* context, const char* file,
                                                           clrecur_context** resuming) {
  return create(resuming,
                [&] { return with_checkpoint(from_c(context), *utf8_path(&required(file, "file"))); });
}

CLRECUR_API clrecur_status clrecur_context_devices(const clrecur_context* context,
                                                   clrecur_devices** devices) {
  return create(devices, [&] { return devices_of(from_c(context)); });
}

CLRECUR_API clrecur_status clrecur_context_device(const clrecur_context* context, clrecur_device_info* info) {
  return translated([&] { write_device(info, from_c(context).device()); });
}

CLRECUR_API _cl_command_queue* clrecur_context_queue(const clrecur_context* context) {
  return context == nullptr ? nullptr : context->context.queue();
}

CLRECUR_API void clrecur_context_destroy(clrecur_context* context) { delete context; }

}  // extern "C"
}  // namespace clrecur::capi
