#include "files/manifests.hpp"

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>

#include "codec/decode_error.hpp"
#include "codec/object.hpp"
#include "files/documents.hpp"
#include "text/file.hpp"
#include "text/words.hpp"

namespace ownerguard::files {
namespace {

namespace fs = std::filesystem;

std::set<std::string> files_under(const std::string& folder) {
  std::set<std::string> files;
  std::set<fs::path> visited{fs::canonical(folder)};  // Links can form a cycle.
  for (auto entry = fs::recursive_directory_iterator(folder, fs::directory_options::follow_directory_symlink);
       entry != fs::end(entry); ++entry) {
    const std::string extension = text::lower_case(entry->path().extension().string());
    // Such as .git, and the ..data of a mounted ConfigMap.
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || (entry->is_directory() && !visited.insert(fs::canonical(*entry)).second)) {
      entry.disable_recursion_pending();
    } else if (!entry->is_directory() &&
               (extension == ".yaml" || extension == ".yml" || extension == ".json")) {
      files.insert(entry->path().string());
    }
  }
  return files;
}

kube::Object decode(const Node& document, const std::string& file) {
  const nlohmann::json head{{"apiVersion", document["apiVersion"].text},
                            {"kind", document["kind"].text},
                            {"metadata", document["metadata"].to_json()}};
  std::string json = head.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  try {
    return codec::decode_object(json);
  } catch (const codec::DecodeError& error) {
    throw FileError(file, document["metadata"].line, error.what());
  }
}

/// The items of a typed list, such as a SecretList, do not say what they are.
void give_type(Node& item, const Node& list) {
  const std::string& list_kind = list["kind"].text;
  if (item.type == Node::Type::map && item["kind"].text.empty() && list_kind != "List") {
    item.children.push_back(list["apiVersion"]);
    item.children.push_back(list["kind"]);
    item.children.back().text.resize(list_kind.size() - std::string_view("List").size());
  }
}

void add_document(Node document, const InputFile& input, const std::string& file, Manifests& manifests) {
  const std::string& kind = document["kind"].text;
  const bool typed = !kind.empty() && !document["apiVersion"].text.empty();
  if (typed && kind.ends_with("List") && document["items"].key == "items") {
    for (Node& item : std::ranges::find(document.children, "items", &Node::key)->children) {
      give_type(item, document);
      add_document(std::move(item), input, file, manifests);
    }
    return;
  }
  kube::Object object = typed ? decode(document, file) : kube::Object();
  if (!object.name.empty() || !object.generate_name.empty() || (typed && kind == "AdmissionReview")) {
    manifests.objects.push_back({file, std::move(document), std::move(object)});
  } else if (input.in_folder && document["metadata"]["ownerReferences"].children.empty()) {
    ++manifests.skipped;
  } else {
    throw FileError(file, document.line,
                    "this is not a Kubernetes object: it needs apiVersion, kind and metadata.name");
  }
}

}  // namespace

std::vector<InputFile> find_files(const std::vector<std::string>& paths) {
  std::vector<InputFile> files;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    const bool folder = path != "-" && fs::is_directory(path);
    for (const std::string& file : folder ? files_under(path) : std::set{path}) {
      if (seen.insert(fs::absolute(file).lexically_normal()).second) {
        files.push_back({file, folder});
      }
    }
  }
  return files;
}

Manifests read_manifests(const std::vector<InputFile>& files) {
  Manifests manifests;
  for (const InputFile& input : files) {
    const bool piped = input.path == "-";
    const std::string file = piped ? "<stdin>" : input.path;
    for (Node& document :
         parse_documents(piped ? text::read_standard_input() : text::read_file(file), file)) {
      add_document(std::move(document), input, file, manifests);
    }
  }
  return manifests;
}

}  // namespace ownerguard::files
