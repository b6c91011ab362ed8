// Part of fj.hpp: for_each, reduce and sort.
#ifndef FJ_ALGORITHMS_HPP
#define FJ_ALGORITHMS_HPP

#include "fj_pool.hpp"

#include <algorithm>
#include <atomic>
#include <functional>
#include <iterator>
#include <vector>

namespace fj
{
namespace detail
{

// The first exception of a loop's pieces. The failure of its piece cancels the others.
class loop_failure
{
  public:
    template <class F> void attempt(const F &piece) noexcept
    {
        try {
            piece();
        } catch (...) {
            std::exception_ptr thrown;
            fj_fail(keep_exception(thrown));
            if (thrown && !has_thrown_.exchange(true, std::memory_order_relaxed))
                exception_ = std::move(thrown);
        }
    }

    void finish(int error) const
    {
        if (exception_)
            std::rethrow_exception(exception_);
        check(error);
    }

  private:
    std::atomic<bool> has_thrown_{false};
    std::exception_ptr exception_;
};

// A position is an iterator, or an integer that stands for itself.
template <class P> FJ_HOT_ decltype(auto) item_at(const P &position)
{
    if constexpr (std::is_integral_v<P>)
        return P(position);
    else
        return *position;
}

template <class P> constexpr bool can_jump()
{
    if constexpr (std::is_integral_v<P>) {
        return true;
    } else {
        using category = typename std::iterator_traits<P>::iterator_category;
        static_assert(std::is_base_of_v<std::forward_iterator_tag, category>,
                      "fj's algorithms need forward iterators");
        return std::is_base_of_v<std::random_access_iterator_tag, category>;
    }
}

// Numbers the places at which a range can be cut, from 0 to size().
template <class P, bool = can_jump<P>()> class cuts
{
  public:
    cuts(P first, P last) : first_(first)
    {
        if constexpr (std::is_integral_v<P>) // the difference may not fit in P
            size_ = first < last ? static_cast<size_t>(last) - static_cast<size_t>(first) : 0;
        else
            size_ = first < last ? static_cast<size_t>(last - first) : 0;
    }

    size_t size() const
    {
        return size_;
    }

    P operator[](size_t cut) const
    {
        if constexpr (std::is_integral_v<P>)
            return static_cast<P>(static_cast<size_t>(first_) + cut);
        else
            return first_ + static_cast<typename std::iterator_traits<P>::difference_type>(cut);
    }

  private:
    P first_;
    size_t size_;
};

// One walk through a list keeps a bounded number of evenly spaced positions.
template <class P> class cuts<P, false>
{
  public:
    cuts(P first, P last)
    {
        for (size_t index = 0, stride = 1; first != last; ++first, ++index) {
            if (index & (stride - 1))
                continue;
            if (kept_.size() == MOST) {
                for (size_t i = 1; i < MOST / 2; i++)
                    kept_[i] = kept_[2 * i];
                kept_.resize(MOST / 2);
                stride *= 2;
            }
            kept_.push_back(first);
        }
        kept_.push_back(last);
    }

    size_t size() const
    {
        return kept_.size() - 1;
    }

    P operator[](size_t cut) const
    {
        return kept_[cut];
    }

  private:
    static constexpr size_t MOST = 4096;
    std::vector<P> kept_;
};

template <class P, class Q> auto cuts_between(P first, Q last)
{
    using common = std::common_type_t<P, Q>;
    return cuts<common>(static_cast<common>(first), static_cast<common>(last));
}

// What fj_reduce copies as bytes while it is empty, and then leaves in place.
template <class T> struct part {
    alignas(T) unsigned char bytes[sizeof(T)];
    T *value;
};

template <class I> using item_t = typename std::iterator_traits<I>::value_type;

// Moves the items that satisfy IS_LOW to the front. Cheap ones go without a branch, which would be
// mispredicted half the time.
template <class I, class F> I partition(I first, I last, const F &is_low)
{
    if constexpr (std::is_trivially_copyable_v<item_t<I>> && sizeof(item_t<I>) <= 16) {
        I middle = first;
        for (; first != last; ++first) {
            bool moves = is_low(*first);
            std::iter_swap(first, middle);
            middle += moves;
        }
        return middle;
    } else {
        return std::partition(first, last, is_low);
    }
}

inline constexpr std::ptrdiff_t SMALL_SORT = 16, SERIAL_SORT = 256, SERIAL_PASS = 32768;

template <class I> void swap_in_parallel(I first, I last, I other, int threads)
{
    auto half = (last - first) / 2;
    if (threads < 2 || half < SERIAL_PASS)
        std::swap_ranges(first, last, other);
    else
        fj::invoke([&] { swap_in_parallel(first, first + half, other, threads / 2); },
                   [&] { swap_in_parallel(first + half, last, other + half, threads / 2); });
}

// Partitions each half, and then trades the first one's high items for the second one's low ones.
template <class I, class F> I partition_in_parallel(I first, I last, const F &is_low, int threads)
{
    if (threads < 2 || last - first < 2 * SERIAL_PASS)
        return detail::partition(first, last, is_low);
    I half = first + (last - first) / 2, left = first, right = last;
    fj::invoke([&] { left = partition_in_parallel(first, half, is_low, threads / 2); },
               [&] { right = partition_in_parallel(half, last, is_low, threads / 2); });
    auto traded = std::min(half - left, right - half);
    swap_in_parallel(left, left + traded, right - traded, threads);
    return left + (right - half);
}

// A quicksort. THREADS is a part's share of the pool, and BUDGET bounds its depth.
template <class I, class C> struct sorter {
    I begin;
    C &less;

    I median(I a, I b, I c) const
    {
        if (less(*b, *a))
            std::swap(a, b);
        return less(*c, *b) ? (less(*c, *a) ? a : c) : b;
    }

    I choose_pivot(I first, I last) const
    {
        auto step = (last - first) / 9;
        auto third = [&](I at) { return median(at, at + step, at + 2 * step); };
        if (last - first < SERIAL_SORT)
            return median(first + step, first + 4 * step, last - 1 - step);
        return median(third(first), third(first + 3 * step), third(first + 6 * step));
    }

    // Returns the end of the low items and the start of the high ones. Those between are in place.
    std::pair<I, I> divide(I first, I last, int threads) const
    {
        std::iter_swap(first, choose_pivot(first, last));
        auto &&pivot = *first;
        // The item before a part is in place, and none in the part is less. If the pivot is no
        // greater either, its equals need no more sorting (Peters, Pattern-defeating Quicksort).
        if (first != begin && !less(*(first - 1), pivot)) {
            auto is_equal = [&](auto &&item) { return !less(pivot, item); };
            return {first, partition_in_parallel(first + 1, last, is_equal, threads)};
        }
        auto is_low = [&](auto &&item) { return static_cast<bool>(less(item, pivot)); };
        I high = partition_in_parallel(first + 1, last, is_low, threads);
        if (high - 1 != first)
            std::iter_swap(first, high - 1);
        return {high - 1, high};
    }

    void sort(I first, I last, int threads, int budget) const
    {
        if (last - first <= SMALL_SORT || budget == 0)
            return std::sort(first, last, std::ref(less));
        std::pair<I, I> cut = divide(first, last, threads);
        auto low = [&] { sort(first, cut.first, threads / 2, budget - 1); };
        auto high = [&] { sort(cut.second, last, threads / 2, budget - 1); };
        if (last - first > SERIAL_SORT)
            return fj::invoke(low, high);
        low();
        high();
    }
};

} // namespace detail

// FIRST and LAST are forward iterators, or integers, which stand for themselves. Both are
// converted to their common type, so that 0 and vector.size() make a range.

// Calls BODY(first, last) on pieces that together cover the range.
template <class P, class Q, class F> void for_pieces(P first, Q last, const F &body)
{
    const auto cuts = detail::cuts_between(first, last);
    detail::loop_failure failure;
    auto piece = [&](size_t from, size_t to) {
        failure.attempt([&] { body(cuts[from], cuts[to]); });
    };
    auto call = [](size_t from, size_t to, void *closure) {
        (*static_cast<decltype(piece) *>(closure))(from, to);
    };
    failure.finish(fj_for(0, cuts.size(), call, &piece));
}

template <class P, class Q, class F> void for_each(P first, Q last, const F &function)
{
    fj::for_pieces(first, last, [&](auto at, auto end) {
        for (; at != end; ++at)
            function(detail::item_at(at));
    });
}

// COMBINE is associative, but need not commute. TOTAL is used once, on the left.
template <class P, class Q, class T, class C, class F>
T transform_reduce(P first, Q last, T total, const C &combine, const F &transform)
{
    using part = detail::part<T>;
    static_assert(alignof(T) <= 64, "fj::reduce aligns its parts to 64");
    const auto cuts = detail::cuts_between(first, last);
    detail::loop_failure failure;
    auto fold = [&](part &into, size_t from, size_t to) {
        auto at = cuts[from], end = cuts[to];
        T sum = static_cast<T>(transform(detail::item_at(at)));
        while (++at != end)
            sum = combine(std::move(sum), transform(detail::item_at(at)));
        into.value = new (into.bytes) T(std::move(sum));
    };
    auto add = [&](T &sum) { total = combine(std::move(total), std::move(sum)); };
    std::tuple steps{&failure, &fold, &add};
    auto call_fold = [](void *into, size_t from, size_t to, void *closure) {
        auto &own = *static_cast<decltype(steps) *>(closure);
        std::get<0>(own)->attempt(
            [&] { (*std::get<1>(own))(*static_cast<part *>(into), from, to); });
    };
    auto call_add = [](void *, void *from, void *closure) {
        auto &own = *static_cast<decltype(steps) *>(closure);
        if (T *sum = static_cast<part *>(from)->value) {
            std::get<0>(own)->attempt([&] { (*std::get<2>(own))(*sum); });
            sum->~T();
        }
    };
    part empty = {};
    failure.finish(fj_reduce(0, cuts.size(), &empty, sizeof empty, call_fold, call_add, &steps));
    return total;
}

template <class P, class Q, class T, class C = std::plus<>>
T reduce(P first, Q last, T total, const C &combine = C())
{
    return fj::transform_reduce(
        first, last, std::move(total), combine,
        [](auto &&item) -> decltype(auto) { return std::forward<decltype(item)>(item); });
}

// As std::sort: in place, and not stable.
template <class I, class C = std::less<>> void sort(I first, I last, C less = C())
{
    // Proxies, such as those of vector<bool>, may share a word that two threads must not write.
    if constexpr (!std::is_reference_v<decltype(*first)>) {
        std::sort(first, last, less);
    } else if (!std::is_sorted(first, last, std::ref(less))) {
        int budget = 0;
        for (auto size = last - first; size > 0; size /= 2)
            budget += 2;
        int threads =
            last - first < 2 * detail::SERIAL_PASS ? 1 : current_pool().stats().parallelism;
        detail::sorter<I, C>{first, less}.sort(first, last, threads, budget);
    }
}

} // namespace fj

#endif
