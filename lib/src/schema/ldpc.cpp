#include "clrecur/schema/ldpc.hpp"

namespace clrecur::schema {

Record record_of(const ldpc::Code& code) {
  return {{"length", code.length()}, {"dimension", code.dimension()},
          {"checks", code.checks()}, {"punctured", code.punctured().size()},
          {"rate", code.rate()},     {"sent", code.sent().size()}};
}

Record record_of(const ldpc::SweepSpec& spec) {
  return values_of(decode_options, spec.decoding) + values_of(link_options, spec) +
         Record{{"axis", spec.axis()}};
}

Record record_of(const ldpc::SweepResult& result, Record code, const ldpc::SweepSpec& spec) {
  List points;
  for (const ldpc::Point& point : result.points) points.emplace_back(values_of(point_fields, point));
  return Record{{"code", std::move(code)}, {"parameters", record_of(spec)}, {"points", points}} +
         call_record({}, result.placement.get(), result.seconds);
}

}  // namespace clrecur::schema
