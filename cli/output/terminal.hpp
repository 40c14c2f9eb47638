#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace ownerguard::output {

enum class Style : std::uint8_t { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

/// Styled only if standard output is a terminal and NO_COLOR is not set.
std::string styled(Style style, std::string_view text);

/// One line on standard error that is rewritten as work goes on, and wiped at the end. Only on a terminal.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void show(std::string_view text);

 private:
  std::chrono::steady_clock::time_point next_ =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(300);
  bool shown_ = false;
};

}  // namespace ownerguard::output
