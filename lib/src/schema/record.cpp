#include "clrecur/schema/record.hpp"

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>

#include "clrecur/version.hpp"

namespace clrecur::schema {
namespace {

using Json = nlohmann::ordered_json;

struct ToJson {
  Json operator()(std::monostate /*unset*/) const { return nullptr; }
  Json operator()(const auto& plain) const { return plain; }

  Json operator()(const List& values) const {
    Json::array_t array;
    array.reserve(values.size());
    for (const Value& value : values) array.push_back(std::visit(*this, value.held));
    return array;
  }

  Json operator()(const Record& record) const {
    // Appending spares the search for an equal key, which would be quadratic in a histogram's lengths.
    Json::object_t object;
    object.reserve(record.size());
    for (const Field& field : record) object.emplace_back(field.name, std::visit(*this, field.value.held));
    return object;
  }
};

}  // namespace

Value::Value() = default;
Value::Value(const Value&) = default;
Value::Value(Value&&) noexcept = default;
Value& Value::operator=(const Value&) = default;
Value& Value::operator=(Value&&) noexcept = default;
Value::~Value() = default;
bool Value::operator==(const Value& other) const { return held == other.held; }

Value::Value(bool value) : held(value) {}
Value::Value(double value) : held(value) {}
Value::Value(std::int64_t value) : held(value) {}
Value::Value(std::uint64_t value) : held(value) {}
Value::Value(std::string value) : held(std::move(value)) {}
Value::Value(std::string_view value) : held(std::string(value)) {}
Value::Value(const char* value) : held(std::string(value)) {}
Value::Value(Reals values) : held(std::move(values)) {}
Value::Value(Wholes values) : held(std::move(values)) {}
Value::Value(List values) : held(std::move(values)) {}
Value::Value(Record fields) : held(std::move(fields)) {}
Value::Value(const std::vector<std::string>& words) : held(List(words.begin(), words.end())) {}

Record operator+(Record first, Record second) { return std::move(first += std::move(second)); }

Record& operator+=(Record& record, Record more) {
  record.insert(record.end(), std::make_move_iterator(more.begin()), std::make_move_iterator(more.end()));
  return record;
}

const Value* find(const Record& record, std::string_view name) {
  const auto found = std::ranges::find(record, name, &Field::name);
  return found == record.end() ? nullptr : &found->value;
}

std::string to_json(const Value& value) {
  return std::visit(ToJson{}, value.held).dump(-1, ' ', true, Json::error_handler_t::replace);
}

std::string to_json_lines(const Record& record) {
  std::string text;
  for (const auto& [name, value] : record)
    text += (text.empty() ? "{\n  " : ",\n  ") + to_json(name) + ": " + to_json(value);
  return text + "\n}\n";
}

Record version_record() { return {{"version", version()}, {"format_version", format_version}}; }

Record record_of(const Timings& seconds) {
  return {{"compile", seconds.compile},
          {"compute", seconds.compute},
          {"transfer", seconds.transfer},
          {"kernel", seconds.kernel}};
}

Record device_record(const DeviceInfo& device) {
  return {{"name", device.name},
          {"kind", device.kind},
          {"index", device.index},
          {"platform", device.platform},
          {"driver_version", device.driver_version}};
}

Record record_of(const DeviceInfo& device) {
  return device_record(device) +
         Record{{"vendor", device.vendor},
                {"opencl_version", device.opencl_version},
                {"compute_units", device.compute_units},
                {"clock_mhz", device.clock_mhz},
                {"global_memory_bytes", device.global_memory_bytes},
                {"max_allocation_bytes", device.max_allocation_bytes},
                {"local_memory_bytes", device.local_memory_bytes},
                {"constant_memory_bytes", device.constant_memory_bytes},
                {"max_work_group_size", device.max_work_group_size},
                {"shares_host_memory", device.shares_host_memory},
                {"images", device.images},
                {"max_image_texels", device.max_image_texels},
                {"max_image_width", device.max_image_width},
                {"max_image_height", device.max_image_height},
                {"fp64", device.fp64},
                {"atomics64", device.atomics64},
                {"unusable_reason", device.unusable_reason.empty() ? Value() : device.unusable_reason},
                {"is_default", device.is_default}};
}

Record record_of(const Placement& placement) {
  return {{"reason", placement.reason},
          {"host_seconds", placement.host_seconds},
          {"device_seconds", placement.device_seconds},
          {"setup_seconds", placement.setup_seconds}};
}

List caution_list(std::span<const Caution> cautions, const Message::Spelling& spell) {
  List listed;
  for (const auto& [kind, message] : cautions)
    listed.emplace_back(Record{{"kind", kind}, {"message", message.text(spell)}});
  return listed;
}

Record call_record(std::span<const Caution> cautions, const Placement* placement, const Timings& seconds,
                   const Message::Spelling& spell) {
  Record record{{"cautions", caution_list(cautions, spell)}};
  if (placement != nullptr)
    record += {{"device", device_record(placement->device)}, {"placement", record_of(*placement)}};
  record.push_back({"seconds", record_of(seconds)});
  return std::move(record) + version_record();
}

}  // namespace clrecur::schema
