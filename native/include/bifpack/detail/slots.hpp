#ifndef BIFPACK_DETAIL_SLOTS_HPP
#define BIFPACK_DETAIL_SLOTS_HPP

#include <atomic>
#include <memory>
#include <vector>

namespace bifpack::detail {

/// Values that are made when they are first needed, and then stay. Threads may race to fill a slot: the first wins.
template <class T> class Slots {
public:
  explicit Slots(size_t count = 0) : slots(count) {}
  Slots &operator=(Slots &&other) { return slots.swap(other.slots), *this; }
  ~Slots() {
    for (std::atomic<const T *> &slot : slots) delete slot.load();
  }

  size_t size() const { return slots.size(); }
  /// Null while the slot is empty.
  const T *operator[](size_t at) const { return slots[at].load(std::memory_order_acquire); }

  const T *fill(size_t at, std::unique_ptr<T> value) const {
    const T *held = nullptr;
    return slots[at].compare_exchange_strong(held, value.get()) ? value.release() : held;
  }

private:
  mutable std::vector<std::atomic<const T *>> slots;
};

} // namespace bifpack::detail

#endif
