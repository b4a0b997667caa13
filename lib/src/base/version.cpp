#include "clrecur/version.hpp"

namespace clrecur {

const char* version() { return CLRECUR_VERSION; }

}  // namespace clrecur
