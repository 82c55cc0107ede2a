#include "log/nvtx.hpp"

#ifdef CULVERT_WITH_NVTX
#include <nvtx3/nvToolsExt.h>

#include "os/process.hpp"

namespace culvert::nvtx {
namespace {

nvtxDomainHandle_t domain() {
    static nvtxDomainHandle_t const one = nvtxDomainCreateA("Culvert");
    return one;
}

nvtxEventAttributes_t named(const std::string& name) {
    nvtxEventAttributes_t attributes{};
    attributes.version = NVTX_VERSION;
    attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    attributes.messageType = NVTX_MESSAGE_TYPE_ASCII;
    attributes.message.ascii = name.c_str();
    return attributes;
}

}  // namespace

bool is_wanted() noexcept {
    static const bool wanted = is_switched_on("NVTX_INJECTION64_PATH");
    return wanted;
}

void push(const std::string& name) noexcept {
    const nvtxEventAttributes_t attributes = named(name);
    nvtxDomainRangePushEx(domain(), &attributes);
}

void pop() noexcept { nvtxDomainRangePop(domain()); }

uint64_t start(const std::string& name) noexcept {
    const nvtxEventAttributes_t attributes = named(name);
    return nvtxDomainRangeStartEx(domain(), &attributes);
}

void end(uint64_t range) noexcept { nvtxDomainRangeEnd(domain(), range); }

}  // namespace culvert::nvtx
#else
namespace culvert::nvtx {

bool is_wanted() noexcept { return false; }
void push(const std::string& /*name*/) noexcept {}
void pop() noexcept {}
uint64_t start(const std::string& /*name*/) noexcept { return 0; }
void end(uint64_t /*range*/) noexcept {}

}  // namespace culvert::nvtx
#endif
