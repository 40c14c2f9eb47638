#pragma once

#include <string>

#include "api/result.hpp"
#include "async/task.hpp"
#include "codec/streams.hpp"
#include "kube/access.hpp"
#include "kube/catalog.hpp"
#include "kube/outcomes.hpp"

namespace ownerguard::api {

/// Where objects are read from: a cluster, or files. Arguments must outlive the task.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// It may be replaced at any co_await.
  virtual const kube::Catalog& catalog() const = 0;

  /// Whether a kind that the catalog lacks is known not to be served. Files cannot tell.
  virtual bool knows_every_kind() const = 0;

  /// Makes the catalog at least as recent as `since`.
  virtual async::Task<Result<>> refresh(async::Time since, async::Time deadline) = 0;

  /// One object's metadata, as of no earlier than this call.
  virtual async::Task<kube::Lookup> read(const kube::Resource& resource, const std::string& ns,
                                         const std::string& name, async::Time deadline) = 0;

  /// The whole of one object, as JSON.
  virtual async::Task<Result<std::string>> read_whole(const kube::Resource& resource, const std::string& ns,
                                                      const std::string& name) = 0;

  /// Visits the metadata of every object in `ns`, or in all namespaces if that is empty.
  virtual async::Task<Result<>> list(const kube::Resource& resource, const std::string& ns,
                                     const codec::VisitObject& visit) = 0;

  virtual async::Task<kube::OwnerPermissions> owner_permissions(async::Time deadline) = 0;

  virtual async::Task<kube::Permission> may(const kube::User& user, const kube::Access& access,
                                            async::Time deadline) = 0;
};

}  // namespace ownerguard::api
