#pragma once

#include <culvert/context.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "view/buffer.hpp"

namespace culvert {

/// A slot in the low half and a generation in the high half. Zero is never valid.
using Handle = uint64_t;

/// What a handle can name. Objects form trees: closing one closes all below it. An object lives on after its close
/// for as long as a call is using it.
class Object : public std::enable_shared_from_this<Object> {
public:
    explicit Object(culvert_kind kind) : kind_(kind) {}
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    [[nodiscard]] culvert_kind kind() const { return kind_; }
    [[nodiscard]] Handle handle() const { return handle_; }
    [[nodiscard]] virtual std::string describe() const = 0;

    /// Visits the device's memory that it keeps alive. No lock may be held.
    virtual void visit_memory(const MemoryVisitor& /*visit*/) const {}

    /// Where the program made it, or nothing if call sites were not being kept.
    [[nodiscard]] std::string call_site() const;
    void set_call_site(std::string site);

    /// It starts as the variable CULVERT_CALL_SITES says.
    static std::atomic<bool> keeps_call_sites;

    /// False for what only its owner may close.
    [[nodiscard]] virtual bool closable() const { return true; }

    /// Gives an object its handle and its owner, which may be null. Fails if the owner is closed.
    static Handle publish(const std::shared_ptr<Object>& object, Object* owner);

    /// Closes the object and all that it owns. Returns false if it was closed already.
    bool close() noexcept;

    /// Changes its owner. Returns false unless that was `from`, and `to` is open.
    bool move(const Object& from, Object& to) noexcept;

    /// What it owns directly, oldest first.
    [[nodiscard]] std::vector<std::shared_ptr<const Object>> children() const;

    /// Its owner, or null if it has none or is closed.
    [[nodiscard]] std::shared_ptr<Object> owner() const;

private:
    void link(Object& owner) noexcept;
    void unlink() noexcept;

    culvert_kind kind_;
    Handle handle_ = 0;
    bool closed_ = false;
    std::unique_ptr<const std::string> call_site_;
    Object* owner_ = nullptr;
    Object* newest_child_ = nullptr;
    Object* older_ = nullptr;
    Object* newer_ = nullptr;
};

}  // namespace culvert
