#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

// The viewer's HTTP, which knows nothing of plots.
namespace clrecur::cli::view {

using Query = std::map<std::string, std::string, std::less<>>;

/// Gives the body for `api/NAME?QUERY`. It runs on several threads, and must not throw.
using Answerer = std::function<std::string(const std::string& name, const Query& query)>;

/// Gets the page's address, and one that leads there only once, for a browser's command line.
using Listening = std::function<void(const std::string& address, const std::string& ticket)>;

/// Throws OptionError in a build that has no server.
void require_server();

/// Serves the page on loopback until the process ends. Port 0 is any free one.
void serve(std::uint16_t port, const Answerer& answer, const Listening& listening);

/// Whether the page still waits for the answer on which this thread works.
bool is_awaited();

/// 128 bits from the system, in hexadecimal.
std::string random_word();

/// A file of the folder `page`, which the build embeds; empty if there is none.
std::string_view page_file(std::string_view name);

}  // namespace clrecur::cli::view
