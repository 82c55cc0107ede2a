#pragma once

#include <clocale>

namespace culvert {

/// Gives the thread the "C" locale for a while, and then the one that it had, whatever was set in between.
class PlainLocale {
public:
    PlainLocale() : before_(uselocale(plain())) {}

    PlainLocale(const PlainLocale&) = delete;
    PlainLocale& operator=(const PlainLocale&) = delete;

    ~PlainLocale() { uselocale(before_); }

private:
    static locale_t plain() {
        static auto* const locale = newlocale(LC_ALL_MASK, "C", nullptr);
        return locale;
    }

    locale_t before_;
};

}  // namespace culvert
