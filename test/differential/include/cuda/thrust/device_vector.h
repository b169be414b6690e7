// A device vector with Thrust's names. As there, each element is a blocking
// copy, an empty range is none, and a failure throws.
#pragma once
#include <cuda_runtime.h>
#include <vector>

namespace thrust {

struct system_error {};

namespace detail {
inline void check(cudaError_t status) {
  if (status == cudaSuccess)
    return;
  cudaGetErrorString(cudaGetLastError());
  throw system_error();
}

inline void transfer(void *to, const void *from, size_t bytes) {
  if (bytes == 0)
    return;
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  check(cudaStreamSynchronize(0));
}
} // namespace detail

template <class T> struct device_allocator {};

template <class T> struct device_ptr {
  T *raw;
  T *get() const { return raw; }
};

template <class T> struct device_reference {
  device_ptr<T> place;

  operator T() const {
    T value;
    detail::transfer(&value, place.raw, sizeof value);
    return value;
  }
  device_reference &operator=(const T &value) {
    detail::transfer(place.raw, &value, sizeof value);
    return *this;
  }
};

namespace detail {
template <class T> class vector_base {
public:
  using value_type = T;

  size_t size() const { return count_; }
  device_ptr<T> data() const { return first_; }
  device_ptr<T> begin() const { return first_; }
  device_reference<T> operator[](size_t at) const {
    return {{first_.raw + at}};
  }
  void swap(vector_base &other) {
    const vector_base mine = *this;
    *this = other;
    other = mine;
  }

protected:
  device_ptr<T> first_;
  size_t count_;
};
} // namespace detail

template <class T, class Allocator = device_allocator<T>>
class device_vector : public detail::vector_base<T> {
public:
  explicit device_vector(size_t count) {
    this->count_ = count;
    detail::check(cudaMalloc(&this->first_.raw, count * sizeof(T)));
    detail::check(cudaMemset(this->first_.raw, 0, count * sizeof(T)));
  }
  device_vector(const device_vector &) = delete;
  ~device_vector() { cudaFree(this->first_.raw); }
};

template <class T> void copy_n(device_ptr<T> from, size_t count, T *to) {
  detail::transfer(to, from.raw, count * sizeof(T));
}

template <class T> void copy_n(T *from, size_t count, device_ptr<T> to) {
  detail::transfer(to.raw, from, count * sizeof(T));
}

} // namespace thrust
