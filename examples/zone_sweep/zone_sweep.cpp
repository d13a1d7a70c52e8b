// A zone type in C++: items sorted along X, so that a query ends at the first one past its bounds.
// Containers draw on the host's allocator, and no exception crosses the boundary.
#include <pcz/plugin.h>

#include <algorithm>
#include <new>
#include <tuple>
#include <vector>

namespace {

template <typename T> struct HostAllocator {
    using value_type = T;
    const pcz_host *host;

    explicit HostAllocator(const pcz_host *services) : host(services) {
    }
    template <typename U> HostAllocator(const HostAllocator<U> &other) : host(other.host) {
    }

    T *allocate(size_t count) {
        void *block = host->allocate(host, count * sizeof(T), alignof(T));
        if (!block) {
            throw std::bad_alloc();
        }
        return static_cast<T *>(block);
    }
    void deallocate(T *block, size_t count) {
        host->release(host, block, count * sizeof(T), alignof(T));
    }
    bool operator==(const HostAllocator &other) const {
        return host == other.host;
    }
    bool operator!=(const HostAllocator &other) const {
        return host != other.host;
    }
};

using Items = std::vector<pcz_item, HostAllocator<pcz_item>>;

} // namespace

struct pcz_index {
    Items by_slot; // a mask of zero marks a free slot
    Items sorted;
};

namespace {

pcz_status create(const pcz_zone_type *, const pcz_host *host, const pcz_index_desc *,
                  pcz_index **out) noexcept {
    void *block = host->allocate(host, sizeof(pcz_index), alignof(pcz_index));
    if (!block) {
        return PCZ_ERROR_MEMORY;
    }
    const HostAllocator<pcz_item> allocator(host);
    *out = new (block) pcz_index{Items(allocator), Items(allocator)};
    return PCZ_OK;
}

void destroy(pcz_index *index) noexcept {
    const pcz_host *host = index->sorted.get_allocator().host;
    index->~pcz_index();
    host->release(host, index, sizeof(pcz_index), alignof(pcz_index));
}

void update(pcz_index &index, const pcz_changes &changes) {
    index.by_slot.resize(changes.slot_limit);
    const auto store = [&](const pcz_item &item) { index.by_slot[item.slot] = item; };
    std::for_each_n(changes.removed, changes.removed_count,
                    [&](uint32_t slot) { index.by_slot[slot].mask = 0; });
    std::for_each_n(changes.moved, changes.moved_count, store);
    std::for_each_n(changes.added, changes.added_count, store);

    index.sorted.clear();
    std::copy_if(index.by_slot.begin(), index.by_slot.end(), std::back_inserter(index.sorted),
                 [](const pcz_item &item) { return item.mask != 0; });
    std::sort(index.sorted.begin(), index.sorted.end(), [](const pcz_item &a, const pcz_item &b) {
        return std::tie(a.box.min[0], a.slot) < std::tie(b.box.min[0], b.slot);
    });
}

pcz_status apply(pcz_index *index, const pcz_changes *changes) noexcept {
    try {
        update(*index, *changes);
        return PCZ_OK;
    } catch (const std::bad_alloc &) {
        return PCZ_ERROR_MEMORY;
    } catch (...) {
        return PCZ_ERROR_PLUGIN;
    }
}

pcz_status cull(const pcz_index *index, const pcz_region *region, pcz_sink *sink) noexcept {
    for (const pcz_item &item : index->sorted) {
        if (item.box.min[0] > region->bounds.max[0] ||
            (pcz_region_meets(region, &item.box, item.mask) && !pcz_sink_push(sink, item.slot))) {
            break;
        }
    }
    return PCZ_OK;
}

constexpr pcz_zone_type sweep_type = [] {
    pcz_zone_type type{};
    type.struct_size = sizeof type;
    type.flags = PCZ_TYPE_EXACT;
    type.name = "sweep";
    type.create = create;
    type.destroy = destroy;
    type.apply = apply;
    type.cull = cull;
    type.summary = "A list sorted along X, written in C++";
    return type;
}();

constexpr const pcz_zone_type *types[] = {&sweep_type};

constexpr pcz_plugin plugin = [] {
    pcz_plugin table{};
    table.struct_size = sizeof table;
    table.abi = PCZ_ABI;
    table.id = "zone_sweep";
    table.version = 1;
    table.types = types;
    table.type_count = 1;
    return table;
}();

} // namespace

// The header has already given it C linkage and exported it.
const pcz_plugin *PCZ_PLUGIN_ENTRY(uint32_t host_abi) {
    return host_abi >> 16 == PCZ_ABI_MAJOR ? &plugin : nullptr;
}
