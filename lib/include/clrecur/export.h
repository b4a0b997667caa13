#pragma once

/* Marks the public interface. Everything else is hidden in the shared libraries. */
#if defined(_WIN32)
#define CLRECUR_API
#else
#define CLRECUR_API __attribute__((visibility("default")))
#endif
