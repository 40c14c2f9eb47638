#include "text/file.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <system_error>

#include "text/quote.hpp"

namespace ownerguard::text {
namespace {

[[noreturn]] void fail_to_read(const std::string& name) {
  const int cause = errno;
  throw std::system_error(cause, std::generic_category(), "cannot read " + quote(name));
}

std::string read_to_end(FILE* file, const std::string& name) {
  constexpr std::size_t largest = std::size_t{1} << 30U;
  std::string content;
  std::array<char, 16384> block{};
  while (const std::size_t length = std::fread(block.data(), 1, block.size(), file)) {
    if (content.size() + length > largest) {
      throw std::runtime_error(quote(name) + " is larger than the limit of 1 GiB");
    }
    content.append(block.data(), length);
  }
  if (std::ferror(file) != 0) {
    fail_to_read(name);
  }
  return content;
}

}  // namespace

std::string read_file(const std::string& path) {
  const std::unique_ptr<FILE, decltype(&std::fclose)> file(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!file) {
    fail_to_read(path);
  }
  return read_to_end(file.get(), path);
}

std::string read_standard_input() {
  return read_to_end(stdin, "<stdin>");
}

}  // namespace ownerguard::text
