#include "clrecur/error.hpp"
#include "common/commands.hpp"
#include "common/system.hpp"
#include "view/answers.hpp"

namespace clrecur::cli {

int run_view(Words words, Console& console) {
  view::ViewOptions options(console);
  if (!options.parse(words)) return exit_success;
  view::require_server();
  std::optional<view::Scenes> scenes;
  try {
    scenes.emplace(options, options.device.open(console), console);
  } catch (const InputError& error) {
    // The page has a menu of channels, so there is no need to choose one here.
    const bool lacks_choice = error.option() == "column" && !options.set.given("column");
    const std::vector<io::FileColumn> channels =
        lacks_choice ? view::channels_of(options) : std::vector<io::FileColumn>();
    if (channels.size() < 2) throw;
    std::vector chosen{"--column=" + std::to_string(channels.front().place + 1)};
    chosen.insert(chosen.end(), words.begin(), words.end());
    return run_view(chosen, console);
  }
  view::serve(
      static_cast<std::uint16_t>(options.port),
      [&](const std::string& name, const view::Query& query) { return view::answer(*scenes, name, query); },
      [&](const std::string& address, const std::string& ticket) {
        print(address + "\n");
        // Whoever has started this through a pipe, as Python does, may end without a word.
        exit_when_unread();
        const bool is_opened = options.opens_browser && open_in_browser(ticket);
        console.note(is_opened ? "Ctrl-C ends the viewer"
                               : "open this address in a browser; Ctrl-C ends the viewer");
      });
  return exit_success;
}

}  // namespace clrecur::cli
