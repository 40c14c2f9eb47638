#include "output/terminal.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

namespace ownerguard::output {
namespace {

constexpr std::string_view wipe_line = "\r\x1b[K";

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) {
  return isatty(descriptor) == 1 && variable("TERM") != "dumb";
}

}  // namespace

std::string styled(Style style, std::string_view text) {
  static const bool colour = is_terminal(STDOUT_FILENO) && variable("NO_COLOR").empty();
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text) : std::string(text);
}

ProgressLine::~ProgressLine() {
  if (shown_) {
    std::cerr << wipe_line;
  }
}

void ProgressLine::show(std::string_view text) {
  static const bool wanted = is_terminal(STDERR_FILENO);
  if (const auto now = std::chrono::steady_clock::now(); wanted && now >= next_) {
    std::cerr << wipe_line << text;
    next_ = now + std::chrono::milliseconds(100);
    shown_ = true;
  }
}

}  // namespace ownerguard::output
