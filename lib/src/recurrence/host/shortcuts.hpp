#pragma once

namespace clrecur::recurrence::host {

/// Which of the ways that give the same answer sooner for some signals are taken. Tests force them.
enum class Shortcuts { that_pay, all, none };

constexpr bool takes(Shortcuts shortcuts, bool pays) {
  return shortcuts == Shortcuts::all || (shortcuts == Shortcuts::that_pay && pays);
}

}  // namespace clrecur::recurrence::host
