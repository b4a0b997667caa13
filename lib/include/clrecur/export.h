#pragma once

/* CLRECUR_API marks the public interface; everything else is hidden in the shared libraries. CLRECUR_HIDDEN
   takes a private member of a public class out again. On Windows, CLRECUR_DLL comes with the CMake targets
   and pkg-config files of a shared build. */
#if defined(_WIN32)
#if defined(CLRECUR_BUILDING_DLL)
#define CLRECUR_API __declspec(dllexport)
#elif defined(CLRECUR_DLL)
#define CLRECUR_API __declspec(dllimport)
#else
#define CLRECUR_API
#endif
#define CLRECUR_HIDDEN
#else
#define CLRECUR_API __attribute__((visibility("default")))
#define CLRECUR_HIDDEN __attribute__((visibility("hidden")))
#endif
