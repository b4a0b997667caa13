#include "view/server.hpp"

#include <fmt/core.h>

#include <atomic>
#include <random>

#include "clrecur/error.hpp"

#if defined(CLRECUR_WITH_HTTPLIB)
#include <httplib.h>
#endif

namespace clrecur::cli::view {
namespace {

thread_local std::function<bool()> is_connected;

}  // namespace

bool is_awaited() { return !is_connected || is_connected(); }

std::string random_word() {
  std::random_device bits;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", bits(), bits(), bits(), bits());
}

#if defined(CLRECUR_WITH_HTTPLIB)
namespace {

constexpr std::size_t connections_at_once = 24;
constexpr std::size_t longest_target = 2048;

// It takes as long wherever they differ.
bool begins_with_secret(std::string_view path, std::string_view secret) {
  unsigned difference = path.size() < secret.size() ? 1 : 0;
  for (std::size_t k = 0; k < std::min(path.size(), secret.size()); ++k)
    difference |= static_cast<unsigned>(path[k] ^ secret[k]);
  return difference == 0;
}

const char* media_type(std::string_view name) {
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  return name.ends_with(".css") ? "text/css; charset=utf-8" : "text/html; charset=utf-8";
}

class Router {
 public:
  Router(int port, const Answerer& answer) : port_(port), answer_(answer) {}

  [[nodiscard]] std::string address() const { return fmt::format("http://127.0.0.1:{}{}", port_, root_); }
  [[nodiscard]] std::string ticket() const { return fmt::format("http://127.0.0.1:{}{}", port_, ticket_); }

  /// Returns the status. A refusal has no body.
  int route(const httplib::Request& request, httplib::Response& response) {
    // Another host's name would be that of a site that has pointed its name at this machine.
    const std::string host = request.get_header_value("Host");
    if (host != fmt::format("127.0.0.1:{}", port_) && host != fmt::format("localhost:{}", port_)) return 403;
    const bool has_ticket = begins_with_secret(request.path, ticket_) && !is_ticket_used_.exchange(true);
    if (!has_ticket && !begins_with_secret(request.path, root_)) return 403;
    if (request.method != "GET") return 405;
    if (request.target.size() > longest_target || request.has_header("Range")) return 400;
    if (has_ticket) {
      response.set_header("Location", root_);
      return 303;
    }
    const std::string name = request.path == root_ ? "index.html" : request.path.substr(root_.size());
    if (name.starts_with("api/")) {
      answer_later(name.substr(4), {request.params.begin(), request.params.end()}, response);
      return 200;
    }
    const std::string_view file = page_file(name);
    if (file.empty()) return 404;
    // Content that is provided is not compressed, which on loopback would only take time.
    response.set_content_provider(file.size(), media_type(name),
                                  [file](std::size_t first, std::size_t count, httplib::DataSink& sink) {
                                    return sink.write(file.data() + first, count);
                                  });
    return 200;
  }

 private:
  // Only a provider can tell that its reader has left. The status is sent by then, so errors are in the body.
  void answer_later(std::string name, Query query, httplib::Response& response) const {
    response.set_chunked_content_provider(
        "application/octet-stream",
        [this, name = std::move(name), query = std::move(query)](std::size_t, httplib::DataSink& sink) {
          is_connected = sink.is_writable;
          const std::string body = answer_(name, query);
          is_connected = nullptr;
          if (!sink.write(body.data(), body.size())) return false;
          sink.done();
          return true;
        });
  }

  int port_;
  const Answerer& answer_;
  std::string root_ = "/" + random_word() + "/";
  std::string ticket_ = "/" + random_word() + "/";
  std::atomic<bool> is_ticket_used_ = false;
};

}  // namespace

void require_server() {}

void serve(std::uint16_t port, const Answerer& answer, const Listening& listening) {
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(connections_at_once); };
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1000);
  server.set_payload_max_length(0);
  // The library's own would let another process share the port, and a browser inherit it.
  server.set_socket_options([](auto socket) {
    const int yes = 1;
#if defined(_WIN32)
    setsockopt(socket, SOL_SOCKET, SO_EXCLUSIVEADDRUSE, reinterpret_cast<const char*>(&yes), sizeof yes);
#else
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
#endif
  });
  server.set_default_headers(
      {{"Content-Security-Policy", "default-src 'self'; img-src data:; base-uri 'none'"},
       {"Referrer-Policy", "no-referrer"},
       {"X-Content-Type-Options", "nosniff"},
       {"Cache-Control", "no-store"}});
  const char* const loopback = "127.0.0.1";
  const int bound = port == 0                             ? server.bind_to_any_port(loopback)
                    : server.bind_to_port(loopback, port) ? port
                                                          : -1;
  if (bound < 0)
    throw FileError(fmt::format("cannot listen on port {} of {}: is it in use?", port, loopback));
  Router router(bound, answer);
  server.set_pre_routing_handler([&](const httplib::Request& request, httplib::Response& response) {
    response.status = router.route(request, response);
    return httplib::Server::HandlerResponse::Handled;
  });
  listening(router.address(), router.ticket());
  if (!server.listen_after_bind()) throw FileError("the viewer's server has failed");
}

#else

void require_server() { throw OptionError("this build has no viewer, since cpp-httplib was not found"); }

void serve(std::uint16_t /*port*/, const Answerer& /*answer*/, const Listening& /*listening*/) {
  require_server();
}

#endif

}  // namespace clrecur::cli::view
