#include "view/scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <set>
#include <utility>

#include "clrecur/error.hpp"
#include "clrecur/io/info.hpp"

namespace clrecur::cli::view {
namespace {

constexpr std::size_t kept_scenes = 3;
constexpr const char* controls[] = {"column",  "dim",       "delay", "metric",
                                    "theiler", "threshold", "rate",  "neighbours"};

// The command's options that a control takes the place of.
std::set<std::string> replaced_by(const Query& query) {
  std::set<std::string> names;
  for (const char* name : controls) {
    if (query.contains(name)) names.insert(name);
  }
  // The zoom is only the first view, and may lie outside another plot.
  if (!names.empty()) names.insert("zoom");
  if (query.contains("rate") || query.contains("neighbours"))
    names.insert({"min-threshold", "threshold-unit", "inclusive"});
  if (query.contains("rate") || query.contains("neighbours") || query.contains("threshold"))
    names.insert({"rate", "neighbours", "threshold"});
  if (names.contains("dim") || names.contains("delay")) names.insert("lags");
  if (names.contains("dim") && query.at("dim") != "auto") names.insert({"dim-method", "max-dim"});
  if (names.contains("delay") && query.at("delay") != "auto") names.insert({"delay-method", "max-delay"});
  return names;
}

std::string for_shell(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("-_=.,:/+").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain)) return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

}  // namespace

ViewOptions::ViewOptions(Console& console)
    : set("view FILE [OPTION...]",
          "Shows the recurrence plot of FILE in the browser, where you can pan, zoom, change its options\n"
          "and measure stretches. It prints the page's address, and serves it to this machine until "
          "Ctrl-C.") {
  set.group("The page");
  set.add("open", "", "open it in the browser (default: on)", opens_browser).negatable = true;
  set.add("port", "N", "listen on this port (default: any free one)", port);
  request.add_window_options(set);
  request.add_plot_options(set);
  request.add_measure_options(set);
  set.group("The first view, and saved figures");
  matrix.add_to(set);
  set.at("distances").help = "is refused, since only the command plot draws distances";
  look.add_to(set);
  device.add_to(set, console);
}

bool ViewOptions::parse(Words words) {
  if (!set.parse(words)) return false;
  static_cast<void>(set.only_operand("FILE"));
  set.require("port", port <= UINT16_MAX, "a number up to 65535");
  set.require("distances", false, "the command plot, since the viewer shows recurrences");
  request.refuse_lists(set);
  request.check(set);
  return true;
}

std::vector<io::FileColumn> channels_of(const ViewOptions& options) {
  const std::string& file = options.set.operands().front();
  const Request& request = options.request;
  if (is_stream(file) || is_precomputed(request.spec) || request.read.flatten) return {};
  io::ReadOptions all = request.read;
  all.column.clear();
  const io::FileInfo info = io::describe_file(file, all);
  std::vector<io::FileColumn> channels;
  for (const io::ChannelInfo& channel : info.channels) {
    if (channel.variable != info.channels.front().variable) return {};
    const std::string_view kind = channel.column.kind;
    if (kind != "signal" && (kind != "text" || request.spec.match != Match::category)) continue;
    io::FileColumn& column = channels.emplace_back(channel.column);
    if (column.name.empty()) column.name = fmt::format("column {}", column.place + 1);
  }
  return channels;
}

Scene::Scene(std::vector<std::string> own_words, std::unique_ptr<ViewOptions> own_options,
             PlotSources own_sources, const Context& context, Console& console)
    : words(std::move(own_words)),
      options(std::move(own_options)),
      sources(std::move(own_sources)),
      plot(sources.settled(context, options->request, console)),
      matrix_(context, plot.input, plot.spec) {
  rows = matrix_.rows();
  columns = matrix_.columns();
  cautions = matrix_.cautions();
  zoom = options->matrix.region(matrix_, sources);
}

const Source& Scene::second() const {
  if (sources.cross) return *sources.cross;
  return sources.joint.empty() ? sources.first : *sources.joint.front();
}

std::string Scene::command(const Region& region) const {
  std::set<std::string> left_out{"open", "port", "zoom", "window", "step"};
  schema::rqa_options(plot.spec, [&](const auto& /*member*/, const schema::Option& option) {
    if (option.is(schema::of_measures)) left_out.insert(dashed(option.name));
  });
  std::string text = "clrecur plot " + for_shell(words.front());
  for (const auto& [name, word] : options->set.given_words()) {
    if (!left_out.contains(name)) text += " " + for_shell(word);
  }
  if (region != Region{0, rows, 0, columns}) {
    text += fmt::format(" --zoom={}:{},{}:{}", region.first_row + 1, region.first_row + region.rows,
                        region.first_column + 1, region.first_column + region.columns);
  }
  return text + " -o plot.png";
}

Scenes::Scenes(const ViewOptions& options, const Context& context, Console& console)
    : options_(options),
      context_(context.with_progress([](const Progress&) { return is_awaited(); })),
      reading_(options.request),
      reader_(reading_, console) {
  console.caution(make(words_for({}), console)->cautions);
}

std::vector<std::string> Scenes::words_for(const Query& query) const {
  const std::string& file = options_.set.operands().front();
  std::vector<std::string> words{file.size() > 1 && file.starts_with('-') ? "./" + file : file};
  const std::set<std::string> replaced = replaced_by(query);
  for (const auto& [name, word] : options_.set.given_words()) {
    if (!replaced.contains(name)) words.push_back(word);
  }
  for (const char* name : controls) {
    const auto value = query.find(name);
    if (value == query.end()) continue;
    if (value->second.empty()) throw OptionError(mention(name) + " needs a value");
    words.push_back(fmt::format("--{}={}", name, value->second));
  }
  return words;
}

std::shared_ptr<Scene> Scenes::kept(const std::vector<std::string>& words) {
  const std::scoped_lock lock(kept_mutex_);
  const auto found = std::ranges::find_if(kept_, [&](const auto& scene) { return scene->words == words; });
  if (found == kept_.end()) return nullptr;
  std::rotate(kept_.begin(), found, found + 1);
  return kept_.front();
}

std::shared_ptr<Scene> Scenes::make(std::vector<std::string> words, Console& console) {
  // Parsing sets the verbosity of the console that it is given.
  static Console unheard;
  auto options = std::make_unique<ViewOptions>(unheard);
  options->parse(words);
  const std::string& column = options->request.read.column;
  if (!last_read_ || reading_.read.column != column) {
    last_read_.reset();
    if (std::exchange(reading_.read.column, column) != column) reader_.read_shared();
    last_read_ = reader_.read(options_.set.operands().front());
  }
  std::shared_ptr<Scene> scene;
  naming(last_read_->first, [&] {
    scene = std::make_shared<Scene>(std::move(words), std::move(options), *last_read_, context_, console);
  });
  const std::scoped_lock lock(kept_mutex_);
  kept_.push_front(scene);
  if (kept_.size() > kept_scenes) kept_.pop_back();
  return scene;
}

std::shared_ptr<Scene> Scenes::get(const Query& query) {
  std::vector<std::string> words = words_for(query);
  if (std::shared_ptr<Scene> scene = kept(words)) return scene;
  const std::scoped_lock lock(making_mutex_);
  if (std::shared_ptr<Scene> scene = kept(words)) return scene;
  if (!is_awaited()) throw Cancelled();
  Console quiet;
  quiet.verbosity = Verbosity::quiet;
  return make(std::move(words), quiet);
}

}  // namespace clrecur::cli::view
