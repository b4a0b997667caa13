#pragma once

#include <nanobind/nanobind.h>

#include <filesystem>
#include <string>

namespace clrecur::python {

void bind_arrays(nanobind::module_& module);
void bind_array_algorithms(nanobind::module_& module);
void bind_ufunc_loops(nanobind::module_& module);
void bind_analyses(nanobind::module_& module);
void bind_studies(nanobind::module_& module);
void bind_results(nanobind::module_& module);
void bind_matrices(nanobind::module_& module);
void bind_embedding(nanobind::module_& module);
void bind_ldpc(nanobind::module_& module);
void bind_surrogates(nanobind::module_& module);
void bind_files(nanobind::module_& module);
void bind_time(nanobind::module_& module);
void bind_random(nanobind::module_& module);
void bind_hmm(nanobind::module_& module);

/// From what os.fsencode() gives.
inline std::filesystem::path to_path(const nanobind::bytes& encoded) {
  return std::u8string(static_cast<const char8_t*>(encoded.data()), encoded.size());
}

}  // namespace clrecur::python
