#include "common/subject.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "clrecur/schema/rqa.hpp"

namespace clrecur::cli {
namespace {

Record prefixed(const std::string& prefix, const Value& series) {
  Record record = *series.as<Record>();
  for (Field& field : record) field.name.insert(0, prefix);
  return record;
}

Record all_fields(const Subject& subject) {
  return subject.series + subject.dates + subject.parameters + subject.others;
}

/// The main parameters always are; the others only where they are not the default.
bool is_worth_showing(const Field& field) {
  static const Record defaults = schema::values_of(schema::rqa_options, RqaSpec{.ties = Ties::include}) +
                                 Record{{"invalid_vectors", 0U}};
  constexpr std::string_view main_parameters[] = {"dim", "delay", "metric", "lmin", "vmin"};
  if (std::ranges::find(main_parameters, field.name) != std::end(main_parameters)) return true;
  const Value* usual = schema::find(defaults, field.name);
  return !field.value.is_unset() && (usual == nullptr || *usual != field.value);
}

}  // namespace

Subject::Subject(const Record& record) : parameters(part(record, "parameters")) {
  for (const auto& [name, value] : record) {
    if (name == "parameters") break;
    if (const List* joint = value.as<List>()) {
      for (std::size_t k = 0; k < joint->size(); ++k)
        others += prefixed(k == 0 ? "joint_" : fmt::format("joint{}_", k + 1), (*joint)[k]);
    } else if (value.as<Record>() != nullptr) {
      others += prefixed(name + '_', value);
    } else if (const auto date = std::ranges::find(dates, name, &Field::name); date != dates.end()) {
      date->value = value;
    } else {
      series.push_back({name, value});
    }
  }
}

Record Subject::last_columns() const {
  Record record = parameters;
  // These only say which columns there are, and where case is ignored "trend" would hide the measure TREND.
  static const std::vector<std::string_view> switches = [] {
    std::vector<std::string_view> names;
    const RqaSpec spec;
    schema::rqa_options(spec, [&](const auto& /*member*/, const schema::Option& option) {
      if (option.is(schema::adds_measures)) names.push_back(option.name);
    });
    return names;
  }();
  std::erase_if(record, [](const Field& field) { return std::ranges::count(switches, field.name) > 0; });
  // Scripts may count columns, so the options from `ties` on stand after all the rest.
  record += others;
  const auto ties = std::ranges::find(record, "ties", &Field::name);
  std::rotate(ties, std::ranges::find(ties, record.end(), "threshold_share", &Field::name), record.end());
  return std::move(record) + dates;
}

Record Heading::add(const Subject& subject, const NewKey& tell) {
  Record fields = all_fields(subject);
  Record key;
  if (first_.empty()) {
    first_ = std::move(fields);
    varies_.resize(first_.size());
    return key;
  }
  for (std::size_t k = 0; k < first_.size(); ++k) {
    if (!varies_[k] && fields[k] != first_[k]) {
      varies_[k] = true;
      if (tell) tell(key.size(), first_[k]);
    }
    if (varies_[k]) key.push_back(std::move(fields[k]));
  }
  return key;
}

void Heading::write(Output& output) const {
  constexpr std::size_t line_width = 100;
  std::string line;
  for (std::size_t k = 0; k < first_.size(); ++k) {
    const Field& field = first_[k];
    if (varies_[k] || !is_worth_showing(field)) continue;
    const std::string item = phrase(field);
    const bool starts_part = field.name == "dim" || field.name == "theiler" || field.name.ends_with("_file");
    if (!line.empty() && (starts_part || line.size() + item.size() > line_width)) {
      output.write(line + '\n');
      line.clear();
    }
    line.append(line.empty() ? "" : ", ").append(item);
  }
  output.write(line + "\n\n");
}

}  // namespace clrecur::cli
