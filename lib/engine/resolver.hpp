#pragma once

#include <cstdint>
#include <optional>

#include "index/index.hpp"
#include "policy/facts.hpp"

namespace ownerguard::engine {

/// The owner's resource, if an index of it could show that the reference is sound. Otherwise null.
const kube::Resource* indexable_resource(const kube::Catalog& catalog, const kube::OwnerReference& reference,
                                         std::string_view dependent_ns);

struct Timing {
  async::Time began;  ///< Discovery from before this time does not prove that a kind is not served.
  async::Time deadline = async::Time::max();
};

/// How many lookups had each outcome.
struct LookupCounts {
  struct Outcomes {
    std::uint64_t found = 0;
    std::uint64_t absent = 0;
    std::uint64_t unreadable = 0;
    std::uint64_t unavailable = 0;

    void add(const kube::Lookup& lookup);
  };

  Outcomes index;
  Outcomes live;
};

/// Answers the policy's questions from the index, discovery and live reads. Arguments must outlive the task.
class Resolver {
 public:
  /// With live_reads_only, the index says which namespace or kind a uid belongs to, and approves nothing.
  enum class Trust : std::uint8_t { index, live_reads_only };

  /// `namespace_index` is for a scan of one namespace, which knows more kinds than `index` does.
  Resolver(api::Source& source, index::Index& index, Trust trust,
           const index::Index* namespace_index = nullptr)
      : source_(source), index_(index), namespace_index_(namespace_index), trust_(trust) {}

  /// The answers that need no I/O.
  std::optional<policy::OwnerFound> cached_owner(const kube::OwnerReference& reference,
                                                 std::string_view dependent_ns);
  std::optional<policy::KindLookup> cached_kind(std::string_view spelling) const;

  async::Task<policy::OwnerStatus> owner(const kube::OwnerReference& reference,
                                         const std::string& dependent_ns, Timing timing);

  /// For an owner that owner() found missing: waits for the index to say whether it is in another namespace.
  async::Task<policy::OwnerStatus> locate(const kube::OwnerReference& reference,
                                          const std::string& dependent_ns, Timing timing);

  async::Task<policy::KindLookup> kind(const std::string& spelling, Timing timing);
  async::Task<kube::Lookup> object(const kube::Resource& resource, const std::string& ns,
                                   const std::string& name, async::Time deadline);

  api::Source& source() { return source_; }
  const LookupCounts& counts() const { return counts_; }

 private:
  struct Search;

  policy::OwnerStatus unserved(const kube::OwnerReference& reference, std::string_view dependent_ns) const;
  std::optional<policy::OwnerFound> approve(const index::IndexedKind& kind, const index::OwnerKey& key,
                                            std::string_view ns);
  async::Task<policy::OwnerStatus> look_for(const kube::Resource& resource,
                                            const kube::OwnerReference& reference,
                                            const std::string& dependent_ns, Timing timing);
  async::Task<> read_live(Search& search);
  async::Task<> await_approval(Search& search);
  policy::OwnerStatus place_missing_owner(const index::IndexedKind& kind, const index::OwnerKey& key,
                                          std::string_view dependent_ns, bool index_is_complete) const;

  api::Source& source_;
  index::Index& index_;
  const index::Index* namespace_index_;
  Trust trust_;
  LookupCounts counts_;
};

}  // namespace ownerguard::engine
