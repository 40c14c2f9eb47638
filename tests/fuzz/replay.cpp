// Stands in for libFuzzer in the ordinary build: runs the target once on each file named.

#include <span>

#include "fuzz/target.hpp"
#include "text/file.hpp"

int main(int count, char** arguments) {
  ownerguard::fuzz::require(count > 1, "there is an input to replay");
  for (const char* path : std::span(arguments, count).subspan(1)) {
    std::fprintf(stderr, "replaying %s\n", path);
    ownerguard::fuzz::try_input(ownerguard::text::read_file(path));
  }
}
