#include "dispatch/placement/model_file.hpp"

#include <fmt/core.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/paths.hpp"
#include "base/system.hpp"
#include "clrecur/error.hpp"
#include "clrecur/output_file.hpp"
#include "clrecur/version.hpp"
#include "runtime/disk_cache.hpp"

namespace clrecur::placement {
namespace {

using nlohmann::json;

constexpr int model_version = 1;
constexpr std::uintmax_t max_model_bytes = std::uintmax_t{8} << 20;

constexpr std::pair<const char*, double DeviceSpeeds::*> speed_fields[] = {
    {"open_seconds", &DeviceSpeeds::open_seconds},
    {"build_seconds", &DeviceSpeeds::build_seconds},
    {"load_seconds", &DeviceSpeeds::load_seconds},
    {"launch_seconds", &DeviceSpeeds::launch_seconds},
    {"transfer_seconds", &DeviceSpeeds::transfer_seconds},
    {"transfer_bytes_per_second", &DeviceSpeeds::transfer_bytes_per_second},
    {"bytes_per_second", &DeviceSpeeds::bytes_per_second},
    {"operations_per_second", &DeviceSpeeds::operations_per_second}};

double number_in(const json& value, double least, double most = 1e18) {
  const auto number = value.get<double>();
  if (number < least || number > most) throw InputError(fmt::format("{} is out of range", number));
  return number;
}

json json_of(const Corrections& corrections) {
  json pairs = json::array();
  for (const auto& [size, entry] : corrections.by_size) pairs.push_back({size, entry.factor});
  return pairs;
}

Corrections corrections_of(const json& pairs) {
  Corrections corrections;
  for (const json& pair : pairs) {
    corrections.by_size[static_cast<int>(number_in(pair.at(0), 0, 1024))] = {number_in(pair.at(1), 1e-18)};
  }
  return corrections;
}

Knowledge knowledge_of(const json& file) {
  if (const double found = number_in(file.at("version"), 1); found != model_version) {
    throw InputError(
        fmt::format("it has version {}, and this clrecur reads version {}", found, model_version));
  }
  Knowledge knowledge{.uploads = corrections_of(file.at("uploads")),
                      .downloads = corrections_of(file.at("downloads"))};
  const json& device = file.at("device");
  knowledge.device.name = device.at("name").get<std::string>();
  for (const auto& [name, field] : speed_fields) knowledge.device.*field = number_in(device.at(name), 1e-12);
  for (const json& record : file.at("programs")) {
    knowledge.records[record.at("key").get<std::uint64_t>()] = {
        .host = corrections_of(record.at("host")),
        .device = corrections_of(record.at("device")),
        .is_built = record.at("built").get<bool>(),
        .lost_seconds = number_in(record.at("lost_seconds"), 0),
        .last_use = static_cast<std::uint64_t>(number_in(record.at("last_use"), 0))};
  }
  return knowledge;
}

}  // namespace

std::filesystem::path model_path(const std::filesystem::path& folder) {
  std::string machine = fmt::format("{}\n{}\n{}", model_version, version(), base::machine_name());
  for (const char* name : {"OCL_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES", "RUSTICL_ENABLE"}) {
    machine += "\n" + base::environment(name).value_or("");
  }
  for (const std::string& driver : base::opencl_driver_files().value_or(std::vector<std::string>())) {
    machine += "\n" + driver;
  }
  return folder / fmt::format("placement-{:016x}.json", runtime::checksum(machine));
}

std::optional<Knowledge> read_model(const std::filesystem::path& path, const LogCallback& log) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size > max_model_bytes) return std::nullopt;
  std::string problem;
  try {
    return knowledge_of(json::parse(std::ifstream(path, std::ios::binary)));
  } catch (const json::exception&) {
    problem = "it is damaged";
  } catch (const InputError& refusal) {
    problem = refusal.what();
  }
  if (log) log(LogLevel::info, fmt::format("the cost model {} is not used: {}", base::utf8(path), problem));
  return std::nullopt;
}

bool write_model(const std::filesystem::path& path, const Knowledge& knowledge) {
  json device{{"name", knowledge.device.name}};
  for (const auto& [name, field] : speed_fields) device[name] = knowledge.device.*field;
  json programs = json::array();
  for (const auto& [key, record] : knowledge.records) {
    programs.push_back({{"key", key},
                        {"host", json_of(record.host)},
                        {"device", json_of(record.device)},
                        {"built", record.is_built},
                        {"lost_seconds", record.lost_seconds},
                        {"last_use", record.last_use}});
  }
  const json model{{"version", model_version},
                   {"device", device},
                   {"uploads", json_of(knowledge.uploads)},
                   {"downloads", json_of(knowledge.downloads)},
                   {"programs", programs}};
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  try {
    OutputFile file(path);
    file.write(model.dump(-1, ' ', false, json::error_handler_t::replace) + "\n");
    file.commit();
  } catch (const FileError&) {
    return false;
  }
  return true;
}

}  // namespace clrecur::placement
