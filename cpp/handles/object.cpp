#include "handles/object.hpp"

#include <algorithm>
#include <mutex>

#include "base/error.hpp"
#include "handles/handles.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"

namespace culvert {
namespace {

// Guards every link of every tree. It is held for pointer updates alone, never while an object is destroyed.
std::mutex tree_mutex;

}  // namespace

std::atomic<bool> Object::keeps_call_sites = is_switched_on("CULVERT_CALL_SITES");

std::string Object::call_site() const {
    const std::scoped_lock lock(tree_mutex);
    return call_site_ ? *call_site_ : "";
}

void Object::set_call_site(std::string site) {
    std::ranges::replace_if(site, [](char c) { return c >= 0 && c < ' '; }, ' ');
    auto kept = std::make_unique<const std::string>(std::move(site));
    const std::scoped_lock lock(tree_mutex);
    call_site_.swap(kept);
}

Handle Object::publish(const std::shared_ptr<Object>& object, Object* owner) {
    if (keeps_call_sites.load(std::memory_order_relaxed)) object->set_call_site(outside_caller());
    const std::scoped_lock lock(tree_mutex);
    if (owner != nullptr && owner->closed_) fail(CULVERT_INVALID_HANDLE, "the result's owner is closed");
    object->handle_ = handles::insert(object);
    if (owner != nullptr) object->link(*owner);
    return object->handle_;
}

bool Object::close() noexcept {
    // The closed objects are chained through older_, children first, so that closing needs no memory.
    Object* closed = nullptr;
    {
        const std::scoped_lock lock(tree_mutex);
        if (closed_) return false;
        unlink();
        Object** tail = &closed;
        for (Object* at = this; at != nullptr;) {
            if (at->newest_child_ != nullptr) {
                at = at->newest_child_;
                continue;
            }
            Object* above = at->owner_;
            at->unlink();
            at->closed_ = true;
            *tail = at;
            tail = &at->older_;
            at = above;
        }
    }
    while (closed != nullptr) handles::retire(std::exchange(closed, closed->older_)->handle_);
    return true;
}

bool Object::move(const Object& from, Object& to) noexcept {
    const std::scoped_lock lock(tree_mutex);
    if (owner_ != &from || to.closed_) return false;
    unlink();
    link(to);
    return true;
}

std::vector<std::shared_ptr<const Object>> Object::children() const {
    std::vector<std::shared_ptr<const Object>> found;
    const std::scoped_lock lock(tree_mutex);
    for (const Object* child = newest_child_; child != nullptr; child = child->older_) {
        found.push_back(child->shared_from_this());
    }
    std::ranges::reverse(found);
    return found;
}

std::shared_ptr<Object> Object::owner() const {
    const std::scoped_lock lock(tree_mutex);
    return owner_ != nullptr ? owner_->shared_from_this() : nullptr;
}

void Object::link(Object& owner) noexcept {
    owner_ = &owner;
    older_ = std::exchange(owner.newest_child_, this);
    if (older_ != nullptr) older_->newer_ = this;
}

void Object::unlink() noexcept {
    if (owner_ == nullptr) return;
    (newer_ != nullptr ? newer_->older_ : owner_->newest_child_) = older_;
    if (older_ != nullptr) older_->newer_ = newer_;
    owner_ = older_ = newer_ = nullptr;
}

}  // namespace culvert
