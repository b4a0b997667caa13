#include "common/sharing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "common/system.hpp"

namespace clrecur::cli {
namespace {

// A note is fields that each end in a null character. The first letter of each tells what it is.
constexpr std::string_view note_start{"Vclrecur command 1\0", 19};

bool is_first_rank() { return !launch().cluster || launch().cluster->place().rank == 0; }

// Whether it names a file to write beside the results.
bool is_extra_output(std::string_view name) {
  return name == "plot" || name.ends_with("-plot") || name.starts_with("save-");
}

}  // namespace

Launch& launch() {
  static Launch own;
  return own;
}

std::string RecordedCall::note() const {
  std::string text(note_start);
  const auto add = [&](char kind, const std::string& field) {
    text.append(1, kind).append(field).append(1, '\0');
  };
  add('D', std::to_string(defaults));
  add('F', folder);
  add('C', command);
  for (const std::string& option : options) add('O', option);
  for (const std::string& operand : operands) add('A', operand);
  for (const std::string& input : inputs) add('I', input);
  return text;
}

RecordedCall RecordedCall::from_note(std::string_view note) {
  if (!note.starts_with(note_start) || !note.ends_with('\0')) {
    throw CheckpointError("the shards are not this command's: the program that wrote them must merge them");
  }
  RecordedCall call{.defaults = 1};
  for (note.remove_prefix(note_start.size()); !note.empty(); note.remove_prefix(note.find('\0') + 1)) {
    const char kind = note.front();
    const std::string field(note.substr(0, note.find('\0')).substr(kind == '\0' ? 0 : 1));
    if (kind == 'D') call.defaults = field == "2" ? 2 : 3;
    if (kind == 'F') call.folder = field;
    if (kind == 'C') call.command = field;
    if (kind == 'O') call.options.push_back(field);
    if (kind == 'A') call.operands.push_back(field);
    if (kind == 'I') call.inputs.push_back(field);
  }
  return call;
}

bool is_local_option(std::string_view name) {
  constexpr std::string_view names[] = {"device", "threads",    "input-path", "dump-kernels", "verbose",
                                        "quiet",  "checkpoint", "shard",      "exchange",     "output"};
  return is_extra_output(name) || std::ranges::find(names, name) != std::end(names);
}

void SharingOptions::add_to(OptionSet& options) {
  options.add("checkpoint", "FILE", "save finished shards here as they come, and resume from them",
              checkpoint_);
  options.add_action("shard", "I/K",
                     "compute part I of K, from 1, and write it to --output for 'clrecur merge'",
                     [this](const Argument& argument) {
                       const std::vector<Argument> parts = argument.split('/');
                       if (parts.size() != 2) argument.refuse("I/K, such as 3/8");
                       parse(parts[0], shard_number_);
                       parse(parts[1], shard_count_);
                       if (shard_number_ == 0 || shard_number_ > shard_count_) {
                         argument.refuse("I/K with I from 1 to K");
                       }
                     });
  options.add("exchange", "DIR",
              "with --shard: a folder in which the shards share the search for a threshold", exchange_);
}

void SharingOptions::check(const OptionSet& options, const std::string& destination,
                           std::vector<std::string> outputs, const std::vector<std::string>& inputs) {
  options.require("exchange", shard_count_ > 0, "--shard");
  for (const char* name : {"shard", "checkpoint"}) {
    options.require(name, !launch().merged, "another command than merge");
  }
  if (checkpoint_ == standard_stream) throw OptionError("--checkpoint needs a file, not '-'");
  if (launch().cluster && std::ranges::find(inputs, standard_stream) != inputs.end()) {
    throw OptionError("standard input reaches only one of several ranks: name a file that all can read");
  }
  if (shard_count_ > 0) {
    options.require("shard", destination != standard_stream || !is_output_a_terminal(), "--output FILE");
    std::error_code ignored;
    call_.folder = std::filesystem::current_path(ignored).string();
    call_.operands = options.operands();
    for (const std::string& input : inputs) {
      if (std::filesystem::exists(input, ignored)) call_.inputs.push_back(input);
    }
    for (const auto& [name, word] : options.given_words()) {
      if (is_extra_output(name)) {
        throw OptionError(
            fmt::format("a shard writes only its own file: give --{} to 'clrecur merge'", name));
      }
      if (!is_local_option(name)) call_.options.push_back(word);
    }
  }
  destination_ = destination;
  outputs.push_back(destination);
  for (const std::string& output : outputs) {
    if (launch().merged && is_shard_file(output))
      throw OptionError(fmt::format("{} is a shard, and would be overwritten", output));
  }
  if (is_first_rank()) check_outputs(outputs, inputs, checkpoint_);
}

Context SharingOptions::open(const DeviceOptions& device, Console& console) {
  Context context = device.open(console, launch().cluster);
  if (launch().merged) return launch().merged->context(context);
  if (!checkpoint_.empty()) context = with_checkpoint(context, checkpoint_);
  if (shard_count_ == 0) return context;
  return shard_.emplace(context, shard_number_, shard_count_, exchange_).context();
}

bool SharingOptions::reports() const { return shard_count_ == 0 && is_first_rank(); }

void SharingOptions::finish() const {
  if (shard_) shard_->save(destination_ == standard_stream ? "/dev/stdout" : destination_, call_.note());
}

}  // namespace clrecur::cli
