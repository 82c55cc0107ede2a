// How the layers' jobs find their elements. Every index is below 2³¹.
#pragma once

#include "base/divisor.hpp"
#include "compute/job_parts.hpp"

namespace culvert::dnn {

// NOLINTBEGIN(modernize-avoid-c-arrays): NVRTC has no std::array.
struct Place {
    int item;
    int channel;
    int spatial[3];
};

/// The places of a tensor, numbered in the order of its layout.
struct Places {
    Divisor channels;
    Divisor spatial[3];
    bool channels_last;

    Place operator[](int64_t number) const {
        Place place{static_cast<int>(number)};
        if (channels_last) place.channel = channels.take(place.item);
        for (int axis = 2; axis >= 0; --axis) place.spatial[axis] = spatial[axis].take(place.item);
        if (!channels_last) place.channel = channels.take(place.item);
        return place;
    }
};

template <class T>
struct Tensor {
    T* data;
    int64_t strides[5];

    T& operator[](const Place& place) const {
        return data[place.item * strides[0] + place.channel * strides[1] + place.spatial[0] * strides[2] +
                    place.spatial[1] * strides[3] + place.spatial[2] * strides[4]];
    }
};
// NOLINTEND(modernize-avoid-c-arrays)

}  // namespace culvert::dnn
