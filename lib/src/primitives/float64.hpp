#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/stream.hpp"

// Float64 whose bits are equal on the host and on every device, with fp64 or without.
namespace clrecur::primitives {

/// The opening of a program that uses cl/common/float64.cl.
runtime::Source float64_source(const runtime::Stream& stream, std::string name);

/// Appends cl/common/logarithm.cl, after cl/common/float64.cl. The next two are its host twins.
void add_logarithm(runtime::Source& source);

/// The coefficients run from the highest power down.
double polynomial(double x, std::span<const double> coefficients);

/// Of a positive, normal number. It uses only operations that every machine rounds alike.
double logarithm(double x);

/// Defines a constant array of Float64 in a program.
std::string series_code(std::string_view name, std::span<const double> series);

}  // namespace clrecur::primitives
