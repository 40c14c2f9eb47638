// The body of a watch or a list. What is decoded must not depend on how the bytes arrive.

#include <vector>

#include "codec/decode_error.hpp"
#include "codec/streams.hpp"
#include "fuzz/target.hpp"

namespace ownerguard::fuzz {
namespace {

using Transcript = std::vector<std::string>;

template <class Stream>
void feed(Stream& stream, std::string_view body, std::size_t piece) {
  for (std::size_t start = 0; start < body.size(); start += piece) {
    stream.feed(body.substr(start, piece));
  }
}

Transcript read_as_both(std::string_view body, std::size_t piece) {
  Transcript seen;
  const auto note = [&](const kube::Object& object) {
    seen.insert(seen.end(), {object.uid, object.ns, object.name, std::to_string(object.owners.size())});
  };
  try {
    codec::WatchStream watch([&](const codec::WatchEvent& event) { note(event.object); });
    feed(watch, body, piece);
  } catch (const codec::DecodeError& error) {
    seen.emplace_back(error.what());
  }
  try {
    codec::ListStream list(note);
    feed(list, body, piece);
    const codec::ListEnd end = list.finish();
    seen.insert(seen.end(), {end.resource_version, end.continue_token});
  } catch (const codec::DecodeError& error) {
    seen.emplace_back(error.what());
  }
  return seen;
}

}  // namespace

void try_input(const std::string& input) {
  require(read_as_both(input, input.size()) == read_as_both(input, 1 + input.size() % 13),
          "a body reads the same whole and in pieces");
}

}  // namespace ownerguard::fuzz
