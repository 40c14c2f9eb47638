#pragma once

#include <string>
#include <vector>

#include "files/node.hpp"
#include "kube/object.hpp"

namespace ownerguard::files {

/// One Kubernetes object in a file.
struct Manifest {
  std::string file;
  Node document;
  kube::Object object;
};

struct Manifests {
  std::vector<Manifest> objects;
  std::size_t skipped = 0;  ///< Documents in folders that are not Kubernetes objects.
};

/// The YAML and JSON files that these paths name, each once: a folder is searched, and `-` is standard input.
struct InputFile {
  std::string path;
  bool in_folder = false;
};
std::vector<InputFile> find_files(const std::vector<std::string>& paths);

/// Reads multi-document files and Lists. Throws FileError, also for a document that is no Kubernetes object
/// in a file that was named outright.
Manifests read_manifests(const std::vector<InputFile>& files);

}  // namespace ownerguard::files
