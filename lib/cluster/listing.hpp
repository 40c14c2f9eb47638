#pragma once

#include "cluster/api_client.hpp"
#include "codec/streams.hpp"

namespace ownerguard::cluster {

struct Listing {
  Reply reply;  ///< Of the last request.
  codec::ListEnd end;
};

/// Lists metadata, a page at a time.
async::Task<Listing> list_all(ApiClient& api, const kube::Resource& resource, const std::string& ns,
                              const codec::VisitObject& visit);

/// Reads one object by a list, which unlike `get` grants no access to subresources such as nodes/proxy.
async::Task<Listing> list_by_name(ApiClient& api, const kube::Resource& resource, const std::string& ns,
                                  const std::string& name, async::Time deadline,
                                  const codec::VisitObject& visit);

/// The field selector for one name.
std::string select_name(std::string_view name);

}  // namespace ownerguard::cluster
