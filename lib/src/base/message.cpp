#include "clrecur/message.hpp"

#include <variant>

#include "clrecur/error.hpp"

namespace clrecur {

struct CLRECUR_HIDDEN Message::Parts : std::vector<std::variant<std::string, Mention>> {
  using vector::vector;
};

Message::Message(Parts parts) : parts_(std::make_shared<const Parts>(std::move(parts))) {}
Message::Message(std::string text) : Message(Parts{std::move(text)}) {}
Message::Message(const char* text) : Message(std::string(text)) {}
Message::Message(std::string_view text) : Message(std::string(text)) {}
Message::Message(Mention mention) : Message(Parts{std::move(mention)}) {}

Message Message::followed_by(const Message& second) const {
  Parts both = parts();
  both.insert(both.end(), second.parts().begin(), second.parts().end());
  return Message(std::move(both));
}

bool Message::operator==(const Message& other) const {
  return parts_ == other.parts_ || parts() == other.parts();
}

std::string Message::plain(const Mention& mention) {
  if (mention.series) return "series " + std::to_string(*mention.series);
  const std::string name = mention.of_joint ? "joint " + mention.option : mention.option;
  return mention.value.empty() ? name : name + ' ' + mention.value;
}

const Message::Parts& Message::parts() const {
  static const Parts none;
  return parts_ ? *parts_ : none;
}

std::string Message::text(const Spelling& spell) const {
  std::string text;
  for (const auto& part : parts()) {
    const Mention* named = std::get_if<Mention>(&part);
    text += named != nullptr ? spell(*named) : std::get<std::string>(part);
  }
  return text;
}

std::string_view Message::option() const {
  for (const auto& part : parts()) {
    const Mention* named = std::get_if<Mention>(&part);
    if (named != nullptr && !named->series) return named->option;
  }
  return {};
}

Message Message::of_joint() const {
  Parts marked = parts();
  for (auto& part : marked) {
    if (Mention* named = std::get_if<Mention>(&part)) named->of_joint = true;
  }
  return Message(std::move(marked));
}

Message Message::renamed(std::string_view option, std::string_view instead) const {
  Parts changed = parts();
  for (auto& part : changed) {
    Mention* named = std::get_if<Mention>(&part);
    if (named != nullptr && named->option == option) named->option = instead;
  }
  return Message(std::move(changed));
}

Message mention(std::string_view option, std::string_view value) {
  return Message(Mention{std::string(option), std::string(value)});
}

Message mention_series(std::size_t place) { return Message(Mention{.series = place}); }

Error::Error(Message message)
    : std::runtime_error(message.text()), message_(std::make_shared<const Message>(std::move(message))) {}

}  // namespace clrecur
