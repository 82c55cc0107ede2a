#include "oversight/leaks.hpp"

#include <map>
#include <set>

namespace culvert::leaks {
namespace {

class Census {
public:
    // Memory that several objects share counts for the first.
    void add_all_of(const Object& context) {
        for (const auto& child : context.children()) {
            if (!child->closable()) continue;
            add(*child);
            if (child->kind() == CULVERT_KIND_CONTEXT) add_all_of(*child);
        }
    }

    [[nodiscard]] std::string lines(size_t most, const char* indent) const {
        std::vector<std::pair<std::string, Holdings>> sorted(sites_.begin(), sites_.end());
        std::ranges::stable_sort(sorted, std::greater{},
                                 [](const auto& site) { return std::pair(site.second.bytes, site.second.objects); });
        std::string out;
        for (const auto& [site, held] : std::span(sorted).first(std::min(most, sorted.size()))) {
            out += text(indent, Bytes{static_cast<double>(held.bytes)}, " in ", held.objects,
                        held.objects == 1 ? " object from " : " objects from ",
                        site.empty() ? "before call sites were kept" : site, held.objects == 1 ? ": " : ", such as ",
                        held.example, "\n");
        }
        return out;
    }

private:
    struct Holdings {
        int64_t bytes = 0;
        int64_t objects = 0;
        int64_t largest = -1;
        std::string example;
    };

    void add(const Object& object) {
        int64_t bytes = 0;
        // A lost device cannot list what a factorization holds.
        quietly([&] {
            object.visit_memory([&](const Buffer& buffer, ByteRange /*range*/) {
                if (buffer.memory != Memory::borrowed && seen_.insert(&buffer).second) bytes += buffer.bytes();
            });
        });
        Holdings& held = sites_[object.call_site()];
        held.bytes += bytes;
        ++held.objects;
        if (bytes <= held.largest) return;
        held.largest = bytes;
        held.example = object.describe();
    }

    std::map<std::string, Holdings> sites_;
    std::set<const Buffer*> seen_;
};

}  // namespace

std::string describe_live(const Context& context) {
    if (Object::keeps_call_sites) {
        Census census;
        census.add_all_of(context);
        return census.lines(SIZE_MAX, "");
    }
    std::string lines;
    for (const auto& child : context.children()) {
        if (child->closable()) lines += child->describe() + "\n";
    }
    return lines;
}

std::string largest_holders(Handle context) {
    if (!Object::keeps_call_sites) return "";
    Census census;
    if (const handles::Pin pin(context); pin.get() != nullptr) {
        census.add_all_of(*pin.get());
    } else {
        for (const auto& object : handles::all_open()) {
            if (object->kind() == CULVERT_KIND_CONTEXT && !object->owner()) census.add_all_of(*object);
        }
    }
    std::string lines = census.lines(5, "  ");
    if (lines.empty()) return "";
    lines.pop_back();
    return ". These call sites hold the most:\n" + lines;
}

}  // namespace culvert::leaks
