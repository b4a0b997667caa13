#include "recurrence/device/tuning_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>

#include "base/paths.hpp"
#include "clrecur/error.hpp"
#include "clrecur/names.hpp"
#include "clrecur/output_file.hpp"
#include "runtime/disk_cache.hpp"

namespace clrecur::recurrence {
namespace {

constexpr std::string_view tuning_format = "clrecur-tuning";
constexpr int tuning_version = 1;
constexpr std::size_t max_tuning_bytes = 1 << 16;

template <auto member>
Knob knob(std::string_view name, std::vector<std::size_t> values,
          std::span<const std::string_view> words = {}) {
  return {name,
          name.starts_with("cluster"),
          std::move(values),
          words,
          [](const Tuning& tuning) { return static_cast<std::size_t>(tuning.*member); },
          [](Tuning& tuning, std::size_t value) {
            tuning.*member = static_cast<std::remove_reference_t<decltype(tuning.*member)>>(value);
          }};
}

std::optional<std::string> tuning_text(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  std::ifstream file(path, std::ios::binary);
  std::string text(max_tuning_bytes, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

// 0 for anything but a tuning file.
std::int64_t version_of(const nlohmann::json& document) {
  const bool is_tuning = document.contains("format") && document["format"] == tuning_format &&
                         document.contains("version") && document["version"].is_number_unsigned();
  return is_tuning ? document["version"].get<std::int64_t>() : 0;
}

nlohmann::json stored_value(const Knob& knob, std::size_t value) {
  return knob.words.empty() ? nlohmann::json(value) : nlohmann::json(knob.words[value]);
}

// A context reads its file once.
struct KeptTuning {
  std::mutex mutex;
  std::optional<Tuning> tuning;
};

}  // namespace

std::string Knob::text(const Tuning& tuning) const {
  return words.empty() ? std::to_string(get(tuning)) : std::string(words[get(tuning)]);
}

const std::vector<Knob>& tuning_knobs() {
  static constexpr std::string_view compilations[] = {"plain", "no-signed-zeros", "few-registers"};
  static constexpr std::string_view switches[] = {"off", "on"};
  static const std::vector<Knob> knobs{
      knob<&Tuning::lanes>("lanes", {2, 4, 8, 16}),
      knob<&Tuning::input>("input", {1, 2, 3}, value_names(InputPath{})),
      knob<&Tuning::group>("group", {1, 2, 4, 8, 16, 32, 64, 128, 256}),
      knob<&Tuning::cull_block>("cull_block", {0, 8, 16}),
      knob<&Tuning::unrolled_cells>("unrolled_cells", {2, 4, 8, 16, 32}),
      knob<&Tuning::counted_lengths>("counted_lengths", {0, 1, 2, 3}),
      knob<&Tuning::tile>("tile", {128, 256, 512, 1024}),
      knob<&Tuning::compilation>("compilation", {0, 1, 2}, compilations),
      knob<&Tuning::cluster_lanes>("cluster_lanes", {2, 4, 8, 16}),
      knob<&Tuning::cluster_group>("cluster_group", {1, 2, 4, 8, 16, 32, 64, 128, 256}),
      knob<&Tuning::cluster_sets>("cluster_sets", {1, 2, 4, 8}),
      knob<&Tuning::cluster_counted_lengths>("cluster_counted_lengths", {0, 1, 2, 3}),
      knob<&Tuning::cluster_tile>("cluster_tile", {128, 256, 512, 1024}),
      knob<&Tuning::clusters>("clusters", {0, 1}, switches),
  };
  return knobs;
}

std::filesystem::path tuning_path(const runtime::Stream& stream) {
  const std::filesystem::path folder = stream.cache_folder();
  const DeviceInfo& device = stream.device();
  return folder.empty() ? folder
                        : folder / fmt::format("tuning-{:016x}.json",
                                               runtime::checksum(device.platform + "\n" + device.name));
}

Tuning parse_tuning(std::string_view text, Tuning tuning) {
  const auto document = nlohmann::json::parse(text, nullptr, false);
  const std::int64_t version = version_of(document);
  if (version > tuning_version) {
    throw InputError(
        fmt::format("it has version {}, and this release reads up to {}", version, tuning_version));
  }
  if (version < 1 || !document.contains("recurrence") || !document["recurrence"].is_object())
    throw InputError("it is damaged, or no tuning file");
  const nlohmann::json& settings = document["recurrence"];
  for (const Knob& knob : tuning_knobs()) {
    const auto stored = settings.find(knob.name);
    if (stored == settings.end()) continue;
    const auto value = std::find_if(knob.values.begin(), knob.values.end(), [&](std::size_t allowed) {
      return stored_value(knob, allowed) == *stored;
    });
    if (value == knob.values.end()) throw InputError(fmt::format("its \"{}\" is out of range", knob.name));
    knob.set(tuning, *value);
  }
  return tuning;
}

Tuning tuning_for(runtime::Stream& stream) {
  const std::shared_ptr<KeptTuning> kept = stream.lasting<KeptTuning>("tuning");
  std::unique_lock lock(kept->mutex);
  std::string fault;
  if (!kept->tuning) {
    kept->tuning = default_tuning(stream.device(), InputPath::automatic);
    try {
      if (const auto text = tuning_text(tuning_path(stream)))
        kept->tuning = parse_tuning(*text, *kept->tuning);
    } catch (const InputError& error) {
      fault = error.what();
    }
  }
  const Tuning tuning = fitted(*kept->tuning, stream.device(), stream.input_path());
  lock.unlock();
  if (!fault.empty()) {
    stream.log(LogLevel::warning,
               fmt::format("the tuning file {} is not used: {}", base::utf8(tuning_path(stream)), fault));
  }
  return tuning;
}

void check_tuning_can_be_stored(const runtime::Stream& stream) {
  const std::filesystem::path path = tuning_path(stream);
  if (path.empty()) throw FileError("there is no cache folder to store a tuning in: set CLRECUR_CACHE_DIR");
  const auto text = tuning_text(path);
  if (text && version_of(nlohmann::json::parse(*text, nullptr, false)) > tuning_version)
    throw FileError(fmt::format("{} is from a later release, and is left as it is", base::utf8(path)));
  std::error_code ignored;
  std::filesystem::create_directories(path.parent_path(), ignored);
  const OutputFile never_committed(path);
}

void store_tuning(runtime::Stream& stream, const Tuning& tuning) {
  check_tuning_can_be_stored(stream);
  const DeviceInfo& device = stream.device();
  nlohmann::json document{
      {"format", tuning_format},
      {"version", tuning_version},
      {"device",
       {{"name", device.name}, {"platform", device.platform}, {"driver_version", device.driver_version}}}};
  for (const Knob& knob : tuning_knobs())
    document["recurrence"][std::string(knob.name)] = stored_value(knob, knob.get(tuning));
  OutputFile file(tuning_path(stream));
  file.write(document.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
  file.commit();
  const std::shared_ptr<KeptTuning> kept = stream.lasting<KeptTuning>("tuning");
  const std::lock_guard lock(kept->mutex);
  kept->tuning = tuning;
}

}  // namespace clrecur::recurrence
